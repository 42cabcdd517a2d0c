import { expect } from 'vitest';
import { TextMap } from '../../../server/src/locate/text-map';
import { SourceText } from '../../../server/src/base/source-text';

export function mapOf(before: string, after: string, file = 'a.ts') {
  return new TextMap(file, new SourceText(before), new SourceText(after));
}

/**
 * Checks a change written as a diff: `-` marks a line of the old text alone, `+` of the new text alone, and a space
 * one that must be followed. `<a` and `>a` mark the old and new place of a line that moved.
 */
export function checkDiff(diff: string, file = 'a.ts') {
  const rows = diff
    .replace(/^\n|\n *$/g, '')
    .split('\n')
    .map((row) => row.slice(diff.indexOf('|') - 3))
    .map((row) => ({ mark: row.slice(0, 2).trim(), code: row.slice(3) }));
  const old = rows.filter(({ mark }) => !/^[+>]/.test(mark));
  const now = rows.filter(({ mark }) => !/^[-<]/.test(mark));
  const textOf = (side: typeof rows) => side.map(({ code }) => `${code}\n`).join('');
  const map = mapOf(textOf(old), textOf(now), file);

  const expected = old.map((row) => now.findIndex((other) => other === row || other.mark === `>${row.mark[1]}`) + 1);
  const followed = old.map((_, index) => map.line(index + 1)).map(({ first, changed }) => (changed ? 0 : first));
  expect(followed, 'where each old line is now').toEqual(expected);
  expect([...map.unknownLines()], 'unknown lines').toEqual(
    now.flatMap(({ mark }, index) => (mark === '+' ? [index + 1] : [])),
  );
}

/** Both texts mark a range as `«…»`. */
export function checkRange(before: string, after: string, state: 'unchanged' | 'changed', file = 'a.ts') {
  const bare = (text: string) => text.replace(/[«»]/g, '');
  const { range, changed } = mapOf(bare(before), bare(after), file).range({
    start: before.indexOf('«'),
    end: before.indexOf('»') - 1,
  });
  const text = bare(after);
  const marked = `${text.slice(0, range.start)}«${text.slice(range.start, range.end)}»${text.slice(range.end)}`;
  expect({ marked, state: changed ? 'changed' : 'unchanged' }).toEqual({ marked: after, state });
}
