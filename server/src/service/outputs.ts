import { basename, dirname } from 'node:path';
import { writeInto } from '../workspace/disk/output-folder';

/** Writes one of the command's outputs to an absolute path that the user has chosen. */
export function saveOutput(path: string, parts: Iterable<string>): Promise<void> {
  return writeInto(dirname(path), new Map([[basename(path), parts]]));
}
