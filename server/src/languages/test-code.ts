import { remembered } from '../base/collections';
import type { SourceText } from '../base/source-text';
import { isTestCode } from './code';
import { languageOf } from './registry';

/** Which lines of a file are test code: all of them, none, or those that a function picks. */
export type TestLines = 'all' | 'none' | ((line: number) => boolean);

const known = new WeakMap<SourceText, TestLines>();

export function testLinesOf(file: string, text: SourceText): TestLines {
  if (isTestCode(file)) return 'all';
  const language = languageOf(file);
  if (language?.inlineTests === undefined) return 'none';
  return remembered(known, text, () => {
    const ranges = language.inlineTests?.(text.text) ?? [];
    if (ranges.length === 0) return 'none';
    const isTest = new Uint8Array(text.lineCount + 1);
    for (const { start, end } of ranges) {
      const [first, last] = [text.lineAt(start), text.lineAt(end)];
      // A line that test code shares with other code is product code.
      const from = text.trimmedLine(first).start < start ? first + 1 : first;
      const to = /^\s*(?:\/[/*]|$)/.test(text.text.slice(end, text.lineEnd(last))) ? last : last - 1;
      isTest.fill(1, from, to + 1);
    }
    return (line) => isTest[line] === 1;
  });
}

export function isTestLine(lines: TestLines, line: number): boolean {
  return typeof lines === 'string' ? lines === 'all' : lines(line);
}
