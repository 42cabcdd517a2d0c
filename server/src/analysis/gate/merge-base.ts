// Where no baseline guards a file, what a mutant did at the merge base says whether its survivor is old or new.
import { remembered } from '../../base/collections';
import { excerpt, someOf } from '../../base/words';
import type { AtBase } from '../../model/facts';
import type { Finding } from '../../model/finding';
import { placeOf } from '../../model/findings';
import { withoutLineFindings } from '../../model/line-finding';

/**
 * What the finding's mutant did at this merge base. Undefined if that is unknown, or if the finding is reviewed,
 * outdated or already marked as old or new.
 */
function atBaseOf(
  { mutant, state, outdated, baselined, newSinceBaseline }: Finding,
  commit: string,
): AtBase | undefined {
  const atBase = state === 'open' && !outdated && !baselined && !newSinceBaseline ? mutant?.atBase : undefined;
  return atBase?.commit === commit ? atBase : undefined;
}

/** Whether a survivor counts against a change that leaves its own line alone. */
export function countsOnAnyLine(finding: Finding, commit: string): boolean {
  const { outcome } = atBaseOf(finding, commit) ?? {};
  return finding.newSinceBaseline === true || outcome === 'killed' || outcome === 'untested';
}

const marked = new WeakMap<Finding, Finding>();

/** Marks a survivor as old if it also survived at the merge base, and as new if it was killed there. */
export function againstBase(finding: Finding, commit: string): Finding {
  const { outcome, killer = null } = atBaseOf(finding, commit) ?? {};
  if (outcome !== 'missed' && outcome !== 'killed') return finding;
  return remembered(marked, finding, () => {
    const lost = ` At the merge base, ${killer === null ? 'the tests' : `the test ${excerpt(killer, 120)}`} noticed that.`;
    const marks =
      outcome === 'missed'
        ? { baselined: true, old: true }
        : { newSinceBaseline: true, message: finding.message + lost };
    // A mutant's finding has getters, which spreading would lose.
    return Object.create(finding, Object.getOwnPropertyDescriptors(marks)) as Finding;
  });
}

/**
 * A blocker for the survivors on unchanged lines that could not be tested at the merge base. `all` and `kept` are the
 * findings before and after filtering to the changed lines.
 */
export function undecided(all: readonly (readonly Finding[])[], kept: readonly Finding[], commit: string): string[] {
  const open = all
    .flatMap(withoutLineFindings)
    .filter((finding) => atBaseOf(finding, commit)?.outcome === 'untested' && !kept.includes(finding));
  return open.length === 0
    ? []
    : [
        `The mutants at ${someOf([...new Set(open.map(placeOf))])} survive, and could not be tested at the merge base, so the change may have lost their tests. Kill them, or record them with \`unproven baseline --write\`.`,
      ];
}
