import { mkdirSync, writeFileSync } from 'node:fs';
import { basename, delimiter, dirname, resolve } from 'node:path';
import { messageOf } from '../../base/words';
import { progressReader } from '../../model/progress';
import type { Invocation, Step } from '../../model/run';
import { ownFolder } from '../../toolchains/package';
import { NotRun } from '../../tools/retest';
import { slashed } from '../disk/root';
import { readText } from '../disk/text-files';
import { findProgram, runProgram } from './processes';

export interface RunWatcher {
  readonly signal: AbortSignal;
  onCommand?(step: Step, command: Invocation): void;
  /** What is being done, and how far it has got, in our words. */
  onProgress?(words: string): void;
  /** Each line that a tool prints. */
  onLine?(line: string): void;
}

export interface Ended {
  /** The first command that failed, or else the last. */
  readonly command: Invocation;
  /** Null when a signal ended it. */
  readonly exitStatus: number | null;
  /** What that command printed. */
  readonly lines: readonly string[];
}

/**
 * Runs a step's commands in `cwd`: its own folder, or that folder in a copy. Programs are sought from `home`.
 * Throws `NotRun` when one cannot start, and the signal's reason when cancelled.
 */
export async function runCommands(step: Step, home: string, cwd: string, watcher: RunWatcher): Promise<Ended> {
  if (step.obstacle !== undefined) throw new NotRun(step.obstacle);
  for (const [file, text] of Object.entries(step.inputs ?? {})) writeOwnFile(resolve(cwd, file), text);
  const folders = (step.programFolders ?? []).map((folder) => resolve(home, folder));
  const path = folders.length === 0 ? {} : { [pathVariable()]: [...folders, process.env.PATH].join(delimiter) };
  let ended: Ended = { command: { words: [] }, exitStatus: 0, lines: [] };
  const follow = progressReader(step.progress, (words) => watcher.onProgress?.(words));
  for (const command of step.commands) {
    const [name = '', ...args] = command.words;
    const program = programFor(name, home, folders);
    const output = command.output && { ...command.output, file: resolve(cwd, command.output.file) };
    if (output !== undefined) mkdirSync(dirname(output.file), { recursive: true });
    watcher.onCommand?.(step, command);
    const { exitCode, stdout, stderr } = await runProgram(
      { program: program.path, args, cwd, env: { ...program.env, ...path, ...command.env } },
      watcher.signal,
      (line) => {
        watcher.onLine?.(line);
        follow(line);
      },
      output,
    ).catch((error: unknown) => {
      watcher.signal.throwIfAborted();
      throw new NotRun(`${name} could not be started: ${messageOf(error)}`);
    });
    const logged =
      output?.withErrors && exitCode !== 0 ? (readText(output.file)?.text.trimEnd().split(/\r?\n/) ?? []) : [];
    if (ended.exitStatus === 0) ended = { command, exitStatus: exitCode, lines: [...logged, ...stdout, ...stderr] };
    if (exitCode !== 0 && command.prepares) break;
  }
  return ended;
}

/** Writes a file, and hides our own folder from git if the file lies in it. */
export function writeOwnFile(path: string, text: string): void {
  makeOwnFolder(dirname(path));
  writeFileSync(path, text);
}

export function makeOwnFolder(path: string): void {
  mkdirSync(path, { recursive: true });
  const at = `${slashed(path)}/`.lastIndexOf(`/${ownFolder}/`);
  if (at >= 0) writeFileSync(`${path.slice(0, at)}/${ownFolder}/.gitignore`, '*\n');
}

function programFor(
  name: string,
  home: string,
  folders: readonly string[],
): { path: string; env?: Record<string, string> } {
  const isPath = /[/\\]/.test(name);
  const bare = basename(name);
  const found = isPath ? findProgram(bare, [dirname(resolve(home, name))], '') : findProgram(bare, folders);
  if (found !== null) return { path: found };
  // An editor brings a Node of its own.
  if (name === 'node') return { path: process.execPath, env: { ELECTRON_RUN_AS_NODE: '1' } };
  throw new NotRun(isPath ? `${name} is missing, or is not executable.` : `${name} is not on the PATH. Install it.`);
}

/** Windows spells it `Path`, and a second spelling would be ignored. */
function pathVariable(): string {
  return process.platform === 'win32'
    ? (Object.keys(process.env).find((name) => /^path$/i.test(name)) ?? 'PATH')
    : 'PATH';
}
