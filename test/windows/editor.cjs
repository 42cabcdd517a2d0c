// Runs under Windows' Node. It plays an editor that spells URIs as VS Code does, and prints what it is shown at each step.
const { fork } = require('node:child_process');
const { readFileSync, rmSync, writeFileSync } = require('node:fs');
const { setTimeout: pause } = require('node:timers/promises');
const { pathToFileURL } = require('node:url');

const root = pathToFileURL(process.cwd()).href.replace('C:', 'c%3A');
const uri = `${root}/src/fee.ts`;
const server = fork(process.argv[2], ['lsp', '--node-ipc'], {
  cwd: 'C:\\',
  stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
});
const answers = new Map();
const published = new Map();
server.on('message', ({ id, method, params, result }) => {
  if (method === 'textDocument/publishDiagnostics') published.set(params.uri, params.diagnostics);
  else if (method === undefined) answers.get(id)(result);
});
const notify = (method, params) => server.send({ jsonrpc: '2.0', method, params });
const request = (method, params) =>
  new Promise((resolve) =>
    server.send({ jsonrpc: '2.0', id: answers.set(answers.size + 1, resolve).size, method, params }),
  );

const survivors = () =>
  (published.get(uri) ?? []).filter(({ code }) => code === 'survivor').map(({ range }) => range.start.line + 1);
async function after(step) {
  const before = String(survivors());
  step();
  for (let waited = 0; String(survivors()) === before && waited < 30_000; waited += 50) await pause(50);
  return survivors();
}

async function main() {
  await request('initialize', {
    processId: null,
    capabilities: {},
    workspaceFolders: [{ uri: root, name: 'shop' }],
    initializationOptions: { richClient: true },
  });
  const first = await after(() => notify('initialized', {}));
  const text = `// Fees.\r\n${readFileSync('src/fee.ts', 'utf8')}`;
  const typed = await after(() =>
    notify('textDocument/didOpen', { textDocument: { uri, languageId: '', version: 1, text } }),
  );
  const hover = await request('textDocument/hover', { textDocument: { uri }, position: { line: 2, character: 28 } });
  // As VS Code follows a link: once when it parses the URI, and once more when it opens the command.
  const [, query] = /command:unproven\.showMutantDiff\?([^)]*)/.exec(hover.contents.value);
  const [argument] = JSON.parse(decodeURIComponent(decodeURIComponent(query)));
  const [finding] = JSON.parse(Buffer.from(argument.replace('base64url-', ''), 'base64url'));
  const linked = await request('unproven/mutantDetail', finding);
  const report = readFileSync('reports/mutation/mutation.json', 'utf8');
  const removed = await after(() => rmSync('reports/mutation/mutation.json'));
  const rewritten = await after(() => writeFileSync('reports/mutation/mutation.json', report));
  await request('shutdown');
  notify('exit');
  console.log(
    JSON.stringify({
      first,
      typed,
      hover: hover?.contents.value,
      linked,
      removed,
      rewritten,
      uris: [...published.keys()],
    }),
  );
}
void main();
