import { mix } from '../../base/hash';
import type { Lexicon } from '../../languages/lexer';
import { Rows } from './rows';
import { tokenTable, type TokenTable } from './token-table';

/** A tokenized text. The rows and the phrase index are built on first use, since equal texts need neither. */
export class TokenizedCode {
  readonly table: TokenTable;
  /** Equal for tokens that mean the same. */
  readonly keys: Int32Array;
  private knownRows: Rows | undefined;
  private phrases: Int32Array | undefined;

  constructor(lexicon: Lexicon, text: string, similar?: TokenizedCode) {
    this.table = tokenTable(lexicon, text, similar?.table);
    this.keys = lexicon.layout === 'blocks' ? keysWithDepth(this.table) : this.table.hashes;
  }

  get rows(): Rows {
    this.knownRows ??= new Rows(this.table);
    return this.knownRows;
  }

  /** Where the `phraseLength` tokens at `at` in `other` occur in this text; -1 unless they occur exactly once. */
  onlyPlaceOf(other: TokenizedCode, at: number): number {
    this.phrases ??= indexPhrases(this.keys);
    return Math.max(this.phrases[slotOf(this.phrases, this.keys, other.keys, at)] as number, 0) - 1;
  }
}

const phraseLength = 4;

/** A hash table whose slots hold 0, or one more than a phrase's place, negated when the phrase repeats. */
function indexPhrases(keys: Int32Array): Int32Array {
  const slots = new Int32Array(2 ** (33 - Math.clz32(keys.length)));
  for (let at = 0; at + phraseLength <= keys.length; at++) {
    const slot = slotOf(slots, keys, keys, at);
    slots[slot] = slots[slot] === 0 ? at + 1 : -(at + 1);
  }
  return slots;
}

function slotOf(slots: Int32Array, indexed: Int32Array, keys: Int32Array, at: number): number {
  let hash = 0;
  for (let offset = 0; offset < phraseLength; offset++) hash = mix(hash, keys[at + offset] ?? 0);
  for (; ; hash++) {
    const slot = hash & (slots.length - 1);
    const place = Math.abs(slots[slot] as number) - 1;
    if (place < 0) return slot;
    let same = 0;
    while (same < phraseLength && indexed[place + same] === keys[at + same]) same++;
    if (same === phraseLength) return slot;
  }
}

/** Where indentation nests, a key includes the token's depth and whether it starts a statement, but not the indent's width. */
function keysWithDepth({ text, starts, hashes, rowFirsts, rowIndents }: TokenTable): Int32Array {
  const keys = new Int32Array(hashes.length);
  const open: number[] = [];
  let brackets = 0;
  let afterComma = false;
  for (let token = 0, row = 0; token < keys.length; token++) {
    const indent = row < rowFirsts.length && rowFirsts[row] === token ? (rowIndents[row++] as number) : -1;
    const code = text.charCodeAt(starts[token] as number);
    const closes = code === 41 || code === 93 || code === 125;
    // A bracket that has not been closed yet ends with the first line that is not indented under its statement.
    const startsStatement =
      indent >= 0 && (brackets === 0 || (!closes && !afterComma && indent <= (open.at(-1) as number)));
    afterComma = code === 44;
    if (startsStatement) {
      brackets = 0;
      while ((open.at(-1) ?? -1) >= indent) open.pop();
      open.push(indent);
    }
    if (code === 40 || code === 91 || code === 123) brackets++;
    else if (closes && brackets > 0) brackets--;
    keys[token] = mix(hashes[token] as number, startsStatement ? -open.length : open.length);
  }
  return keys;
}
