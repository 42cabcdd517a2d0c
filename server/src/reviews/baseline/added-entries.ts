import { groupBy } from '../../base/collections';
import type { ProjectFiles } from '../../model/project-files';
import type { BaselineEntry, BaselineText } from './baseline-text';
import { contentOf } from './entry-keys';
import { hasLeftItsPlace } from './moved-entries';

/** The entries that `now` has and `before` had not. One that only went with its code to another place is not among them. */
export function addedEntries(before: BaselineText, now: BaselineText, today: ProjectFiles): BaselineEntry[] {
  const left = groupBy(onlyIn(before, now), ({ key }) => contentOf(key));
  return onlyIn(now, before).filter(({ key, spelling }) => {
    const alike = left.get(contentOf(key)) ?? [];
    const at = alike.findIndex(
      (old) => (key.about === 'mutant' || old.spelling === spelling) && hasLeftItsPlace(old, today),
    );
    if (at >= 0) alike.splice(at, 1);
    return at < 0;
  });
}

function onlyIn(one: BaselineText, other: BaselineText): BaselineEntry[] {
  const nameOf = ({ file, spelling }: BaselineEntry): string => `${spelling} ${file}`;
  const known = new Set(other.entries.map(nameOf));
  return one.entries.filter((entry) => !known.has(nameOf(entry)));
}
