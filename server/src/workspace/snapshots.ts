import { appendFileSync, closeSync, openSync, readSync } from 'node:fs';
import type { Pause } from '../analysis/pause';
import { remembered } from '../model/collections';
import { stableHash } from '../model/hash';
import type { Report } from '../model/report';
import type { Cache } from './cache';
import type { SavedFile } from './disk-files';
import { stampOf, statOf } from './listing';

/** Where one text lies in a pack of texts, the stamp of the file that it came from, and the report that it is for. */
type Shelved = readonly [pack: string, offset: number, length: number, stamp: string, version: string];

const flushSize = 1024 * 1024;

/**
 * Copies of source files, taken while they were no newer than a report. Each report has an index into shared packs,
 * so that a new run stores only the files that have changed since the last one.
 */
export class Snapshots {
  private readonly indexes = new Map<string, Map<string, Shelved>>();
  /** Of each index file as we last read or wrote it. */
  private readonly stamps = new Map<string, string>();
  private pending = new Map<string, { readonly version: string; readonly files: Map<string, SavedFile> }>();

  constructor(private readonly cache: Cache) {}

  /** The text of a file when this version of the report was first seen, or `saved`'s own if that has not changed. */
  find(report: Report, file: string, saved: SavedFile | null): string | null {
    const shelved = this.indexOf(report.path).get(file);
    if (shelved?.[4] !== versionOf(report)) return null;
    const [pack, offset, length, stamp] = shelved;
    if (stamp === saved?.stamp) return saved.text.text;
    try {
      const descriptor = openSync(this.cache.pathOf(pack), 'r');
      const bytes = Buffer.allocUnsafe(length);
      const whole = readSync(descriptor, bytes, 0, length, offset) === length;
      closeSync(descriptor);
      return whole ? bytes.toString() : null;
    } catch {
      return null;
    }
  }

  take(report: Report, file: string, saved: SavedFile): void {
    const version = versionOf(report);
    if (this.pending.get(report.path)?.version !== version)
      this.pending.set(report.path, { version, files: new Map() });
    this.pending.get(report.path)?.files.set(file, saved);
  }

  /** Another process may have taken snapshots since these were read. */
  refresh(): void {
    for (const path of this.indexes.keys()) if (this.stampOf(path) !== this.stamps.get(path)) this.indexes.delete(path);
  }

  /** Writes what was taken since the last call. */
  async save(pause: Pause): Promise<void> {
    const { pending, cache } = this;
    if (pending.size === 0) return;
    this.pending = new Map();
    this.refresh();
    const writer = new PackWriter(cache);
    const stored = new Map<string, Shelved>();
    const packsPresent = new Map<string, boolean>();
    const indexes = [...pending.keys()].map((path) => this.indexOf(path));
    for (const [position, { version, files }] of [...pending.values()].entries()) {
      const index = indexes[position] ?? new Map<string, Shelved>();
      for (const [file, { text, stamp }] of files) {
        const same = [stored.get(file), index.get(file)].find(
          (known) =>
            known?.[3] === stamp &&
            (known[0] === writer.name || remembered(packsPresent, known[0], () => cache.keep(known[0]))),
        );
        const [pack, offset, length] = same ?? writer.add(text.text);
        const shelved = [pack, offset, length, stamp, version] as const;
        index.set(file, shelved);
        stored.set(file, shelved);
        await pause();
      }
    }
    if (!writer.finish()) return this.indexes.clear();
    for (const [position, path] of [...pending.keys()].entries()) {
      cache.writeRecord(indexName(path), indexes[position] ?? new Map());
      this.stamps.set(path, this.stampOf(path));
      await pause();
    }
    if (writer.size > 0) cache.prune();
  }

  private indexOf(reportPath: string): Map<string, Shelved> {
    return remembered(this.indexes, reportPath, () => {
      this.stamps.set(reportPath, this.stampOf(reportPath));
      return this.cache.readRecord(indexName(reportPath), isShelved);
    });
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
  return Array.isArray(value) && value.map((item) => typeof item).join() === 'string,number,number,string,string';
}
