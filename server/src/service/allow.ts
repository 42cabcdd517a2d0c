import { ranElsewhere } from '../analysis/skips/jobs';
import type { Policy } from '../config/policy';
import { count } from '../base/words';
import type { Evidence } from '../model/evidence';
import type { Finding, Skip } from '../model/finding';
import { filesOf, type Plan, refusal, type Refusal } from '../model/plan';
import type { AllowScope } from '../model/reason';
import { folderOf, isWithin } from '../base/paths';
import { namesOfFindings } from '../present/change-words';
import type { AllowPlan, AllowRequest, ScopeChoice } from '../reviews/allow-plan';
import type { Judged } from './judged';

export type { AllowRequest };

/** The scopes that entries for some skips may have, and what to prefill them with. */
export interface AllowOptions extends Pick<AllowRequest, 'reason' | 'owner' | 'runsForReal'> {
  /** The skips and their location, for use in a prompt. */
  readonly name: string;
  readonly scopes: readonly ScopeChoice[];
  /** The scopes whose entries would be wider than asked for, to suit a team's own checker. */
  readonly widened: readonly AllowScope[];
}

/** The reason is the skips' own where they share one. The owner comes from existing entries, then CODEOWNERS, then git. */
export async function allowOptions(judged: Judged, findings: readonly Finding[]): Promise<AllowOptions | Refusal> {
  const skips = openSkipsOf(findings);
  if ('refused' in skips) return skips;
  const { lists } = judged.analysis.reviews;
  const all = allSkips(judged.verdict.evidence);
  const tryScope = (scope: AllowScope): AllowPlan | Refusal =>
    lists.planAllow(skips, { scope, reason: '', owner: '', runsForReal: '' }, all);
  const trial = tryScope('test');
  if ('refused' in trial && trial.code === 'broken-file') return trial;
  const [first] = skips;
  const known = lists.suggest(first, findings[0]?.file ?? null);
  const scopes = lists.allowScopes(skips, all);
  return {
    name: namesOfFindings(findings),
    scopes,
    widened: scopes.flatMap(({ scope }) => {
      const plan = tryScope(scope);
      return 'notes' in plan && plan.notes.length > 0 ? scope : [];
    }),
    reason: skips.every(({ reason }) => reason === first.reason) ? (first.reason ?? '') : '',
    owner: known.owner ?? (await judged.project.userName()),
    runsForReal: known.runsForReal ?? 'none',
  };
}

export function planAllow(
  { analysis, verdict }: Judged,
  findings: readonly Finding[],
  request: AllowRequest,
): Plan | Refusal {
  const skips = openSkipsOf(findings);
  if ('refused' in skips) return skips;
  const { evidence } = verdict;
  const plan = analysis.reviews.lists.planAllow(skips, request, allSkips(evidence));
  if ('refused' in plan) return plan;
  const { edits, entries, covered, notes } = plan;
  const others = covered.length - skips.length;
  const which = `${namesOfFindings(findings)}, and ${others === 0 ? 'no other' : count(others, 'other')}`;
  const added = entries === 1 ? 'an entry that covers' : `${entries} entries that cover`;
  const summary = `Added ${added} ${count(covered.length, 'skip')} to ${filesOf(edits)}: ${which}.`;
  return { edits, summary: [summary, ...firstListNote(evidence, plan, analysis.policy), ...notes].join(' ') };
}

/** Conditional constructs are only notices until their folder has an allow-list. */
function firstListNote({ notices }: Evidence, { edits, covered }: AllowPlan, policy: Policy): string[] {
  const folders = edits
    .filter(({ base }) => base === null)
    .map(({ file }) => folderOf(file).replace(/(?:^|\/)tests?$/, ''));
  const isCovered = ({ skip, file }: Finding): boolean =>
    (skip !== undefined && policy.trustsOtherJobs(file ?? '') && ranElsewhere(skip)) ||
    covered.some(({ constructs: [site] }) => skip?.constructs[0]?.construct === site?.construct);
  const open = notices.filter(
    (notice) => folders.some((folder) => isWithin(folder, notice.file ?? '')) && !isCovered(notice),
  );
  if (folders.length === 0) return [];
  const state =
    open.length === 0 ? 'none is unreviewed' : `${open.length} ${open.length === 1 ? 'is' : 'are'} unreviewed`;
  return [`Conditional skips in the source count from now on: ${state}.`];
}

function openSkipsOf(findings: readonly Finding[]): [Skip, ...Skip[]] | Refusal {
  const skips: Skip[] = [];
  for (const finding of findings) {
    const { id, kind, skip, review } = finding;
    if (skip === undefined) return refusal(`${id} is a finding of kind ${kind}. Only a skip can be allow-listed.`);
    if (review !== undefined)
      return refusal(
        `${findings.length === 1 ? 'This skip' : namesOfFindings([finding])} is already reviewed in ${review.file}:${review.line}.`,
      );
    skips.push(skip);
  }
  const [first, ...others] = skips;
  return first === undefined ? refusal('No skip was chosen.') : [first, ...others];
}

function allSkips({ files, elsewhere, notices }: Evidence): Skip[] {
  return [...files.map(({ findings }) => findings), elsewhere, notices].flatMap((findings) =>
    findings.flatMap(({ skip }) => skip ?? []),
  );
}
