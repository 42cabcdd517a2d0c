import type { Range } from '../base/source-text';
import { lex, type Lexicon } from './lexer';

export interface Token extends Range {
  readonly word: string;
  /** The indentation of its line, or -1 if it is not the first token on the line. */
  readonly indent: number;
}

export interface Comment extends Range {
  /** Without the marks that open and close it. */
  readonly body: string;
  /** The index of the first token after it. */
  readonly next: number;
}

const comment = /\/\*[^]*?(?:\*\/|$)|(?:\/\/|#)[^\r\n]*/g;

/** A text's tokens, and the comments in the gaps between them. What looks like a comment in a string is in a token. */
export function readComments(lexicon: Lexicon, text: string): { tokens: Token[]; comments: Comment[] } {
  const tokens: Token[] = [];
  const comments: Comment[] = [];
  const readGap = (end: number): void => {
    const from = tokens.at(-1)?.end ?? 0;
    if (end - from < 2) return;
    for (const { index, 0: found } of text.slice(from, end).matchAll(comment)) {
      const body = found.replace(/^(?:\/\*+|\/\/[/!]?|#)/, '').replace(/\*\/$/, '');
      comments.push({ start: from + index, end: from + index + found.length, body, next: tokens.length });
    }
  };
  lex(lexicon, text, 0, 0, (start, end, indent) => {
    readGap(start);
    tokens.push({ start, end, indent, word: text.slice(start, end) });
  });
  readGap(text.length);
  return { tokens, comments };
}

/** 1 for a bracket that opens, -1 for one that closes. */
export function depthChange({ word }: Token): number {
  return word.length > 1 ? 0 : '([{'.includes(word) ? 1 : ')]}'.includes(word) ? -1 : 0;
}
