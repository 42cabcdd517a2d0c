import { append } from '../model/collections';
import type { ReportedTest } from '../model/facts';
import { isWithin } from '../model/paths';
import type { Report } from '../model/report';
import type { AccountEntry, Fate } from './account';
import { pathOfTest } from './placed-report';
import type { Surroundings } from './placement';
import type { RunOrder } from './run-order';
import { mayBeInScope } from './scope';
import { Supersession } from './supersession';
import { isFileKey, type ReportedSkip, type StandingRun, type TestRun, unplacedKey } from './test-run';

export interface StandingSkip extends ReportedSkip {
  readonly run: TestRun;
}

/** What the test reports say about the opened folder and no newer run has superseded. There is one skip for each test. */
export interface StandingSkips {
  readonly byFile: ReadonlyMap<string, readonly StandingSkip[]>;
  /** By the file of each construct that they come from, which may be a helper's. */
  readonly byConstructFile: ReadonlyMap<string, readonly StandingSkip[]>;
  readonly unplaced: readonly StandingSkip[];
  /** The reports that speak for each file of tests. */
  readonly byTestFile: ReadonlyMap<string, readonly TestRun[]>;
  readonly runs: readonly StandingRun[];
  readonly superseded: ReadonlySet<Report>;
  /** What became of each failed and each skipped test. */
  readonly entries: readonly AccountEntry[];
}

export async function standingSkips(
  all: readonly TestRun[],
  order: RunOrder,
  { files, scope, pause }: Surroundings,
): Promise<StandingSkips> {
  const newestFirst = order.newestFirst(all);
  const supersession = new Supersession(newestFirst, order, files);
  const superseded = new Set<Report>();
  const byTest = new Map<string, StandingSkip>();
  const byTestFile = new Map<string, TestRun[]>();
  const runs: StandingRun[] = [];
  const entries: AccountEntry[] = [];
  for (const run of newestFirst) {
    const { report } = run;
    const isReplaced = supersession.ofReport(run);
    const standing = new Set<ReportedTest>();
    for (const [key, tests] of run.reached) {
      const counts = new Map<string, AccountEntry>();
      for (const test of tests) {
        const { outcome } = test;
        const path = isFileKey(key) ? key : pathOfTest(test);
        const isInScope = isFileKey(key) ? isWithin(scope, key) : mayBeInScope(run.placed, path, scope);
        const isOld =
          isReplaced ||
          (outcome === 'skipped' ? supersession.ofFile(run, key, test) : supersession.ofTest(run, key, test));
        const fate: Fate = !isInScope ? 'other-package' : isOld ? 'newer-run' : 'counted';
        if (fate === 'counted') standing.add(test);
        if (outcome === 'passed') continue;
        const what = outcome === 'failed' ? 'failed-test' : 'skip';
        counts.set(what + fate, { report, what, path, fate, count: (counts.get(what + fate)?.count ?? 0) + 1 });
      }
      entries.push(...counts.values());
      const speaks = (test: ReportedTest): boolean => standing.has(test) && !supersession.ofFile(run, key, test);
      if (isFileKey(key) && tests.some(speaks)) append(byTestFile, key, run);
    }
    for (const skip of run.skips.filter(({ test }) => standing.has(test))) {
      const { test, place } = skip;
      addSkip(byTest, 'unplaced' in place ? (test.marker?.test ?? unplacedKey(test)) : place.test, { ...skip, run });
    }
    if (isReplaced) superseded.add(report);
    else runs.push({ run, tests: run.placed.facts.tests.filter((test) => standing.has(test)) });
    await pause();
  }
  return { ...byPlace(byTest.values()), byTestFile, runs, superseded, entries };
}

function byPlace(skips: Iterable<StandingSkip>): Pick<StandingSkips, 'byFile' | 'byConstructFile' | 'unplaced'> {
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
    byTest.set(`${key}\0${component}`, skip);
  } else {
    // Of two accounts, the one that knows the construct has the better place.
    const [better, other] = constructCount(skip) > constructCount(known) ? [skip, known] : [known, skip];
    const marked = better.test.marker === null && other.test.marker !== null ? other : better;
    const reason = marked.test.reason ?? better.test.reason ?? other.test.reason;
    byTest.set(key, { ...better, test: { ...better.test, marker: marked.test.marker, reason } });
  }
}

function constructCount({ place }: ReportedSkip): number {
  return 'unplaced' in place ? 0 : place.constructs.length;
}
