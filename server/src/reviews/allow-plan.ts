import { type FileEdit, mergeEdits } from '../base/edit';
import type { Skip } from '../model/finding';
import { type Refusal, refusal } from '../model/plan';
import { type AllowScope, allowScopes } from '../model/reason';
import { lapseTest } from './allow-audit';
import type { AllowList } from './allow-list';
import { isOnly, nameOf, type Rule, RuleMatcher } from './allow-rules';
import { type DraftRule, forTeamsList, isTeamsList, patternFor, scopes, unwritable } from './allow-scopes';
import type { FolderLists } from './folder-lists';
import { allowListFormat, isDate } from './keys';
import { appendEntries, type NewEntry, removeEntry } from './list-edits';

export interface AllowRequest {
  readonly scope: AllowScope;
  readonly reason: string;
  readonly owner: string;
  readonly runsForReal: string;
  readonly expires?: string;
  /** The one CI job in which the entry is to apply. */
  readonly job?: string;
}

export interface ScopeChoice {
  readonly scope: AllowScope;
  readonly label: string;
  /** How many skips an entry of this scope would cover, the chosen ones included. */
  readonly covers: number;
}

export interface AllowPlan {
  readonly edits: FileEdit[];
  readonly entries: number;
  /** The skips that the new entries cover, the chosen ones included. */
  readonly covered: readonly Skip[];
  /** How the entries are wider than was asked for, and why. */
  readonly notes: readonly string[];
}

/** The scopes that fit every one of the skips, narrowest first. */
export function scopeChoices(list: AllowList, skips: readonly Skip[], all: readonly Skip[]): ScopeChoice[] {
  const [first] = skips;
  return allowScopes.flatMap((scope) => {
    if (first === undefined || skips.some((skip) => scopes[scope].drafts(skip).length === 0)) return [];
    const label = skips.length === 1 ? scopes[scope].label(first) : scopes[scope].labelForSeveral;
    return [{ scope, label, covers: coveredBy(draftsFor(list, skips, scope), list, skips, all).length }];
  });
}

/**
 * Plans the new entries, and removes the lapsed ones that they replace. It writes only double-quoted strings with the
 * escapes `\"`, `\\`, `\n` and `\t`.
 */
export function planAllow(
  { allowList: list, files }: FolderLists,
  skips: readonly Skip[],
  request: AllowRequest,
  all: readonly Skip[],
): AllowPlan | Refusal {
  const teams = teamsListOf(list);
  const obstacle = skips.map((skip) => whyNot(list, skip, request, teams)).find((why) => why !== null);
  if (obstacle !== undefined) return refusal(obstacle);
  const drafts = draftsFor(list, skips, request.scope);
  const covered = coveredBy(drafts, list, skips, all);
  const twin = request.scope === 'test' ? covered.find((other) => isTwin(other, skips)) : undefined;
  if (twin !== undefined) {
    return refusal(
      `The name holds a control character, which the allow-list cannot spell, so the entry would also cover ${JSON.stringify(nameOf(twin))}. Rename the test or use a wider scope.`,
    );
  }
  const entries = drafts.map((draft) => entryOf(draft, request, teams !== null));
  const plan = appendEntries(list.files, files, entries);
  if ('refused' in plan) return plan;
  const hasLapsed = lapseTest([...all, ...skips], (skip) => skips.includes(skip));
  const lapsed = list.entries.filter(({ rule }) => hasLapsed(rule)).map(({ entry }) => entry);
  return {
    edits: mergeEdits([...lapsed.map(removeEntry), ...plan.edits]),
    entries: drafts.length,
    covered,
    notes: teams === null ? [] : widerNotes(teams, skips, drafts, request),
  };
}

/** The file that takes new entries, when a team's own checker may read it. */
function teamsListOf({ files: { lists } }: AllowList): string | null {
  return lists[0] !== undefined && isTeamsList(lists[0]) ? lists[0].file : null;
}

function whyNot(list: AllowList, skip: Skip, { scope, expires }: AllowRequest, teams: string | null): string | null {
  const drafts = scopes[scope].drafts(skip);
  if (drafts.length === 0) return `${scopes[scope].lack} Use the scope "test".`;
  if (list.isRequired(skip)) return "This skip's component is required here, so no entry can excuse it.";
  const review = list.judge(skip);
  if (review !== null) return `This skip is already allowed by ${review.file}:${review.line}.`;
  if (expires !== undefined && !(isDate(expires) && expires >= list.policy.today))
    return 'The expiry must be today or a later date, written as 2027-03-01.';
  if (teams !== null && drafts.some(({ site }) => site !== undefined && isOnly(site)))
    return `A team's own checker may read ${teams}, and would not know an entry for \`.only\`. Remove the \`.only\`. ${claimIt}`;
  return null;
}

