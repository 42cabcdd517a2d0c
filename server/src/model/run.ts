import type { ReportKind } from './facts';
import type { ProgressSigns } from './progress';
import type { TestName } from './results';

/** One program to start, without a shell. Relative paths start from the folder of its step. */
export interface Invocation {
  /** The program, by name or by path, and its arguments. */
  readonly words: readonly string[];
  readonly env?: Readonly<Record<string, string>>;
  /** For a tool whose report is what it prints. */
  readonly output?: { readonly file: string; readonly withErrors?: true; readonly appends?: true };
  /** It only turns what was measured into a report, so its failure is no failure of the tests. */
  readonly reportsOnly?: true;
}

/** One of several runs that share the mutants between them. */
export interface Shard {
  /** From 1. */
  readonly index: number;
  readonly of: number;
  /** Together they test every mutant of the project. */
  readonly isOfWhole: boolean;
}

/** What one tool is asked to do in one folder. */
export interface Step {
  readonly shard?: Shard;
  /** For the user: `npm test`, `pytest`, `Stryker`. It holds no argument of theirs. */
  readonly tool: string;
  /** From the root. */
  readonly folder: string;
  /** The kinds of report that it must write. With none, any report will do. */
  readonly kinds: readonly ReportKind[];
  readonly commands: readonly Invocation[];
  /** The absolute folder that gets its reports, and the files of ours that it reads. */
  readonly into: string;
  /** Why it cannot run, with what to install or paste. */
  readonly obstacle?: string;
  /** Why it runs without the coverage that was asked for, with what to install. */
  readonly whyUnmeasured?: string;
  /** What to say when an observer finds that a package for coverage is missing. */
  readonly adviceFor?: (missing: string) => string;
  /** Folders to search for programs before the PATH. */
  readonly programFolders?: readonly string[];
  /** Files of ours that the commands read, by absolute path. */
  readonly inputs?: Readonly<Record<string, string>>;
  readonly observation?: Observation;
  /** Where the reports go, for a tool that cannot be told where to write them. */
  readonly fixedReportFolders?: readonly string[];
  /** It is the user's own command: from `[run]`, or given after `--`. What it writes in the usual places counts. */
  readonly own?: 'configured' | 'given';
  /** An enclosing package's command may run its tests, in which case this step is skipped. */
  readonly mayBeCovered?: true;
  /** It has no tests but those of the packages inside it, which run by themselves where it is not seen to start them. */
  readonly onlyDelegates?: true;
  /** The folders of the packages with tests that it is taken to run besides its own, from the root. */
  readonly members?: readonly string[];
  /** Matches what the build prints once it is done and the tests begin. */
  readonly testsBegin?: RegExp;
  /** Whether a status besides 0 is no failure once there is a report, as when mutants survive. */
  readonly isHarmless?: (status: number, lines: readonly string[]) => boolean;
  /** Matches what a mutation tool prints when the tests fail without any mutant. */
  readonly testsFailed?: RegExp;
  /** Matches what it prints when it cannot run the tests, but has listed all of its mutants. */
  readonly failedAfterListing?: RegExp;
  /** A folder that the tool makes in the project, and may leave behind. From the step's folder. */
  readonly sandbox?: string;
  /** For a tool that only writes where it runs, and so runs in the kept copy. */
  readonly inCopy?: {
    /** Other texts for some files, and a folder that must not be there, all from the step's folder. */
    readonly texts: Readonly<Record<string, string>>;
    readonly without: string;
    /** Gives the files to keep, by path in `into`. `lines` is the tool's output. */
    readonly keep: (read: (file: string) => string | null, lines: readonly string[]) => Record<string, string>;
  };
  /** Its tool only lists mutants, and trials test them. */
  readonly listsOnly?: true;
  /** For a whole run of our own mutants: the files to mutate, from the root. */
  readonly sources?: readonly string[];
  /** The file, by absolute path, that is to get the `RunnerStart`s of the package's tests before the commands run. */
  readonly startsFile?: string;
  /** How to see which functions its tests run, where no observer does. */
  readonly tracer?: Tracer;
  readonly narrow?: NarrowRun;
  readonly progress?: ProgressSigns;
}

export type Tracer =
  | { readonly of: 'cargo' }
  /** The tests are built once more with these arguments. */
  | { readonly of: 'go'; readonly arguments: readonly string[] }
  /** The build adds the value of this property to the options of the tests' JVM. */
  | { readonly of: 'jvm'; readonly property: string };

