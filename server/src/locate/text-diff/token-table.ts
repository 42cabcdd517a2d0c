import { type Lexicon, lex } from '../../languages/lexer';
import { countUpTo } from './search';

/** A text's tokens, one entry of each array for each. */
export interface TokenTable {
  readonly text: string;
  readonly starts: Int32Array;
  readonly ends: Int32Array;
  /** Equal for equal tokens, whichever line breaks they hold. */
  readonly hashes: Int32Array;
  /** -1 unless the token is the first on its line. */
  readonly indents: Int32Array;
  /** 1 inside a template or the like, where lexing can neither start nor stop. */
  readonly nested: Int32Array;
}

type Column = Exclude<keyof TokenTable, 'text'>;

/** No lexicon looks further than this past the end of a token. */
const lookAhead = 128;

/** With the table of a similar text, only the part that differs is lexed. */
export function tokenTable(lexicon: Lexicon, text: string, similar: TokenTable = emptyTable): TokenTable {
  const sameHead = sharedLength(similar.text, text, Math.min(similar.text.length, text.length), 'head');
  const sameTail = sharedLength(similar.text, text, Math.min(similar.text.length, text.length) - sameHead, 'tail');
  const shift = text.length - similar.text.length;
  let kept = Math.max(countUpTo(similar.starts, sameHead - lookAhead) - 1, 0);
  while (similar.nested[kept] === 1) kept--;

  const fresh: Record<Column, number[]> = { starts: [], ends: [], hashes: [], indents: [], nested: [] };
  const statementEnds = (lexicon.endsAtLineBreak ?? []).map((word) => hashOf(word, 0, word.length));
  let previousHash = similar.hashes[kept - 1] ?? 0;
  let previousStart = similar.starts[kept - 1] ?? 0;
  let previousEnd = similar.ends[kept - 1] ?? 0;
  let resumed = similar.starts.length;
  lex(lexicon, text, previousEnd, previousStart, (start, end, indent, nested) => {
    if (!nested && previousStart > text.length - sameTail) {
      const old = countUpTo(similar.starts, previousStart - shift);
      const isAligned =
        similar.starts[old - 1] === previousStart - shift &&
        similar.ends[old - 1] === previousEnd - shift &&
        similar.hashes[old - 1] === previousHash;
      if (isAligned && similar.nested[old] === 0) {
        resumed = old;
        return false;
      }
    }
    const breakCounts = indent >= 0 && (lexicon.layout === 'lines' || statementEnds.includes(previousHash));
    previousHash = hashOf(text, start, end) ^ Number(breakCounts);
    previousStart = start;
    previousEnd = end;
    fresh.starts.push(start);
    fresh.ends.push(end);
    fresh.hashes.push(previousHash);
    fresh.indents.push(indent);
    fresh.nested.push(Number(nested));
    return true;
  });

  const splice = (column: Column, offset = 0): Int32Array => {
    const tailStart = kept + fresh[column].length;
    const values = new Int32Array(tailStart + similar[column].length - resumed);
    values.set(similar[column].subarray(0, kept));
    values.set(fresh[column], kept);
    values.set(similar[column].subarray(resumed), tailStart);
    if (offset !== 0) for (let at = tailStart; at < values.length; at++) values[at] = (values[at] as number) + offset;
    return values;
  };
  return {
    text,
    starts: splice('starts', shift),
    ends: splice('ends', shift),
    hashes: splice('hashes'),
    indents: splice('indents'),
    nested: splice('nested'),
  };
}

export function mix(hash: number, value: number): number {
  const mixed = Math.imul(hash ^ value, 0x9e3779b1);
  return mixed ^ (mixed >>> 15);
}

const none = new Int32Array(0);
const emptyTable: TokenTable = { text: '', starts: none, ends: none, hashes: none, indents: none, nested: none };

function hashOf(text: string, start: number, end: number): number {
  let hash = 0x2545f491;
  for (let at = start; at < end; at++) {
    const code = text.charCodeAt(at);
    if (code !== 13 || text.charCodeAt(at + 1) !== 10) hash = mix(hash, code);
  }
  return hash;
}

/** Compares slices of falling size, since the engine does that many times faster than a loop over characters. */
function sharedLength(a: string, b: string, limit: number, side: 'head' | 'tail'): number {
  let shared = 0;
  const slice = (text: string, size: number): string =>
    side === 'head' ? text.slice(shared, shared + size) : text.slice(text.length - shared - size, text.length - shared);
  for (const size of [4096, 64, 1]) {
    while (shared + size <= limit && slice(a, size) === slice(b, size)) shared += size;
  }
  return shared;
}
