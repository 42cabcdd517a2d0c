// Puts the outcome of a hand-made fault into words. A fault that keeps the tests from starting has shown nothing.
import { failedTests, labelOf, passedTests } from '../../analysis/trials/run-outcome';
import { count } from '../../base/words';
import type { FaultResult, TestRun } from '../../model/trial';
import { howItEnded, NoVerdict, onlyStatusKnown, seconds, withoutVerdict } from '../../runs/trials/no-verdict';
import type { Outcome } from '../../runs/trials/subject';

export function answerTo(file: string, outcome: Outcome, signal: AbortSignal): Omit<FaultResult, 'fault' | 'line'> {
  const { status, run, limit = 0 } = outcome;
  const why = outcome.why ?? whyNoVerdict(file, outcome);
  if (why !== null) return { ...withoutVerdict(why, signal), tests: [] };
  const isByStatus = run?.tests === null;
  const common = { notes: isByStatus ? [onlyStatusKnown] : [], output: [], tests: [] };
  if (status === 'timeout') {
    const message = `The tests hang with the fault: they were ended at the time limit of ${seconds(limit)}.`;
    return { ...common, verdict: 'noticed', message, notes: ['They pass in time without it.', ...common.notes] };
  }
  if (status === 'killed') {
    const tests = failedTests(run as TestRun).map(labelOf);
    const failed = isByStatus ? 'The command fails' : count(tests.length, 'test fails', 'tests fail');
    return { ...common, verdict: 'noticed', message: `${failed} with the fault.`, tests };
  }
  const passed = run === undefined ? 0 : passedTests(run).length;
  const still =
    passed === 1
      ? 'The 1 test still passes'
      : passed === 0
        ? 'The tests still pass'
        : `All ${count(passed, 'test')} still pass`;
  const proof = `They do load ${file}: they fail when it is made unusable.`;
  const message = `${isByStatus ? 'The command still passes' : still} with the fault.`;
  return { ...common, verdict: 'not-noticed', message, notes: [proof, ...common.notes] };
}

function whyNoVerdict(file: string, { status, run, isFlaky }: Outcome): NoVerdict | null {
  if (isFlaky === true)
    return new NoVerdict('The tests failed with the fault once, and not a second time. They are flaky.');
  if (status === 'invalid')
    return new NoVerdict('With the fault, the code does not build or parse, so no test could judge it.', run);
  if (status === 'unloadable')
    return new NoVerdict(
      `With the fault, the tests do not load, or fail outside any test. ${howItEnded(run as TestRun)}`,
      run,
    );
  return status === 'unbuilt'
    ? new NoVerdict(
        `The tests cannot be shown to load that code: this build leaves it out of ${file}, or leaves out the file.`,
      )
    : null;
}
