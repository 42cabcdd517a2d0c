import type { Range, SourceText } from '../base/source-text';
import { wordsIn } from '../languages/code-words';

const outside = 0;
const insideToken = 1;
const tokenStart = 2;

/**
 * A source text without its comments and the space between its tokens. The ledger stores code as plain text and
 * compares it character by character, so that an entry does not depend on where a lexer ends one token.
 */
export class CodeView {
  private readonly kinds: Uint8Array;

  constructor(
    file: string,
    readonly source: SourceText,
  ) {
    const { text } = source;
    this.kinds = new Uint8Array(text.length);
    for (const { start, end } of wordsIn(file, text)) {
      this.kinds.fill(insideToken, start, end);
      this.kinds[start] = tokenStart;
    }
    // Git may convert the line ends inside a multi-line string.
    for (const { index } of text.matchAll(/\r(?=\n)/g)) this.kinds[index] = outside;
  }

  /** The first offset of code at or after `offset`; the text's length when there is none. */
  next(offset: number): number {
    let at = offset;
    while (this.kinds[at] === outside) at++;
    return at;
  }

  /** The code in a range as written, with one space where there was a comment or any space. */
  spell({ start, end }: Range): string {
    const { text } = this.source;
    let code = '';
    for (let at = this.next(start); at < end; at = this.next(at + 1)) {
      const follows = code !== '' && this.kinds[at - 1] === outside && this.kinds[at] === tokenStart;
      code += follows && text[at] !== ' ' ? ` ${text[at]}` : text[at];
    }
    return code;
  }

  /**
   * Matches `code`, as `spell` gives it, at `offset`, ignoring spacing. Returns where it ends, or null for no match.
   */
  match(code: string, offset: number): number | null {
    let end = offset;
    for (let index = 0; index < code.length; index++) {
      const at = this.next(end);
      // Space between two words is the one space that matters: `not x` is not `notx`.
      if (at > end && /^\w\w$/.test(code.slice(index - 1, index + 1))) return null;
      if (this.source.text[at] === code[index]) end = at + 1;
      else if (code[index] !== ' ' || this.kinds[at] !== tokenStart) return null;
    }
    return end;
  }
}
