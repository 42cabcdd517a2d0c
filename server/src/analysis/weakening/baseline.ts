import { folderOf, isWithin } from '../../base/paths';
import { count, excerpt } from '../../base/words';
import type { ProjectFiles } from '../../model/project-files';
import { addedEntries } from '../../reviews/baseline/added-entries';
import { Baseline, baselineOf } from '../../reviews/baseline/baseline';
import { type BaselineEntry, labelOf } from '../../reviews/baseline/baseline-text';
import { guardsOf, isPackageName } from '../../reviews/baseline/guards';
import { hasLeftItsPlace } from '../../reviews/baseline/moved-entries';
import { packageFinder } from '../../toolchains/layout';
import type { Change, Effects, Weakening } from './change';
import { editedSettings } from './edited-settings';

export async function changedBaseline(change: Change): Promise<Effects> {
  const old = baselineOf({ text: (file) => change.textBefore(file) }, change.basePolicy.configuredFolders);
  const now = baselineOf(change.files, change.policy.configuredFolders);
  // One that does not parse keeps the gate from judging.
  if (old === now || (now !== null && 'problem' in now)) return { weakenings: [] };
  const before = old instanceof Baseline ? old : new Baseline([]);
  const today = now ?? new Baseline([]);

  const added = await addedEntries(before.entries, today.entries, change);
  const hadBaseline = ({ file }: BaselineEntry): boolean =>
    before.parts.some(({ path }) => isWithin(folderOf(path), file));
  const first = added.filter((entry) => !hadBaseline(entry));
  const gone = before.entries.length + added.length - today.entries.length;
  const deleted = before.parts.filter(({ path }) => !change.files.has(path) && isThere(folderOf(path), change.files));
  return {
    weakenings: [
      ...deleted.map(({ path }) => ({
        ...editedSettings(path, change).whereWas(1),
        what: 'deletes the baseline, under which every new finding fails wherever it lies',
      })),
      ...added.filter(hadBaseline).map((entry) => at(entry, 'adds to the baseline', change)),
      ...(await ownFindings(first, change)),
      ...unguarded(before, today, change),
    ],
    better: gone > 0 && deleted.length === 0 ? [`removes ${count(gone, 'entry', 'entries')} from the baseline`] : [],
    worse: first.length === 0 ? [] : [`starts a baseline that tolerates ${count(first.length, 'finding')}`],
  };
}

function at(entry: BaselineEntry, deed: string, change: Change): Weakening {
  return {
    ...editedSettings(entry.table.path, change).at(entry.line, entry.table.line),
    what: `${deed}: ${entry.file === '' ? '' : `${entry.file}, `}${excerpt(labelOf(entry), 160)}`,
  };
}

/** A first baseline is how a project adopts the gate. It may tolerate only the code that was there before. */
async function ownFindings(entries: readonly BaselineEntry[], change: Change): Promise<Weakening[]> {
  const text: ProjectFiles['text'] = (file) => change.byName.get(file)?.before ?? null;
  // An untouched file was there with all of its code, so it need not be read.
  const then = { files: { text, has: (file: string) => !change.byName.has(file) }, syntax: change.syntax };
  const own: Weakening[] = [];
  for (const entry of entries)
    if (await hasLeftItsPlace(entry, then))
      own.push({ ...at(entry, 'starts a baseline that tolerates a finding of its own', change), failsBy: 'base' });
  return own;
}

function unguarded(before: Baseline, today: Baseline, change: Change): Weakening[] {
  const { files } = change;
  const was = guardsOf(before.tested, packageFinder(files));
  const is = guardsOf(today.tested, packageFinder(files));
  const what = (name: string): string => `drops ${name} from the files in which the baseline lets no new survivor pass`;
  const kept = before.parts.filter(({ path }) => files.has(path));
  const dropped = kept.flatMap(({ path, tested }) =>
    [...tested].flatMap(([name, { is: wasTested, line }]) => {
      const exists = isPackageName(name) ? isThere(folderOf(name), files) : files.has(name);
      const isLost = wasTested && exists && !today.tested.has(name) && !is(name);
      return isLost ? { ...editedSettings(path, change).whereWas(line), what: what(name) } : [];
    }),
  );
  const excepted = today.parts.flatMap(({ path, tested }) =>
    [...tested].flatMap(([name, { is: isTested, line }]) =>
      !isTested && was(name) ? { ...editedSettings(path, change).at(line), what: what(name) } : [],
    ),
  );
  return [...dropped, ...excepted];
}

function isThere(folder: string, files: ProjectFiles): boolean {
  return files.all().some((file) => isWithin(folder, file));
}
