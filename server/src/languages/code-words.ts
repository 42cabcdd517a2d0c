import type { Range } from '../base/source-text';
import { lex } from './lexer';
import { lexiconOf } from './tokens';

/** A token with its text. */
export interface CodeWord extends Range {
  readonly text: string;
}

/** The tokens of some code, without comments and space. `offset` is where the code starts in its file. */
export function wordsIn(file: string, code: string, offset = 0): CodeWord[] {
  const words: CodeWord[] = [];
  lex(lexiconOf(file), code, 0, 0, (start, end) =>
    words.push({ text: code.slice(start, end), start: offset + start, end: offset + end }),
  );
  return words;
}

/** Whether it is a token that a formatter neither adds nor removes. */
export function outlastsFormatting({ text }: CodeWord): boolean {
  return !/^[(){},;]$/.test(text);
}

export function withDoubleQuotes(word: CodeWord): CodeWord {
  return { ...word, text: word.text.replaceAll("'", '"') };
}

type Spellings = readonly Pick<CodeWord, 'text'>[];

/** How many words two lists share at their start, and how many of the others at their end. */
export function sharedEnds(before: Spellings, after: Spellings): { head: number; tail: number } {
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && before[head]?.text === after[head]?.text) head++;
  while (head + tail < shorter && before.at(-1 - tail)?.text === after.at(-1 - tail)?.text) tail++;
  return { head, tail };
}
