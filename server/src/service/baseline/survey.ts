import { isWithin } from '../../base/paths';
import { excerpt } from '../../base/words';
import type { Finding } from '../../model/finding';
import type { FunctionSite } from '../../model/outline';
import { shortChange } from '../../present/change-words';
import {
  Baseline,
  baselineOf,
  type Findings,
  isRecordable,
  type Matches,
  type Moves,
  recordableIn,
} from '../../reviews/baseline/baseline';
import type { NewBaselineEntry } from '../../reviews/baseline/baseline-edits';
import type { BaselineEntry } from '../../reviews/baseline/baseline-text';
import { spellKey } from '../../reviews/baseline/entry-keys';
import { MutantPlaces } from '../../reviews/baseline/mutant-places';
import { skipKeyOf, titlesOf } from '../../reviews/baseline/skip-keys';
import type { Judged } from '../judged';

/** Today's findings compared with the baseline, including those that the changed-lines filter hides. */
export interface Survey {
  /** Null when there is none yet. */
  readonly baseline: Baseline | null;
  /** The recordable findings with their matching entries: one group per file, and one for findings without a file. */
  readonly groups: readonly (Findings & { readonly matches: Matches })[];
  /** The entries whose code has moved. */
  readonly moves: Moves;
  /** The entries for the opened folder that name no open finding. */
  readonly unmatched: readonly BaselineEntry[];
}

export async function survey({ verdict: { evidence }, analysis, project }: Judged): Promise<Survey> {
  const known = baselineOf(project.files, analysis.policy.configuredFolders);
  const baseline = known instanceof Baseline ? known : null;
  const withFindings = evidence.files.flatMap(({ file, findings }) => (findings.some(isRecordable) ? file : []));
  const all: Findings[] = [];
  for (const file of [...new Set([...withFindings, ...evidence.notices.flatMap(({ file }) => file ?? [])])].sort())
    all.push(...[await analysis.file(file)].filter((result) => result !== null));
  all.push({ file: null, text: null, allMutants: [], findings: evidence.elsewhere });
  const moves: Moves = new Map();
  const groups: Survey['groups'][number][] = [];
  for (const own of all) {
    const matches = (await baseline?.match(own, project, moves)) ?? new Map<Finding, BaselineEntry>();
    groups.push({ ...own, findings: recordableIn(own), notices: [], matches });
  }
  const used = new Set(groups.flatMap(({ matches }) => [...matches.values()]));
  const unmatched = (baseline?.entries ?? []).filter((one) => !used.has(one) && isWithin(evidence.scope, one.file));
  return { baseline, groups, moves, unmatched };
}

/** An entry for each finding, in their order. */
export async function entriesFor(own: Findings, { project: { syntax } }: Judged): Promise<NewBaselineEntry[]> {
  const { file, text, findings, allMutants } = own;
  const isPlaced = file !== null && text !== null && findings.some(({ mutant }) => mutant?.range);
  const places = isPlaced ? MutantPlaces.bySpelling(file, text, allMutants) : null;
  const shapes = isPlaced ? await MutantPlaces.by('shape', { file, text, allMutants }, syntax) : null;
  const functions = isPlaced ? (await syntax.outline(file, text, 'digests')).functions : [];
  const entryOf = ({ id, kind, mutant, skip, message }: Finding): Omit<NewBaselineEntry, 'file'> => {
    if (skip !== undefined) {
      const cause = skip.marker?.component ?? skip.reason ?? skip.constructs[0]?.construct.label;
      const label = `${skip.reported || !skip.constructs[0]?.construct.conditional ? 'skipped' : 'can be skipped'}${cause === undefined ? '' : `: ${excerpt(cause, 80)}`}`;
      return { holder: titlesOf(file, skip), spelling: spellKey(skipKeyOf(file, skip)), label };
    }
    if (!mutant?.range || places === null)
      return { holder: '(no place)', spelling: spellKey({ about: 'id', id }), label: excerpt(message, 160) };
    const spot = places.spotOf(mutant, mutant.range);
    const shape = mutant.outdated ? undefined : shapes?.siteOf(shapes.spotOf(mutant, mutant.range));
    return {
      holder: innermost(functions, mutant.range.start) ?? (places.declarationOf(spot.line) || '(top level)'),
      spelling: spellKey({ about: 'mutant', ...places.siteOf(spot), shape }),
      label: `${kind === 'survivor' ? 'survives' : 'not reached'}: ${shortChange(mutant)}`,
    };
  };
  return findings.map((finding) => ({ ...entryOf(finding), file: file ?? '' }));
}

/** New keys for the entries that match only by the shape of their code, or that have no shape recorded yet. */
export async function respellings({ groups, moves }: Survey, judged: Judged): Promise<Map<BaselineEntry, string>> {
  const respell = new Map<BaselineEntry, string>();
  for (const { matches, ...own } of groups) {
    const { file, text } = own;
    const places = file !== null && text !== null && MutantPlaces.bySpelling(file, text);
    const isStale = (entry: BaselineEntry | undefined): boolean =>
      entry?.key.about === 'mutant' &&
      !moves.has(entry) &&
      (!entry.key.shape || (places && places.lineOf(entry.key) === null));
    const findings = own.findings.filter((one) => !one.outdated && isStale(matches.get(one)));
    for (const [at, { spelling }] of (await entriesFor({ ...own, findings }, judged)).entries()) {
      const entry = matches.get(findings[at] as Finding) as BaselineEntry;
      if (spelling !== entry.spelling) respell.set(entry, spelling);
    }
  }
  return respell;
}

function innermost(functions: readonly FunctionSite[], offset: number): string | undefined {
  const around = functions.filter(({ range }) => range.start <= offset && offset < range.end);
  return around.sort((a, b) => b.range.start - a.range.start)[0]?.name;
}
