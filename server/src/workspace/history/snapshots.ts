import { appendFileSync } from 'node:fs';
import { onceForEach, remembered } from '../../base/collections';
import { stableHash } from '../../base/hash';
import { eachInTurns, type Pause } from '../../base/pause';
import { SourceText } from '../../base/source-text';
import type { Report, Sighting } from '../../model/report';
import type { SavedFile } from '../disk/disk-files';
import { bytesAt, orNull, statKeyOf, statOf } from '../disk/listing';
import type { Cache } from './cache';

/** An index entry: where a text lies in a pack, the stat key of its file, and the version of the report that saw it. */
type Shelved = readonly [
  pack: string,
  offset: number,
  length: number,
  statKey: string,
  version: string,
  modifiedAt: number,
  arrived: boolean,
];

export type Taken = Sighting & { readonly statKey: string };

/** An index entry, with its text once that has been asked for, so that a snapshot is the same object each time. */
interface IndexEntry {
  readonly shelved: Shelved;
  sighting?: Sighting | null;
}

/** Where a report's snapshots are listed: the index, what its keys there start with, and the report's version. */
interface Address {
  readonly index: string;
  readonly prefix: string;
  readonly version: string;
}

const flushSize = 1024 * 1024;
/** Reports that are long gone stay in the shared index until this many newer entries have pushed them out. */
const mostShared = 100_000;
const sharedIndex = 'index-tests.json';

/**
 * Copies of source files, taken while they were what a report saw. Indexes point into shared packs,
 * so that a new run stores only the files that have changed since the last one.
 */
export class Snapshots {
  /** By name, each with the stat key of its file as we last read or wrote it. */
  private readonly indexes = new Map<string, { readonly statKey: string; readonly index: Map<string, IndexEntry> }>();
  /** By the report's path. */
  private readonly pending = new Map<string, { readonly address: Address; readonly files: Map<string, Taken> }>();

  constructor(private readonly cache: Cache) {}

  /** The file as it was taken for this version of the report. It shares `saved`'s text while that has not changed. */
  find(report: Report, file: string, saved: SavedFile | null): Sighting | null {
    const { index, prefix, version } = addressOf(report);
    const waiting = this.pending.get(report.path);
    const taken = waiting?.address.version === version ? waiting.files.get(file) : undefined;
    if (taken !== undefined) return taken;
    const slot = this.indexOf(index).get(prefix + file);
    if (slot?.shelved[4] !== version) return null;
    if (slot.sighting === undefined) {
      const [, , , statKey, , modifiedAt, arrived] = slot.shelved;
      const text = statKey === saved?.statKey ? saved.text : this.unpack(slot.shelved, saved);
      slot.sighting = text === null ? null : { text, modifiedAt, arrived };
    }
    return slot.sighting;
  }

  take(report: Report, file: string, taken: Taken): void {
    const address = addressOf(report);
    if (this.pending.get(report.path)?.address.version !== address.version)
      this.pending.set(report.path, { address, files: new Map() });
    this.pending.get(report.path)?.files.set(file, taken);
  }

  /** Takes in the snapshots that other processes have stored, and says whether there are any. */
  refresh(): boolean {
    const stale = [...this.indexes].filter(([name, { statKey }]) => this.statKeyOf(name) !== statKey);
    for (const [name] of stale) this.indexes.delete(name);
    return stale.length > 0;
  }

