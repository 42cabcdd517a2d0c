// The first round of a trial: runs each mutant against the few tests that are likeliest to kill it.
import { didNotBuild, failedTests, labelOf, passedTests } from '../../analysis/trials/run-outcome';
import { append, groupBy, onceForEach, remembered, sum } from '../../base/collections';
import { isWithin } from '../../base/paths';
import { unloadable } from '../../languages/probes';
import type { TestName, Unit } from '../../model/results';
import type { TestRun } from '../../model/trial';
import { unitAround } from '../../results/moved-code';
import type { ReachMap } from '../../results/reach-map';
import { narrows, steered } from '../../toolchains/steering';
import { canFork } from '../../workspace/process/machine';
import type { Crew, Work } from './crew';
import { killerOf } from './place-test';
import { GoRunner } from './runners/go-runner';
import { NodeRunner } from './runners/node-runner';
import { PythonRunner } from './runners/python-runner';
import type { QuickRunner } from './runners/runner';
import type { Alteration, Outcome, Subject } from './subject';
import type { TestCommand } from './test-commands';
import { keyOfTest, notAmong, reachingTests } from './test-order';
import type { Worker } from './worker';

/** By language family, with the estimated milliseconds for one mutant and for starting another worker. */
const quickRunners: Readonly<Record<string, Work<unknown>['milliseconds'] & { make(): QuickRunner }>> = {
  javascript: { make: () => new NodeRunner(), each: 250, toJoin: 1200 },
  go: { make: () => new GoRunner(), each: 20, toJoin: 3000 },
  ...(canFork && { python: { make: () => new PythonRunner(), each: 50, toJoin: 1500 } }),
};

/** A verdict that counts once these tests have passed without the mutant, started in the same way. */
interface UnconfirmedKill {
  readonly subject: Subject;
  readonly outcome: Outcome;
  readonly tests: readonly TestName[];
  readonly isCold: boolean;
}

type QuickRun = TestRun & { readonly isCold: boolean };

export class QuickRound {
  /** The files in which a change has been seen to fail a test. */
  readonly seen = new Set<string>();
  /** The mutants for which this round could not tell whether a test failed. */
  readonly unsure = new Set<Subject>();
  private readonly kind: (typeof quickRunners)[string] | undefined;
  /** The tests that recently killed a mutant, by mutated file, the latest first. */
  private readonly killers = new Map<string, TestName[]>();
  private readonly killedIn = new Set<Unit | undefined>();
  private readonly tried = new Map<Subject, TestName[]>();
  private readonly held = new Map<Worker, UnconfirmedKill[]>();
  /** For each test that has been run here without a mutant, whether it passed. */
  private readonly trusted = new Map<string, boolean>();
  /** The longest that a run of each file of tests has taken. */
  private readonly milliseconds = new Map<string, number>();
  private expectedFiles: readonly string[] = [];

  constructor(
    private readonly crew: Crew,
    private readonly command: TestCommand,
    private readonly batch: readonly Subject[],
    private readonly reach: ReachMap,
    private readonly settle: (subject: Subject, outcome: Outcome) => void,
  ) {
    this.kind = quickRunners[command.tested?.toolchain.family ?? ''];
  }

  /** The start-up time of another worker. Infinite for Cargo and the JVM's tools, which use every core themselves. */
  get toJoin(): number {
    return this.kind?.toJoin ?? Infinity;
  }

  /** Records a killer. Returns true if it was not already among that file's recent killers. */
  learn(source: string, killer: TestName): boolean {
    const before = this.killers.get(source) ?? [];
    this.killers.set(source, notAmong([], [killer, ...before]).slice(0, 4));
    return notAmong(before, [killer]).length > 0;
  }

  /** Runs each mutant's likeliest tests and then, unless `onlyLikely`, the other tests that reach it. */
  async test(subjects: readonly Subject[], onlyLikely = false): Promise<void> {
    const { trial } = this.crew.first;
    if (this.command.tested === null || trial.options.cold === true) return;
    const { folder } = this.crew.first.stepOf(this.command);
    const reaching = onceForEach((one: Subject) => (onlyLikely ? [] : reachingTests(trial, this.reach, folder, one)));
    const expected = subjects.flatMap((one) => (subjects.length === 1 && one.likely.length > 0 ? [] : reaching(one)));
    this.expectedFiles = [
      ...new Set([...subjects.flatMap(({ likely }) => likely), ...expected].map(({ file }) => file)),
    ];
    await this.crew.share({
      items: [...subjects],
      milliseconds: { each: this.kind?.each ?? 0, toJoin: this.toJoin },
      run: (worker, subject) => this.testOne(worker, subject, reaching(subject)),
      finish: (worker) => this.verify(worker),
    });
  }

