import { count } from '../base/words';
import type { Evidence } from '../model/evidence';
import type { Finding, Review, Skip } from '../model/finding';
import { filesOf, type Plan, refusal, type Refusal } from '../model/plan';
import type { AllowRequest, ScopeChoice } from '../reviews/allow-plan';
import type { Analysed, Judged } from './judged';

export type { AllowRequest };

/** The scopes that an entry for a skip may have, and what to prefill it with. */
export interface AllowOptions extends Pick<AllowRequest, 'reason' | 'owner' | 'runsForReal'> {
  readonly test: string;
  readonly scopes: readonly ScopeChoice[];
}

/** The owner comes from existing entries, then CODEOWNERS, then git. */
export async function allowOptions(judged: Judged, finding: Finding): Promise<AllowOptions | Refusal> {
  const skip = openSkipOf(finding);
  if ('refused' in skip) return skip;
  const { lists } = judged.analysis.reviews;
  const all = allSkips(judged.verdict.evidence);
  const trial = lists.planAllow(skip, { scope: 'test', reason: '', owner: '', runsForReal: '' }, all);
  if ('refused' in trial && trial.code === 'broken-file') return trial;
  const known = lists.suggest(skip, finding.file);
  return {
    test: skip.test,
    scopes: lists.allowScopes(skip, all),
    reason: skip.reason ?? '',
    owner: known.owner ?? (await judged.project.userName()),
    runsForReal: known.runsForReal ?? 'none',
  };
}

export function planAllow({ analysis, verdict }: Judged, finding: Finding, request: AllowRequest): Plan | Refusal {
  const skip = openSkipOf(finding);
  if ('refused' in skip) return skip;
  const { lists } = analysis.reviews;
  const all = allSkips(verdict.evidence);
  const plan = lists.planAllow(skip, request, all);
  if ('refused' in plan) return plan;
  const covers = lists.allowScopes(skip, all).find(({ scope }) => scope === request.scope)?.covers ?? 1;
  return { ...plan, summary: `Added an entry that covers ${count(covers, 'skip')} to ${filesOf(plan.edits)}.` };
}

/** Removes an allow-list entry, a ledger entry or a suppression, which reopens all that it excuses. */
export async function planReopen({ analysis }: Analysed, review: Review | undefined): Promise<Plan | Refusal> {
  if (review === undefined) return refusal('This finding has no review to remove.');
  const { lists, suppressions } = analysis.reviews;
  const plan =
    review.source === 'tool' ? await suppressions.planRemoval(review, analysis.mutantsOf) : lists.planRemoval(review);
  if ('refused' in plan) return refusal(plan.refused);
  return { ...plan, summary: `Removed the review from ${filesOf(plan.edits)}.` };
}

function openSkipOf({ id, kind, skip, review }: Finding): Skip | Refusal {
  if (skip === undefined) return refusal(`${id} is a finding of kind ${kind}. Only a skip can be allow-listed.`);
  return review === undefined ? skip : refusal(`This skip is already reviewed in ${review.file}:${review.line}.`);
}

function allSkips({ files, elsewhere, notices }: Evidence): Skip[] {
  return [...files.map(({ findings }) => findings), elsewhere, notices].flatMap((findings) =>
    findings.flatMap(({ skip }) => skip ?? []),
  );
}
