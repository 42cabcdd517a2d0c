import { excerpt, messageOf } from '../../base/words';
import { ReportError, type ReportSource } from '../format';
import { limits, nestedTooDeep, pieceTooLong } from '../limits';
import { lineFeed, placed } from './lines';
import { decode } from './utf8';

/** Says which values to make smaller as soon as they are parsed, so that a large report is never held whole. */
export interface JsonPlan {
  readonly members?: Readonly<Record<string, JsonPlan>>;
  /** For every element of an array, and for the members that `members` does not name. */
  readonly each?: JsonPlan;
  /** Its result takes the value's place. The plans for the value's own parts have been applied by then. */
  readonly shrink?: (value: unknown, key: string) => unknown;
}

/** The plan for a value that is not needed, however large. */
export const dropped: JsonPlan = { each: { shrink: () => null }, shrink: () => null };

/**
 * Parses a JSON document of any size. A byte scanner cuts it at commas into pieces of about a chunk, and `JSON.parse`
 * reads and checks each piece.
 */
export async function readJson(source: Pick<ReportSource, 'chunks'>, plan: JsonPlan): Promise<unknown> {
  const parser = new PieceParser(plan);
  try {
    for await (const chunk of source.chunks()) parser.write(chunk);
    return parser.end();
  } catch (error) {
    throw error instanceof SyntaxFault ? placed(error, await placeOf(source, error.offset)) : error;
  }
}

