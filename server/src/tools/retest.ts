import type { MutantStatus, MutationFacts } from '../model/facts';

export interface MutantOutcome {
  readonly status: MutantStatus;
  /** For a detected mutant: the files of the tests that did, or may have, detected it. */
  readonly testFiles: readonly string[];
}

/** The message gives the cause and the remedy. */
export class NotRun extends Error {}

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
  readText(path: string): string | null;
  writeText(path: string, text: string): void;
  /** Copies a folder without version control, dependencies, caches, or the entries of its own that `without` names. */
  copyFolder(from: string, to: string, without: readonly string[]): Promise<void>;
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

/** A failure, with the end of what the tool printed. */
export function failure(summary: string, { stdout, stderr }: Finished): NotRun {
  const lines = [...stdout.slice(-12), ...stderr.slice(-8)];
  return new NotRun(lines.length === 0 ? summary : `${summary} It ended with:\n${lines.join('\n')}`);
}
