// The one place that decides which stored verdict counts, and whether it is due.
import { type Basis, isDetected, type KeptVerdict, type Result } from '../model/results';
import { digestsIn, type Suite } from './suite';

export interface Dated {
  readonly result: Result;
  readonly at: number;
  readonly pulledFrom?: string;
}

/** Takes all verdicts on one mutant, the newest first. They may come from other branches. */
export function keptVerdict(file: string, all: readonly Dated[], suite: Suite): KeptVerdict {
  const tested = all.length === 1 ? all : all.filter(({ result }) => result.basis !== null);
  const current = tested.filter(
    (one, at) => isCurrent(file, one.result, suite) && !tested.slice(0, at).some((newer) => refutes(newer, one)),
  );
  const { result, at, pulledFrom } = current[0] ?? lastWord(tested, suite) ?? (all[0] as Dated);
  const { status, basis } = result;
  const isConfirmed = current.some((one) => one.result.isConfirmed) && !isDetected(result);
  const atBase = all.find((one) => one.result.atBase !== undefined)?.result.atBase;
  return { status, at, basis, isDue: current.length === 0, isConfirmed, atBase, pulledFrom };
}

function isCurrent(file: string, result: Result, suite: Suite): boolean {
  const { basis, status } = result;
  if (basis === null || basis.settings !== suite.settingsOf(file)) return false;
  if (isDetected(result)) return suite.holds(basis.tests);
  // No test can make a mutant compile.
  return (status !== 'survived' && status !== 'uncovered') || suite.addedSince(file, basis.tests).length === 0;
}

/** Whether the mutant has since survived the same tests that killed it, as can happen when another function changes. */
function refutes({ result: newer }: Dated, { result: older }: Dated): boolean {
  const isMiss = newer.status === 'survived' || newer.status === 'uncovered';
  if (!isMiss || !isDetected(older) || newer.basis === null || older.basis === null) return false;
  const seen = digestsIn(newer.basis.tests);
  return (
    newer.basis.settings === older.basis.settings && [...digestsIn(older.basis.tests)].every((one) => seen.has(one))
  );
}

/** The newest verdict that is not a kill by a missing test, or else the newest of all. */
function lastWord(all: readonly Dated[], suite: Suite): Dated | undefined {
  return all.find(({ result }) => !hasLostItsKiller(result.basis, suite)) ?? all[0];
}

export function hasLostItsKiller(basis: Basis | null, suite: Suite): boolean {
  if (basis === null || basis.killer === null) return false;
  const { killer, tests } = basis;
  const inFile = suite.byFile.get(killer.file)?.tests;
  if (inFile === undefined) return true;
  return suite.testsNamed(killer).length === 0 && !inFile.some(({ digest }) => tests.digests.includes(digest));
}