/** For one line of JSON Lines, or a small file. */
export function parseOrUndefined(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

class SyntaxFault extends ReportError {
  constructor(
    message: string,
    readonly offset: number,
  ) {
    super(message);
  }
}

/** A container too large for one piece. The document itself is the only element of an outermost array. */
interface OpenContainer {
  readonly value: unknown[] | Record<string, unknown>;
  readonly plan: JsonPlan | undefined;
  readonly key: string;
  /** The last thing that was consumed in this container. */
  after: 'opening' | 'comma' | 'member';
}

const pieceBytes = 64 * 1024;
const [quote, comma, backslash, openArray, closeArray, openObject, closeObject] = [34, 44, 92, 91, 93, 123, 125];

class PieceParser {
  private bytes = new Uint8Array(2 * pieceBytes);
  private start = 0;
  private length = 0;
  /** The document's offset of `bytes[0]`. */
  private base = 0;
  private wanted = pieceBytes;
  private readonly document: unknown[] = [];
  private readonly outer: OpenContainer[] = [];
  private open: OpenContainer;

  constructor(plan: JsonPlan) {
    this.open = { value: this.document, plan: { each: plan }, key: '', after: 'opening' };
  }

  write(chunk: Uint8Array): void {
    if (this.length + chunk.length > this.bytes.length) this.makeRoom(chunk.length);
    this.bytes.set(chunk, this.length);
    this.length += chunk.length;
    while (this.length - this.start >= this.wanted) {
      // When no piece fits, wait for twice as many bytes, so that a long string is not rescanned for every chunk.
      this.wanted = this.step(false) ? pieceBytes : 2 * this.wanted;
      if (this.wanted > limits.pieceBytes) throw pieceTooLong('a JSON value');
    }
  }

  end(): unknown {
    this.wanted = Number.POSITIVE_INFINITY;
    while (this.start < this.length && this.step(true));
    if (this.start < this.length || this.outer.length > 0 || this.document.length === 0) {
      throw this.fault('the JSON ends before it is complete, so the report was cut short', this.length);
    }
    return this.document[0];
  }

  private makeRoom(more: number): void {
    const kept = this.bytes.subarray(this.start, this.length);
    if (2 * (kept.length + more) > this.bytes.length) this.bytes = new Uint8Array(2 * (kept.length + more));
    this.bytes.set(kept);
    this.base += this.start;
    this.start = 0;
    this.length = kept.length;
  }

  /** Consumes something, or returns false when it needs more bytes. */
  private step(last: boolean): boolean {
    const { bytes, open } = this;
    const from = this.start;
    while (this.start < this.length && isSpace(bytes[this.start])) this.start++;
    if (this.start > from) return true;
    const isDocument = this.outer.length === 0;
    if (open.after === 'member') {
      if (isDocument) throw this.fault('more follows the end of the JSON', from);
      this.separator(from);
      return true;
    }
    const limit = Math.min(this.length, from + this.wanted);
    if (isDocument) return this.descend(limit) || (last && this.members(limit));
    const end = endOfMembers(bytes, from, limit, limits.nesting - this.outer.length);
    if (end < -1) throw this.fault(nestedTooDeep, -end - 2);
    if (end === -1) return this.descend(limit);
    if (end > from) return this.members(end);
    if (open.after === 'comma' || bytes[from] === comma) throw this.fault('a value is missing beside a comma', from);
    this.separator(from);
    return true;
  }

  private separator(at: number): void {
    const { open } = this;
    this.start = at + 1;
    if (this.bytes[at] === comma) {
      open.after = 'comma';
      return;
    }
    if (this.bytes[at] !== (Array.isArray(open.value) ? closeArray : closeObject)) {
      throw this.fault('the JSON has neither a comma nor the right closing bracket here', at);
    }
    this.open = this.outer.pop() ?? open;
    this.add(open.key, open.plan?.shrink ? open.plan.shrink(open.value, open.key) : open.value);
  }

  private members(end: number): true {
    const { value, plan } = this.open;
    if (Array.isArray(value)) {
      for (const element of this.parse('[', end, ']') as unknown[]) this.add('', apply(plan?.each, element, ''));
    } else {
      const members = this.parse('{', end, '}') as Record<string, unknown>;
      for (const key in members) this.add(key, apply(planFor(plan, key), members[key], key));
    }
    if (this.document.length > 1) throw this.fault('more follows the end of the JSON', this.start);
    this.start = end;
    return true;
  }

  /** Opens the next member, when it is a container. */
  private descend(limit: number): boolean {
    const { bytes, open } = this;
    let at = this.start;
    let key = '';
    if (!Array.isArray(open.value)) {
      if (bytes[at] !== quote) throw this.fault('the JSON has no name in quotes here', at);
      at = endOfString(bytes, at, limit) + 1;
      while (at < limit && (isSpace(bytes[at]) || bytes[at] === 58)) at++;
    }
    if (at >= limit || (bytes[at] !== openArray && bytes[at] !== openObject)) return false;
    if (!Array.isArray(open.value)) key = Object.keys(this.parse('{', at, '0}') as object)[0] ?? '';
    if (this.outer.length >= limits.nesting) throw this.fault(nestedTooDeep, at);
    this.outer.push(open);
    const value = bytes[at] === openArray ? [] : (Object.create(null) as Record<string, unknown>);
    this.open = { value, plan: planFor(open.plan, key), key, after: 'opening' };
    this.start = at + 1;
    return true;
  }

  private add(key: string, member: unknown): void {
    const { value } = this.open;
    if (Array.isArray(value)) value.push(member);
    else value[key] = member;
    this.open.after = 'member';
  }

  private parse(before: string, end: number, after: string): unknown {
    const text = decode(this.bytes.subarray(this.start, end));
    try {
      return JSON.parse(before + text + after);
    } catch (error) {
      const position = /at position (\d+)/.exec(messageOf(error))?.[1];
      const at = position === undefined ? firstStrayCharacter(text) : Math.max(Number(position) - 1, 0);
      const offset = this.start + new TextEncoder().encode(text.slice(0, at)).length;
      throw this.fault(`the JSON is garbled at "${excerpt(text.slice(at, at + 200), 30)}"`, offset);
    }
  }

  private fault(message: string, at: number): SyntaxFault {
    return new SyntaxFault(message, this.base + at);
  }
}

/**
 * The offset of the container's closing bracket, or else of its last comma before `limit`, or else -1.
 * Where it nests deeper than allowed, the offset is given as `-offset - 2`.
 */
function endOfMembers(bytes: Uint8Array, from: number, limit: number, depthAllowed: number): number {
  let lastComma = -1;
  let depth = 0;
  for (let at = from; at < limit; at++) {
    const byte = bytes[at];
    if (byte === quote) at = endOfString(bytes, at, limit);
    else if (byte === comma) {
      if (depth === 0) lastComma = at;
    } else if (byte === openObject || byte === openArray) {
      if (++depth > depthAllowed) return -at - 2;
    } else if ((byte === closeObject || byte === closeArray) && --depth < 0) return at;
  }
  return lastComma;
}

function endOfString(bytes: Uint8Array, opening: number, limit: number): number {
  let at = opening + 1;
  for (const near = Math.min(limit, at + 48); at < near; at++) {
    const byte = bytes[at];
    if (byte === quote) return at;
    if (byte === backslash) at++;
  }
  // A long string, such as a whole source file, is quicker to search natively.
  while (at < limit) {
    const found = bytes.subarray(0, limit).indexOf(quote, at);
    if (found < 0) return limit;
    let backslashes = 0;
    while (bytes[found - backslashes - 1] === backslash) backslashes++;
    if (backslashes % 2 === 0) return found;
    at = found + 1;
  }
  return at;
}

function isSpace(byte: number | undefined): boolean {
  return byte === 32 || byte === lineFeed || byte === 13 || byte === 9;
}

function planFor(plan: JsonPlan | undefined, key: string): JsonPlan | undefined {
  return plan?.members && Object.hasOwn(plan.members, key) ? plan.members[key] : plan?.each;
}

function apply(plan: JsonPlan | undefined, value: unknown, key: string): unknown {
  if (!plan) return value;
  if (Array.isArray(value)) {
    if (plan.each) for (let index = 0; index < value.length; index++) value[index] = apply(plan.each, value[index], '');
  } else if ((plan.members || plan.each) && typeof value === 'object' && value !== null) {
    const members = value as Record<string, unknown>;
    for (const name in members) members[name] = apply(planFor(plan, name), members[name], name);
  }
  return plan.shrink ? plan.shrink(value, key) : value;
}

/** Finds the first character that starts no JSON token. `JSON.parse` gives no position for that kind of error. */
function firstStrayCharacter(text: string): number {
  const token = /[\s\d{}[\],:.eE+-]+|true|false|null|"/y;
  let at = 0;
  while (token.test(text)) {
    if (text[at] === '"') {
      for (at++; at < text.length && text[at] !== '"'; at++) if (text[at] === '\\') at++;
      token.lastIndex = at + 1;
    }
    at = token.lastIndex;
  }
  return at < text.length ? at : 0;
}

/** Lines are counted only once there is an error to place. */
async function placeOf(source: Pick<ReportSource, 'chunks'>, offset: number): Promise<string> {
  let line = 1;
  let lineStart = 0;
  let base = 0;
  for await (const whole of source.chunks()) {
    const chunk = whole.subarray(0, offset - base);
    for (let at = chunk.indexOf(lineFeed); at >= 0; at = chunk.indexOf(lineFeed, at + 1)) {
      line++;
      lineStart = base + at + 1;
    }
    base += chunk.length;
    if (base >= offset) break;
  }
  return `line ${line}, column ${offset - lineStart + 1}`;
}
