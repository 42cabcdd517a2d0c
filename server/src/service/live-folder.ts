import { isWithin } from '../base/paths';
import { isMeasurable } from '../languages/code';
import type { ProjectFiles } from '../model/project-files';
import type { FileView } from '../present/file-view';
import type { ViewedFolder } from '../present/tree/tree';
import { Root } from '../workspace/disk/root';
import type { ProjectSettings } from '../workspace/project';
import { lastPull } from '../workspace/results/pulled';
import { LiveProject } from '../workspace/watch/live-project';
import { advisedSteps } from './advised-steps';
import { CheckedFolder } from './checked-folder';
import { rankedGaps } from './gaps';
import type { Analysed, Judged, Verdict } from './judged';
import { testsRunning } from './reaching-tests';

export { pauseEvery } from '../workspace/process/pauses';

/** A folder that stays open and follows the disk, as in an editor. */
export class LiveFolder extends LiveProject {
  /** The root that a folder lies in, when an `unproven.toml` or git marks one. */
  static rootAround(folder: string): string | null {
    const root = new Root(folder);
    return root.isMarked ? root.path : null;
  }

  get root(): Root {
    return this.project.root;
  }

  get files(): ProjectFiles {
    return this.project.files;
  }

  configure(settings: Partial<ProjectSettings>): void {
    const { usesPulled } = this.project;
    this.project.configure(settings);
    if (usesPulled !== this.project.usesPulled && lastPull(this.root.realPath) !== null) this.refresh();
  }

  /** The same folder as a command would see it, without the editor's buffers. */
  onDisk(): CheckedFolder {
    const { root, settings, outlines } = this.project;
    const request = { from: root.absolute(root.scope), folder: '.', artifacts: [], scanOnly: false, strict: false };
    const folder = CheckedFolder.open({ ...request, outlines, onProgress: () => undefined }) as CheckedFolder;
    folder.project.configure({ ...settings, oneJob: true });
    return folder;
  }

  /** `from` may be a folder. */
  renamed(from: string, to: string): void {
    this.project.history.recordRename(from, to);
  }

  /** Unlike `judge`, this does not wait for all files to be judged. */
  async analysed(): Promise<Analysed> {
    return { project: this.project, files: this.files, analysis: await this.analysis() };
  }

  /** Waits until all known changes have been processed. */
  async judge(): Promise<Judged> {
    const verdict = await this.settled();
    return { ...(await this.analysed()), verdict };
  }

  /** For the view, on one of this folder's verdicts. */
  viewed(name: string, verdict: Verdict): ViewedFolder {
    const { project, files } = this;
    const stepsFor = advisedSteps(project, this.ready?.policy);
    return { name, verdict, files, stepsFor, gapsOf: (findings) => rankedGaps({ project, files, verdict }, findings) };
  }

  /** Null for a file that cannot be read. */
  async view(file: string): Promise<FileView | null> {
    const analysed = await this.analysed();
    const { project, analysis } = analysed;
    const result = await analysis.file(file);
    if (result === null) return null;
    return {
      result,
      findings: await project.onChangedLines(
        isWithin(project.root.scope, file) ? [...result.findings, ...result.notices] : [],
      ),
      isFiltered: project.settings.changedSince !== null && (this.verdict?.whyUnfiltered ?? null) === null,
      isScored: isMeasurable(file) && !analysis.policy.excludes(file),
      reports: analysis.placement.reports,
      testsOf: (mutants, range, most) => testsRunning(analysed, { file, range }, mutants, most),
    };
  }
}
