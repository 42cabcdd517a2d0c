// A report may credit a kill to a test that has since been deleted. That mutant needs retesting, as in the store.
import type { SourceText } from '../../base/source-text';
import type { Mutant } from '../../model/finding';
import type { KeptVerdict } from '../../model/results';
import type { Placement } from '../placement/placement';
import type { DescribedMutants, Killer } from './mutants';

/** The saved text of each killer's file, as the inputs of a memo. */
export function killerTexts({ killers }: DescribedMutants, placement: Placement): (SourceText | null)[] {
  return killers.map(({ placed, path }) => savedText(placed.resolveToday(path), placement));
}

/** The verdicts of the kills whose test has gone, by the mutants' ids. */
export async function killsByLostTests(
  described: DescribedMutants,
  placement: Placement,
): Promise<Map<string, KeptVerdict>> {
  const verdicts = new Map<string, KeptVerdict>();
  for (const killer of described.killers) {
    const at = killer.placed.report.writtenAt;
    for (const { id } of await lostKills(killer, placement))
      verdicts.set(id, { status: 'killed', at, basis: null, isDue: true, isConfirmed: false });
  }
  return verdicts;
}

async function lostKills({ path, placed, kills }: Killer, placement: Placement): Promise<readonly Mutant[]> {
  const { syntax, history } = placement.surroundings;
  const file = placed.resolveToday(path);
  if (file === null) {
    const deleted = history.revisionOf(placed.report)?.changes?.deleted ?? [];
    return deleted.some((one) => `/${one}`.endsWith(`/${path}`)) ? kills : [];
  }
  const today = savedText(file, placement);
  const then = placement.index.describedText(placed.report, file, placed.formerNameOf(file))?.text;
  if (today === null || then === undefined || then.text === today.text) return [];
  const [before, now] = [await syntax.outline(file, then), await syntax.outline(file, today)];
  return kills.filter(({ killedBy }) => {
    const name = placed.facts.tests[killedBy ?? -1]?.name ?? '';
    const declares = ({ tests }: typeof now): boolean =>
      tests.some(({ titles, isSuite }) => !isSuite && name.endsWith(titles.at(-1) ?? ''));
    // A name may be built at run time, so a test counts as deleted only if the old text declared it.
    return declares(before) && !declares(now);
  });
}

function savedText(file: string | null, { surroundings }: Placement): SourceText | null {
  return file === null ? null : (surroundings.files.saved(file)?.text ?? null);
}
