// The one order of "worst first", for every list that has to choose or to sort. It never decides what fails.
import { groupBy } from '../base/collections';
import type { Finding } from '../model/finding';
import { isCoverageFinding, lineCountOf } from '../model/findings';
import { kinds } from '../model/kinds';

/** What can be at stake in a finding, the gravest first. */
const concerns = [
  'project',
  'body',
  'boundary',
  'logic',
  'skip',
  'never-called',
  'value',
  'unreached',
  'idle-test',
  'branch',
  'message',
  'ignored',
] as const;
export type Concern = (typeof concerns)[number];

/** The sort keys of a gap, or of an entry within one. */
export interface Ranked {
  /** The baseline or a review names it. */
  readonly known: boolean;
  readonly changed: boolean;
  readonly fails: boolean;
  readonly outdated: boolean;
  readonly concern: Concern;
  /** How many mutants or lines have that concern. */
  readonly size: number;
}

export function byRank(a: Ranked, b: Ranked): number {
  return (
    Number(b.concern === 'project' && b.fails) - Number(a.concern === 'project' && a.fails) ||
    Number(a.known) - Number(b.known) ||
    Number(b.changed) - Number(a.changed) ||
    Number(b.fails) - Number(a.fails) ||
    Number(a.outdated) - Number(b.outdated) ||
    concerns.indexOf(a.concern) - concerns.indexOf(b.concern) ||
    b.size - a.size
  );
}

/** What a finding adds to the weight of its file and its package. What is baselined only breaks ties. */
export function weightOf(finding: Finding): number {
  const share = finding.baselined === true ? 1e-6 : 1;
  return kinds[finding.kind].weight * (isCoverageFinding(finding) ? lineCountOf(finding) : share);
}

/**
 * For lists that hold every finding and read no source: what fails the gate, then other new findings, then baselined
 * and then reviewed ones; within each by kind, and then as given.
 */
export function worstFirst(findings: readonly Finding[], failing: ReadonlySet<Finding>): Finding[] {
  const tiers = groupBy(findings, (finding) =>
    failing.has(finding) ? 0 : finding.state === 'reviewed' ? 3 : finding.baselined === true ? 2 : 1,
  );
  return ([0, 1, 2, 3] as const).flatMap((tier) =>
    [...groupBy(tiers.get(tier) ?? [], ({ kind }) => kinds[kind].weight)]
      .sort(([a], [b]) => b - a)
      .flatMap(([, alike]) => alike),
  );
}
