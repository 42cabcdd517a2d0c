import type { Step } from '../../model/run';
import type { TestRun } from '../../model/trial';
import type { Ended } from '../process/run-commands';
import { notesOf } from '../records/step-folder';
import type { WrittenReport } from '../records/written-reports';

/** What a run came to, by its exit status and its reports. `ended` is null after a hang. */
export function readRun(
  step: Step,
  ended: Ended | null,
  written: readonly WrittenReport[],
): Omit<TestRun, 'milliseconds'> {
  const hasReports = step.kinds.length > 0;
  if (ended === null)
    return { ending: 'hung', exitStatus: null, tests: hasReports ? [] : null, failures: [], lines: [] };
  const { exitStatus, lines } = ended;
  const facts = written.flatMap((report) => (report.facts?.kind === 'tests' ? report.facts : []));
  const tests = facts.flatMap((own) => own.tests);
  const failures = [
    ...facts.flatMap((own) => own.failures),
    ...written.flatMap(({ trouble }) => (trouble === null ? [] : `The test report is not whole: ${trouble}`)),
  ];
  // In a trial, the observer hides the status of a coverage tool, and with it that of the runner inside.
  const runners = notesOf(step).filter(({ role }) => role === 'runner');
  const hasFailed =
    exitStatus !== 0 ||
    runners.some(({ status }) => status !== 0) ||
    failures.length > 0 ||
    tests.some(({ outcome }) => outcome === 'failed');
  const isUnbuilt = step.observation?.of.includes('node') === true && runners.length === 0;
  return {
    ending: !hasFailed ? 'passed' : isUnbuilt ? 'unbuilt' : 'failed',
    exitStatus,
    tests: hasReports ? tests : null,
    failures,
    lines,
  };
}
