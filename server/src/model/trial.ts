import type { Range, Span } from '../base/source-text';
import type { ReportedTest } from './facts';

/** A wrong version of one file, written by hand. */
export interface Fault {
  /** From the root. */
  readonly file: string;
  readonly original: string;
  readonly replacement: string;
}

/** An entry of `faults.toml`. */
export interface SavedFault extends Fault {
  readonly id: string;
  readonly reason: string;
  readonly entry: { readonly file: string; readonly line: number };
}

/** The last verdict that this machine had on a saved fault. */
export interface Replay {
  readonly at: number;
  readonly noticed: boolean;
  /** The test that noticed, where it is known. */
  readonly killer: string | null;
  /** The tests that it rests on have changed since. */
  readonly isDue: boolean;
}

/** A saved fault in today's text. */
export interface PlacedFault extends SavedFault {
  readonly range: Range;
  readonly replay: Replay | null;
  /** Its function has changed since the replay. */
  readonly outdated: boolean;
}

/** The tool of our own mutants, and of the mutant that stands for a saved fault. */
export const ownTool = 'unproven';
export const faultMutator = 'SavedFault';

export function isSavedFault(mutant: { readonly tool: string; readonly mutator: string } | undefined): boolean {
  return mutant?.tool === ownTool && mutant.mutator === faultMutator;
}

export type TrialVerdict = 'noticed' | 'not-noticed' | 'no-verdict';

/** All text is plain, and may come from the tests. */
export interface Answer {
  readonly verdict: TrialVerdict;
  /** A sentence or two. */
  readonly message: string;
  /** What the verdict rests on, or what it lacks, one sentence each. */
  readonly notes: readonly string[];
  /** Without a verdict: the last lines that the tests printed. */
  readonly output: readonly string[];
}

export interface FaultResult extends Answer {
  readonly fault: Fault;
  /** Null when the text to replace was not found once. */
  readonly line: number | null;
  /** The first that noticed. None is known after a hang, or with a command of the user's. */
  readonly tests: readonly string[];
}

export interface ReplayResult extends Answer {
  readonly faults: readonly (FaultResult & { readonly fault: SavedFault })[];
}

/** `not-run` was skipped, or is not among the tests that the runner finds. */
export type RevertedOutcome = 'red' | 'unloadable' | 'green' | 'not-run';

export interface RevertedTest {
  readonly file: string;
  /** Of its name. */
  readonly span: Span;
  readonly name: string;
  readonly outcome: RevertedOutcome;
}

export interface RevertResult extends Answer {
  readonly tests: readonly RevertedTest[];
  /** The product files that were put back as they were, or taken away. */
  readonly reverted: readonly string[];
}

/** One run of the tests in a copy of the project. */
export interface TestRun {
  /** `unbuilt`: a command before the tests failed. */
  readonly ending: 'passed' | 'failed' | 'unbuilt' | 'hung';
  readonly exitStatus: number | null;
  /** Null for a command of the user's, of which only the exit status is known. */
  readonly tests: readonly ReportedTest[] | null;
  /** What the reports say went wrong outside the tests. */
  readonly failures: readonly string[];
  readonly lines: readonly string[];
  readonly milliseconds: number;
  /** The runner has run the failed test a second time, and it failed again. */
  readonly wasRepeated?: boolean;
}
