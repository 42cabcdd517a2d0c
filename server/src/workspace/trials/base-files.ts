import { readFileSync } from 'node:fs';
import type { BaseTree } from '../history/base-tree';
import type { Git } from '../history/git';
import { linkStatOf } from '../disk/listing';
import type { Root } from '../disk/root';

/** A regular file that differs from the merge base. Its bytes are null where it does not exist. */
export interface Difference {
  readonly file: string;
  readonly before: Buffer | null;
  readonly today: Buffer | null;
}

/** Committed or not, and saved or not. Files that git ignores are left out. Null when git cannot tell. */
export async function differencesFrom(
  base: BaseTree,
  git: Git,
  root: Root,
  unsaved: ReadonlyMap<string, Buffer | null>,
): Promise<Difference[] | null> {
  // Unlike `git diff`, this never rewrites the index. It also lists files that were only touched.
  const touched = await git.list(['diff-index', '-z', '--name-only', '--relative', base.commit, '--']);
  const added = await git.list(['ls-files', '-z', '--others', '--exclude-standard']);
  if (touched === null || added === null) return null;
  const regular = new Set(base.files());
  const files = [...new Set([...touched, ...added, ...unsaved.keys()])].sort();
  const ids = new Map<string, string>();
  for (const file of files) if (regular.has(file)) ids.set(file, (await base.blobOf(file))?.id ?? '');
  const blobs = await git.bytesOf([...ids.values()]);
  if ([...ids.values()].some((id) => !blobs.has(id))) return null;
  return files.flatMap((file) => {
    const stats = linkStatOf(root.absolute(file));
    if (stats !== null && !stats.isFile()) return [];
    const before = blobs.get(ids.get(file) ?? '') ?? null;
    const today = unsaved.get(file) ?? (stats && readFileSync(root.absolute(file)));
    const plain = (bytes: Buffer | null): string | undefined => bytes?.toString('latin1').replaceAll('\r\n', '\n');
    return plain(before) === plain(today) ? [] : { file, before, today };
  });
}
