import { constants, existsSync } from 'node:fs';
import { cp, realpath, stat } from 'node:fs/promises';
import { basename, join, relative } from 'node:path';
import { environmentMarks, neverCopied } from '../../toolchains/layout';
import { slashed } from '../disk/root';

/** Files that mark a virtual environment, or a cache such as Cargo's `target`. */
const markers = ['CACHEDIR.TAG', ...environmentMarks];

/** Copies a folder without version control, dependencies and caches. Times are kept, since tools tell by them what is stale. */
export async function copyFolder(
  from: string,
  to: string,
  leavesOut: (inside: string) => boolean,
  signal: AbortSignal,
): Promise<void> {
  const source = await realpath(from);
  const filter = async (path: string): Promise<boolean> => {
    signal.throwIfAborted();
    const inside = relative(source, path);
    if (inside === '') return true;
    if (neverCopied.has(basename(path)) || leavesOut(slashed(inside))) return false;
    const kind = await stat(path).catch(() => null);
    return kind?.isDirectory() ? !markers.some((marker) => existsSync(join(path, marker))) : kind?.isFile() === true;
  };
  await cp(source, to, { recursive: true, filter, preserveTimestamps: true, mode: constants.COPYFILE_FICLONE });
}
