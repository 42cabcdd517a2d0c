import { type FileTexts, type ChangedTest, changedTests } from '../../analysis/trials/changed-tests';
import { differsInProduct, isProductFile, withTodaysTests } from '../../analysis/trials/old-product';
import { isWithin } from '../../base/paths';
import { count } from '../../base/words';
import { isTestCode } from '../../languages/code';
import type { Answer, RevertedOutcome, RevertedTest, RevertResult } from '../../model/trial';
import { changesSince } from '../../workspace/history/git-changes';
import { differencesFrom } from '../../workspace/trials/base-files';
import type { Overlay } from '../../workspace/trials/bench';
import { commandOnOldCode, testsOnOldCode } from './old-code';
import { SourceText } from '../../base/source-text';
import { Crew } from '../../runs/trials/crew';
import { NoVerdict, onlyStatusKnown, withoutVerdict } from '../../runs/trials/no-verdict';
import { commandsFor, type TestCommand } from '../../runs/trials/test-commands';
import { Trial, type TrialOptions, type TrialWatcher } from '../../runs/trials/trial';
import type { Worker } from '../../runs/trials/worker';
import { decodeText } from '../../workspace/disk/text-files';
import type { Opened } from '../run';

export interface RevertRequest extends TrialOptions {
  /** `''` picks the default branch. */
  readonly ref: string;
}

interface RevertedChange {
  readonly ref: string;
  readonly tests: readonly ChangedTest[];
  /** The changed files of test code, also in languages whose tests we cannot list. */
  readonly testFiles: readonly string[];
  readonly oldProduct: Overlay;
}

/** Runs the tests that are new or changed since the merge base against the product code as it was then. Never throws. */
export async function tryRevert(opened: Opened, request: RevertRequest, watcher: TrialWatcher): Promise<RevertResult> {
  try {
    return await Trial.use(opened.project, { ...request, withUnsaved: true, afresh: true }, watcher, async (trial) => {
      const change = await changeOf(trial, request.ref);
      const answer = await Crew.inTurn(trial, ({ first }) => judge(first, change));
      return { ...answer, reverted: [...change.oldProduct.keys()] };
    });
  } catch (error) {
    return { ...withoutVerdict(error, watcher.signal), tests: [], reverted: [] };
  }
}

async function changeOf({ project, base: unsaved }: Trial, wanted: string): Promise<RevertedChange> {
  const textOf = (bytes: Buffer): SourceText => new SourceText(decodeText(bytes).text);
  const { git, files, root, syntax } = project;
  const changes = await changesSince(wanted, git, files, undefined);
  if ('error' in changes) throw new NoVerdict(changes.error);
  const { ref, base } = changes;
  const differences = git && (await differencesFrom(base, git, root, unsaved));
  if (differences === null) throw new NoVerdict(`git could not compare the files with ${ref}.`);
  const changed: FileTexts[] = [];
  const oldProduct = new Map<string, Buffer | null>();
  for (const { file, before, today } of differences) {
    const texts = { file, before: before && textOf(before), today: today && textOf(today) };
    changed.push(texts);
    if (!(await isProductFile(texts, syntax))) continue;
    const mixed = await withTodaysTests(texts, syntax);
    if (mixed === null) oldProduct.set(file, before);
    else if (differsInProduct(file, mixed, texts.today?.text ?? '')) oldProduct.set(file, Buffer.from(mixed));
  }
  const isHere = ({ file }: { file: string }): boolean => isWithin(root.scope, file) && files.listing.listed.has(file);
  const tests = (await changedTests(changed, syntax)).filter(isHere);
  const testFiles = changed.filter((one) => isHere(one) && isTestCode(one.file)).map(({ file }) => file);
  if (tests.length + testFiles.length === 0) throw noTests(ref);
  return { ref, tests, testFiles, oldProduct };
}

