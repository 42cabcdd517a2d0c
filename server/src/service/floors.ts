import { coverageOf, type Figure, formatPercent, mutationOfFiles, percentOf } from '../analysis/gate/figures';
import type { FloorResult } from '../analysis/gate/floors';
import type { Verdict } from '../analysis/gate/verdict';
import type { TextEdit } from '../base/edit';
import { folderLabel, isWithin } from '../base/paths';
import { count } from '../base/words';
import { addToTable, editConfig, type ParsedConfig, pairsOf } from '../config/edits';
import { configFile } from '../config/keys';
import { rangeOf, tomlString } from '../languages/toml';
import { type Plan, refusal, type Refusal } from '../model/plan';
import { type Judged, unlessJudgeable } from './judged';

type Measure = FloorResult['measure'];

export interface FloorSuggestion {
  readonly folder: string;
  /** Of all the files under the folder, as its floor would be judged. */
  readonly figure: Figure;
  /** The strictest floor that judges the folder today. */
  readonly current: FloorResult | undefined;
  readonly suggested: number;
}

const measures = {
  coverage: { table: 'floors', columns: ['Covered', 'Coverage'], figureOf: coverageOf },
  mutation: { table: 'mutation_floors', columns: ['Detected', 'Mutation score'], figureOf: mutationOfFiles },
} as const;

const noCoverage = 'No report measures coverage. Run `unproven doctor` for the command that writes one.';

/** Five points under the measured figure, rounded down to a multiple of five. */
export function suggestedFloor(percent: number): number {
  return Math.max(Math.floor(percent / 5 + 1e-9) * 5 - 5, 0);
}

/** For coverage and for mutation, where a report has them: a heading, and a row for each package. */
export function floorTables(judged: Judged): { readonly measure: Measure; readonly rows: string[][] }[] | Refusal {
  const tables = (['coverage', 'mutation'] as const).flatMap((measure) => {
    const rows = suggestFloors(judged.verdict, measure).map(({ folder, figure, current, suggested }) => [
      folderLabel(folder),
      `${figure.reached}/${figure.total} ${figure.unit}`,
      formatPercent(figure, current?.percent),
      current === undefined ? '-' : String(current.percent),
      String(suggested),
    ]);
    const heading = ['Package', ...measures[measure].columns, 'Floor', 'Suggested'];
    return rows.length === 0 ? [] : { measure, rows: [heading, ...rows] };
  });
  return unlessJudgeable(judged) ?? (tables.length === 0 ? refusal(noCoverage, 'cannot-judge') : tables);
}

export function suggestFloors({ packages, floors, evidence }: Verdict, measure: Measure): FloorSuggestion[] {
  const measured = packages.filter((figures) => (figures[measure]?.total ?? 0) > 0);
  return measured.flatMap(({ folder }) => {
    const below = packages.filter((other) => isWithin(folder, other.folder)).flatMap(({ files }) => files);
    const figure = measures[measure].figureOf(below);
    if (figure === null || !isWithin(evidence.scope, folder)) return [];
    const own = floors.filter((floor) => floor.measure === measure && floor.label === folderLabel(folder));
    const current = own.sort((a, b) => b.percent - a.percent)[0];
    return { folder, figure, current, suggested: suggestedFloor(percentOf(figure)) };
  });
}

/**
 * Records each suggestion that is above the folder's floor. A floor is never lowered, nor made advisory or binding.
 * Mutation floors are recorded only when asked for, because under one a survivor no longer fails the gate by itself.
 */
export function planFloors({ verdict, files }: Judged, measure: Measure = 'coverage'): Plan | Refusal {
  if (verdict.blockers.length > 0) return refusal(`No floor was recorded. ${verdict.blockers[0]}`, 'cannot-judge');
  const suggestions = suggestFloors(verdict, measure);
  if (suggestions.length === 0) {
    const cause = measure === 'coverage' ? 'measures coverage' : 'has a tested mutant';
    return refusal(`No floor was recorded: no report ${cause}.`, 'cannot-judge');
  }
  const raised = suggestions.filter(({ current, suggested }) => suggested > (current?.percent ?? 0));
  const summary =
    raised.length === 0
      ? 'Every floor is already at or above its suggestion.'
      : `Recorded ${count(raised.length, measure === 'coverage' ? 'floor' : 'mutation floor')} in ${configFile}.`;
  return editConfig(files, (config) => ({ edits: raisingEdits(measures[measure].table, raised, config), summary }));
}

function raisingEdits(table: string, raised: readonly FloorSuggestion[], config: ParsedConfig): TextEdit[] {
  const pairs = pairsOf(config.program);
  const edits: TextEdit[] = [];
  const added: string[] = [];
  for (const { folder, suggested, current } of raised) {
    const names = [folderLabel(folder), `${folderLabel(folder)}/`, `./${folder}`];
    const own = pairs.find(
      ({ path, pair }) =>
        path[0] === table &&
        names.includes(path[1] ?? '') &&
        pair.value.type === 'TOMLValue' &&
        (path[2] ?? 'percent') === 'percent',
    );
    const value = current?.advisory === true ? `{ percent = ${suggested}, advisory = true }` : String(suggested);
    if (own === undefined) added.push(`${tomlString(folderLabel(folder))} = ${value}`);
    else edits.push({ ...rangeOf(own.pair.value), text: String(suggested) });
  }
  return added.length === 0 ? edits : [...edits, addToTable(table, added, config)];
}
