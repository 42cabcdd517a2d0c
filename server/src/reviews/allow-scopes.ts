import { escapeFnmatch } from '../base/wildcard';
import { excerpt } from '../base/words';
import { noConstruct } from '../languages/fingerprints';
import type { Skip } from '../model/finding';
import type { AllowScope } from '../model/reason';
import type { ListFile } from './list-file';
import { allowListFormat } from './keys';
import { type ConstructRule, isOnly, noComponent, type Rule, type ConstructSite } from './allow-rules';

/** A rule to be written, with the construct that it is for. */
export interface DraftRule {
  readonly rule: Rule;
  readonly site?: ConstructSite;
}

interface ScopeRules {
  /** Empty when the scope does not fit the skip. `lack` then says why. */
  drafts(skip: Skip): DraftRule[];
  label(skip: Skip): string;
  readonly labelForSeveral: string;
  readonly lack: string;
}

const noCause = 'No construct in the source is known to cause this skip.';

/** Narrowest first. */
export const scopes: Readonly<Record<AllowScope, ScopeRules>> = {
  test: {
    drafts(skip) {
      const rule = byName(skip);
      // A marker names its cause itself.
      if (skip.marker !== null) return [{ rule }];
      if (skip.constructs.length === 0) return [{ rule: { ...rule, fingerprint: skip.example ?? noConstruct } }];
      return skip.constructs.map((site) => ({
        site,
        rule: {
          ...rule,
          fingerprint: site.construct.fingerprint,
          constructFile: `${skip.test}::`.startsWith(`${site.file}::`) ? undefined : site.file,
        },
      }));
    },
    label: () => 'This test',
    labelForSeveral: 'These tests',
    lack: '',
  },
  construct: {
    drafts: ({ constructs }) =>
      constructs.map((site) => ({ site, rule: { ...byKind(site), fingerprint: site.construct.fingerprint } })),
    label: ({ constructs }) =>
      `Every test and row that this ${[...new Set(constructs.map(({ construct }) => construct.label))].join(' and ')} skips`,
    labelForSeveral: 'Every test and row that their constructs skip',
    lack: noCause,
  },
  conditional: {
    drafts: ({ constructs }) =>
      constructs.every((site) => site.construct.conditional && !isOnly(site))
        ? constructs.map((site) => ({ site, rule: { ...byKind(site), pattern: '*', onlyConditional: true } }))
        : [],
    label: ({ constructs }) =>
      `Every conditional skip in ${[...new Set(constructs.map(({ file }) => file))].join(' and ')}`,
    labelForSeveral: 'Every conditional skip in their files',
    lack: 'This skip is not known to come from conditional constructs alone.',
  },
  component: {
    drafts: ({ marker }) => (marker === null ? [] : [{ rule: { component: patternFor(marker.component), test: '*' } }]),
    label: ({ marker }) => `Every skip for ${excerpt(String(marker?.component))}`,
    labelForSeveral: 'Every skip for their components',
    lack: 'This skip has no marker, so it names no component.',
  },
  file: {
    drafts: ({ constructs }) => constructs.map((site) => ({ site, rule: byKind(site) })),
    label({ constructs }) {
      const kinds = new Map(
        constructs.map(({ file, construct }) => [`${construct.pattern} ${file}`, `${construct.label} in ${file}`]),
      );
      return `Every skip of the same kind as ${[...kinds.values()].join(' and ')}`;
    },
    labelForSeveral: 'Every skip of the same kinds in their files',
    lack: noCause,
  },
};

/** A list that has entries and no sign of being ours may also be read by a team's own checker, which rejects what it does not know. */
export function isTeamsList({ text, entries }: ListFile): boolean {
  const isOurs =
    allowListFormat.preamble.every((line) => text.text.includes(line)) ||
    entries.some(({ fields }) => fields.has('fingerprint') || fields.has('scope'));
  return entries.length > 0 && !isOurs;
}

/**
 * Widens a rule to what a team's own checker accepts. Such a checker knows no `fingerprint`, `scope` or `build-tag`
 * pattern, and its source scan honours only `[[native]]`.
 */
export function forTeamsList({ rule, site }: DraftRule, skip: Skip): DraftRule {
  if (site === undefined) return { rule: rule.fingerprint === undefined ? rule : byName(skip) };
  if (site.construct.pattern !== 'build-tag') return { site, rule: byKind(site) };
  return { site, rule: { ...byKind(site), pattern: '*' } };
}

function byName({ marker, test }: Skip): Rule {
  return {
    component: marker === null ? noComponent : patternFor(marker.component),
    test: patternFor(marker?.test ?? test),
  };
}

function byKind({ file, construct }: ConstructSite): ConstructRule {
  return { path: patternFor(file), pattern: construct.pattern };
}

export const unwritable = /[\u0000-\u0008\u000b-\u001f\u007f\p{Cs}]/gu;

/**
 * A pattern for exactly this name, except that each `unwritable` character becomes "any character but a tab, a line
 * feed or printable ASCII".
 */
export function patternFor(name: string): string {
  return escapeFnmatch(name).replace(unwritable, '[!\t\n -~]');
}
