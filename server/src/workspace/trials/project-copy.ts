import { createHash } from 'node:crypto';
import {
  chmodSync,
  constants,
  copyFileSync,
  type Dirent,
  mkdirSync,
  readlinkSync,
  rmSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join, resolve } from 'node:path';
import { ancestorsOf, folderOf } from '../../base/paths';
import type { Pause } from '../../base/pause';
import { entriesOf, linkStatOf, statKeyOf, statOf } from '../disk/listing';
import type { TreeItem, Items } from './tree-scan';

/** Other contents for some files, by path. Null takes a file away. */
export type Overlay = ReadonlyMap<string, Buffer | null>;

/**
 * For a file of the copy: its source's stat key or its content's digest, its own stat key when written, and the time it
 * was given.
 */
export type Written = readonly [from: string, statKey: string, modifiedAt: number];

/** A copy that is kept between runs, so that only what differs is written, and build caches stay of use. */
export class ProjectCopy {
  items: Items = new Map();
  /** The first filling keeps the files' times, by which build tools tell that their copied output is current. */
  private isFirst: boolean;
  /** The paths of the files that have been written since the first filling, in that order. */
  readonly log: string[] = [];
  private overlaid: readonly string[] = [];

  constructor(
    private readonly folder: string,
    readonly written: Map<string, Written>,
    private readonly pause: Pause,
  ) {
    this.isFirst = written.size === 0;
  }

  /** Makes the copy hold the project under this overlay, and nothing that an earlier run left. */
  async fill(overlay: Overlay): Promise<void> {
    const wanted = this.wantedWith(overlay);
    mkdirSync(this.folder, { recursive: true });
    const present = new Set<string>();
    await this.removeOthers('', wanted, present);
    for (const [path, item] of wanted) {
      const place = join(this.folder, path);
      if (Buffer.isBuffer(item) || item.kind === 'file') this.putFile(path, place, item);
      else if (present.has(path)) continue;
      else if (item.kind === 'folder') mkdirSync(place);
      else symlinkSync(item.target, place, item.toFolder ? 'junction' : 'file');
      await this.pause();
    }
    for (const path of this.written.keys()) if (!wanted.has(path) && !overlay.has(path)) this.written.delete(path);
    this.isFirst = false;
    this.overlaid = [...overlay.keys()];
  }

  /** As `fill`, without looking at any other file. False, with nothing done, when a file would be added or removed. */
  put(overlay: Overlay): boolean {
    const paths = new Set([...this.overlaid, ...overlay.keys()]);
    if ([...paths].some((path) => overlay.get(path) === null || this.items.get(path)?.kind !== 'file')) return false;
    for (const path of paths) {
      const item = overlay.get(path) ?? this.items.get(path);
      if (Buffer.isBuffer(item) || item?.kind === 'file') this.putFile(path, join(this.folder, path), item);
    }
    this.overlaid = [...overlay.keys()];
    return true;
  }

  private wantedWith(overlay: Overlay): ReadonlyMap<string, TreeItem | Buffer> {
    const wanted = new Map<string, TreeItem | Buffer>(this.items);
    for (const [path, content] of overlay) {
      if (content === null) {
        wanted.delete(path);
        this.written.set(path, ['nothing', '', this.written.get(path)?.[2] ?? 0]);
        continue;
      }
      for (const folder of ancestorsOf(folderOf(path)).toReversed().slice(1)) {
        // Writing below a link would change what is shared with the project.
        if (this.items.get(folder)?.kind === 'link')
          throw new Error(`${path} lies in ${folder}, which is shared with the project and not copied`);
        wanted.set(folder, { kind: 'folder' });
      }
      wanted.set(path, content);
    }
    return wanted;
  }

  private async removeOthers(
    folder: string,
    wanted: ReadonlyMap<string, TreeItem | Buffer>,
    present: Set<string>,
  ): Promise<void> {
    for (const entry of entriesOf(join(this.folder, folder))) {
      const path = folder === '' ? entry.name : `${folder}/${entry.name}`;
      const place = join(this.folder, path);
      if (fits(entry, place, wanted.get(path))) {
        present.add(path);
        if (entry.isDirectory()) await this.removeOthers(path, wanted, present);
      } else rmSync(place, { recursive: true, force: true, maxRetries: 3 });
      await this.pause();
    }
  }

  private putFile(path: string, place: string, content: Buffer | Extract<TreeItem, { kind: 'file' }>): void {
    const from = Buffer.isBuffer(content) ? createHash('sha256').update(content).digest('hex') : content.statKey;
    const [wasFrom, statKey, wasModifiedAt = 0] = this.written.get(path) ?? [];
    if (wasFrom === from && statKey === statKeyOf(linkStatOf(place))) return;
    rmSync(place, { force: true });
    // Some tools tell a changed file by its size and whole seconds alone, so new content gets a later second.
    let modifiedAt = Math.max(Date.now(), (Math.floor(wasModifiedAt / 1000) + 1) * 1000 + 1);
    if (Buffer.isBuffer(content)) {
      const own = this.items.get(path);
      writeFileSync(place, content);
      if (own?.kind === 'file') chmodSync(place, statOf(own.source)?.mode ?? 0o644);
    } else {
      if (!copied(content.source, place)) return;
      if (this.isFirst) modifiedAt = content.modifiedAt.getTime();
      // The source is unchanged and a run overwrote the copy, as a build does. The restored file must not look newer
      // than its sources.
      else if (wasFrom === from) modifiedAt = wasModifiedAt;
    }
    if (!this.isFirst) this.log.push(path);
    utimesSync(place, modifiedAt / 1000, modifiedAt / 1000);
    this.written.set(path, [from, statKeyOf(linkStatOf(place)), modifiedAt]);
  }
}

function fits(entry: Dirent, place: string, item: TreeItem | Buffer | undefined): boolean {
  if (item === undefined) return false;
  if (Buffer.isBuffer(item) || item.kind === 'file') return entry.isFile();
  if (item.kind === 'folder') return entry.isDirectory();
  return entry.isSymbolicLink() && resolve(place, '..', readlinkSync(place)) === resolve(place, '..', item.target);
}

/** False for a file that has gone since, or that the tests could not read in the project either. */
function copied(source: string, place: string): boolean {
  try {
    copyFileSync(source, place, constants.COPYFILE_FICLONE);
    return true;
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT' || code === 'EACCES') return false;
    throw error;
  }
}
