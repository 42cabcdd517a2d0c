import { placeOf } from '../model/findings';
import { count, excerpt } from '../base/words';
import { sharedEnds } from '../languages/code-words';
import type { MutantChange, Finding } from '../model/finding';

/** A mutant's change in brief. If it is longer than `room`, the words that both sides share are dropped: `> → >=`. */
export function shortChange({ original, replacement, description, mutator, twin }: MutantChange, room = 48): string {
  if (original === null || replacement === null)
    return `${excerpt(description ?? mutator, 50)}${twin ? ` (${twin.number} of ${twin.of})` : ''}`;
  const [before = [], after = []] = [original, replacement].map((code) =>
    excerpt(code.slice(0, 2000), 2000).split(' '),
  );
  const isLong = [...before, ...after].join(' ').length > room;
  const canShrink = (): boolean => isLong && before.length > 1 && after.length > 1;
  while (canShrink() && before[0] === after[0]) for (const words of [before, after]) words.shift();
  while (canShrink() && before.at(-1) === after.at(-1)) for (const words of [before, after]) words.pop();
  return `${excerpt(before.join(' '), 32)} → ${excerpt(after.join(' '), 32) || 'nothing'}`;
}

/** A mutant's change, or a skip's test without its file. */
export function subjectOf({ mutant, skip, file, message }: Finding): string {
  if (mutant !== undefined) return shortChange(mutant);
  const name = skip === undefined ? message : skip.test.slice(file === null ? 0 : `${file}::`.length);
  return `"${excerpt(name || (file ?? ''), 80)}"`;
}

/** `"adds" at a.test.ts:3 and 2 more`, for a question or a confirmation. */
export function namesOfFindings([first, ...others]: readonly Finding[]): string {
  if (first === undefined) return 'nothing';
  const place = first.file === null ? '' : ` at ${placeOf(first)}`;
  return `${subjectOf(first)}${place}${others.length === 0 ? '' : ` and ${count(others.length, 'more', 'more')}`}`;
}

const token = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[\p{L}\p{N}_$]+|[-+*/%&|^<>=!?]+|\s+|[^]/gu;

/** Splits a change, by tokens, into the common prefix and the old and new text of the part that differs. */
export function changedPart(original: string, replacement: string): { before: string; old: string; fresh: string } {
  const [before = [], after = []] = [original, replacement].map((code): string[] => code.match(token) ?? []);
  const { from, to, at } = difference(before, after);
  return { before: before.slice(0, at).join(''), old: from.join(''), fresh: to.join('') };
}

/** The tokens that remain when the common prefix and suffix are removed. `at` is the length of the prefix. */
export function difference(before: string[], after: string[]): { from: string[]; to: string[]; at: number } {
  const asWords = (texts: string[]): { text: string }[] => texts.map((text) => ({ text }));
  const { head: at, tail } = sharedEnds(asWords(before), asWords(after));
  return { from: before.slice(at, before.length - tail), to: after.slice(at, after.length - tail), at };
}