  /** Writes what was taken since the last call. */
  async save(pause: Pause): Promise<void> {
    if (this.pending.size === 0) return;
    this.refresh();
    const { cache } = this;
    // Snapshots stay pending until they can be read back, since requests are served during the pauses.
    const batch = [...this.pending].map(([path, { address, files }]) => ({ path, address, files: new Map(files) }));
    const edited = new Map<string, Map<string, IndexEntry>>();
    const writer = new PackWriter(cache);
    const stored = new Map<string, Shelved>();
    const packsPresent = new Map<string, boolean>();
    const holds = (known: Shelved | undefined, statKey: string): known is Shelved =>
      known?.[3] === statKey &&
      (known[0] === writer.name || remembered(packsPresent, known[0], () => cache.keep(known[0])));
    for (const { address, files } of batch) {
      const index = remembered(edited, address.index, () => new Map(this.indexOf(address.index)));
      await eachInTurns(files, pause, ([file, taken]) => {
        const { text, statKey, modifiedAt, arrived } = taken;
        const key = address.prefix + file;
        const same = [stored.get(file), index.get(key)?.shelved].find((known) => holds(known, statKey));
        const [pack, offset, length] = same ?? writer.add(text.text);
        const shelved = [pack, offset, length, statKey, address.version, modifiedAt, arrived] as const;
        index.delete(key);
        index.set(key, { shelved, sighting: taken });
        stored.set(file, shelved);
      });
    }
    const isWhole = writer.finish();
    await eachInTurns(edited, pause, ([name, index]) => {
      const kept = [...index].slice(name === sharedIndex ? -mostShared : 0);
      if (isWhole)
        cache.writeRecord(
          name,
          kept.map(([key, { shelved }]) => [key, shelved]),
        );
      this.indexes.set(name, { index, statKey: this.statKeyOf(name) });
    });
    await eachInTurns(batch, pause, ({ path, files }) => {
      const waiting = this.pending.get(path)?.files;
      for (const [file, taken] of files) if (waiting?.get(file) === taken) waiting.delete(file);
      if (waiting?.size === 0) this.pending.delete(path);
    });
    if (writer.size > 0) cache.prune();
  }

  private unpack([pack, offset, length]: Shelved, saved: SavedFile | null): SourceText | null {
    const text = orNull(() => {
      const bytes = bytesAt(this.cache.pathOf(pack), offset, length);
      return bytes.length === length ? bytes.toString() : null;
    });
    return text === null ? null : text === saved?.text.text ? saved.text : new SourceText(text);
  }

  private indexOf(name: string): Map<string, IndexEntry> {
    return remembered(this.indexes, name, () => {
      const statKey = this.statKeyOf(name);
      const index = new Map<string, IndexEntry>();
      for (const [key, shelved] of this.cache.readRecord(name, isShelved)) index.set(key, { shelved });
      return { statKey, index };
    }).index;
  }

  private statKeyOf(name: string): string {
    return statKeyOf(statOf(this.cache.pathOf(name)));
  }
}

class PackWriter {
  readonly name = `pack-${stableHash(`${process.pid} ${Date.now()} ${Math.random()}`)}`;
  size = 0;
  private buffer = Buffer.alloc(0);
  private filled = 0;
  private whole = true;

  constructor(private readonly cache: Cache) {}

  add(text: string): readonly [pack: string, offset: number, length: number] {
    const most = text.length * 3;
    if (this.filled + most > this.buffer.length) this.finish();
    if (most > this.buffer.length) this.buffer = Buffer.allocUnsafe(Math.max(most, flushSize));
    const length = this.buffer.write(text, this.filled);
    this.filled += length;
    this.size += length;
    return [this.name, this.size - length, length];
  }

  /** False when any of it could not be written. */
  finish(): boolean {
    const { cache } = this;
    const bytes = this.buffer.subarray(0, this.filled);
    if (bytes.length > 0)
      this.whole &&= cache.attempt(() => appendFileSync(cache.pathOf(this.name), bytes, { mode: 0o600 }));
    this.filled = 0;
    return this.whole;
  }
}

/** Test reports share one index, since some runners write a report for each class, and the cache holds only so many files. */
const addressOf = onceForEach(
  ({ path, kind, writtenAt, size }: Report): Address => ({
    index: kind === 'tests' ? sharedIndex : `index-${stableHash(path)}.json`,
    prefix: kind === 'tests' ? `${path}\n` : '',
    version: `${writtenAt} ${size}`,
  }),
);

function isShelved(value: unknown): value is Shelved {
  return (
    Array.isArray(value) &&
    value.map((item) => typeof item).join() === 'string,number,number,string,string,number,boolean'
  );
}
