import { isDeepStrictEqual } from 'node:util';
import { byText, groupBy, remembered } from '../../base/collections';
import { baseName, folderLabel, folderOf, leavesRoot } from '../../base/paths';
import { SourceText } from '../../base/source-text';
import { configFile } from '../../config/keys';
import type { FileProblem } from '../../model/finding';
import type { ProjectFiles } from '../../model/project-files';
import { listAllFiles } from '../discovery/discovery';
import { linkStatOf, statKeyOf, statOf, type Unlistable } from './listing';
import { realPathOf, type Root } from './root';
import { readText } from './text-files';

export interface SavedFile {
  readonly text: SourceText;
  readonly modifiedAt: number;
  readonly createdAt: number;
  readonly statKey: string;
  /** When the disk was last seen to hold this. */
  checkedAt: number;
}

/** The files that one walk found. It is replaced when files come or go, while their texts are always today's. */
export interface ListedFiles extends ProjectFiles {
  /** Those in the opened folder. */
  readonly listed: ReadonlySet<string>;
  /** Whether each other file that was asked for exists. */
  readonly unlisted: ReadonlyMap<string, boolean>;
  inScope(): readonly string[];
  /** The files in the opened folder that have this name, except one directly in the root. */
  nestedNamed(name: string): readonly string[];
}

/**
 * The project's files on disk, overlaid with the editor's unsaved buffers. A text is cached until it is found to have
 * changed.
 */
export class DiskFiles implements ProjectFiles {
  listing = this.listingOf([]);
  /** Goes up whenever any text may have changed. */
  version = 0;
  private tracked: readonly string[] = [];
  private readonly read = new Map<string, SavedFile | null>();
  private readonly causes = new Map<string, string>();
  private unlistable: readonly FileProblem[] = [];
  /** Whether each folder of an unlisted file exists. It is cleared in the next microtask. */
  private readonly foldersSeen = new Map<string, boolean>();
  private readonly buffers = new Map<string, SourceText>();

  constructor(private readonly root: Root) {}

  readonly has = (file: string): boolean => this.listing.has(file);
  readonly named = (name: string): readonly string[] => this.listing.named(name);
  readonly all = (): readonly string[] => this.listing.all();
  readonly inScope = (): readonly string[] => this.listing.inScope();

  text(file: string): SourceText | null {
    return this.buffers.get(file) ?? this.saved(file)?.text ?? null;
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
    return remembered(this.read, file, () => this.load(file));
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

  setListing(files: readonly string[], tracked: readonly string[]): void {
    this.tracked = tracked;
    const { listed, unlisted } = this.listing;
    const same = files.length === listed.size && files.every((file) => listed.has(file));
    if (!same || [...unlisted].some(([file, existed]) => this.existsInside(file) !== existed))
      this.listing = this.listingOf(files);
  }

  /** Whether the last walk found this file, or it has been asked for since. */
  isKnown(file: string): boolean {
    return this.listing.listed.has(file) || this.read.has(file) || this.listing.unlisted.has(file);
  }

  /** The files that have been read, to be checked for changes. */
  known(): string[] {
    return [...this.read.keys()];
  }

  /** Whether the disk now holds another text than was read. What was read stays as it is. */
  hasChanged(file: string): boolean {
    const known = this.read.get(file);
    if (known === undefined || (known !== null && statKeyOf(statOf(this.root.absolute(file))) === known.statKey))
      return false;
    return this.load(file)?.text.text !== known?.text.text;
  }

  /** Reads a file again if it has changed on disk. */
  recheck(file: string): void {
    const known = this.read.get(file);
    if (known === undefined) return;
    const checkedAt = Date.now();
    if (known !== null && statKeyOf(statOf(this.root.absolute(file))) === known.statKey) {
      known.checkedAt = checkedAt;
      return;
    }
    const cause = this.causes.get(file);
    const now = this.load(file);
    if (now === null && known === null && cause === this.causes.get(file)) return;
    // An editor keeps the tab of a deleted file open. Without unsaved changes, it is as gone as the file.
    if (now === null && this.buffers.get(file)?.text === known?.text.text) this.buffers.delete(file);
    const kept = [this.buffers.get(file), known?.text].find(
      (text) => text !== undefined && text.text === now?.text.text,
    );
    this.read.set(file, now === null || kept === undefined ? now : { ...now, text: kept });
    this.version++;
  }

  private listingOf(files: readonly string[]): ListedFiles {
    const listed = new Set(files);
    const unlisted = new Map<string, boolean>();
    const ownByName = new Map<string, string[]>();
    let everything: readonly string[] | undefined;
    let byName: Map<string, string[]> | undefined;
    const all = (): readonly string[] =>
      (everything ??=
        this.root.scope === '' ? files : [...new Set([...files, ...listAllFiles(this.root, this.tracked)])]);
    return {
      listed,
      unlisted,
      all,
      has: (file) =>
        listed.has(file) || this.buffers.has(file) || remembered(unlisted, file, () => this.existsInside(file)),
      text: (file) => this.text(file),
      named: (name) => (byName ??= groupBy(all(), baseName)).get(name) ?? [],
      inScope: () => files,
      nestedNamed: (name) => remembered(ownByName, name, () => files.filter((file) => file.endsWith(`/${name}`))),
    };
  }

  private load(file: string): SavedFile | null {
    const checkedAt = Date.now();
    this.causes.delete(file);
    if (!this.listing.listed.has(file) && !this.isInside(file)) {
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
      statKey: statKeyOf(stats),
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
    const folder = folderOf(file);
    if (this.foldersSeen.size === 0) queueMicrotask(() => this.foldersSeen.clear());
    // Each shard tries its paths under its own folder first, and nearly all of those lie in a few missing folders.
    if (!remembered(this.foldersSeen, folder, () => statOf(this.root.absolute(folder)) !== null)) return false;
    return statOf(this.root.absolute(file))?.isFile() === true && this.isInside(file);
  }

  /** No link may lead out of the root, and on a system that ignores case the name must still be spelled exactly. */
  private isInside(file: string): boolean {
    const real = leavesRoot(file) || file.includes('\0') ? null : realPathOf(this.root.absolute(file));
    const name = real === null ? null : this.root.relative(real);
    return name !== null && (name === file || name.toLowerCase() !== file.toLowerCase());
  }
}
