import type { SourceText } from '../base/source-text';
import type { MutantSite } from '../model/facts';
import type { MutantChange } from '../model/finding';
import { sharedEnds, withDoubleQuotes, wordsIn } from '../languages/code-words';

/**
 * A key for a change that is the same whichever tool made it: one replaces `a > b` and another only its `>`. Where a
 * tool gives only a line, the key is its description and `turn`, the mutant's number among identical ones there.
 */
export function changeKey(
  file: string,
  text: SourceText,
  { range, replacement }: MutantSite,
  { mutator, description }: Pick<MutantChange, 'mutator' | 'description'>,
  turn: () => number,
): string {
  if (replacement === null) return `${range.start} ${mutator} ${description} ${turn()}`;
  const before = wordsIn(file, text.slice(range), range.start).map(withDoubleQuotes);
  const after = wordsIn(file, replacement).map(withDoubleQuotes);
  const { head, tail } = sharedEnds(before, after);
  const start = before[head]?.start ?? range.end;
  const added = after.slice(head, after.length - tail).map((word) => word.text);
  return `${start} ${before.length - head - tail} ${added.join(' ')}`;
}
