import { Analysis } from '../analysis/analysis';
import type { Reviews } from '../analysis/file-analysis';
import type { Changes } from '../analysis/gate/changed-lines';
import { judge, type Verdict } from '../analysis/gate/verdict';
import { Memo } from '../analysis/memo';
import { eachInTurns } from '../analysis/pause';
import { type Placement, placeReports, type Surroundings } from '../analysis/placement';
import { type Policy, policyFiles, readPolicy } from '../analysis/policy/policy';
import { normalisePath } from '../locate/paths';
import type { Finding } from '../model/finding';
import type { Report } from '../model/report';
import { listFiles, ReviewedLists } from '../reviews/reviewed-lists';
import { Suppressions } from '../tools/suppressions';
import { discover, type Tree } from './discovery';
import { DiskFiles } from './disk-files';
import { Git } from './git';
import { changesSince } from './git-changes';
import { createSyntax } from './grammars';
import { Past } from './past';
import { pauseEvery } from './pauses';
import { type LoadWatcher, ReportStore } from './report-store';
import { Root } from './root';
import { wantedReports } from './wanted-reports';

export interface ProjectOptions {
  /** Absolute paths, folders or globs that replace discovery. */
  readonly artifacts?: readonly string[];
  /** Read no report at all. */
  readonly scanOnly?: boolean;
  /** For an editor: work in short turns, and bear with reports that are being written. */
  readonly live?: boolean;
}

/** One opened folder: its files, reports and past, and the analysis of them as they now stand. */
export class Project {
  readonly root: Root;
  readonly files: DiskFiles;
  readonly git: Git;
  readonly past: Past;
  readonly store: ReportStore;
  readonly surroundings: Surroundings;
  /** The CI job whose allow-list entries apply, and the components that it must have. */
  job: string | null = null;
  required: readonly string[] = [];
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
    this.files = new DiskFiles(this.root, this.git);
    this.past = new Past(this.root, this.files, this.git);
    this.store = new ReportStore(this.root, pause, options.live === true);
    const rootPaths = [...new Set([this.root.path, this.root.realPath].map(normalisePath))];
    const oneRun = options.artifacts !== undefined;
    this.surroundings = {
      files: this.files,
      syntax: createSyntax(),
      history: this.past,
      rootPaths,
      scope: this.root.scope,
      oneRun,
      pause,
    };
  }

  /** Walks the folder again, and reads the files and reports that have changed. */
  async refresh(watcher?: LoadWatcher): Promise<void> {
    const { pause } = this.surroundings;
    this.tree = await discover(this.root, this.git, () => {
      watcher?.onProgress('Looking for reports', 0);
      return pause();
    });
    this.files.setListing(this.tree.files);
    await eachInTurns(this.files.known(), pause, (file) => this.files.recheck(file));
    await this.refreshReports(watcher);
  }

  /** As `refresh`, when no file has come or gone. */
  async refreshReports(watcher?: LoadWatcher): Promise<void> {
    this.past.refresh();
    this.diskState = {};
    const policy = await this.policy();
    const { artifacts, scanOnly = false } = this.options;
    const wanted = scanOnly ? null : wantedReports(this.root, artifacts, policy, this.tree.candidates);
    const unlistable = this.tree.unlistable.filter(({ folder }) => !policy.ignores(folder));
    this.files.setUnlistable([...unlistable, ...(wanted?.unlistable ?? [])]);
    if (wanted === null) return;
    this.namedFolders = wanted.namedFolders;
    await this.store.load(wanted.reports, watcher);
    this.past.gather(this.store.reports);
  }

  /** Makes the next refresh read every report, and work out all that follows from them, afresh. */
  forget(): void {
    this.store.forget();
    this.epoch = {};
  }

  /** `from` may be a folder. */
  recordRename(from: string, to: string): void {
    this.past.recordRename(from, to);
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
    const inputs = [policy, files.layout, files.savedVersion, this.past.state, this.epoch, ...reports];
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
    options: { readonly strict?: boolean; readonly changedSince?: string | null } = {},
    onProgress?: (done: number, total: number) => void,
  ): Promise<Verdict> {
    const { strict = false, changedSince = null } = options;
    const analysis = await this.analysis();
    const evidence = await analysis.evidence(onProgress);
    const { pause } = this.surroundings;
    await this.past.save(pause);
    const scanOnly = this.options.scanOnly === true;
    const changes = this.changes(changedSince);
    return await judge(evidence, analysis.policy, this.files, { strict, scanOnly, changes, pause });
  }

  changes(ref: string | null): Changes | { readonly error: string } | null {
    if (ref === null) return null;
    return this.gitChanges.get('', [ref, this.diskState, this.git.trusted], () =>
      changesSince(ref, this.git, this.files),
    );
  }

  /** What to prefill in an allow-list entry: from existing entries, CODEOWNERS, and then git. */
  suggestFor({ skip, file }: Finding, analysis: Analysis): { readonly owner: string; readonly runsForReal: string } {
    const known = skip === undefined ? null : analysis.reviews.lists.suggest(skip, file);
    return {
      owner: known?.owner ?? this.git.line('config', 'user.name') ?? userName(),
      runsForReal: known?.runsForReal ?? 'none',
    };
  }

  /** Differs whenever a file's text does, or the cause of its having none. */
  private stateOf(file: string): unknown {
    return this.files.text(file) ?? this.files.whyUnreadable(file);
  }

  private currentReviews(policy: Policy): Reviews {
    const { files, job, required } = this;
    const { syntax } = this.surroundings;
    const toolConfigs = this.namesOfToolConfigs.get('', [files.layout], () =>
      new Suppressions({ files, syntax }).configFiles(),
    );
    const kills = this.past.killInputs;
    const today = new Date().toISOString().slice(0, 10);
    const { configuredFolders, unapplied } = policy;
    const texts = [...listFiles(configuredFolders), ...toolConfigs, ...kills.files].map((file) => this.stateOf(file));
    return this.reviews.get('', [policy, job, required.join('\n'), today, kills.stamp, ...texts], () => ({
      lists: new ReviewedLists({ files, syntax, job, required, today, configuredFolders, unapplied }),
      suppressions: new Suppressions({ files, syntax }),
    }));
  }
}

function userName(): string {
  return process.env.USER ?? process.env.USERNAME ?? 'maintainers';
}
