import type { FileResult } from '../analysis/file-analysis';
import type { Span } from '../base/source-text';
import type { Display, MarkStyle } from '../model/display';
import type { FileEvidence } from '../model/evidence';
import type { Finding } from '../model/finding';
import { isCodeKind } from '../model/kinds';
import { firstLineOf, lastLineOf } from '../model/line-finding';
import { shortChange } from './change-words';
import type { FileView } from './file-view';

export type PlacedMark = MarkStyle & { readonly span: Span };

/** What to draw beside one file, or beside the `wanted` lines of a long one. */
export function marksOf(
  { findings, result, isFiltered }: FileView,
  { show }: Display,
  wanted: { readonly first: number; readonly last: number } = { first: 1, last: Infinity },
): PlacedMark[] {
  const { file } = result;
  const isWanted = (first: number, last: number): boolean => first <= wanted.last && wanted.first <= last;
  const marks = findings
    .filter((finding) => isWanted(firstLineOf(finding), lastLineOf(finding)))
    .flatMap((finding) => markOf(finding, show));
  const wholeLines = (kind: MarkStyle['kind'], first: number, last: number): PlacedMark => ({
    kind,
    span: { start: { line: first, column: 1 }, end: { line: last, column: 1 } },
    outdated: false,
  });
  // A suppression is marked even when its mutants have vanished from the report, unless they are marked already.
  const shown = new Set(findings.filter(({ review }) => review?.file === file).map(({ review }) => review?.line));
  for (const { review } of !isFiltered && show.survivor ? result.exceptions : []) {
    if (review.file === file && !shown.has(review.line)) marks.push(wholeLines('reviewed', review.line, review.line));
  }
  // An unnoticed fault already has a survivor's mark.
  for (const { range, replay, outdated } of !isFiltered && show.survivor ? result.faults : []) {
    const span = result.text.spanOf(range);
    if (replay?.noticed !== false && isWanted(span.start.line, span.end.line))
      marks.push({ kind: 'fault', span, outdated });
  }
  const covered = (show.covered ? measuredLines(result) : []).flatMap(({ line, hits, partial }) =>
    hits !== 0 && !partial && isWanted(line, line) ? line : [],
  );
  for (let index = 0; index < covered.length; index++) {
    const first = covered[index] ?? 0;
    let last = first;
    for (; covered[index + 1] === last + 1; index++) last++;
    marks.push(wholeLines('covered', first, last));
  }
  return marks;
}

/** `partial` lines ran, but a branch on them did not. */
export function measuredLines({ coverage, findings }: FileResult): { line: number; hits: number; partial: boolean }[] {
  const partial = new Set(findings.filter(({ kind }) => kind === 'partial-branch').map(firstLineOf));
  const { lines = [], hits = [] } = coverage ?? {};
  return Array.from(lines, (line, index) => ({ line, hits: hits[index] ?? 0, partial: partial.has(line) }));
}

/** Each measured file's totals. After an edit the tool's totals may include deleted lines, so the current lines are counted. */
export function fileTotals(files: readonly FileEvidence[]): { file: string; covered: number; total: number }[] {
  return files.flatMap(({ file, coverage, outdatedReports }) => {
    if (coverage === null) return [];
    const { totals, hits, unknownLines, summaryOnly } = coverage;
    const today = { covered: hits.filter((hit) => hit > 0).length, total: hits.length + unknownLines.length };
    const { covered, total } = outdatedReports.length > 0 && !summaryOnly ? today : totals;
    return { file, covered, total };
  });
}

function markOf(finding: Finding, show: Display['show']): PlacedMark[] {
  const { kind, state, span, outdated, mutant, advisory, baselined = false } = finding;
  // A notice gets no mark, so that a project's first day is not a flood of icons.
  if (!isCodeKind(kind) || span === null || advisory || !show[kind]) return [];
  if (baselined) return [{ kind, span, outdated, baselined }];
  const mark = { kind: state === 'reviewed' && kind !== 'ignored' ? 'reviewed' : kind, span, outdated } as const;
  return [
    mark.kind === 'survivor' && mutant !== undefined ? { ...mark, note: `${shortChange(mutant, 0)} survives` } : mark,
  ];
}
