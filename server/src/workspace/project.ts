import { Analysis } from '../analysis/analysis';
import type { Reviews } from '../analysis/file-analysis';
import { onChangedLines } from '../analysis/gate/changed-lines';
import type { FloorAtBase } from '../analysis/gate/floors';
import { asLastProved } from '../analysis/gate/merge-base';
import { missingJobs } from '../analysis/gate/required-jobs';
import { withRunNews } from '../analysis/gate/run-findings';
import { type GateOptions, judge, type Verdict } from '../analysis/gate/verdict';
import type { KeptResults } from '../analysis/mutants/stored-mutants';
import { type ReportPlacer, reportPlacer } from '../analysis/placement/placed-report';
import { type Placement, placeReports } from '../analysis/placement/placement';
import { withWeakenings } from '../analysis/weakening/weakenings';
import { remembered } from '../base/collections';
import { derived, type Read } from '../base/memo';
import { normalisePath } from '../base/paths';
import { eachInTurns, type Pause } from '../base/pause';
import type { Policy } from '../config/policy';
import { readPolicy } from '../config/read-policy';
import type { Syntax } from '../languages/syntax';
import type { Finding } from '../model/finding';
import type { History, Report } from '../model/report';
import type { Suite } from '../results/suite';
import { listFiles, ReviewedLists } from '../reviews/reviewed-lists';
import { Suppressions } from '../mutators/suppressions';
import { discover, type Tree } from './discovery/discovery';
import { wantedReports } from './discovery/wanted-reports';
import { DiskFiles } from './disk/disk-files';
import { type LoadWatcher, ReportStore } from './disk/report-store';
import { Root } from './disk/root';
import { DiskHistory } from './history/disk-history';
import { Git } from './history/git';
import { type ChangesOrError, changesSince } from './history/git-changes';
import { type Outlines, outlinesOf } from './outlines/outlines';
import { pauseEvery } from './process/pauses';
import { RecordedRuns } from './records/recorded-runs';
import { RunFolders } from './records/run-folders';
import { TreeDigests } from './records/tree';
import { readKeptResults } from './results/kept-results';
import { ResultStore } from './results/result-store';

export interface ProjectOptions {
  /** Absolute paths, folders or globs that replace discovery. */
  readonly artifacts?: readonly string[];
  /** Read no report at all. */
  readonly scanOnly?: boolean;
  /** For an editor: yield to the event loop often, and tolerate reports that are still being written. */
  readonly live?: boolean;
  /** Those of another project of the same folder, so that nothing is parsed twice. */
  readonly outlines?: Outlines;
}

/** What the user may change while a project is open. */
export interface ProjectSettings {
  /** The CI job whose allow-list entries apply, and the components that it must have. */
  readonly job: string | null;
  readonly required: readonly string[];
  /** Keep only findings on lines changed since the merge base with this ref; `''` picks the default branch. */
  readonly changedSince: string | null;
  /** Only this machine's reports are at hand, as for a coding agent, so `[jobs] required` does not apply. */
  readonly oneJob: boolean;
  /** The process outlives one request, so test runners are kept warm for the next. */
  readonly keepsWarm: boolean;
  /** Results from `unproven pull` are left out. */
  readonly withoutPulled: boolean;
  /** False in Restricted Mode, where no program may run, not even git. */
  readonly trusted: boolean;
}

/** One opened folder: its files, reports and history, and the analysis of them as they now stand. */
export class Project {
  readonly root: Root;
  readonly files: DiskFiles;
  readonly history: DiskHistory;
  readonly store: ReportStore;
  readonly runs: RecordedRuns;
  readonly results: ResultStore;
  readonly digests: TreeDigests;
  readonly outlines: Outlines;
  readonly syntax: Syntax;
  readonly pause: Pause;
  settings: ProjectSettings;
  /** The files under the root that git tracks. */
  tracked: readonly string[] = [];
  tree: Tree = { files: [], candidates: [], toolFolders: [], otherFolders: [], unlistable: [] };
  /** Absolute folders that `artifacts` patterns look in. */
  namedFolders: readonly string[] = [];
  /** What git last said has changed since the merge base. Null while all lines are judged. */
  changes: Promise<ChangesOrError | null> | undefined;
  private kept: KeptResults | null = null;
  private readonly policyOf = derived(policyOf);
  private readonly placerOf = derived(placerOf);
  private readonly placementOf = derived(placementOf);
  private readonly reviewsOf = derived(reviewsOf);
  private readonly analysisOf = derived(analysisOf);

