import type { SourceText } from '../../base/source-text';
import type { Mutant } from '../../model/finding';
import type { ProjectFiles } from '../../model/project-files';
import { faultTool, type PlacedFault, type Replay, type SavedFault } from '../../model/trial';
import { faultSite } from '../../reviews/faults/fault-site';
import { fingerprintOf } from '../mutants/mutant-findings';

/** One file's saved faults in today's text. Those that have no place there are the audit's to report. */
export function placeFaults(
  faults: readonly SavedFault[],
  today: SourceText,
  replays: ReadonlyMap<string, Replay>,
  files: ProjectFiles,
): PlacedFault[] {
  return [...new Map(faults.map((fault) => [fault.id, fault])).values()].flatMap((fault) => {
    const site = faultSite(fault, today);
    if ('why' in site) return [];
    const replay = replays.get(fault.id) ?? null;
    const outdated = replay !== null && replay.fingerprint !== fingerprintOf(fault.file, files);
    return { ...fault, range: { start: site.start, end: site.end }, replay, outdated };
  });
}

/** A fault that its last replay showed unnoticed is a survivor until another replay says otherwise. */
export function survivingFaults(faults: readonly PlacedFault[]): Mutant[] {
  return faults.filter(({ replay }) => replay?.noticed === false).map(mutantOf);
}

export function mutantOf({ id, file, range, outdated, original, replacement, reason, entry }: PlacedFault): Mutant {
  return {
    id,
    tool: faultTool,
    mutator: 'SavedFault',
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
