// How the project differs from the merge base: its code, and the tests that the change may have weakened ("blunted").
import type { FileTexts } from '../../analysis/trials/changed-tests';
import { remembered } from '../../base/collections';
import { stableHash } from '../../base/hash';
import { baseName, folderOf, isWithin, stemOf } from '../../base/paths';
import { SourceText } from '../../base/source-text';
import { familyOf } from '../../languages/code';
import { languageOf } from '../../languages/registry';
import type { TestName } from '../../model/results';
import type { FileHistory } from '../../results/same-mutant';
import { isSnapshot, type KnownTest, Suite, type TestFile } from '../../results/suite';
import { belongsToTests, codeOfTests, dataOfTests, hasInlineTests, settingsFamilyOf } from '../../results/test-files';
import { selectionIn } from '../../results/test-selection';
import { decodeText } from '../../workspace/disk/text-files';
import { changesSince } from '../../workspace/history/git-changes';
import { differencesFrom } from '../../workspace/trials/base-files';
import type { Overlay } from '../../workspace/trials/bench';
import { NoVerdict } from '../trials/no-verdict';
import type { Trial } from '../trials/trial';

export interface BluntedTest extends TestName {
  readonly code: string;
}

export interface BaseChange {
  readonly commit: string;
  /** Turns the copy into the merge base. */
  readonly overlay: Overlay;
  /** The product code that differs. A renamed file counts as one deleted and one added. */
  readonly code: readonly FileHistory[];
  /** The tests of the merge base that are edited or gone, or whose helpers or data are. */
  readonly blunted: readonly BluntedTest[];
  /** The tests of the merge base, with today's settings. */
  readonly suite: Suite;
  /** Today's tests that are new or edited. */
  readonly added: readonly KnownTest[];
  /** The files of settings whose edits may have switched tests off. */
  readonly reselecting: readonly string[];
  /** A hash of the merge base, the blunted tests and the edited settings, for use as a cache key. */
  readonly key: string;
}

const changes = new WeakMap<Trial, Promise<BaseChange>>();

/** Computed once per trial, since a trial has only one merge base. Throws `NoVerdict`. */
export function baseChangeOf(trial: Trial, commit: string): Promise<BaseChange> {
  return remembered(changes, trial, () => read(trial, commit));
}

async function read(trial: Trial, commit: string): Promise<BaseChange> {
  const { git, files, root } = trial.project;
  const since = await changesSince(commit, git, files, trial.project.changes);
  if ('error' in since) throw new NoVerdict(since.error);
  const differences = git && (await differencesFrom(since.base, git, root, trial.base));
  if (differences === null) throw new NoVerdict('git could not compare the files with the merge base.');
  const textOf = (bytes: Buffer | null): SourceText | null => bytes && new SourceText(decodeText(bytes).text);
  const all = differences.map(
    ({ file, before, today }): FileTexts => ({
      file,
      before: textOf(before),
      today: today && (files.text(file) ?? textOf(today)),
    }),
  );
  const code: FileHistory[] = [];
  for (const { file, before, today } of all.filter((one) => familyOf(one.file) && !belongsToTests(one.file)))
    code.push({
      before: before && (await trial.versionOf(file, before)),
      today: today && (await trial.versionOf(file, today)),
    });
  const selections = all.flatMap(({ file, before, today }) => {
    const [old, now] = [before, today].map((text) => settingsFamilyOf(file) && selectionIn(file, text?.text ?? ''));
    return old === now ? [] : { file, old, now };
  });
  // Settings that have only moved with their package select what they did before.
  const reselects = selections.some(({ now }) => !selections.some(({ old }) => old === now));
  const blunted = await bluntedAmong(trial, all, reselects);
  return {
    commit,
    overlay: new Map(differences.map(({ file, before }) => [file, before])),
    code,
    blunted,
    suite: await suiteBefore(trial, all),
    added: await addedAmong(trial, all),
    reselecting: selections.map(({ file }) => file),
    key: stableHash(commit, JSON.stringify([blunted.map(({ file, titles }) => [file, titles]), selections])),
  };
}

function isCode(file: string): boolean {
  return languageOf(file) !== null && familyOf(file) !== null;
}