  constructor(
    folder: string,
    readonly options: ProjectOptions = {},
  ) {
    // A keystroke and its answer take several turns of the event loop, and wait out the work between each two.
    this.pause = pauseEvery(options.live === true ? 0.5 : 100);
    this.settings = {
      job: null,
      required: [],
      changedSince: null,
      oneJob: false,
      keepsWarm: options.live === true,
      withoutPulled: false,
      trusted: true,
    };
    this.root = new Root(folder);
    this.outlines = options.outlines ?? outlinesOf(this.root.realPath);
    this.syntax = this.outlines.syntax;
    this.files = new DiskFiles(this.root);
    this.history = new DiskHistory(this.root, this.files);
    this.digests = new TreeDigests(this);
    this.results = new ResultStore(this.root.realPath);
    this.runs = new RecordedRuns(this);
    this.store = new ReportStore(this.root, this.pause, options.live === true);
  }

  /** Null in Restricted Mode, since a repository's own settings can make git run programs. */
  get git(): Git | null {
    return this.settings.trusted ? new Git(this.root.realPath) : null;
  }

  /**
   * Pulled results never count when a change is judged, or anyone who can push results could pass the gate with them.
   */
  get usesPulled(): boolean {
    return !this.settings.withoutPulled && this.settings.changedSince === null && this.options.artifacts === undefined;
  }

  configure(settings: Partial<ProjectSettings>): void {
    this.settings = { ...this.settings, ...settings };
    if (this.changes !== undefined) this.askForChanges();
  }

  /** Walks the folder again, and reads the files and reports that have changed. */
  async refresh(watcher?: LoadWatcher): Promise<void> {
    const { root, files, pause } = this;
    const tracked = (await this.git?.list(['ls-files', '-z'])) ?? [];
    this.tracked = tracked;
    this.tree = await discover(root, tracked, () => {
      watcher?.onProgress('Looking for reports', 0);
      return pause();
    });
    files.setListing(this.tree.files, tracked);
    await eachInTurns(files.known(), pause, (file) => files.recheck(file));
    await this.refreshReports(watcher);
  }

  /** As `refresh`, when no file has come or gone. */
  async refreshReports(watcher?: LoadWatcher): Promise<void> {
    this.history.refresh();
    this.askForChanges();
    const policy = await this.policyOf(this.files);
    const { artifacts, scanOnly = false } = this.options;
    const wanted = scanOnly ? null : wantedReports(this.root, artifacts, policy, this.tree.candidates);
    const unlistable = this.tree.unlistable.filter(({ folder }) => !policy.ignores(folder));
    this.files.setUnlistable([...unlistable, ...(wanted?.unlistable ?? [])]);
    if (wanted === null) return;
    this.namedFolders = wanted.namedFolders;
    await this.store.load(await this.runs.apply(wanted.reports, policy), watcher);
    await this.history.gather(this.git, this.store.reports);
    await this.refreshResults();
  }

  /** Takes in the results that have been stored since, and the tests that they rest on. `suite` spares reading those. */
  async refreshResults(suite?: Suite): Promise<void> {
    this.kept = await readKeptResults(this, await this.policyOf(this.files), this.kept, suite);
  }

  /** The same object until a report, the policy or a review changes. Typing in a source file changes none of them. */
  async analysis(reports: readonly Report[] = this.store.reports): Promise<Analysis> {
    const policy = await this.policyOf(this.files);
    const place = this.placerOf({ project: this, policy });
    const placement = await this.placementOf({ project: this, policy, place, reports });
    return this.analysisOf({ placement, reviews: this.reviewsOf({ project: this, policy }), kept: this.kept });
  }

  /** Judges the whole folder, and stores the snapshots and outlines that doing so took. */
  async verdict(
    { strict = false, paths }: Partial<Pick<GateOptions, 'strict' | 'paths'>> = {},
    onProgress?: (done: number, total: number) => void,
  ): Promise<Verdict> {
    const { files, pause } = this;
    const analysis = await this.analysis();
    const found = withRunNews(await analysis.evidence(onProgress), this.runs.news);
    const evidence = await withWeakenings(found, analysis, (await this.changes) ?? null);
    await this.history.save(pause);
    await this.outlines.save();
    const scanOnly = this.options.scanOnly === true;
    // An editor has only this machine's reports, and so has a CI job that judges itself.
    const { oneJob, job } = this.settings;
    const isOneJob = oneJob || this.options.live === true || (job !== null && this.options.artifacts === undefined);
    const jobs =
      scanOnly || isOneJob ? [] : missingJobs(analysis.policy.requiredJobs, analysis.placement.reports, this.runs.jobs);
    const changes = (await this.changes) ?? null;
    // Reports that are named on the command line may measure more, or less, than our run at the merge base did.
    const isComparable = changes !== null && 'commit' in changes && this.options.artifacts === undefined;
    const floorsAtBase = isComparable ? this.floorsAt(changes.commit) : undefined;
    const options = { strict, paths, scanOnly, changes, floorsAtBase, missingJobs: jobs, pause };
    return judge(evidence, analysis.policy, files, options);
  }

