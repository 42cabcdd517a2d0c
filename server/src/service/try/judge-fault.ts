import { breaksSyntax } from '../../analysis/trials/parse-check';
import { didNotBuild, didNotStart, failedTests, labelOf, passedTests } from '../../analysis/trials/run-outcome';
import { age, count } from '../../base/words';
import type { ReportedTest } from '../../model/facts';
import type { Step } from '../../model/run';
import type { Fault, FaultResult, TestRun } from '../../model/trial';
import { faultSite } from '../../reviews/faults/fault-site';
import { narrows } from '../../toolchains/steering';
import { editBytes } from '../../workspace/disk/text-files';
import type { Overlay } from '../../workspace/trials/bench';
import { stepsFor } from './steps';
import { howItEnded, isAmong, noChange, NoVerdict, onlyStatusKnown, type Runs, seconds, textOf } from './trial';

type Judgement = Pick<FaultResult, 'verdict' | 'message' | 'notes' | 'tests'>;

/** One fault under one step. */
interface Attempt {
  readonly runs: Runs;
  readonly step: Step;
  readonly file: string;
  readonly overlay: Overlay;
}

const withFault = 'Running the tests with the fault';

/** A pass without any fault since `passedSince`, on the very same files, is not repeated. Throws `NoVerdict`. */
export async function judgeFault(runs: Runs, fault: Fault, passedSince: number): Promise<Judgement> {
  const { file } = fault;
  const overlay = await overlayOf(runs, fault);
  const unnoticed: Judgement[] = [];
  let obstacle: NoVerdict | undefined;
  for (const step of await stepsFor(runs, file)) {
    try {
      const judgement = await judgeUnder({ runs, step, file, overlay }, passedSince);
      if (judgement?.verdict === 'noticed') return judgement;
      if (judgement !== null) unnoticed.push(judgement);
    } catch (error) {
      // Another package's tests may still notice.
      if (!(error instanceof NoVerdict)) throw error;
      obstacle ??= error;
    }
  }
  if (obstacle !== undefined) throw obstacle;
  if (unnoticed[0] !== undefined) return unnoticed[0];
  throw new NoVerdict(
    `The tests cannot be shown to load ${file}: they pass even when it is made unusable. No test reaches it, or they use a built or installed version of it.`,
  );
}

async function overlayOf({ bench, trial }: Runs, fault: Fault): Promise<Overlay> {
  const { file } = fault;
  const bytes = bench.bytesOf(file);
  if (bytes === null) throw new NoVerdict(`${file} is among dependencies or caches, which are not copied.`);
  const site = faultSite(fault, textOf(bytes));
  if ('why' in site) throw new NoVerdict(`${site.why}.`);
  const faulty = editBytes(bytes, [site]);
  if (await breaksSyntax(trial.project.syntax, file, textOf(bytes), textOf(faulty)))
    throw new NoVerdict(`With the fault, ${file} does not parse, so no test could judge it.`);
  return new Map([[file, faulty]]);
}