/** What is asked of the observers, which are loaded into the test runners that a command starts. */
export interface Observation {
  readonly of: readonly ('node' | 'python')[];
  readonly reports: boolean;
  readonly coverage: boolean;
  /** Only the tests count, so linters and coverage thresholds are passed over. */
  readonly trial: boolean;
  /** The tests to run. Their files are named from the root, which `UNPROVEN_ROOT` gives. */
  readonly only?: readonly TestName[];
  /** The first failure ends the run. */
  readonly bail?: boolean;
  /** No test runs: each runner only notes how it was started. */
  readonly survey?: boolean;
  /** The runner stays, and runs tests when it is asked to through the socket at this address. */
  readonly serve?: string;
  /** For Python: what to measure unless the project says, where to import from, and which folders hold no tests of its own. */
  readonly sources?: readonly string[];
  readonly path?: readonly string[];
  readonly ignore?: readonly string[];
}

/** What an observer says of one program. Of those that are no runners, only the ones that failed or measured are noted. */
export interface Note {
  readonly role: 'runner' | 'linter' | 'coverage' | 'other';
  readonly name: string;
  /** Where it ran, and where its reports are. Both are absolute. */
  readonly folder: string;
  readonly into: string;
  /** The script of package.json that started it. */
  readonly script?: string;
  readonly startedAt: number;
  readonly endedAt?: number;
  readonly status?: number;
  /** The files of the tests that it ran, as absolute paths. */
  readonly files: readonly string[];
  /** The package that it would need to measure coverage, or another reason why it did not. */
  readonly lacks?: string;
  readonly whyUnmeasured?: string;
  /** Only in a survey. */
  readonly start?: Omit<RunnerStart, 'name' | 'folder'>;
}

/** How a project's command starts one runner of JavaScript tests. */
export interface RunnerStart {
  readonly name: string;
  /** From the root. */
  readonly folder: string;
  /** Node's own options, the runner's program, and its arguments. */
  readonly options: readonly string[];
  readonly main: string;
  readonly args: readonly string[];
  /** The variables that the command has set for it. */
  readonly env: Readonly<Record<string, string>>;
}

/** Some lines of a file, which is named from the root. */
export interface FilePart {
  readonly file: string;
  /** Ascending, without overlaps. Null for the whole file. */
  readonly lines: readonly LineRange[] | null;
}

/** A run on some of the mutants. */
export interface NarrowRun {
  /** The folder that the paths in its reports start from, if not the step's. */
  readonly pathsFrom?: string;
  /** Matches what the tool prints when it has nothing to mutate, since it may then fail or write no report. */
  readonly nothingToMutate?: RegExp;
  readonly parts: readonly FilePart[];
  /** The merge base, when the parts are the lines that have changed since it. */
  readonly changedSince: string | null;
}

/** A command did not start. The message is a sentence or two with the cause and the remedy. */
export class NotRun extends Error {}

/** A package whose tests a run does not start. */
export interface LeftOut {
  readonly folder: string;
  /** To follow its name: `it has no tests`. */
  readonly reason: string;
  /** Nothing is lost by it, so the gate need not mention it. */
  readonly isHarmless: boolean;
}

/** The programs that take arguments from `[run.args]`. */
export const argumentTakers = ['cargo', 'go', 'pytest', 'maven', 'gradle'] as const;
export type ArgumentTaker = (typeof argumentTakers)[number];

/** From `[run.args]` in the `unproven.toml` of `folder`. */
export interface OwnArguments {
  readonly folder: string;
  readonly taker: ArgumentTaker;
  readonly words: readonly string[];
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
  readonly results?: ResultCounts;
  /** What the user should know even when all went well, a sentence each. */
  readonly remarks?: readonly string[];
}

/** What became of the mutants that a run was about. */
export interface ResultCounts {
  readonly tested: number;
  readonly reused: number;
  readonly due: number;
}

/** From `[mutation]` in the `unproven.toml` of `folder`. A package takes the first of the tools that can mutate it. */
export interface MutationChoice {
  readonly folder: string;
  readonly tools: readonly MutationToolId[];
  /** Which of our own kinds of mutant are made. */
  readonly set: number | null;
}

export const mutationToolIds = ['unproven', 'stryker', 'mutmut', 'cargo-mutants', 'gremlins', 'pit'] as const;
export type MutationToolId = (typeof mutationToolIds)[number];

/** Incremented by a release that adds kinds of our own mutants. A project keeps the set that it has recorded. */
export const latestMutantSet = 1;

export interface RunResult {
  /** The worst of the steps'. */
  readonly outcome: StepResult['outcome'] | 'cancelled';
  readonly steps: readonly StepResult[];
  readonly leftOut: readonly LeftOut[];
  /** Sentences about the run as a whole. */
  readonly notes: readonly string[];
  /** The file that has all of the tools' output, from the root. */
  readonly log?: string;
}

/** The end of a message about something that is not installed. */
export function installAdvice(command: string): string {
  return `Run: ${command}`;
}

/** The command that `installAdvice` put in a message. */
export function installCommandIn(message: string): string | null {
  return /\. Run: (.+)$/m.exec(message)?.[1] ?? null;
}

export const mostShards = 1000;
