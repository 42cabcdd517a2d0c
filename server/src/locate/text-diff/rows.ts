import { countUpTo } from './search';
import type { TokenTable } from './token-table';

/**
 * A row is a line that starts with a token, and its block is the row with all that is indented under it. Indentation
 * tells more than brackets do, which are out of balance for as long as someone is typing.
 */
export class Rows {
  /** Each row's first token. */
  private readonly firsts: Int32Array;
  private readonly parents: Int32Array;
  private readonly blockEnds: Int32Array;

  // This runs after every keystroke, so the open blocks are the chain of `parents` and nothing is allocated for a row.
  constructor(private readonly table: TokenTable) {
    const { indents, text, ends } = table;
    let count = 0;
    for (let token = 0; token < indents.length; token++) if (indents[token] !== -1) count++;
    const [firsts, parents, levels] = [new Int32Array(count), new Int32Array(count), new Int32Array(count)];
    const blockEnds = new Int32Array(count).fill(indents.length);
    const awaitsBrace = new Uint8Array(count);
    for (let token = 0, row = 0; row < count; token++) {
      if (indents[token] === -1) continue;
      let level = this.levelAt(token);
      const isBracketRow = level % 2 === 1;
      let top = row - 1;
      if (top >= 0) awaitsBrace[top] = Number(text[(ends[token - 1] as number) - 1] === '{');
      // A line that was typed without its indentation does not end a block whose brace is still open.
      while (top >= 0 && (levels[top] as number) >= level && (isBracketRow || awaitsBrace[top] === 0)) {
        blockEnds[top] = token;
        top = parents[top] as number;
      }
      if (top >= 0 && levels[top] === level - 1) awaitsBrace[top] = 0;
      else if (top >= 0 && (levels[top] as number) >= level) level = (levels[top] as number) + 2;
      firsts[row] = token;
      parents[row] = top;
      levels[row++] = level;
    }
    [this.firsts, this.parents, this.blockEnds] = [firsts, parents, blockEnds];
  }

  rowOf(token: number): number {
    return countUpTo(this.firsts, token) - 1;
  }

  /** The row after the last starts where the tokens end. */
  first(row: number): number {
    return this.firsts[row] ?? this.table.starts.length;
  }

  /** The first token of a row at or after this token. */
  nextFirst(token: number): number {
    return this.first(this.rowOf(token - 1) + 1);
  }

  /** -1 at the top level. */
  parent(row: number): number {
    return this.parents[row] ?? -1;
  }

  /** The token after the row's block. */
  blockEnd(row: number): number {
    return this.blockEnds[row] ?? 0;
  }

  /**
   * Twice the indentation of a row's first token, and one more for a brace or closing bracket, which belongs to the
   * block above it. -1 within a row.
   */
  levelAt(token: number): number {
    const { indents, text, starts } = this.table;
    const indent = indents[token] ?? 0;
    if (indent === -1) return -1;
    const first = text[starts[token] ?? text.length];
    return 2 * indent + Number(first === '}' || first === ')' || first === ']' || first === '{');
  }
}
