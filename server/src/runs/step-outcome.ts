// The outcome of a step, as a message for the user and for the stamp.
import { failedTestsSentence, standsForFile } from '../analysis/gate/failed-tests';
import { figureOf, formatFigure } from '../analysis/gate/figures';
import { concatenated } from '../base/collections';
import { count, excerpt, sentence } from '../base/words';
import type { CoverageFacts, MutatedFile, ReportedMutant, ReportedTest } from '../model/facts';
import type { Note, Step, StepResult } from '../model/run';
import type { StampedStep } from '../model/stamp';
import { reportKindWords } from '../present/steps';
import type { Ended } from '../workspace/process/run-commands';
import type { WrittenReport } from '../workspace/records/written-reports';

export interface StepEnding extends Pick<StepResult, 'outcome' | 'message'> {
  /** For the stamp, which holds nothing that a tool printed. */
  readonly stamped: Pick<StampedStep, 'outcome' | 'failure'>;
}

export function outcomeOf(
  step: Step,
  ended: Ended,
  written: readonly WrittenReport[],
  notes: readonly Note[],
): StepEnding {
  const { exitStatus, lines } = ended;
  const printed = (pattern: RegExp | undefined): boolean =>
    pattern !== undefined && lines.some((line) => pattern.test(line));
  const result = (outcome: StepEnding['outcome'], first: string, ...more: string[]): StepEnding => ({
    outcome,
    message: [first, ...more].join('\n'),
    stamped: { outcome, failure: outcome === 'done' ? null : first },
  });
  const all = written.flatMap(({ facts }) => facts ?? []);
  const tests = testsOf(written, notes);
  const mutants = mutantsOf(all.flatMap((facts) => (facts.kind === 'mutation' ? facts.files : [])));
  const ending = exitStatus === null ? 'was ended by a signal' : `ended with status ${exitStatus}`;

  if (exitStatus !== 0 && printed(step.testsFailed))
    return result('failed', `The tests fail without any mutant, so ${step.tool} tested none.`, ...lastLines(lines));
  const isEmpty = mutants.length === 0 && written.every(({ facts }) => facts !== null);
  if (step.narrow && isEmpty && ((exitStatus === 0 && written.length > 0) || printed(step.narrow.nothingToMutate)))
    return result('done', `${step.tool} found nothing to mutate there.`);

  const troubles = written.flatMap(({ path, trouble }) =>
    trouble === null ? [] : `${path} cannot be used: ${sentence(trouble)}`,
  );
  const failures = [...new Set([failedTestsSentence(tests) ?? [], ...all.map((facts) => facts.failures)].flat())];
  if (failures.length > 0) {
    const causes = tests.filter((test) => test.outcome === 'failed' && test.reason !== null);
    const detail = causes
      .filter((test) => !standsForFile(test))
      .slice(0, 3)
      .map(({ name, reason }) => `  ${excerpt(name, 80)}: ${excerpt(reason ?? '', 160)}`);
    const message = [
      ...failures.map(sentence),
      ...troubles,
      ...(causes.length > 0 ? detail : lastLines(lines, firstFailure)),
    ];
    return {
      outcome: 'failed',
      message: message.join('\n'),
      stamped: { outcome: 'failed', failure: 'A test or the build failed.' },
    };
  }
  const isTesting = !step.kinds.includes('mutation');
  if (exitStatus !== 0 && !(written.length > 0 && exitStatus !== null && step.isHarmless?.(exitStatus, lines))) {
    const part = isTesting ? failedPart(notes, lines) : null;
    const what = `${part === null ? 'It' : `${part}: the command`} ${ending}${written.length === 0 ? ' and wrote no report' : ''}.`;
    const failed = result('failed', what, ...troubles, ...lastLines(lines));
    return written.length === 0 || troubles.length > 0 ? { ...failed, outcome: 'not-run' } : failed;
  }
  if (troubles.length > 0)
    return result('not-run', `It ${ending}, but a report cannot be used.`, ...troubles, ...lastLines(lines));
  // A task runner may replay what it has cached, or hide our variables from what it starts.
  if (step.onlyDelegates && tests.length === 0 && !notes.some(({ role }) => role === 'runner'))
    return result('done', 'It passed without showing its tests, so each package runs by itself.');
  const lack = whatIsMissing(step, written, notes);
  if (lack !== null) return result('not-run', lack, ...lastLines(lines));
  const undetected = mutants.filter(({ status }) => status === 'survived' || status === 'uncovered').length;
  if (mutants.length > 0) return result('done', `The tests miss ${undetected} of ${count(mutants.length, 'mutant')}.`);
  const skipped = tests.filter(({ outcome }) => outcome === 'skipped').length;
  const figures =
    tests.length === 0
      ? 'No test ran.'
      : `${count(tests.length - skipped, 'test')} passed${skipped === 0 ? '' : `, ${skipped} skipped`}.`;
  const measured = all.flatMap((facts) => (facts.kind === 'coverage' ? [facts] : []));
  const sentences = [
    ...(all.some(({ kind }) => kind === 'tests') ? [figures] : []),
    ...(measured.length === 0 && !step.kinds.includes('coverage') ? [] : [coverageSentence(measured)]),
  ];
  return result('done', sentences.join(' ') || 'Done.');
}

function isOf({ into }: Note, { path }: WrittenReport): boolean {
  return path.includes(into.slice(into.lastIndexOf('/')));
}

