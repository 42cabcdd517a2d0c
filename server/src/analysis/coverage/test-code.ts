import type { TestLines } from '../../languages/test-code';
import type { MeasuredFile } from '../../model/evidence';
import type { CoverageTotals, FileCoverage } from '../../model/facts';
import { LineFinding } from '../../model/line-finding';
import type { Finding } from '../../model/finding';

type CountedLines = Pick<FileCoverage, 'totals' | 'lines' | 'hits'>;

/** The totals of a file's product code. Null when no measured line is test code, or a report gives no lines to tell by. */
export function productTotals({ totals, lines, hits }: CountedLines, testLines: TestLines): CoverageTotals | null {
  if (testLines === 'all') return { ...totals, covered: 0, total: 0 };
  if (testLines === 'none' || !lines.some(testLines)) return null;
  const own = hits.filter((_, index) => !testLines(lines[index] ?? 0));
  return { covered: own.filter((hit) => hit > 0).length, total: own.length, unit: 'lines' };
}

/** How many of a report's missed lines in a file are not in its product code. */
export function missedInTests(data: CountedLines, testLines: TestLines): number {
  const missed = ({ total, covered }: CoverageTotals): number => Math.max(total - covered, 0);
  return Math.max(missed(data.totals) - missed(productTotals(data, testLines) ?? data.totals), 0);
}

export function withoutTestLines(
  measured: MeasuredFile,
  findings: readonly Finding[],
  totals: CoverageTotals,
  isTest: (line: number) => boolean,
): { measured: MeasuredFile; findings: Finding[] } {
  const { lines, hits, unknownLines } = measured;
  return {
    measured: {
      ...measured,
      totals,
      lines: lines.filter((line) => !isTest(line)),
      hits: hits.filter((_, index) => !isTest(lines[index] ?? 0)),
      unknownLines: unknownLines.filter((line) => !isTest(line)),
    },
    findings: findings.flatMap((finding) =>
      finding instanceof LineFinding ? partsOf(finding, (line) => !isTest(line)) : finding,
    ),
  };
}

/** Splits a finding into one for each stretch of consecutive wanted lines. */
export function partsOf(run: LineFinding, isWanted: (line: number) => boolean): Finding[] {
  const parts: Finding[] = [];
  for (let first = run.first; first <= run.last; first++) {
    if (!isWanted(first)) continue;
    let last = first;
    while (last < run.last && isWanted(last + 1)) last++;
    parts.push(run.part(first, last));
    first = last;
  }
  return parts;
}
