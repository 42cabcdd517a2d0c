import { append, groupBy } from '../model/collections';
import type { Evidence } from '../model/evidence';
import type { ReportedTest } from '../model/facts';
import type { Report } from '../model/report';
import type { ReportIndex } from './report-index';
import { type ReportedSkip, type TestRun, unplacedKey } from './test-run';

export interface StandingSkip extends ReportedSkip {
  readonly run: TestRun;
}

/** The skips that no newer run has superseded, one for each test. */
export interface StandingSkips {
  readonly byFile: ReadonlyMap<string, readonly StandingSkip[]>;
  /** By the file of each construct that they come from, which may be a helper's. */
  readonly byConstructFile: ReadonlyMap<string, readonly StandingSkip[]>;
  readonly unplaced: readonly StandingSkip[];
  readonly superseded: ReadonlySet<Report>;
}

export async function standingSkips(runs: readonly TestRun[], index: ReportIndex): Promise<StandingSkips> {
  const newestFirst = runs.toSorted((a, b) => b.placed.report.writtenAt - a.placed.report.writtenAt);
  const superseded = new Set<Report>();
  const byTest = new Map<string, StandingSkip>();
  for (const [position, run] of newestFirst.entries()) {
    const newer = newestFirst.slice(0, position);
    let stands = false;
    for (const skip of await run.skips()) {
      const { test, place } = skip;
      // Rust reports a test that printed a marker as passed, so only a newer report of markers can withdraw one.
      const rivals =
        test.marker === null ? newer : newer.filter(({ placed }) => placed.report.format === run.placed.report.format);
      if (await isSuperseded('unplaced' in place ? unplacedKey(test) : place.file, run, rivals, index)) continue;
      stands = true;
      const key = 'unplaced' in place ? (test.marker?.test ?? unplacedKey(test)) : place.test;
      addSkip(byTest, key, { ...skip, run });
    }
    if (!stands && (await isWhollySuperseded(run, newer, index))) superseded.add(run.placed.report);
  }
  const byFile = new Map<string, StandingSkip[]>();
  const byConstructFile = new Map<string, StandingSkip[]>();
  const unplaced: StandingSkip[] = [];
  for (const skip of byTest.values()) {
    if ('unplaced' in skip.place) {
      unplaced.push(skip);
    } else {
      append(byFile, skip.place.file, skip);
      for (const file of new Set(skip.place.constructs.map(({ file }) => file))) append(byConstructFile, file, skip);
    }
  }
  return { byFile, byConstructFile, unplaced, superseded };
}

/** Counts each test once, however many formats one run was written in. `skipped` is the number of standing skips. */
export function countTests(runs: readonly TestRun[], skipped: number): Evidence['tests'] {
  if (runs.length === 0) return null;
  const formats = [...groupBy(runs, ({ placed }) => placed.report.format).values()].map((ofFormat) =>
    ofFormat.flatMap(({ placed }) => placed.facts.tests),
  );
  const marked = new Set(formats.flat().flatMap(({ marker }) => marker?.test ?? []));
  const namesakes = formats.map((tests) => groupBy(tests, formats.length > 1 ? looseName : ({ name }) => name));
  const totals = { passed: 0, failed: 0, skipped };
  for (const name of new Set(namesakes.flatMap((byName) => [...byName.keys()]))) {
    const having = (outcome: ReportedTest['outcome']): number[] =>
      namesakes.map((byName) => {
        const tests = (byName.get(name) ?? []).filter((test) => test.outcome === outcome && !marked.has(test.name));
        return tests.length > 1 ? new Set(tests.map(unplacedKey)).size : tests.length;
      });
    // A format may list as passed what another knows to be skipped, as jest-junit does a todo.
    const skips = having('skipped');
    const passes = having('passed').map((passed, format) => passed - Math.max(...skips) + (skips[format] ?? 0));
    totals.passed += Math.max(0, ...passes);
    totals.failed += Math.max(...having('failed'));
  }
  return totals;
}

/** Formats join a test's titles differently. */
function looseName({ titles, name }: ReportedTest): string {
  return (titles?.join('') ?? name).replace(/[^\p{L}\p{N}]/gu, '');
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

async function isSuperseded(
  key: string,
  run: TestRun,
  newer: readonly TestRun[],
  index: ReportIndex,
): Promise<boolean> {
  for (const other of newer) {
    if (isOfLaterRun(other, run, key, index) && (await other.reached()).has(key)) return true;
  }
  return false;
}

function isOfLaterRun(newer: TestRun, older: TestRun, key: string, index: ReportIndex): boolean {
  if (!index.inOneRun(newer.placed.report, older.placed.report)) return true;
  if (key.startsWith('\0')) return false;
  const [then, since] = [older.describedText(key), newer.describedText(key)];
  return since?.certain === true && then !== null && (!then.certain || then.text.text !== since.text.text);
}

async function isWhollySuperseded(run: TestRun, newer: readonly TestRun[], index: ReportIndex): Promise<boolean> {
  const { report, facts } = run.placed;
  const laterRun = newer.some(({ placed }) => !index.inOneRun(placed.report, report));
  // Finding every test's file is costly. Within one run it matters only to bad news that may have been mended since.
  if (!laterRun && (newer.length === 0 || facts.failures.length === 0)) return false;
  const reached = await run.reached();
  for (const key of reached) if (!(await isSuperseded(key, run, newer, index))) return false;
  return reached.size > 0;
}
