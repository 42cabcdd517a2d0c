import type { ProjectFiles } from '../../model/project-files';
import type { BaselineEntry } from './baseline-text';
import { MutantPlaces } from './mutant-places';

/** Whether the code that an entry names is no longer where the entry says: it was moved, edited or deleted. */
export function hasLeftItsPlace({ file, key, table }: BaselineEntry, files: ProjectFiles): boolean {
  if (file === '') return false;
  const text = files.text(file);
  if (text === null) return !files.has(file);
  if (key.about === 'mutant') return new MutantPlaces(file, text).lineOf(key) === null;
  return key.about === 'skip' && !text.text.includes(writtenTitleOf(table.holder));
}

/** Without what a runner adds for a parameter, a subtest or an example: `cost[1]`, `TestCost/zero`, `cost (doctest 2)`. */
function writtenTitleOf(titles: string | null): string {
  return ownTitleOf(titles).split(/[[(/]/)[0]?.trim() ?? '';
}

/** A test's own title, without those of its suites. */
export function ownTitleOf(titles: string | null): string {
  return titles?.split(' > ').at(-1) ?? '';
}
