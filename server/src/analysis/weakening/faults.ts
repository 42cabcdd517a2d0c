import { baseName, isWithin } from '../../base/paths';
import { excerpt } from '../../base/words';
import { faultsFormat } from '../../reviews/faults/format';
import { type Entry, entriesIn, lineOf, stringIn } from '../../reviews/list-file';
import type { Change, Effects } from './change';
import { editedSettings } from './edited-settings';

/**
 * Removing a saved fault is a weakening, unless its code has gone too or a changed list still has the same replacement.
 */
export function removedFaults(change: Change): Effects {
  const lists = change.changed.filter(({ file }) => baseName(file) === faultsFormat.fileName);
  const changeOf = (entry: Entry): string => JSON.stringify([stringIn(entry, 'replace'), stringIn(entry, 'with')]);
  const kept = new Set(lists.flatMap(({ file, today }) => entriesIn(faultsFormat, file, today)).map(changeOf));
  const weakenings = lists.flatMap((list) =>
    entriesIn(faultsFormat, list.file, list.before).flatMap((entry) => {
      const [name, original] = [String(stringIn(entry, 'file')), String(stringIn(entry, 'replace'))];
      const home = change.basePolicy.configuredFolders.toSorted().findLast((folder) => isWithin(folder, list.file));
      const former = home === undefined ? name : `${home}/${name}`;
      const file = change.changed.find(({ formerly }) => formerly === former)?.file ?? former;
      const hasItsCode = change.files.text(file)?.text.replaceAll('\r\n', '\n').includes(original) === true;
      const what = `removes the saved fault "${excerpt(String(stringIn(entry, 'reason')), 120)}"`;
      return kept.has(changeOf(entry)) || !hasItsCode
        ? []
        : { ...editedSettings(list.file, change).whereWas(lineOf(entry)), what };
    }),
  );
  return { weakenings };
}
