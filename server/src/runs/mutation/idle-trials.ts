// Runs each test that a change adds or edits against the change's mutants. A trial stops at the first killer, so only
// this shows whether the other tests notice anything.
import { idleVerdictsIn } from '../../analysis/idle-tests';
import { didNotBuild, failedTests, passedTests } from '../../analysis/trials/run-outcome';
import { groupBy } from '../../base/collections';
import type { Range } from '../../base/source-text';
import { count } from '../../base/words';
import { idleTestsOf, onlyHasToRun } from '../../languages/idle/idle-tests';
import { trapBefore } from '../../languages/probes';
import type { ReportedTest } from '../../model/facts';
import type { Mutant } from '../../model/finding';
import { type FileVersion, isDetected, type TestName, type TestVerdict, type Unit } from '../../model/results';
import type { TestRun } from '../../model/trial';
import { unitAround } from '../../results/moved-code';
import type { KnownTest } from '../../results/suite';
import { currentVerdict } from '../../results/test-verdicts';
import { Crew } from '../trials/crew';
import { hasText, subjectOf } from '../trials/mutant-trials';
import { asNoVerdict } from '../trials/no-verdict';
import { killerOf } from '../trials/place-test';
import { QuickRound } from '../trials/quick-round';
import type { Recorder } from '../trials/recorder';
import type { Subject } from '../trials/subject';
import { commandsFor, type TestCommand } from '../trials/test-commands';
import { keyOfTest } from '../trials/test-order';
import type { Trial } from '../trials/trial';
import { baseChangeOf } from './base-change';

interface ReachedMutant {
  readonly subject: Subject;
  readonly mutant: Mutant;
  readonly unit: Unit;
}

/** Idle tests do not fail the gate, so the search is limited to this long, or to the time that the tests took. */
const leastMilliseconds = 10_000;

/** Stores a verdict on each such test. Returns a remark when there was no time for all of them. */
export async function tryAddedTests(
  trial: Trial,
  mergeBase: string,
  files: readonly { readonly version: FileVersion; readonly mutants: readonly Mutant[] }[],
  recorder: Recorder,
): Promise<string[]> {
  const mutants = files.flatMap(({ version, mutants: own }) =>
    own.flatMap((mutant) => reachedOf(trial, version, mutant)),
  );
  if (mutants.length === 0) return [];
  const open = await untriedTests(trial, (await baseChangeOf(trial, mergeBase)).added, mutants);
  const deadline = Date.now() + Math.max(leastMilliseconds, trial.options.suiteMilliseconds ?? 0);
  const tryAll = async (crew: Crew): Promise<void> => {
    trial.watcher.onProgress?.(`Trying ${count(open.size, 'new or changed test')} alone`);
    const [first] = open.keys();
    for (const [test, reached] of open) {
      // The first test has no deadline, so that every run makes progress.
      const verdict = await tryAlone(crew, test, reached, test === first ? Infinity : deadline);
      const version = await trial.versionOf(test.file);
      if (verdict === null || version === null) return;
      const { tool, toolFolder } = (reached[0] as ReachedMutant).mutant;
      recorder.store([{ version, at: Date.now(), tool, toolFolder, listing: null, results: [], tests: [verdict] }]);
      open.delete(test);
    }
  };
  if (open.size > 0)
    await Crew.inTurn(trial, tryAll).catch((error: unknown) => {
      trial.watcher.signal.throwIfAborted();
      asNoVerdict(error);
    });
  return open.size === 0
    ? []
    : [
        `${count(open.size, 'new or changed test was', 'new or changed tests were')} not tried alone against the mutants. The next run goes on.`,
      ];
}

function reachedOf(trial: Trial, version: FileVersion, mutant: Mutant): ReachedMutant[] {
  const unit = hasText(mutant) ? unitAround(version, mutant.range as Range) : undefined;
  const ran = isDetected(mutant) || mutant.status === 'survived';
  return unit?.isFunction && ran ? [{ subject: subjectOf(trial, { mutant, version }), mutant, unit }] : [];
}

