import { isWithin } from '../../base/paths';
import { excerpt } from '../../base/words';
import type { Finding } from '../../model/finding';
import type { FunctionSite } from '../../model/outline';
import { shortChange } from '../../present/change-words';
import { Baseline, baselineOf, type Findings, isRecordable, type Moves } from '../../reviews/baseline/baseline';
import type { NewEntry } from '../../reviews/baseline/baseline-edits';
import type { BaselineEntry, BaselineText } from '../../reviews/baseline/baseline-text';
import { spellKey } from '../../reviews/baseline/entry-keys';
import { MutantPlaces } from '../../reviews/baseline/mutant-places';
import { skipKeyOf, titlesOf } from '../../reviews/baseline/skip-keys';
import type { Judged } from '../judged';

/** Today's findings held against the baseline, whatever the changed-lines filter hides. */
export interface Survey {
  /** Null when there is no baseline yet. */
  readonly read: BaselineText | null;
  /** For each file, and for none, the findings that a baseline can hold, with the entries that name some of them. */
  readonly groups: readonly (Findings & { readonly matches: ReadonlyMap<Finding, BaselineEntry> })[];
  /** The entries whose code has moved. */
  readonly moves: Moves;
  /** The entries for the opened folder that name no open finding. */
  readonly unmatched: readonly BaselineEntry[];
}

export async function survey({ verdict: { evidence }, analysis, project, files }: Judged): Promise<Survey> {
  const known = baselineOf(project.files);
  const baseline = known instanceof Baseline ? known : null;
  const all: Findings[] = [];
  for (const { file, findings } of evidence.files) {
    const result = findings.some(isRecordable) ? await analysis.file(file) : null;
    if (result !== null) all.push(result);
  }
  all.push({ file: null, text: null, allMutants: [], findings: evidence.elsewhere });
  const moves: Moves = new Map();
  const groups = all.map((own) => ({
    ...own,
    findings: own.findings.filter(isRecordable),
    matches: baseline?.match(own, files, moves) ?? new Map<Finding, BaselineEntry>(),
  }));
  const used = new Set(groups.flatMap(({ matches }) => [...matches.values()]));
  const read = baseline?.read ?? null;
  const unmatched = (read?.entries ?? []).filter((entry) => !used.has(entry) && isWithin(evidence.scope, entry.file));
  return { read, groups, moves, unmatched };
}

/** One entry for each finding, but one for all that nothing tells apart. */
export async function entriesFor(
  { file, text, findings, allMutants }: Findings,
  { project }: Judged,
): Promise<NewEntry[]> {
  const isPlaced = file !== null && text !== null && findings.some(({ mutant }) => mutant?.range);
  const places = isPlaced ? new MutantPlaces(file, text, allMutants) : null;
  const functions = isPlaced ? (await project.syntax.outline(file, text)).functions : [];
  const entryOf = ({ id, kind, mutant, skip, message }: Finding): Omit<NewEntry, 'file'> => {
    if (skip !== undefined) {
      const cause = skip.marker?.component ?? skip.reason ?? skip.constructs[0]?.construct.label;
      const label = cause === undefined ? 'skipped' : `skipped: ${excerpt(cause, 80)}`;
      return { holder: titlesOf(file, skip), spelling: spellKey(skipKeyOf(file, skip)), label };
    }
    if (!mutant?.range || places === null)
      return { holder: '(no place)', spelling: spellKey({ about: 'id', id }), label: excerpt(message, 160) };
    const spot = places.spotOf(mutant, mutant.range);
    return {
      holder: innermost(functions, mutant.range.start) ?? (places.declarationOf(spot.line) || '(top level)'),
      spelling: spellKey(places.keyOf(spot)),
      label: `${kind === 'survivor' ? 'survives' : 'not reached'}: ${shortChange(mutant)}`,
    };
  };
  const entries = findings.map((finding) => ({ ...entryOf(finding), file: file ?? '' }));
  return [...new Map(entries.map((entry) => [entry.spelling, entry])).values()];
}

function innermost(functions: readonly FunctionSite[], offset: number): string | undefined {
  const around = functions.filter(({ range }) => range.start <= offset && offset < range.end);
  return around.sort((a, b) => b.range.start - a.range.start)[0]?.name;
}
