import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { mkdtemp, readdir, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { readReport } from '../../formats/read-report';
import type { OwnArguments } from '../../model/run';
import { argumentsIn } from '../../toolchains/package';
import type { RetestHost } from '../../mutators/retest';
import { reportSource } from '../disk/report-source';
import { Root, slashed } from '../disk/root';
import { readText } from '../disk/text-files';
import { copyFolder } from './copy-folder';
import { findProgram, runProgram } from './processes';

export interface HostRequest {
  readonly root: string;
  readonly ownArguments?: readonly OwnArguments[];
  readonly signal: AbortSignal;
  readonly onLine: (line: string) => void;
}

/** Runs an action with a scratch folder, and removes all that it left. */
export async function withHost<T>(request: HostRequest, action: (host: RetestHost) => Promise<T>): Promise<T> {
  const { root, signal, onLine } = request;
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
      argumentsIn: (folder, taker) => argumentsIn(request.ownArguments ?? [], folder, taker),
      readText: (path) => readText(path)?.text ?? null,
      writeText(path, text) {
        mkdirSync(dirname(path), { recursive: true });
        writeFileSync(path, text);
      },
      copyFolder: (from, to, leavesOut) => copyFolder(from, to, leavesOut, signal),
      findFiles: async (folder, name) =>
        (await readdir(folder, { recursive: true }))
          .filter((path) => basename(path) === name)
          .map((path) => slashed(join(folder, path))),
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
      run: (command) => runProgram(command, signal, onLine),
    });
  } finally {
    await Promise.allSettled(leftovers.map((path) => rm(path, { recursive: true, force: true, maxRetries: 5 })));
  }
}
