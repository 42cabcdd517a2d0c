export type RetestOutcome = 'killed' | 'survived' | 'not-run';

/** What a re-test found, as plain data. */
export interface RetestReport {
  /** The worst among `mutants`: no verdict is worse than a survivor. */
  readonly outcome: RetestOutcome;
  /** Those that were asked for. */
  readonly mutants: readonly RetestedMutant[];
  /** Those that were not asked for, and whose verdict the run has changed. */
  readonly others: readonly RetestedMutant[];
  readonly problems: readonly RetestProblem[];
  readonly warnings: readonly string[];
}

export interface RetestedMutant {
  readonly id: string;
  readonly outcome: RetestOutcome;
  readonly message: string;
  readonly file: string | null;
  readonly line: number | null;
  readonly tool: string | null;
  /** `total > 50` becomes `total >= 50`. */
  readonly change: string;
  /** On a kill: the files of the killing tests, or failing that of all that might be. A change to one voids the kill. */
  readonly testFiles: readonly string[];
}

/** A run of a tool that gave no verdict at all. */
export interface RetestProblem {
  readonly tool: string;
  readonly folder: string;
  readonly message: string;
  /** The tests that fail without any mutant. */
  readonly failedTests: readonly string[];
  /** The end of what the tool printed. */
  readonly log: readonly string[];
  /** For the user to run in `folder`. */
  readonly command: string;
}

export function worstOutcome(mutants: readonly RetestedMutant[]): RetestOutcome {
  return (['not-run', 'survived'] as const).find((bad) => mutants.some(({ outcome }) => outcome === bad)) ?? 'killed';
}
