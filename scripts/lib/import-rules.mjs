import { posix } from 'node:path';

/** Each folder of the server may import those of the rows above it, and no other. */
const layers = [
  ['base'],
  ['model'],
  ['languages', 'protocol'],
  ['formats', 'toolchains'],
  ['config', 'locate'],
  ['reviews', 'results'],
  ['mutators'],
  ['analysis'],
  ['present'],
  ['workspace'],
  ['runs'],
  ['service'],
  ['lsp', 'cli', 'mcp'],
];
const adapters = layers.at(-1);
const knownToAdapters = ['service', 'present', 'model', 'base', 'protocol'];
const filesAndProcesses = /^(?:node:)?(?:fs|child_process|worker_threads)(?:\/|$)/;
const purePackages = [
  'saxes',
  'toml-eslint-parser',
  'ignore',
  'encoding-sniffer',
  'fastest-levenshtein',
  're2js',
  'yaml',
  'diff',
  '@vscode/tree-sitter-wasm',
  'mutation-testing-report-schema',
  'zod',
  'zod/mini',
  'node:zlib',
  'node:crypto',
  'node:timers/promises',
];

/** One sentence for each import of a source file that goes the wrong way. `file` is relative to the repository. */
export function wrongImports(file, text) {
  const reachesIn = adapters.includes(partOf(file)) && /\.(?:project|analysis)\b(?!-)/.test(text);
  // A file that is taken in as text is data.
  const wrong = importsOf(text)
    .filter((target) => !target.includes('/page/src/'))
    .flatMap((target) => {
      const why = target.startsWith('.')
        ? whyNotFile(partOf(file), partOf(posix.join(posix.dirname(file), target)))
        : whyNotPackage(partOf(file), target);
      return why === null ? [] : [`${file} imports ${target}: ${why}.`];
    });
  // Ending a tool's processes is the exception, since that must also work while Node exits.
  if (/\b(?:spawn|exec|execFile)Sync\b/.test(text) && file !== 'server/src/workspace/process/processes.ts')
    wrong.push(`${file} waits for a program, which blocks the server.`);
  return reachesIn ? [...wrong, `${file} reaches past the service, to a project or its analysis.`] : wrong;
}

/** One sentence for each cycle among the files, which are given as texts by path. Imports of types count too. */
export function importCycles(texts) {
  const cycles = [];
  const finished = new Set();
  const visit = (file, trail) => {
    if (trail.includes(file)) {
      cycles.push(`These files import each other: ${[...trail.slice(trail.indexOf(file)), file].join(' → ')}.`);
    } else if (texts.has(file) && !finished.has(file)) {
      for (const target of new Set(importsOf(texts.get(file)).filter((name) => name.startsWith('.'))))
        visit(`${posix.join(posix.dirname(file), target)}.ts`, [...trail, file]);
      finished.add(file);
    }
  };
  for (const file of texts.keys()) visit(file, []);
  return cycles;
}

function importsOf(text) {
  const statements = /(?:^(?:import|export|\})[^'\n]*from |^import |\b(?:import|require)\()'([^']+)'/gm;
  return [...text.matchAll(statements)].map((match) => match[1]);
}

function partOf(path) {
  return path.startsWith('client/') ? 'client' : path.split('/')[2]?.replace(/\.ts$/, '');
}

function whyNotFile(from, to) {
  if (from === to) return null;
  if (from === 'client') return to === 'protocol' ? null : 'the client imports only protocol.ts of the server';
  if (to === 'protocol' && from !== 'lsp') return 'only lsp knows the protocol';
  // The command starts the two servers.
  if (from === 'cli' && (to === 'lsp' || to === 'mcp')) return null;
  if (adapters.includes(from) && !knownToAdapters.includes(to))
    return `an adapter imports only ${knownToAdapters.join(', ')}`;
  const [fromRow, toRow] = [from, to].map((part) => layers.findIndex((row) => row.includes(part)));
  return toRow >= 0 && toRow < fromRow ? null : `${from} may not know of ${to}`;
}

function whyNotPackage(from, name) {
  if (from === 'model') return 'model imports nothing';
  if (name === 'vscode' || name.startsWith('vscode-languageclient'))
    return from === 'client' ? null : 'only the client knows VS Code';
  if (name.startsWith('vscode-')) return ['lsp', 'protocol', 'client'].includes(from) ? null : 'only lsp knows of LSP';
  if (name.startsWith('@modelcontextprotocol/')) return from === 'mcp' ? null : 'only mcp knows of MCP';
  const isPure = purePackages.some((pure) => name === pure || name.startsWith(`${pure}/`));
  if (isPure || from === 'workspace' || from === 'client') return null;
  const mayUse = adapters.includes(from)
    ? !filesAndProcesses.test(name)
    : ['service', 'runs'].includes(from) && name === 'node:path';
  return mayUse ? null : 'only workspace may reach files and processes';
}
