import { groupBy } from '../../base/collections';
import type { SourceText } from '../../base/source-text';
import { mayHoldTests } from '../../languages/code';
import type { SkipConstruct, TestSite } from '../../model/outline';
import type { ChangedFile } from '../gate/changed-lines';
import { type Change, tokensIn } from './change';

export interface PairableTest {
  readonly changed: ChangedFile;
  /** The text that it stands in: the base's or today's. */
  readonly text: SourceText;
  readonly site: TestSite;
  /** Whether a skip construct is on it, or on a suite or the file around it. */
  readonly isUnderSkip: boolean;
  /** Its tokens, without those of its name. */
  readonly words: readonly string[];
}

export interface TestPairs {
  /** Today's tests in the changed files, each with the one that it was; a new test has none. */
  readonly today: ReadonlyMap<PairableTest, PairableTest | undefined>;
  readonly deleted: readonly PairableTest[];
}

/** Two tests of one file are the same under another name when they share this much of their words. */
const leastLikeness = 0.7;

/** Follows each test of the changed files through a rename, an edit, and a move to another suite or file. */
export async function pairTests(change: Change): Promise<TestPairs> {
  const left = new Set<PairableTest>();
  const today = new Map<PairableTest, PairableTest | undefined>();
  for (const changed of change.changed) {
    for (const test of await testsIn(changed.formerly, changed.before, changed, change)) left.add(test);
    for (const test of await testsIn(changed.file, changed.today, changed, change)) today.set(test, undefined);
    await change.pause();
  }
  const pairBy = (
    keyOf: (test: PairableTest) => string | undefined,
    fits?: (old: PairableTest, now: PairableTest) => boolean,
  ): void => {
    const candidates = groupBy(left, keyOf);
    for (const [test, paired] of today) {
      const old = paired ?? candidates.get(keyOf(test))?.find((one) => left.has(one) && (fits?.(one, test) ?? true));
      if (old !== undefined) left.delete(old);
      today.set(test, old);
    }
  };
  const codeOf = ({ words }: PairableTest): string => words.join('').replace(/[\s'"`,;()]/g, '');
  pairBy(({ changed, site }) => JSON.stringify([changed.file, site.titles]));
  pairBy((test) => `${test.site.titles.at(-1)}\n${codeOf(test)}`);
  pairBy(codeOf);
  pairBy(({ site }) => site.titles.at(-1));
  pairBy(({ changed }) => changed.file, areAlike);
  return { today, deleted: [...left] };
}

/** Whether a construct of a test's file is on that test or around it, as a helper's is not. */
export function isOver({ titles }: SkipConstruct, site: TestSite): boolean {
  return titles.every((title, depth) => title === site.titles[depth]);
}

async function testsIn(
  name: string | null,
  text: SourceText | null,
  changed: ChangedFile,
  { syntax }: Change,
): Promise<PairableTest[]> {
  if (name === null || text === null || !(mayHoldTests(name, text.text) || name.endsWith('.feature'))) return [];
  const wordsOf = (start: number, end: number): string[] => tokensIn(name, text.slice({ start, end }));
  const { tests, constructs } = await syntax.outline(name, text);
  return tests
    .filter(({ isSuite }) => !isSuite)
    .map((site) => {
      const { range, nameRange } = site;
      const words = [...wordsOf(range.start, nameRange.start), ...wordsOf(nameRange.end, range.end)];
      return { changed, text, site, isUnderSkip: constructs.some((construct) => isOver(construct, site)), words };
    });
}

function areAlike(old: PairableTest, now: PairableTest): boolean {
  const vocabularyOf = ({ words }: PairableTest): Set<string> => new Set(words.filter((word) => /\w/.test(word)));
  const [one, other] = [vocabularyOf(old), vocabularyOf(now)];
  return [...one].filter((word) => other.has(word)).length >= leastLikeness * Math.max(one.size, other.size);
}
