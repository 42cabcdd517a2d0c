import type { TextEdit } from '../base/edit';
import type { SourceText } from '../base/source-text';
import type { Judgement } from '../model/evidence';
import type { Fix, Mutant, Review, ReviewProblem } from '../model/finding';

export const nothingToJudge: Judgement = { reviews: new Map(), exceptions: [], problems: [] };

/** Where two judgements excuse one mutant, the first one's review stands. */
export function joinJudgements(judgements: readonly Judgement[]): Judgement {
  return {
    reviews: new Map(judgements.toReversed().flatMap(({ reviews }) => [...reviews])),
    exceptions: judgements.flatMap(({ exceptions }) => exceptions),
    problems: judgements.flatMap(({ problems }) => problems),
  };
}

/** A mutant that a test detects needs no excuse. */
export function needsExcuse({ status }: Mutant): boolean {
  return status === 'survived' || status === 'uncovered' || status === 'ignored';
}

interface InFile {
  readonly file: string;
  readonly text: SourceText;
}

/** The column tells apart suppressions that share a line and a reason. */
export function reviewAt({ file, text }: InFile, offset: number, reason: string): Review & { column: number } {
  return { source: 'tool', reason, owner: null, runsForReal: null, file, ...text.positionAt(offset) };
}

/** Whether the review is that of the suppression at this offset. */
export function isReviewAt(review: Review, text: SourceText, offset: number, reason: string): boolean {
  const { line, column } = text.positionAt(offset);
  return review.line === line && review.reason === reason && (!('column' in review) || review.column === column);
}

export function fixIn({ file, text }: InFile, title: string, edits: readonly TextEdit[]): Fix {
  return { title, edits: [{ file, base: text, edits }] };
}

/** What is wrong with one suppression. */
export type Complaint = Pick<ReviewProblem, 'message'> & Partial<Pick<ReviewProblem, 'fixes' | 'advisory'>>;

export function removalIn(place: InFile, title: string, edits: readonly TextEdit[]): Fix {
  return { ...fixIn(place, title, edits), removes: true };
}
