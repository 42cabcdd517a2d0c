import { onceForEach } from '../base/collections';
import type { Range, SourceText } from '../base/source-text';
import type { Outline } from '../model/outline';
import { contains } from './nodes';

/** A named function, a test or a suite. */
export interface Enclosing {
  /** `Cart.add`, or `cart > adds` for a test. */
  readonly name: string;
  readonly isTest: boolean;
  readonly range: Range;
  readonly first: number;
  readonly last: number;
}

/** The innermost function, test or suite that contains a range. */
export function enclosingRange(outline: Outline, text: SourceText, range: Range): Enclosing | null {
  return innermost(outline, text, (site) => contains(site, range));
}

/** The innermost function, test or suite on a line. Its first line counts, even if `export` or a name precedes it. */
export function enclosingLine(outline: Outline, text: SourceText, line: number): Enclosing | null {
  const [start, end] = [text.lineStart(line), text.lineEnd(line)];
  return innermost(outline, text, (site) => site.start <= end && start < site.end);
}

/** The shortest first. A test that is also a function, as in most languages, counts as a test. */
const sitesOf = onceForEach(({ tests, functions }: Outline): Omit<Enclosing, 'first' | 'last'>[] => {
  const testEnds = new Set(tests.filter(({ isSuite }) => !isSuite).map(({ range }) => range.end));
  // Any class or module may be listed as a suite, also one of product code.
  const real = tests.filter(
    ({ isSuite, range }) => !isSuite || tests.some((test) => !test.isSuite && contains(range, test.range)),
  );
  return [
    ...real.map(({ titles, range }) => ({ name: titles.join(' > '), isTest: true, range })),
    ...functions.filter(({ range }) => !testEnds.has(range.end)).map((site) => ({ ...site, isTest: false })),
  ].sort((a, b) => a.range.end - a.range.start - (b.range.end - b.range.start));
});

function innermost(outline: Outline, text: SourceText, fits: (site: Range) => boolean): Enclosing | null {
  const site = sitesOf(outline).find(({ range }) => fits(range));
  if (site === undefined) return null;
  const { start, end } = site.range;
  return { ...site, first: text.lineAt(start), last: text.lineAt(Math.max(end - 1, start)) };
}