/** Null when the tests pass and do not load the file. */
async function judgeUnder(attempt: Attempt, passedSince: number): Promise<Judgement | null> {
  const { runs, step, file, overlay } = attempt;
  const known = runs.bench.knownOf(step);
  const { passedAt } = known;
  const markLoaded = (): void => void (known.loaded = [...new Set([...known.loaded, file])]);
  const isRemembered = passedAt >= passedSince && passedAt <= Date.now();
  if (!isRemembered) await runs.mustPass(step);
  let run = await runs.run(withFault, step, overlay);
  if (run.ending === 'hung') {
    // A busy machine, or a long build, slows the tests without the fault too.
    const limit = runs.limitFor(step);
    const isSlow = (await runs.mustPass(step, true)).milliseconds > limit / 2;
    if (isSlow) run = await runs.run(withFault, step, overlay);
    if (run.ending === 'hung') return hang(attempt, isSlow ? runs.limitFor(step) : limit, isSlow);
  }
  const notes = run.tests === null ? [onlyStatusKnown] : [];
  if (run.ending === 'passed') {
    const passed = passedTests(run).length;
    if (run.tests !== null && passed === 0) throw new NoVerdict('No test ran with the fault.', run);
    if (!known.loaded.includes(file) && !(await runs.load(step, [file]))) return null;
    markLoaded();
    const message =
      run.tests === null
        ? 'The command still passes'
        : passed === 1
          ? 'The 1 test still passes'
          : `All ${count(passed, 'test')} still pass`;
    const proof = `They do load ${file}: they fail when it is made unusable.`;
    return { verdict: 'not-noticed', message: `${message} with the fault.`, notes: [proof, ...notes], tests: [] };
  }
  if (didNotBuild(run, [file]))
    throw new NoVerdict('With the fault, the code does not build or parse, so no test could judge it.', run);
  if (didNotStart(run))
    throw new NoVerdict(`With the fault, the tests do not load, or fail outside any test. ${howItEnded(run)}`, run);

  const { tests, isRechecked } = await recheck(attempt, run, isRemembered);
  markLoaded();
  if (!isRechecked) runs.unconfirmed.set(JSON.stringify(step), step);
  if (!isRechecked) notes.push(`The tests passed without a fault ${age(passedAt, Date.now())}, on the same files.`);
  const failed = `${count(tests.length, 'test')} ${tests.length === 1 ? 'fails' : 'fail'}`;
  const message = `${run.tests === null ? 'The command fails' : failed} with the fault.`;
  return { verdict: 'noticed', message, notes, tests: tests.map(labelOf) };
}

function hang({ runs, step }: Attempt, limit: number, isSlow: boolean): Judgement {
  const message = `The tests hang with the fault: they were ended at the time limit of ${seconds(limit)}.`;
  const usual = runs.bench.knownOf(step).milliseconds;
  if (isSlow && usual > limit / 2)
    throw new NoVerdict(`${message} They take ${seconds(usual)} without it, which is too close. Raise --timeout.`);
  const notes = [
    'They pass in time without it, before and after.',
    ...(step.kinds.length > 0 ? [] : [onlyStatusKnown]),
  ];
  return { verdict: 'noticed', message, notes, tests: [] };
}

/**
 * Guards against a test that failed by chance: it must pass again without the fault, and fail again with it. When the
 * pass before the fault is a remembered one, this gets only as much time as keeps a further fault cheap.
 */
async function recheck(
  { runs, step, overlay }: Attempt,
  run: TestRun,
  isHurried: boolean,
): Promise<{ tests: ReportedTest[]; isRechecked: boolean }> {
  const known = runs.bench.knownOf(step);
  const tests = failedTests(run);
  const one = { tests: tests.slice(0, 1) };
  const isNarrow = narrows(step, one);
  let spare = isHurried ? Math.max(400, 0.2 * run.milliseconds) : runs.limitFor(step);
  if (isHurried && known.recheckMilliseconds > spare) return { tests, isRechecked: false };

  const without = await runs.run('Running the failed test without the fault', step, noChange, one, spare);
  known.recheckMilliseconds = without.milliseconds;
  if (isHurried && without.ending === 'hung') return { tests, isRechecked: false };
  const passesAlone = without.ending === 'passed' && one.tests.every(isAmong(passedTests(without)));
  if (!passesAlone && !isNarrow) {
    known.passedAt = 0;
    const message = 'The tests passed at first, but now fail without the fault too.';
    throw new NoVerdict(`${message} They are flaky, or rest on something outside the project.`, without);
  }
  // A test may need those before it.
  if (!passesAlone) await runs.mustPass(step, true);
  else {
    if (isHurried && (spare -= without.milliseconds) < without.milliseconds) return { tests, isRechecked: true };
    const again = await runs.run('Running the failed test with the fault again', step, overlay, one, spare);
    const failsAgain = again.ending !== 'passed' && one.tests.every(isAmong(failedTests(again)));
    if (failsAgain || (isHurried && again.ending === 'hung')) return { tests, isRechecked: true };
    if (!isNarrow) throw flaky();
  }
  const steady = tests.filter(isAmong(failedTests(await runs.run(withFault, step, overlay))));
  if (steady.length === 0) throw flaky();
  return { tests: steady, isRechecked: true };
}

function flaky(): NoVerdict {
  return new NoVerdict('The tests failed with the fault once, and not a second time. They are flaky.');
}
