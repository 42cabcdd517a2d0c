import { sum } from '../../base/collections';
import { excerpt } from '../../base/words';
import type { CoverageFacts } from '../../model/facts';
import { type Format, ReportError } from '../format';
import { dropped, type JsonPlan, readJson } from '../input/json';
import { hasKey } from '../input/json-keys';
import { arrayOf, countOf, lineOf, objectOf, optionalObject, stringOf, wrongShape } from '../input/shape';
import { armKey, CoverageBuilder, coverageFacts } from './coverage-builder';
import { lostMisses, SpanBudget } from './redundancy';

/** `llvm-cov export`, in full or with `--summary-only`. */
export const llvmJson: Format<CoverageFacts> = {
  id: 'llvm-cov-json',
  kind: 'coverage',
  foundAs: /^coverage.*\.json$/,
  // The `type` that names the format comes last.
  recognises: (head) =>
    hasKey(head, 1, 'data') &&
    (head.includes('"llvm.coverage.json.export"') ||
      (hasKey(head, 3, 'files') && hasKey(head, 5, 'branches', 'segments', 'expansions', 'summary'))),
  async read(source) {
    const builder = new CoverageBuilder();
    const budget = new SpanBudget(source.size);
    const file: JsonPlan = { members: { expansions: dropped }, shrink: (value) => addFile(value, builder, budget) };
    const plan = { members: { data: { each: { members: { files: { each: file }, functions: dropped } } } } };
    let partial: string | null = null;
    for (const value of arrayOf(objectOf(await readJson(source, plan), 'the report').data, '`data`')) {
      const { files, totals } = objectOf(value, 'an entry of `data`');
      const listed = sum(arrayOf(files, '`files`') as readonly number[], (missed) => missed);
      const { count, covered } = optionalObject(optionalObject(totals).lines);
      if (typeof count === 'number' && typeof covered === 'number') {
        partial ??= lostMisses('the report', count - covered, listed);
      }
    }
    return coverageFacts({ files: builder.files(), fidelity: 'native', partial });
  },
};

/** Returns how many lines the file's summary counts as missed. */
function addFile(value: unknown, builder: CoverageBuilder, budget: SpanBudget): number {
  const file = objectOf(value, 'an entry of `files`');
  const path = stringOf(file.filename, 'the `filename` of a file');
  const of = `of ${excerpt(path, 200)}`;
  const lines = objectOf(objectOf(file.summary, `\`summary\` ${of}`).lines, `\`summary.lines\` ${of}`);
  const total = countOf(lines.count, `the line count ${of}`);
  const covered = countOf(lines.covered, `the covered count ${of}`);
  if (covered > total) throw new ReportError(`the summary ${of} covers ${covered} of only ${total} lines`);
  addSegments(arrayOf(file.segments ?? [], `\`segments\` ${of}`), `a segment ${of}`, builder, budget);
  const what = `a branch ${of}`;
  for (const branch of arrayOf(file.branches ?? [], `\`branches\` ${of}`)) {
    const [line, column, , endColumn, ...counts] = arrayOf(branch, what);
    for (const arm of [0, 1]) {
      const key = armKey(countOf(column, what), countOf(endColumn, what), arm);
      builder.addBranches(lineOf(line, what), key, Math.sign(countOf(counts[arm], what)), 1);
    }
  }
  builder.endFile(path, { covered, total, unit: 'lines' });
  return total - covered;
}

/**
 * A line's count is the greatest of the count carried in from earlier lines and those of the regions that start on it.
 * A line that opens with a region which the compiler skipped has only the latter.
 */
function addSegments(segments: readonly unknown[], what: string, builder: CoverageBuilder, budget: SpanBudget): void {
  const unmeasured = -1;
  let line = 0;
  let hits = unmeasured;
  let carried = unmeasured;
  for (const segment of segments) {
    const [start, , count, hasCount, isEntry, isGap] = arrayOf(segment, what);
    // Old releases write the flags as 0 and 1.
    if (typeof hasCount !== 'boolean' && typeof hasCount !== 'number') throw wrongShape(segment, what, 'a segment');
    const next = lineOf(start, what);
    if (next < line) throw new ReportError(`${what} is out of order`);
    if (next > line) {
      if (hits !== unmeasured) builder.addLine(line, hits);
      if (carried !== unmeasured) {
        budget.spend(next - line);
        for (line++; line < next; line++) builder.addLine(line, carried);
      }
      line = next;
      hits = isEntry && !hasCount ? unmeasured : carried;
    }
    carried = hasCount ? countOf(count, what) : unmeasured;
    if (isEntry && !isGap) hits = Math.max(hits, carried);
  }
  if (hits !== unmeasured) builder.addLine(line, hits);
}
