import { basename, dirname, join } from 'node:path';
import { ancestorsOf, folderOf } from '../../base/paths';
import type { Root } from '../disk/root';
import type { Git } from '../history/git';
import { defaultBranches } from '../history/git-changes';

const stateFiles = /^(?:\w*HEAD|packed-refs|shallow|index|config)$/;

/** Where git keeps what decides the merge base of HEAD and a ref. */
export interface RefPlaces {
  /** Some may not exist yet. */
  readonly folders: ReadonlySet<string>;
  /** Whether a change at this path may have moved one of the refs. */
  holds(path: string): boolean;
}

export async function refPlaces(root: Root, git: Git | null, ref: string): Promise<RefPlaces> {
  // A linked worktree has its own HEAD, and shares the rest with the main one.
  const found = (await git?.line('rev-parse', '--git-dir', '--git-common-dir')) ?? '.git';
  const gitFolders = found.split('\n').map((folder) => root.absolute(folder));
  const names = ref === '' ? defaultBranches : [ref.replace(/[~^].*/, '')];
  const refs = names.flatMap((name) => ['', 'refs/heads/', 'refs/tags/', 'refs/remotes/'].map((at) => at + name));
  for (const name of ['HEAD', names[0] as string])
    refs.push((await git?.line('rev-parse', '--verify', '-q', '--symbolic-full-name', '--end-of-options', name)) ?? '');
  const inner = refs.filter((name) => name.startsWith('refs/') && !name.includes('..'));
  const within = ['', 'reftable', ...inner.flatMap((name) => ancestorsOf(folderOf(name)))];
  const folders = new Set(gitFolders.flatMap((top) => within.map((folder) => join(top, folder))));
  const isRefFile = (path: string): boolean =>
    gitFolders.includes(dirname(path)) ? stateFiles.test(basename(path)) : !path.endsWith('.lock');
  return { folders, holds: (path) => folders.has(path) || (folders.has(dirname(path)) && isRefFile(path)) };
}
