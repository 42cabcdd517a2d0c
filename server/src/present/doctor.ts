import type { Verdict } from '../analysis/gate/verdict';
import { isWithin } from '../base/paths';
import { age, count } from '../base/words';
import type { Evidence, ReportStatus } from '../model/evidence';
import type { ReportKind } from '../model/facts';
import { placeOf } from '../model/findings';
import type { Step } from '../model/run';
import { setAsideDetail } from './set-aside';
import { stepLines } from './steps';

/** The lines of `unproven doctor`: each report found, how its paths resolved, and how to get what is missing. */
export function doctorLines(verdict: Verdict, stepsFor: StepsFor, rootPath: string, now: number): string[] {
  const { evidence } = verdict;
  const { reports, scope } = evidence;
  const problems = verdict.problems.map((problem) => `  ${placeOf(problem)}: ${problem.message}`);
  const unplacedSkips = evidence.elsewhere.filter(({ kind }) => kind === 'skip').map(({ message }) => `  ${message}`);
  const advice = missingRuns(evidence, stepsFor).flatMap(({ command, steps }) =>
    section(
      `To write the reports that are missing, use \`${command}\`, which runs`,
      steps.flatMap(stepLines).map((line) => `  ${line}`),
    ),
  );
  return [
    `Root: ${rootPath}${scope === '' ? '' : `, narrowed to ${scope}`}`,
    ...section('Files that cannot be used', problems),
    ...(reports.length === 0
      ? ['', 'No reports were found. One in an unusual place can be named under `artifacts` in unproven.toml.']
      : []),
    ...section(
      `Reports (${reports.length})`,
      reports.flatMap((report) => describe(report, now)),
    ),
    ...section('Skips that could not be placed', unplacedSkips),
    ...section('Set aside', setAsideDetail(evidence.setAside)),
    ...advice,
    ...(reports.length === 0 && advice.length === 0
      ? [
          'There is no package with tests that `unproven run` knows how to run. Name a command under [run] in unproven.toml.',
        ]
      : []),
  ];
}

/** What `unproven run` would do for these kinds. */
export type StepsFor = (kinds: readonly ReportKind[]) => readonly Step[];

interface MissingRun {
  readonly command: string;
  readonly kinds: readonly ReportKind[];
  readonly steps: readonly Step[];
}

/** The test run and the mutation run, each if some package lacks a report that it would write. */
export function missingRuns(evidence: Evidence, stepsFor: StepsFor): MissingRun[] {
  const counting = evidence.reports.filter(
    ({ status, placed, unmatched }) => status !== 'unrelated' && (placed > 0 || unmatched.length === 0),
  );
  const lacks = (folder: string, kind: ReportKind): boolean =>
    !counting.some((report) => report.kind === kind && (kind === 'tests' || isWithin(folder, report.path))) &&
    !evidence.files.some(
      ({ file, coverage, mutants }) =>
        isWithin(folder, file) && (kind === 'coverage' ? coverage !== null : kind === 'mutation' && mutants.length > 0),
    );
  const runs = [
    { command: 'unproven run', kinds: ['tests', 'coverage'] },
    { command: 'unproven run mutation', kinds: ['mutation'] },
  ] as const;
  return runs
    .map((run) => ({ ...run, steps: stepsFor(run.kinds) }))
    .filter(({ steps }) => steps.some(({ folder, kinds }) => kinds.some((kind) => lacks(folder, kind))));
}

function describe(
  { path, format, status, message, writtenAt, placed, rules, unmatched }: ReportStatus,
  now: number,
): string[] {
  const written = writtenAt === 0 ? [] : [`written ${age(writtenAt, now)}`];
  return [
    `  ${path}`,
    `    ${[format ?? 'unknown format', ...written, status === 'unrelated' ? 'not used' : status].join(', ')}`,
    ...(message === null || (status === 'ok' && placed > 0 && unmatched.length > 0) ? [] : [`    ${message}`]),
    ...(placed + unmatched.length === 0
      ? []
      : [
          `    ${placed} of ${count(placed + unmatched.length, 'path')} placed${rules.length === 0 ? '' : `: ${rules.join('; ')}`}`,
        ]),
    ...unmatched.map((entry) => `    not placed: ${entry.path} ${entry.message}`),
  ];
}

function section(heading: string, lines: readonly string[]): string[] {
  return lines.length === 0 ? [] : ['', heading, ...lines];
}