  /** Undefined unless `prove` last measured the floors at this commit. */
  floorsAt(commit: string): FloorAtBase[] | undefined {
    return new RunFolders(this.root.realPath).kept('base-floors', commit) as FloorAtBase[] | undefined;
  }

  /** Those of one file's findings that the changed-lines filter keeps. */
  async onChangedLines(findings: readonly Finding[]): Promise<readonly Finding[]> {
    const changes = await this.changes;
    if (!changes || 'error' in changes) return asLastProved(findings);
    return (await onChangedLines([findings], changes, this.files, this.pause)).flat();
  }

  async userName(): Promise<string> {
    return (await this.git?.line('config', 'user.name')) ?? process.env.USER ?? process.env.USERNAME ?? 'maintainers';
  }

  private askForChanges(): void {
    const ref = this.settings.changedSince;
    this.changes = ref === null ? Promise.resolve(null) : changesSince(ref, this.git, this.files, this.changes);
  }
}

interface ProjectAndPolicy {
  readonly project: Project;
  readonly policy: Policy;
}

function policyOf(read: Read<DiskFiles>): Promise<Policy> {
  return readPolicy({
    text: (file) => read((files) => files.text(file)),
    whyUnreadable: (file) => read((files) => files.whyUnreadable(file)),
    nestedNamed: (name) => read((files) => files.listing.nestedNamed(name)),
  });
}

function placerOf(read: Read<ProjectAndPolicy>): ReportPlacer {
  const files = read(({ project }) => project.files);
  const renames = read(({ project }) => project.history.renames);
  const { path, realPath } = read(({ project }) => project.root);
  const rootPaths = [...new Set([path, realPath].map(normalisePath))];
  return reportPlacer(files, renames, { rootPaths, mappings: read(({ policy }) => policy.paths) });
}

async function placementOf(
  read: Read<ProjectAndPolicy & { readonly place: ReportPlacer; readonly reports: readonly Report[] }>,
  previous: Promise<Placement> | undefined,
): Promise<Placement> {
  const { files, syntax, pause, root, options } = read(({ project }) => project);
  read(({ project }) => project.files.listing);
  const clues = read(({ project }) => project.history.clues);
  // Tests are placed in their files' saved texts, so each file that is looked at becomes an input.
  const looked = new Map<string, unknown>();
  const sightingOf: History['sightingOf'] = (report, file) => {
    const sighting = clues.sightingOf(report, file);
    remembered(looked, file, () => read(({ project }) => project.files.saved(file)));
    return sighting;
  };
  const oneRun = options.artifacts !== undefined;
  return placeReports(
    read(({ reports }) => reports),
    read(({ policy }) => policy),
    read(({ place }) => place),
    { files, syntax, pause, history: { ...clues, sightingOf }, scope: root.scope, oneRun },
    await previous?.catch(() => undefined),
  );
}

function reviewsOf(read: Read<ProjectAndPolicy>, previous: Reviews | undefined): Reviews {
  const { files, syntax } = read(({ project }) => project);
  const { configuredFolders, unapplied } = read(({ policy }) => policy);
  const job = read(({ project }) => project.settings.job);
  const required = read(({ project }) => project.settings.required);
  const today = read(() => new Date().toISOString().slice(0, 10));
  const toolConfigs = read(({ project }) => new Suppressions(project).configFiles());
  // Some of these files are only read when a source file is judged, and one can change the result for any other.
  for (const file of [...listFiles(configuredFolders), ...toolConfigs])
    read(({ project }) => project.files.text(file) ?? project.files.whyUnreadable(file));
  const lists = new ReviewedLists(
    { files, syntax, job, required, today, configuredFolders, unapplied },
    previous?.lists,
  );
  return { lists, suppressions: new Suppressions({ files, syntax }) };
}

function analysisOf(
  read: Read<Pick<Analysis, 'placement' | 'reviews' | 'kept'>>,
  previous: Analysis | undefined,
): Analysis {
  const placement = read((sources) => sources.placement);
  const reviews = read((sources) => sources.reviews);
  const kept = read((sources) => sources.kept);
  return new Analysis(placement, reviews, kept, previous);
}
