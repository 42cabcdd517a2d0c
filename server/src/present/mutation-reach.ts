import type { MutationReach } from '../analysis/gate/mutation-reach';
import { count } from '../base/words';

/** Null when the score covers all of the source. */
export function reachSentence({ sourceFiles, scoredFiles, narrowFiles, unrun }: MutationReach): string | null {
  if (scoredFiles === sourceFiles && narrowFiles === 0 && unrun === 0) return null;
  const inPart = narrowFiles === 0 ? '' : `, ${narrowFiles} of them only by narrow runs`;
  return `${scoredFiles} of ${count(sourceFiles, 'source file')}${inPart}${unrun === 0 ? '' : `; ${count(unrun, 'mutant')} not run`}`;
}
