import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import {
  createProtocolConnection,
  StreamMessageReader,
  StreamMessageWriter,
} from 'vscode-languageserver-protocol/node';
import { repository } from '../lib/dependencies.mjs';

// Node would read these certificates at every start, which takes longer than some of the rows.
delete process.env.NODE_EXTRA_CA_CERTS;

export const cli = join(repository, 'dist/cli.js');
const preload = ['--require', join(repository, 'scripts/bench/usage.cjs')];

export function percentile(values, fraction) {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * fraction) - 1];
}

/** The median of each figure over several results. */
export function medians(results) {
  return Object.fromEntries(
    Object.keys(results[0]).map((key) => [
      key,
      percentile(
        results.map((result) => result[key]),
        0.5,
      ),
    ]),
  );
}

const cache = mkdtempSync(join(tmpdir(), 'unproven-bench-cache-'));
process.on('exit', () => rmSync(cache, { recursive: true }));

/** Removes all that is about a project. The command's compiled code stays, as it does after a user's first run. */
function emptyCache() {
  for (const file of readdirSync(cache, { recursive: true }))
    if (file.includes('-') && !file.includes('-code-')) rmSync(join(cache, file));
}

/** Runs a fresh process to its end. */
export function measure(args, expectedStatus = 0, env = {}) {
  const start = performance.now();
  const { status, stdout, output } = spawnSync(process.execPath, [...preload, ...args], {
    env: { ...process.env, ...env, UNPROVEN_CACHE_DIR: cache },
    stdio: ['ignore', 'pipe', 'inherit', 'pipe'],
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
  });
  const processMs = performance.now() - start;
  emptyCache();
  if (status !== expectedStatus) throw new Error(`${args.join(' ')} ended with status ${status}.`);
  return { processMs, ...JSON.parse(output[3]), ...(stdout.startsWith('{') ? JSON.parse(stdout) : {}) };
}

/** Starts the language server on a folder with one file open, as the extension does. */
export async function startServer(folder, file, command = cli) {
  const server = spawn(process.execPath, ['--expose-gc', ...preload, command, 'lsp', '--stdio'], {
    env: { ...process.env, UNPROVEN_CACHE_DIR: cache },
    stdio: ['pipe', 'pipe', 'inherit', 'ipc'],
  });
  const reader = new StreamMessageReader(server.stdout);
  // The timer would keep this process alive for ever after a server is ended in the middle of a message.
  reader.partialMessageTimeout = 0;
  const connection = createProtocolConnection(reader, new StreamMessageWriter(server.stdin));
  let onChange = () => {};
  connection.onNotification('unproven/changed', () => onChange());
  connection.listen();
  const uriOf = (name) => pathToFileURL(join(folder, name)).href;
  const uri = uriOf(file);
  const workspaceFolders = [{ uri: pathToFileURL(folder).href, name: 'project' }];
  await connection.sendRequest('initialize', {
    processId: null,
    capabilities: {},
    workspaceFolders,
    initializationOptions: { richClient: true },
  });
  await connection.sendNotification('initialized', {});
  const text = readFileSync(join(folder, file), 'utf8');
  await connection.sendNotification('textDocument/didOpen', {
    textDocument: { uri, languageId: 'typescript', version: 1, text },
  });
  let version = 1;
  const marks = async (lines) => (await connection.sendRequest('unproven/marks', { uri, lines })).marks;
  return {
    marks,
    /** Asks again after each notice of change, as the extension does, until the marks are as wanted. */
    async marksUntil(areWanted) {
      for (;;) {
        const changed = new Promise((resolve) => {
          onChange = resolve;
        });
        if (areWanted(await marks())) return;
        await changed;
      }
    },
    settled: () => connection.sendRequest('unproven/findings', { kinds: [], state: 'open', limit: 0 }),
    hover: (line) =>
      connection.sendRequest('textDocument/hover', { textDocument: { uri }, position: { line, character: 4 } }),
    marksOf: (other) => connection.sendRequest('unproven/marks', { uri: uriOf(other) }),
    created: (other) =>
      connection.sendNotification('workspace/didChangeWatchedFiles', { changes: [{ uri: uriOf(other), type: 1 }] }),
    type(line, typed, character = 0) {
      const position = { line, character };
      const contentChanges = [{ range: { start: position, end: position }, text: typed }];
      return connection.sendNotification('textDocument/didChange', {
        textDocument: { uri, version: ++version },
        contentChanges,
      });
    },
    async usage(wanted = 'usage') {
      server.send(wanted);
      return (await once(server, 'message'))[0];
    },
    async stop() {
      await Promise.all([once(server, 'exit'), connection.sendNotification('exit')]);
      connection.dispose();
      emptyCache();
    },
  };
}