/** Each test that has killed nothing so far, with the mutants in the functions that it may run. */
async function untriedTests(
  trial: Trial,
  added: readonly KnownTest[],
  mutants: readonly ReachedMutant[],
): Promise<Map<KnownTest, ReachedMutant[]>> {
  const { project, suite } = trial;
  const [reach, { kept }] = [await trial.reach(), await project.analysis()];
  const killers = mutants.flatMap(({ mutant }) => mutant.verdict?.basis?.killer ?? []);
  const hasKilled = new Set(killers.flatMap((killer) => (killer.titles.length > 0 ? suite.testsNamed(killer) : [])));
  const unitsOf = async (file: string): Promise<readonly Unit[]> => (await trial.versionOf(file))?.units ?? [];
  const open = new Map<KnownTest, ReachedMutant[]>();
  for (const [file, tests] of groupBy(added, (test) => test.file)) {
    const text = project.files.text(file);
    if (text === null) continue;
    const outline = await project.syntax.outline(file, text);
    const plainlyIdle = new Set(idleTestsOf(file, text, outline).map(({ test }) => test.range.start));
    for (const test of tests.filter((one) => !hasKilled.has(one) && !plainlyIdle.has(one.start))) {
      const isNamed = (trace: TestName): boolean => `${keyOfTest(test)}\n`.startsWith(`${keyOfTest(trace)}\n`);
      const reached = mutants.filter(({ subject, unit }) => reach.reaching(subject.version, unit).some(isNamed));
      if (reached.length === 0 || onlyHasToRun(test.titles, text.slice(test))) continue;
      if ((await currentVerdict(test, idleVerdictsIn(file, kept), suite, unitsOf)) === undefined)
        open.set(test, reached);
    }
  }
  return open;
}

/** Null when the time is up. Where the test cannot be run alone, it is not called idle. */
async function tryAlone(
  crew: Crew,
  test: KnownTest,
  reached: readonly ReachedMutant[],
  deadline: number,
): Promise<TestVerdict | null> {
  const { trial } = crew.first;
  const command = (await commandsFor(trial, test.file, false))[0] as TestCommand;
  const subjects = reached.map(({ subject }) => subject);
  const round = new QuickRound(crew, command, subjects, await trial.reach(), () => undefined);
  const basis = trial.suite.basisOfKill(test.file, [test]);
  const verdictOn = (some: readonly ReachedMutant[], isIdle: boolean): TestVerdict => {
    const units = [...groupBy(some, ({ unit }) => unit)].map(([{ name, digest }, [first]]) => ({
      file: first?.subject.version.file ?? '',
      name,
      digest,
    }));
    return { digest: test.digest, isIdle, mutants: some.length, units, basis };
  };
  // Some runners cannot select a single test of a file, so check the test's own result, not that of the run.
  const isAmong = async (records: readonly ReportedTest[]): Promise<boolean> => {
    for (const record of records) {
      const found = await killerOf(crew.first, command, record);
      if (found && found.titles.length > 0 && trial.suite.testsNamed(found).includes(test)) return true;
    }
    return false;
  };
  const passes = async (run: TestRun | null): Promise<boolean> =>
    run?.ending === 'passed'
      ? passedTests(run).length > 0
      : run?.ending === 'failed' && !(await isAmong(failedTests(run))) && (await isAmong(passedTests(run)));
  // The largest change is the likeliest to be noticed. A survivor has passed this test already.
  const size = ({ subject: { edit } }: ReachedMutant): number => edit.end - edit.start;
  for (const one of reached.filter(({ mutant }) => isDetected(mutant)).sort((a, b) => size(b) - size(a))) {
    if (Date.now() > deadline) return null;
    const run = await round.runAlone(one.subject, test);
    if (!(await passes(run))) return verdictOn([one], false);
  }
  // The reach map is coarse, at best one test to one function, so a trap shows which mutants the test really reaches.
  const met: ReachedMutant[] = [];
  for (const alike of groupBy(reached, ({ unit }) => unit).values()) {
    const { version } = (alike[0] as ReachedMutant).subject;
    const root = await trial.project.syntax.plainTree(version.file, version.text);
    for (const { subject } of alike) {
      if (Date.now() > deadline) return null;
      const edit = root && trapBefore(version.file, root, version.text, subject.edit);
      const run = edit && (await round.runAlone({ version, edit, isByHand: true }, test));
      if (run?.ending !== 'failed' || (didNotBuild(run, []) && !version.file.endsWith('.py'))) continue;
      // Some traps end the runner, which then reports nothing.
      if (run.tests?.length && !(await isAmong(failedTests(run)))) continue;
      met.push(...alike);
      break;
    }
  }
  return met.length === 0 ? verdictOn(reached, false) : verdictOn(met, true);
}
