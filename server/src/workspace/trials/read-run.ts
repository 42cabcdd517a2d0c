import { join } from 'node:path';
import { parseOrUndefined } from '../../formats/input/json';
import type { Step } from '../../model/run';
import type { TestRun } from '../../model/trial';
import { entriesOf } from '../disk/listing';
import { Root } from '../disk/root';
import { readText } from '../disk/text-files';
import type { Ended } from '../process/run-commands';
import { readWritten } from '../process/written-reports';

/** What a run came to, by its exit status and the reports in these folders. `ended` is null after a hang. */
export async function readRun(
  step: Step,
  ended: Ended | null,
  folders: readonly string[],
): Promise<Omit<TestRun, 'milliseconds'>> {
  const hasReports = step.kinds.length > 0;
  if (ended === null)
    return { ending: 'hung', exitStatus: null, tests: hasReports ? [] : null, failures: [], lines: [] };
  const { exitStatus, command } = ended;
  const paths = folders.flatMap((folder) => entriesOf(folder).map(({ name }) => join(folder, name)));
  const written = hasReports ? await readWritten(new Root(folders[0] ?? ''), paths) : [];
  const facts = written.flatMap((report) => (report.facts?.kind === 'tests' ? report.facts : []));
  const tests = facts.flatMap((own) => own.tests);
  const failures = [
    ...facts.flatMap((own) => own.failures),
    ...written.flatMap(({ trouble }) => (trouble === null ? [] : `The test report is not whole: ${trouble}`)),
  ];
  const hasFailed = exitStatus !== 0 || failures.length > 0 || tests.some(({ outcome }) => outcome === 'failed');
  const { output } = command;
  const logged = hasFailed && output !== undefined && output.withErrors !== true ? printedIn(output.file) : [];
  return {
    ending: !hasFailed ? 'passed' : command.prepares ? 'unbuilt' : 'failed',
    exitStatus,
    tests: hasReports ? tests : null,
    failures,
    lines: [...logged, ...ended.lines],
  };
}

/** What a tool printed into its report. Go wraps each line in an event. */
function printedIn(path: string): string[] {
  return (readText(path)?.text ?? '').split('\n').flatMap((line) => {
    const event = line.startsWith('{') ? (parseOrUndefined(line) as { Output?: string } | undefined) : { Output: line };
    return event?.Output?.trimEnd() || [];
  });
}
