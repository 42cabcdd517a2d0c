import { countUpTo } from '../../base/collections';
import type { TokenTable } from './token-table';

const openingBrace = '{'.charCodeAt(0);
const brackets = Uint8Array.from({ length: 128 }, (_, code) => Number('})]{'.includes(String.fromCharCode(code))));

/**
 * A row is a line that starts with a token, and its block is the row with all that is indented under it. Indentation
 * tells more than brackets do, which are out of balance for as long as someone is typing.
 */
export class Rows {
  private readonly parents: Int32Array;
  private readonly blockEnds: Int32Array;

  // This runs after every keystroke, so the open blocks are the chain of `parents` and nothing is allocated for a row.
  constructor(private readonly table: TokenTable) {
    const { rowFirsts, text, ends } = table;
    const count = rowFirsts.length;
    const [parents, levels] = [new Int32Array(count), new Int32Array(count)];
    const blockEnds = new Int32Array(count).fill(ends.length);
    const awaitsBrace = new Uint8Array(count);
    for (let row = 0; row < count; row++) {
      const token = rowFirsts[row] as number;
      let level = levelOf(table, row);
      const isBracketRow = level % 2 === 1;
      let top = row - 1;
      if (top >= 0) awaitsBrace[top] = Number(text.charCodeAt((ends[token - 1] as number) - 1) === openingBrace);
      // A line that was typed without its indentation does not end a block whose brace is still open.
      while (top >= 0 && (levels[top] as number) >= level && (isBracketRow || awaitsBrace[top] === 0)) {
        blockEnds[top] = token;
        top = parents[top] as number;
      }
      if (top >= 0 && levels[top] === level - 1) awaitsBrace[top] = 0;
      else if (top >= 0 && (levels[top] as number) >= level) level = (levels[top] as number) + 2;
      parents[row] = top;
      levels[row] = level;
    }
    [this.parents, this.blockEnds] = [parents, blockEnds];
  }

  rowOf(token: number): number {
    return countUpTo(this.table.rowFirsts, token) - 1;
  }

  /** The row after the last starts where the tokens end. */
  first(row: number): number {
    return this.table.rowFirsts[row] ?? this.table.starts.length;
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
    if (token < 0 || token >= this.table.starts.length) return 0;
    const row = this.rowOf(token);
    return this.table.rowFirsts[row] === token ? levelOf(this.table, row) : -1;
  }
}

function levelOf({ rowFirsts, rowIndents, text, starts }: TokenTable, row: number): number {
  const first = text.charCodeAt(starts[rowFirsts[row] as number] as number);
  return 2 * (rowIndents[row] as number) + (first < brackets.length ? (brackets[first] as number) : 0);
}
