import { type FileEdit, mergeEdits } from '../base/edit';
import { count, excerpt } from '../base/words';
import type { Exception } from '../model/evidence';
import type { Finding, Review } from '../model/finding';
import { filesOf, type Plan, refusal, type Refusal } from '../model/plan';
import { namesOfFindings } from '../present/change-words';
import { withEmptiedListsDeleted } from '../reviews/list-edits';
import type { Analysed, Judged } from './judged';

/** Removes an allow-list entry, a ledger entry or a suppression, which reopens all that it excuses. */
export async function planReopen(analysed: Analysed, review: Review | undefined): Promise<Plan | Refusal> {
  const plan = await planRemoval(analysed, review);
  if ('refused' in plan) return plan;
  const edits = withEmptiedListsDeleted(plan.edits);
  return { edits, summary: `Removed the review from ${filesOf(edits)}.${deletionNote(edits)}` };
}

/** Removes the reviews of some findings and some exceptions in one step, and says what else they excused. */
export async function planReopenAll(
  judged: Judged,
  findings: readonly Finding[],
  exceptions: readonly Exception[],
): Promise<Plan | Refusal> {
  const reviews: Review[] = [];
  const removals = new Map<string, FileEdit>();
  for (const { review } of [...findings, ...exceptions]) {
    const plan = await planRemoval(judged, review);
    if ('refused' in plan) return plan;
    const known = removals.size;
    // Findings that share a review give the same edit.
    for (const edit of plan.edits) removals.set(JSON.stringify([edit.file, edit.edits]), edit);
    if (review !== undefined && removals.size > known) reviews.push(review);
  }
  const edits = withEmptiedListsDeleted(mergeEdits([...removals.values()]));
  const removed = `Removed ${reviews.length === 1 ? 'the review' : count(reviews.length, 'review')} from ${filesOf(edits)}`;
  return {
    edits,
    summary: `${removed}: ${whatWasExcused(judged, reviews, findings, exceptions)}.${deletionNote(edits)}`,
  };
}

async function planRemoval({ analysis }: Analysed, review: Review | undefined): Promise<Pick<Plan, 'edits'> | Refusal> {
  if (review === undefined) return refusal('This finding has no review to remove.');
  const { lists, suppressions } = analysis.reviews;
  const plan =
    review.source === 'tool' ? await suppressions.planRemoval(review, analysis.mutantsOf) : lists.planRemoval(review);
  return 'refused' in plan ? refusal(plan.refused) : plan;
}

function deletionNote(edits: readonly FileEdit[]): string {
  const deleted = edits.filter(({ deletes }) => deletes);
  return deleted.length === 0 ? '' : ` Deleted ${filesOf(deleted)}, which held nothing else.`;
}

function whatWasExcused(
  { verdict: { evidence } }: Judged,
  reviews: readonly Review[],
  chosen: readonly Finding[],
  [exception]: readonly Exception[],
): string {
  const keyOf = ({ file, line, reason }: Review): string => `${file}:${line} ${reason}`;
  const [removed, ids] = [new Set(reviews.map(keyOf)), new Set(chosen.map(({ id }) => id))];
  const excused = [...evidence.files.map(({ findings }) => findings), evidence.elsewhere].flatMap((findings) =>
    findings.filter(({ id, review }) => review !== undefined && removed.has(keyOf(review)) && !ids.has(id)),
  );
  const named = chosen.length > 0 ? chosen : excused.splice(0, 1);
  if (named.length === 0 && exception !== undefined)
    return `${excerpt(exception.subject, 80)} at line ${exception.review.line}, and no finding of today's reports`;
  return `${namesOfFindings(named)}, and ${excused.length === 0 ? 'no other finding' : count(excused.length, 'other finding')}`;
}
