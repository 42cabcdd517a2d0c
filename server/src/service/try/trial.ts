// What the three kinds of trial share: the copy, the runs without a fault, and the proof that a file is loaded.
import { didNotBuild, failedTests, labelOf, passedTests, testKey } from '../../analysis/trials/run-outcome';
import { SourceText } from '../../base/source-text';
import { count, messageOf, sentence, someOf } from '../../base/words';
import { unloadable } from '../../languages/unloadable';
import type { ReportedTest } from '../../model/facts';
import type { Step } from '../../model/run';
import type { Answer, TestRun } from '../../model/trial';
import { narrows, type Selection, steered } from '../../toolchains/steering';
import { NotRun } from '../../mutators/retest';
import { nearestWith } from '../../workspace/disk/root';
import { decodeText } from '../../workspace/disk/text-files';
import { Project } from '../../workspace/project';
import { Bench, type Overlay } from '../../workspace/trials/bench';
import type { Analysed } from '../judged';

/** A `CheckedFolder`, a `LiveFolder` or what they give. */
export type Opened = Pick<Analysed, 'project'>;

export interface TrialOptions {
  /** A command to run in the opened folder in place of the project's tests. */
  readonly command?: readonly string[];
  /** The longest that one run of the tests may take. */
  readonly timeoutSeconds?: number;
}

export interface TrialWatcher {
  readonly signal: AbortSignal;
  /** What is being done now, in a few words. */
  onProgress?(message: string): void;
  /** Each line that the tests print. */
  onLine?(line: string): void;
}

/** Ends a trial, or one fault's part of it, without a verdict. */
export class NoVerdict extends Error {
  constructor(
    message: string,
    readonly run?: TestRun,
  ) {
    super(message);
  }
}

export const onlyStatusKnown = "Only the command's exit status is known, not which tests ran or failed.";
export const noChange: Overlay = new Map();

export class Trial {
  private constructor(
    /** Read afresh, with the editor's unsaved texts. */
    readonly project: Project,
    readonly unsaved: Overlay,
    readonly options: TrialOptions,
    readonly watcher: TrialWatcher,
  ) {}

  static async open({ project: opened }: Opened, options: TrialOptions, watcher: TrialWatcher): Promise<Trial> {
    if (!opened.settings.trusted)
      throw new NoVerdict("This runs the project's tests, which Restricted Mode forbids. Trust this workspace first.");
    const project = new Project(opened.root.absolute(opened.root.scope), { scanOnly: true });
    const unsaved = new Map<string, Buffer>();
    for (const file of opened.files.unsaved()) {
      const text = opened.files.text(file)?.text ?? '';
      project.files.setBuffer(file, text);
      unsaved.set(file, Buffer.from(text));
    }
    await project.refresh();
    return new Trial(project, unsaved, options, watcher);
  }

  async inCopy<Result>(action: (runs: Runs) => Promise<Result>): Promise<Result> {
    const { project, unsaved, watcher } = this;
    const { root } = project;
    // A package of a larger checkout may depend on its neighbours.
    const isTracked = root.repositoryPrefix !== '' && ((await project.git?.list(['ls-files', '-z']))?.length ?? 0) > 0;
    const top = (isTracked ? nearestWith('.git', root.realPath) : undefined) ?? root.realPath;
    watcher.onProgress?.('Copying the project');
    const request = { root, top, unsaved, signal: watcher.signal, onLine: (line: string) => watcher.onLine?.(line) };
    return Bench.use(request, (bench) => action(new Runs(bench, this)));
  }
}

/** The runs of one trial. */
export class Runs {
  /** The steps under which a fault was noticed, and which have not been run without one since. */
  readonly unconfirmed = new Map<string, Step>();

  constructor(
    readonly bench: Bench,
    readonly trial: Trial,
  ) {}

  /** For the tests of the code as it is, of which nothing says how long they take. */
  get longestLimit(): number {
    return (this.trial.options.timeoutSeconds ?? 15 * 60) * 1000;
  }

