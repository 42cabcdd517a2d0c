import type { Analysis } from '../analysis/analysis';
import { count } from '../base/words';
import type { Evidence } from '../model/evidence';
import type { Finding, Review, Skip } from '../model/finding';
import { namesOf, type Plan, type Refused } from './mark';

export interface AllowEntry {
  readonly scope: 'test' | 'component' | 'file';
  readonly reason: string;
  readonly owner: string;
  readonly runsForReal: string;
  readonly expires?: string;
}

/** The finding's skip, if it can still be allow-listed. */
export function openSkipOf({ id, kind, skip, review }: Finding): Skip | Refused {
  if (skip === undefined) return { refused: `${id} is a finding of kind ${kind}. Only a skip can be allow-listed.` };
  return review === undefined ? skip : { refused: `This skip is already reviewed in ${review.file}:${review.line}.` };
}

export function allSkips({ files, elsewhere, notices }: Evidence): Skip[] {
  return [...files.map(({ findings }) => findings), elsewhere, notices].flatMap((findings) =>
    findings.flatMap(({ skip }) => skip ?? []),
  );
}

export function planAllow(finding: Finding, entry: AllowEntry, analysis: Analysis, evidence: Evidence): Plan | Refused {
  const skip = openSkipOf(finding);
  if ('refused' in skip) return skip;
  const { lists } = analysis.reviews;
  const all = allSkips(evidence);
  const plan = lists.planAllow(skip, entry, all);
  if ('refused' in plan) return plan;
  const covers = lists.allowScopes(skip, all).find(({ scope }) => scope === entry.scope)?.covers ?? 1;
  return {
    edits: plan.edits,
    summary: `Added an entry that covers ${count(covers, 'skip')} to ${namesOf(plan.edits)}.`,
  };
}

/** Removes an allow-list entry, a ledger entry or a suppression, which reopens all that it excuses. */
export async function planReopen(review: Review | undefined, analysis: Analysis): Promise<Plan | Refused> {
  if (review === undefined) return { refused: 'This finding has no review to remove.' };
  const { lists, suppressions } = analysis.reviews;
  const plan =
    review.source === 'tool' ? await suppressions.planRemoval(review, analysis.mutantsOf) : lists.planRemoval(review);
  return 'refused' in plan ? plan : { edits: plan.edits, summary: `Removed the review from ${namesOf(plan.edits)}.` };
}
