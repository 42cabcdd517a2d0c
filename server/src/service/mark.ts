import { describeChange } from '../analysis/mutants/mutant-findings';
import { groupBy } from '../base/collections';
import type { FileEdit } from '../base/edit';
import { count } from '../base/words';
import type { Finding, Mutant } from '../model/finding';
import { isMutantFinding, placeOf } from '../model/findings';
import { filesOf, type Plan, refusal, type Refusal } from '../model/plan';
import type { ProjectFiles } from '../model/project-files';
import { namesOfFindings } from '../present/change-words';
import type { Analysed } from './judged';

/** One way to record that mutants are equivalent. */
export interface MarkPlan extends Plan {
  readonly where: 'tool' | 'ledger';
  /** `a Stryker comment`, or `the ledger`. */
  readonly mechanism: string;
  /** The other mutants that it silences, one sentence each. */
  readonly collateral: readonly string[];
}

export interface MarkPlans {
  readonly tool: MarkPlan | Refusal;
  readonly ledger: MarkPlan | Refusal;
  /** The tool's mechanism where that is exact, and the ledger where the tool has none. Otherwise the user must choose. */
  readonly usual: MarkPlan | Refusal | null;
  /** The available plans, starting with the one that silences the fewest mutants. */
  readonly offered: readonly MarkPlan[];
}

export const ledgerCaveat =
  "It excuses exactly this in Unproven, but the mutation tool's own score will still count it.";

export async function planMark(
  { analysis, files }: Analysed,
  findings: readonly Finding[],
  reason: string,
): Promise<MarkPlans | Refusal> {
  const obstacle = findings.map(whyNotMarkable).find((why) => why !== null);
  if (obstacle !== undefined) return refusal(obstacle);
  // The planners tell mutants apart by identity, so they get today's own objects.
  const targets: Mutant[] = [];
  for (const [file, own] of groupBy(findings, (finding) => finding.file ?? '')) {
    // Two of a tool's mutators may make the very same change, of which the reason is equally true.
    const changes = new Set(own.map(changeOf));
    const twins = (await analysis.file(file))?.findings.filter(
      (one) => one.state === 'open' && changes.has(changeOf(one)),
    );
    const ids = new Set([...own, ...(twins ?? [])].map(({ id }) => id));
    targets.push(...(await analysis.mutantsOf(file)).filter(({ id }) => ids.has(id)));
  }
  const choice = (where: MarkPlan['where'], mechanism: string, edits: FileEdit[], others: Mutant[]): MarkPlan => ({
    where,
    mechanism,
    edits,
    collateral: others.map((mutant) => describeCollateral(mutant, files)),
    summary: `Marked ${count(targets.length, 'mutant')} as equivalent ${where === 'tool' ? `with ${mechanism} ` : ''}in ${filesOf(edits)}: ${namesOfFindings(findings)}. It affects ${others.length === 0 ? 'no other' : count(others.length, 'other')}.`,
  });
  const inTool = await analysis.reviews.suppressions.plan(targets, analysis.mutantsOf, reason);
  const inLedger = await analysis.reviews.lists.planLedger(targets, analysis.mutantsOf, reason);
  const tool =
    'unavailable' in inTool
      ? refusal(inTool.unavailable)
      : choice('tool', inTool.mechanism, inTool.edits, inTool.collateral);
  const ledger = 'refused' in inLedger ? inLedger : choice('ledger', 'the ledger', inLedger.edits, []);
  const usual = 'refused' in tool ? ledger : tool.collateral.length === 0 ? tool : null;
  const offered = (usual === tool ? [tool, ledger] : [ledger, tool]).filter((one) => 'edits' in one);
  return { tool, ledger, usual, offered };
}

function changeOf(finding: Finding): unknown {
  const { mutant } = finding;
  if (mutant === undefined || mutant.replacement === null || mutant.outdated) return finding;
  return JSON.stringify([mutant.tool, mutant.range, mutant.replacement]);
}

/** Null when the finding can be marked as equivalent. */
function whyNotMarkable(finding: Finding): string | null {
  const { id, kind, file, span, review, outdated } = finding;
  if (!isMutantFinding(finding))
    return `${id} is a finding of kind ${kind}. Only a mutant can be marked as equivalent.`;
  if (file === null || span === null)
    return `Mutant ${id} has no place in today's source. \`unproven doctor\` says how to map its path.`;
  if (review !== undefined)
    return `The mutant at ${placeOf(finding)} is already reviewed in ${review.file}:${review.line}.`;
  if (outdated)
    return `The mutant at ${placeOf(finding)} is outdated: its code may have changed since the report. Run the mutation tool again first.`;
  return null;
}

const statusWords = {
  killed: 'killed today',
  timeout: 'killed today, by a timeout',
  survived: 'survives',
  uncovered: 'no test reaches it',
  invalid: 'does not compile',
  ignored: 'not tested',
  unbuilt: 'not built',
  pending: 'not tested',
};

function describeCollateral(mutant: Mutant, files: ProjectFiles): string {
  const { file, range, status } = mutant;
  const span = range === null ? null : (files.text(file ?? '')?.spanOf(range) ?? null);
  return `${placeOf({ file, span })}: ${describeChange(mutant)} (${statusWords[status]})`;
}
