import type { ReportKind } from './facts';
import type { ProgressSigns } from './progress';

/** One program to start, without a shell. Relative paths start from the folder of its step. */
export interface Invocation {
  /** The program, by name or by path, and its arguments. */
  readonly words: readonly string[];
  readonly env?: Readonly<Record<string, string>>;
  /** For a tool whose report is what it prints. */
  readonly output?: { readonly file: string; readonly withErrors?: true; readonly appends?: true };
  /** The step ends here if it fails, as after a build. */
  readonly prepares?: true;
}

/** What one tool is asked to do in one folder. */
export interface Step {
  readonly tool: string;
  /** From the root. */
  readonly folder: string;
  /** The kinds of report that it must write. With none, any report will do. */
  readonly kinds: readonly ReportKind[];
  readonly commands: readonly Invocation[];
  /** Why it cannot run, with what to install or paste. */
  readonly obstacle?: string;
  /** Folders to search for programs before the PATH. */
  readonly programFolders?: readonly string[];
  /** Files of ours that the commands read, by path. */
  readonly inputs?: Readonly<Record<string, string>>;
  /** Where the test reports go, for a runner that cannot be told where to write them. */
  readonly fixedReportFolders?: readonly string[];
  /** Exit statuses besides 0 that are no failure once there is a report, as when mutants survive. */
  readonly harmlessStatuses?: readonly number[];
  /** Matches what a mutation tool prints when the tests fail without any mutant. */
  readonly testsFailed?: RegExp;
  readonly narrow?: NarrowRun;
  readonly progress?: ProgressSigns;
}

/** A run on some of the mutants. */
export interface NarrowRun {
  /** The folder that gets its reports, from the root. */
  readonly into: string;
  /** The folder that the paths in its reports start from, if not the step's. */
  readonly pathsFrom?: string;
  /** Matches what the tool prints when it has nothing to mutate, since it may then fail or write no report. */
  readonly nothingToMutate: RegExp;
  /** For a tool that only writes where it runs, and so runs in a copy: gives the files to keep, by path in `into`. */
  readonly keepFromCopy?: (read: (file: string) => string | null) => Record<string, string>;
}

/** A project's own command for one kind of report, from `[run]` in the `unproven.toml` of `folder`. */
export interface OwnCommand {
  readonly folder: string;
  readonly kind: ReportKind;
  readonly words: readonly string[];
}

export interface LineRange {
  readonly first: number;
  readonly last: number;
}

export interface StepResult {
  readonly step: Step;
  /** `failed`: a test did, or the command did although it wrote its reports. `not-run`: there is no report. */
  readonly outcome: 'done' | 'failed' | 'not-run';
  /** In plain text. It may have several lines. */
  readonly message: string;
  /** From the root. */
  readonly reports: readonly string[];
}

export interface RunResult {
  /** The worst of the steps'. */
  readonly outcome: StepResult['outcome'] | 'cancelled';
  readonly steps: readonly StepResult[];
  /** Sentences about the run as a whole. */
  readonly notes: readonly string[];
}

/** The end of a message about something that is not installed. */
export function installAdvice(command: string): string {
  return `Run: ${command}`;
}

/** The command that `installAdvice` put in a message. */
export function installCommandIn(message: string): string | null {
  return /\. Run: (.+)$/m.exec(message)?.[1] ?? null;
}
