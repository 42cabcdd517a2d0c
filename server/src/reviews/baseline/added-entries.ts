import { groupBy } from '../../base/collections';
import type { BaselineEntry } from './baseline-text';
import { contentOf, spellSite } from './entry-keys';
import { hasLeftItsPlace, type Sources } from './moved-entries';
import { siteOf } from './mutant-places';

/**
 * The entries in `now` that are not in `before`. An entry whose code only moved, or whose key was only recomputed, is
 * not new.
 */
export async function addedEntries(
  before: readonly BaselineEntry[],
  now: readonly BaselineEntry[],
  today: Sources,
): Promise<BaselineEntry[]> {
  const left = new Set(onlyIn(before, now));
  const [byContent, byShape] = [groupBy(left, ({ key }) => contentOf(key)), groupBy(left, shapeOf)];
  const isHeir = async (entry: BaselineEntry, old: BaselineEntry): Promise<boolean> => {
    if (entry.key.about !== 'mutant') return old.spelling === entry.spelling && hasLeftItsPlace(old, today);
    // Reformatting changes a key, so an entry is the same if either of its sites is unchanged apart from its
    // neighbours.
    const isInPlace = (['spelling', 'shape'] as const).some((reading) => {
      const [one, other] = [siteOf(old.key, reading), siteOf(entry.key, reading)];
      return one && other && spellSite({ ...one, neighbours: '' }) === spellSite({ ...other, neighbours: '' });
    });
    return (isInPlace && old.file === entry.file) || hasLeftItsPlace(old, today);
  };
  const added: BaselineEntry[] = [];
  for (const entry of onlyIn(now, before)) {
    const alike = [...(byContent.get(contentOf(entry.key)) ?? []), ...(byShape.get(shapeOf(entry) ?? '') ?? [])];
    let old: BaselineEntry | undefined;
    for (const one of alike) if (old === undefined && left.has(one) && (await isHeir(entry, one))) old = one;
    if (old === undefined) added.push(entry);
    else left.delete(old);
  }
  return added;
}

function shapeOf({ key }: BaselineEntry): string | undefined {
  const shape = siteOf(key, 'shape');
  return shape && shape.code + shape.change;
}

function onlyIn(some: readonly BaselineEntry[], others: readonly BaselineEntry[]): BaselineEntry[] {
  const nameOf = ({ file, spelling }: BaselineEntry): string => `${spelling} ${file}`;
  const known = new Set(others.map(nameOf));
  return some.filter((entry) => !known.has(nameOf(entry)));
}