const claimIt = `If only Unproven reads the list, start it with the line "${allowListFormat.preamble[0]}"`;

/** The rules to write. One is left out if the list or an earlier draft already excuses its skip. */
function draftsFor(list: AllowList, skips: readonly Skip[], scope: AllowScope): DraftRule[] {
  const isTeams = teamsListOf(list) !== null;
  const excusing = new RuleMatcher<{ readonly rule: Rule }>(list.inForce);
  const drafts: DraftRule[] = [];
  for (const skip of skips) {
    for (const wanted of scopes[scope].drafts(skip)) {
      const draft = isTeams ? forTeamsList(wanted, skip) : wanted;
      if ((draft.site === undefined ? excusing.find(skip) : excusing.findFor(skip, draft.site)) !== undefined) continue;
      excusing.add(draft);
      drafts.push(draft);
    }
  }
  return drafts;
}

/**
 * The chosen skips, and the open ones that the drafts also cover. `all` may hold copies of the chosen ones, so they are
 * matched by name.
 */
function coveredBy(
  drafts: readonly DraftRule[],
  list: AllowList,
  chosen: readonly Skip[],
  all: readonly Skip[],
): Skip[] {
  const matcher = new RuleMatcher<{ readonly rule: Rule }>([...drafts, ...list.inForce]);
  const others = all.filter((other) => list.judge(other) === null && matcher.find(other) !== undefined);
  for (const { test } of chosen) {
    const copy = others.findIndex((other) => other.test === test);
    if (copy >= 0) others.splice(copy, 1);
  }
  return [...chosen, ...others];
}

/** Another name that differs from a chosen one only in characters that cannot be written. */
function isTwin(other: Skip, chosen: readonly Skip[]): boolean {
  const shape = (skip: Skip): string => nameOf(skip).replace(/[^\t\n -~]/gu, '\0');
  const alike = chosen.filter((skip) => shape(skip) === shape(other));
  return alike.length > 0 && alike.every((skip) => nameOf(skip) !== nameOf(other));
}

function entryOf({ rule, site }: DraftRule, request: AllowRequest, isTeams: boolean): NewEntry {
  const { fingerprint } = rule;
  const isNative = 'path' in rule;
  return {
    table: isNative ? 'native' : 'skip',
    fields: {
      ...(isNative
        ? { path: rule.path, pattern: rule.pattern, scope: rule.onlyConditional ? 'conditional' : null }
        : { component: rule.component, test: request.scope === 'component' ? null : rule.test }),
      construct: fingerprint === undefined || site === undefined ? null : writable(site.construct.code),
      construct_file: isNative ? null : rule.constructFile,
      fingerprint,
      jobs: request.job === undefined || (isTeams && isNative) ? null : [patternFor(request.job)],
      reason: writable(request.reason),
      owner: writable(request.owner),
      runs_for_real: writable(request.runsForReal),
      expires: isTeams ? null : request.expires,
    },
  };
}

function widerNotes(
  list: string,
  skips: readonly Skip[],
  drafts: readonly DraftRule[],
  request: AllowRequest,
): string[] {
  const wasNarrower = skips
    .flatMap((skip) => scopes[request.scope].drafts(skip))
    .some(
      ({ rule }) =>
        rule.fingerprint !== undefined || ('path' in rule && (rule.onlyConditional || rule.pattern === 'build-tag')),
    );
  const hasNative = drafts.some(({ rule }) => 'path' in rule);
  const ways = [
    ...(wasNarrower
      ? [`covers ${hasNative ? 'every skip of its kind in the file' : 'any skip of the test'}, later ones too`]
      : []),
    ...(request.job !== undefined && hasNative ? ['applies in every job'] : []),
    ...(request.expires === undefined ? [] : ['does not expire']),
  ];
  if (ways.length === 0) return [];
  return [
    `The entry is wider than you asked, because a team's own checker may read ${list}: it ${ways.join(', and ')}. ${claimIt}`,
  ];
}

function writable(prose: string): string {
  return prose.replace(/\r\n?/g, '\n').replace(unwritable, '\ufffd');
}