  /** Whether a mutant has survived some tests here, in a file where they can notice a change. */
  hasTried(subject: Subject): boolean {
    return this.tried.has(subject) && (this.seen.has(subject.version.file) || this.kind === undefined);
  }

  hasKillBeside({ version, edit }: Subject): boolean {
    return this.killedIn.has(unitAround(version, edit));
  }

  /** Whether the tests that a mutant has met here fail when its file is made unusable. */
  async sees(subject: Subject): Promise<boolean> {
    const { version } = subject;
    const tests = this.tried.get(subject) ?? [];
    if (this.seen.has(version.file)) return true;
    if (tests.length === 0 || this.unsure.has(subject)) return false;
    const { edit, builds } = unloadable(version.file, version.text);
    const run = await this.run(this.crew.first, { version, edit, isByHand: true }, tests);
    const fails = run?.ending === 'failed' && !(builds && didNotBuild(run, []));
    if (fails) this.seen.add(version.file);
    return fails;
  }

  /** Runs one test with one change. Null when the command cannot select that test. */
  runAlone(alteration: Alteration, test: TestName): Promise<TestRun | null> {
    this.expectedFiles = [test.file];
    return this.run(this.crew.first, alteration, [test]);
  }

  private async testOne(worker: Worker, subject: Subject, reaching: readonly TestName[]): Promise<void> {
    const { folder } = worker.stepOf(this.command);
    const recent = (this.killers.get(subject.version.file) ?? []).map((killer) => this.widened(killer));
    for (const stage of [[...subject.likely, ...recent], reaching]) {
      const done = this.tried.get(subject) ?? [];
      const tests = notAmong(done, stage).filter(
        (test) => isWithin(folder, test.file) && this.trusted.get(keyOfTest(test)) !== false,
      );
      if (tests.length === 0) continue;
      const run = await this.run(worker, subject, tests);
      if (run?.ending === 'passed') {
        this.tried.set(subject, [...done, ...tests]);
        continue;
      }
      if (run?.ending === 'failed') this.crew.checkAlone(run);
      const held = run && (await this.heldFor(worker, subject, tests, run));
      if (held === null) return void this.unsure.add(subject);
      append(this.held, worker, held);
      // Check new killers early, or an always-failing test would be used for every mutant. Cold checks cost a build, so
      // they wait.
      const isNew = !held.isCold && held.tests.some((test) => !this.trusted.has(keyOfTest(test)));
      if (isNew || (this.held.get(worker)?.length ?? 0) >= 16) await this.verify(worker);
      return;
    }
  }

  /** Uses the whole file if it is a quick JavaScript one, which takes about as long to start as to run. */
  private widened(test: TestName): TestName {
    const isQuick = this.kind === quickRunners.javascript && (this.milliseconds.get(test.file) ?? 0) < 1000;
    return isQuick ? { file: test.file, titles: [] } : test;
  }

  /** A kill needs a test that fails twice, so that a failure by chance does not count. Null without one. */
  private async heldFor(
    worker: Worker,
    subject: Subject,
    tests: readonly TestName[],
    run: QuickRun,
  ): Promise<UnconfirmedKill | null> {
    const { isCold } = run;
    if (run.ending === 'hung') return this.hang(worker, subject, tests, run);
    if (didNotBuild(run, [subject.version.file]))
      return { subject, outcome: { status: 'invalid', run }, tests, isCold };
    const [failed] = failedTests(run);
    // A test file that the change has deleted cannot be parsed, so a killer in it is named by its file alone.
    const gone = tests.filter(({ file }) => !worker.trial.suite.byFile.has(file));
    const inGone =
      failed && gone.find(({ file }) => failed.path?.endsWith(file) || gone.every((one) => one.file === file));
    const killer =
      failed &&
      ((await killerOf(worker, this.command, failed)) ??
        (inGone && { file: inGone.file, titles: [], label: labelOf(failed) }));
    if (!killer || this.trusted.get(keyOfTest(killer)) === false) return null;
    this.learn(subject.version.file, killer);
    const outcome = { status: 'killed', killer, run } as const;
    const inFile = tests.filter(({ file }) => file === killer.file);
    if (run.wasRepeated === true && run.milliseconds < 1000 && inFile.length > 0)
      return { subject, outcome, tests: inFile, isCold };
    const isAlone = tests.length === 1 && keyOfTest(tests[0] as TestName) === keyOfTest(killer);
    if (isAlone && run.wasRepeated === true) return { subject, outcome, tests, isCold };
    const again = await this.run(worker, subject, [killer]);
    return again && failedTests(again).length > 0 ? { subject, outcome, tests: [killer], isCold: again.isCold } : null;
  }

