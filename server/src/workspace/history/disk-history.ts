import { isWithin, joinPath, relativeTo } from '../../base/paths';
import type { Pause } from '../../base/pause';
import { sameMoment } from '../../locate/text-seen';
import type { History, Kill, Report, Revision, Sighting } from '../../model/report';
import type { DiskFiles } from '../disk/disk-files';
import { stampOf, statOf } from '../disk/listing';
import type { Root } from '../disk/root';
import { Cache } from './cache';
import { Arrival } from './file-times';
import type { Git } from './git';
import { Revisions } from './revisions';
import { Snapshots } from './snapshots';

interface Rename {
  readonly to: string;
  readonly at: number;
}

const killsFile = 'kills.json';
const renamesFile = 'renames.json';
const mostRemembered = 5000;

/** Gathers the clues to the texts that reports describe, and remembers renames and re-tests. */
export class DiskHistory implements History {
  /** A new object whenever git or another process's snapshots have told something new. */
  state: object = {};
  private readonly cache: Cache;
  private readonly snapshots: Snapshots;
  private readonly revisions: Revisions;
  private arrival: Arrival | undefined;
  private kills = new Map<string, Kill>();
  private killsStamp = '';
  private readonly renames: Map<string, Rename>;

  constructor(
    private readonly root: Root,
    private readonly files: DiskFiles,
    git: Git,
  ) {
    this.cache = new Cache(root.realPath);
    this.snapshots = new Snapshots(this.cache);
    this.revisions = new Revisions(git);
    this.renames = this.cache.readRecord(renamesFile, isRename);
  }

  get hasKills(): boolean {
    return this.kills.size > 0;
  }

  /** The file that re-tests are stored in, and the files that their kills rest on. */
  get killInputs(): { readonly store: string; readonly stamp: string; readonly files: readonly string[] } {
    const files = new Set([...this.kills.values()].flatMap((kill) => Object.keys(kill.files)));
    return { store: this.cache.pathOf(killsFile), stamp: this.killsStamp, files: [...files] };
  }

  /** Takes in what other processes have stored since. */
  refresh(): void {
    if (this.snapshots.refresh()) this.state = {};
    this.arrival = undefined;
    const stamp = stampOf(statOf(this.cache.pathOf(killsFile)));
    if (stamp !== this.killsStamp) this.kills = this.cache.readRecord(killsFile, isKill);
    this.killsStamp = stamp;
  }

  /** Asks git about the source at each report's time, so that judging the files starts no process. */
  gather(reports: readonly Report[]): void {
    if (this.revisions.gather(reports)) this.state = {};
  }

  save(pause: Pause): Promise<void> {
    return this.snapshots.save(pause);
  }

  sightingOf(report: Report, file: string): (Sighting & { readonly stamp: string }) | null {
    // A copy from before the report may have been edited since, and would be taken for what the report saw.
    if ((this.files.saved(file)?.checkedAt ?? 0) <= report.writtenAt) this.files.recheck(file);
    const saved = this.files.saved(file);
    if (saved === null) return null;
    const { text, modifiedAt, stamp } = saved;
    const arrived =
      modifiedAt >= report.writtenAt - sameMoment &&
      (this.arrival ??= new Arrival(this.files, this.root)).explains(saved, report.writtenAt);
    return { text, modifiedAt, arrived, stamp };
  }

  snapshotOf(report: Report, file: string, reportedAs: string): Sighting | null {
    return this.snapshots.find(report, reportedAs, this.files.saved(file));
  }

  keep(report: Report, file: string, reportedAs: string): void {
    const sighting = this.sightingOf(report, file);
    if (sighting !== null) this.snapshots.take(report, reportedAs, sighting);
  }

  revisionOf(report: Report): Revision | null {
    return this.revisions.of(report);
  }

  renamedSince(file: string, time: number): string | null {
    if (this.renames.size === 0) return null;
    let name = file;
    for (const [key, { to, at }] of this.renames) {
      const from = key.slice(key.indexOf(' ') + 1);
      if (at > time && isWithin(from, name)) name = joinPath(to, relativeTo(from, name));
    }
    return name === file ? null : name;
  }

  /** `from` may be a folder. */
  recordRename(from: string, to: string): void {
    const at = Date.now();
    this.renames.set(`${at} ${from}`, { to, at });
    this.cache.writeRecord(renamesFile, newest(this.renames));
  }

  killOf(mutantId: string): Kill | null {
    return this.kills.get(mutantId) ?? null;
  }

  /** Null withdraws a kill. False when the cache cannot be written. */
  recordKill(mutantId: string, kill: Kill | null): boolean {
    const kills = this.cache.readRecord(killsFile, isKill);
    if (!kills.delete(mutantId) && kill === null) return true;
    if (kill !== null) kills.set(mutantId, kill);
    return this.cache.writeRecord(killsFile, newest(kills));
  }
}

function newest<Value>(record: ReadonlyMap<string, Value>): Map<string, Value> {
  return new Map([...record].slice(-mostRemembered));
}

function isRename(value: unknown): value is Rename {
  const { to, at } = (value ?? {}) as Partial<Rename>;
  return typeof to === 'string' && typeof at === 'number';
}

function isKill(value: unknown): value is Kill {
  const { at, files } = (value ?? {}) as Partial<Kill>;
  return typeof at === 'number' && typeof files === 'object' && files !== null;
}
