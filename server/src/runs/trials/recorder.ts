// Turns outcomes into results, and stores them as they come.
import { groupBy } from '../../base/collections';
import { messageOf } from '../../base/words';
import type { AtBase, MutantSite, MutantStatus } from '../../model/facts';
import type { Mutant } from '../../model/finding';
import { type Basis, type FileVersion, isDetected, type Result, type ResultBatch } from '../../model/results';
import type { Outcome } from './subject';
import type { Trial } from './trial';

export type RecordedMutant = MutantSite & Pick<Mutant, 'tool' | 'toolFolder' | 'mutator' | 'name' | 'description'>;

/** Null when the trial has no verdict. A mutant that keeps the tests from loading is noticed: the build goes red. */
export function statusOf({ status, why }: Outcome): MutantStatus | null {
  if (why !== undefined || status === 'unknown') return null;
  return status === 'unloadable' ? 'killed' : status === 'unloaded' ? 'uncovered' : status;
}

type Verdict = Pick<Result, 'status' | 'basis' | 'isConfirmed' | 'atBase'>;

function resultOf({ range, replacement, mutator, name, description }: RecordedMutant, verdict: Verdict): Result {
  return { range, replacement, mutator, name, description, line: null, coveredBy: [], ...verdict };
}

const batchMilliseconds = 250;

export class Recorder {
  /** Why some results were not stored. */
  readonly troubles = new Set<string>();
  private waiting: { version: FileVersion; mutant: RecordedMutant; result: Result }[] = [];
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly trial: Trial) {}

  add(version: FileVersion, mutant: RecordedMutant, outcome: Outcome): void {
    const status = statusOf(outcome);
    if (status === null) return;
    const { suite } = this.trial;
    const { killer = null, suspects = [] } = outcome;
    const basis = isDetected({ status })
      ? suite.basisOfKill(version.file, killer ? [killer] : suspects, killer)
      : suite.basisOfMiss(version.file);
    const isConfirmed = !isDetected({ status }) && outcome.isUnconfirmed !== true;
    this.wait(version, mutant, { status, basis, isConfirmed });
  }

  /** Records the outcome at the merge base, and leaves the mutant's verdict as it is. */
  addAtBase(version: FileVersion, mutant: Mutant, atBase: AtBase): void {
    const { basis = null, isConfirmed = false } = mutant.verdict ?? {};
    this.wait(version, mutant as RecordedMutant, { status: mutant.status, basis, isConfirmed, atBase });
  }

  /**
   * Stores a kill at the merge base, which counts again when its tests are back, as on the default branch. It is dated
   * before the survivor's verdict, which stays the last word until then.
   */
  addLostKill(version: FileVersion, mutant: RecordedMutant & Pick<Mutant, 'verdict'>, basis: Basis): void {
    const { tool, toolFolder, verdict } = mutant;
    const results = [resultOf(mutant, { status: 'killed', basis, isConfirmed: false })];
    this.store([{ version, at: (verdict?.at ?? 0) - 1, tool, toolFolder, listing: null, results }]);
  }

  flush(): void {
    clearTimeout(this.timer);
    const { waiting } = this;
    [this.waiting, this.timer] = [[], undefined];
    const changed =
      waiting.length === 0 ? undefined : this.trial.changedFile(waiting.map(({ version }) => version.file));
    // It is unknown which version of the changed file the tests saw.
    if (changed !== undefined)
      return void this.troubles.add(
        `${changed} changed while the tests ran, so their verdicts are about other code. Test again.`,
      );
    const groups = groupBy(waiting, ({ version, mutant }) => `${version.file}\0${mutant.tool}`);
    this.store(
      [...groups.values()].flatMap((own) =>
        own.slice(0, 1).map(({ version, mutant: { tool, toolFolder } }) => {
          return { version, at: Date.now(), tool, toolFolder, listing: null, results: own.map(({ result }) => result) };
        }),
      ),
    );
  }

  private wait(version: FileVersion, mutant: RecordedMutant, verdict: Verdict): void {
    this.waiting.push({ version, mutant, result: resultOf(mutant, verdict) });
    this.timer ??= setTimeout(() => this.flush(), batchMilliseconds);
  }

  store(batches: readonly ResultBatch[]): void {
    try {
      this.trial.project.results.add(batches);
      if (batches.length > 0) this.trial.watcher.onResults?.();
    } catch (error) {
      this.troubles.add(`The verdicts could not be stored, so the findings stay as they were: ${messageOf(error)}.`);
    }
  }
}
