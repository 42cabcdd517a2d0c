import { groupBy } from '../base/collections';
import { isWithin, relativeTo } from '../base/paths';
import { familyOf } from '../languages/code';
import { recentChanges } from './gaps';
import type { Analysed } from './judged';

/** For folders that are gone, the one to which most of the files of each have moved. */
export async function renamedFolders(gone: readonly string[], { project }: Analysed): Promise<Map<string, string>> {
  const renames = new Map<string, string>();
  const changes = gone.length === 0 ? null : await recentChanges(project);
  if (changes === null || 'error' in changes) return renames;
  const isSource = (file: string): boolean => familyOf(file) !== null;
  const changed = await changes.differing(project.files.inScope().filter(isSource), isSource);
  for (const folder of gone) {
    const own = changed.filter(({ formerly }) => formerly !== null && isWithin(folder, formerly));
    const targets = own.flatMap(({ file, formerly, today }) => {
      const inside = `/${relativeTo(folder, formerly ?? '')}`;
      return today !== null && `/${file}`.endsWith(inside) ? file.slice(0, -inside.length) : [];
    });
    const [most = []] = [...groupBy(targets, (target) => target).values()].sort((a, b) => b.length - a.length);
    if (most[0] !== undefined && 2 * most.length >= own.length) renames.set(folder, most[0]);
  }
  return renames;
}
