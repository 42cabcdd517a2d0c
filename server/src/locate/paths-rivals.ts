import { best } from '../base/collections';
import { ancestorsOf, folderOf, isAbsolutePath, joinPath } from '../base/paths';
import { outputFolders, usualFolders } from '../formats/places';
import { filesEndingIn, type ProjectFiles } from '../model/project-files';
import { isBuildTree, manifestNames } from '../toolchains/layout';
import type { ReportedPath, ReportInProject } from './paths-reported';

/** For each folder that some of these relative paths may start from, how many of them do. */
export function startingFolders(paths: readonly ReportedPath[], files: ProjectFiles): Map<string, number> {
  const folders = new Map<string, number>();
  for (const { path } of paths.filter((one) => !isAbsolutePath(one.path))) {
    for (const file of filesEndingIn(files, path)) {
      const folder = file.slice(0, Math.max(file.length - path.length - 1, 0));
      folders.set(folder, (folders.get(folder) ?? 0) + 1);
    }
  }
  return folders;
}

/**
 * Where tools write the reports of the root package. A report elsewhere whose paths fit the root may have been moved.
 */
const rootsOwnFolders = new Set(['', ...usualFolders, ...outputFolders.map(({ name }) => name)]);

/**
 * The folders that a report's relative paths start from, given that `placed` of them exist under the root. A report that
 * was moved may as well be about any package in which as many exist, unless it lies in a folder named after one.
 */
export function packagesThatFit(paths: readonly ReportedPath[], placed: number, context: ReportInProject): string[] {
  const { files, reportFolder, reportPath } = context;
  const isRootsOwn = rootsOwnFolders.has(reportFolder) || isBuildTree(reportFolder.replace(/\/.*/, ''));
  if (isRootsOwn && !isAbsolutePath(reportPath)) return [''];
  const rivals = [...startingFolders(paths, files)].filter(
    ([folder, found]) =>
      folder !== '' && found >= placed && manifestNames.some((name) => files.has(joinPath(folder, name))),
  );
  const longestFirst = rivals.map(([folder]) => folder).sort((a, b) => b.length - a.length);
  const namesake = ancestorsOf(folderOf(reportPath))
    .flatMap((above) => longestFirst.filter((folder) => above.endsWith(`/${folder}`)))
    .at(0);
  if (namesake !== undefined) return [namesake];
  return best([['', placed] as const, ...rivals], ([, found]) => found).map(([folder]) => folder);
}
