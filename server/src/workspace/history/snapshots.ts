import { appendFileSync, closeSync, openSync, readSync } from 'node:fs';
import { remembered } from '../../base/collections';
import { stableHash } from '../../base/hash';
import type { Pause } from '../../base/pause';
import { SourceText } from '../../base/source-text';
import type { Report, Sighting } from '../../model/report';
import type { SavedFile } from '../disk/disk-files';
import { orNull, stampOf, statOf } from '../disk/listing';
import type { Cache } from './cache';

/** An index entry: where a text lies in a pack, the stamp of its file, and the version of the report that saw it. */
type Shelved = readonly [
  pack: string,
  offset: number,
  length: number,
  stamp: string,
  version: string,
  modifiedAt: number,
  arrived: boolean,
];

/** A sighting with the stamp of its file. */
export type Taken = Sighting & { readonly stamp: string };

const flushSize = 1024 * 1024;

/**
 * Copies of source files, taken while they were what a report saw. Each report has an index into shared packs,
 * so that a new run stores only the files that have changed since the last one.
 */
export class Snapshots {
  /** Each with the stamp of its file as we last read or wrote it. */
  private readonly indexes = new Map<string, { readonly stamp: string; readonly index: Map<string, Shelved> }>();
  private readonly pending = new Map<string, { readonly version: string; readonly files: Map<string, Taken> }>();
  /** So that a snapshot is the same object each time that it is asked for. */
  private readonly unpacked = new WeakMap<Shelved, Sighting | null>();

  constructor(private readonly cache: Cache) {}

  /** The file as it was taken for this version of the report. It shares `saved`'s text while that has not changed. */
  find(report: Report, file: string, saved: SavedFile | null): Sighting | null {
    const version = versionOf(report);
    const waiting = this.pending.get(report.path);
    const taken = waiting?.version === version ? waiting.files.get(file) : undefined;
    if (taken !== undefined) return taken;
    const shelved = this.indexOf(report.path).get(file);
    if (shelved?.[4] !== version) return null;
    return remembered(this.unpacked, shelved, () => {
      const [, , , stamp, , modifiedAt, arrived] = shelved;
      const text = stamp === saved?.stamp ? saved.text : this.unpack(shelved, saved);
      return text === null ? null : { text, modifiedAt, arrived };
    });
  }

  take(report: Report, file: string, taken: Taken): void {
    const version = versionOf(report);
    if (this.pending.get(report.path)?.version !== version)
      this.pending.set(report.path, { version, files: new Map() });
    this.pending.get(report.path)?.files.set(file, taken);
  }

  /** Takes in the snapshots that other processes have stored, and says whether there are any. */
  refresh(): boolean {
    const stale = [...this.indexes].filter(([path, { stamp }]) => this.stampOf(path) !== stamp);
    for (const [path] of stale) this.indexes.delete(path);
    return stale.length > 0;
  }

  /** Writes what was taken since the last call. */
  async save(pause: Pause): Promise<void> {
    if (this.pending.size === 0) return;
    this.refresh();
    const { cache } = this;
    // Snapshots stay pending until they can be read back, since requests are served during the pauses.
    const batch = [...this.pending].map(([path, { version, files }]) => {
      return { path, version, files: [...files], index: new Map(this.indexOf(path)) };
    });
    const writer = new PackWriter(cache);
    const stored = new Map<string, Shelved>();
    const packsPresent = new Map<string, boolean>();
    for (const { version, files, index } of batch) {
      for (const [file, taken] of files) {
        const { text, stamp, modifiedAt, arrived } = taken;
        const same = [stored.get(file), index.get(file)].find(
          (known) =>
            known?.[3] === stamp &&
            (known[0] === writer.name || remembered(packsPresent, known[0], () => cache.keep(known[0]))),
        );
        const [pack, offset, length] = same ?? writer.add(text.text);
        const shelved = [pack, offset, length, stamp, version, modifiedAt, arrived] as const;
        index.set(file, shelved);
        stored.set(file, shelved);
        this.unpacked.set(shelved, taken);
        await pause();
      }
    }
    const isWhole = writer.finish();
    for (const { path, files, index } of batch) {
      if (isWhole) cache.writeRecord(indexName(path), index);
      this.indexes.set(path, { index, stamp: this.stampOf(path) });
      const waiting = this.pending.get(path)?.files;
      for (const [file, taken] of files) if (waiting?.get(file) === taken) waiting.delete(file);
      if (waiting?.size === 0) this.pending.delete(path);
      await pause();
    }
    if (writer.size > 0) cache.prune();
  }

  private unpack([pack, offset, length]: Shelved, saved: SavedFile | null): SourceText | null {
    const descriptor = orNull(() => openSync(this.cache.pathOf(pack), 'r'));
    if (descriptor === null) return null;
    const text = orNull(() => {
      const bytes = Buffer.allocUnsafe(length);
      return readSync(descriptor, bytes, 0, length, offset) === length ? bytes.toString() : null;
    });
    closeSync(descriptor);
    return text === null ? null : text === saved?.text.text ? saved.text : new SourceText(text);
  }

  private indexOf(reportPath: string): Map<string, Shelved> {
    return remembered(this.indexes, reportPath, () => ({
      stamp: this.stampOf(reportPath),
      index: this.cache.readRecord(indexName(reportPath), isShelved),
    })).index;
  }

  private stampOf(reportPath: string): string {
    return stampOf(statOf(this.cache.pathOf(indexName(reportPath))));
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

function versionOf({ writtenAt, size }: Report): string {
  return `${writtenAt} ${size}`;
}

function indexName(reportPath: string): string {
  return `index-${stableHash(reportPath)}.json`;
}

function isShelved(value: unknown): value is Shelved {
  return (
    Array.isArray(value) &&
    value.map((item) => typeof item).join() === 'string,number,number,string,string,number,boolean'
  );
}
