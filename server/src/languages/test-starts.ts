// A cheap first look at the tests of a file, which decides whether the file is worth parsing.
import { remembered } from '../base/collections';
import type { SourceText } from '../base/source-text';
import { isTestCode } from './code';
import { languageOf } from './registry';

export interface TestStart {
  readonly name: string;
  /** `start` is just after the test's name. `end` is where the next test starts, or the end of the file. */
  readonly start: number;
  readonly end: number;
}

const known = new WeakMap<SourceText, readonly TestStart[]>();

export function testStartsOf(file: string, source: SourceText): readonly TestStart[] {
  return remembered(known, source, () => {
    const { testStarts, inlineTestMark } = languageOf(file) ?? {};
    const { text } = source;
    const holdsTests = isTestCode(file) || (inlineTestMark !== undefined && text.includes(inlineTestMark));
    if (testStarts === undefined || !holdsTests) return [];
    const found = [...text.matchAll(testStarts)];
    return found.map((match, at) => ({
      name: match.findLast((group) => group !== undefined) ?? '',
      start: match.index + match[0].length,
      end: found[at + 1]?.index ?? text.length,
    }));
  });
}
