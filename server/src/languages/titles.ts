import { append } from '../base/collections';
import type { Outline, SkipConstruct, TestSite } from '../model/outline';
import type { TestProject } from './language';
import { contains } from './nodes';

/** In a title pattern, stands for text that is only known at run time. */
export const anyText = '\0';
const titleBreak = '\x01';

/**
 * A test's id, which is the same whichever report names it. A test with the same titles as an earlier one gets a
 * number.
 */
export function testId(
  file: string,
  titles: readonly string[],
  outline: Pick<Outline, 'tests'>,
  site: TestSite | undefined,
): string {
  if (titles.length === 0) return file;
  // Titles that are filled in at run time are told apart by what they are filled with.
  const own = (site === undefined || isFilledIn(site) ? titles : site.titles).join(' > ');
  const isNamesake = (other: TestSite): boolean =>
    other.isSuite === site?.isSuite &&
    other.range.start < site.range.start &&
    own.endsWith(other.titles.at(-1) ?? '') &&
    other.titles.join(' > ') === own;
  const earlier = outline.tests.filter(isNamesake).length;
  return `${file}::${titles.join(' > ')}${earlier === 0 ? '' : ` #${earlier + 1}`}`;
}

export function isFilledIn({ patterns }: TestSite & { readonly patterns?: readonly string[] }): boolean {
  return patterns?.some((pattern) => pattern.includes(anyText)) ?? false;
}

/** For a construct that only the scan has found: the id that a report would give its test. */
export function constructTestId(
  file: string,
  outline: Pick<Outline, 'tests'>,
  { titles, range }: SkipConstruct,
): string {
  const site = outline.tests.findLast((test) => contains(test.range, range));
  return testId(file, titles, outline, site);
}

/** Cuts a reported name into one title for each pattern; null when it does not fit. Never backtracks. */
export function fillTitles(patterns: readonly string[], name: string, separator: string): string[] | null {
  const pieces = patterns.join(titleBreak).split(anyText);
  const titles: string[] = [];
  let titleStart = 0;
  let at = 0;
  for (const [index, piece] of pieces.entries()) {
    const parts = piece.split(titleBreak);
    const literal = parts.join(separator);
    const isLast = index === pieces.length - 1;
    const start = index === 0 ? 0 : isLast ? name.length - literal.length : name.indexOf(literal, at);
    if (start < at || !name.startsWith(literal, start)) return null;
    at = start;
    for (const part of parts.slice(0, -1)) {
      titles.push(name.slice(titleStart, at + part.length));
      at += part.length + separator.length;
      titleStart = at;
    }
    at = start + literal.length;
  }
  return at === name.length ? [...titles, name.slice(titleStart)] : null;
}

/** The number of literal characters in the patterns. */
export function spelledLength(patterns: readonly string[]): number {
  return patterns.join('').replaceAll(anyText, '').trim().length;
}

/** An index from the keys that a cheap search finds to the files that have them. It is built on first use. */
export function lazyIndex(
  files: () => readonly string[],
  keysOf: (file: string) => Iterable<string>,
): () => ReadonlyMap<string, readonly string[]> {
  let index: Map<string, string[]> | undefined;
  return () => {
    if (index !== undefined) return index;
    index = new Map();
    for (const file of files()) {
      for (const key of new Set(keysOf(file))) append(index, key, file);
    }
    return index;
  };
}

/** A `lazyIndex` of all the project's files in one language, by what their texts hold. */
export function sourceIndex(project: TestProject, keysIn: (text: string) => string[]): ReturnType<typeof lazyIndex> {
  const keysOf = (file: string): string[] => keysIn(project.files.text(file)?.text ?? '');
  return lazyIndex(() => project.sources(), keysOf);
}

/** The first group of each match. */
export function captures(text: string | undefined, pattern: RegExp): string[] {
  return Array.from((text ?? '').matchAll(pattern), (match) => match[1] ?? '');
}
