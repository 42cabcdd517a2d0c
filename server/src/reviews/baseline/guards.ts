// Which files a baseline guards: those in which any survivor that it does not name is new.

import { baseName, folderOf, joinPath } from '../../base/paths';
import { familyOf } from '../../languages/code';

/** `web/**.ts` stands for the package `web`'s files of that family of languages, also those that come later. */
export function packageName(folder: string, file: string): string {
  return joinPath(folder, `**${file.slice(file.lastIndexOf('.'))}`);
}

export function isPackageName(name: string): boolean {
  return baseName(name).startsWith('**.');
}

export function guardsOf(
  tested: ReadonlyMap<string, boolean>,
  packageOf: (file: string) => string,
): (file: string) => boolean {
  const keyOf = (folder: string, file: string): string => `${familyOf(file)} ${folder}`;
  const packages = new Set(
    [...tested].flatMap(([name, is]) => (is && isPackageName(name) ? keyOf(folderOf(name), name) : [])),
  );
  return (file) => tested.get(file) ?? packages.has(keyOf(packageOf(file), file));
}
