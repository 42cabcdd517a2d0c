import { type Dirent, lstatSync, readdirSync, type Stats, statSync } from 'node:fs';
import { getSystemErrorMap } from 'node:util';
import { messageOf } from '../../base/words';

/** A folder that exists but cannot be listed. */
export interface Unlistable {
  readonly folder: string;
  readonly cause: string;
}

/** A folder's entries; none when it is missing. `onFailure` hears why one that exists cannot be listed. */
export function entriesOf(folder: string, onFailure?: (cause: string) => void): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch (error) {
    const cause = causeOf(error);
    if (cause !== null) onFailure?.(cause);
    return [];
  }
}

/** Why a call to the file system failed, in the system's words. Null when the path is simply missing. */
export function causeOf(error: unknown): string | null {
  const { code, errno } = error as NodeJS.ErrnoException;
  if (code === 'ENOENT' || code === 'ENOTDIR') return null;
  return getSystemErrorMap().get(errno ?? 0)?.[1] ?? messageOf(error);
}

/** Follows symbolic links. Null when the path is missing or cannot be reached. */
export function statOf(path: string): Stats | null {
  try {
    return statSync(path, { throwIfNoEntry: false }) ?? null;
  } catch {
    return null;
  }
}

/** Does not follow a symbolic link. `onFailure` hears why a path cannot be reached, unless it is missing. */
export function linkStatOf(path: string, onFailure?: (cause: string) => void): Stats | null {
  try {
    return lstatSync(path, { throwIfNoEntry: false }) ?? null;
  } catch (error) {
    const cause = causeOf(error);
    if (cause !== null) onFailure?.(cause);
    return null;
  }
}

/** Changes whenever the file does, even when a tool restores its time and keeps its size. */
export function stampOf(stats: Stats | null): string {
  return stats === null ? 'missing' : `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`;
}
