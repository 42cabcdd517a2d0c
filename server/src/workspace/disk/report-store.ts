import { byText, sum } from '../../base/collections';
import { baseName } from '../../base/paths';
import { mapInTurns, type Pause } from '../../base/pause';
import { sentence } from '../../base/words';
import type { ReadResult, ReportSource } from '../../formats/format';
import { hasReportName, startingFolderOf } from '../../formats/places';
import { previewReport, readReport } from '../../formats/read-report';
import type { Report } from '../../model/report';
import { dateOfReport } from '../history/file-times';
import { type Stamped, withStamp } from '../records/with-stamp';
import { statKeyOf, statOf } from './listing';
import { reportSource } from './report-source';
import type { Root } from './root';

export interface Wanted {
  readonly path: string;
  /** The user named this very file, so it cannot be passed over. */
  readonly named: boolean;
  /** It was reached through `--artifact` or `artifacts`. */
  readonly given: boolean;
  readonly job: string;
  /** It is an error for it to be missing. */
  readonly required: boolean;
  /** `ignore` names it, so it is listed and not read. */
  readonly ignored: boolean;
  readonly stamped?: Stamped;
  /** Set for a stamp that cannot be used, which is listed as a report that cannot be read. */
  readonly trouble?: string;
}

export interface LoadWatcher {
  onProgress(message: string, fraction: number): void;
  /** For an editor, which is to see its open files before a large report has been read to its end. */
  readonly early?: {
    isOpen(reportedPath: string): boolean;
    /** Reports are read newest first, so nothing that is shown early will turn out to be superseded. */
    show(reports: readonly Report[]): Promise<void>;
  };
}

interface StoredReport {
  /** Null while the file is missing, or is new and not whole yet. */
  readonly latest: Report | null;
  readonly statKeys: ReadonlyMap<string, string>;
  readonly lastGood: Report | null;
  /** Until this time a broken or missing file is taken to be in the middle of being written. */
  readonly patientUntil: number;
  shown: Report | null;
}

/** Bytes. A smaller report is read before anyone could notice. */
const largeReport = 2_000_000;

/** Milliseconds for which a report may stay broken, or missing, before the user is told. */
const patience = { broken: 3000, missing: 1000 };

const noSuchFile = 'There is no such file. Check the path, and that the tool has run.';

/** The reports as last read. Only those that have changed are read again. */
export class ReportStore {
  private readonly entries = new Map<string, StoredReport>();
  /** Cached, since every request asks for the reports. `put` clears it. */
  private sorted: readonly Report[] | undefined;
  /** What each report's stamp said when the report was last read. */
  private readonly stamped = new Map<string, Stamped | undefined>();

  /** A `patient` store keeps a report's last good version while the file is being rewritten. */
  constructor(
    private readonly root: Root,
    private readonly pause: Pause,
    private readonly patient: boolean,
  ) {}

  get reports(): readonly Report[] {
    return (this.sorted ??= [...this.entries.values()]
      .flatMap(({ shown }) => shown ?? [])
      .sort((a, b) => byText(a.path, b.path)));
  }

  /** Every file that a report was read from, as an absolute path. */
  get files(): string[] {
    return [...this.entries.values()].flatMap(({ statKeys }) => [...statKeys.keys()]);
  }

  /** When `load` should be called again even if nothing changes, because patience with a report runs out. */
  get dueAt(): number | null {
    const waiting = [...this.entries.values()].map(({ patientUntil }) => patientUntil).filter((time) => time > 0);
    return waiting.length === 0 ? null : Math.min(...waiting);
  }

  forget(): void {
    for (const [path, entry] of this.entries) this.entries.set(path, { ...entry, statKeys: new Map() });
  }

  async load(wanted: readonly Wanted[], watcher?: LoadWatcher): Promise<void> {
    const paths = new Set(wanted.map(({ path }) => path));
    for (const [path, entry] of this.entries) {
      if (paths.has(path)) continue;
      const stillThere = statOf(this.root.absolute(path)) !== null;
      // A run's report is never rewritten, so one that is no longer wanted has been replaced.
      if (stillThere || entry.latest?.stamp?.local) this.put(path, null);
      else if (entry.latest !== null) this.update(path, null, new Map());
    }
    const stale = (await mapInTurns(wanted, this.pause, (report) => (this.isStale(report) ? report : null)))
      .filter((report) => report !== null)
      .map((report) => ({ ...report, stats: statOf(this.root.absolute(report.path)) }))
      .sort((a, b) => (b.stats?.mtimeMs ?? 0) - (a.stats?.mtimeMs ?? 0));
    const total = sum(stale, ({ stats }) => stats?.size ?? 0);
    let done = 0;
    for (const report of stale) {
      if ((report.stats?.size ?? 0) > largeReport && !report.ignored && watcher?.early !== undefined)
        await this.showEarly(report, watcher.early);
      const statKeys = new Map<string, string>();
      this.stamped.set(report.path, report.stamped);
      const latest = await this.read(report, statKeys, (bytes) => {
        done += bytes;
        watcher?.onProgress(`Reading ${report.path}`, Math.min(done / total, 1));
      });
      this.update(report.path, latest, statKeys);
    }
    for (const [path, entry] of this.entries) {
      if (entry.patientUntil > 0 && entry.patientUntil <= Date.now()) this.put(path, outOfPatience(entry));
      if (this.entries.get(path)?.shown === null && !paths.has(path)) this.put(path, null);
    }
  }

