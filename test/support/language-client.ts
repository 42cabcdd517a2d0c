import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import { PassThrough } from 'node:stream';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { expect, onTestFinished } from 'vitest';
import { createConnection } from 'vscode-languageserver/node';
import {
  createProtocolConnection,
  StreamMessageReader,
  StreamMessageWriter,
} from 'vscode-languageserver-protocol/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { serveOn } from '../../server/src/lsp/server';

export const cli = join(import.meta.dirname, '../../dist/cli.js');

/** The built server in a process of its own. */
function spawned(env) {
  const server = spawn(process.execPath, [cli, 'lsp', '--stdio'], {
    env: { ...process.env, ...env },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const end = (connection) => Promise.all([once(server, 'exit'), connection.sendNotification('exit')]);
  return { from: server.stdout, to: server.stdin, end };
}

/** The server's source in this process, where coverage sees it. */
function inProcess() {
  const [from, to] = [new PassThrough(), new PassThrough()];
  serveOn(createConnection(new StreamMessageReader(to), new StreamMessageWriter(from)), 'test');
  return { from, to, end: async () => {} };
}

/** The language server, and a small client that keeps what it is sent. `env` is for the `built` server. */
export async function startServer(folder: string, { rich = true, settings = {}, built = false, env = {} } = {}) {
  const server = built ? spawned(env) : inProcess();
  const connection = createProtocolConnection(new StreamMessageReader(server.from), new StreamMessageWriter(server.to));
  const uriOf = (file: string) => pathToFileURL(join(folder, file)).href;
  const published = new Map();
  const history = [];
  const popUps = [];
  const errors = [];
  const documents = new Map();
  connection.onNotification('textDocument/publishDiagnostics', ({ uri, diagnostics }) => {
    const file = relative(folder, fileURLToPath(uri));
    published.set(file, diagnostics);
    history.push({ file, diagnostics });
  });
  connection.onNotification('window/showMessage', ({ message }) => popUps.push(message));
  connection.onNotification('window/logMessage', ({ type, message }) => type === 1 && errors.push(message));
  connection.listen();
  const request = (method: string, params: unknown = null) => connection.sendRequest(method, params);
  const notify = (method: string, params: unknown) => connection.sendNotification(method, params);
  let running = true;
  const stop = async () => {
    if (!running) return;
    running = false;
    await connection.sendRequest('shutdown');
    await server.end(connection);
    connection.dispose();
    expect(errors).toEqual([]);
  };
  onTestFinished(stop);
  await request('initialize', {
    processId: built ? process.pid : null,
    capabilities: { workspace: { workspaceFolders: true } },
    workspaceFolders: [{ uri: pathToFileURL(folder).href, name: 'project' }],
    initializationOptions: { richClient: rich, settings },
  });
  await notify('initialized', {});

  const at = (file: string, line: number, column: number) => ({
    textDocument: { uri: uriOf(file) },
    position: { line: line - 1, character: column - 1 },
  });
  const client = {
    request,
    notify,
    uriOf,
    at,
    stop,
    published,
    history,
    popUps,
    /** Waits until the server has taken in all that it knows of. */
    settled: () => request('unproven/findings', { kinds: [], state: 'open', limit: 0 }),
    /** `file:line` of each published diagnostic with a code, with a `?` when it is outdated. */
    places: (code: string) =>
      [...published]
        .sort(([a], [b]) => (a < b ? -1 : 1))
        .flatMap(([file, diagnostics]) =>
          diagnostics
            .filter((diagnostic) => diagnostic.code === code)
            .map(({ range, message }) => `${file}:${range.start.line + 1}${message.startsWith('Outdated') ? '?' : ''}`),
        ),
    expectPlaces: (code: string, places: string[]) =>
      expect.poll(() => client.places(code), { timeout: 60_000, interval: 20 }).toEqual(places),
    textOf: (file: string) => documents.get(uriOf(file)).getText(),
    async open(file: string, text = readFileSync(join(folder, file), 'utf8')) {
      documents.set(uriOf(file), TextDocument.create(uriOf(file), '', 1, text));
      await notify('textDocument/didOpen', { textDocument: { uri: uriOf(file), languageId: '', version: 1, text } });
    },
    async close(file: string) {
      documents.delete(uriOf(file));
      await notify('textDocument/didClose', { textDocument: { uri: uriOf(file) } });
    },
    async type(file: string, change: (text: string) => string) {
      const document = documents.get(uriOf(file));
      const contentChanges = [{ text: change(document.getText()) }];
      TextDocument.update(document, contentChanges, document.version + 1);
      await notify('textDocument/didChange', {
        textDocument: { uri: document.uri, version: document.version },
        contentChanges,
      });
    },
    /** Applies planned edits to buffers, as an editor would, without saving. */
    async apply(documentEdits) {
      for (const { uri, create, deletes, edits } of documentEdits) {
        const file = relative(folder, fileURLToPath(uri));
        if (deletes) {
          rmSync(join(folder, file), { force: true });
          await client.close(file);
          continue;
        }
        if (!documents.has(uriOf(file))) await client.open(file, create ? '' : undefined);
        await client.type(file, () => TextDocument.applyEdits(documents.get(uriOf(file)), edits));
      }
    },
    hover: async (file: string, line: number, column: number) =>
      (await request('textDocument/hover', at(file, line, column)))?.contents.value ?? null,
    actions(file: string, line: number, column: number) {
      const { textDocument, position } = at(file, line, column);
      return request('textDocument/codeAction', {
        textDocument,
        range: { start: position, end: position },
        context: { diagnostics: [] },
      });
    },
    findings: async (kinds: string[], state = 'open') =>
      (await request('unproven/findings', { kinds, state, limit: 100_000 })).items,
  };
  return client;
}
