// Runs the changed tests of one package against the old product code.
import type { ChangedTest } from '../../analysis/trials/changed-tests';
import { didNotBuild, didNotStart, failedTests, labelOf, passedTests } from '../../analysis/trials/run-outcome';
import { append, groupBy } from '../../base/collections';
import { someOf } from '../../base/words';
import { contains } from '../../languages/nodes';
import type { ReportedTest } from '../../model/facts';
import type { FileVersion } from '../../model/results';
import type { RevertedOutcome, TestRun } from '../../model/trial';
import { hangsAnyway, howItEnded, NoVerdict, seconds } from '../../runs/trials/no-verdict';
import { placeTest } from '../../runs/trials/place-test';
import type { TestCommand } from '../../runs/trials/test-commands';
import { noChange, type Worker } from '../../runs/trials/worker';
import { narrows, type Selection } from '../../toolchains/steering';
import type { Overlay } from '../../workspace/trials/bench';

const flaky = 'The tests are flaky: they did not end the same way twice on the same code.';

/** Appends any remarks for the user to `notes`. Throws `NoVerdict`. */
export async function testsOnOldCode(
  worker: Worker,
  command: TestCommand,
  tests: readonly ChangedTest[],
  oldProduct: Overlay,
  notes: string[],
): Promise<Map<ChangedTest, RevertedOutcome>> {
  const inFiles = { tests: [...new Set(tests.map(({ file }) => file))].map((file) => ({ file, titles: [] })) };
  const passing = await passToday(worker, command, tests, inFiles);
  const outcomes = new Map<ChangedTest, RevertedOutcome>(tests.map((test) => [test, 'not-run']));
  if (oldProduct.size === 0)
    return new Map([...outcomes, ...[...passing.keys()].map((test) => [test, 'green'] as const)]);

  worker.trial.watcher.onProgress?.('Running the tests on the old code');
  const selectionOf = (some: readonly ChangedTest[]): Required<Pick<Selection, 'tests'>> => ({
    tests: some.map(({ file, site }) => ({ file, titles: site.titles })),
  });
  const narrowsTo = (some: readonly ChangedTest[]): boolean =>
    narrows(worker.stepOf(command), selectionOf(some.slice(0, 1)).tests);
  const waiting = passing.size === 0 ? [] : [[...passing.keys()]];
  // The loop also visits the groups that it adds.
  for (const some of waiting) {
    const selection = some === waiting[0] ? inFiles : selectionOf(some);
    const run = await worker.run(command, oldProduct, selection);
    const placed = await placeTests(worker, command, some, run);
    for (const [test, own] of placed) outcomes.set(test, outcomeOf(own, run));
    const missing = some.filter((test) => !placed.has(test));
    // A crash, a hang or a file that does not compile takes other tests with it, so those run again without it.
    const byFile = [...groupBy(missing, ({ file }) => file).values()];
    const isHung = run.ending === 'hung';
    const isCut = isHung || run.failures.includes('A test executable crashed.');
    const parts = isCut && byFile.length === 1 ? missing.map((test) => [test]) : byFile;
    const mayDiffer = parts.length > 1 || missing.length < some.length || selection === inFiles;
    if (mayDiffer && run.ending !== 'passed' && narrowsTo(missing)) waiting.push(...parts);
    else if (isCut && missing.length > 1)
      throw new NoVerdict(isHung ? hangs(worker, command, 'The tests hang') : 'The tests crash on the old code.', run);
    else for (const test of missing) outcomes.set(test, isCut ? 'red' : 'unloadable');
    if (isHung && missing.length === 1 && outcomes.get(missing[0] as ChangedTest) === 'red')
      notes.push(hangs(worker, command, `${missing[0]?.site.titles.join(' > ')} hangs`));
  }

  const having = (wanted: RevertedOutcome): ChangedTest[] => tests.filter((test) => outcomes.get(test) === wanted);
  const red = having('red');
  if (red.length > 0) {
    // A test that failed by chance will not also pass on today's code and then fail again.
    await passToday(worker, command, red, inFiles);
    const again = await worker.run(command, oldProduct, selectionOf(red));
    const placed = await placeTests(worker, command, red, again);
    if ([...placed.values()].some((own) => outcomeOf(own, again) === 'green')) {
      const whole = await worker.run(command, oldProduct, inFiles);
      const last = await placeTests(worker, command, red, whole);
      if ([...last.values()].some((own) => outcomeOf(own, whole) === 'green')) throw new NoVerdict(flaky);
    }
  } else if (having('unloadable').length === 0 && having('green').length > 0) {
    // The other tests that run beside these prove nothing about them.
    const green = having('green');
    const fails = async (run: TestRun): Promise<boolean> => {
      const placed = await placeTests(worker, command, green, run);
      return green.some((test) => outcomeOf(placed.get(test) ?? [], run) !== 'green');
    };
    if (!(await worker.loads(command, await versionsOf(worker, oldProduct), inFiles, fails)))
      throw notLoaded(oldProduct);
  }
  return outcomes;
}

