import type { TextEdit } from '../base/edit';
import type { SourceText } from '../base/source-text';
import type { Judgement } from '../model/evidence';
import type { Fix, Mutant, Review, ReviewProblem } from '../model/finding';
import { editFix } from '../reviews/list-edits';
import type { Source } from './tool';

export const nothingToJudge: Judgement = { reviews: new Map(), exceptions: [], problems: [] };

/** A mutant that a test detects needs no excuse. */
export function needsExcuse({ status }: Mutant): boolean {
  return status === 'survived' || status === 'uncovered' || status === 'ignored';
}

type InFile = Pick<Source, 'file' | 'text'>;

/** The column tells apart suppressions that share a line and a reason. */
export function reviewAt({ file, text }: InFile, offset: number, reason: string): Review & { column: number } {
  return { source: 'tool', reason, owner: null, runsForReal: null, file, ...text.positionAt(offset) };
}

/** Whether the review is that of the suppression at this offset. */
export function isReviewAt(review: Review, text: SourceText, offset: number, reason: string): boolean {
  const { line, column } = text.positionAt(offset);
  return review.line === line && review.reason === reason && (!('column' in review) || review.column === column);
}

/** What is wrong with one suppression. */
export type Complaint = Pick<ReviewProblem, 'message'> & Partial<Pick<ReviewProblem, 'fixes' | 'advisory'>>;

export function removalIn(place: InFile, title: string, edits: readonly TextEdit[]): Fix {
  return { ...editFix(title, place, ...edits), removes: true };
}
