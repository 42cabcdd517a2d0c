import { onceForEach, remembered } from '../../base/collections';
import { baseName, folderOf, isAbsolutePath } from '../../base/paths';
import { SourceText } from '../../base/source-text';
import { languageOf } from '../../languages/registry';
import type { Facts } from '../../model/facts';
import type { ChangesSinceCommit, Report, Revision } from '../../model/report';
import type { Git } from './git';

/** A file that differs between a commit and the working tree. */
interface Difference {
  readonly file: string;
  /** git's letter: `A`, `D`, `M` or `T`. */
  readonly status: string;
  readonly oldBlob: string;
}

const notGathered: Revision = { holdsReport: false, changes: null };

/** What git knows of the source at the time of each report. The number of processes grows with commits, not reports. */
export class Revisions {
  /** Null without git. */
  private byPath: Map<string, Revision> | null = new Map();
  private blobs = new Map<string, SourceText>();
  private digest = '';

  constructor(private readonly git: Git) {}

  of({ path }: Report): Revision | null {
    return this.byPath === null ? null : (this.byPath.get(path) ?? notGathered);
  }

  /** Says whether the answers differ from the last ones. */
  gather(all: readonly Report[]): boolean {
    const reports = all.filter(({ facts }) => facts !== null);
    const head = reports.length === 0 ? null : this.git.line('rev-parse', '--verify', '--quiet', 'HEAD');
    // A repository that git refuses has a history all the same, which nobody can see.
    if (head === null) return this.replace(reports.length > 0 && this.git.refusal() !== null ? new Map() : null, '');

    const differences = new Map<string, Difference[] | null>();
    const differencesFrom = (commit: string): Difference[] | null =>
      remembered(differences, commit, () => this.differencesFrom(commit));
    const committed = this.committedReports(reports, () => differencesFrom(head));
    const commitAt = this.commitsByTime(reports);
    const commits = reports.map(({ path, writtenAt }) =>
      committed.has(path) ? this.commitOf(path) : commitAt(writtenAt),
    );
    for (const commit of commits) if (commit !== null) differencesFrom(commit);

    const changes = this.changesOf(differences, reports);
    const byPath = reports.map(({ path }, at): [string, Revision] => [
      path,
      { holdsReport: committed.has(path), changes: changes.get(commits[at] ?? '') ?? null },
    ]);
    const added = [...changes.values()].map((one) => one.added);
    return this.replace(new Map(byPath), JSON.stringify([commits, [...committed], [...differences], added]));
  }

  private replace(byPath: Map<string, Revision> | null, digest: string): boolean {
    const isNew = digest !== this.digest || (byPath === null) !== (this.byPath === null);
    this.byPath = byPath;
    this.digest = digest;
    return isNew;
  }

  /** The reports that git tracks and that are as they were committed. */
  private committedReports(reports: readonly Report[], uncommitted: () => Difference[] | null): Set<string> {
    const paths = reports.map(({ path }) => path).filter((path) => !isAbsolutePath(path));
    const places = [...new Set(paths.map((path) => folderOf(path) || path))];
    const listed =
      paths.length === 0 ? [] : this.git.list('ls-files', '-z', '--', ...(places.length > 100 ? [] : places));
    const tracked = new Set(listed);
    const committed = new Set(paths.filter((path) => tracked.has(path)));
    if (committed.size > 0) for (const { file } of uncommitted() ?? []) committed.delete(file);
    return committed;
  }

  /** The first commit of a shallow clone seems to add every file, whenever they were really written. */
  private commitOf(report: string): string | null {
    const [commit, parent] = this.git.line('log', '-1', '--format=%H %P', '--', report)?.split(' ') ?? [];
    const isCutOff = parent === undefined && this.git.line('rev-parse', '--is-shallow-repository') === 'true';
    return isCutOff ? null : (commit ?? null);
  }

  /** Gives the last commit before a time, or null where the history starts later. */
  private commitsByTime(reports: readonly Report[]): (time: number) => string | null {
    const oldest = Math.ceil(reports.reduce((time, { writtenAt }) => Math.min(time, writtenAt), Infinity) / 1000);
    const list = (...limits: string[]): string[] =>
      this.git.line('rev-list', '--first-parent', '--timestamp', ...limits, 'HEAD')?.split('\n') ?? [];
    const commits = [...list(`--max-age=${oldest}`), ...list('-1', `--min-age=${oldest}`)].map((line) =>
      line.split(' '),
    );
    return (time) => commits.find(([seconds]) => Number(seconds) <= Math.ceil(time / 1000))?.[1] ?? null;
  }

  private differencesFrom(commit: string): Difference[] | null {
    const fields = this.git.list('diff', '-z', '--raw', '--no-abbrev', '--no-renames', '--relative', commit, '--');
    if (fields === null) return null;
    return Array.from({ length: fields.length / 2 }, (_, at) => {
      const [, , oldBlob = '', , status = ''] = fields[2 * at]?.split(' ') ?? [];
      return { file: fields[2 * at + 1] ?? '', status, oldBlob };
    });
  }

  private changesOf(
    differences: ReadonlyMap<string, Difference[] | null>,
    reports: readonly Report[],
  ): Map<string, ChangesSinceCommit> {
    const all = [...differences.values()].flatMap((list) => list ?? []);
    const isReported = (file: string): boolean =>
      reports.some(({ facts }) => facts !== null && reportedNames(facts).has(baseName(file)));
    const wanted = all.filter(({ file, status }) => status !== 'A' && (languageOf(file) !== null || isReported(file)));
    this.loadBlobs([...new Set(wanted.map(({ oldBlob }) => oldBlob))]);
    const untracked = all.some(({ status }) => status === 'D')
      ? (this.git.list('ls-files', '-z', '--others', '--exclude-standard') ?? [])
      : [];
    const changes = new Map<string, ChangesSinceCommit>();
    for (const [commit, list] of differences) {
      if (list === null) continue;
      const having = (letter: string): string[] => list.flatMap(({ file, status }) => (status === letter ? file : []));
      changes.set(commit, {
        texts: new Map(list.map(({ file, oldBlob }) => [file, this.blobs.get(oldBlob) ?? null])),
        deleted: having('D'),
        added: [...having('A'), ...untracked],
      });
    }
    return changes;
  }

  /** A text stays the same object from one call to the next, so that what was worked out from it stays good. */
  private loadBlobs(ids: readonly string[]): void {
    const missing = ids.filter((id) => !this.blobs.has(id));
    const read = missing.length === 0 ? [] : [...this.git.blobs(missing)];
    const wanted = new Set(ids);
    this.blobs = new Map([
      ...[...this.blobs].filter(([id]) => wanted.has(id)),
      ...read.map(([id, text]) => [id, new SourceText(text)] as const),
    ]);
  }
}

const reportedNames = onceForEach(
  (facts: Facts) =>
    new Set(facts.kind === 'tests' ? [] : facts.files.map(({ path }) => baseName(path.replaceAll('\\', '/')))),
);
