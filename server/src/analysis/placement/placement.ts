import { Memo } from '../../base/memo';
import type { Policy } from '../../config/policy';
import { GoModules } from '../../locate/paths-go';
import type { Report } from '../../model/report';
import { standingTests, type StandingTests } from '../skips/standing-tests';
import { TestReport } from '../skips/test-report';
import type { Surroundings } from '../surroundings';
import { PlacedReport } from './placed-report';
import { ReportIndex } from './report-index';
import { whyUnrelated } from './report-status';
import { RunOrder } from './run-order';

/** The reports set against the project's files. Typing and reviews leave it as it is. */
export interface Placement {
  readonly reports: readonly Report[];
  readonly placed: ReadonlyMap<Report, PlacedReport>;
  /** Why each report that does not count is about another package. */
  readonly unrelated: ReadonlyMap<Report, string>;
  readonly index: ReportIndex;
  readonly testReports: ReadonlyMap<Report, TestReport>;
  readonly skips: StandingTests;
  readonly memo: Memo<PlacedReport>;
}

/** `layout` is any value that changes when files come, go or are renamed, since paths may then resolve otherwise. */
export async function placeReports(
  reports: readonly Report[],
  policy: Policy,
  layout: unknown,
  surroundings: Surroundings,
  previous: Placement | undefined,
): Promise<Placement> {
  const { files, history, rootPaths, scope, oneRun, pause } = surroundings;
  const memo = new Memo(previous?.memo);
  const shared = { files, rootPaths, mappings: policy.paths, goModules: new GoModules(files) };
  const placed = new Map<Report, PlacedReport>();
  for (const report of reports) {
    const { facts } = report;
    if (facts === null) continue;
    const inputs = [report, layout, policy];
    placed.set(
      report,
      memo.get(report.path, inputs, () => new PlacedReport(report, facts, shared, history)),
    );
    await pause();
  }
  memo.forgetInherited();

  const index = new ReportIndex([...placed.values()], history, new RunOrder(policy.runWindow, oneRun));
  const testReports = new Map<Report, TestReport>();
  const unrelated = new Map<Report, string>();
  for (const [report, one] of placed) {
    if (one.is('tests'))
      testReports.set(report, await TestReport.of(one, index, surroundings, previous?.testReports.get(report)));
    const why = whyUnrelated(one, testReports.get(report), scope);
    if (why !== null) unrelated.set(report, why);
  }
  const skips = await standingTests([...testReports.values()], index.order, surroundings);
  return { reports, placed, unrelated, index, testReports, skips, memo };
}
