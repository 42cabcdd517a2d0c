import { isDeepStrictEqual } from 'node:util';
import { byText, groupBy, remembered } from '../../base/collections';
import { baseName, folderLabel, leavesRoot } from '../../base/paths';
import { SourceText } from '../../base/source-text';
import { configFile } from '../../config/keys';
import type { FileProblem } from '../../model/finding';
import type { ProjectFiles } from '../../model/project-files';
import { listAllFiles, type Tracked } from '../discovery/discovery';
import { linkStatOf, stampOf, statOf, type Unlistable } from './listing';
import { realPathOf, type Root } from './root';
import { readText } from './text-files';

export interface SavedFile {
  readonly text: SourceText;
  readonly modifiedAt: number;
  readonly createdAt: number;
  readonly stamp: string;
  /** When the disk was last seen to hold this. */
  checkedAt: number;
}

/** The project's files on disk, under the editor's unsaved buffers. What was read is kept until it is found changed. */
export class DiskFiles implements ProjectFiles {
  /** A new object whenever files come or go. */
  layout: object = {};
  /** Goes up whenever any text may have changed. */
  version = 0;
  /** Goes up whenever a file that was read has changed on disk. */
  savedVersion = 0;
  private listed: readonly string[] = [];
  private tracked: Tracked = { prefix: '', files: [] };
  private listedSet = new Set<string>();
  private everything: readonly string[] | undefined;
  private byName: Map<string, string[]> | undefined;
  private readonly unlisted = new Map<string, boolean>();
  private readonly read = new Map<string, SavedFile | null>();
  private readonly causes = new Map<string, string>();
  private unlistable: readonly FileProblem[] = [];
  private readonly buffers = new Map<string, SourceText>();

  constructor(private readonly root: Root) {}

  has(file: string): boolean {
    return (
      this.listedSet.has(file) ||
      this.buffers.has(file) ||
      remembered(this.unlisted, file, () => this.existsInside(file))
    );
  }

  text(file: string): SourceText | null {
    return this.buffers.get(file) ?? this.saved(file)?.text ?? null;
  }

  named(name: string): readonly string[] {
    this.byName ??= groupBy(this.all(), baseName);
    return this.byName.get(name) ?? [];
  }

  all(): readonly string[] {
    this.everything ??=
      this.root.scope === '' ? this.listed : [...new Set([...this.listed, ...listAllFiles(this.root, this.tracked)])];
    return this.everything;
  }

  inScope(): readonly string[] {
    return this.listed;
  }

  /** The folders that the last walk, or the last search for named reports, could not list. */
  unreadable(): readonly FileProblem[] {
    return this.unlistable;
  }

  /** Why a file that exists has no text, as in "permission denied". Null when it has text or is missing. */
  whyUnreadable(file: string): string | null {
    return this.text(file) === null ? (this.causes.get(file) ?? null) : null;
  }

  setUnlistable(folders: readonly Unlistable[]): void {
    const problems = [...new Map(folders.map(({ folder, cause }) => [folder, cause]))]
      .sort(([a], [b]) => byText(a, b))
      .map(([folder, cause]) => ({
        file: folderLabel(folder),
        span: null,
        message: `This folder cannot be listed: ${cause}. Make it readable, or add it to \`ignore\` in ${configFile}.`,
      }));
    if (isDeepStrictEqual(problems, this.unlistable)) return;
    this.unlistable = problems;
    this.version++;
  }

  /** The file as it is on disk, whatever a buffer holds. */
  saved(file: string): SavedFile | null {
    let saved = this.read.get(file);
    if (saved === undefined) {
      saved = this.load(file);
      this.read.set(file, saved);
    }
    return saved;
  }

  /** Whether a path from a report could name an open file. */
  hasBufferAtEndOf(path: string): boolean {
    for (const file of this.buffers.keys()) if (path.endsWith(baseName(file))) return true;
    return false;
  }

  /** The files whose buffers differ from the disk. */
  unsaved(): string[] {
    return [...this.buffers].filter(([file, { text }]) => text !== this.saved(file)?.text.text).map(([file]) => file);
  }

  /** Null closes the buffer. A buffer equal to the disk shares its text, so that opening a file recomputes nothing. */
  setBuffer(file: string, text: string | null): void {
    this.version++;
    if (text === null) this.buffers.delete(file);
    else if (this.buffers.get(file)?.text !== text) {
      const saved = this.saved(file)?.text;
      this.buffers.set(file, saved?.text === text ? saved : new SourceText(text));
    }
  }

  setListing(files: readonly string[], tracked: Tracked): void {
    this.tracked = tracked;
    const same = files.length === this.listed.length && files.every((file) => this.listedSet.has(file));
    const flipped = [...this.unlisted].some(([file, existed]) => this.existsInside(file) !== existed);
    if (same && !flipped) return;
    this.listed = files;
    this.listedSet = new Set(files);
    this.everything = undefined;
    this.byName = undefined;
    this.unlisted.clear();
    this.layout = {};
  }

  /** Whether the last walk found this file, or it has been asked for since. */
  isKnown(file: string): boolean {
    return this.listedSet.has(file) || this.read.has(file) || this.unlisted.has(file);
  }

  isListed(file: string): boolean {
    return this.listedSet.has(file);
  }

  /** The files that have been read, to be checked for changes. */
  known(): string[] {
    return [...this.read.keys()];
  }

  /** Reads a file again if it has changed on disk. */
  recheck(file: string): void {
    const known = this.read.get(file);
    if (known === undefined) return;
    const checkedAt = Date.now();
    if (known !== null && stampOf(statOf(this.root.absolute(file))) === known.stamp) {
      known.checkedAt = checkedAt;
      return;
    }
    const cause = this.causes.get(file);
    const now = this.load(file);
    if (now === null && known === null && cause === this.causes.get(file)) return;
    const kept = [this.buffers.get(file), known?.text].find(
      (text) => text !== undefined && text.text === now?.text.text,
    );
    this.read.set(file, now === null || kept === undefined ? now : { ...now, text: kept });
    this.version++;
    this.savedVersion++;
  }

  private load(file: string): SavedFile | null {
    const checkedAt = Date.now();
    this.causes.delete(file);
    if (!this.listedSet.has(file) && !this.isInside(file)) {
      if (this.leadsOut(file)) this.causes.set(file, 'it is a link that leads out of the project');
      return null;
    }
    const read = readText(this.root.absolute(file), (cause) => this.causes.set(file, cause));
    if (read === null) return null;
    const { text, stats } = read;
    return {
      text: new SourceText(text),
      modifiedAt: stats.mtimeMs,
      createdAt: stats.birthtimeMs,
      stamp: stampOf(stats),
      checkedAt,
    };
  }

  private leadsOut(file: string): boolean {
    return (
      !leavesRoot(file) &&
      linkStatOf(this.root.absolute(file))?.isSymbolicLink() === true &&
      statOf(this.root.absolute(file))?.isFile() === true
    );
  }

  private existsInside(file: string): boolean {
    return statOf(this.root.absolute(file))?.isFile() === true && this.isInside(file);
  }

  /** No link may lead out of the root, and on a system that ignores case the name must still be spelled exactly. */
  private isInside(file: string): boolean {
    const real = leavesRoot(file) || file.includes('\0') ? null : realPathOf(this.root.absolute(file));
    const name = real === null ? null : this.root.relative(real);
    return name !== null && (name === file || name.toLowerCase() !== file.toLowerCase());
  }
}
