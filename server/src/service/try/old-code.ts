// Runs the changed tests of one package against the old product code.
import type { ChangedTest } from '../../analysis/trials/changed-tests';
import { didNotBuild, didNotStart, failedTests, labelOf, passedTests } from '../../analysis/trials/run-outcome';
import { groupBy } from '../../base/collections';
import { joinPath, normalisePath, relativeTo } from '../../base/paths';
import { someOf } from '../../base/words';
import { languageOf } from '../../languages/registry';
import { GoModules } from '../../locate/paths-go';
import { TestLocator } from '../../locate/tests';
import type { ReportedTest } from '../../model/facts';
import type { Step } from '../../model/run';
import type { RevertedOutcome, TestRun } from '../../model/trial';
import { narrows, type Selection } from '../../toolchains/steering';
import { within } from '../../workspace/disk/root';
import type { Overlay } from '../../workspace/trials/bench';
import { hangsAnyway, howItEnded, isAmong, noChange, NoVerdict, type Runs, seconds } from './trial';

const onOldCode = 'Running the tests on the old code';
const flaky = 'The tests are flaky: they did not end the same way twice on the same code.';

/** What is worth saying besides is added to `notes`. Throws `NoVerdict`. */
export async function testsOnOldCode(
  runs: Runs,
  step: Step,
  tests: readonly ChangedTest[],
  oldProduct: Overlay,
  notes: string[],
): Promise<Map<ChangedTest, RevertedOutcome>> {
  const inFiles = { files: [...new Set(tests.map(({ file }) => relativeTo(step.folder, file)))] };
  const passing = await passToday(runs, step, tests, inFiles);
  const outcomes = new Map<ChangedTest, RevertedOutcome>(tests.map((test) => [test, 'not-run']));
  if (oldProduct.size === 0)
    return new Map([...outcomes, ...[...passing.keys()].map((test) => [test, 'green'] as const)]);

  const selectionOf = (some: readonly ChangedTest[]): Selection => ({
    tests: some.flatMap((test) => passing.get(test) ?? []),
  });
  const waiting = passing.size === 0 ? [] : [[...passing.keys()]];
  // The loop also visits the groups that it adds.
  for (const some of waiting) {
    const selection = some === waiting[0] ? inFiles : selectionOf(some);
    const run = await runs.run(onOldCode, step, oldProduct, selection);
    const placed = await placeTests(runs, step, some, run);
    for (const [test, own] of placed) outcomes.set(test, outcomeOf(own, run));
    const missing = some.filter((test) => !placed.has(test));
    // A crash, a hang or a file that does not compile takes other tests with it, so those run again without it.
    const byFile = [...groupBy(missing, ({ file }) => file).values()];
    const isHung = run.ending === 'hung';
    const isCut = isHung || crashed(run);
    const parts = isCut && byFile.length === 1 ? missing.map((test) => [test]) : byFile;
    const mayDiffer = parts.length > 1 || missing.length < some.length || selection === inFiles;
    if (mayDiffer && run.ending !== 'passed' && narrows(step, selectionOf(missing.slice(0, 1)))) waiting.push(...parts);
    else if (isCut && missing.length > 1)
      throw new NoVerdict(isHung ? hangs(runs, step, 'The tests hang') : 'The tests crash on the old code.', run);
    else for (const test of missing) outcomes.set(test, isCut ? 'red' : 'unloadable');
    if (isHung && missing.length === 1 && outcomes.get(missing[0] as ChangedTest) === 'red')
      notes.push(hangs(runs, step, `${missing[0]?.site.titles.join(' > ')} hangs`));
  }

  const having = (wanted: RevertedOutcome): ChangedTest[] => tests.filter((test) => outcomes.get(test) === wanted);
  const red = having('red');
  if (red.length > 0) {
    // A test that failed by chance will not also pass on today's code and then fail again.
    await passToday(runs, step, red, inFiles);
    const again = await runs.run(onOldCode, step, oldProduct, selectionOf(red));
    const placed = await placeTests(runs, step, red, again);
    if ([...placed.values()].some((own) => outcomeOf(own, again) === 'green')) {
      const whole = await runs.run(onOldCode, step, oldProduct, inFiles);
      const last = await placeTests(runs, step, red, whole);
      if ([...last.values()].some((own) => outcomeOf(own, whole) === 'green')) throw new NoVerdict(flaky);
    }
  } else if (having('unloadable').length === 0 && having('green').length > 0) {
    // The other tests that run beside these prove nothing about them.
    const green = having('green');
    const fails = async (run: TestRun): Promise<boolean> => {
      const placed = await placeTests(runs, step, green, run);
      return green.some((test) => outcomeOf(placed.get(test) ?? [], run) !== 'green');
    };
    if (!(await runs.load(step, [...oldProduct.keys()], inFiles, fails))) throw notLoaded(oldProduct);
  }
  return outcomes;
}

