import { mapInTurns } from '../../base/pause';
import type { Policy } from '../../config/policy';
import type { Report } from '../../model/report';
import { packageFinder } from '../../toolchains/layout';
import { standingTests, type StandingTests } from '../skips/standing-tests';
import { locateTests, type TestReport } from '../skips/test-report';
import type { Surroundings } from '../surroundings';
import type { PlacedReport, ReportPlacer } from './placed-report';
import { ReportIndex } from './report-index';
import { whyUnrelated } from './report-status';
import { RunOrder } from './run-order';

/** The reports with their paths and tests resolved to the project's files. Typing and reviews do not invalidate it. */
export interface Placement {
  readonly surroundings: Surroundings;
  readonly policy: Policy;
  readonly reports: readonly Report[];
  readonly placed: ReadonlyMap<Report, PlacedReport>;
  /** Why each report that does not count is about another package. */
  readonly unrelated: ReadonlyMap<Report, string>;
  readonly index: ReportIndex;
  readonly testReports: ReadonlyMap<Report, TestReport>;
  readonly skips: StandingTests;
}

/** Reuses the valid parts of `previous` without modifying it, since it still serves requests meanwhile. */
export async function placeReports(
  reports: readonly Report[],
  policy: Policy,
  place: ReportPlacer,
  surroundings: Surroundings,
  previous: Placement | undefined,
): Promise<Placement> {
  const { history, scope, oneRun, pause } = surroundings;
  const readable = reports.filter(({ facts }) => facts !== null);
  const placed = new Map(await mapInTurns(readable, pause, (report) => [report, place(report)] as const));
  const order = new RunOrder(policy.runWindow, oneRun, (report) => history.revisionOf(report)?.holdsReport === true);
  const index = new ReportIndex([...placed.values()], history, order, packageFinder(surroundings.files));
  const testReports = new Map<Report, TestReport>();
  const unrelated = new Map<Report, string>();
  for (const [report, one] of placed) {
    if (one.is('tests'))
      testReports.set(report, await locateTests(one, index, surroundings, previous?.testReports.get(report)));
    const why = whyUnrelated(one, testReports.get(report), scope);
    if (why !== null) unrelated.set(report, why);
  }
  const skips = await standingTests([...testReports.values()], index.order, surroundings);
  return { surroundings, policy, reports, placed, unrelated, index, testReports, skips };
}
