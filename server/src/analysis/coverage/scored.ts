import type { SourceText } from '../../base/source-text';
import type { Policy } from '../../config/policy';
import type { Syntax } from '../../languages/syntax';
import { type TestLines, testLinesOf } from '../../languages/test-code';
import type { FileEvidence } from '../../model/evidence';
import type { Finding } from '../../model/finding';
import type { Report } from '../../model/report';
import type { AccountEntry } from '../account';
import type { DescribedCoverage } from './coverage';
import { annotatedTotals } from './go-annotations';
import { missedInTests, productTotals, withoutTestLines } from './test-code';

/** A file's coverage after `exclude` and `exclude_tests` are applied. */
export interface ScoredCoverage extends Pick<FileEvidence, 'coverage' | 'withTests'> {
  readonly findings: readonly Finding[];
  readonly reports: readonly Report[];
  readonly outdatedReports: readonly Report[];
  readonly entries: readonly AccountEntry[];
}

const nothing: ScoredCoverage = { coverage: null, findings: [], reports: [], outdatedReports: [], entries: [] };

export async function scoredCoverage(
  file: string,
  today: SourceText,
  described: DescribedCoverage | null,
  policy: Policy,
  syntax: Syntax,
): Promise<ScoredCoverage> {
  if (described === null) return nothing;
  const placed = described.place(today);
  const { reports } = described;
  if (policy.excludes(file)) return { ...nothing, reports, entries: described.entries('exclude', () => Infinity) };

  const testLinesThen = testLinesOf(file, described.text);
  const product = productTotals(described.coverage, testLinesThen);
  const withTests = product === null ? undefined : { reported: placed.measured.totals, product };
  const leftOut = unscoredTestLines(file, today, policy);
  const entries = described.entries('test-code', (data) =>
    leftOut === 'none' ? 0 : missedInTests(data, testLinesThen),
  );
  if (leftOut === 'all') return { ...nothing, withTests, reports, entries };

  const { measured, findings } =
    leftOut === 'none'
      ? placed
      : withoutTestLines(placed.measured, placed.findings, product ?? placed.measured.totals, leftOut);
  const annotated =
    described.coverage.blocks.length === 0
      ? null
      : await annotatedTotals(file, today, () => described.blocksIn(today), syntax);
  return {
    coverage: annotated === null ? measured : { ...measured, annotated },
    withTests,
    findings,
    reports,
    outdatedReports: placed.outdated ? reports : [],
    entries,
  };
}

/** The lines that `exclude_tests` leaves out. */
export function unscoredTestLines(file: string, text: SourceText, policy: Policy): TestLines {
  return policy.excludesTests(file) ? testLinesOf(file, text) : 'none';
}
