import { coverageOf, type Figure, formatPercent, percentOf } from '../analysis/gate/figures';
import type { FloorResult } from '../analysis/gate/floors';
import type { Verdict } from '../analysis/gate/verdict';
import type { TextEdit } from '../base/edit';
import { folderLabel, isWithin } from '../base/paths';
import { count } from '../base/words';
import { addToTable, editConfig, pairsOf } from '../config/edits';
import { configFile } from '../config/keys';
import { rangeOf, tomlString } from '../config/toml';
import { type Plan, refusal, type Refusal } from '../model/plan';
import { type Judged, unlessJudgeable } from './judged';

interface FloorSuggestion {
  readonly folder: string;
  /** Of all the files under the folder, as its floor would be judged. */
  readonly figure: Figure;
  /** The strictest floor that judges the folder today. */
  readonly current: FloorResult | undefined;
  readonly suggested: number;
}

/** Five points under the measured figure, rounded down to a multiple of five. */
export function suggestedFloor(percent: number): number {
  return Math.max(Math.floor(percent / 5 + 1e-9) * 5 - 5, 0);
}

/** A heading, and a row for each package. */
export function floorTable(judged: Judged): string[][] | Refusal {
  const rows = suggestFloors(judged.verdict).map(({ folder, figure, current, suggested }) => [
    folderLabel(folder),
    `${figure.reached}/${figure.total} ${figure.unit}`,
    formatPercent(figure, current?.percent),
    current === undefined ? '-' : String(current.percent),
    String(suggested),
  ]);
  const none = 'No report measures coverage. Run `unproven doctor` for the command that writes one.';
  const table = [['Package', 'Covered', 'Coverage', 'Floor', 'Suggested'], ...rows];
  return unlessJudgeable(judged) ?? (rows.length === 0 ? refusal(none, 'cannot-judge') : table);
}

function suggestFloors({ packages, floors, evidence }: Verdict): FloorSuggestion[] {
  const measured = packages.filter(({ coverage }) => coverage !== null && coverage.total > 0);
  return measured.flatMap(({ folder }) => {
    const figure = coverageOf(packages.filter((other) => isWithin(folder, other.folder)).flatMap(({ files }) => files));
    if (figure === null || !isWithin(evidence.scope, folder)) return [];
    const own = floors.filter(({ measure, label }) => measure === 'coverage' && label === folderLabel(folder));
    return [
      {
        folder,
        figure,
        current: own.sort((a, b) => b.percent - a.percent)[0],
        suggested: suggestedFloor(percentOf(figure)),
      },
    ];
  });
}

/** Records each suggestion that is above the folder's floor. A floor is never lowered, nor made advisory or binding. */
export function planFloors({ verdict, files }: Judged): Plan | Refusal {
  if (verdict.blockers.length > 0) return refusal(`No floor was recorded. ${verdict.blockers[0]}`, 'cannot-judge');
  const suggestions = suggestFloors(verdict);
  if (suggestions.length === 0) return refusal('No floor was recorded: no report measures coverage.');
  const raised = suggestions.filter(({ current, suggested }) => suggested > (current?.percent ?? 0));
  return editConfig(files, (config) => {
    const pairs = pairsOf(config.program);
    const edits: TextEdit[] = [];
    const added: string[] = [];
    for (const { folder, suggested, current } of raised) {
      const names = [folderLabel(folder), `${folderLabel(folder)}/`, `./${folder}`];
      const own = pairs.find(
        ({ path, pair }) =>
          path[0] === 'floors' &&
          names.includes(path[1] ?? '') &&
          pair.value.type === 'TOMLValue' &&
          (path[2] ?? 'percent') === 'percent',
      );
      const value = current?.advisory === true ? `{ percent = ${suggested}, advisory = true }` : String(suggested);
      if (own === undefined) added.push(`${tomlString(folderLabel(folder))} = ${value}`);
      else edits.push({ ...rangeOf(own.pair.value), text: String(suggested) });
    }
    const summary =
      raised.length === 0
        ? 'Every floor is already at or above its suggestion.'
        : `Recorded ${count(raised.length, 'floor')} in ${configFile}.`;
    return { edits: added.length === 0 ? edits : [...edits, addToTable('floors', added, config)], summary };
  });
}
