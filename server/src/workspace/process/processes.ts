import { execFileSync, spawn } from 'node:child_process';
import { closeSync, openSync, readdirSync, readFileSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import type { Readable } from 'node:stream';
import { setTimeout as delay } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { spawn as spawnBatch } from 'cross-spawn';
import which from 'which';
import type { Invocation } from '../../model/run';
import { orNull } from '../disk/listing';

export interface ProgramStart {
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

// Every program that is running has a listener for our own exit, and trials run one on each core.
process.setMaxListeners(0);

const windows = process.platform === 'win32';

/**
 * Runs a program without a shell. However it ends, by itself or through the signal, nothing that it started is still
 * running when the promise settles. Rejects when it cannot start, and with the signal's reason when cancelled.
 */
export async function runProgram(
  command: ProgramStart,
  signal: AbortSignal,
  onLine: (line: string) => void,
  output?: Invocation['output'],
): Promise<Finished> {
  signal.throwIfAborted();
  // Maven, Gradle and the package managers are batch files on Windows. Only cmd.exe runs those, and each reads its
  // arguments a second time, when no quoting can protect a quote or a line break.
  const isBatch = windows && /\.(?:cmd|bat)$/i.test(command.program);
  const unsafe = isBatch ? command.args.find((arg) => /["\r\n]/.test(arg)) : undefined;
  if (unsafe !== undefined)
    throw new Error(`a batch file cannot be given ${JSON.stringify(unsafe)}, which holds a quote or a line break`);
  // One descriptor for both streams keeps their lines in order, which two pipes would not.
  const file = output && openSync(output.file, output.appends ? 'a' : 'w');
  const child = (isBatch ? spawnBatch : spawn)(command.program, command.args, {
    cwd: command.cwd,
    env: { ...process.env, NO_COLOR: '1', ...command.env },
    stdio: ['ignore', file ?? 'pipe', output?.withErrors ? file : 'pipe'],
    // A new session lets us find its descendants, even orphaned ones.
    detached: !windows,
    windowsHide: true,
  });
  if (file !== undefined) closeSync(file);
  const [stdout, stderr] = [lastLines(child.stdout, onLine), lastLines(child.stderr, onLine)];
  const closed = new Promise((resolve) => child.once('close', resolve));
  const { pid } = child;
  if (pid === undefined) throw await new Promise<Error>((resolve) => child.once('error', resolve));
  const family = new Family(pid);
  const killNow = (): void => family.signal('SIGKILL');
  process.once('exit', killNow);
  const listening = new AbortController();
  await new Promise((resolve) => {
    child.once('exit', resolve);
    signal.addEventListener('abort', resolve, { signal: listening.signal });
  });
  listening.abort();
  // Windows may already have given the number of a process that has ended to another.
  if (!windows || child.exitCode === null) await family.end();
  process.off('exit', killNow);
  // A daemon that left the session may hold the pipes open for ever.
  await Promise.race([closed, delay(1000, undefined, { ref: false })]);
  child.stdout?.destroy();
  child.stderr?.destroy();
  signal.throwIfAborted();
  return { exitCode: child.exitCode, stdout, stderr };
}

/** Relative folders on the path are passed over, so that a project cannot put its own `git` or `node` there. */
export function findProgram(name: string, folders: readonly string[], path = process.env.PATH ?? ''): string | null {
  // Given a bare name, `which` would also search the current folder on Windows.
  const paths = [...folders, ...path.split(delimiter)].filter(isAbsolute).map((folder) => join(folder, name));
  for (const one of paths) {
    const found = which.sync(one, { nothrow: true, pathExt: ['.exe', '.cmd', '.bat'].join(delimiter) });
    if (found !== null) return found;
  }
  return null;
}

const mostLines = 100_000;
const longestLine = 4000;

/** The array fills as the stream flows. A spinner that redraws its line counts once. */
function lastLines(stream: Readable | null, onLine: (line: string) => void): string[] {
  const lines: string[] = [];
  let unfinished = '';
  const add = (raw: string): void => {
    const line = stripVTControlCharacters(raw.slice(0, longestLine))
      .replace(/^[\u2800-\u28ff] /, '')
      .replace(/\p{Cc}/gu, ' ')
      .trimEnd();
    if (line === '' || line === lines.at(-1)) return;
    if (lines.push(line) > 2 * mostLines) lines.splice(0, mostLines);
    onLine(line);
  };
  stream?.setEncoding('utf8');
  stream?.on('data', (chunk: string) => {
    const parts = (unfinished + chunk).split(/[\r\n]/);
    unfinished = parts.pop()?.slice(0, longestLine) ?? '';
    parts.forEach(add);
  });
  stream?.on('end', () => add(unfinished));
  return lines;
}

const graceMilliseconds = 2000;
const pollMilliseconds = 25;

/** A process and all that descend from it. Tools put their children in groups of their own, so one signal is not enough. */
class Family {
  /** Those seen last time, which may have lost their parents since. */
  private known = new Set<number>();

  constructor(private readonly leader: number) {}

  /** Sends SIGTERM so that tests can clean up, and SIGKILL after a grace period. */
  async end(): Promise<void> {
    this.signal('SIGTERM');
    if (windows) return;
    for (let waited = 0; this.members().length > 0 && waited < 2 * graceMilliseconds; waited += pollMilliseconds) {
      if (waited >= graceMilliseconds) this.signal('SIGKILL');
      await delay(pollMilliseconds);
    }
  }

  /** It is synchronous because it also runs as Node exits. A process that has just ended is no error. */
  signal(name: NodeJS.Signals): void {
    if (windows) {
      const taskkill = join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'taskkill.exe');
      orNull(() =>
        execFileSync(taskkill, ['/pid', String(this.leader), '/t', '/f'], { stdio: 'ignore', windowsHide: true }),
      );
      // Where taskkill is missing or refuses, the program itself at least must end.
      orNull(() => process.kill(this.leader));
    } else {
      for (const pid of this.members()) orNull(() => process.kill(pid, name));
    }
  }

  private members(): number[] {
    const living = livingProcesses();
    const related = new Set([this.leader, ...this.known]);
    const members = new Set<number>();
    for (let size = -1; size < members.size; ) {
      size = members.size;
      for (const { pid, ties } of living) {
        if (related.has(pid) || ties.some((tie) => related.has(tie))) members.add(pid);
      }
      for (const pid of members) related.add(pid);
    }
    this.known = members;
    return [...members];
  }
}

/** `ties` are a process's parent, its group and, where the system tells, its session. */
function livingProcesses(): { pid: number; ties: number[] }[] {
  const rows = process.platform === 'linux' ? rowsFromProc() : rowsFromPs();
  return rows
    .map((row) => row.trim().split(/\s+/))
    .filter(([, state]) => state !== undefined && !state.startsWith('Z'))
    .map(([pid, , ...ties]) => ({ pid: Number(pid), ties: ties.slice(0, 3).map(Number) }));
}

/** Slim containers have no `ps`. */
function rowsFromProc(): string[] {
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .map((pid) => {
      const stat = orNull(() => readFileSync(`/proc/${pid}/stat`, 'latin1')) ?? '';
      return pid + stat.slice(stat.lastIndexOf(')') + 1);
    });
}

function rowsFromPs(): string[] {
  const columns = ['pid', 'stat', 'ppid', 'pgid'].flatMap((column) => ['-o', `${column}=`]);
  return execFileSync('/bin/ps', ['-A', ...columns], { encoding: 'utf8' }).split('\n');
}
