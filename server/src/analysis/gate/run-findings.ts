import { byText } from '../../base/collections';
import { IdSource } from '../../base/hash';
import { sentence } from '../../base/words';
import type { Finding } from '../../model/finding';
import { newFinding } from '../../model/findings';
import type { Report } from '../../model/report';
import type { PlacedReport } from '../placement/placed-report';
import type { RunOrder } from '../placement/run-order';
import type { StandingReport } from '../skips/test-report';
import { failedTestsSentence } from './failed-tests';

/** Bad news about the reports that count: a build or tests failed, or no test ran. `testReports` come newest first. */
export function runFindings(
  reports: readonly PlacedReport[],
  testReports: readonly StandingReport[],
  order: RunOrder,
): Finding[] {
  const news = [
    ...reports.flatMap(({ report, facts }) => facts.failures.map((failure) => ({ report, failure }))),
    ...testReports.flatMap(({ results: { report }, tests }) => {
      const failure = failedTestsSentence(tests);
      return failure === null ? [] : { report, failure };
    }),
    ...noTestRan(testReports, order),
  ];
  news.push(...failedCommands(reports, news));
  const ids = new IdSource();
  return news.map(({ report: { path }, failure }) =>
    newFinding({
      id: ids.next('run', path),
      kind: 'run',
      file: null,
      span: null,
      message: `${path}: ${sentence(failure)}`,
      report: path,
    }),
  );
}

/** One for each stamped command that failed, unless its reports tell why. */
function failedCommands(
  reports: readonly PlacedReport[],
  news: readonly { report: Report }[],
): { report: Report; failure: string }[] {
  const told = new Set(news.map(({ report }) => report.stamp));
  return reports.flatMap(({ report }) => {
    const { stamp } = report;
    if (!stamp?.failure || told.has(stamp)) return [];
    told.add(stamp);
    return { report, failure: `${stamp.failure}. Fix the cause, and repeat \`unproven run\`.` };
  });
}

/**
 * The newest run is judged as a whole, since one shard, package or class may well have nothing to run. A report that is
 * dated in the future supersedes nothing, so the newest run before it is judged too.
 */
function noTestRan(testReports: readonly StandingReport[], order: RunOrder): { report: Report; failure: string }[] {
  const ofRunners = testReports.map(({ results }) => results.placed).filter(({ facts }) => !facts.onlyMarkers);
  for (const newest of [ofRunners[0], ofRunners.find(({ report }) => !report.futureDated)]) {
    if (newest === undefined) continue;
    const run = ofRunners.filter(({ report }) => order.inOneRun(newest.report, report));
    const saysMore = run.some(
      ({ facts }) =>
        facts.partial !== null || facts.failures.length > 0 || facts.tests.some(({ outcome }) => outcome !== 'skipped'),
    );
    if (saysMore) continue;
    const cause = run.some(({ facts }) => facts.tests.length > 0)
      ? 'every one was skipped'
      : `${run.length > 1 ? 'the reports hold' : 'the report holds'} no test at all`;
    const [first = newest.report] = run.map(({ report }) => report).sort((a, b) => byText(a.path, b.path));
    return [{ report: first, failure: `No test ran: ${cause}.` }];
  }
  return [];
}
