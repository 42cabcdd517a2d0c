// The functions whose mutants a blunted test may have killed.
import { append, groupBy } from '../../base/collections';
import { baseName, isWithin, normalisePath } from '../../base/paths';
import { lastPart } from '../../base/words';
import { familyOf, isMeasurable } from '../../languages/code';
import { filesNamedIn } from '../../locate/paths';
import type { CoverageFacts } from '../../model/facts';
import type { ProjectFiles } from '../../model/project-files';
import type { FileVersion } from '../../model/results';
import type { Step } from '../../model/run';
import { belongsToTests } from '../../results/test-files';
import { narrows, steered } from '../../toolchains/steering';
import { succeeds } from '../../workspace/disk/listing';
import { RunFolders } from '../../workspace/records/run-folders';
import { Crew } from '../trials/crew';
import { commandsFor, type TestCommand } from '../trials/test-commands';
import type { Trial } from '../trials/trial';
import { noChange, type Worker } from '../trials/worker';
import type { BaseChange, BluntedTest } from './base-change';
import { switchedOffTests } from './switched-off';

/** A file, and the name of one of its functions. */
export type FunctionName = readonly [file: string, name: string];

/** Runs the blunted tests at the merge base with coverage. If that fails or `mayRun` is off, follows names instead. */
export async function bluntedReach(trial: Trial, change: BaseChange, mayRun: boolean): Promise<FunctionName[]> {
  if (change.blunted.length + change.reselecting.length === 0) return [];
  const folders = new RunFolders(trial.project.root.realPath);
  const known = folders.kept('blunted', change.key) as FunctionName[] | undefined;
  if (known !== undefined) return known;
  const blunted = [...change.blunted, ...(mayRun ? await switchedOffTests(trial, change) : [])];
  const byCommand = new Map<TestCommand, BluntedTest[]>();
  for (const [file, own] of groupBy(blunted, (test) => test.file)) {
    const command = (await commandsFor(trial, file, false).catch(() => [])).at(-1);
    // Nothing runs these tests, so they have killed nothing.
    if (command === undefined) continue;
    for (const test of own) append(byCommand, command, test);
  }
  const reached: FunctionName[] = [];
  for (const [command, tests] of byCommand) {
    const byName = await named(trial, tests, change);
    const measure = async ({ first }: Crew): Promise<FunctionName[] | null> => {
      const all = await measured(first, command, tests, change);
      const unnamed = all?.filter(notAmong(byName)) ?? [];
      // Python's imports and Go's `init` run much that the test itself has nothing to do with.
      if (unnamed.length < 4 || !/\.(?:py|go)$/.test(tests[0]?.file ?? '')) return all;
      const none = tests.map((test) => ({ ...test, titles: ['NoSuchTest'] }));
      const loaded = (await measured(first, command, none, change)) ?? [];
      return all?.filter(notAmong(loaded.filter(notAmong(byName)))) ?? null;
    };
    const ran = mayRun ? await Crew.inTurn(trial, measure, change.overlay).catch(() => null) : null;
    trial.watcher.signal.throwIfAborted();
    // Coverage may be empty because the test starts the code in a subprocess.
    const found = ran?.length ? ran : byName;
    reached.push(...(ran === null && found.length === 0 ? await everything(trial, command, tests) : found));
  }
  if (mayRun) succeeds(() => folders.keep('blunted', change.key, reached));
  return reached;
}

/** Today's functions that these of the merge base have become, perhaps in another file or under another name. */
export function withHeirs(reached: readonly FunctionName[], { code }: BaseChange): FunctionName[] {
  const onlyIn = (one: FileVersion | null, other: FileVersion | null): { key: FunctionName; marks: string[] }[] =>
    one?.units
      .filter(({ name, isFunction }) => isFunction && !other?.units.some((unit) => unit.name === name))
      .map(({ name, digest }) => ({ key: [one.file, name], marks: [name, digest] })) ?? [];
  const isUnreached = notAmong(reached);
  const gone = code.flatMap(({ before, today }) => onlyIn(before, today));
  const known = new Set(gone.flatMap(({ marks }) => marks));
  const lost = new Set(gone.flatMap(({ key, marks }) => (isUnreached(key) ? [] : marks)));
  // A function that is both renamed and edited may be any of those that are gone.
  const isHeir = (marks: string[]): boolean =>
    marks.some((mark) => lost.has(mark)) || (lost.size > 0 && !marks.some((mark) => known.has(mark)));
  const fresh = code.flatMap(({ before, today }) => onlyIn(today, before));
  return [...reached, ...fresh.flatMap(({ key, marks }) => (isHeir(marks) ? [key] : []))];
}

function notAmong(known: readonly FunctionName[]): (one: FunctionName) => boolean {
  const keys = new Set(known.map((one) => one.join('\n')));
  return (one) => !keys.has(one.join('\n'));
}

/** Today's files, and those that the change has deleted or renamed. */
function filesOf({ project: { files } }: Trial, { overlay }: BaseChange): ProjectFiles {
  const all = new Set([...files.all(), ...overlay.keys()]);
  const byName = groupBy([...all], baseName);
  return {
    has: (file) => all.has(file),
    all: () => [...all],
    named: (name) => byName.get(name) ?? [],
    text: (file) => files.text(file),
  };
}

