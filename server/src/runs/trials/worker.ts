// Runs the project's whole command, or a part of it, in one copy.
import { didNotBuild, failedTests, labelOf, passedTests } from '../../analysis/trials/run-outcome';
import { groupBy, remembered } from '../../base/collections';
import { someOf } from '../../base/words';
import { unloadable } from '../../languages/probes';
import type { FileVersion } from '../../model/results';
import type { Step } from '../../model/run';
import type { TestRun } from '../../model/trial';
import { narrows, type Selection, steered } from '../../toolchains/steering';
import { decodeText, editBytes } from '../../workspace/disk/text-files';
import type { Bench, PassingRun, Overlay } from '../../workspace/trials/bench';
import type { Station } from './lab';
import { hangsAnyway, howItEnded, NoVerdict } from './no-verdict';
import type { Alteration } from './subject';
import type { TestCommand } from './test-commands';
import type { Trial } from './trial';

export const noChange: Overlay = new Map();

/** How long a passing run of the tests stays valid for later jobs on the same files. */
const trustedMilliseconds = 10 * 60_000;

/** What the workers of one job share. */
export interface CrewState {
  readonly trial: Trial;
  /** The first worker's copy, which remembers what is known of each command. */
  readonly first: Bench;
  /** By command: the run of its tests without any change. */
  readonly passes: Map<string, Promise<unknown>>;
  readonly bytes: Map<FileVersion, Buffer>;
}

export class Worker {
  readonly bench: Bench;
  readonly trial: Trial;

  constructor(
    readonly station: Station,
    private readonly shared: CrewState,
  ) {
    this.bench = station.bench;
    this.trial = shared.trial;
  }

  /** The time limit for runs without a mutant, whose duration is not known beforehand. */
  get longestLimit(): number {
    return (this.trial.options.timeoutSeconds ?? 15 * 60) * 1000;
  }

  stepOf(command: TestCommand): Step {
    return command.stepFor(this.bench.reportFolder);
  }

  knownOf({ key }: TestCommand): PassingRun {
    return this.shared.first.knownOf(key);
  }

  /** Long enough that a slow run, or a build, is not taken for a hang. */
  limitFor(command: TestCommand): number {
    const isGiven = this.trial.options.timeoutSeconds !== undefined;
    return isGiven ? this.longestLimit : 5 * this.knownOf(command).milliseconds + 15_000;
  }

  /** The files with these changes, which must not overlap. Throws `NoVerdict`. */
  overlayOf(alterations: readonly Alteration[]): Overlay {
    const files = [...groupBy(alterations, ({ version }) => version)].map(([version, own]) => {
      const isChecked = /\.[cm]?tsx?$/.test(version.file) && !version.text.text.startsWith('#!');
      const unchecked =
        isChecked && !own.some(({ isByHand }) => isByHand) ? [{ start: 0, end: 0, text: '// @ts-nocheck\n' }] : [];
      return [version.file, editBytes(this.bytesOf(version), [...unchecked, ...own.map(({ edit }) => edit)])] as const;
    });
    return new Map(files);
  }

  async run(
    command: TestCommand,
    overlay: Overlay,
    selection: Selection = {},
    limit = this.limitFor(command),
  ): Promise<TestRun> {
    await this.bench.lay(overlay);
    return this.bench.run(steered(this.stepOf(command), selection), limit);
  }

  /** Makes sure that the tests pass as they are, unless they have lately done so on the same files. Throws `NoVerdict`. */
  async passOnce(command: TestCommand): Promise<void> {
    const { passedAt } = this.knownOf(command);
    const since = this.trial.startedAt - (this.trial.options.afresh === true ? 0 : trustedMilliseconds);
    const isTrusted = passedAt >= since && passedAt <= Date.now();
    await remembered(this.shared.passes, command.key, () => (isTrusted ? Promise.resolve() : this.mustPass(command)));
  }

  /** Runs all tests on the unchanged code. Throws `NoVerdict` unless they pass. */
  async mustPass(command: TestCommand, again = false): Promise<TestRun> {
    const known = this.knownOf(command);
    const limit = this.longestLimit;
    known.passedAt = 0;
    const run = await this.run(command, noChange, {}, limit);
    if (run.ending === 'hung') throw new NoVerdict(hangsAnyway(limit));
    if (run.ending !== 'passed') {
      const names = failedTests(run).map(labelOf);
      const cause = names.length > 0 ? `${someOf(names)} failed.` : howItEnded(run);
      const lead = again
        ? 'The tests passed at first, but now fail without the fault too'
        : 'The tests fail without any fault';
      const remedy = again ? 'They are flaky, or rest on something outside the project.' : 'They must pass first.';
      throw new NoVerdict(`${lead}, in a copy of the project: ${cause} ${remedy}`, run);
    }
    if (run.tests !== null && passedTests(run).length === 0)
      throw new NoVerdict(`No test ran under ${this.stepOf(command).tool}.`, run);
    known.passedAt = Date.now();
    // A first build may have taken far longer than any run since.
    known.milliseconds = Math.max(known.milliseconds / 2, run.milliseconds);
    return run;
  }

  /** Whether the tests fail when these files are made unloadable. If not, they do not use the copy's files. */
  async loads(
    command: TestCommand,
    versions: readonly FileVersion[],
    selection?: Selection,
    fails = (run: TestRun): Promise<boolean> | boolean => run.ending !== 'passed',
  ): Promise<boolean> {
    const probes = versions.map((version) => ({ version, isByHand: true, ...unloadable(version.file, version.text) }));
    const overlay = this.overlayOf(probes);
    const all = [...(narrows(this.stepOf(command), []) ? [{ tests: [], bail: true }] : []), { bail: true }];
    for (const some of overlay.size === 0 ? [] : selection === undefined ? all : [selection]) {
      const run = await this.run(command, overlay, some);
      if (run.ending === 'hung' || !(await fails(run))) continue;
      if (probes.some(({ builds }) => !builds) || !didNotBuild(run, [])) return true;
    }
    return false;
  }

  private bytesOf(version: FileVersion): Buffer {
    const { file, text } = version;
    return remembered(this.shared.bytes, version, () => {
      const bytes = this.bench.bytesOf(file);
      if (bytes === null) throw new NoVerdict(`${file} is among dependencies or caches, which are not copied.`);
      if (decodeText(bytes).text !== text.text) throw new NoVerdict(`${file} has just changed. Try again.`);
      return bytes;
    });
  }
}