  /** Long enough that a slow run, or a build, is not taken for a hang. */
  limitFor(step: Step): number {
    const isGiven = this.trial.options.timeoutSeconds !== undefined;
    return isGiven ? this.longestLimit : 5 * this.bench.knownOf(step).milliseconds + 15_000;
  }

  run(doing: string, step: Step, overlay: Overlay, selection: Selection = 'all', limit?: number): Promise<TestRun> {
    this.trial.watcher.onProgress?.(doing);
    return this.bench.run(steered(step, selection), overlay, limit ?? this.limitFor(step));
  }

  /** All the tests of the project as it is. There is no verdict unless they pass. */
  async mustPass(step: Step, again = false): Promise<TestRun> {
    const known = this.bench.knownOf(step);
    const limit = this.longestLimit;
    known.passedAt = 0;
    const run = await this.run('Running the tests on the code as it is', step, noChange, 'all', limit);
    if (run.ending === 'hung') throw new NoVerdict(hangsAnyway(limit));
    if (run.ending !== 'passed') {
      const names = failedTests(run).map(labelOf);
      const cause = names.length > 0 ? `${someOf(names)} failed.` : howItEnded(run);
      const lead = again ? 'The tests passed at first, but now fail' : 'The tests fail';
      const remedy = again ? 'They are flaky, or rest on something outside the project.' : 'They must pass first.';
      throw new NoVerdict(`${lead} without any fault, in a copy of the project: ${cause} ${remedy}`, run);
    }
    if (run.tests !== null && passedTests(run).length === 0)
      throw new NoVerdict(`No test ran under ${step.tool}.`, run);
    known.passedAt = Date.now();
    known.milliseconds = Math.max(known.milliseconds, run.milliseconds);
    return run;
  }

  /** Whether the tests fail once these files cannot be loaded. Otherwise they use other files, or the project's own. */
  async load(
    step: Step,
    files: readonly string[],
    selection: Selection = 'all',
    fails = (run: TestRun): Promise<boolean> | boolean => run.ending !== 'passed',
  ): Promise<boolean> {
    const versions = files.flatMap((file) => {
      const bytes = this.bench.bytesOf(file);
      if (bytes === null) return [];
      const { text, builds } = unloadable(file, decodeText(bytes).text);
      return { file, builds, bytes: Buffer.from(text) };
    });
    const overlay = new Map(versions.map(({ file, bytes }) => [file, bytes]));
    const selections = selection === 'all' && narrows(step, 'loading') ? (['loading', 'all'] as const) : [selection];
    for (const some of overlay.size === 0 ? [] : selections) {
      const run = await this.run('Checking that the tests load the file', step, overlay, some);
      if (run.ending === 'hung' || !(await fails(run))) continue;
      if (versions.some(({ builds }) => !builds) || !didNotBuild(run, [])) return true;
    }
    return false;
  }
}

export function textOf(bytes: Buffer): SourceText {
  return new SourceText(decodeText(bytes).text);
}

export function isAmong(tests: readonly ReportedTest[]): (test: ReportedTest) => boolean {
  const keys = new Set(tests.map(testKey));
  return (test) => keys.has(testKey(test));
}

export function seconds(milliseconds: number): string {
  return count(Math.round(milliseconds / 100) / 10, 'second');
}

export function hangsAnyway(limit: number): string {
  return `The tests hang on the code as it is: they were ended at the time limit of ${seconds(limit)}. If they only need longer, raise it with --timeout.`;
}

export function howItEnded({ failures, exitStatus }: TestRun): string {
  if (failures[0] !== undefined) return sentence(failures[0]);
  return exitStatus === null ? 'A signal ended the command.' : `The command ended with status ${exitStatus}.`;
}

/** Whatever goes wrong, there is no verdict. */
export function withoutVerdict(error: unknown, signal: AbortSignal): Answer {
  const output = error instanceof NoVerdict ? (error.run?.lines.slice(-15) ?? []) : [];
  const isWorded = error instanceof NoVerdict || error instanceof NotRun;
  const message = isWorded ? error.message : `The tests could not be run in a copy: ${sentence(messageOf(error))}`;
  return { verdict: 'no-verdict', message: signal.aborted ? 'The trial was cancelled.' : message, notes: [], output };
}
