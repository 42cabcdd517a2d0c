import { dirname, join } from 'node:path';
import { type KnownStep, runNews } from '../../analysis/runs/run-news';
import { type ShardExport, shardFaults } from '../../analysis/runs/shards';
import { leadKind, type StandingStep, standingSteps } from '../../analysis/runs/standing';
import { baseName, isWithin, joinPath } from '../../base/paths';
import type { Policy } from '../../config/policy';
import { stampName } from '../../formats/places';
import { noRunNews, recordsFolder, type RunNews, type Stamp } from '../../model/stamp';
import { statOf } from '../disk/listing';
import type { Wanted } from '../disk/report-store';
import type { DiskFiles } from '../disk/disk-files';
import { foldersUpFrom, type Root } from '../disk/root';
import { lastPull } from '../results/pulled';
import { isSource } from './digests';
import { type RunPlace, runPlaces, StampFiles } from './stamp-files';
import { StampedReports } from './stamped-reports';
import { anyContent, hasSeen, type TreeDigests } from './tree';

/** A step whose reports are to be read. */
type Found = StandingStep & FoundRun;

interface FoundRun {
  readonly stamp: Stamp;
  /** The absolute folder of its stamp. */
  readonly folder: string;
  /**
   * Null for a local run. For an export, the path of its stamp, and that file's entry if it was itself named or
   * discovered.
   */
  readonly exported: { readonly path: string; readonly as: Wanted | undefined } | null;
  /** The folder of the project that its tree is about. */
  readonly below: string;
}

/** What the records need to know of the project that they are about. */
interface RecordedProject {
  readonly root: Root;
  readonly files: DiskFiles;
  readonly digests: TreeDigests;
  readonly tracked: readonly string[];
  readonly usesPulled: boolean;
  readonly options: { readonly artifacts?: readonly string[] };
}

/** Adds the runs of this folder to the reports that were found, and checks exported ones against their stamps. */
export class RecordedRuns {
  news: RunNews = noRunNews;
  /**
   * The CI jobs that sent an export. A job with nothing to mutate sends only a stamp, so the reports would not show it.
   */
  jobs: readonly string[] = [];
  /** The ids of this folder's steps that have passed on today's files, and were asked to measure coverage. */
  current: ReadonlySet<string> = new Set();
  /** The folders of runs, and the file in each that changes with them. Both are absolute. */
  watched: readonly { readonly path: string; readonly signalPath: string }[] = [];
  private readonly stamps = new StampFiles();
  /** The runs found by the last `apply` that tested a change against a base. One with nothing to test has no steps. */
  private ofChanges: FoundRun[] = [];
  private shards: ShardExport[] = [];
  private readonly reports: StampedReports;

  constructor(private readonly project: RecordedProject) {
    this.reports = new StampedReports(project.root, (file) => project.files.listing.listed.has(file));
  }

