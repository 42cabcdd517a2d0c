import { readFile } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { repository } from './dependencies.mjs';

/** The metafiles of the programs that were bundled for the browser, for their libraries' licences. */
export const browserBundles = [];

async function bundled(path) {
  const { build } = await import('esbuild');
  const options = { bundle: true, minify: true, format: 'iife', target: 'es2022', legalComments: 'none' };
  const { outputFiles, metafile } = await build({ ...options, entryPoints: [path], write: false, metafile: true });
  browserBundles.push(metafile);
  // Inside a script element, these would end it or change how its end is found.
  return outputFiles[0].text.replace(/<(?=\/script|!--|script)/gi, '\\x3c');
}

/** An esbuild plugin for `import text from './file?raw'`, and for `?bundle`, which gives a program for the browser. */
export const rawText = {
  name: 'raw-text',
  setup(build) {
    build.onResolve({ filter: /\?(?:raw|bundle)$/ }, ({ path, resolveDir }) => {
      const [file, kind] = path.split('?');
      const pluginData = { file: join(resolveDir, file), kind };
      return { path: `${relative(repository, pluginData.file)}.js`, namespace: 'text', pluginData };
    });
    // With the text loader, a `.cjs` file becomes CommonJS, whose import makes an object that inherits from
    // `String.prototype`. V8 then stops inlining string methods, which halves the speed of every lexer and of saxes.
    build.onLoad({ filter: /./, namespace: 'text' }, async ({ pluginData: { file, kind } }) => ({
      contents: `export default ${JSON.stringify(await (kind === 'raw' ? readFile(file, 'utf8') : bundled(file)))};`,
    }));
  },
};

/** The same for vitest, which understands `?raw` by itself, but empties a style sheet. */
export const rawTextForTests = {
  name: 'raw-text',
  enforce: 'pre',
  async resolveId(id, importer) {
    const [, file] = /^(.*)(?:\?bundle|(?<=\.css)\?raw)$/.exec(id) ?? [];
    return file === undefined ? null : `\0text:${join(importer, '..', file)}.js`;
  },
  async load(id) {
    const [, path] = /^\0text:(.*)\.js$/.exec(id) ?? [];
    if (path === undefined) return null;
    return `export default ${JSON.stringify(path.endsWith('.css') ? await readFile(path, 'utf8') : await bundled(path))};`;
  },
};
