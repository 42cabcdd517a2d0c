import { someOf } from '../base/words';
import type { MutantStatus, MutationFacts } from '../model/facts';
import type { ArgumentTaker } from '../model/run';

export interface MutantOutcome {
  readonly status: MutantStatus;
  /** For a detected mutant: the files of the tests that did, or may have, detected it. */
  readonly testFiles: readonly string[];
}

/** A run gave no verdict at all. The message is a sentence or two with the cause and the remedy. */
export class NotRun extends Error {
  constructor(
    message: string,
    /** The end of what the tool printed. */
    readonly log: readonly string[] = [],
    /** The tests that fail without any mutant. */
    readonly failedTests: readonly string[] = [],
  ) {
    super(message);
  }
}

/** All the I/O of one re-test. Paths are absolute, and use `/` on every system. */
export interface RetestHost {
  /** Where a file or folder of the project lies. */
  pathOf(file: string): string;
  /** An empty folder outside the project. It is removed afterwards. */
  readonly scratch: string;
  /** A path in `folder` that nothing has yet. Whatever the tool puts there is removed afterwards. */
  reserve(folder: string, prefix: string): string;
  urlOf(path: string): string;
  exists(path: string): boolean;
  /** An installed program, in one of `folders` or else on the search path. */
  findProgram(name: string, folders: readonly string[]): string | null;
  /** The program and the variables that run a script with Node. */
  node(): { readonly program: string; readonly env: Readonly<Record<string, string>> };
  variable(name: string): string | undefined;
  /** What `[run.args]` adds in a folder of the project. */
  argumentsIn(folder: string, taker: ArgumentTaker): readonly string[];
  readText(path: string): string | null;
  /** Makes the file's folder too. */
  writeText(path: string, text: string): void;
  /** Copies a folder without version control, dependencies, caches, or what `leavesOut` says of a path inside it. */
  copyFolder(from: string, to: string, leavesOut: (inside: string) => boolean): Promise<void>;
  /** The files with this name at any depth under a folder. */
  findFiles(folder: string, name: string): Promise<string[]>;
  /** Null when the tool wrote none that can be read. */
  readReport(path: string): Promise<MutationFacts | null>;
  run(command: Command): Promise<Finished>;
}

export interface Command {
  readonly program: string;
  readonly args: readonly string[];
  readonly cwd: string;
  /** Besides our own environment. */
  readonly env: Readonly<Record<string, string>>;
}

export interface Finished {
  /** Null when a signal ended it. */
  readonly exitCode: number | null;
  /** The last lines of each stream, without colours. */
  readonly stdout: readonly string[];
  readonly stderr: readonly string[];
}

/** `summary` is for when the tool names no test that fails without a mutant. */
export function failure(summary: string, { stdout, stderr }: Finished, failedTests: readonly string[] = []): NotRun {
  const tests = [...new Set(failedTests)];
  const subject = tests.length === 1 ? `The test ${someOf(tests)} fails` : `The tests ${someOf(tests)} fail`;
  const message = tests.length === 0 ? summary : `${subject} on the code as it is. Tests must pass without a mutant.`;
  return new NotRun(message, [...stdout.slice(-12), ...stderr.slice(-8)], tests);
}

/** The first group of `pattern` in each line that it matches. */
export function captured(lines: readonly string[], pattern: RegExp): string[] {
  return lines.flatMap((line) => pattern.exec(line)?.[1] ?? []);
}
