import type { SourceText } from '../../base/source-text';
import type { Syntax } from '../../languages/syntax';
import type { Mutant } from '../../model/finding';
import { isDetected } from '../../model/results';
import { faultMutator, ownTool, type PlacedFault, type SavedFault } from '../../model/trial';
import { keptVerdict } from '../../results/due';
import { MovedCode } from '../../results/moved-code';
import { faultSite } from '../../reviews/faults/fault-site';
import type { KeptResults } from '../mutants/stored-mutants';

/** Locates one file's saved faults in today's text. Those not found are dropped; the audit of the list reports them. */
export async function placeFaults(
  faults: readonly SavedFault[],
  today: SourceText,
  kept: KeptResults | null,
  syntax: Syntax,
): Promise<PlacedFault[]> {
  const placed: PlacedFault[] = [];
  for (const fault of new Map(faults.map((one) => [one.id, one])).values()) {
    const site = faultSite(fault, today);
    if ('why' in site) continue;
    const range = { start: site.start, end: site.end };
    placed.push({ ...fault, range, ...(await lastReplay(fault, today, kept, syntax)) });
  }
  return placed;
}

/** A verdict on another version of the fault's function is used only for lack of one on today's. */
async function lastReplay(
  { id, file }: SavedFault,
  text: SourceText,
  kept: KeptResults | null,
  syntax: Syntax,
): Promise<Pick<PlacedFault, 'replay' | 'outdated'>> {
  const all = (kept?.byFile.get(file) ?? []).flatMap(({ version, at, results }) =>
    results.filter(({ name }) => name === id).map((result) => ({ version, at, result })),
  );
  if (kept === null || all.length === 0) return { replay: null, outdated: false };
  const today = { file, text, units: (await syntax.digests(file, text)).units };
  const onToday = all.filter(({ version, result }) => new MovedCode(version, today).site(result) !== null);
  const verdict = keptVerdict(file, onToday.length > 0 ? onToday : all, kept.suite);
  const { at, isDue, basis } = verdict;
  const replay = { at, noticed: isDetected(verdict), killer: basis?.killer?.label ?? null, isDue };
  return { replay, outdated: onToday.length === 0 };
}

/** A fault that its last replay showed unnoticed is a survivor until another replay says otherwise. */
export function survivingFaults(faults: readonly PlacedFault[]): Mutant[] {
  return faults.filter(({ replay }) => replay?.noticed === false).map(mutantOf);
}

export function mutantOf({ id, file, range, outdated, original, replacement, reason, entry }: PlacedFault): Mutant {
  return {
    id,
    tool: ownTool,
    mutator: faultMutator,
    status: 'survived',
    file,
    range,
    outdated,
    original,
    replacement,
    description: reason,
    name: null,
    report: entry.file,
    toolFolder: '',
    coveredBy: [],
  };
}
