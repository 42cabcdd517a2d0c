import { basename, dirname, join } from 'node:path';
import { ancestorsOf, folderOf } from '../../base/paths';
import type { Root } from '../disk/root';
import type { Git } from '../history/git';
import { defaultBranches } from '../history/git-changes';

const stateFiles = /^(?:\w*HEAD|packed-refs|shallow|index|config)$/;

/** Where git keeps what decides the merge base of HEAD and a ref. Some of the folders may not exist yet. */
export class RefPlaces {
  readonly folders: ReadonlySet<string>;
  private readonly gitFolders: readonly string[];

  constructor(root: Root, git: Git, ref: string) {
    // A linked worktree has its own HEAD, and shares the rest with the main one.
    const found = git.line('rev-parse', '--git-dir', '--git-common-dir')?.split('\n') ?? ['.git'];
    this.gitFolders = found.map((folder) => root.absolute(folder));
    const names = ref === '' ? defaultBranches : [ref.replace(/[~^].*/, '')];
    const targets = ['HEAD', names[0] as string].flatMap(
      (name) => git.line('rev-parse', '--verify', '--quiet', '--symbolic-full-name', '--end-of-options', name) ?? [],
    );
    const spelled = names.flatMap((name) => ['', 'refs/heads/', 'refs/tags/', 'refs/remotes/'].map((at) => at + name));
    const inner = [...targets, ...spelled].filter((name) => name.startsWith('refs/') && !name.includes('..'));
    const folders = ['', 'reftable', ...inner.flatMap((name) => ancestorsOf(folderOf(name)))];
    this.folders = new Set(this.gitFolders.flatMap((top) => folders.map((folder) => join(top, folder))));
  }

  /** Whether a change at this path may have moved one of the refs. */
  holds(path: string): boolean {
    if (this.folders.has(path)) return true;
    if (this.gitFolders.includes(dirname(path))) return stateFiles.test(basename(path));
    return this.folders.has(dirname(path)) && !path.endsWith('.lock');
  }
}