  /** The same reports with their stamps. A stamp among them is replaced by all the reports that it names. */
  async apply(wanted: readonly Wanted[], policy: Policy): Promise<Wanted[]> {
    const { root, options } = this.project;
    const byPath = new Map(wanted.filter((one) => !isStampFile(one)).map((one) => [one.path, one]));
    const blockers: string[] = [];
    // Reports that are named on the command line are all that is judged.
    const places = options.artifacts === undefined ? this.placesToBelieve(policy, blockers) : [];
    const origins = new Set(places.map(({ folders }) => folders.origin()));
    [this.ofChanges, this.shards] = [[], []];
    const found = [
      ...(await this.localSteps(places, blockers)),
      ...this.exportedSteps(wanted, policy, origins, byPath),
    ];
    blockers.push(...shardFaults(this.shards));
    if (found.length + byPath.size + blockers.length === 0) found.push(...this.pulledSteps());
    this.stamps.forgetUnused();
    const changes = await this.changedFiles([...found, ...this.ofChanges]);
    const known: KnownStep[] = [];
    for (const one of found) {
      const { stamp, step, folder, exported } = one;
      const changedFiles = changes.get(stamp) ?? [];
      const paths: string[] = [];
      for (const report of one.reports) {
        const path = root.nameOf(join(folder, report.path));
        const isOutdated = changedFiles.length > 0;
        const stamped = await this.reports.check({
          stamp,
          step,
          report,
          folder,
          isOutdated,
          isLocal: exported === null,
        });
        const base =
          byPath.get(path) ?? (exported === null ? ownReport : exported.as && { ...exported.as, named: false });
        // The file that a copy was made of says the same, so only the copy is read.
        if (report.source && (await this.reports.isUnchanged(report.source))) byPath.delete(report.source.path);
        if (base === undefined) continue;
        const ignored = !options.artifacts && policy.ignores(exported === null ? (report.source?.path ?? '\0') : path);
        const job = stamp.job ?? (base.job === '' || base.job === exported?.path ? path : base.job);
        const required = base.required || stamped.trouble !== null;
        byPath.set(path, { ...base, path, job, required, ignored, ...(!ignored && { stamped }) });
        paths.push(path);
      }
      const decides = one.decides && (exported === null || exported.as !== undefined || paths.length > 0);
      known.push({ ...one, decides, exportedAs: exported?.path ?? null, changedFiles, paths });
    }
    const measures = ({ stamp, step }: KnownStep): boolean =>
      [...(stamp.whole?.kinds ?? []), ...step.kinds].includes('coverage');
    const passed = known.filter(
      (one) => one.decides && one.exportedAs === null && one.step.outcome === 'done' && measures(one),
    );
    this.current = new Set(passed.flatMap(({ step, changedFiles }) => (changedFiles.length === 0 ? step.id : [])));
    const news = runNews(known, root.scope);
    const provedSince = this.ofChanges.flatMap(({ stamp }) => {
      const isDone = stamp.state === 'complete' && stamp.steps.every(({ outcome }) => outcome === 'done');
      return (isDone && changes.get(stamp)?.length === 0 && stamp.base) || [];
    });
    const fresh = { ...news, blockers: [...blockers, ...news.blockers], provedSince };
    if (JSON.stringify(fresh) !== JSON.stringify(this.news)) this.news = fresh;
    return [...byPath.values()];
  }

  /** Leaves out run folders that git tracks, since anyone can commit a record that says that the tests passed. */
  private placesToBelieve(policy: Policy, blockers: string[]): RunPlace[] {
    const all = runPlaces(this.project.root, policy.configuredFolders);
    this.watched = all.map(({ folders }) => folders);
    return all.filter(({ below, above }) => {
      const folder = joinPath(below, recordsFolder);
      if (above !== '' || !this.project.tracked.some((file) => isWithin(folder, file))) return true;
      blockers.push(`git tracks files in ${folder}, so no run in it is believed. Run: git rm -r --cached ${folder}`);
      this.project.digests.forget();
      return false;
    });
  }

  private async localSteps(places: readonly RunPlace[], blockers: string[]): Promise<Found[]> {
    const homes = new Map<Stamp, FoundRun>();
    for (const place of places) {
      for (const folder of place.folders.ids().map((id) => place.folders.folderOf(id))) {
        const stamp = this.stamps.in(folder, place);
        if (typeof stamp !== 'string') homes.set(stamp, { stamp, folder, exported: null, below: place.below });
        // A run's folder is made just before its stamp, and removed just after it.
        else if (statOf(join(folder, stampName)) !== null)
          blockers.push(`${this.project.root.nameOf(join(folder, stampName))}: ${stamp}`);
      }
    }
    this.ofChanges.push(...[...homes.values()].filter(({ stamp }) => stamp.base && !stamp.shard));
    const standing = standingSteps([...homes.keys()]);
    const isDisturbed = standing.some(({ step }) => step.outcome === 'pending');
    const found: Found[] = [];
    for (const one of standing)
      if (isDisturbed || !(await this.wasRepeatedByHand(one)))
        found.push({ ...one, ...(homes.get(one.stamp) as FoundRun) });
    return found;
  }

  /** Pulled coverage stands in only while this checkout has no report of its own. */
  private pulledSteps(): Found[] {
    const { root, usesPulled } = this.project;
    const folder = usesPulled ? lastPull(root.realPath) : null;
    const stamp = folder === null ? '' : this.stamps.in(folder);
    if (folder === null || typeof stamp === 'string') return [];
    const exported = { path: root.nameOf(join(folder, stampName)), as: ownReport };
    return allStepsOf({ stamp, folder, exported, below: '' });
  }

