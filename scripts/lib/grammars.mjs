import { join } from 'node:path';
import { repository } from './dependencies.mjs';

/** The tree-sitter grammars that the languages' own modules ask for. */
export async function grammarNames() {
  const { build } = await import('esbuild');
  const { outputFiles } = await build({
    entryPoints: [join(repository, 'server/src/languages/registry.ts')],
    bundle: true,
    format: 'esm',
    platform: 'node',
    write: false,
  });
  const { languages } = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
  const names = languages.flatMap(({ extensions, reader }) => extensions.flatMap((end) => reader.grammar?.(end) ?? []));
  return [...new Set(names)];
}
