import type { ReportedTest, TestFacts } from '../../model/facts';

const none: readonly never[] = [];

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

export function testFacts(facts: Pick<TestFacts, 'tests'> & Partial<TestFacts>): TestFacts {
  return { kind: 'tests', roots: [], pathStyle: 'file', partial: null, failures: [], onlyMarkers: false, ...facts };
}