/** The same for a command of the user's, as a whole. */
export async function commandOnOldCode(
  runs: Runs,
  step: Step,
  oldProduct: Overlay,
  notes: string[],
): Promise<RevertedOutcome> {
  await runs.mustPass(step);
  if (oldProduct.size === 0) return 'green';
  const run = await runs.run(onOldCode, step, oldProduct);
  if (run.ending === 'passed') {
    if (await runs.load(step, [...oldProduct.keys()])) return 'green';
    throw notLoaded(oldProduct);
  }
  if (run.ending === 'hung') notes.push(hangs(runs, step, 'The command hangs'));
  await runs.mustPass(step, true);
  if (run.ending !== 'hung' && (await runs.run(onOldCode, step, oldProduct)).ending === 'passed')
    throw new NoVerdict(flaky);
  return didNotBuild(run, [...oldProduct.keys()]) || didNotStart(run) ? 'unloadable' : 'red';
}

/** The records of those of the tests that pass on today's code. None may fail; the project's other tests may. */
async function passToday(
  runs: Runs,
  step: Step,
  tests: readonly ChangedTest[],
  selection: Selection,
): Promise<Map<ChangedTest, ReportedTest[]>> {
  const limit = runs.longestLimit;
  const run = await runs.run("Running the changed tests on today's code", step, noChange, selection, limit);
  if (run.ending === 'hung') throw new NoVerdict(hangsAnyway(limit));
  const known = runs.bench.knownOf(step);
  known.milliseconds = Math.max(known.milliseconds, run.milliseconds);
  const placed = await placeTests(runs, step, tests, run);
  const failed = [...placed.values()].flat().filter(isAmong(failedTests(run)));
  if (failed.length > 0 || (run.ending !== 'passed' && placed.size < tests.length)) {
    const cause = failed.length > 0 ? `${someOf(failed.map(labelOf))} failed.` : howItEnded(run);
    throw new NoVerdict(`The new and changed tests must pass on today's code, in a copy of the project. ${cause}`, run);
  }
  return new Map([...placed].filter(([, own]) => outcomeOf(own, run) === 'green'));
}

function notLoaded(oldProduct: Overlay): NoVerdict {
  const files = [...oldProduct.keys()];
  return new NoVerdict(
    `The tests pass on the old code, but cannot be shown to load it: they also pass when ${someOf(files)} cannot be used. They do not reach the change, or they use a built or installed version of it.`,
  );
}

function outcomeOf(records: readonly ReportedTest[], run: TestRun): RevertedOutcome {
  if (records.some(isAmong(failedTests(run)))) return 'red';
  if (records.some(isAmong(passedTests(run)))) return 'green';
  // A suite whose set-up fails reports its tests as skipped.
  return run.ending === 'passed' ? 'not-run' : 'unloadable';
}

function crashed({ failures }: TestRun): boolean {
  return failures.includes('A test executable crashed.');
}

function hangs(runs: Runs, step: Step, subject: string): string {
  return `${subject} on the old code, and the run was ended at the time limit of ${seconds(runs.limitFor(step))}.`;
}

/** The records of each of these tests. One with parameters has several. */
async function placeTests(
  { trial, bench }: Runs,
  step: Step,
  tests: readonly ChangedTest[],
  run: TestRun,
): Promise<Map<ChangedTest, ReportedTest[]>> {
  const { files, syntax } = trial.project;
  const modules = new GoModules(files);
  const locator = new TestLocator({
    files,
    syntax,
    reportFolder: step.folder,
    resolve(path) {
      const file =
        within(bench.root, path.startsWith('/') || /^\w:/.test(path) ? path : '/') ??
        joinPath(step.folder, normalisePath(path));
      return files.has(file) ? file : null;
    },
    goPackageFolder: (importPath) => modules.locate(importPath, step.folder)[0] ?? null,
  });
  const byFile = groupBy(tests, ({ file }) => file);
  const placed = new Map<ChangedTest, ReportedTest[]>();
  for (const record of run.tests ?? []) {
    const own = byFile.get((await locator.fileOf(record)) ?? '') ?? [];
    if (own[0] === undefined) continue;
    const { file, text } = own[0];
    const matches = languageOf(file)?.naming?.match(record, file, await syntax.outline(file, text), text) ?? [];
    const likeliest = matches.some(({ certain }) => certain) ? matches.filter(({ certain }) => certain) : matches;
    for (const test of own)
      if (likeliest.some(({ site }) => site === test.site)) placed.set(test, [...(placed.get(test) ?? []), record]);
  }
  return placed;
}
