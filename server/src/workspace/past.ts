import type { Pause } from '../analysis/pause';
import { remembered } from '../model/collections';
import { isAbsolutePath, isWithin, joinPath, relativeTo } from '../model/paths';
import type { DescribedText, EmbeddedText, History, Kill, Report } from '../model/report';
import { SourceText } from '../model/source-text';
import { Cache } from './cache';
import type { DiskFiles, SavedFile } from './disk-files';
import { Arrival, sameMoment } from './file-times';
import type { Git } from './git';
import { stampOf, statOf } from './listing';
import type { Root } from './root';
import { Snapshots } from './snapshots';

interface Rename {
  readonly to: string;
  readonly at: number;
}

/** The commit that a report was most likely made from, and the files that differ from it now. */
interface Revision {
  readonly commit: string;
  /** The report itself was committed there. */
  readonly holdsReport: boolean;
  readonly differing: ReadonlySet<string>;
}

const killsFile = 'kills.json';
const renamesFile = 'renames.json';
const mostRemembered = 5000;

/** Recovers the texts that reports describe, and remembers renames and re-tests. */
export class Past implements History {
  private readonly cache: Cache;
  private readonly snapshots: Snapshots;
  private described = new WeakMap<object, Map<string, DescribedText | null>>();
  private revisions = new WeakMap<Report, Revision | null>();
  private arrival: Arrival | undefined;
  private kills = new Map<string, Kill>();
  private killsStamp = '';
  private readonly renames: Map<string, Rename>;

  constructor(
    private readonly root: Root,
    private readonly files: DiskFiles,
    private readonly git: Git,
  ) {
    this.cache = new Cache(root.realPath);
    this.snapshots = new Snapshots(this.cache);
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
    this.snapshots.refresh();
    this.arrival = undefined;
    const stamp = stampOf(statOf(this.cache.pathOf(killsFile)));
    if (stamp !== this.killsStamp) this.kills = this.cache.readRecord(killsFile, isKill);
    this.killsStamp = stamp;
  }

  /** Works the texts out again, as is needed once git may be run. */
  forget(): void {
    this.described = new WeakMap();
    this.revisions = new WeakMap();
  }

  save(pause: Pause): Promise<void> {
    return this.snapshots.save(pause);
  }

  describedText(
    report: Report,
    file: string,
    reportedAs: string,
    embedded: readonly EmbeddedText[],
  ): DescribedText | null {
    // By the facts, since a report that is kept while its file is broken is a new object with the same ones.
    const known = remembered(this.described, report.facts ?? report, () => new Map<string, DescribedText | null>());
    return remembered(known, reportedAs, () => this.recover(report, file, reportedAs, embedded));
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

  private recover(
    report: Report,
    file: string,
    reportedAs: string,
    embedded: readonly EmbeddedText[],
  ): DescribedText | null {
    // A copy from before the report may have been edited since, and would be taken for what the report saw.
    if ((this.files.saved(file)?.checkedAt ?? 0) <= report.writtenAt) this.files.recheck(file);
    const saved = this.files.saved(file);
    const as = (text: string, certain: boolean): DescribedText => ({
      text: text === saved?.text.text ? saved.text : new SourceText(text),
      certain,
    });
    const snapshot = this.snapshots.find(report, reportedAs, saved);
    if (snapshot !== null) return as(snapshot, true);
    if (saved === null) return null;

    // Reports that arrive together, as a download from CI does, were made from one source, which one of them may hold.
    const together = embedded.find(
      ({ writtenAt }) =>
        Math.abs(writtenAt - report.writtenAt) <= sameMoment &&
        !isBetween(saved.modifiedAt, writtenAt, report.writtenAt),
    );
    if (together !== undefined && together.source !== saved.text.text) return as(together.source, true);

    if (this.isUnchanged(report, file, saved, embedded)) {
      this.snapshots.take(report, reportedAs, saved);
      return as(saved.text.text, true);
    }
    const guess = embedded[0]?.source ?? this.committedText(report, reportedAs);
    return as(guess ?? saved.text.text, false);
  }

  private isUnchanged(report: Report, file: string, saved: SavedFile, embedded: readonly EmbeddedText[]): boolean {
    if (saved.modifiedAt < report.writtenAt - sameMoment) return true;
    if (
      embedded.some(({ source, writtenAt }) => writtenAt <= report.writtenAt + sameMoment && source === saved.text.text)
    )
      return true;
    this.arrival ??= new Arrival(this.files, this.root);
    const timesSayNothing = this.arrival.explains(saved, report.writtenAt);
    const isOlder = saved.modifiedAt <= report.writtenAt;
    if (isOlder && !timesSayNothing) return true;
    const revision = this.revisionOf(report);
    // A report that was committed goes with that commit's files, whenever they were checked out.
    if (revision?.holdsReport === true) return !revision.differing.has(file);
    if (isOlder || !timesSayNothing) return isOlder;
    return revision === null
      ? embedded.every(({ source }) => sameLines(source, saved.text.text))
      : !revision.differing.has(file);
  }

  /** Null where git knows nothing, or the file is the same as it was then. */
  private committedText(report: Report, file: string): string | null {
    const revision = this.revisionOf(report);
    return revision?.differing.has(file) === true ? this.git.fileAt(revision.commit, file) : null;
  }

  private revisionOf(report: Report): Revision | null {
    return remembered(this.revisions, report, () => {
      const { git } = this;
      const { path, writtenAt } = report;
      const holdsReport =
        !isAbsolutePath(path) &&
        git.line('ls-files', '--', path) !== null &&
        git.line('status', '--porcelain', '--', path) === null;
      const commit = holdsReport
        ? git.line('log', '-1', '--format=%H', '--', path)
        : git.line('rev-list', '-1', '--first-parent', `--before=${Math.ceil(writtenAt / 1000)} +0000`, 'HEAD');
      const differing =
        commit === null ? null : git.list('diff', '-z', '--name-only', '--no-renames', '--relative', commit, '--');
      return commit === null || differing === null ? null : { commit, holdsReport, differing: new Set(differing) };
    });
  }
}

function isBetween(time: number, one: number, other: number): boolean {
  return Math.min(one, other) < time && time <= Math.max(one, other);
}

function sameLines(a: string, b: string): boolean {
  return a.replaceAll('\r\n', '\n') === b.replaceAll('\r\n', '\n');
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
