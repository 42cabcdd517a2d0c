// Tests the mutants of reports and of the store, and stores what they did.
import { indexInSorted } from '../../base/collections';
import type { Range } from '../../base/source-text';
import type { MeasuredFile } from '../../model/evidence';
import type { Mutant } from '../../model/finding';
import { type FileVersion, isDetected } from '../../model/results';
import { toolOf } from '../../mutators/registry';
import type { RecordedMutant, Recorder } from './recorder';
import type { Outcome, Subject } from './subject';
import { testMutants, type TestWishes } from './test-mutants';
import type { Trial } from './trial';

export interface Candidate {
  /** It has a place and a replacement in this version. */
  readonly mutant: Mutant;
  readonly version: FileVersion;
  /** Its status is a tool's current verdict, which only needs to be confirmed. */
  readonly isConfirmation?: boolean;
  readonly seemsUnreached?: boolean;
}

/** Undefined where nothing is measured. */
export function seemsUnreached(
  coverage: MeasuredFile | null,
  { text }: FileVersion,
  { range }: Mutant,
): boolean | undefined {
  // The line on which a body opens also counts as run when its function is only defined.
  const start = (range?.start ?? 0) + (/^\{\s*/.exec(range ? text.slice(range) : '')?.[0].length ?? 0);
  return coverage ? coverage.hits[indexInSorted(coverage.lines, text.lineAt(start))] === 0 : undefined;
}

export function hasText({ range, replacement, outdated }: Mutant): boolean {
  return range !== null && replacement !== null && !outdated;
}

/** Does not throw when cancelled: the remaining mutants just have no outcome. */
export async function testCandidates(
  trial: Trial,
  candidates: readonly Candidate[],
  recorder: Recorder | null,
  wishes?: TestWishes,
): Promise<Map<Mutant, Outcome>> {
  const outcomes = new Map<Mutant, Outcome>();
  const subjects = candidates.map((candidate) => subjectOf(trial, candidate));
  const onOutcome = ({ mutant, version }: (typeof subjects)[number], outcome: Outcome): void => {
    outcomes.set(mutant, outcome);
    recorder?.add(version, mutant as RecordedMutant, outcome);
  };
  await testMutants(trial, subjects, onOutcome, wishes)
    .catch((error: unknown) => (trial.watcher.signal.aborted ? undefined : Promise.reject(error as Error)))
    .finally(() => recorder?.flush());
  return outcomes;
}

export function subjectOf({ suite }: Trial, candidate: Candidate): Subject & { mutant: Mutant } {
  const { mutant, version, isConfirmation } = candidate;
  const [range, replacement] = [mutant.range as Range, mutant.replacement as string];
  const { status, verdict } = mutant;
  const text = toolOf(mutant.tool)?.codeOf?.(mutant, version.text) ?? replacement;
  const basis = verdict?.basis;
  const added = basis && !isDetected(mutant) ? suite.addedSince(version.file, basis.tests) : [];
  const fresh = added.flatMap(({ tests }) => tests);

  return {
    mutant,
    version,
    edit: { start: range.start, end: range.end, text },
    likely: [...(basis?.killer ? [basis.killer] : []), ...(fresh.length <= 10 ? fresh : [])],
    expected: isConfirmation === true && (status === 'survived' || status === 'uncovered') ? status : undefined,
    seemsUnreached: candidate.seemsUnreached,
  };
}
