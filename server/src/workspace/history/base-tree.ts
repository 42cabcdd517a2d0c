import { createHash } from 'node:crypto';
import { posix } from 'node:path';
import { remembered } from '../../base/collections';
import { ancestorsOf } from '../../base/paths';
import { SourceText } from '../../base/source-text';
import type { Git } from './git';

/** A file's content in a commit. */
export interface Blob {
  readonly id: string;
  readonly tree: BaseTree;
}

const modes = { link: '120000', submodule: '160000' };
const mostLinks = 8;

/** The files of one commit. It asks git for objects alone, which no attribute, setting or flag in the index can alter. */
export class BaseTree {
  private readonly texts = new Map<string, SourceText | null>();
  private readonly submodules = new Map<string, BaseTree | null>();

  private constructor(
    private readonly git: Git,
    readonly commit: string,
    private readonly entries: ReadonlyMap<string, { readonly mode: string; readonly id: string }>,
  ) {}

  static read(git: Git, commit: string): BaseTree | null {
    const entries = git.list('ls-tree', '-r', '-z', commit)?.map((entry) => {
      const tab = entry.indexOf('\t');
      const [mode = '', , id = ''] = entry.slice(0, tab).split(' ');
      return [entry.slice(tab + 1), { mode, id }] as const;
    });
    return entries === undefined ? null : new BaseTree(git, commit, new Map(entries));
  }

  /** Without links and submodules. */
  files(): string[] {
    return [...this.entries].flatMap(([file, { mode }]) => (mode.startsWith('100') ? [file] : []));
  }

  /** The files whose content a partial clone has not fetched. */
  unfetched(): string[] {
    const objects = this.git.output('rev-list', '--objects', '--no-walk', '--missing=print', this.commit) ?? '';
    const missing = new Set(objects.match(/(?<=^\?)\w+/gm));
    return [...this.entries].flatMap(([file, { id }]) => (missing.has(id) ? [file] : []));
  }

  /** Follows links and enters submodules, as reading the file from a checkout would. */
  blobOf(file: string, links = 0): Blob | null {
    const path = this.entries.has(file) ? file : ancestorsOf(file).find((folder) => this.entries.has(folder));
    const entry = path === undefined ? undefined : this.entries.get(path);
    if (path === undefined || entry === undefined) return null;
    const rest = file.slice(path.length + 1);
    if (entry.mode === modes.submodule) {
      const inner = remembered(this.submodules, path, () => BaseTree.read(this.git.inside(path), entry.id));
      return inner?.blobOf(rest) ?? null;
    }
    if (entry.mode !== modes.link) return rest === '' ? { id: entry.id, tree: this } : null;
    const target = links < mostLinks ? this.text(entry.id) : null;
    return target === null ? null : this.blobOf(posix.join(posix.dirname(path), target.text, rest), links + 1);
  }

  text(id: string): SourceText | null {
    this.fetch([id]);
    return this.texts.get(id) ?? null;
  }

  /** Reads many blobs with one process. */
  fetch(ids: readonly string[]): void {
    const wanted = [...new Set(ids)].filter((id) => !this.texts.has(id));
    if (wanted.length === 0) return;
    const texts = this.git.blobs(wanted);
    for (const id of wanted) {
      const text = texts.get(id);
      this.texts.set(id, text === undefined ? null : new SourceText(text));
    }
  }
}

const matchedIds = new WeakMap<SourceText, { readonly id: string; readonly matches: boolean }>();

/** Whether a text is that of a blob, going by its id. It spares reading the blobs of the files that have not changed. */
export function isTextOf({ id }: Blob, text: SourceText): boolean {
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
