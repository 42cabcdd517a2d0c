import { recordsFolder } from '../../model/stamp';
import { toolchains } from '../../toolchains/registry';
import { tools } from '../../mutators/registry';

const neverEntered = new Set([
  '.git',
  '.hg',
  recordsFolder,
  'fixtures',
  ...toolchains.flatMap((one) => one.foreignFolders ?? []),
]);

export function isNeverEntered(name: string): boolean {
  return neverEntered.has(name) || tools.some((tool) => tool.scratchFolders?.test(name));
}

/** A folder that holds one of these is a nested checkout, or an environment of installed packages. */
export const foreignFolderMarks = new Set(['.git', ...toolchains.flatMap((one) => one.environmentMarks ?? [])]);