async function addedAmong({ suite, project }: Trial, all: readonly FileTexts[]): Promise<KnownTest[]> {
  const withTests = all.filter(({ file }) => isCode(file) && (belongsToTests(file) || suite.byFile.has(file)));
  const old = new Set<string>();
  for (const { file, before } of withTests)
    for (const { digest } of before ? (await project.syntax.digests(file, before)).tests : []) old.add(digest);
  const added: KnownTest[] = [];
  for (const { file, today } of withTests) {
    const fresh = today
      ? (await project.syntax.digests(file, today)).tests.filter(({ digest }) => !old.has(digest))
      : [];
    added.push(
      ...(suite.byFile.get(file)?.tests ?? []).filter((test) => fresh.some(({ start }) => start === test.start)),
    );
  }
  return added;
}

/** The tests, helpers or data in one text of a file, with the digests that they would have under `name`. */
async function testsIn(
  { suite, project }: Trial,
  file: string,
  text: SourceText | null,
  name = file,
): Promise<TestFile | null> {
  if (text === null || (!isCode(file) && !belongsToTests(file) && !suite.byFile.has(file))) return null;
  if (!isCode(file))
    return /\.md$|\/\.\w+$/.test(file) && !/data|fixture/.test(file)
      ? null
      : dataOfTests(name, isSnapshot(file) ? text : stableHash(text.text));
  const isTests = belongsToTests(file) || hasInlineTests(file, text);
  return codeOfTests(name, text, isTests ? await project.syntax.digests(file, text) : null);
}

async function suiteBefore(trial: Trial, all: readonly FileTexts[]): Promise<Suite> {
  const byFile = new Map<string, TestFile | null>(trial.suite.byFile);
  for (const { file, before } of all) byFile.set(file, await testsIn(trial, file, before));
  return new Suite({ ...trial.suite.parts, files: [...byFile.values()].filter((own) => own !== null) });
}

async function bluntedAmong(trial: Trial, all: readonly FileTexts[], reselects: boolean): Promise<BluntedTest[]> {
  const { project } = trial;
  // Digests include the file's name, so a fixed name lets a test that has only moved keep its digest.
  const partsOf = (file: string, text: SourceText | null): Promise<TestFile | null> =>
    testsIn(trial, file, text, `moved.${file.replace(/.*\./, '')}`);
  const present = new Set<string>();
  for (const { file, today } of all) {
    const { tests = [], helpers = [] } = (await partsOf(file, today)) ?? {};
    for (const digest of [...helpers, ...tests.map((test) => test.digest)]) present.add(digest);
  }
  const blunted = new Map<string, BluntedTest>();
  const add = (file: string, titles: readonly string[], code: string): void =>
    void blunted.set([file, ...titles].join('\n'), { file, titles, code });
  for (const { file, before, today } of all) {
    const parts = await partsOf(file, before);
    if (parts === null || before === null) continue;
    // Whether edited settings leave a test out can be told only while its file keeps its name.
    const lost = parts.tests.filter(({ digest }) => !present.has(digest) || (reselects && today === null));
    const hasLostHelper = parts.helpers.some((digest) => !present.has(digest));
    if (hasLostHelper && parts.tests.length > 0) add(file, [], before.text);
    else for (const test of lost) add(file, test.titles, test.end > 0 ? before.slice(test) : before.text);
    for (const user of hasLostHelper ? usersOf(trial, file, parts.tests.length === 0) : [])
      add(user, [], `${project.files.text(user)?.text ?? ''}\n${isCode(file) ? before.text : ''}`);
  }
  // A file of tests that is new today has blunted nothing.
  return [...blunted.values()].filter(({ file }) => all.find((one) => one.file === file)?.before !== null);
}

/** The files of tests that name a helper or its folder. With `orAll`, all of its package when none does. */
function usersOf({ suite }: Trial, helper: string, orAll: boolean): string[] {
  const home = suite.parts.packageOf(helper);
  const tests = suite
    .filesFor(helper)
    .filter((one) => one.tests.length > 0 && one.file !== helper && isWithin(home, one.file));
  const isImplicit = /(?:^|\/)conftest\.py$|_test\.go$/.test(helper);
  const uses = ({ file, mentions }: TestFile): boolean =>
    isSnapshot(helper)
      ? baseName(helper) === `${baseName(file)}.snap`
      : isImplicit
        ? helper.endsWith('.go')
          ? folderOf(file) === folderOf(helper)
          : isWithin(folderOf(helper), file)
        : mentions.has(stemOf(helper));
  const users = tests.filter(uses);
  return (users.length === 0 && orAll && !isSnapshot(helper) ? tests : users).map(({ file }) => file);
}
