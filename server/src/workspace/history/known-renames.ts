import { SourceText } from '../../base/source-text';
import type { ProjectFiles } from '../../model/project-files';
import { pairRenames } from './base-renames';
import type { Git } from './git';

/** A file that was renamed more often than this is taken to be gone, which also ends a circle of renames. */
const mostRenames = 20;

/** Today's names of files that are gone, as far as git knows them: committed, staged or neither. */
export async function knownRenames(
  git: Git,
  files: ProjectFiles,
  gone: readonly string[],
): Promise<Map<string, string>> {
  const renames = new Map<string, string>();
  const uncommitted = new Map<string, SourceText>();
  for (const file of gone) {
    let name: string | null = file;
    for (let step = 0; name !== null && !files.has(name) && step < mostRenames; step++) {
      const text = await git.line('cat-file', 'blob', `HEAD:./${name}`);
      if (text !== null) uncommitted.set(file, new SourceText(text));
      name = text === null ? await committedRename(git, name) : null;
    }
    if (name !== null && files.has(name)) renames.set(file, name);
  }
  if (uncommitted.size === 0) return renames;
  const committed = new Set(await git.list(['ls-tree', '-r', '-z', '--name-only', 'HEAD']));
  const added = files.all().filter((file) => !committed.has(file));
  for (const [now, before] of pairRenames(uncommitted, added, files)) renames.set(before, now);
  return renames;
}

/** What the commit that last removed a file renamed it to. */
async function committedRename(git: Git, file: string): Promise<string | null> {
  const commit = await git.line('log', '-1', '--format=%H', '--no-renames', '--diff-filter=D', '--', file);
  const flags = ['-r', '-z', '-M', '--relative', '--no-commit-id', '--name-status', '--diff-filter=R'];
  const fields = (commit === null ? null : await git.list(['diff-tree', ...flags, commit])) ?? [];
  const at = fields.findIndex((field, index) => index % 3 === 1 && field === file);
  return at < 0 ? null : (fields[at + 1] ?? null);
}