async function judge(
  worker: Worker,
  { ref, tests, testFiles, oldProduct }: RevertedChange,
): Promise<Omit<RevertResult, 'reverted'>> {
  const groups = new Map<string, { command: TestCommand; tests: ChangedTest[] }>();
  const outcomes = new Map<ChangedTest, RevertedOutcome>();
  const notes = oldProduct.size === 0 ? [`No product code has changed since the merge base with ${ref}.`] : [];
  let obstacle: NoVerdict | undefined;
  for (const file of new Set([...tests.map((test) => test.file), ...testFiles])) {
    const own = tests.filter((test) => test.file === file);
    try {
      for (const command of (await commandsFor(worker.trial, file, false)).slice(-1))
        groups.set(command.key, { command, tests: [...(groups.get(command.key)?.tests ?? []), ...own] });
    } catch (error) {
      if (!(error instanceof NoVerdict)) throw error;
      obstacle ??= error;
    }
  }
  const byStatus: RevertedOutcome[] = [];
  for (const { command, tests: own } of groups.values()) {
    if (command.tested === null) byStatus.push(await commandOnOldCode(worker, command, oldProduct, notes));
    else if (own.length > 0)
      for (const [test, outcome] of await testsOnOldCode(worker, command, own, oldProduct, notes))
        outcomes.set(test, outcome);
  }
  if (byStatus.length > 0 && outcomes.size === 0)
    return { ...commandAnswer(byStatus, ref), notes: [...notes, onlyStatusKnown], output: [], tests: [] };
  if (outcomes.size === 0) throw obstacle ?? noTests(ref);
  const results = tests.map((test): RevertedTest => {
    const { file, text, site } = test;
    return {
      file,
      span: text.spanOf(site.nameRange),
      name: site.titles.join(' > '),
      outcome: outcomes.get(test) ?? 'not-run',
    };
  });
  const answers = [testsAnswer(results, ref), ...(byStatus.length === 0 ? [] : [commandAnswer(byStatus, ref)])];
  const answer = answers.find(({ verdict }) => verdict === 'noticed') ?? testsAnswer(results, ref);
  const others = [...answers, obstacle].flatMap((one) => (one && one.message !== answer.message ? one.message : []));
  return { ...answer, notes: [...others, ...notes], output: [], tests: results };
}

const weaker = 'That is weaker evidence: it shows that they use something new, not that they check it.';

function testsAnswer(tests: readonly RevertedTest[], ref: string): Pick<Answer, 'verdict' | 'message'> {
  const having = (wanted: RevertedOutcome): number => tests.filter(({ outcome }) => outcome === wanted).length;
  const [red, unloadable] = [having('red'), having('unloadable')];
  const of = `of ${count(tests.length, 'new or changed test')}`;
  const old = `the code at the merge base with ${ref}`;
  if (red > 0) return { verdict: 'noticed', message: `${red} ${of} ${red === 1 ? 'fails' : 'fail'} on ${old}.` };
  if (unloadable > 0)
    return { verdict: 'noticed', message: `${unloadable} ${of} cannot load or compile on ${old}. ${weaker}` };
  return having('green') > 0
    ? { verdict: 'not-noticed', message: `No new or changed test fails on ${old}.` }
    : { verdict: 'no-verdict', message: 'None of the new or changed tests ran.' };
}

function commandAnswer(outcomes: readonly RevertedOutcome[], ref: string): Pick<Answer, 'verdict' | 'message'> {
  const old = `the code at the merge base with ${ref}`;
  if (outcomes.includes('red')) return { verdict: 'noticed', message: `The command fails on ${old}.` };
  return outcomes.includes('unloadable')
    ? { verdict: 'noticed', message: `The tests cannot load or compile on ${old}. ${weaker}` }
    : { verdict: 'not-noticed', message: `The command passes on ${old} too: it would have passed anyway.` };
}

function noTests(ref: string): NoVerdict {
  return new NoVerdict(`No test was added or changed since the merge base with ${ref}.`);
}
