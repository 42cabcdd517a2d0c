import type { Analysis } from '../analysis/analysis';
import { describeChange } from '../analysis/mutants/mutant-findings';
import type { FileEdit } from '../base/edit';
import { count } from '../base/words';
import type { Finding, Mutant } from '../model/finding';
import { isMutantFinding, placeOf } from '../model/findings';
import type { ProjectFiles } from '../model/project-files';

export interface Refused {
  readonly refused: string;
}

export interface Plan {
  readonly edits: readonly FileEdit[];
  /** What applying the edits does, in the past tense. */
  readonly summary: string;
}

/** The two ways to record that mutants are equivalent. */
export interface MarkChoices {
  readonly tool: (Plan & { readonly mechanism: string; readonly collateral: readonly string[] }) | Refused;
  readonly ledger: Plan | Refused;
}

export const ledgerCaveat =
  "It excuses exactly this in Unproven, but the mutation tool's own score will still count it.";

export async function planMark(
  findings: readonly Finding[],
  reason: string,
  analysis: Analysis,
  files: ProjectFiles,
): Promise<MarkChoices | Refused> {
  const refusal = findings.map(whyNotMarkable).find((why) => why !== null);
  if (refusal !== undefined) return { refused: refusal };
  // The planners tell mutants apart by identity, so they get today's own objects.
  const targets: Mutant[] = [];
  for (const { id, file } of findings)
    targets.push(...(await analysis.mutantsOf(file ?? '')).filter((mutant) => mutant.id === id));
  const { lists, suppressions } = analysis.reviews;
  const done = (where: string, edits: readonly FileEdit[]): Plan => ({
    edits,
    summary: `Marked ${count(targets.length, 'mutant')} as equivalent ${where} ${namesOf(edits)}.`,
  });
  const tool = await suppressions.plan(targets, analysis.mutantsOf, reason);
  const ledger = await lists.planLedger(targets, analysis.mutantsOf, reason);
  return {
    tool:
      'unavailable' in tool
        ? { refused: tool.unavailable }
        : {
            ...done(`with ${tool.mechanism} in`, tool.edits),
            mechanism: tool.mechanism,
            collateral: tool.collateral.map((mutant) => describeCollateral(mutant, files)),
          },
    ledger: 'refused' in ledger ? ledger : done('in', ledger.edits),
  };
}

export function namesOf(edits: readonly FileEdit[]): string {
  return [...new Set(edits.map(({ file }) => file))].join(', ');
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
  pending: 'not tested',
};

function describeCollateral(mutant: Mutant, files: ProjectFiles): string {
  const { file, range, status } = mutant;
  const span = range === null ? null : (files.text(file ?? '')?.spanOf(range) ?? null);
  return `${placeOf({ file, span })}: ${describeChange(mutant)} (${statusWords[status]})`;
}
