import type { SourceText } from '../base/source-text';
import { tokenize } from '../languages/tokens';
import type { MutantSite } from '../model/facts';
import type { MutantChange } from '../model/finding';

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
  const [before, after] = [wordsOf(file, text.slice(range)), wordsOf(file, replacement)];
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && before[head]?.text === after[head]?.text) head++;
  while (head + tail < shorter && before.at(-1 - tail)?.text === after.at(-1 - tail)?.text) tail++;
  const start = head < before.length ? range.start + (before[head]?.start ?? 0) : range.end;
  const added = after.slice(head, after.length - tail).map((word) => word.text);
  return `${start} ${before.length - head - tail} ${added.join(' ')}`;
}

function wordsOf(file: string, code: string): { text: string; start: number }[] {
  const { starts, ends } = tokenize(file, code);
  return Array.from(starts, (start, at) => ({ start, text: code.slice(start, ends[at]).replaceAll("'", '"') }));
}
