// One job of testing in the kept copy: the project as it then is, its tests, and the workers that run them.
import { remembered } from '../../base/collections';
import type { SourceText } from '../../base/source-text';
import type { Policy } from '../../config/policy';
import { placeOf } from '../../model/findings';
import type { FileVersion } from '../../model/results';
import { ReachMap } from '../../results/reach-map';
import type { Suite } from '../../results/suite';
import type { RunWatcher } from '../../workspace/process/run-commands';
import { Project } from '../../workspace/project';
import { readTraces } from '../../workspace/results/read-reach';
import { readSuite } from '../../workspace/results/read-suite';
import type { Overlay } from '../../workspace/trials/bench';
import { Lab } from './lab';
import { NoVerdict } from './no-verdict';

export interface TrialOptions {
  /** A command to run in the opened folder in place of the project's tests. */
  readonly command?: readonly string[];
  /** The longest that one run of the tests may take. */
  readonly timeoutSeconds?: number;
  /** The editor's unsaved texts are tested too. */
  readonly withUnsaved?: boolean;
  /** The project's reports are read too. */
  readonly withReports?: boolean;
  /** The project has just been read from the disk, and is used as it is. */
  readonly isFresh?: boolean;
  /** How long the tests have just taken in the project itself. */
  readonly suiteMilliseconds?: number;
  /** In a run of all mutants, a result from before this time is not reused. */
  readonly afreshSince?: number;
  /** Do not rely on an earlier passing run of the tests. */
  readonly afresh?: boolean;
  /** Keep no runner warm, and start the project's whole command for every mutant. */
  readonly cold?: boolean;
}

export type TrialWatcher = Omit<RunWatcher, 'onCommand'>;

export class Trial {
  readonly startedAt = Date.now();
  private readonly versions = new WeakMap<SourceText, Promise<FileVersion>>();
  private reachMap: Promise<ReachMap> | undefined;

  private constructor(
    /** Read afresh. */
    readonly project: Project,
    readonly policy: Policy,
    readonly suite: Suite,
    /** What the copy holds in place of the files on the disk. */
    readonly base: Overlay,
    readonly options: TrialOptions,
    readonly watcher: TrialWatcher,
    readonly lab: Lab,
  ) {}

  /** Throws `NoVerdict`, and the signal's reason when cancelled. */
  static async use<Result>(
    opened: Project,
    options: TrialOptions,
    watcher: TrialWatcher,
    action: (trial: Trial) => Promise<Result>,
  ): Promise<Result> {
    const { trusted, keepsWarm } = opened.settings;
    if (!trusted)
      throw new NoVerdict("This runs the project's tests, which Restricted Mode forbids. Trust this workspace first.");
    const scanOnly = options.withReports !== true;
    const { outlines } = opened;
    const project = options.isFresh
      ? opened
      : new Project(opened.root.absolute(opened.root.scope), { scanOnly, outlines });
    if (project !== opened) project.configure({ withoutPulled: opened.settings.withoutPulled });
    const unsaved = new Map<string, Buffer>();
    for (const file of options.withUnsaved === true ? opened.files.unsaved() : []) {
      const text = opened.files.text(file)?.text ?? '';
      project.files.setBuffer(file, text);
      unsaved.set(file, Buffer.from(text));
    }
    if (project !== opened) await project.refresh();
    const { root, files } = project;
    const { policy } = await project.analysis();
    const [wrong] = options.command === undefined ? policy.problems : [];
    if (wrong !== undefined) throw new NoVerdict(`${placeOf(wrong)}: ${wrong.message}`);
    const suite = await readSuite(project, policy, (file) => files.text(file));
    // A package of a larger checkout may depend on its neighbours.
    const isTracked = root.repositoryPrefix !== '' && project.tracked.length > 0;
    const lab = Lab.of(root, isTracked ? root.repositoryPath : root.realPath);
    try {
      return await action(new Trial(project, policy, suite, unsaved, options, watcher, lab));
    } finally {
      await Promise.all([lab.rest(keepsWarm), project.outlines.save()]);
    }
  }

  reach(): Promise<ReachMap> {
    return (this.reachMap ??= readTraces(this.project).then((traces) => new ReachMap(traces, this.suite)));
  }

  /** Null for a file that cannot be read. */
  versionOf(file: string, text = this.project.files.text(file)): Promise<FileVersion> | null {
    const read = async (own: SourceText): Promise<FileVersion> => {
      const { units } = await this.project.syntax.digests(file, own);
      return { file, text: own, units };
    };
    return text && remembered(this.versions, text, () => read(text));
  }

  /** The first of the tests' files, or of these, that was saved after the trial read it. */
  changedFile(others: readonly string[]): string | undefined {
    const { files } = this.project;
    const watched = new Set([...others, ...this.suite.byFile.keys()]);
    return files.known().find((file) => watched.has(file) && !this.base.has(file) && files.hasChanged(file));
  }
}
