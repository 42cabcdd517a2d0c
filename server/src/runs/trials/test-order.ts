// Which tests to run first against a mutant.
import { groupBy } from '../../base/collections';
import { folderOf, isWithin, stemOf } from '../../base/paths';
import { lastPart } from '../../base/words';
import type { TestName } from '../../model/results';
import { unitAround } from '../../results/moved-code';
import type { ReachMap } from '../../results/reach-map';
import type { Subject } from './subject';
import type { Trial } from './trial';

/** How many untraced test files that seem related to the code are tried before the whole command. */
const mostGuessed = 8;

/** The tests that reach a mutant, the quickest first, and then those that may. `folder` is that of the command. */
export function reachingTests(
  { suite, project }: Trial,
  reach: ReachMap,
  folder: string,
  { version, edit }: Subject,
): TestName[] {
  const unit = unitAround(version, edit);
  const isHere = ({ file }: TestName): boolean => isWithin(folder, file);
  const traced = reach.reaching(version, unit).filter(isHere);
  const untraced = reach.untraced(version.file).filter(isHere);
  const ownName = lastPart(unit?.name ?? '');
  const weightOf = (file: string): number => {
    const mentions = suite.byFile.get(file)?.mentions;
    const isBeside = folderOf(file) === folderOf(version.file);
    return (
      4 * Number(mentions?.has(ownName) === true) +
      2 * Number(stemOf(file).includes(stemOf(version.file))) +
      Number(mentions?.has(stemOf(version.file)) === true) +
      (file.endsWith('.go') ? 8 * Number(isBeside) : 0)
    );
  };
  const files = [...groupBy(untraced, ({ file }) => file)]
    .map(([file, tests]) => ({ file, tests, weight: weightOf(file), at: project.files.saved(file)?.modifiedAt ?? 0 }))
    .sort((a, b) => b.weight - a.weight || b.at - a.at);
  const likely = files.filter(({ weight }) => weight > 0);
  const guessed = (likely.length + traced.length > 0 ? likely : files).slice(
    0,
    version.file.endsWith('.go') ? Infinity : mostGuessed,
  );
  // Go's runner needs each test by name. The others take whole files, which includes tests not found in the source.
  const guesses = guessed.flatMap(({ file, tests }): readonly TestName[] =>
    file.endsWith('.go') ? tests : [{ file, titles: [] }],
  );
  return [...untraced.filter((test) => reach.isNew(test)), ...traced, ...guesses];
}

export function keyOfTest({ file, titles }: TestName): string {
  return [file, ...titles].join('\n');
}

/** Removes duplicates, and the tests that `done` already has by name or by file. */
export function notAmong(done: readonly TestName[], tests: readonly TestName[]): TestName[] {
  const keys = new Set(done.map(keyOfTest));
  return tests.filter((test) => !keys.has(test.file) && keys.size < keys.add(keyOfTest(test)).size);
}
