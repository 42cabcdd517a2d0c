import { append } from '../../base/collections';
import { isWithin } from '../../base/paths';
import { pathOfTest } from '../../languages/code';
import type { ReportedTest } from '../../model/facts';
import type { ProjectFiles } from '../../model/project-files';
import type { Report } from '../../model/report';
import type { AccountEntry, Fate } from '../account';
import type { Surroundings } from '../surroundings';
import type { RunOrder } from '../placement/run-order';
import { mayBeInScope } from '../placement/scope';
import { hasNamedJob, type Pass } from './jobs';
import { Supersession } from './supersession';
import { isFileKey, type ReportedSkip, type StandingReport, type TestReport, unplacedKey } from './test-report';

export interface StandingSkip extends ReportedSkip {
  readonly results: TestReport;
  /** What each report that has it says. */
  readonly records: readonly Pass[];
}

/** What the test reports say about the opened folder and no newer run has superseded. There is one skip for each test. */
export interface StandingTests {
  readonly byFile: ReadonlyMap<string, readonly StandingSkip[]>;
  /** By the file of each construct that they come from, which may be a helper's. */
  readonly byConstructFile: ReadonlyMap<string, readonly StandingSkip[]>;
  readonly unplaced: readonly StandingSkip[];
  /** The reports that speak for each file of tests. */
  readonly byTestFile: ReadonlyMap<string, readonly TestReport[]>;
  /** By the keys of `TestReport.reached`. */
  readonly passes: ReadonlyMap<string, readonly Pass[]>;
  /** The names of the jobs that have test results. */
  readonly jobs: readonly string[];
  readonly testReports: readonly StandingReport[];
  readonly superseded: ReadonlySet<Report>;
  /** What became of each failed and each skipped test. */
  readonly entries: readonly AccountEntry[];
}

export async function standingTests(
  all: readonly TestReport[],
  order: RunOrder,
  { files, scope, pause }: Surroundings,
): Promise<StandingTests> {
  const newestFirst = order.newestFirst(all);
  const supersession = new Supersession(newestFirst, order, files);
  const superseded = new Set<Report>();
  const byTest = new Map<string, StandingSkip>();
  const byTestFile = new Map<string, TestReport[]>();
  const passes = new Map<string, Pass[]>();
  const testReports: StandingReport[] = [];
  const entries: AccountEntry[] = [];
  for (const results of newestFirst) {
    const { report } = results;
    const isReplaced = supersession.ofReport(results);
    const standing = new Set<ReportedTest>();
    for (const [key, tests] of results.reached) {
      const counts = new Map<string, AccountEntry>();
      for (const test of tests) {
        const { outcome } = test;
        const path = isFileKey(key) ? key : pathOfTest(test);
        const isInScope = isFileKey(key) ? isWithin(scope, key) : mayBeInScope(results.placed, path, scope);
        const isOld =
          isReplaced ||
          (outcome === 'skipped' ? supersession.ofFile(results, key, test) : supersession.ofTest(results, key, test));
        const fate: Fate = !isInScope ? 'other-package' : isOld ? 'newer-run' : 'counted';
        if (fate === 'counted') standing.add(test);
        if (outcome === 'passed') continue;
        const what = outcome === 'failed' ? 'failed-test' : 'skip';
        counts.set(what + fate, { report, what, path, fate, count: (counts.get(what + fate)?.count ?? 0) + 1 });
      }
      entries.push(...counts.values());
      const speaks = (test: ReportedTest): boolean => standing.has(test) && !supersession.ofFile(results, key, test);
      for (const test of tests) if (test.outcome === 'passed' && speaks(test)) append(passes, key, { test, report });
      if (isFileKey(key) && tests.some(speaks)) append(byTestFile, key, results);
    }
    for (const skip of results.skips.filter(({ test }) => standing.has(test))) {
      const { test, place } = skip;
      addSkip(byTest, 'unplaced' in place ? (test.marker?.test ?? unplacedKey(test)) : place.test, {
        ...skip,
        ...('reason' in place && { test: { ...test, reason: place.reason ?? null } }),
        results,
        records: [{ test, report }],
      });
    }
    if (isReplaced) superseded.add(report);
    else testReports.push({ results, tests: results.placed.facts.tests.filter((test) => standing.has(test)) });
    await pause();
  }
  const reports = testReports.map(({ results }) => results.report).filter(hasNamedJob);
  const jobs = [...new Set(reports.map(({ job }) => job))].sort();
  return { ...byPlace(byTest.values()), byTestFile, passes, jobs, testReports, superseded, entries };
}

/** The memo key for one file's skips and passes. It holds the items, since each placement makes new lists. */
export function keyOfTests(
  file: string,
  { byFile, byConstructFile, passes }: StandingTests,
  files: Pick<ProjectFiles, 'text'>,
): unknown[] {
  const key: unknown[] = [];
  const addRecords = (records: readonly Pass[] = []): void => {
    key.push(records.length);
    for (const { test, report } of records) key.push(test, report);
  };
  for (const skips of [byFile.get(file), byConstructFile.get(file)]) {
    key.push(skips?.length);
    for (const { place, test, results, records } of skips ?? []) {
      const then = results.describedText(file);
      key.push(place, test.marker, test.reason, results.placed, then?.text, then?.certain);
      if ('constructs' in place) key.push(...place.constructs.map((helper) => files.text(helper.file)));
      addRecords(records);
    }
  }
  addRecords(passes.get(file));
  return key;
}

function byPlace(skips: Iterable<StandingSkip>): Pick<StandingTests, 'byFile' | 'byConstructFile' | 'unplaced'> {
  const byFile = new Map<string, StandingSkip[]>();
  const byConstructFile = new Map<string, StandingSkip[]>();
  const unplaced: StandingSkip[] = [];
  for (const skip of skips) {
    if ('unplaced' in skip.place) {
      unplaced.push(skip);
    } else {
      append(byFile, skip.place.file, skip);
      for (const file of new Set(skip.place.constructs.map(({ file }) => file))) append(byConstructFile, file, skip);
    }
  }
  return { byFile, byConstructFile, unplaced };
}

/** A test that waits for two components stays two skips, so that excusing one cannot hide the other. */
function addSkip(byTest: Map<string, StandingSkip>, key: string, skip: StandingSkip): void {
  const known = byTest.get(key);
  const component = skip.test.marker?.component;
  if (known === undefined) {
    byTest.set(key, skip);
  } else if (component !== undefined && known.test.marker !== null && known.test.marker.component !== component) {
    addSkip(byTest, `${key}\0${component}`, skip);
  } else {
    // Of two records of one skip, the one with more constructs has the more precise location.
    const [better, other] = constructCount(skip) > constructCount(known) ? [skip, known] : [known, skip];
    const marked = better.test.marker === null && other.test.marker !== null ? other : better;
    const reason = marked.test.reason ?? better.test.reason ?? other.test.reason;
    const records = [...known.records, ...skip.records];
    byTest.set(key, { ...better, records, test: { ...better.test, marker: marked.test.marker, reason } });
  }
}

function constructCount({ place }: ReportedSkip): number {
  return 'unplaced' in place ? 0 : place.constructs.length;
}
