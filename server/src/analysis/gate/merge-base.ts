// Where no baseline guards a file, what a mutant did at the merge base says whether its survivor is old or new.
import { onceForEach, remembered } from '../../base/collections';
import { excerpt, someOf } from '../../base/words';
import type { AtBase } from '../../model/facts';
import type { Finding } from '../../model/finding';
import { placeOf, withMarks } from '../../model/findings';
import { withoutLineFindings } from '../../model/line-finding';

/** Whether the finding is neither reviewed nor marked as old or new already. */
function isUnmarked({ state, baselined, newSinceBaseline }: Finding): boolean {
  return state === 'open' && !baselined && !newSinceBaseline;
}

/** What the finding's mutant did at this merge base. Undefined if that is unknown, or has no say on the finding. */
function atBaseOf(finding: Finding, commit: string): AtBase | undefined {
  const atBase = isUnmarked(finding) && !finding.outdated ? finding.mutant?.atBase : undefined;
  return atBase?.commit === commit ? atBase : undefined;
}

/** Whether a survivor counts against a change that leaves its own line alone. */
export function countsOnAnyLine(finding: Finding, commit: string): boolean {
  const { outcome } = atBaseOf(finding, commit) ?? {};
  return finding.newSinceBaseline === true || outcome === 'killed' || outcome === 'untested';
}

/**
 * One file's findings when there is no base to compare with. A survivor that `prove` found old stays so, as long as only
 * runs on changed lines have listed it. Otherwise a passing `prove` would leave a gate that fails.
 */
export const asLastProved = onceForEach((findings: readonly Finding[]): readonly Finding[] => {
  const isOld = (finding: Finding): boolean =>
    finding.mutant?.atBase?.outcome === 'missed' && finding.mutant.isOfChanges === true && isUnmarked(finding);
  if (!withoutLineFindings(findings).some(isOld)) return findings;
  return findings.map((finding) => (isOld(finding) ? withMarks(finding, old) : finding));
});

const old = { baselined: true, old: true };
const marked = new WeakMap<Finding, Finding>();

/** Marks a survivor as old if it also survived at the merge base, and as new if it was killed there. */
export function againstBase(finding: Finding, commit: string): Finding {
  const { outcome, killer = null } = atBaseOf(finding, commit) ?? {};
  if (outcome !== 'missed' && outcome !== 'killed') return finding;
  return remembered(marked, finding, () => {
    const lost = ` At the merge base, ${killer === null ? 'the tests' : `the test ${excerpt(killer, 120)}`} noticed that.`;
    return withMarks(finding, outcome === 'missed' ? old : { newSinceBaseline: true, message: finding.message + lost });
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
