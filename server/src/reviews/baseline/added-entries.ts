import { groupBy } from '../../base/collections';
import type { BaselineEntry, BaselineText } from './baseline-text';
import { contentOf } from './entry-keys';

/** The entries that `now` has and `before` had not. One that only went with its code to another place is not among them. */
export function addedEntries(before: BaselineText, now: BaselineText): BaselineEntry[] {
  const left = groupBy(onlyIn(before, now), ({ key }) => contentOf(key));
  return onlyIn(now, before).filter((entry) => {
    const alike = left.get(contentOf(entry.key)) ?? [];
    const at = alike.findIndex((old) => couldHaveMoved(old, entry));
    if (at >= 0) alike.splice(at, 1);
    return at < 0;
  });
}

function onlyIn(one: BaselineText, other: BaselineText): BaselineEntry[] {
  const nameOf = ({ file, spelling }: BaselineEntry): string => `${spelling} ${file}`;
  const known = new Set(other.entries.map(nameOf));
  return one.entries.filter((entry) => !known.has(nameOf(entry)));
}

function couldHaveMoved(from: BaselineEntry, to: BaselineEntry): boolean {
  if (from.key.about !== 'mutant' || to.key.about !== 'mutant') return from.spelling === to.spelling;
  return from.key.neighbours === to.key.neighbours || (from.file !== to.file && from.key.scope === to.key.scope);
}
