import type { SourceText } from '../../base/source-text';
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
