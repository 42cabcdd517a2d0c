import type { ReportSource } from '../format';

export const statisticsName = 'mutmut-stats.json';

/**
 * The source path that a `.meta` file stands for, with mutmut's statistics. The folder may have any name, since
 * `mutants_dir` renames it and an upload drops its name. `key` is one of the file's mutants.
 */
export function placeOfMeta(
  source: ReportSource,
  key: string | undefined,
): { path: string | null; stats: ReportSource | null } {
  const segments = source.path.replace(/\.meta$/, '').split('/');
  for (let depth = 1; depth <= segments.length; depth++) {
    const stats = source.sibling(`${'../'.repeat(depth - 1)}${statisticsName}`);
    if (stats !== null) return { path: segments.slice(-depth).join('/'), stats };
  }
  const named = segments.slice(0, -1).indexOf('mutants');
  if (named >= 0) return { path: segments.slice(named + 1).join('/'), stats: null };
  if (key === undefined) return { path: null, stats: null };
  // A key is the file's path with dots and a function, but without a leading `src` or a last `__init__`.
  const depth = key.split('.').length - (segments.at(-1) === '__init__.py' ? 0 : 1);
  const inSrc = segments.at(-depth - 1) === 'src';
  return { path: segments.slice(-Math.max(depth + Number(inSrc), 1)).join('/'), stats: null };
}
