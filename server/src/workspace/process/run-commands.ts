import { mkdirSync } from 'node:fs';
import { basename, delimiter, dirname, join, resolve, sep } from 'node:path';
import { sync as writeFileAtomic } from 'write-file-atomic';
import { stableHash } from '../../base/hash';
import { messageOf } from '../../base/words';
import { parseOrUndefined } from '../../formats/input/json';
import { progressReader } from '../../model/progress';
import { type Invocation, NotRun, type Step } from '../../model/run';
import { observerFiles, type ObserverPlaces, observerVariables } from '../../toolchains/observers';
import { succeeds } from '../disk/listing';
import { realPathOf } from '../disk/root';
import { readText } from '../disk/text-files';
import { cacheHome } from '../history/cache';
import { findProgram, runProgram } from './processes';

export interface RunWatcher {
  readonly signal: AbortSignal;
  onCommand?(step: Step, command: Invocation): void;
  /** What is being done, and how far it has got, in our words. */
  onProgress?(words: string): void;
  /** Each line that a tool prints. */
  onLine?(line: string): void;
  /** Results of mutants have been stored. */
  onResults?(): void;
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
 * Runs a step's commands in `home`: its own folder, or that folder in a copy.
 * Throws `NotRun` when one cannot start, and the signal's reason when cancelled.
 */
export async function runCommands(step: Step, home: string, watcher: RunWatcher): Promise<Ended> {
  if (step.obstacle !== undefined) throw new NotRun(step.obstacle);
  mkdirSync(step.into, { recursive: true });
  writeFiles(step.into, step.inputs ?? {});
  const folders = (step.programFolders ?? []).map((folder) => resolve(home, folder));
  const observing = prepareObservers(step, folders);
  const searched = [...observing.folders, ...folders];
  const path = searched.length === 0 ? {} : { [pathVariable()]: [...searched, process.env.PATH].join(delimiter) };
  let ended: Ended = { command: { words: [] }, exitStatus: 0, lines: [] };
  const follow = progressReader(step.progress, (words) => watcher.onProgress?.(words));
  for (const command of step.commands) {
    const [name = '', ...args] = command.words;
    const program = programFor(name, home, folders);
    const output = command.output && { ...command.output, file: resolve(home, command.output.file) };
    const env = { ...program.env, ...path, ...command.env };
    watcher.onCommand?.(step, command);
    const { exitCode, stdout, stderr } = await runProgram(
      { program: program.path, args, cwd: home, env: { ...env, ...observing.variables({ ...process.env, ...env }) } },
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
    const logged = output === undefined ? [] : printedIn(output.file);
    if (ended.exitStatus === 0 && !command.reportsOnly)
      ended = { command, exitStatus: exitCode, lines: [...logged, ...stdout, ...stderr] };
  }
  return ended;
}

/** Puts the observers on the disk. Gives the folders for the PATH, and the variables that load them. */
function prepareObservers(
  { observation, into }: Step,
  programFolders: readonly string[],
): { folders: string[]; variables: (env: NodeJS.ProcessEnv) => Record<string, string> } {
  if (observation === undefined) return { folders: [], variables: () => ({}) };
  // On Windows the launcher would be a batch file, and calling one ends the batch file that calls it.
  const hasLauncher = process.platform !== 'win32' && observation.of.includes('node');
  const node = hasLauncher ? findProgram('node', programFolders) : null;
  const common = { into: realPathOf(into) ?? into, delimiter, node };
  // The observers go in the cache, since coverage.py would measure them inside the project, and under `node_modules`,
  // which Node's coverage tools skip.
  const version = stableHash(...Object.values(observerFiles({ ...common, home: '' })));
  const [cached, beside] = [resolve(cacheHome(), 'observers', version), common.into].map((folder) => ({
    ...common,
    home: join(folder, 'node_modules') + sep,
  })) as [ObserverPlaces, ObserverPlaces];
  const places = succeeds(() => writeFiles(cached.home, observerFiles(cached))) ? cached : beside;
  if (places === beside) writeFiles(beside.home, observerFiles(beside));
  return {
    folders: node === null ? [] : [join(places.home, 'bin')],
    variables: (env) => observerVariables(observation, places, env),
  };
}

/** Writes atomically, and only what differs, since another run may be reading these files. */
export function writeFiles(folder: string, files: Readonly<Record<string, string>>): void {
  for (const [file, text] of Object.entries(files)) {
    const path = resolve(folder, file);
    if (readText(path)?.text === text) continue;
    mkdirSync(dirname(path), { recursive: true });
    writeFileAtomic(path, text, { mode: text.startsWith('#!') ? 0o755 : 0o644, fsync: false });
  }
}

/** The end of what a tool printed into its report. Go wraps each line in an event. */
function printedIn(path: string): string[] {
  return (readText(path)?.text ?? '')
    .split('\n')
    .slice(-mostLogged)
    .flatMap((line) => {
      const event = line.startsWith('{')
        ? (parseOrUndefined(line) as { Output?: string } | undefined)
        : { Output: line };
      return event?.Output?.trimEnd() || [];
    });
}

const mostLogged = 20_000;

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
