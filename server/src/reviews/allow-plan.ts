import { escapeFnmatch } from '../base/wildcard';
import { excerpt } from '../base/words';
import type { Skip } from '../model/finding';
import { refusal } from '../model/plan';
import type { ProjectFiles } from '../model/project-files';
import { type AllowList, matcherOf, nameOf, noComponent, type Rule } from './allow-list';
import { isDate } from './keys';
import { appendEntries, type ListPlan } from './list-edits';

export type AllowScope = 'test' | 'component' | 'file';

export interface AllowRequest {
  readonly scope: AllowScope;
  readonly reason: string;
  readonly owner: string;
  readonly runsForReal: string;
  readonly expires?: string;
}

export interface ScopeChoice {
  readonly scope: AllowScope;
  readonly label: string;
  /** How many skips an entry of this scope would cover, this one included. */
  readonly covers: number;
}

const scopes: Readonly<Record<AllowScope, { rules(skip: Skip): Rule[]; label(skip: Skip): string; lack: string }>> = {
  test: {
    rules: ({ marker, test }) => [
      {
        component: marker === null ? noComponent : patternFor(marker.component),
        test: patternFor(marker?.test ?? test),
      },
    ],
    label: () => 'This test',
    lack: '',
  },
  component: {
    rules: ({ marker }) => (marker === null ? [] : [{ component: patternFor(marker.component), test: '*' }]),
    label: ({ marker }) => `Every skip for ${excerpt(String(marker?.component))}`,
    lack: 'This skip has no marker, so it names no component.',
  },
  file: {
    rules: (skip) =>
      distinctConstructs(skip).map(({ file, construct }) => ({ path: patternFor(file), pattern: construct.pattern })),
    label: (skip) =>
      `Every skip of the same kind as ${distinctConstructs(skip)
        .map(({ file, construct }) => `${construct.label} in ${file}`)
        .join(' and ')}`,
    lack: 'No construct in the source is known to cause this skip.',
  },
};

/** The scopes that apply to a skip, narrowest first. */
export function scopeChoices(skip: Skip, all: readonly Skip[]): ScopeChoice[] {
  return (Object.keys(scopes) as AllowScope[]).flatMap((scope) => {
    const rules = scopes[scope].rules(skip);
    if (rules.length === 0) return [];
    return [{ scope, label: scopes[scope].label(skip), covers: 1 + othersCovered(rules, skip, all).length }];
  });
}

/** Writes only what teams' own checkers read: double-quoted strings with `\"`, `\\`, `\n` and `\t`. */
export function planAllow(
  list: AllowList,
  files: ProjectFiles,
  skip: Skip,
  request: AllowRequest,
  all: readonly Skip[],
): ListPlan {
  const rules = scopes[request.scope].rules(skip);
  const refused = refusalOf(list, skip, request, rules, all);
  if (refused !== null) return refusal(refused);
  const entries = rules.map((rule) => ({
    ...rule,
    ...(request.scope === 'component' && { test: null }),
    reason: writable(request.reason),
    owner: writable(request.owner),
    runs_for_real: writable(request.runsForReal),
    expires: request.expires ?? null,
  }));
  return appendEntries(list.files, files, request.scope === 'file' ? 'native' : 'skip', entries);
}

function refusalOf(
  list: AllowList,
  skip: Skip,
  { scope, expires }: AllowRequest,
  rules: readonly Rule[],
  all: readonly Skip[],
): string | null {
  if (rules.length === 0) return `${scopes[scope].lack} Use the scope "test".`;
  if (list.isRequired(skip)) return "This skip's component is required here, so no entry can excuse it.";
  const review = list.judge(skip);
  if (review !== null) return `This skip is already allowed by ${review.file}:${review.line}.`;
  if (expires !== undefined && !(isDate(expires) && expires >= list.policy.today)) {
    return 'The expiry must be today or a later date, written as 2027-03-01.';
  }
  const twin =
    scope === 'test' ? othersCovered(rules, skip, all).find((other) => nameOf(other) !== nameOf(skip)) : undefined;
  if (twin === undefined) return null;
  return `The name holds a control character, which the allow-list cannot spell, so the entry would also cover ${JSON.stringify(nameOf(twin))}. Rename the test or use a wider scope.`;
}

function othersCovered(rules: readonly Rule[], skip: Skip, all: readonly Skip[]): Skip[] {
  const covering = matcherOf(rules.map((rule) => ({ rule })));
  const covered = all.filter((other) => covering(other) !== undefined);
  // The caller's list may hold a copy of the skip and not the very object.
  const itself = covered.findIndex((other) => other.test === skip.test);
  return covered.filter((_, index) => index !== itself);
}

function distinctConstructs({ constructs }: Skip): Skip['constructs'] {
  return [...new Map(constructs.map((site) => [`${site.construct.pattern} ${site.file}`, site])).values()];
}

const unwritable = /[\u0000-\u0008\u000b-\u001f\u007f\p{Cs}]/gu;

/** A character that the strict subset cannot hold becomes "any character but a tab, a line feed or printable ASCII". */
function patternFor(name: string): string {
  return escapeFnmatch(name).replace(unwritable, '[!\t\n -~]');
}

function writable(prose: string): string {
  return prose.replace(/\r\n?/g, '\n').replace(unwritable, '\ufffd');
}
