import { type Dirent, readdirSync, type Stats, statSync } from 'node:fs';

/** A folder's entries; none when it is missing or cannot be read. */
export function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

/** Follows symbolic links. Null when the path is missing or cannot be reached. */
export function statOf(path: string): Stats | null {
  try {
    return statSync(path, { throwIfNoEntry: false }) ?? null;
  } catch {
    return null;
  }
}

/** Changes whenever the file does, even when a tool restores its time and keeps its size. */
export function stampOf(stats: Stats | null): string {
  return stats === null ? 'missing' : `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`;
}
