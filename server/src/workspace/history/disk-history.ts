import type { Pause } from '../../base/pause';
import { sameMoment, textSeen } from '../../locate/text-seen';
import type { History, Rename, Report } from '../../model/report';
import type { DiskFiles } from '../disk/disk-files';
import type { Root } from '../disk/root';
import { Cache } from './cache';
import { Arrival } from './file-times';
import type { Git } from './git';
import { gatherRevisions, withoutGit } from './revisions';
import { Snapshots, type Taken } from './snapshots';

const renamesFile = 'renames.json';
const mostRemembered = 5000;

/** Gathers the clues to the texts that reports describe, and remembers renames. */
export class DiskHistory {
  /**
   * The analysis reads `clues` and `renames`. They are replaced, never edited, because its caches compare them by
   * identity.
   */
  clues: History;
  renames: readonly Rename[];
  private readonly cache: Cache;
  private readonly snapshots: Snapshots;
  private revisions = withoutGit;
  private arrival: Arrival | undefined;

  constructor(
    private readonly root: Root,
    private readonly files: DiskFiles,
  ) {
    this.cache = new Cache(root.realPath);
    this.snapshots = new Snapshots(this.cache);
    const stored = [...this.cache.readRecord(renamesFile, isRename)];
    this.renames = stored.map(([key, { to, at }]) => ({ from: key.slice(key.indexOf(' ') + 1), to, at }));
    this.clues = this.currentClues();
  }

  /** Takes in what other processes have stored since. */
  refresh(): void {
    if (this.snapshots.refresh()) this.clues = this.currentClues();
    this.arrival = undefined;
  }

  /** Asks git about the source at each report's time, so that judging the files starts no process. */
  async gather(git: Git | null, reports: readonly Report[]): Promise<void> {
    const before = this.revisions;
    this.revisions = await gatherRevisions(git, reports, before);
    if (this.revisions !== before) this.clues = this.currentClues();
  }

  save(pause: Pause): Promise<void> {
    return this.snapshots.save(pause);
  }

  /** `from` may be a folder. */
  recordRename(from: string, to: string): void {
    this.renames = [...this.renames, { from, to, at: Date.now() }].slice(-mostRemembered);
    const entries = this.renames.map(({ from: name, ...rest }) => [`${rest.at} ${name}`, rest] as const);
    this.cache.writeRecord(renamesFile, entries);
  }

  private currentClues(): History {
    const { byPath } = this.revisions;
    return {
      sightingOf: (report, file) => this.sightingOf(report, file),
      textSeenBy: (report, file, clues) => {
        const snapshot = this.snapshots.find(report, clues.reportedAs, this.files.saved(file));
        const seen = textSeen({ snapshot, ...clues });
        // A text that the report is known to have seen is kept, so that it outlasts the next edit.
        const isNew = seen?.certain === true && seen.text === clues.onDisk?.text && snapshot?.text !== seen.text;
        const sighting = isNew ? this.sightingOf(report, file) : null;
        if (sighting !== null) this.snapshots.take(report, clues.reportedAs, sighting);
        return seen;
      },
      revisionOf: ({ path }) => byPath && (byPath.get(path) ?? { holdsReport: false, changes: null }),
    };
  }

  private sightingOf(report: Report, file: string): Taken | null {
    // A text that was read before the report may have been edited since, and would be taken for what the report saw.
    if ((this.files.saved(file)?.checkedAt ?? 0) <= report.writtenAt) this.files.recheck(file);
    const saved = this.files.saved(file);
    if (saved === null) return null;
    const { text, modifiedAt, statKey } = saved;
    const arrived =
      modifiedAt >= report.writtenAt - sameMoment &&
      (this.arrival ??= new Arrival(this.files, this.root)).explains(saved, report.writtenAt);
    return { text, modifiedAt, arrived, statKey };
  }
}

function isRename(value: unknown): value is Omit<Rename, 'from'> {
  const { to, at } = (value ?? {}) as Partial<Rename>;
  return typeof to === 'string' && typeof at === 'number';
}
