import type { ReportedTest, TestFacts } from '../../model/facts';
import { count, excerpt } from '../../model/words';

export const none: readonly never[] = [];

/** Fills in what most runners leave out. Every record gets the same shape, which keeps 50,000 of them small. */
export function reportedTest(test: Pick<ReportedTest, 'outcome' | 'name'> & Partial<ReportedTest>): ReportedTest {
  return {
    outcome: test.outcome,
    name: test.name,
    titles: test.titles ?? null,
    group: test.group ?? null,
    suites: test.suites ?? none,
    path: test.path ?? null,
    line: test.line ?? null,
    logged: test.logged ?? none,
    reason: test.reason ?? null,
    marker: test.marker ?? null,
    language: test.language ?? null,
  };
}

/** The facts of a runner's report. Failed tests, and a whole report without any test, are added to its bad news. */
export function testFacts(facts: Pick<TestFacts, 'tests'> & Partial<TestFacts>): TestFacts {
  const { tests, partial = null } = facts;
  const failures = [...(facts.failures ?? [])];
  const failed = tests.filter((test) => test.outcome === 'failed').map((test) => test.name.trim());
  if (failed.length > 0) failures.push(`${count(failed.length, 'test')} failed: ${someOf(failed)}.`);
  if (tests.length === 0 && failures.length === 0 && partial === null) {
    failures.push('No test ran: the report holds no test at all.');
  }
  return { kind: 'tests', roots: [], pathStyle: 'file', ...facts, partial, failures };
}

/** The facts of a file that holds only markers. It says nothing of the tests that ran. */
export function markerFacts(tests: readonly ReportedTest[], partial: string | null): TestFacts {
  return { kind: 'tests', roots: [], pathStyle: 'file', partial, failures: [], tests };
}

/** The first few names, and how many more there are. */
export function someOf(names: readonly string[]): string {
  const shown = names.slice(0, 3).map((name) => excerpt(name, 80));
  return names.length > shown.length ? `${shown.join(', ')} and ${names.length - shown.length} more` : shown.join(', ');
}
