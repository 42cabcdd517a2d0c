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
  /** Some of the tests that noticed. */
  readonly tests: readonly string[];
  /** Of the file's code as it was then. */
  readonly fingerprint: string;
}

/** A saved fault in today's text. */
export interface PlacedFault extends SavedFault {
  readonly range: Range;
  readonly replay: Replay | null;
  /** The file's code has changed since the replay. */
  readonly outdated: boolean;
}

/** Stands for the tool in the mutant of a saved fault that the tests did not notice. */
export const faultTool = 'unproven';

export type Verdict = 'noticed' | 'not-noticed' | 'no-verdict';

/** All text is plain, and may come from the tests. */
export interface Answer {
  readonly verdict: Verdict;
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
  /** Those that noticed. None are known after a hang, or with a command of the user's. */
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
}