  /**
   * Whether the tool has rewritten its reports outside `unproven run` since this step, which supersedes the step's
   * copies.
   */
  private async wasRepeatedByHand({ step, reports }: StandingStep): Promise<boolean> {
    const { root } = this.project;
    if (step.reports.some(({ source }) => source === undefined)) return false;
    for (const { source, kind } of reports) {
      const isThere = source !== undefined && statOf(root.absolute(source.path)) !== null;
      if (isThere && kind === leadKind(step) && !(await this.reports.isUnchanged(source))) return true;
    }
    return false;
  }

  /** The stamps that were named or found, and those in the folders above the reports that were. */
  private exportedSteps(
    wanted: readonly Wanted[],
    { ignores }: Policy,
    origins: ReadonlySet<string | null>,
    byPath: Map<string, Wanted>,
  ): Found[] {
    const { root } = this.project;
    const stampFiles = new Map(wanted.filter(isStampFile).map((one) => [one.path, one]));
    const folders = new Set(wanted.flatMap(({ path, ignored }) => (ignored ? [] : dirname(root.absolute(path)))));
    const aboveRoot = foldersUpFrom(root.path).slice(1);
    const jobs: string[] = [];
    const found = [...new Set([...folders].flatMap(foldersUpFrom))].sort().flatMap((folder): Found[] => {
      const path = root.nameOf(join(folder, stampName));
      const as = stampFiles.get(path);
      // A stamp above the root that nobody named may be another project's.
      if (as === undefined && (ignores(path) || statOf(root.absolute(path)) === null || aboveRoot.includes(folder)))
        return [];
      const stamp = this.stamps.in(folder);
      if (typeof stamp === 'string') {
        byPath.set(path, { ...ownReport, ...as, path, job: path, trouble: stamp });
        return [];
      }
      // What was exported from this very folder is a copy of a run that is still here, or that a later one has replaced.
      if (origins.has(stamp.origin)) {
        for (const report of stamp.steps.flatMap(({ reports }) => reports))
          for (const file of Object.keys(report.digests)) byPath.delete(root.nameOf(join(folder, file)));
        return [];
      }
      if (as !== undefined && stamp.job !== null) jobs.push(stamp.job);
      const run = { stamp, folder, exported: { path, as }, below: '' };
      if (stamp.base) this.ofChanges.push(run);
      if (stamp.shard) this.shards.push({ stamp, shard: stamp.shard, path });
      return allStepsOf(run);
    });
    this.jobs = jobs;
    return found;
  }

  /** For each run, the files that differ today from what it saw. */
  private async changedFiles(found: readonly FoundRun[]): Promise<Map<Stamp, string[]>> {
    const runs = [...new Map(found.filter(({ stamp }) => !stamp.onlySources).map((one) => [one.stamp, one])).values()];
    if (runs.length === 0) return new Map();
    const { project } = this;
    const files = await project.digests.files(() => project.files.all().filter(isSource));
    const recorded = runs.flatMap(({ stamp }) => Object.keys({ ...stamp.tree, ...stamp.rewritten }));
    const all = [...new Set([...files.keys(), ...recorded])];
    const { digests } = await project.digests.of(all);
    const leftByTests = new Set(
      runs.flatMap(({ stamp }) => Object.keys(stamp.rewritten).filter((file) => stamp.rewritten[file] === anyContent)),
    );
    return new Map(
      runs.map(({ stamp, exported, below, folder }) => {
        const download = project.root.relative(folder) || '\0';
        const isAdded = (file: string): boolean =>
          files.has(file) &&
          isWithin(below, file) &&
          (exported === null || files.get(file) === true || (isSource(file) && !isWithin(download, file)));
        const counts = (file: string): boolean =>
          !leftByTests.has(file) && (Object.hasOwn(stamp.tree, file) || isAdded(file));
        return [stamp, all.filter((file) => !hasSeen(stamp, file, digests.get(file) ?? null) && counts(file))];
      }),
    );
  }
}

const ownReport: Wanted = { path: '', job: '', named: false, given: false, required: true, ignored: false };

/** No later run replaces a step of an export or a pull. */
function allStepsOf(run: FoundRun): Found[] {
  return run.stamp.steps.map((step) => ({ ...run, step, reports: step.reports, decides: true }));
}

function isStampFile({ path, ignored }: Wanted): boolean {
  return baseName(path) === stampName && !ignored;
}
