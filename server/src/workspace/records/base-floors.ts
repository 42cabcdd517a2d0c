// What the coverage floors came to at the merge base, when `prove` last measured them there.
import { join } from 'node:path';
import type { FloorAtBase } from '../../analysis/gate/floors';
import { recordsFolder } from '../../model/stamp';
import { readJsonFile } from '../disk/text-files';
import { writeFiles } from '../process/run-commands';
import { RunFolders } from './run-folders';

/** Undefined unless they were measured at this commit. */
export function readFloorsAt(rootPath: string, commit: string): readonly FloorAtBase[] | undefined {
  const stored = readJsonFile(pathIn(rootPath));
  return (stored as Record<string, FloorAtBase[]> | undefined)?.[commit];
}

export function writeFloorsAt(rootPath: string, commit: string, floors: readonly FloorAtBase[]): void {
  writeFiles('', { [pathIn(rootPath)]: JSON.stringify({ [commit]: floors }) });
  new RunFolders(rootPath).signal();
}

function pathIn(rootPath: string): string {
  return join(rootPath, recordsFolder, 'base-floors');
}
