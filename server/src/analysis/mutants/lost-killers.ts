// A report may credit a kill to a test that has since been deleted. That mutant needs retesting, as in the store.
import { remembered } from '../../base/collections';
import type { SourceText } from '../../base/source-text';
import type { CoveringTest } from '../../model/facts';
import type { KeptVerdict } from '../../model/results';
import type { PlacedReport } from '../placement/placed-report';
import type { Placement } from '../placement/placement';
import type { DescribedMutants } from './mutants';

/** The saved text of each killer's file, as the inputs of a memo. */
export function killerTexts(described: DescribedMutants, placement: Placement): (SourceText | null)[] {
  const places = remembered(placesOfKillers, described, () => [
    ...new Map(described.kills.map(({ placed, killer }) => [killer.path, { placed, killer }])).values(),
  ]);
  return places.map(({ placed, killer }) => savedText(fileOf(placed, killer), placement));
}

const placesOfKillers = new WeakMap<DescribedMutants, { placed: PlacedReport; killer: CoveringTest }[]>();

/** The verdicts of the kills whose test has gone, by the mutants' ids. */
export async function killsByLostTests(
  described: DescribedMutants,
  placement: Placement,
): Promise<Map<string, KeptVerdict>> {
  const lost = new Map<CoveringTest, boolean>();
  const verdicts = new Map<string, KeptVerdict>();
  for (const { mutant, placed, killer } of described.kills) {
    if (!lost.has(killer)) lost.set(killer, await hasGone(killer, placed, placement));
    if (lost.get(killer) === true)
      verdicts.set(mutant.id, {
        status: 'killed',
        at: placed.report.writtenAt,
        basis: null,
        isDue: true,
        isConfirmed: false,
      });
  }
  return verdicts;
}

async function hasGone(killer: CoveringTest, placed: PlacedReport, placement: Placement): Promise<boolean> {
  const { syntax, history } = placement.surroundings;
  const file = fileOf(placed, killer);
  if (file === null) {
    const deleted = history.revisionOf(placed.report)?.changes?.deleted ?? [];
    return killer.path !== null && [...deleted].some((one) => `/${one}`.endsWith(`/${killer.path}`));
  }
  const today = savedText(file, placement);
  const then = placement.index.describedText(placed.report, file, placed.formerNameOf(file))?.text;
  if (today === null || then === undefined || then.text === today.text) return false;
  // A name may be built at run time, so a test counts as deleted only if the old text declared it.
  const declares = async (text: SourceText): Promise<boolean> =>
    (await syntax.outline(file, text)).tests.some(
      ({ titles, isSuite }) => !isSuite && killer.name.endsWith(titles.at(-1) ?? ''),
    );
  return (await declares(then)) && !(await declares(today));
}

function fileOf(placed: PlacedReport, { path }: CoveringTest): string | null {
  return path === null ? null : placed.resolveToday(path);
}

function savedText(file: string | null, { surroundings }: Placement): SourceText | null {
  return file === null ? null : (surroundings.files.saved(file)?.text ?? null);
}
