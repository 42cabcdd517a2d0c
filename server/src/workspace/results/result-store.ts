// The store is a folder of logs. Each writer appends to one of its own, so writers need no lock.
import { appendFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { sync as writeFileAtomic } from 'write-file-atomic';
import { groupBy } from '../../base/collections';
import { Memo } from '../../base/memo';
import { type ResultBatch, resultsFolder } from '../../model/results';
import { worthKeeping } from '../../results/pruning';
import { LineReader, type StoredLine } from '../../results/stored-form';
import { bytesAt, entriesOf, orNull, statOf } from '../disk/listing';
import { removeQuietly, RunFolders } from '../records/run-folders';
import { logText, sealLength, sealOf } from './log-lines';
import { lastPull, pulledLogName } from './pulled';

/** The format's version is the name of the folder, so a release never reads or removes another's logs. */
const formatVersion = '1';
const mostLogs = 24;

export class ResultStore {
  /** Each file's batches, the newest first. The map and a file's list are replaced when they change, and never edited. */
  byFile: ReadonlyMap<string, readonly ResultBatch[]> = new Map();
  private readonly memo = new Memo<ResultStore['byFile']>();
  private readonly folder: string;
  private reader = new LineReader();
  /** How many bytes of each log have been read. */
  private readonly offsets = new Map<string, number>();
  private own: { readonly path: string; readonly written: Set<string> } | undefined;

  constructor(private readonly rootPath: string) {
    this.folder = logFolder(rootPath);
  }

  /** Takes in what has been stored since, also in the other worktrees that are named. */
  refresh(worktrees: readonly string[] = []): void {
    const logs = [this.rootPath, ...worktrees].flatMap((root) => logsIn(logFolder(root)).map(({ path }) => path));
    if ([...this.offsets.keys()].some((path) => !logs.includes(path))) this.forget();
    const added = logs.flatMap((path) => this.readOn(path));
    if (added.length === 0) return;
    const byFile = new Map(this.byFile);
    for (const [file, batches] of groupBy(added, ({ version }) => version.file)) {
      const all = [...batches.reverse(), ...(byFile.get(file) ?? [])];
      byFile.set(
        file,
        all.sort((a, b) => b.at - a.at),
      );
    }
    this.byFile = byFile;
  }

  /** The same with the results of the last pull, which come after all that was found here. */
  withPulled(): ResultStore['byFile'] {
    const folder = lastPull(this.rootPath);
    if (folder === null) return this.byFile;
    const pulled = this.memo.get('pulled', [folder], () => {
      const { batches } = batchesIn(join(folder, pulledLogName), 0, new LineReader());
      return groupBy(batches, ({ version }) => version.file);
    });
    return this.memo.get('joined', [this.byFile, pulled], () => {
      const byFile = new Map(this.byFile);
      for (const [file, batches] of pulled)
        byFile.set(file, byFile.has(file) ? [...(byFile.get(file) ?? []), ...batches] : batches);
      return byFile;
    });
  }

  forget(): void {
    if (this.offsets.size === 0) return;
    [this.byFile, this.reader] = [new Map(), new LineReader()];
    this.offsets.clear();
  }

  /** Throws when the folder cannot be written. */
  add(batches: readonly ResultBatch[]): void {
    if (batches.length === 0) return;
    const folders = new RunFolders(this.rootPath);
    if (this.own === undefined || statOf(this.own.path) === null) {
      folders.prepare();
      mkdirSync(this.folder, { recursive: true });
      this.compact();
      this.own = { path: join(this.folder, RunFolders.newId()), written: new Set() };
    }
    const { path, written } = this.own;
    for (const batch of batches) appendFileSync(path, logText([batch], written));
    folders.signal();
  }

  /** Merges the logs, and leaves out what newer results have replaced. A writer whose log has gone begins another. */
  private compact(): void {
    const isIdle = (path: string): boolean => Date.now() - (statOf(path)?.mtimeMs ?? 0) > 3600_000;
    const finished = logsIn(this.folder).filter(({ name, path }) => !RunFolders.hasProcess(name) || isIdle(path));
    if (finished.length < mostLogs) return;
    const all = new ResultStore(this.rootPath);
    all.refresh();
    const kept = [...all.byFile.values()].flatMap((batches) => worthKeeping(batches).reverse());
    const text = logText(kept, new Set());
    writeFileAtomic(join(this.folder, RunFolders.newId()), text, { fsync: false });
    for (const { path } of finished) removeQuietly(path);
  }

  private readOn(path: string): ResultBatch[] {
    const from = this.offsets.get(path) ?? 0;
    const { batches, length } = batchesIn(path, from, this.reader);
    this.offsets.set(path, from + length);
    // Another worktree's verdicts are reused, but not its listings: only this worktree decides which mutants exist.
    return path.startsWith(this.folder) ? batches : batches.map((batch) => ({ ...batch, listing: null }));
  }
}

/** Reads a log from `offset`. `length` counts the bytes of the complete lines. */
function batchesIn(path: string, offset: number, reader: LineReader): { batches: ResultBatch[]; length: number } {
  const unread = (statOf(path)?.size ?? 0) - offset;
  const bytes = unread > 0 ? orNull(() => bytesAt(path, offset, unread)) : null;
  const batches: ResultBatch[] = [];
  let start = 0;
  for (let end = 0; bytes !== null && (end = bytes.indexOf(10, start)) >= 0; start = end + 1) {
    const json = bytes.subarray(start + sealLength, end);
    if (bytes.toString('latin1', start, start + sealLength) !== sealOf(json)) continue;
    const batch = orNull(() => reader.read(JSON.parse(json.toString()) as StoredLine));
    if (batch !== null) batches.push(batch);
  }
  return { batches, length: start };
}

function logFolder(rootPath: string): string {
  return join(rootPath, resultsFolder, formatVersion);
}

function logsIn(folder: string): { name: string; path: string }[] {
  return entriesOf(folder).flatMap(({ name }) =>
    /^\w+-\d+-\w+$/.test(name) ? { name, path: join(folder, name) } : [],
  );
}