async function versionAtBase(trial: Trial, { code, overlay }: BaseChange, file: string): Promise<FileVersion | null> {
  const changed = code.find(({ before }) => before?.file === file)?.before;
  return changed ?? (overlay.has(file) ? null : trial.versionOf(file));
}

/** Null when nothing was measured. */
async function measured(
  worker: Worker,
  { tested }: TestCommand,
  tests: readonly BluntedTest[],
  change: BaseChange,
): Promise<FunctionName[] | null> {
  const { trial, bench } = worker;
  const whole = tested?.toolchain.testStep?.(tested.home, { coverage: true, into: bench.reportFolder });
  const isNarrow = whole && (narrows(whole, tests) || tests.length > 60);
  if (!whole?.kinds.includes('coverage') || !isNarrow) return null;
  trial.watcher.onProgress?.('Finding the code that the edited tests ran');
  const step = acrossPackages(steered(whole, { tests }));
  await bench.lay(noChange);
  if ((await bench.run(step, worker.longestLimit)).ending !== 'passed') return null;
  const written = await bench.reportsOf(step);
  const all = written.flatMap(({ facts }) => (facts?.kind === 'coverage' ? facts : []));
  const files = filesOf(trial, change);
  const reached: FunctionName[] = [];
  for (const facts of all)
    for (const [file, lines] of linesThatRan(worker, step, facts, files)) {
      const version = await versionAtBase(trial, change, file);
      for (const unit of version?.units.filter(({ isFunction }) => isFunction) ?? []) {
        const [first = 0, last = 0] = [unit.start, unit.end].map((offset) => version?.text.lineAt(offset));
        // Python executes the decorators and the `def` line when it defines a function, so they do not show a call.
        const head = file.endsWith('.py') ? version?.text.lineAt(version.text.text.indexOf('def ', unit.start)) : first;
        const from = first === last ? first : (head ?? first) + Number(familyOf(file) !== 'go');
        if (lines.some((line) => from <= line && line <= last)) reached.push([file, unit.name]);
      }
    }
  return all.length === 0 ? null : reached;
}

/** Go measures only the package of each test, unless it is told otherwise. */
function acrossPackages(step: Step): Step {
  const [command] = step.commands;
  if (step.tracer?.of !== 'go' || command === undefined || command.words.some((word) => word.includes('-coverpkg')))
    return step;
  return { ...step, commands: [{ ...command, words: command.words.toSpliced(2, 0, '-coverpkg=./...') }] };
}

function linesThatRan({ bench }: Worker, step: Step, facts: CoverageFacts, files: ProjectFiles): [string, number[]][] {
  const resolved = filesNamedIn(facts, {
    files,
    rootPaths: [normalisePath(bench.layout.root)],
    mappings: [],
    reportFolder: step.folder,
    reportPath: step.into,
  });
  return facts.files.flatMap(({ path, lines, hits }) => {
    const ran = [...lines].filter((_, at) => hits[at] !== 0);
    return ran.length > 0 && resolved.has(path) ? [[resolved.get(path) as string, ran]] : [];
  });
}

/** Methods that are called implicitly, as by constructing an object or by an operator. */
const implicit =
  /\.(?:constructor|__\w+__|new|fmt|drop|eq|cmp|partial_cmp|from|from_str|next|equals|toString|compareTo|String|Error)$/;

/** The functions that the tests name, those that these name, and so on. */
async function named(trial: Trial, tests: readonly BluntedTest[], change: BaseChange): Promise<FunctionName[]> {
  const family = familyOf(tests[0]?.file ?? '');
  const waiting = new Map<string, { file: string; name: string; code: string }[]>();
  for (const file of filesOf(trial, change)
    .all()
    .filter((one) => familyOf(one) === family)) {
    const version = await versionAtBase(trial, change, file);
    for (const unit of version?.units ?? []) {
      const entry = { file, name: unit.isFunction ? unit.name : '', code: version?.text.slice(unit) ?? '' };
      const isImport = /^(?:import|from|use|export [{*]|package|__all__)/.test(entry.code);
      if (!isImport)
        append(waiting, implicit.test(unit.name) ? unit.name.replace(/\..*/, '') : lastPart(unit.name), entry);
    }
  }
  const reached: FunctionName[] = [];
  // The loop also visits the code that it adds.
  const open = tests.map(({ code }) => code);
  for (const code of open)
    for (const word of code.match(/[\p{L}_$][\p{L}\p{N}_$]*/gu) ?? []) {
      for (const { file, name, code: own } of waiting.get(word) ?? []) {
        open.push(own);
        if (name !== '' && !belongsToTests(file)) reached.push([file, name]);
      }
      waiting.delete(word);
    }
  return reached;
}

async function everything(trial: Trial, command: TestCommand, tests: readonly BluntedTest[]): Promise<FunctionName[]> {
  const [{ folder }, family] = [command.stepFor(''), familyOf(tests[0]?.file ?? '')];
  const reached: FunctionName[] = [];
  for (const file of trial.project.files
    .all()
    .filter((one) => isWithin(folder, one) && familyOf(one) === family && isMeasurable(one)))
    for (const { name, isFunction } of (await trial.versionOf(file))?.units ?? [])
      if (isFunction) reached.push([file, name]);
  return reached;
}
