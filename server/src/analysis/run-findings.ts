import { IdSource } from '../locate/anchors';
import { byText } from '../model/collections';
import type { Finding } from '../model/finding';
import type { Report } from '../model/report';
import { count, sentence, someOf } from '../model/words';
import { newFinding } from './findings';
import type { PlacedReport } from './placed-report';
import type { RunOrder } from './run-order';
import type { StandingRun } from './test-run';

/** Bad news about the reports that count: a build or tests failed, or no test ran. `runs` come newest first. */
export function runFindings(
  reports: readonly PlacedReport[],
  runs: readonly StandingRun[],
  order: RunOrder,
): Finding[] {
  const news = [
    ...reports.flatMap(({ report, facts }) => facts.failures.map((failure) => ({ report, failure }))),
    ...runs.flatMap(({ run: { report }, tests }) => {
      const failed = tests.filter(({ outcome }) => outcome === 'failed').map(({ name }) => name.trim());
      return failed.length === 0
        ? []
        : { report, failure: `${count(failed.length, 'test')} failed: ${someOf(failed)}` };
    }),
    ...noTestRan(runs, order),
  ];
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

/** The newest run is judged as a whole, since one shard, package or class may well have nothing to run. */
function noTestRan(runs: readonly StandingRun[], order: RunOrder): { report: Report; failure: string }[] {
  const ofRunners = runs.map(({ run }) => run.placed).filter(({ facts }) => !facts.onlyMarkers);
  const newest = ofRunners.find(({ report }) => !report.futureDated) ?? ofRunners[0];
  if (newest === undefined) return [];
  const run = ofRunners.filter(({ report }) => !order.replaces(newest.report, report));
  const saysMore = run.some(
    ({ facts }) =>
      facts.partial !== null || facts.failures.length > 0 || facts.tests.some(({ outcome }) => outcome !== 'skipped'),
  );
  if (saysMore) return [];
  const cause = run.some(({ facts }) => facts.tests.length > 0)
    ? 'every one was skipped'
    : `${run.length > 1 ? 'the reports hold' : 'the report holds'} no test at all`;
  const [first = newest.report] = run.map(({ report }) => report).sort((a, b) => byText(a.path, b.path));
  return [{ report: first, failure: `No test ran: ${cause}.` }];
}
