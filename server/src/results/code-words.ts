import type { Range } from '../base/source-text';
import { tokenize } from '../languages/tokens';

/** A token with its text. */
export interface CodeWord extends Range {
  readonly text: string;
}

/** `offset` is where the code starts in its file. */
export function wordsIn(file: string, code: string, offset = 0): CodeWord[] {
  const { starts, ends } = tokenize(file, code);
  return Array.from(starts, (start, at) => {
    const text = code.slice(start, ends[at]);
    return { text, start: offset + start, end: offset + start + text.length };
  });
}

/** Whether it is a token that a formatter neither adds nor removes. */
export function outlastsFormatting({ text }: CodeWord): boolean {
  return !/^[(){},;]$/.test(text);
}

export function withDoubleQuotes(word: CodeWord): CodeWord {
  return { ...word, text: word.text.replaceAll("'", '"') };
}

/** How many words two lists share at their start, and how many of the others at their end. */
export function sharedEnds(before: readonly CodeWord[], after: readonly CodeWord[]): { head: number; tail: number } {
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && before[head]?.text === after[head]?.text) head++;
  while (head + tail < shorter && before.at(-1 - tail)?.text === after.at(-1 - tail)?.text) tail++;
  return { head, tail };
}
