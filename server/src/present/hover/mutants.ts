import { codeBlock, sentenceMarkdown } from '../../base/markdown';
import type { Finding, Mutant } from '../../model/finding';
import { explainMutant } from '../explain/explain';
import { isUnreached } from '../gaps/file-facts';
import { adviceOf } from '../gaps/words';
import { mutantDiff } from '../mutant-diff';
import { worstFirst } from '../ranking';
import type { FindingAction, HoverParts } from './parts';

/** One hover for all the mutants on one span: each change with its meaning, then what they share. */
export async function mutantSection(findings: readonly Finding[], parts: HoverParts): Promise<string> {
  const sorted = worstFirst(findings, new Set());
  const blocks = sorted.flatMap((finding) =>
    finding.mutant === undefined ? [] : mutantBlock(finding, finding.mutant, parts),
  );
  const mutants = findings.flatMap(({ mutant }) => mutant ?? []);
  const tests = await parts.testLinks(mutants, mutants[0]?.range ?? null);
  return [...blocks, tests, parts.source(findings)].filter((part) => part !== '').join('\n\n');
}

function mutantBlock(finding: Finding, mutant: Mutant, parts: HoverParts): string[] {
  const { review, kind, outdated, message } = finding;
  const diff = mutantDiff(mutant, parts.view.result.text, 6);
  const title = review !== undefined ? 'Reviewed mutant' : kind === 'survivor' ? 'Survivor' : 'Mutant not reached';
  // The diff below it says what the change is.
  const isPlain = diff !== null && !outdated && mutant.status === 'survived';
  const heading = parts.heading(title, finding, isPlain ? 'Tests still pass with this change:' : message);
  const change =
    diff === null
      ? 'The tool gives only the line and this description, not the changed code.'
      : codeBlock('diff', diff);
  if (review !== undefined) return [heading, change, parts.review([finding], review)];
  const { missed, hint } = explainMutant(mutant);
  const actions: [string, FindingAction][] = [];
  if (!outdated) actions.push(['Mark as equivalent', 'markEquivalent']);
  if (!outdated && diff !== null) actions.push(['Show diff', 'showMutantDiff']);
  actions.push(['Copy test brief', 'copyTestBrief']);
  if (!outdated) actions.push(['Re-test', 'retestMutant']);
  const explanation = kind === 'survivor' ? `${missed} ${hint}` : hint;
  const advice = kind === 'survivor' && isUnreached(finding, parts.view.result) ? adviceOf(finding, true) : explanation;
  return [heading, change, sentenceMarkdown(advice), ...parts.baselined(finding), parts.actions([finding], actions)];
}
