import { readFile } from 'node:fs/promises';
import { join } from 'node:path';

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
      return { path: join(resolveDir, file), suffix: `?${kind}` };
    });
    build.onLoad({ filter: /\.(?:cjs|py|java|css|ts)$/ }, async ({ path, suffix }) =>
      suffix === ''
        ? undefined
        : { contents: await (suffix === '?raw' ? readFile(path) : bundled(path)), loader: 'text' },
    );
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
