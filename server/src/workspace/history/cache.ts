import { mkdirSync, readFileSync, rmSync, utimesSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { sync as writeFileAtomic } from 'write-file-atomic';
import { stableHash } from '../../base/hash';
import { entriesOf, orNull, statOf, succeeds } from '../disk/listing';

/** Past either limit, what was used longest ago is deleted. */
const limits = { bytes: 1024 * 1024 * 1024, files: 4000 };

/**
 * One project's share of the per-user cache, which the editor and the command both use. It is only a cache: when it
 * cannot be read or written, findings become outdated sooner, and nothing else changes.
 */
export class Cache {
  private readonly folder = join(cacheHome(), 'v1');
  private readonly prefix: string;

  constructor(rootPath: string) {
    this.prefix = stableHash(rootPath);
  }

  pathOf(name: string): string {
    return join(this.folder, `${this.prefix}-${name}`);
  }

  /** A JSON object's values that pass `isValid`; none when the file is missing or damaged. */
  readRecord<Value>(name: string, isValid: (value: unknown) => value is Value): Map<string, Value> {
    const entries = orNull(() => Object.entries(JSON.parse(readFileSync(this.pathOf(name), 'utf8')) as object));
    return new Map(entries?.filter((entry): entry is [string, Value] => isValid(entry[1])));
  }

  writeRecord(name: string, record: Iterable<readonly [string, unknown]>): boolean {
    return this.write(name, JSON.stringify(Object.fromEntries(record)));
  }

  /** Atomic. False when the cache cannot be written. */
  write(name: string, content: string | Buffer): boolean {
    return this.attempt(() => writeFileAtomic(this.pathOf(name), content, { mode: 0o600, fsync: false }));
  }

  /** Marks a file as still in use. False when it is gone. */
  keep(name: string): boolean {
    return this.attempt(() => utimesSync(this.pathOf(name), new Date(), new Date()));
  }

  /** Runs an action that writes to the cache, and says whether it worked. */
  attempt(action: () => void): boolean {
    // The cache holds copies of source code, so other users of the machine may not read it.
    return succeeds(() => mkdirSync(this.folder, { recursive: true, mode: 0o700 })) && succeeds(action);
  }

  prune(): void {
    const files = entriesOf(this.folder)
      .map(({ name }) => ({ path: join(this.folder, name), stats: statOf(join(this.folder, name)) }))
      .sort((a, b) => (b.stats?.mtimeMs ?? 0) - (a.stats?.mtimeMs ?? 0));
    let bytes = 0;
    for (const [index, { path, stats }] of files.entries()) {
      bytes += stats?.size ?? 0;
      if (bytes > limits.bytes || index >= limits.files) this.attempt(() => rmSync(path, { force: true }));
    }
  }
}

export function cacheHome(): string {
  const { UNPROVEN_CACHE_DIR, XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  if (UNPROVEN_CACHE_DIR) return UNPROVEN_CACHE_DIR;
  if (XDG_CACHE_HOME) return join(XDG_CACHE_HOME, 'unproven');
  if (process.platform === 'win32' && LOCALAPPDATA) return join(LOCALAPPDATA, 'unproven');
  return join(homedir(), process.platform === 'darwin' ? 'Library/Caches' : '.cache', 'unproven');
}
