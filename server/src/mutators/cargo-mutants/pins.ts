import { baseName, isWithin, joinPath, leavesRoot, relativeTo } from '../../base/paths';
import type { Codebase, Source } from '../tool';
import { type MutantsToml, type Exclusion, workspaceOf } from './config';
import type { NewExclusion } from './config-edits';
import { nameToday, type Pin, placeOf } from './names';
import { fingerprintsOf, type OperatorSite, sitesFitting, squeeze } from './sites';

/** Where a pinned entry could point instead. */
export interface Repin extends NewExclusion {
  readonly line: number;
  readonly code: string;
  /** This is where the entry points now. */
  readonly here: boolean;
}

/**
 * `holds`: as far as we can tell, the entry still points at the reviewed code. `usurped`: it now matches a mutant that
 * nobody reviewed. `moved`: it matches no mutant at its position. `isPlain`: exactly one site still has the reviewed
 * code, so re-pinning needs no decision.
 */
type PinState =
  | { readonly state: 'holds' }
  | { readonly state: 'usurped' | 'moved'; readonly repins: readonly Repin[]; readonly isPlain: boolean };

/** The files of the workspace that a pin's path can mean. */
export function filesOfPin({ files }: Codebase, config: MutantsToml, { path, anchored }: Pin): string[] {
  const workspace = workspaceOf(config.file);
  const whole = joinPath(workspace, path);
  if (!leavesRoot(whole) && files.has(whole)) return [whole];
  if (anchored) return [];
  // Without `^`, the path may start in the middle of a file or folder name.
  const named = path.includes('/') ? files.named(baseName(path)) : files.all();
  return named.filter((file) => isWithin(workspace, file) && relativeTo(workspace, file).endsWith(path));
}

/** Judges a pinned entry by the source. The reported mutants only serve to tell what has moved since the report. */
export async function checkPin(
  project: Codebase,
  entry: Exclusion,
  pin: Pin,
  { file, text, mutants }: Source,
): Promise<PinState> {
  const fitting = await sitesFitting(project, file, text, pin.description);
  if (fitting === null) return { state: 'holds' };
  const isPinned = ({ offset }: OperatorSite): boolean =>
    text.lineAt(offset) === pin.line && (pin.column === null || placeOf(text, offset) === `${pin.line}:${pin.column}`);
  const fingerprints = fingerprintsOf(file, text, fitting);
  const isRecorded = ({ offset }: OperatorSite): boolean =>
    squeeze(fingerprints.get(offset) ?? '') === squeeze(entry.fingerprint ?? '');
  const matches = (name: string | null): boolean =>
    name !== null && entry.pattern.kind === 'usable' && entry.pattern.matches(name);
  const matching = mutants.filter((mutant) => matches(nameToday(mutant, text)));
  const here = fitting.filter(isPinned);
  const isReviewed =
    entry.fingerprint === null
      ? matching.every(({ name }) => name === null || matches(name))
      : here.length === 0 || here.some(isRecorded);
  const isOccupied = here.length > 0 || matching.length > 0;
  if (isOccupied && isReviewed) return { state: 'holds' };
  const wasPinned = new Set(mutants.filter(({ name }) => matches(name)).map(({ range }) => range.start));
  const same = fitting.filter((site) => (entry.fingerprint === null ? wasPinned.has(site.offset) : isRecorded(site)));
  const distance = ({ offset }: OperatorSite): number => Math.abs(text.lineAt(offset) - pin.line);
  const offered = same.length > 0 ? same : fitting.toSorted((a, b) => distance(a) - distance(b)).slice(0, 5);
  const repins = offered.map((site) => {
    const line = text.lineAt(site.offset);
    const place = pin.column === null ? line : placeOf(text, site.offset);
    return {
      source: pin.before + place + pin.after,
      fingerprint: fingerprints.get(site.offset) ?? null,
      line,
      code: text.lineText(line),
      here: isPinned(site),
    };
  });
  return { state: isOccupied ? 'usurped' : 'moved', repins, isPlain: same.length === 1 };
}
