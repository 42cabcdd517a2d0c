import { Analysis } from '../analysis/analysis';
import type { Reviews } from '../analysis/file-analysis';
import { type Changes, onChangedLines } from '../analysis/gate/changed-lines';
import { judge, type Verdict } from '../analysis/gate/verdict';
import { type Placement, placeReports } from '../analysis/placement/placement';
import type { Surroundings } from '../analysis/surroundings';
import { Memo } from '../base/memo';
import { normalisePath } from '../base/paths';
import { eachInTurns } from '../base/pause';
import type { Policy } from '../config/policy';
import { policyFiles, readPolicy } from '../config/read-policy';
import type { Finding } from '../model/finding';
import type { Report } from '../model/report';
import { listFiles, ReviewedLists } from '../reviews/reviewed-lists';
import { Suppressions } from '../tools/suppressions';
import { discover, type Tree } from './discovery/discovery';
import { wantedReports } from './discovery/wanted-reports';
import { DiskFiles } from './disk/disk-files';
import { createSyntax } from './disk/grammars';
import { type LoadWatcher, ReportStore } from './disk/report-store';
import { Root } from './disk/root';
import { DiskHistory } from './history/disk-history';
import { Git } from './history/git';
import { changesSince } from './history/git-changes';
import { pauseEvery } from './process/pauses';

export interface ProjectOptions {
  /** Absolute paths, folders or globs that replace discovery. */
  readonly artifacts?: readonly string[];
  /** Read no report at all. */
  readonly scanOnly?: boolean;
  /** For an editor: work in short turns, and bear with reports that are being written. */
  readonly live?: boolean;
}

/** What the user may change while a project is open. */
export interface ProjectSettings {
  /** The CI job whose allow-list entries apply, and the components that it must have. */
  readonly job: string | null;
  readonly required: readonly string[];
  /** Keep only findings on lines changed since the merge base with this ref; `''` picks the default branch. */
  readonly changedSince: string | null;
  /** False in Restricted Mode, where no program may run, not even git. */
  readonly trusted: boolean;
}

/** One opened folder: its files, reports and history, and the analysis of them as they now stand. */
export class Project {
  readonly root: Root;
  readonly files: DiskFiles;
  readonly git: Git;
  readonly history: DiskHistory;
  readonly store: ReportStore;
  readonly surroundings: Surroundings;
  settings: ProjectSettings = { job: null, required: [], changedSince: null, trusted: true };
  tree: Tree = { files: [], candidates: [], toolFolders: [], otherFolders: [], unlistable: [] };
  /** Absolute folders that `artifacts` patterns look in. */
  namedFolders: readonly string[] = [];
  private readonly namesOfPolicyFiles = new Memo<readonly string[]>();
  private readonly namesOfToolConfigs = new Memo<readonly string[]>();
  private readonly policies = new Memo<Promise<Policy>>();
  private readonly placements = new Memo<Promise<Placement>>();
  private readonly reviews = new Memo<Reviews>();
  private readonly analyses = new Memo<Analysis>();
  private readonly gitChanges = new Memo<Changes | { readonly error: string }>();
  private latest: Analysis | undefined;
  private epoch = {};
  private diskState = {};

  constructor(
    folder: string,
    private readonly options: ProjectOptions = {},
  ) {
    const pause = pauseEvery(options.live === true ? 2 : 100);
    this.root = new Root(folder);
    this.git = new Git(this.root);
    this.files = new DiskFiles(this.root);
    this.history = new DiskHistory(this.root, this.files, this.git);
    this.store = new ReportStore(this.root, pause, options.live === true);
    const rootPaths = [...new Set([this.root.path, this.root.realPath].map(normalisePath))];
    const oneRun = options.artifacts !== undefined;
    this.surroundings = {
      files: this.files,
      syntax: createSyntax(),
      history: this.history,
      rootPaths,
      scope: this.root.scope,
      oneRun,
      pause,
    };
  }

  /** Where the root lies in its repository. */
  get repositoryPrefix(): string {
    return this.git.prefix;
  }

  configure(settings: Partial<ProjectSettings>): void {
    this.settings = { ...this.settings, ...settings };
    this.git.trusted = this.settings.trusted;
  }

  /** Walks the folder again, and reads the files and reports that have changed. */
  async refresh(watcher?: LoadWatcher): Promise<void> {
    const { pause } = this.surroundings;
    const tracked = { prefix: this.git.prefix, files: this.git.list('ls-files', '-z') ?? [] };
    this.tree = await discover(this.root, tracked, () => {
      watcher?.onProgress('Looking for reports', 0);
      return pause();
    });
    this.files.setListing(this.tree.files, tracked);
    await eachInTurns(this.files.known(), pause, (file) => this.files.recheck(file));
    await this.refreshReports(watcher);
  }