/** Like `testsOnOldCode`, for a user's own command, of which only the exit status is known. */
export async function commandOnOldCode(
  worker: Worker,
  command: TestCommand,
  oldProduct: Overlay,
  notes: string[],
): Promise<RevertedOutcome> {
  await worker.mustPass(command);
  if (oldProduct.size === 0) return 'green';
  const run = await worker.run(command, oldProduct);
  if (run.ending === 'passed') {
    if (await worker.loads(command, await versionsOf(worker, oldProduct))) return 'green';
    throw notLoaded(oldProduct);
  }
  if (run.ending === 'hung') notes.push(hangs(worker, command, 'The command hangs'));
  await worker.mustPass(command, true);
  if (run.ending !== 'hung' && (await worker.run(command, oldProduct)).ending === 'passed') throw new NoVerdict(flaky);
  return didNotBuild(run, [...oldProduct.keys()]) || didNotStart(run) ? 'unloadable' : 'red';
}

/** The records of those of the tests that pass on today's code. None may fail; the project's other tests may. */
async function passToday(
  worker: Worker,
  command: TestCommand,
  tests: readonly ChangedTest[],
  selection: Selection,
): Promise<Map<ChangedTest, ReportedTest[]>> {
  const limit = worker.longestLimit;
  worker.trial.watcher.onProgress?.("Running the changed tests on today's code");
  const run = await worker.run(command, noChange, selection, limit);
  if (run.ending === 'hung') throw new NoVerdict(hangsAnyway(limit));
  const known = worker.knownOf(command);
  known.milliseconds = Math.max(known.milliseconds, run.milliseconds);
  const placed = await placeTests(worker, command, tests, run);
  const failed = [...placed.values()].flat().filter((one) => failedTests(run).includes(one));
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

async function versionsOf({ trial }: Worker, oldProduct: Overlay): Promise<FileVersion[]> {
  const versions = await Promise.all([...oldProduct.keys()].map(async (file) => trial.versionOf(file)));
  return versions.filter((version) => version !== null);
}

/** The run-time errors that JavaScript and Python give for a name that the old code lacks. */
const missingName =
  /^(?:TypeError: )?(?:\(0 ?, *)?\S+ is not a (?:function|constructor)|^(?:AttributeError: )?(?:module|type object|'\w+' object) .*has no attribute|^(?:ImportError: )?cannot import name|^(?:ModuleNotFoundError: )?No module named|^(?:Error: )?Cannot find (?:module|package)|got an unexpected keyword argument/;

function outcomeOf(records: readonly ReportedTest[], run: TestRun): RevertedOutcome {
  const failed = failedTests(run).filter((one) => records.includes(one));
  if (failed.length > 0) return failed.every(({ reason }) => missingName.test(reason ?? '')) ? 'unloadable' : 'red';
  if (passedTests(run).some((one) => records.includes(one))) return 'green';
  // A suite whose set-up fails reports its tests as skipped.
  return run.ending === 'passed' ? 'not-run' : 'unloadable';
}

function hangs(worker: Worker, command: TestCommand, subject: string): string {
  return `${subject} on the old code, and the run was ended at the time limit of ${seconds(worker.limitFor(command))}.`;
}

/** The records of each of these tests. One with parameters has several. */
async function placeTests(
  worker: Worker,
  command: TestCommand,
  tests: readonly ChangedTest[],
  run: TestRun,
): Promise<Map<ChangedTest, ReportedTest[]>> {
  const placed = new Map<ChangedTest, ReportedTest[]>();
  for (const record of run.tests ?? []) {
    const own = await placeTest(worker, command, record);
    const isSame = ({ file, site }: ChangedTest): boolean =>
      file === own?.file && own.sites.some(({ range }) => contains(range, site.range) && contains(site.range, range));
    for (const test of tests.filter(isSame)) append(placed, test, record);
  }
  return placed;
}
