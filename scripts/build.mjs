// Bundles the extension and the command, and puts the command's launcher, the parsing threads' program,
// the late libraries and the syntax grammars beside them.
import { createHash } from 'node:crypto';
import { chmod, copyFile, mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { buildDigest } from './lib/build-digest.mjs';
import { ensureDependencies, repository } from './lib/dependencies.mjs';
import { grammarNames } from './lib/grammars.mjs';
import { lateLibraries, loadLate } from './lib/late-libraries.mjs';
import { writeNotices } from './lib/notices.mjs';
import { browserBundles, rawText } from './lib/raw-text.mjs';
import { sourceOf } from './lib/source.mjs';

ensureDependencies();
const { build } = await import('esbuild');
const grammars = ['tree-sitter.wasm', ...(await grammarNames()).map((name) => `tree-sitter-${name}.wasm`)];
const { version } = JSON.parse(await readFile(join(repository, 'package.json'), 'utf8'));
const dist = join(repository, 'dist');
const common = {
  absWorkingDir: repository,
  bundle: true,
  platform: 'node',
  format: 'cjs',
  target: 'node20.19',
  minifySyntax: true,
  minifyWhitespace: true,
  metafile: true,
  logLevel: 'warning',
  define: {
    UNPROVEN_SOURCE: JSON.stringify(sourceOf(repository)),
    UNPROVEN_VERSION: JSON.stringify(version),
    UNPROVEN_BUILD: JSON.stringify(buildDigest(grammars)),
  },
};

await mkdir(join(dist, 'grammars'), { recursive: true });
const [cli, libraries, extension] = await Promise.all([
  build({
    ...common,
    entryPoints: ['server/src/cli/main.ts'],
    outfile: 'dist/main.js',
    plugins: [loadLate, rawText],
    // The sniffer needs only the names of encodings. The full module adds 170 kB of tables to every start.
    alias: { '@exodus/bytes/encoding.js': '@exodus/bytes/encoding-lite.js' },
    supported: { 'dynamic-import': false },
  }),
  build({ ...common, entryPoints: lateLibraries, outdir: 'dist/libraries' }),
  build({ ...common, entryPoints: ['client/src/extension.ts'], outfile: 'dist/extension.js', external: ['vscode'] }),
  build({
    ...common,
    entryPoints: ['server/src/workspace/outlines/worker.ts'],
    outfile: 'dist/outline-worker.js',
    plugins: [loadLate, rawText],
    supported: { 'dynamic-import': false },
  }),
  ...grammars.map((name) =>
    copyFile(join(repository, 'node_modules/@vscode/tree-sitter-wasm/wasm', name), join(dist, 'grammars', name)),
  ),
]);
// The launcher reads the program as ASCII, which halves the time that V8 needs to take it in. esbuild escapes other
// characters everywhere but in regular expressions.
const escaped = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
const source = (await readFile(join(dist, 'main.js'), 'utf8')).replace(/[\u0080-\uffff]/g, escaped);
await writeFile(join(dist, 'main.js'), source);
const program = createHash('sha256').update(source);
await build({
  ...common,
  entryPoints: ['server/src/workspace/process/launcher.ts'],
  outfile: 'dist/cli.js',
  banner: { js: '#!/usr/bin/env node' },
  plugins: [loadLate],
  define: { UNPROVEN_PROGRAM: JSON.stringify(program.digest('hex')) },
});
writeNotices([cli.metafile, libraries.metafile, extension.metafile, ...browserBundles]);
await chmod(join(dist, 'cli.js'), 0o755);
