// The one order of "worst first", for every list that has to choose or to sort.
import { groupBy } from '../base/collections';
import type { Finding } from '../model/finding';
import { isCoverageFinding, lineCountOf } from '../model/findings';
import { kinds } from '../model/kinds';

/** What a finding adds to the weight of its file and its package. */
export function weightOf(finding: Finding): number {
  return kinds[finding.kind].weight * (isCoverageFinding(finding) ? lineCountOf(finding) : 1);
}

/** What fails the gate, then other open findings, then reviewed ones; within each by kind, and then as given. */
export function worstFirst(findings: readonly Finding[], failing: ReadonlySet<Finding>): Finding[] {
  const tiers = groupBy(findings, (finding) => (failing.has(finding) ? 0 : finding.state === 'open' ? 1 : 2));
  return ([0, 1, 2] as const).flatMap((tier) =>
    [...groupBy(tiers.get(tier) ?? [], ({ kind }) => kinds[kind].weight)]
      .sort(([a], [b]) => b - a)
      .flatMap(([, alike]) => alike),
  );
}

/** Whether a finding is at least as bad as a survivor. */
export function isWeighty({ kind }: Finding): boolean {
  return kinds[kind].weight >= kinds.survivor.weight;
}
