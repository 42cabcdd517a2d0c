import { accessSync, constants, existsSync, mkdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { sync as writeFileAtomic } from 'write-file-atomic';
import type { FileEdit, TextEdit } from '../../base/edit';
import { messageOf } from '../../base/words';
import { linkStatOf, statOf } from './listing';
import { realPathOf, within } from './root';
import { decodeText, editBytes } from './text-files';

export { withWriteLock } from './write-lock';

/**
 * Writes all of the edits or none. Each file is replaced in one step and keeps its other bytes and its mode. Throws
 * when a file is no longer the text that its edits were planned on, or lies outside the root.
 */
export async function writeEdits(root: string, edits: readonly FileEdit[]): Promise<void> {
  const realRoot = await realpath(root);
  const changes = new Map<string, FileWrite>();
  const written: FileWrite[] = [];
  let file = '';
  try {
    for (const edit of edits) {
      file = edit.file;
      const path = followLinks(resolve(realRoot, file));
      if (within(realRoot, path) === null) throw new Error(`it lies outside ${realRoot}`);
      const before = bytesOf(path);
      if ((before === null ? undefined : decodeText(before).text) !== edit.base?.text) throw new Error(changed);
      // Renaming over a file would get past its being read-only.
      if (before !== null) accessSync(path, constants.W_OK);
      const all = [...(changes.get(path)?.edits ?? []), ...edit.edits];
      const after = edit.deletes ? null : editBytes(before ?? Buffer.alloc(0), all);
      changes.set(path, { file, path, before, after, edits: all });
    }
    for (const change of changes.values()) {
      file = change.file;
      if (!replaceFile(change.path, change.before, change.after)) throw new Error(changed);
      written.push(change);
    }
  } catch (error) {
    for (const { path, before, after } of written) replaceFile(path, after, before);
    throw new Error(`Cannot write ${file}: ${messageOf(error)}. No file was changed.`, { cause: error });
  }
}

const changed = 'it has changed since the edit was planned, so try again';

interface FileWrite {
  readonly file: string;
  readonly path: string;
  /** Null for a new file. */
  readonly before: Buffer | null;
  /** Null for a file that is deleted. */
  readonly after: Buffer | null;
  readonly edits: readonly TextEdit[];
}

/** Like `realpath`, for a path whose last parts may not exist yet. */
function followLinks(path: string): string {
  const real = realPathOf(path);
  if (real !== null) return real;
  if (linkStatOf(path)) throw new Error(`${path} is a link to something that is missing`);
  return dirname(path) === path ? path : join(followLinks(dirname(path)), basename(path));
}

/** False, with nothing written, when the file no longer holds `expected`. */
function replaceFile(path: string, expected: Buffer | null, bytes: Buffer | null): boolean {
  if (bytes === null) {
    if (!holds(path, expected)) return false;
    rmSync(path);
    return true;
  }
  const old = statOf(path);
  // Git shows nothing below a folder named `.git`, so a command that is killed here leaves nothing to commit.
  const staging = join(dirname(path), '.unproven.tmp');
  const staged = join(staging, '.git', crypto.randomUUID());
  mkdirSync(dirname(staged), { recursive: true });
  try {
    writeFileAtomic(staged, bytes, old ? { mode: old.mode, chown: { uid: old.uid, gid: old.gid } } : {});
    // The library does not notice a write that stops short.
    if (statOf(staged)?.size !== bytes.length) throw new Error('the disk is full');
    // Flushing to disk takes long enough for someone to save the file by hand, so this check comes last.
    if (!holds(path, expected)) return false;
    renameSync(staged, path);
    return true;
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
}

function holds(path: string, expected: Buffer | null): boolean {
  return expected === null ? !existsSync(path) : bytesOf(path)?.equals(expected) === true;
}

function bytesOf(path: string): Buffer | null {
  return existsSync(path) ? readFileSync(path) : null;
}
