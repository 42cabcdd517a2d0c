import { closeSync, openSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { standingSteps } from '../../analysis/runs/standing';
import { ancestorsOf, baseName, folderOf } from '../../base/paths';
import type { LeftOut, Step } from '../../model/run';
import { type Stamp, type StampedStep, stampVersion } from '../../model/stamp';
import { toolchains } from '../../toolchains/registry';
import { listAllFiles } from '../discovery/discovery';
import { entriesOf, statOf } from '../disk/listing';
import type { Project } from '../project';
import { isSource } from './digests';
import { Export } from './export';
import { readStamp } from './read-stamp';
import { removeQuietly, RunFolders } from './run-folders';
import { anyContent, TreeDigests, type TreeFiles, unknownContent } from './tree';

export interface RunStart
  extends Pick<Stamp, 'id' | 'job' | 'whole' | 'request' | 'base' | 'shard' | 'steps' | 'leftOut'> {
  /** The absolute folder of `--out`. */
  readonly out?: string;
}

/** A stretch of time in which a step was building, and its tests had not begun. */
export type Building = readonly [from: number, to: number];

const lockFiles = new Set(toolchains.flatMap((toolchain) => toolchain.lockFiles ?? []));

/** Writes the record of one run. It is on the disk before the first command starts, and is whole at every moment. */
export class RunRecord {
  readonly folder: string;
  readonly logPath: string;
  private readonly logFile: number;
  private readonly building: Building[] = [];

  private constructor(
    private readonly project: Project,
    private readonly folders: RunFolders,
    private readonly digests: TreeDigests,
    private readonly files: TreeFiles,
    private stamp: Stamp,
    private readonly exported: Export | null,
  ) {
    this.folder = folders.folderOf(stamp.id);
    this.logPath = join(this.folder, 'output.log');
    this.logFile = openSync(this.logPath, 'a');
  }

  static async begin(project: Project, { out, ...start }: RunStart): Promise<RunRecord> {
    const { root, git } = project;
    const digests = new TreeDigests(project);
    const [files, commit = null] = await Promise.all([digests.files(() => project.files.all()), git?.commitOf('HEAD')]);
    const { digests: tree, changedAt } = await digests.of(files.keys());
    // A folder's time tells of the files that were deleted from it.
    const parents = new Set([...new Set([...tree.keys()].map(folderOf))].flatMap(ancestorsOf));
    const times = [...changedAt.values(), ...[...parents].map((folder) => statOf(root.absolute(folder))?.mtimeMs ?? 0)];
    const folders = new RunFolders(root.realPath);
    const stamp: Stamp = {
      version: stampVersion,
      ...start,
      origin: folders.create(start.id),
      commit,
      startedAt: new Date().toISOString(),
      state: 'running',
      treeSince: new Date(times.reduce((a, b) => Math.max(a, b), 0)).toISOString(),
      rewritten: {},
      tree: Object.fromEntries(tree),
    };
    const record = new RunRecord(
      project,
      folders,
      digests,
      files,
      stamp,
      out === undefined ? null : new Export(root, out, stamp, files),
    );
    record.save({});
    return record;
  }

  log(line: string): void {
    writeSync(this.logFile, `${line}\n`);
  }

  /** Puts what came of a step in the place of the planned one. */
  endStep(id: string, ended: readonly StampedStep[], building: readonly Building[]): void {
    this.building.push(...building);
    this.save({ steps: this.stamp.steps.flatMap((step) => (step.id === id ? ended : step)) });
  }

  async end(state: 'complete' | 'cancelled', leftOut: readonly LeftOut[]): Promise<void> {
    closeSync(this.logFile);
    this.save({ state, leftOut, rewritten: await this.rewritten() });
    this.digests.remember(this.files);
    this.removeReplaced();
  }

  /** Removes the sandboxes of this run's tool, and those that killed runs left in that package. */
  removeSandboxes({ folder, sandbox }: Step): void {
    if (sandbox === undefined) return;
    const [home, prefix] = [this.project.root.absolute(folder), sandbox.replace(this.stamp.id, '')];
    for (const { name } of entriesOf(home)) {
      const id = name.startsWith(prefix) ? name.slice(prefix.length) : '';
      if (name === sandbox || (/^\w+-\d+-\w+$/.test(id) && !RunFolders.hasProcess(id))) removeQuietly(join(home, name));
    }
  }

  private save(change: Partial<Stamp>): void {
    this.stamp = { ...this.stamp, ...change };
    this.folders.write(this.stamp);
    this.exported?.write(this.stamp, this.folder);
  }

  /** What the run itself wrote: its build before the tests began, its lock files, and the files that its tests leave. */
  private async rewritten(): Promise<Stamp['rewritten']> {
    const { tree } = this.stamp;
    // Where there is no git to ask, the folder is walked again to find what the run has added.
    const files = await this.digests.files(() => listAllFiles(this.project.root, this.project.tracked));
    const { digests, changedAt } = await this.digests.of(files.keys());
    const rewritten: Record<string, string | null> = {};
    for (const file of new Set([...Object.keys(tree), ...digests.keys()])) {
      const digest = digests.get(file) ?? null;
      if (digest === (Object.hasOwn(tree, file) ? tree[file] : null)) continue;
      const at = changedAt.get(file) ?? 0;
      const isBuilt = lockFiles.has(baseName(file)) || this.building.some(([from, to]) => from <= at && at <= to);
      if (isBuilt) rewritten[file] = digest;
      else if (isSource(file) && Object.hasOwn(tree, file)) rewritten[file] = unknownContent;
      else if (this.files.get(file) !== true && !isSource(file)) rewritten[file] = anyContent;
    }
    return rewritten;
  }

  /**
   * Deletes each older run whose removal changes no standing step: it is fully superseded, and hides no still older
   * run.
   */
  private removeReplaced(): void {
    const { folders } = this;
    const read = folders.ids().map((id) => ({ id, stamp: readStamp(folders.folderOf(id)) }));
    let stamps = read.flatMap(({ stamp }) => (typeof stamp === 'string' ? [] : stamp));
    const standing = (some: readonly Stamp[]): string =>
      JSON.stringify(
        standingSteps(some).map(({ stamp, step, decides, reports }) => [stamp.id, step.id, decides, reports.length]),
      );
    const before = standing(stamps);
    for (const { id, stamp } of read.sort((a, b) => (a.id < b.id ? -1 : 1))) {
      const mayBeGoing = typeof stamp === 'string' || stamp.state === 'running';
      const others = stamps.filter((other) => other !== stamp);
      if (id === this.stamp.id || (mayBeGoing && RunFolders.hasProcess(id)) || standing(others) !== before) continue;
      folders.remove(id);
      stamps = others;
    }
  }
}
