import { closeSync, type Dirent, lstatSync, openSync, readdirSync, readSync, type Stats, statSync } from 'node:fs';
import { getSystemErrorMap } from 'node:util';
import { messageOf } from '../../base/words';

/** A folder that exists but cannot be listed. */
export interface Unlistable {
  readonly folder: string;
  readonly cause: string;
}

/** Receives the system's description of an error, unless the path is simply missing. */
type OnFailure = (cause: string) => void;

/** Null when the action throws. */
export function orNull<Result>(action: () => Result | undefined, onFailure?: OnFailure): Result | null {
  try {
    return action() ?? null;
  } catch (error) {
    const { code, errno } = error as NodeJS.ErrnoException;
    if (code !== 'ENOENT' && code !== 'ENOTDIR')
      onFailure?.(getSystemErrorMap().get(errno ?? 0)?.[1] ?? messageOf(error));
    return null;
  }
}

export function succeeds(action: () => void): boolean {
  return orNull(() => [action()]) !== null;
}

/** A folder's entries; none when it is missing or cannot be listed. */
export function entriesOf(folder: string, onFailure?: OnFailure): Dirent[] {
  return orNull(() => readdirSync(folder, { withFileTypes: true }), onFailure) ?? [];
}

/** Follows symbolic links. Null when the path is missing or cannot be reached. */
export function statOf(path: string): Stats | null {
  return orNull(() => statSync(path, { throwIfNoEntry: false }));
}

/** As `statOf`, but it does not follow a symbolic link. */
export function linkStatOf(path: string, onFailure?: OnFailure): Stats | null {
  return orNull(() => lstatSync(path, { throwIfNoEntry: false }), onFailure);
}

/** Fewer than `length` bytes where the file ends sooner. Throws when it cannot be read. */
export function bytesAt(path: string, offset: number, length: number): Buffer {
  const bytes = Buffer.allocUnsafe(length);
  const file = openSync(path, 'r');
  try {
    return bytes.subarray(0, readSync(file, bytes, 0, length, offset));
  } finally {
    closeSync(file);
  }
}

/** Changes whenever the file does, even when a tool restores its time and keeps its size. */
export function statKeyOf(stats: Stats | null): string {
  return stats === null ? 'missing' : `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`;
}
