import { byText } from '../../base/collections';
import { IdSource } from '../../base/hash';
import { sentence } from '../../base/words';
import type { Evidence } from '../../model/evidence';
import type { Finding } from '../../model/finding';
import { newFinding } from '../../model/findings';
import type { Report } from '../../model/report';
import type { RunNews } from '../../model/stamp';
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
  const ids = new IdSource();
  // A local run writes to a new path each time, so its findings are named after the step. One step may report the same
  // failure twice.
  const said = new Set<string>();
  return news.flatMap(({ report: { path, stamp }, failure }) => {
    const [key, name] = stamp?.local ? [stamp.step, stamp.label] : [path, path];
    const message = `${name}: ${sentence(failure)}`;
    if (said.has(message)) return [];
    said.add(message);
    return runFinding(ids.next('run', key), message, path);
  });
}

/** Adds what the records of the runs say. A failed step is a finding of its own unless its reports tell why. */
export function withRunNews(evidence: Evidence, news: RunNews): Evidence {
  const told = new Set(evidence.elsewhere.filter(({ kind }) => kind === 'run').map(({ report }) => report));
  const ids = new IdSource();
  const failures = news.failures
    .filter(({ reports }) => !reports.some((path) => told.has(path)))
    .map(({ id, message, reports }) => runFinding(ids.next('run', 'step', id), message, reports[0] ?? null));
  return {
    ...evidence,
    elsewhere: [...evidence.elsewhere, ...failures],
    warnings: [...evidence.warnings, ...news.warnings],
    runs: news,
  };
}

function runFinding(id: string, message: string, report: string | null): Finding {
  return newFinding({ id, kind: 'run', file: null, span: null, message, report });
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
