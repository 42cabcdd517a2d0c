import type { SourceText } from '../../base/source-text';
import { count, excerpt } from '../../base/words';
import { addedEntries } from '../../reviews/baseline/added-entries';
import { baselineFile, type BaselineText, labelOf, readBaseline } from '../../reviews/baseline/baseline-text';
import type { Change, Effects, Weakening } from './change';
import { editedSettings } from './edited-settings';

/** A first baseline is how a project adopts the gate, so only the summary tells of it. */
export function changedBaseline(change: Change): Effects {
  const [before, today] = [change.textBefore(baselineFile), change.files.text(baselineFile)];
  const [old, now] = before === today ? [] : [before, today].map(baselineIn);
  if (!old) {
    const amount = now?.entries.length ?? 0;
    return {
      weakenings: [],
      worse: amount === 0 ? [] : [`starts a baseline that tolerates ${count(amount, 'finding')}`],
    };
  }
  const settings = editedSettings(baselineFile, change);
  if (today === null) {
    const what = 'deletes the baseline, under which every new finding fails wherever it lies';
    return { weakenings: [{ ...settings.whereWas(1), what }] };
  }
  // One that does not parse keeps the gate from judging.
  if (!now) return { weakenings: [] };

  const added = addedEntries(old, now, change.files).map(
    (entry): Weakening => ({
      ...settings.at(entry.line, entry.table.line),
      what: `adds to the baseline: ${entry.file === '' ? '' : `${entry.file}, `}${excerpt(labelOf(entry), 160)}`,
    }),
  );
  const untested = [...old.tested]
    .filter(([file]) => !now.tested.has(file) && change.files.has(file))
    .map(([file, line]) => ({
      ...settings.whereWas(line),
      what: `drops ${file} from the files in which the baseline lets no new survivor pass`,
    }));
  const gone = old.entries.length + added.length - now.entries.length;
  return {
    weakenings: [...added, ...untested],
    better: gone > 0 ? [`removes ${count(gone, 'entry', 'entries')} from the baseline`] : [],
  };
}

/** The files in which today's baseline fails every new survivor, whatever the floor. */
export function testedFiles({ files }: Change): BaselineText['tested'] {
  return baselineIn(files.text(baselineFile))?.tested ?? new Map();
}

function baselineIn(text: SourceText | null): BaselineText | null {
  const baseline = text && readBaseline(text);
  return baseline === null || 'problem' in baseline ? null : baseline;
}