  /** As `refresh`, when no file has come or gone. */
  async refreshReports(watcher?: LoadWatcher): Promise<void> {
    this.history.refresh();
    this.diskState = {};
    const policy = await this.policy();
    const { artifacts, scanOnly = false } = this.options;
    const wanted = scanOnly ? null : wantedReports(this.root, artifacts, policy, this.tree.candidates);
    const unlistable = this.tree.unlistable.filter(({ folder }) => !policy.ignores(folder));
    this.files.setUnlistable([...unlistable, ...(wanted?.unlistable ?? [])]);
    if (wanted === null) return;
    this.namedFolders = wanted.namedFolders;
    await this.store.load(wanted.reports, watcher);
    this.history.gather(this.store.reports);
  }

  /** Makes the next refresh read every report, and work out all that follows from them, afresh. */
  forget(): void {
    this.store.forget();
    this.epoch = {};
  }

  /** `from` may be a folder. */
  recordRename(from: string, to: string): void {
    this.history.recordRename(from, to);
    this.files.layout = {};
  }

  policy(): Promise<Policy> {
    const names = this.namesOfPolicyFiles.get('', [this.files.layout], () => policyFiles(this.files));
    return this.policies.get('', [names.join('\n'), ...names.map((file) => this.stateOf(file))], () =>
      readPolicy(this.files),
    );
  }

  /** The same object until a report, the policy or a review changes. Typing in a source file changes none of them. */
  async analysis(reports: readonly Report[] = this.store.reports): Promise<Analysis> {
    const { files, surroundings } = this;
    const policy = await this.policy();
    const inputs = [policy, files.layout, files.savedVersion, this.history.state, this.epoch, ...reports];
    const placement = await this.placements.get('', inputs, () =>
      placeReports(reports, policy, files.layout, surroundings, this.latest?.placement),
    );
    const reviews = this.currentReviews(policy);
    this.latest = this.analyses.get(
      '',
      [placement, reviews],
      () => new Analysis(surroundings, placement, policy, reviews, this.latest),
    );
    return this.latest;
  }

  /** Judges the whole folder, and stores the snapshots that doing so took. */
  async verdict(
    options: { readonly strict?: boolean } = {},
    onProgress?: (done: number, total: number) => void,
  ): Promise<Verdict> {
    const { strict = false } = options;
    const analysis = await this.analysis();
    const evidence = await analysis.evidence(onProgress);
    const { pause } = this.surroundings;
    await this.history.save(pause);
    const scanOnly = this.options.scanOnly === true;
    const changes = this.changes();
    return await judge(evidence, analysis.policy, this.files, { strict, scanOnly, changes, pause });
  }

  /** Those of one file's findings that the changed-lines filter keeps. */
  async kept(findings: readonly Finding[]): Promise<readonly Finding[]> {
    const changes = this.changes();
    return changes === null || 'error' in changes ? findings : onChangedLines(findings, changes, this.files);
  }

  private changes(): Changes | { readonly error: string } | null {
    const ref = this.settings.changedSince;
    if (ref === null) return null;
    return this.gitChanges.get('', [ref, this.diskState, this.git.trusted], () =>
      changesSince(ref, this.git, this.files),
    );
  }

  async userName(): Promise<string> {
    return this.git.line('config', 'user.name') ?? process.env.USER ?? process.env.USERNAME ?? 'maintainers';
  }

  /** Differs whenever a file's text does, or the cause of its having none. */
  private stateOf(file: string): unknown {
    return this.files.text(file) ?? this.files.whyUnreadable(file);
  }

  private currentReviews(policy: Policy): Reviews {
    const { files } = this;
    const { job, required } = this.settings;
    const { syntax } = this.surroundings;
    const toolConfigs = this.namesOfToolConfigs.get('', [files.layout], () =>
      new Suppressions({ files, syntax }).configFiles(),
    );
    const kills = this.history.killInputs;
    const today = new Date().toISOString().slice(0, 10);
    const { configuredFolders, unapplied } = policy;
    const texts = [...listFiles(configuredFolders), ...toolConfigs, ...kills.files].map((file) => this.stateOf(file));
    return this.reviews.get('', [policy, job, required.join('\n'), today, kills.stamp, ...texts], () => ({
      lists: new ReviewedLists({ files, syntax, job, required, today, configuredFolders, unapplied }),
      suppressions: new Suppressions({ files, syntax }),
    }));
  }
}
