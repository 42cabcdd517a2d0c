import { resolve } from 'node:path';
import { placeOf } from '../model/findings';
import { type Plan, refusal, type Refusal } from '../model/plan';
import type { SharedFigures } from '../model/shared';
import { statOf } from '../workspace/disk/listing';
import { withWriteLock, writeEdits } from '../workspace/disk/write';
import { Project, type ProjectOptions, type ProjectSettings } from '../workspace/project';
import { pulledFigures } from '../workspace/results/pulled';
import type { Judged } from './judged';

export { closeLabs as stopRunners } from '../runs/trials/lab';

export interface CheckRequest extends Partial<ProjectSettings>, Pick<ProjectOptions, 'outlines'> {
  /** The absolute folder that `folder` and `artifacts` start from. */
  readonly from: string;
  readonly folder: string;
  /** Reports, folders or globs that replace discovery. */
  readonly artifacts: readonly string[];
  readonly scanOnly: boolean;
  readonly strict: boolean;
  /** Null when the work is done. */
  readonly onProgress: (message: string | null) => void;
}

/** A folder that is read on demand, as by a command. Later calls read only what has changed on the disk. */
export class CheckedFolder {
  private constructor(
    readonly project: Project,
    private readonly request: CheckRequest,
  ) {}

  /** Null when there is no such folder. Nothing is read yet. */
  static open(request: CheckRequest): CheckedFolder | null {
    const { from, job = null, required = [], changedSince = null, scanOnly } = request;
    const path = resolve(from, request.folder);
    if (statOf(path)?.isDirectory() !== true) return null;
    // A report's path is taken from the current folder, or failing that from the checked one.
    const artifacts = request.artifacts.map((file) => {
      const [here, there] = [resolve(from, file), resolve(path, file)];
      return statOf(here) === null && statOf(there) !== null ? there : here;
    });
    const project = new Project(path, {
      artifacts: artifacts.length > 0 ? artifacts : undefined,
      scanOnly,
      outlines: request.outlines,
    });
    project.configure({ job, required, changedSince });
    return new CheckedFolder(project, request);
  }

  /** Whether an `unproven.toml` or git marks its root. */
  get isProject(): boolean {
    return this.project.root.isMarked;
  }

  /** Another folder, opened in the same way. */
  beside(folder: string): CheckedFolder | null {
    return CheckedFolder.open({ ...this.request, folder });
  }

  /** All of the project, when this is a folder of it. */
  whole(): CheckedFolder {
    const whole = (this.project.root.scope !== '' && this.beside(this.project.root.path)) || this;
    whole.project.configure(this.project.settings);
    return whole;
  }

  get pulledFigures(): readonly SharedFigures[] {
    return pulledFigures(this.project.root.realPath);
  }

  /** Absolute. */
  get path(): string {
    return this.project.root.absolute(this.project.root.scope);
  }

  /** For a coding agent: no report of another CI job is waited for, and test runners are kept warm. */
  serveAgent(): void {
    this.project.configure({ oneJob: true, keepsWarm: true });
  }

  /** `thisTime` overrides, for this call, the options that the folder was opened with. */
  async judge(
    thisTime: Partial<Pick<CheckRequest, 'changedSince' | 'strict'>> & { paths?: readonly string[] } = {},
  ): Promise<Judged> {
    const { project } = this;
    const { strict, onProgress, changedSince = null } = { ...this.request, ...thisTime };
    if (changedSince !== project.settings.changedSince) project.configure({ changedSince });
    try {
      await project.refresh({
        onProgress: (message, fraction) =>
          onProgress(fraction === 0 ? message : `${Math.floor(fraction * 100)}% ${message}`),
      });
      const verdict = await project.verdict({ strict, paths: thisTime.paths }, (done, total) =>
        onProgress(`Checking files, ${done} of ${total}`),
      );
      return { project, files: project.files, analysis: await project.analysis(), verdict };
    } finally {
      onProgress(null);
    }
  }

  /** Reads, plans and writes under one lock, so that two commands at once both land. */
  edit<Planned extends Plan | Refusal>(
    plan: (judged: Judged) => Planned | Promise<Planned>,
  ): Promise<Planned | Refusal> {
    const { path } = this.project.root;
    return withWriteLock(path, async () => {
      const judged = await this.judge();
      const [wrong] = judged.analysis.policy.problems;
      if (wrong !== undefined) return refusal(`${placeOf(wrong)}: ${wrong.message}`, 'cannot-judge');
      const planned = await plan(judged);
      if ('edits' in planned) await writeEdits(path, planned.edits);
      return planned;
    });
  }
}
