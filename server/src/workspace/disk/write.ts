import { randomUUID } from 'node:crypto';
import { constants } from 'node:fs';
import { access, lstat, mkdir, open, readFile, realpath, rename, rm, stat } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import type { FileEdit, TextEdit } from '../../base/edit';
import { messageOf } from '../../base/words';
import { decodeText, editBytes } from './text-files';

export { withWriteLock } from './write-lock';

/**
 * Writes all of the edits or none. Each file is replaced in one step and keeps its other bytes and its mode. Throws
 * when a file is no longer the text that its edits were planned on, or lies outside the root.
 */
export async function writeEdits(root: string, edits: readonly FileEdit[]): Promise<void> {
  const realRoot = await realpath(root);
  const changes = new Map<string, Change>();
  for (const edit of edits) {
    await about(edit.file, async () => {
      const path = await pathWithin(realRoot, edit.file);
      const before = await bytesPlannedOn(path, edit);
      const all = [...(changes.get(path)?.edits ?? []), ...edit.edits];
      const after = editBytes(before ?? Buffer.alloc(0), all);
      changes.set(path, { file: edit.file, path, before, after, edits: all });
    });
  }
  const written: Change[] = [];
  try {
    for (const change of changes.values()) {
      await about(change.file, () => replaceFile(change.path, change.after));
      written.push(change);
    }
  } catch (error) {
    for (const { path, before } of written) await (before === null ? rm(path) : replaceFile(path, before));
    throw error;
  }
}

interface Change {
  readonly file: string;
  readonly path: string;
  /** Null for a new file. */
  readonly before: Buffer | null;
  readonly after: Buffer;
  readonly edits: readonly TextEdit[];
}

async function about(file: string, action: () => Promise<void>): Promise<void> {
  try {
    await action();
  } catch (error) {
    throw new Error(`Cannot write ${file}: ${messageOf(error)}. No file was changed.`, { cause: error });
  }
}

async function pathWithin(realRoot: string, file: string): Promise<string> {
  const path = await followLinks(resolve(realRoot, file));
  const inside = relative(realRoot, path);
  if (inside.split(sep)[0] === '..' || isAbsolute(inside)) throw new Error(`it lies outside ${realRoot}`);
  return path;
}

/** Like `realpath`, for a path whose last parts may not exist yet. */
async function followLinks(path: string): Promise<string> {
  const real = await unlessMissing(realpath(path));
  if (real !== null) return real;
  if ((await unlessMissing(lstat(path))) !== null) throw new Error(`${path} is a link to something that is missing`);
  if (dirname(path) === path) return path;
  return join(await followLinks(dirname(path)), basename(path));
}

async function bytesPlannedOn(path: string, { base }: FileEdit): Promise<Buffer | null> {
  const bytes = await unlessMissing(readFile(path));
  if ((bytes === null ? undefined : decodeText(bytes).text) !== base?.text) {
    throw new Error('it has changed since the edit was planned, so try again');
  }
  // Renaming over a file would get past its being read-only.
  if (bytes !== null) await access(path, constants.W_OK);
  return bytes;
}

async function replaceFile(path: string, bytes: Buffer): Promise<void> {
  const old = await unlessMissing(stat(path));
  await mkdir(dirname(path), { recursive: true });
  const temporary = join(dirname(path), `.unproven-${randomUUID()}.tmp`);
  try {
    const handle = await open(temporary, 'wx', old?.mode);
    try {
      await handle.writeFile(bytes);
      if (old !== null) {
        // Only a privileged process can give a file away, and only such a one would otherwise take it from its owner.
        await handle.chown(old.uid, old.gid).catch(() => undefined);
        await handle.chmod(old.mode);
      }
      await handle.sync();
    } finally {
      await handle.close();
    }
    await rename(temporary, path);
  } finally {
    await rm(temporary, { force: true });
  }
}

function unlessMissing<T>(pending: Promise<T>): Promise<T | null> {
  return pending.catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'ENOENT') throw error;
    return null;
  });
}
