import { join } from 'node:path';
import { readFile } from 'node:fs/promises';

/** An esbuild plugin for `import text from './file?raw'`, which vitest understands by itself. */
export const rawText = {
  name: 'raw-text',
  setup(build) {
    build.onResolve({ filter: /\?raw$/ }, ({ path, resolveDir }) => ({
      path: join(resolveDir, path.slice(0, -'?raw'.length)),
      suffix: '?raw',
    }));
    build.onLoad({ filter: /\.(?:cjs|py|java)$/ }, async ({ path, suffix }) =>
      suffix === '?raw' ? { contents: await readFile(path), loader: 'text' } : undefined,
    );
  },
};
