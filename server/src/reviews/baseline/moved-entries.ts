import type { SourceText, Span } from '../../base/source-text';
import type { ProjectFiles } from '../../model/project-files';
import type { BaselineEntry } from './baseline-text';
import { MutantPlaces } from './mutant-places';

/** Many findings may ask about one entry, where much code is alike. */
const known = new WeakMap<BaselineEntry, { readonly text: SourceText; readonly hasLeft: boolean }>();

/** Whether the code that an entry names is no longer where the entry says: it was moved, edited or deleted. */
export function hasLeftItsPlace(entry: BaselineEntry, files: ProjectFiles): boolean {
  const { file, key, table } = entry;
  if (file === '') return false;
  const text = files.text(file);
  if (text === null) return !files.has(file);
  if (key.about !== 'mutant') return key.about === 'skip' && !text.text.includes(writtenTitleOf(table.holder));
  const last = known.get(entry);
  if (last?.text === text) return last.hasLeft;
  const hasLeft = new MutantPlaces(file, text).lineOf(key) === null;
  known.set(entry, { text, hasLeft });
  return hasLeft;
}

/**
 * A title that the runner builds, as from a template, is in no source, so its absence shows nothing. Such a skip, found at
 * `span` of `text`, is a copy while the entry's file has that line too.
 */
export function isCopiedSkip(entry: BaselineEntry, text: SourceText, span: Span | null, files: ProjectFiles): boolean {
  const home = files.text(entry.file);
  if (home === null || text.text.includes(writtenTitleOf(entry.table.holder))) return false;
  const squeezed = (code: string): string => code.replace(/\s/g, '');
  return squeezed(home.text).includes(squeezed(text.lineText(span?.start.line ?? 1)));
}

/** Without what a runner adds for a parameter, a subtest or an example: `cost[1]`, `TestCost/zero`, `cost (doctest 2)`. */
function writtenTitleOf(titles: string | null): string {
  return ownTitleOf(titles)
    .replace(/[[(/].*/s, '')
    .trim();
}

/** A test's own title, without those of its suites. */
export function ownTitleOf(titles: string | null): string {
  return titles?.split(' > ').at(-1) ?? '';
}
