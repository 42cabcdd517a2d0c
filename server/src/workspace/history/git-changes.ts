import { extname } from 'node:path';
import type { Changes } from '../../analysis/gate/changed-lines';
import { groupBy, remembered } from '../../base/collections';
import { ancestorsOf } from '../../base/paths';
import { eachInTurns } from '../../base/pause';
import { SourceText } from '../../base/source-text';
import { familyOf } from '../../languages/code';
import { type FileChange, fileChange } from '../../locate/file-change';
import type { ProjectFiles } from '../../model/project-files';
import { pauseEvery } from '../process/pauses';
import { pairRenames } from './base-renames';
import { BaseTree, type Blob, isTextOf } from './base-tree';
import type { Git } from './git';

export const defaultBranches = ['origin/HEAD', 'origin/main', 'origin/master', 'main', 'master'];

const latestTrees = new WeakMap<Git, BaseTree>();

/** What has changed since the merge base with `ref`, committed or not. An empty `ref` picks the default branch. */
export function changesSince(ref: string, git: Git, files: ProjectFiles): Changes | { readonly error: string } {
  if (!git.trusted)
    return { error: 'Changed lines need git, which is not run in Restricted Mode. Trust this workspace to use them.' };
  if (git.line('rev-parse', '--verify', '--quiet', 'HEAD') === null)
    return { error: git.refusal() ?? 'Changed lines need git, and a git repository with at least one commit.' };
  const commitOf = (name: string): string | null =>
    git.line('rev-parse', '--verify', '--quiet', '--end-of-options', `${name}^{commit}`);
  const name = ref === '' ? (defaultBranches.find((branch) => commitOf(branch) !== null) ?? 'HEAD') : ref;
  const commit = commitOf(name);
  const base = commit === null ? null : git.line('merge-base', commit, 'HEAD');
  if (base === null) return { error: whyNoBase(name, commit !== null, git) };

  const latest = latestTrees.get(git);
  const tree = latest?.commit === base ? latest : BaseTree.read(git, base);
  // The user's own lists of excludes are left out, since they differ from one machine to the next.
  const listed = git.list('ls-files', '-z', '--cached', '--others', '--exclude-per-directory=.gitignore');
  if (tree === null || listed === null) return { error: `git could not compare the files with ${name}.` };
  const unfetched = tree === latest ? undefined : tree.unfetched().find((file) => familyOf(file) && files.has(file));
  if (unfetched !== undefined) {
    return {
      error: `This partial clone lacks ${unfetched} as it was at the merge base with ${name}. Fetch it with \`git diff --stat ${base}\`, or clone without a filter.`,
    };
  }
  latestTrees.set(git, tree);
  return new ChangesSinceBase(name, tree, new Set(listed), files);
}

const compared = new WeakMap<SourceText, { file: string; before: SourceText | null; change: FileChange }>();
const noText = new SourceText('');

/** Compares each file with its blob by our own diff. One that has no blob, or cannot be read, is wholly changed. */
class ChangesSinceBase implements Changes {
  private readonly renames = new Map<string, ReadonlyMap<string, Blob>>();
  private unpaired: { readonly deleted: Map<string, string[]>; readonly added: Map<string, string[]> } | undefined;

  constructor(
    readonly ref: string,
    private readonly base: BaseTree,
    private readonly listed: ReadonlySet<string>,
    private readonly files: ProjectFiles,
  ) {}

  of(file: string): FileChange | null {
    const today = this.files.text(file);
    if (today === null) return fileChange(file, null, noText);
    const blob = this.blobOf(file);
    if (blob !== null && isTextOf(blob, today)) return null;
    const before = blob?.tree.text(blob.id) ?? null;
    const known = compared.get(today);
    if (known?.file === file && known.before === before) return known.change;
    const change = fileChange(file, before, today);
    compared.set(today, { file, before, change });
    return change;
  }

  async among(files: readonly string[]): Promise<ReadonlyMap<string, FileChange>> {
    const pause = pauseEvery(2);
    const differing: Blob[] = [];
    await eachInTurns(files, pause, (file) => {
      const blob = this.blobOf(file);
      if (blob !== null && !isTextOf(blob, this.files.text(file) ?? noText)) differing.push(blob);
    });
    for (const [tree, blobs] of groupBy(differing, (blob) => blob.tree)) tree.fetch(blobs.map(({ id }) => id));
    const changes = new Map<string, FileChange>();
    await eachInTurns(files, pause, (file) => {
      const change = this.of(file);
      if (change !== null) changes.set(file, change);
    });
    return changes;
  }

  /** git lists a submodule or a link to a folder, and not the files in it. */
  isIgnored(file: string): boolean {
    return !this.listed.has(file) && !ancestorsOf(file).some((folder) => this.listed.has(folder));
  }

  private blobOf(file: string): Blob | null {
    return this.base.blobOf(file) ?? this.renamesOfKind(kindOf(file)).get(file) ?? null;
  }

  private renamesOfKind(kind: string): ReadonlyMap<string, Blob> {
    const { base, files } = this;
    const { deleted, added } = (this.unpaired ??= {
      deleted: groupBy(base.files(), kindOf),
      added: groupBy([...this.listed], kindOf),
    });
    return remembered(this.renames, kind, () =>
      pairRenames(
        (deleted.get(kind) ?? []).filter((file) => !files.has(file)),
        (added.get(kind) ?? []).filter((file) => base.blobOf(file) === null && files.has(file)),
        base,
        files,
      ),
    );
  }
}

/** A rename stays within one kind of file. */
function kindOf(file: string): string {
  return familyOf(file) ?? extname(file);
}

function whyNoBase(name: string, exists: boolean, git: Git): string {
  const cause = exists ? `${name} and HEAD have no merge base` : `git knows no ref named ${name}`;
  if (git.line('rev-parse', '--is-shallow-repository') === 'true') {
    return `${cause} in this shallow clone. Fetch the history with \`git fetch --unshallow\`, or check out with \`fetch-depth: 0\`.`;
  }
  return exists
    ? `${cause}. Name a branch that this one grew from.`
    : `${cause}. Check its spelling, or fetch it first.`;
}
