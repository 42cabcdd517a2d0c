// What the formats for code hosts share: a rule for each kind of finding, its level, and what to keep under a limit.
import type { Verdict } from '../../analysis/gate/verdict';
import { groupBy } from '../../base/collections';
import type { Finding, FindingKind } from '../../model/finding';

export const ruleTitles: Readonly<Record<FindingKind, string>> = {
  survivor: 'Surviving mutant',
  'uncovered-mutant': 'Mutant that no test reaches',
  uncovered: 'Lines that no test ran',
  'partial-branch': 'Branch that no test took',
  skip: 'Skipped test',
  floor: 'Floor breached',
  run: 'Bad test run',
  review: 'Faulty review',
};

export function levelOf(finding: Finding, failing: ReadonlySet<Finding>): 'error' | 'warning' | 'note' {
  if (failing.has(finding)) return 'error';
  return finding.kind === 'uncovered' || finding.kind === 'partial-branch' || finding.state === 'reviewed'
    ? 'note'
    : 'warning';
}

const kindsByImportance: readonly FindingKind[] = [
  'run',
  'floor',
  'review',
  'skip',
  'survivor',
  'uncovered-mutant',
  'uncovered',
  'partial-branch',
];

/** What fails the gate first, then other open findings, then reviewed ones; within each, the rarer kinds first. */
export function byImportance({ findings, failing }: Verdict): Finding[] {
  const fails = new Set(failing);
  const rank = (finding: Finding): number =>
    (fails.has(finding) ? 0 : finding.state === 'open' ? 1 : 2) * kindsByImportance.length +
    kindsByImportance.indexOf(finding.kind);
  return [...groupBy(findings, rank)].sort(([a], [b]) => a - b).flatMap(([, group]) => group);
}
