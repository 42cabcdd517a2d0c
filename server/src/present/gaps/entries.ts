import { groupBy } from '../../base/collections';
import type { Range } from '../../base/source-text';
import type { Finding } from '../../model/finding';
import { firstLineOf, lastLineOf, LineFinding } from '../../model/line-finding';
import type { FileFacts } from './file-facts';

/** Findings that say one thing: the rows of one skip construct, or an uncovered run and the branch that leads to it. */
export type SameThing = readonly [lead: Finding, ...others: Finding[]];

/** One file's findings, given in source order, with each thing said once. */
export function sayOnce(findings: readonly Finding[], facts: FileFacts): SameThing[] {
  const runs = new Map(findings.filter(({ kind }) => kind === 'uncovered').map((run) => [firstLineOf(run), run]));
  const groups = groupBy(findings, (finding) => runBelow(finding, runs, facts) ?? skipKey(finding, facts) ?? finding);
  return [...groups].map(([key, group]): SameThing => {
    const lead = typeof key === 'string' ? (group[0] as Finding) : key;
    return [lead, ...group.filter((finding) => finding !== lead)];
  });
}

/** Where the construct that causes a skip stands, when that is in the skip's own file. */
export function causeRange({ skip, file }: Finding): Range | null {
  const cause = skip?.constructs[0];
  return cause?.file === file ? cause.construct.range : null;
}

/** Rows that stand differently with the gate stay apart, so that one never speaks for another that fails. */
function skipKey(finding: Finding, { failing }: FileFacts): string | null {
  const { skip, span, state, baselined = false, outdated } = finding;
  if (skip === undefined || span === null) return null;
  const [cause] = skip.constructs;
  const place = cause === undefined ? [span.start.line, span.start.column] : [cause.file, cause.construct.range.start];
  return JSON.stringify([
    place,
    skip.marker?.component,
    skip.reason,
    skip.jobs,
    state,
    baselined,
    outdated,
    failing.has(finding),
  ]);
}

const withoutCode = /^\s*(?:\{?\s*$|\/\/|\/\*|\*|#(?!\[))/;

/** The uncovered run that is the one missed side of a partial branch. */
function runBelow(finding: Finding, runs: ReadonlyMap<number, Finding>, { text }: FileFacts): Finding | null {
  if (!(finding instanceof LineFinding) || finding.arms === null || text === null) return null;
  // Go counts the condition of an `else if` that never ran as a branch, so there both are missed.
  const { taken, total } = finding.arms;
  if (taken > 0 && total - taken > 1) return null;
  const line = lastLineOf(finding);
  let below = line + 1;
  while (below < text.lineCount && !runs.has(below) && withoutCode.test(text.lineText(below))) below++;
  const run = runs.get(below);
  if (run === undefined || run.outdated !== finding.outdated) return null;
  const indentOf = (at: number): number => text.trimmedLine(at).start - text.lineStart(at);
  // Code further left follows the block, and so is not what the branch decides. After `if (…) return;` the next line is.
  const isInside = indentOf(below) > indentOf(line) || text.lineText(below).trim() === '';
  const isGuard =
    indentOf(below) === indentOf(line) &&
    /^\s*if\b.*\b(?:return|throw|raise|break|continue)\b/.test(text.lineText(line));
  return isInside || isGuard ? run : null;
}
