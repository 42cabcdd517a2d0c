import { createHash } from 'node:crypto';
import { join, posix } from 'node:path';
import { groupBy, remembered } from '../../base/collections';
import { ancestorsOf } from '../../base/paths';
import type { SourceText } from '../../base/source-text';
import { Git } from './git';

const modes = { link: '120000', submodule: '160000' };
const mostLinks = 8;
const matchedIds = new WeakMap<SourceText, { readonly id: string; readonly matches: boolean }>();

/** The files of one commit. It asks git for objects alone, which no attribute, setting or flag in the index can alter. */
export class BaseTree {
  private readonly texts = new Map<string, SourceText>();
  private readonly submodules = new Map<string, Promise<BaseTree | null>>();

  private constructor(
    private readonly git: Git,
    readonly commit: string,
    private readonly entries: ReadonlyMap<string, { readonly mode: string; readonly id: string }>,
  ) {}

  static async read(git: Git, commit: string): Promise<BaseTree | null> {
    const entries = (await git.list(['ls-tree', '-r', '-z', commit]))?.map((entry) => {
      const [mode = '', , id = ''] = entry.split(/[ \t]/, 3);
      return [entry.slice(entry.indexOf('\t') + 1), { mode, id }] as const;
    });
    return entries === undefined ? null : new BaseTree(git, commit, new Map(entries));
  }

  /** Without links and submodules. */
  files(): string[] {
    return [...this.entries].flatMap(([file, { mode }]) => (mode.startsWith('100') ? [file] : []));
  }

  /** The files whose content a partial clone has not fetched. */
  async unfetched(): Promise<string[]> {
    const objects = await this.git.line('rev-list', '--objects', '--no-walk', '--missing=print', this.commit);
    const missing = new Set(objects?.match(/(?<=^\?)\w+/gm));
    return [...this.entries].flatMap(([file, { id }]) => (missing.has(id) ? [file] : []));
  }

  /** Follows links and enters submodules, as reading the file from a checkout would. */
  async blobOf(file: string, links = 0): Promise<{ readonly id: string; readonly tree: BaseTree } | null> {
    const path = this.entries.has(file) ? file : ancestorsOf(file).find((folder) => this.entries.has(folder));
    const entry = path === undefined ? undefined : this.entries.get(path);
    if (path === undefined || entry === undefined) return null;
    const rest = file.slice(path.length + 1);
    if (entry.mode === modes.submodule) {
      const read = (): Promise<BaseTree | null> => BaseTree.read(new Git(join(this.git.folder, path)), entry.id);
      return (await remembered(this.submodules, path, read))?.blobOf(rest) ?? null;
    }
    if (entry.mode !== modes.link) return rest === '' ? { id: entry.id, tree: this } : null;
    await this.fetch([entry.id]);
    const target = this.texts.get(entry.id);
    return target && links < mostLinks
      ? this.blobOf(posix.join(posix.dirname(path), target.text, rest), links + 1)
      : null;
  }

  /** The texts of those of the files that the commit has, read with one process. */
  async textsOf(files: readonly string[]): Promise<Map<string, SourceText>> {
    const blobs = (await Promise.all(files.map((file) => this.blobOf(file)))).flatMap((blob, at) =>
      blob === null ? [] : { ...blob, file: files[at] as string },
    );
    for (const [tree, own] of groupBy(blobs, (blob) => blob.tree)) await tree.fetch(own.map(({ id }) => id));
    return new Map(
      blobs.flatMap(({ file, id, tree }) => (tree.texts.has(id) ? [[file, tree.texts.get(id) as SourceText]] : [])),
    );
  }

  /** The nearest file of this name in the repository's folders above ours, named from ours. */
  async nearestAbove(name: string): Promise<{ readonly file: string; readonly text: SourceText } | null> {
    const folders = (await this.git.line('rev-parse', '--show-prefix'))?.match(/\//g) ?? [];
    for (const file of folders.map((_, at) => `${'../'.repeat(at + 1)}${name}`)) {
      const id = await this.git.line('rev-parse', '--verify', '--quiet', `${this.commit}:${file}`);
      const text = id === null ? undefined : (await this.git.blobs([id], this.texts)).get(id);
      if (text !== undefined) return { file, text };
    }
    return null;
  }

  private async fetch(ids: readonly string[]): Promise<void> {
    for (const [id, text] of await this.git.blobs(ids, this.texts)) this.texts.set(id, text);
  }
}

/** Whether a text is that of a blob, going by its id. It spares reading the blobs of the files that have not changed. */
export function isTextOf(id: string, text: SourceText): boolean {
  const known = matchedIds.get(text);
  if (known?.id === id) return known.matches;
  const hasId = (content: string): boolean =>
    createHash(id.length === 40 ? 'sha1' : 'sha256')
      .update(`blob ${Buffer.byteLength(content)}\0`)
      .update(content)
      .digest('hex') === id;
  const matches = hasId(text.text) || hasId(text.text.replaceAll('\r\n', '\n'));
  matchedIds.set(text, { id, matches });
  return matches;
}