  /** Confirms a timeout against a run without the mutant, since a busy machine or a first build slows that too. */
  private async hang(
    worker: Worker,
    subject: Subject,
    tests: readonly TestName[],
    run: QuickRun,
  ): Promise<UnconfirmedKill | null> {
    const clean = await this.run(worker, null, tests, worker.longestLimit, run.isCold);
    if (clean?.ending !== 'passed') return null;
    const limit =
      worker.trial.options.timeoutSeconds === undefined ? 5 * clean.milliseconds + 2000 : worker.longestLimit;
    const again = limit > run.milliseconds ? await this.run(worker, subject, tests, limit) : run;
    if (again?.ending !== 'hung' || 2 * clean.milliseconds > again.milliseconds) return null;
    const outcome = { status: 'timeout', suspects: tests, limit: again.milliseconds, run } as const;
    return { subject, outcome, tests: [], isCold: run.isCold };
  }

  private async verify(worker: Worker): Promise<void> {
    const all = this.held.get(worker)?.splice(0) ?? [];
    for (const alike of groupBy(all, ({ tests, isCold }) => `${isCold} ${tests.map(keyOfTest).join()}`).values()) {
      const { tests, isCold } = alike[0] as UnconfirmedKill;
      const run = tests.length === 0 ? null : await this.run(worker, null, tests, worker.longestLimit, isCold);
      const passes = tests.length === 0 || (run?.ending === 'passed' && passedTests(run).length > 0);
      for (const test of tests) this.trusted.set(keyOfTest(test), passes);
      // A mutant may have corrupted the runner's state.
      if (!passes) await this.runnerOf(worker)?.stop();
      for (const { subject, outcome } of alike) {
        if (passes && outcome.status !== 'invalid') this.seen.add(subject.version.file);
        if (passes && outcome.status === 'killed') this.killedIn.add(unitAround(subject.version, subject.edit));
        if (passes) this.settle(subject, outcome);
        else this.unsure.add(subject);
      }
    }
  }

  /** Uses the warm runner, or else the project's command. Null when that command cannot select these tests. */
  private async run(
    worker: Worker,
    alteration: Alteration | null,
    tests: readonly TestName[],
    given?: number,
    isCold = false,
  ): Promise<QuickRun | null> {
    const { command, batch, expectedFiles } = this;
    const files = [...new Set(tests.map(({ file }) => file))];
    const usual = sum(files, (file) => this.milliseconds.get(file) ?? 2500);
    const limit = given ?? (worker.trial.options.timeoutSeconds === undefined ? 4 * usual + 2000 : worker.longestLimit);
    const request = { worker, command, alteration, tests, limit, batch, expectedFiles };
    const warm = isCold ? null : ((await this.runnerOf(worker)?.run(request)) ?? null);
    // Verify first: a cold run cleans the copy, which would hide that a test failed on an earlier mutant's leftover
    // files.
    if (warm === null && this.held.get(worker)?.some((held) => !held.isCold)) await this.verify(worker);
    const run = warm ?? (await this.runCold(worker, alteration, tests, given));
    if (warm !== null && warm.ending !== 'hung')
      for (const file of files)
        this.milliseconds.set(file, Math.max(this.milliseconds.get(file) ?? 0, warm.milliseconds / files.length));
    return run && { ...run, isCold: warm === null };
  }

  private async runCold(
    worker: Worker,
    alteration: Alteration | null,
    tests: readonly TestName[],
    limit?: number,
  ): Promise<TestRun | null> {
    const { command } = this;
    const step = worker.stepOf(command);
    if (!narrows(step, tests)) return null;
    // Only a full run shows how long a build may take, which the time limit depends on.
    if (worker.knownOf(command).milliseconds === 0 && this.kind === undefined) await worker.passOnce(command);
    await worker.bench.lay(worker.overlayOf(alteration ? [alteration] : []));
    return worker.bench.run(steered(step, { tests, bail: true }), limit ?? worker.limitFor(command));
  }

  private runnerOf({ station }: Worker): QuickRunner | undefined {
    const { kind } = this;
    return kind && (remembered(station.runners, this.command.key, () => kind.make()) as QuickRunner);
  }
}
