import { extname } from 'node:path';
import type { ChangedFile, Changes } from '../../analysis/gate/changed-lines';
import { remembered } from '../../base/collections';
import { ancestorsOf } from '../../base/paths';
import { mapInTurns } from '../../base/pause';
import { SourceText } from '../../base/source-text';
import { configFile } from '../../config/keys';
import { familyOf } from '../../languages/code';
import { type FileChange, fileChange } from '../../locate/file-change';
import type { ProjectFiles } from '../../model/project-files';
import { isNeverEntered } from '../discovery/foreign-folders';
import { pauseEvery } from '../process/pauses';
import { pairRenames } from './base-renames';
import { BaseTree, isTextOf } from './base-tree';
import type { Git } from './git';

export const defaultBranches = ['origin/HEAD', 'origin/main', 'origin/master', 'main', 'master'];

export type ChangesOrError = ChangesSinceBase | { readonly error: string };

/** What has changed since the merge base with `ref`, committed or not. An empty `ref` picks the default branch. */
export async function changesSince(
  ref: string,
  git: Git | null,
  files: ProjectFiles,
  previous: Promise<ChangesOrError | null> | undefined,
): Promise<ChangesOrError> {
  if (git === null)
    return { error: 'Changed lines need git, which is not run in Restricted Mode. Trust this workspace to use them.' };
  const head = await git.commitOf('HEAD');
  if (head === null)
    return { error: (await git.refusal()) ?? 'Changed lines need git, and a git repository with at least one commit.' };
  let [name, commit]: [string, string | null] = [ref, null];
  for (name of ref === '' ? [...defaultBranches, 'HEAD'] : [ref]) if ((commit = await git.commitOf(name))) break;
  const base = commit === null ? null : await git.line('merge-base', commit, head);
  if (base === null) return { error: await whyNoBase(name, commit !== null, git) };

  const before = await previous;
  const known = before instanceof ChangesSinceBase && before.base.commit === base ? before.base : null;
  const tree = known ?? (await BaseTree.read(git, base));
  // The user's own lists of excludes are left out, since they differ from one machine to the next.
  const listed = await git.list(['ls-files', '-z', '--cached', '--others', '--exclude-per-directory=.gitignore']);
  if (tree === null || listed === null) return { error: `git could not compare the files with ${name}.` };
  const unfetched = known ? undefined : (await tree.unfetched()).find((file) => familyOf(file) && files.has(file));
  if (unfetched === undefined) return new ChangesSinceBase(name, tree, new Set(listed), files);
  return {
    error: `This partial clone lacks ${unfetched} as it was at the merge base with ${name}. Fetch it with \`git diff --stat ${base}\`, or clone without a filter.`,
  };
}

const compared = new WeakMap<SourceText, { file: string; before: SourceText | null; change: FileChange }>();
const noText = new SourceText('');

/** Compares each file with its blob by our own diff. One that has no blob, or cannot be read, is wholly changed. */
class ChangesSinceBase implements Changes {
  private readonly renames = new Map<string, Promise<ReadonlyMap<string, string>>>();

  constructor(
    readonly ref: string,
    readonly base: BaseTree,
    private readonly listed: ReadonlySet<string>,
    private readonly files: ProjectFiles,
  ) {}

  get commit(): string {
    return this.base.commit;
  }

  async among(files: readonly string[]): Promise<ReadonlyMap<string, FileChange>> {
    const { base } = this;
    const pause = pauseEvery(2);
    const differing: { file: string; today: SourceText; oldName: string | undefined }[] = [];
    for (const file of files) {
      const today = this.files.text(file);
      const oldName = today === null ? undefined : (await base.blobOf(file)) ? file : await this.renamedFrom(file);
      const blob = oldName === undefined ? null : await base.blobOf(oldName);
      // A file that git ignores would seem new in every change.
      if (blob === null ? !this.isIgnored(file) : !isTextOf(blob.id, today ?? noText))
        differing.push({ file, today: today ?? noText, oldName });
      await pause();
    }
    const texts = await base.textsOf(differing.flatMap(({ oldName }) => oldName ?? []));
    const changes = await mapInTurns(differing, pause, ({ file, today, oldName = '' }) => {
      const before = texts.get(oldName) ?? null;
      const known = compared.get(today);
      const change = known?.file === file && known.before === before ? known.change : fileChange(file, before, today);
      compared.set(today, { file, before, change });
      return [file, change] as const;
    });
    return new Map(changes);
  }

  async differing(files: readonly string[], isWanted: (deleted: string) => boolean): Promise<ChangedFile[]> {
    const { base } = this;
    const pause = pauseEvery(2);
    const found: Omit<ChangedFile, 'before'>[] = [];
    for (const file of files) {
      const today = this.files.text(file);
      if (today === null) continue;
      const blob = await base.blobOf(file);
      if (blob === null) found.push({ file, today, formerly: (await this.renamedFrom(file)) ?? null });
      else if (!isTextOf(blob.id, today)) found.push({ file, today, formerly: file });
      await pause();
    }
    const renamed = new Set(found.map(({ formerly }) => formerly));
    // The base lists no links, so one that is gone is found only by being asked for.
    for (const file of new Set([...base.files(), ...files])) {
      const isGone = isWanted(file) && !renamed.has(file) && !this.files.has(file);
      if (isGone && !file.split('/').slice(0, -1).some(isNeverEntered) && (await base.blobOf(file)) !== null)
        found.push({ file, today: null, formerly: file });
      await pause();
    }
    const texts = await base.textsOf(found.flatMap(({ formerly }) => formerly ?? []));
    return found.map((one) => ({ ...one, before: texts.get(one.formerly ?? '') ?? null }));
  }

  /** git lists a submodule or a link to a folder, and not the files in it. */
  isIgnored(file: string): boolean {
    return !this.listed.has(file) && !ancestorsOf(file).some((folder) => this.listed.has(folder));
  }

  async replacedSettings(): ReturnType<Changes['replacedSettings']> {
    const isNew = this.files.has(configFile) && (await this.base.blobOf(configFile)) === null;
    return isNew ? this.base.nearestAbove(configFile) : null;
  }

  private async renamedFrom(file: string): Promise<string | undefined> {
    const { base, files } = this;
    const kind = kindOf(file);
    const renames = await remembered(this.renames, kind, async () => {
      const deleted = base.files().filter((old) => kindOf(old) === kind && !files.has(old));
      const added: string[] = [];
      for (const now of deleted.length === 0 ? [] : this.listed)
        if (kindOf(now) === kind && (await base.blobOf(now)) === null && files.has(now)) added.push(now);
      return pairRenames(await base.textsOf(added.length === 0 ? [] : deleted), added, files);
    });
    return renames.get(file);
  }
}

/** A rename stays within one kind of file. */
function kindOf(file: string): string {
  return familyOf(file) ?? extname(file);
}

async function whyNoBase(name: string, exists: boolean, git: Git): Promise<string> {
  const cause = exists ? `${name} and HEAD have no merge base` : `git knows no ref named ${name}`;
  if (await git.isShallow()) {
    return `${cause} in this shallow clone. Fetch the history with \`git fetch --unshallow\`, or check out with \`fetch-depth: 0\`.`;
  }
  return exists
    ? `${cause}. Name a branch that this one grew from.`
    : `${cause}. Check its spelling, or fetch it first.`;
}