  private isStale({ path, named, given, job, ignored, stamped }: Wanted): boolean {
    const entry = this.entries.get(path);
    if (entry === undefined || entry.statKeys.size === 0 || this.stamped.get(path) !== stamped) return true;
    const { latest } = entry;
    const wasIgnored = latest?.trouble?.status === 'ignored';
    if (
      wasIgnored !== ignored ||
      (latest !== null && (latest.named !== named || latest.given !== given || latest.job !== job))
    )
      return true;
    for (const [file, key] of entry.statKeys) if (statKeyOf(statOf(file)) !== key) return true;
    return false;
  }

  private async showEarly(wanted: Wanted, early: NonNullable<LoadWatcher['early']>): Promise<void> {
    const { source, blank } = this.open(wanted, new Map(), () => undefined);
    const preview = source === null ? null : await previewReport(source, (path) => early.isOpen(path));
    if (preview === null) return early.show(this.reports);
    const others = this.reports.filter(({ path }) => path !== wanted.path);
    return early.show([...others, withStamp(reportOf(blank, preview), wanted.stamped)]);
  }

  /** Null when there is nothing to list. */
  private async read(
    wanted: Wanted,
    statKeys: Map<string, string>,
    onBytes: (count: number) => void,
  ): Promise<Report | null> {
    const { path, named, required, stamped } = wanted;
    const { source, blank } = this.open(wanted, statKeys, onBytes);
    const unreadable = (message: string): Report => reportOf(blank, { status: 'unreadable', format: null, message });
    if (source === null) return required ? withStamp(unreadable(noSuchFile), stamped) : null;
    if (wanted.trouble !== undefined) return unreadable(wanted.trouble);
    if (wanted.ignored) {
      const trouble = { status: 'ignored', message: '`ignore` in unproven.toml names it' } as const;
      return { ...blank, format: null, kind: null, facts: null, trouble };
    }
    // An empty log that a tool left beside its reports is not a broken report.
    const isIdleLog = source.size === 0 && !named && path.endsWith('.log') && !hasReportName(baseName(path));
    if (isIdleLog) return null;
    const report = reportOf(blank, await readReport(source));
    return withStamp({ ...report, folder: startingFolderOf(path, report.facts) }, stamped);
  }

  private open(
    { path, named, given, job }: Wanted,
    statKeys: Map<string, string>,
    onBytes: (count: number) => void,
  ): { source: ReportSource | null; blank: Blank } {
    const absolutePath = this.root.absolute(path);
    const date = dateOfReport(statOf(absolutePath));
    const source = reportSource(absolutePath, { root: this.root, pause: this.pause, statKeys, onBytes });
    return {
      source,
      blank: { path, folder: startingFolderOf(path), named, given, job, ...date, size: source?.size ?? 0 },
    };
  }

  private update(path: string, latest: Report | null, statKeys: ReadonlyMap<string, string>): void {
    const before = this.entries.get(path);
    if (!this.patient || (latest !== null && isGood(latest))) {
      this.put(path, { latest, statKeys, lastGood: latest, patientUntil: 0, shown: latest });
      return;
    }
    const patientUntil =
      latest === null ? Date.now() + patience.missing : Math.min(latest.writtenAt, Date.now()) + patience.broken;
    const lastGood = before?.lastGood ?? null;
    const waiting = { latest, statKeys, lastGood, patientUntil, shown: before?.shown ?? null };
    this.put(path, latest === null && lastGood === null ? outOfPatience(waiting) : waiting);
  }

  private put(path: string, entry: StoredReport | null): void {
    if (entry === null) this.entries.delete(path);
    else this.entries.set(path, entry);
    this.sorted = undefined;
  }
}

type Blank = Omit<Report, 'format' | 'kind' | 'facts' | 'trouble'>;

function reportOf(blank: Blank, result: ReadResult): Report {
  const format = result.status === 'other' ? null : result.format;
  const kind = result.status === 'other' ? result.kind : format?.kind;
  const known = { ...blank, format: format?.id ?? null, kind: kind ?? null };
  if (result.status === 'read') return { ...known, facts: result.facts, trouble: null };
  return { ...known, facts: null, trouble: { status: result.status, message: result.message } };
}

/** Whether to show a report at once. That of a mutation run in progress is partial, but is not being rewritten. */
function isGood({ facts, trouble }: Report): boolean {
  if (facts === null) return trouble?.status === 'other' || trouble?.status === 'ignored';
  return facts.partial === null || (facts.kind === 'mutation' && facts.progress !== null);
}

/** Shows what is wrong with a report. Its last good marks stay, as they still describe the run that they came from. */
function outOfPatience(entry: StoredReport): StoredReport {
  const { latest, lastGood } = entry;
  if (latest === null) return { ...entry, lastGood: null, patientUntil: 0, shown: null };
  if (lastGood === null || lastGood.facts === null) return { ...entry, patientUntil: 0, shown: latest };
  const message = `${sentence(latest.trouble?.message ?? latest.facts?.partial ?? '')} The marks shown are from its last whole version.`;
  const trouble = { status: latest.facts === null ? 'unreadable' : 'partial', message } as const;
  return { ...entry, patientUntil: 0, shown: { ...lastGood, trouble } };
}
