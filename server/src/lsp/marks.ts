import { shortChange } from '../analysis/mutants/mutant-findings';
import type { Finding } from '../model/finding';
import { firstLineOf, lastLineOf } from '../model/line-finding';
import type { Mark, Settings } from '../protocol';
import { type FileView, lspRange } from './session';

/** What to draw beside one file. */
export function marksOf(
  { findings, result, file }: FileView,
  { show, changedSince }: Settings,
  wanted: { readonly first: number; readonly last: number } = { first: 0, last: Infinity },
): Mark[] {
  const isWanted = (first: number, last: number): boolean => first - 1 <= wanted.last && wanted.first <= last - 1;
  const marks = findings
    .filter((finding) => isWanted(firstLineOf(finding), lastLineOf(finding)))
    .flatMap((finding) => markOf(finding, show));
  const wholeLines = (kind: Mark['kind'], first: number, last: number): Mark => ({
    kind,
    range: { start: { line: first - 1, character: 0 }, end: { line: last - 1, character: 0 } },
    outdated: false,
  });
  // A suppression is marked even when its mutants have vanished from the report, unless they are marked already.
  const shown = new Set(findings.filter(({ review }) => review?.file === file).map(({ review }) => review?.line));
  for (const { review } of changedSince === null && show.survivor ? result.exceptions : []) {
    if (review.file === file && !shown.has(review.line)) marks.push(wholeLines('reviewed', review.line, review.line));
  }
  if (show.covered && result.coverage !== null) {
    const { lines, hits } = result.coverage;
    const partial = new Set(
      result.findings.flatMap(({ kind, span }) => (kind === 'partial-branch' ? (span?.start.line ?? []) : [])),
    );
    const covered = lines.filter((line, index) => hits[index] !== 0 && isWanted(line, line) && !partial.has(line));
    for (let index = 0; index < covered.length; index++) {
      const first = covered[index] ?? 0;
      let last = first;
      for (; covered[index + 1] === last + 1; index++) last++;
      marks.push(wholeLines('covered', first, last));
    }
  }
  return marks;
}

function markOf({ kind, state, span, outdated, mutant, advisory }: Finding, show: Settings['show']): Mark[] {
  // A notice is only Information: day one must not be a flood of icons.
  if (kind === 'floor' || kind === 'run' || kind === 'review' || span === null || advisory || !show[kind]) return [];
  const mark = { kind: state === 'reviewed' ? 'reviewed' : kind, range: lspRange(span), outdated } as const;
  return [
    mark.kind === 'survivor' && mutant !== undefined ? { ...mark, note: `${shortChange(mutant, 0)} survives` } : mark,
  ];
}
