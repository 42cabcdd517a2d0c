import { randomBytes } from 'node:crypto';
import { constants, existsSync, writeFileSync } from 'node:fs';
import { cp, mkdtemp, realpath, rm, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { isWithin, leavesRoot } from '../../base/paths';
import { messageOf } from '../../base/words';
import { readReport } from '../../formats/read-report';
import type { Mutant } from '../../model/finding';
import { toolchains } from '../../toolchains/registry';
import { toolOf } from '../../tools/registry';
import { type MutantOutcome, NotRun, type RetestHost } from '../../tools/retest';
import { type Codebase, isSited } from '../../tools/tool';
import { reportSource } from '../disk/report-source';
import { Root, slashed } from '../disk/root';
import { readText } from '../disk/text-files';
import { findProgram, runProgram } from './processes';

export interface RetestRequest extends Codebase {
  readonly root: string;
  readonly mutant: Mutant;
  readonly signal: AbortSignal;
  readonly onProgress: (line: string) => void;
}

export interface RetestResult {
  readonly outcome: 'killed' | 'survived' | 'not-run';
  readonly message: string;
  /** For the user to run in the tool's folder, where we cannot. */
  readonly command: string | null;
  /** On a kill: the files of the killing tests, or failing that of all that might be. A change to one voids the kill. */
  readonly testFiles: string[];
}

/** Runs the project's own mutation tool on one mutant. The project is left as it was. Never throws. */
export async function runRetest(request: RetestRequest): Promise<RetestResult> {
  const { mutant, files, signal } = request;
  const tool = toolOf(mutant.tool);
  if (tool === undefined)
    return notRun(`Unproven cannot run ${mutant.tool}. Run it again yourself; the new report is picked up.`);
  if (
    !isSited(mutant) ||
    mutant.outdated ||
    leavesRoot(mutant.toolFolder) ||
    !isWithin(mutant.toolFolder, mutant.file)
  ) {
    return notRun(`The mutant cannot be found in today's source. Run ${tool.name} in full for a new report.`);
  }
  const { retest } = tool;
  if (retest === null) {
    const where = mutant.toolFolder === '' ? "the project's root" : mutant.toolFolder;
    return notRun(
      `Unproven cannot run ${tool.name} on one mutant. Run it in ${where}.`,
      commandLine(tool.command(mutant, request)),
    );
  }
  const path = join(request.root, mutant.file);
  const before = readText(path)?.text;
  if (before !== files.text(mutant.file)?.text)
    return notRun(`${mutant.file} is not as it was saved. Save it and try again.`);
  try {
    request.onProgress(`Running ${tool.name}`);
    const verdict = await withHost(request, (host) => retest(mutant, request, host));
    if (readText(path)?.text !== before) return notRun(`${mutant.file} changed while ${tool.name} ran. Try again.`);
    return resultOf(verdict, tool.name);
  } catch (error) {
    if (signal.aborted) return notRun('The re-test was cancelled.');
    const message = error instanceof NotRun ? error.message : `${tool.name} could not be run: ${messageOf(error)}`;
    return notRun(message, commandLine(tool.command(mutant, request)));
  }
}

function resultOf({ status, testFiles }: MutantOutcome, tool: string): RetestResult {
  const results: Record<MutantOutcome['status'], [RetestResult['outcome'], string]> = {
    killed: ['killed', 'A test now fails on this mutant.'],
    timeout: ['killed', 'The tests time out on this mutant, which counts as detected.'],
    survived: ['survived', 'The tests still pass with this mutant.'],
    uncovered: ['survived', 'No test reaches this mutant.'],
    invalid: ['not-run', `${tool} could not build or start this mutant, so no test judged it.`],
    ignored: ['not-run', `${tool} is told to ignore this mutant. Remove its suppression to test it.`],
    pending: ['not-run', `${tool} ended without testing this mutant. Run it yourself to see why.`],
  };
  const [outcome, message] = results[status];
  return { outcome, message, command: null, testFiles: outcome === 'killed' ? [...testFiles] : [] };
}

function notRun(message: string, command: string | null = null): RetestResult {
  return { outcome: 'not-run', message, command, testFiles: [] };
}

/** Single quotes keep text literal in POSIX shells and in PowerShell, which differ only in how they hold a quote. */
function commandLine(words: readonly string[]): string {
  const quote = process.platform === 'win32' ? "''" : "'\\''";
  return words.map((word) => (/^[\w./:=-]+$/.test(word) ? word : `'${word.replaceAll("'", quote)}'`)).join(' ');
}

async function withHost<T>(request: RetestRequest, action: (host: RetestHost) => Promise<T>): Promise<T> {
  const { root, signal, onProgress } = request;
  const scratch = slashed(await realpath(await mkdtemp(join(tmpdir(), 'unproven-retest-'))));
  const leftovers = [scratch];
  try {
    return await action({
      scratch,
      pathOf: (file) => slashed(resolve(root, file)),
      reserve(folder, prefix) {
        const path = `${folder}/${prefix}${randomBytes(6).toString('hex')}`;
        leftovers.push(path);
        return path;
      },
      urlOf: (path) => pathToFileURL(path).href,
      exists: existsSync,
      findProgram,
      node(): ReturnType<RetestHost['node']> {
        // The project's packages were installed for the user's Node, which an editor's own may not match.
        const program = findProgram('node', []);
        return program === null
          ? { program: process.execPath, env: { ELECTRON_RUN_AS_NODE: '1' } }
          : { program, env: {} };
      },
      variable: (name) => process.env[name],
      readText: (path) => readText(path)?.text ?? null,
      writeText: (path, text) => writeFileSync(path, text),
      copyFolder: (from, to, without) => copyFolder(from, to, without, signal),
      async readReport(path) {
        const source = reportSource(path, {
          root: new Root(dirname(path)),
          pause: () => undefined,
          stamps: new Map(),
          onBytes: () => undefined,
        });
        const result = source === null ? null : await readReport(source);
        return result?.status === 'read' && result.facts.kind === 'mutation' ? result.facts : null;
      },
      run: (command) => runProgram(command, signal, onProgress),
    });
  } finally {
    await Promise.allSettled(leftovers.map((path) => rm(path, { recursive: true, force: true, maxRetries: 5 })));
  }
}

const neverCopied = new Set(['.git', '.hg', '.jj', ...toolchains.flatMap(({ caches = [] }) => caches)]);
/** Files that mark a virtual environment, or a cache such as Cargo's `target`. */
const markers = ['CACHEDIR.TAG', ...toolchains.flatMap(({ environmentMarks = [] }) => environmentMarks)];

async function copyFolder(from: string, to: string, without: readonly string[], signal: AbortSignal): Promise<void> {
  const source = await realpath(from);
  const filter = async (path: string): Promise<boolean> => {
    signal.throwIfAborted();
    const inside = relative(source, path);
    if (inside === '') return true;
    if (neverCopied.has(basename(path)) || without.includes(inside)) return false;
    const kind = await stat(path).catch(() => null);
    return kind?.isDirectory() ? !markers.some((marker) => existsSync(join(path, marker))) : kind?.isFile() === true;
  };
  await cp(source, to, { recursive: true, filter, mode: constants.COPYFILE_FICLONE });
}