/** A command may write a report of its own about the tests that an observer has reported too. */
function testsOf(written: readonly WrittenReport[], notes: readonly Note[]): ReportedTest[] {
  const within = (isObserved: boolean): ReportedTest[] =>
    written.flatMap((one) =>
      one.facts?.kind === 'tests' && notes.some((note) => isOf(note, one)) === isObserved ? one.facts.tests : [],
    );
  const keyOf = ({ name, outcome }: ReportedTest): string => `${outcome} ${name}`;
  const observed = within(true);
  const known = new Set(observed.map(keyOf));
  return [...observed, ...within(false).filter((test) => !known.has(keyOf(test)))];
}

/** The tool's own total. Several reports may overlap, and only `check` merges them. */
function coverageSentence([only, second]: readonly CoverageFacts[]): string {
  if (only === undefined) return 'No coverage was measured.';
  const figure = second === undefined ? figureOf(only.files.map(({ totals }) => totals)) : null;
  return figure === null ? 'Coverage is measured.' : `Coverage is ${formatFigure(figure)}.`;
}

/** Null when every required report is there. Coverage that a toolchain could not measure is reported separately. */
function whatIsMissing(step: Step, written: readonly WrittenReport[], notes: readonly Note[]): string | null {
  const has = (kind: string): boolean => written.some(({ facts }) => facts?.kind === kind);
  const missing = step.kinds.filter((kind) => !has(kind) && (kind !== 'coverage' || step.own !== undefined));
  const runners = notes.filter(({ role }) => role === 'runner');
  if (step.own === undefined && step.observation?.reports && runners.length === 0 && missing.length > 0)
    return 'It passed, but started no test runner that Unproven can observe. Have it write a JUnit report, or name another command under [run] in unproven.toml.';
  if (missing.length > 0 || written.length === 0) {
    const kinds = missing.map((kind) => reportKindWords[kind]).join(' or ');
    const remedy = step.own === undefined ? '' : ' Name one in an unusual place under `artifacts` in unproven.toml.';
    return `It ended with status 0 and wrote no ${written.length === 0 ? 'report' : `report of ${kinds}`}.${remedy}`;
  }
  const isReported = (note: Note): boolean => written.some((one) => one.facts?.kind === 'tests' && isOf(note, one));
  const silent = step.observation?.reports ? runners.find((note) => !isReported(note)) : undefined;
  if (silent !== undefined) return `It passed, but ${silent.name} ended before it had reported its tests.`;
  return null;
}

const buildErrors =
  /^error: could not compile|\berror TS\d+:|COMPILATION ERROR|Compilation failed|\[(?:build|setup) failed\]/;
const lintErrors =
  /(?:Failed to execute goal|Execution failed for task) \S*(?:checkstyle|spotless|pmd|spotbugs|enforcer|ktlint|detekt)/i;
const missedThreshold =
  /Coverage .*does not meet .*threshold|coverage threshold for .* not met|coverage of .* not reached/;
const managers = /^(?:npm|pnpm|yarn|npx|corepack|concurrently|cross-env|turbo|nx|lerna)\b/;

/** Which part of a command failed, although no test says that it did. Null when nothing shows it. */
function failedPart(notes: readonly Note[], lines: readonly string[]): string | null {
  const failed = notes.filter(({ status, name }) => status !== undefined && status !== 0 && !managers.test(name));
  const first = failed.sort((a, b) => (a.endedAt ?? 0) - (b.endedAt ?? 0))[0];
  const script =
    first?.script ??
    lines.flatMap((line) => /^> \S+ (\S+)$|^> (\S+)$/.exec(line)?.slice(1).join('') ?? []).at(-1) ??
    '';
  if (lines.some((line) => missedThreshold.test(line))) return "The project's own coverage threshold was missed";
  if (first?.role === 'runner') return `${first.name} failed outside its tests`;
  if (first?.role === 'linter') return `A linter failed (${first.name})`;
  if (/lint|format|prettier/.test(script) || lines.some((line) => lintErrors.test(line))) return 'A linter failed';
  const isBuild =
    /build|compile/.test(script) || /^(?:typescript|esbuild|webpack|rollup|vite|tsup|@babel)\b/.test(first?.name ?? '');
  if (isBuild || lines.some((line) => buildErrors.test(line))) return 'The build failed';
  if (lines.some((line) => /forked VM terminated/.test(line))) return 'The tests crashed';
  return script === 'pretest' ? 'The `pretest` script failed' : null;
}

const firstFailure = /^\s*--- FAIL|^---- .* stdout ----|^\s*● |^# \S|^error\b/;

/** The last lines, or those from the first that matches `from`. A tool's own stack trace would push the cause out of sight. */
function lastLines(lines: readonly string[], from?: RegExp): string[] {
  const noise =
    /^\s*$|^\s+at .*:\d+\)?(?: \{)?$|^\[ERROR\]\s*(?:$|To see the full|Re-run Maven|For more information|\[Help \d\])|^=== |^\s*--- PASS|^test .* \.\.\. ok$/;
  const telling = lines.filter((line) => !noise.test(line));
  const start = from === undefined ? -1 : telling.findIndex((line) => from.test(line));
  const shown = start < 0 ? telling.slice(-15) : telling.slice(Math.max(start - 2, 0), start + 13);
  return shown.length === 0
    ? []
    : [start < 0 ? 'Its last lines were:' : 'It printed:', ...shown.map((line) => `  ${line.slice(0, 300)}`)];
}

/** A tool may write the same results twice, as Stryker does in its incremental file. */
function mutantsOf(files: readonly MutatedFile[]): ReportedMutant[] {
  const keyOf = ({ path, mutants }: MutatedFile): string =>
    JSON.stringify([path, mutants.map(({ line, mutator, name, status }) => [line, mutator, name, status])]);
  return concatenated([...new Map(files.map((file) => [keyOf(file), file.mutants])).values()]);
}
