import { isCodeKind } from '../model/kinds';
import type { OutputContext } from '../present/outputs/output';
import { painter } from '../present/outputs/paint';
import { plainLines } from '../present/outputs/plain-text';
import { text } from '../present/outputs/text';
import { proofSentences, shortRef, testRemarks, troubleLines } from '../present/proof';
import { verdictSentence } from '../present/summary';
import { explain, explainFormats } from './explain';
import type { Proof } from './prove';

/** One screen: which tests to write next, and the verdict. Other failures are printed as `check` prints them. */
export async function proofText({ run, judged, results }: Proof, context: OutputContext): Promise<string> {
  const { verdict } = judged;
  const { outcome, failing, blockers } = verdict;
  const troubles = plainLines(troubleLines(run));
  if (run.outcome === 'done' && failing.some(({ kind }) => !isCodeKind(kind)))
    return [troubles, ...text(verdict, context)].filter(Boolean).join('\n');
  const briefs = failing.some(({ kind }) => isCodeKind(kind)) ? await explain(judged, { isBrief: true }) : null;
  const more = briefs === null || 'refused' in briefs ? 0 : briefs.more;
  const gaps =
    briefs === null || 'refused' in briefs ? '' : explainFormats.text({ ...briefs, more: 0, otherFailures: [] });
  const rest = `\`unproven explain${verdict.changed === null ? '' : ` --changed ${shortRef(verdict.changed.ref)}`}\``;
  const end = [
    plainLines([
      ...(more === 0 ? [] : [`${rest} has ${more} more ${more === 1 ? 'gap' : 'gaps'}.`]),
      ...testRemarks(verdict),
      proofSentences(verdict, results),
    ]),
    `${painter(context.colors)(outcome === 'holds' ? 'green' : 'red', verdictSentence(verdict))}\n`,
    plainLines(blockers.map((blocker) => `  ${blocker}`)),
  ];
  return [troubles, gaps, end.join('')].filter(Boolean).join('\n');
}
