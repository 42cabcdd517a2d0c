import { countUpTo } from '../../base/collections';
import { mix } from '../../base/hash';
import { lex, type Lexicon } from '../../languages/lexer';

/**
 * A text's tokens. The arrays have one entry per token, except `row…`, which have one per line that starts with a
 * token.
 */
export interface TokenTable {
  readonly text: string;
  readonly starts: Int32Array;
  readonly ends: Int32Array;
  /** Equal for equal tokens, whichever line breaks they hold. */
  readonly hashes: Int32Array;
  /** 1 inside a template or the like, where lexing can neither start nor stop. */
  readonly nested: Uint8Array;
  /** Each row's first token. */
  readonly rowFirsts: Int32Array;
  readonly rowIndents: Int32Array;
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

  const fresh: Record<Column, number[]> = {
    starts: [],
    ends: [],
    hashes: [],
    nested: [],
    rowFirsts: [],
    rowIndents: [],
  };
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
    if (indent >= 0) {
      fresh.rowFirsts.push(kept + fresh.starts.length);
      fresh.rowIndents.push(indent);
    }
    fresh.starts.push(start);
    fresh.ends.push(end);
    fresh.hashes.push(previousHash);
    fresh.nested.push(Number(nested));
    return true;
  });

  const [keptRows, resumedRow] = [countUpTo(similar.rowFirsts, kept - 1), countUpTo(similar.rowFirsts, resumed - 1)];
  const tail = kept + fresh.starts.length;
  const ofTokens = (column: Exclude<Column, 'nested'>): Int32Array =>
    splice(Int32Array, similar[column], kept, fresh[column], resumed);
  const ofRows = (column: Exclude<Column, 'nested'>): Int32Array =>
    splice(Int32Array, similar[column], keptRows, fresh[column], resumedRow);
  return {
    text,
    starts: addFrom(ofTokens('starts'), tail, shift),
    ends: addFrom(ofTokens('ends'), tail, shift),
    hashes: ofTokens('hashes'),
    nested: splice(Uint8Array, similar.nested, kept, fresh.nested, resumed),
    rowFirsts: addFrom(ofRows('rowFirsts'), keptRows + fresh.rowFirsts.length, tail - resumed),
    rowIndents: ofRows('rowIndents'),
  };
}

/** A copy in which `middle` stands for the values from `start` up to `end`. */
function splice<Values extends Int32Array | Uint8Array>(
  kind: new (length: number) => Values,
  old: Values,
  start: number,
  middle: readonly number[],
  end: number,
): Values {
  const values = new kind(start + middle.length + old.length - end);
  values.set(old.subarray(0, start));
  values.set(middle, start);
  values.set(old.subarray(end), start + middle.length);
  return values;
}

function addFrom(values: Int32Array, first: number, amount: number): Int32Array {
  for (let at = first; at < values.length; at++) values[at] = (values[at] as number) + amount;
  return values;
}

const none = new Int32Array(0);
const emptyTable: TokenTable = {
  text: '',
  starts: none,
  ends: none,
  hashes: none,
  nested: new Uint8Array(0),
  rowFirsts: none,
  rowIndents: none,
};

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
