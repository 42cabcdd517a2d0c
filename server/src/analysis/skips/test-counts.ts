import { groupBy, sum } from '../../base/collections';
import type { Evidence } from '../../model/evidence';
import type { ReportedTest } from '../../model/facts';
import { isFileKey, type StandingReport, unplacedKey } from './test-report';

/** Counts each test once, however many formats one run was written in. `skipped` is the number of standing skips. */
export function countTests(testReports: readonly StandingReport[], skipped: number): Evidence['tests'] {
  if (testReports.length === 0) return null;
  const formats = [...groupBy(testReports, ({ results }) => results.report.format).values()].map(distinctTests);
  const marked = new Set(formats.flat().flatMap(({ marker }) => marker?.test ?? []));
  const namesakes = formats.map((tests) => groupBy(tests, formats.length > 1 ? looseName : ({ name }) => name));
  // Skipped tests that cannot be told apart make one finding, but the runner counts each.
  const mostInOneReport = testReports.reduce((most, { tests }) => Math.max(most, sum(tests, isPlainSkip)), 0);
  const totals = { passed: 0, failed: 0, skipped: Math.max(skipped, mostInOneReport) };
  for (const name of new Set(namesakes.flatMap((byName) => [...byName.keys()]))) {
    const having = (outcome: ReportedTest['outcome']): number[] =>
      namesakes.map(
        (byName) =>
          (byName.get(name) ?? []).filter((test) => test.outcome === outcome && !marked.has(test.name)).length,
      );
    // A format may list as passed what another knows to be skipped, as jest-junit does a todo.
    const skips = having('skipped');
    const passes = having('passed').map((passed, format) => passed - Math.max(...skips) + (skips[format] ?? 0));
    totals.passed += Math.max(0, ...passes);
    totals.failed += Math.max(...having('failed'));
  }
  return totals;
}

/** A list of skip markers is no runner's report, since it never names the tests that ran. */
export function filesWithResults(reports: readonly StandingReport[]): Evidence['filesWithResults'] {
  const keys = reports.flatMap(({ results }) => (results.placed.facts.onlyMarkers ? [] : [...results.reached.keys()]));
  return keys.length > 0 && keys.every(isFileKey) ? new Set(keys) : null;
}

function isPlainSkip({ outcome, marker }: ReportedTest): number {
  return Number(outcome === 'skipped' && marker === null);
}

/** Tests with the same name are distinct within one report. Across reports they are one test, run in several jobs. */
function distinctTests(reports: readonly StandingReport[]): ReportedTest[] {
  const most = new Map<string, readonly ReportedTest[]>();
  for (const report of reports) {
    // An inherited test has its base class's file, so its own class is part of the key.
    for (const [key, tests] of groupBy(report.tests, (test) => test.outcome + unplacedKey(test) + test.group))
      if (tests.length > (most.get(key)?.length ?? 0)) most.set(key, tests);
  }
  return [...most.values()].flat();
}

/** Formats join a test's titles differently. */
export function looseName({ titles, name }: ReportedTest): string {
  return (titles?.join('') ?? name).replace(/[^\p{L}\p{N}]/gu, '');
}
