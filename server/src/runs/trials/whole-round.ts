// The second round of a trial: the project's whole command, started afresh, decides on what the first has left.
import { breaksSyntax } from '../../analysis/trials/parse-check';
import { didNotBuild, didNotStart, failedTests, passedTests } from '../../analysis/trials/run-outcome';
import { groupBy } from '../../base/collections';
import { applyEdits } from '../../base/edit';
import { SourceText } from '../../base/source-text';
import type { TestRun } from '../../model/trial';
import { unitAround } from '../../results/moved-code';
import { narrows } from '../../toolchains/steering';
import type { Crew } from './crew';
import { NoVerdict, seconds } from './no-verdict';
import { killerOf } from './place-test';
import type { QuickRound } from './quick-round';
import type { Outcome, Subject } from './subject';
import type { TestCommand } from './test-commands';
import { noChange, type Worker } from './worker';

/** Groups mutants into shared test runs ("passes"). No pass has two mutants of one function, or two that overlap. */
export function sharedPasses(subjects: readonly Subject[]): Subject[][] {
  const passes: Subject[][] = [];
  const alone: Subject[][] = [];
  for (const [unit, own] of groupBy(subjects, ({ version, edit }) => unitAround(version, edit)))
    for (const [at, subject] of own.entries()) {
      if (unit === undefined) alone.push([subject]);
      else (passes[at] ??= []).push(subject);
    }
  return [...passes, ...alone];
}

export class WholeRound {
  constructor(
    private readonly crew: Crew,
    private readonly command: TestCommand,
    private readonly quick: QuickRound,
    private readonly isOpen: (subject: Subject) => boolean,
    private readonly settle: (subject: Subject, outcome: Outcome) => void,
  ) {}

  /** Applies all mutants of a pass at once. A failing pass is bisected until the responsible mutant is alone. */
  async test(passes: readonly (readonly Subject[])[]): Promise<void> {
    const { crew, command, quick } = this;
    const items = [...passes];
    while (items.length > 0) {
      let hasNewKiller = false;
      const later: (readonly Subject[])[] = [];
      await crew.share({
        items,
        milliseconds: { each: crew.first.knownOf(command).milliseconds, toJoin: quick.toJoin / 4 },
        run: async (worker, all) => {
          const pass = all.filter(this.isOpen);
          if (pass.length === 0 || hasNewKiller) return void later.push(pass);
          const outcome = await this.judge(worker, pass);
          const half = Math.ceil(pass.length / 2);
          if (outcome === null) return void items.unshift(pass.slice(0, half), pass.slice(half));
          for (const subject of pass) this.settle(subject, outcome);
          if (outcome.killer && quick.learn((pass[0] as Subject).version.file, outcome.killer)) hasNewKiller = true;
        },
      });
      // A test that has killed one mutant is likely to kill its neighbours, and is much quicker than all tests.
      await quick.test(
        later.flat().filter((subject) => !quick.unsure.has(subject)),
        true,
      );
      items.push(...later.filter((pass) => pass.some(this.isOpen)));
    }
  }

  /** Null when the tests do not pass with several mutants. */
  private async judge(worker: Worker, pass: readonly Subject[]): Promise<Outcome | null> {
    const { command } = this;
    const run = await worker.run(command, worker.overlayOf(pass), { bail: true });
    if (run.ending === 'passed') return survival(run);
    if (run.ending === 'failed') this.crew.checkAlone(run);
    if (pass.length > 1) {
      await worker.passOnce(command);
      return null;
    }
    const subject = pass[0] as Subject;
    return run.ending === 'hung' ? this.judgeHang(worker, subject) : this.judgeFailure(worker, subject, run);
  }

  /** Confirms a timeout against a run without the mutant, since a busy machine or a long build slows that too. */
  private async judgeHang(worker: Worker, subject: Subject): Promise<Outcome> {
    const { command } = this;
    const limit = worker.limitFor(command);
    const usual = (await worker.mustPass(command, worker.knownOf(command).passedAt > 0)).milliseconds;
    if (usual <= limit / 2) return { status: 'timeout', limit };
    const longer = worker.limitFor(command);
    const run = await worker.run(command, worker.overlayOf([subject]), { bail: true });
    if (run.ending !== 'hung') return run.ending === 'passed' ? survival(run) : this.judgeFailure(worker, subject, run);
    if (usual <= longer / 2) return { status: 'timeout', limit: longer };
    const message = `The tests hang with the fault: they were ended at the time limit of ${seconds(longer)}. They take ${seconds(usual)} without it, which is too close. Raise --timeout.`;
    return { status: 'unknown', why: new NoVerdict(message) };
  }

  /** A failure counts when it happens a second time, and then does not happen without the mutant. */
  private async judgeFailure(worker: Worker, subject: Subject, run: TestRun): Promise<Outcome> {
    const { command } = this;
    const { file, text } = subject.version;
    const overlay = worker.overlayOf([subject]);
    const mutated = (): SourceText => new SourceText(applyEdits(text.text, [subject.edit]));
    const { syntax } = worker.trial.project;
    if (didNotBuild(run, [file]) || (didNotStart(run) && (await breaksSyntax(syntax, file, text, mutated())))) {
      await worker.passOnce(command);
      return { status: 'invalid', run };
    }
    const [failed] = failedTests(run);
    const killer = (failed && (await killerOf(worker, command, failed))) ?? null;
    if (killer !== null && narrows(worker.stepOf(command), [killer])) {
      const alone = { tests: [killer], bail: true };
      const failsAgain = failedTests(await worker.run(command, overlay, alone)).length > 0;
      const without = failsAgain ? await worker.run(command, noChange, alone) : null;
      if (without?.ending === 'passed' && passedTests(without).length > 0) return { status: 'killed', killer, run };
    }
    // The test may depend on earlier tests, so repeat the whole command.
    const hadPassed = worker.knownOf(command).passedAt > 0;
    if (!hadPassed) await worker.passOnce(command);
    const again = await worker.run(command, overlay, { bail: true });
    if (again.ending === 'passed') return { ...survival(again), isFlaky: true };
    await worker.mustPass(command, true);
    return didNotStart(run) ? { status: 'unloadable', run } : { status: 'killed', killer, run };
  }
}

function survival(run: TestRun): Outcome {
  if (run.tests === null || passedTests(run).length > 0) return { status: 'survived', run };
  return { status: 'unknown', why: new NoVerdict('No test ran with the fault.', run) };
}
