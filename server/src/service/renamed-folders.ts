import type { ChangedFile } from '../analysis/gate/changed-lines';
import { groupBy } from '../base/collections';
import { isWithin, relativeTo } from '../base/paths';
import { familyOf } from '../languages/code';
import { changesSince } from '../workspace/history/git-changes';
import type { Analysed } from './judged';

/** The source files that differ from the merge base: that of `--changed`, or else that with the default branch. */
export async function changedSources({ project }: Analysed): Promise<ChangedFile[]> {
  const { files, git } = project;
  const changes = (await project.changes) ?? (await changesSince('', git, files, undefined));
  const isSource = (file: string): boolean => familyOf(file) !== null;
  return 'error' in changes ? [] : changes.differing(files.inScope().filter(isSource), isSource);
}

/** For folders that are gone, the one to which most of the files of each have moved. */
export async function renamedFolders(gone: readonly string[], analysed: Analysed): Promise<Map<string, string>> {
  const changed = gone.length === 0 ? [] : await changedSources(analysed);
  const renames = new Map<string, string>();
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
