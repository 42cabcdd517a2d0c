// A report may credit a kill to a test that has since been deleted. That mutant needs retesting, as in the store.
import type { SourceText } from '../../base/source-text';
import type { KeptVerdict } from '../../model/results';
import type { Placement } from '../placement/placement';
import type { DescribedMutants, Killer } from './mutants';

/** The saved text of each killer's file, as the inputs of a memo. */
export function killerTexts({ killers }: DescribedMutants, placement: Placement): (SourceText | null)[] {
  return [...new Set(killers.map(fileOf))].map((file) => savedText(file, placement));
}

/** The verdicts of the kills whose test has gone, by the mutants' ids. */
export async function killsByLostTests(
  described: DescribedMutants,
  placement: Placement,
): Promise<Map<string, KeptVerdict>> {
  const verdicts = new Map<string, KeptVerdict>();
  for (const killer of described.killers) {
    if (!(await hasGone(killer, placement))) continue;
    const at = killer.placed.report.writtenAt;
    for (const { id } of killer.kills)
      verdicts.set(id, { status: 'killed', at, basis: null, isDue: true, isConfirmed: false });
  }
  return verdicts;
}

async function hasGone(killer: Killer, placement: Placement): Promise<boolean> {
  const { test, placed } = killer;
  const { syntax, history } = placement.surroundings;
  const file = fileOf(killer);
  if (file === null) {
    const deleted = history.revisionOf(placed.report)?.changes?.deleted ?? [];
    return test.path !== null && [...deleted].some((one) => `/${one}`.endsWith(`/${test.path}`));
  }
  const today = savedText(file, placement);
  const then = placement.index.describedText(placed.report, file, placed.formerNameOf(file))?.text;
  if (today === null || then === undefined || then.text === today.text) return false;
  // A name may be built at run time, so a test counts as deleted only if the old text declared it.
  const declares = async (text: SourceText): Promise<boolean> =>
    (await syntax.outline(file, text)).tests.some(
      ({ titles, isSuite }) => !isSuite && test.name.endsWith(titles.at(-1) ?? ''),
    );
  return (await declares(then)) && !(await declares(today));
}

function fileOf({ placed, test: { path } }: Killer): string | null {
  return path === null ? null : placed.resolveToday(path);
}

function savedText(file: string | null, { surroundings }: Placement): SourceText | null {
  return file === null ? null : (surroundings.files.saved(file)?.text ?? null);
}
