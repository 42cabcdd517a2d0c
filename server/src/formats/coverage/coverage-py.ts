import { sum } from '../../base/collections';
import { excerpt } from '../../base/words';
import type { CoverageFacts } from '../../model/facts';
import { type Format, ReportError } from '../format';
import { dropped, type JsonPlan, readJson } from '../input/json';
import { hasKey } from '../input/json-keys';
import { arrayOf, countOf, lineOf, objectOf, optionalObject, wrongShape } from '../input/shape';
import { armKey, CoverageBuilder, coverageFacts } from './coverage-builder';
import { lostMisses } from './redundancy';

/** `coverage json`. It lists the first line of each statement, and says whether it ran, not how often. */
export const coveragePy: Format<CoverageFacts> = {
  id: 'coverage-py-json',
  kind: 'coverage',
  foundAs: /^coverage.*\.json$/,
  recognises: (head) =>
    (hasKey(head, 1, 'meta') && hasKey(head, 2, 'branch_coverage', 'show_contexts')) ||
    (hasKey(head, 1, 'files') && hasKey(head, 3, 'executed_lines', 'missing_lines')) ||
    (hasKey(head, 1, 'files') && hasKey(head, 1, 'meta') && hasKey(head, 2, 'format')),
  async read(source) {
    const builder = new CoverageBuilder();
    const file: JsonPlan = {
      members: { contexts: dropped, functions: dropped, classes: dropped },
      shrink: (value, path) => addFile(value, path, builder),
    };
    const report = objectOf(await readJson(source, { members: { files: { each: file } } }), 'the report');
    const results = Object.values(objectOf(report.files, '`files`')) as FileReading[];
    const listed = sum(results, ({ missed }) => missed);
    const stated = optionalObject(report.totals).missing_lines;
    const partial =
      results.find(({ lost }) => lost !== null)?.lost ??
      (typeof stated === 'number' ? lostMisses('the report', stated, listed) : null);
    return coverageFacts({ files: builder.files(), fidelity: 'native', partial });
  },
};

interface FileReading {
  readonly missed: number;
  readonly lost: string | null;
}

function addFile(value: unknown, path: string, builder: CoverageBuilder): FileReading {
  const of = `of ${excerpt(path, 200)}`;
  const file = objectOf(value, `the entry ${of}`);
  const linesOf = (key: string, fallback?: readonly number[]): number[] => {
    const what = `a line in \`${key}\` ${of}`;
    return arrayOf(file[key] ?? fallback, `\`${key}\` ${of}`).map((line) => lineOf(line, what));
  };
  const missing = linesOf('missing_lines');
  const notCovered = new Set([...missing, ...linesOf('excluded_lines', [])]);
  const executed = linesOf('executed_lines').filter((line) => !notCovered.has(line));
  for (const line of executed) builder.addLine(line, 1);
  for (const line of missing) builder.addLine(line, 0);

  for (const [taken, key] of ['missing_branches', 'executed_branches'].entries()) {
    const what = `a branch in \`${key}\` ${of}`;
    for (const branch of arrayOf(file[key] ?? [], `\`${key}\` ${of}`)) {
      // A negative destination means an exit from the function that starts on that line.
      const [from, to] = arrayOf(branch, what);
      if (typeof to !== 'number') throw wrongShape(to, what, 'a line');
      builder.addBranches(lineOf(from, what), armKey(to), taken, 1);
      // Only a one-line function exits from its own first line, so this branch tells whether it was called.
      if (to === -lineOf(from, what)) builder.addCalls(-to, taken);
    }
  }

  const summary = optionalObject(file.summary);
  const covered = countOf(summary.covered_lines ?? executed.length, `\`covered_lines\` ${of}`);
  const total = countOf(summary.num_statements ?? covered + missing.length, `\`num_statements\` ${of}`);
  if (total - covered < missing.length) throw new ReportError(`the summary ${of} counts fewer misses than it lists`);
  builder.endFile(path, { covered, total, unit: 'statements' });
  return { missed: missing.length, lost: lostMisses(path, total - covered, missing.length) };
}
