import { countUpTo } from '../base/collections';
import type { Range, SourceText } from '../base/source-text';
import { lexiconOf } from '../languages/tokens';
import { TokenizedCode } from './text-diff/code';
import { diffCode, type Hunk, gapsAfter } from './text-diff/diff';
import { type Match, matchAt } from './text-diff/matches';

interface MappedLine {
  /** An unchanged blank or comment line that is gone has `last` one less than `first`. */
  readonly first: number;
  readonly last: number;
  readonly changed: boolean;
}

/**
 * Where the code of an old text is in a new one. Tokens are compared, so comments and space are no change. The result
 * depends on the two texts alone, never on the edits between them, so undo restores it and every process agrees.
 */
export class TextMap {
  /** Only comments and space differ. */
  readonly sameCode: boolean;
  private readonly old: TokenizedCode;
  private readonly now: TokenizedCode;
  /** Ascending by `from`. */
  private readonly matches: readonly Match[];
  /** `gaps[n + 1]` follows `matches[n]`. */
  private readonly gaps: readonly Hunk[];
  private readonly oldLines: LineTokens;
  private unknownFlags: Uint8Array | undefined;

  /** `previous` only saves time: it is the map of the same `before` a keystroke ago. */
  constructor(
    private readonly file: string,
    private readonly before: SourceText,
    private readonly after: SourceText,
    previous?: TextMap,
  ) {
    const earlier = previous?.before === before && previous.file === file ? previous : undefined;
    this.old = earlier?.old ?? new TokenizedCode(lexiconOf(file), before.text);
    this.now = new TokenizedCode(lexiconOf(file), after.text, earlier?.now ?? this.old);
    this.oldLines = earlier?.oldLines ?? tokensByLine(before, this.old);
    const matches = diffCode(this.old, this.now);
    this.gaps = gapsAfter(matches, this.old, this.now);
    this.matches = matches.toSorted((a, b) => a.from - b.from);
    this.sameCode = matches[0]?.length === this.old.keys.length && matches[0].length === this.now.keys.length;
  }

  /** `changed`: its own tokens differ. The range is then the nearest sensible place. */
  range(range: Range): { range: Range; changed: boolean } {
    const first = countUpTo(this.old.table.ends, range.start);
    const last = countUpTo(this.old.table.starts, range.end - 1) - 1;
    if (last < first) return this.rangeWithoutCode(range, first);
    const shift = this.shiftOf(first, last);
    if (shift === null) return { range: this.nearest(first, last), changed: true };
    const start = this.offsetIn(first, shift, range.start);
    return { range: { start, end: this.offsetIn(last, shift, range.end) }, changed: false };
  }

  /** Where an old line's code is now: a formatter may split or join lines. New code beside it changes it too. */
  line(line: number): MappedLine {
    const first = this.oldLines.firsts[line] ?? this.old.keys.length;
    const last = this.oldLines.lasts[line] ?? -1;
    if (last < first) return this.lineWithoutCode(line, first);
    const shift = this.shiftOf(first, last);
    if (shift === null) {
      const { start, end } = this.nearest(first, last);
      return { first: this.after.lineAt(start), last: this.after.lineAt(end), changed: true };
    }
    const top = this.lineIn(first, shift, line);
    const bottom = this.lineIn(last, shift, line);
    const unknown = this.unknown();
    return { first: top, last: bottom, changed: unknown[top] === 1 || unknown[bottom] === 1 };
  }

  /**
   * For each old line that is still one whole, unchanged line, its new number, and 0 for any other. This is `line` for
   * the usual case, in one pass over the text.
   */
  keptLines(): Uint32Array {
    const { before, after } = this;
    const { firsts, lasts, ofToken } = this.oldLines;
    const { starts } = this.now.table;
    const unknown = this.unknown();
    const kept = new Uint32Array(firsts.length);
    for (const { from, to, length } of this.matches) {
      let now = after.lineAt(startOf(this.now, to));
      let nextStart = after.lineStart(now + 1);
      const lastLine = before.lineAt(startOf(this.old, from + length - 1));
      for (let line = before.lineAt(startOf(this.old, from)); line <= lastLine; line++) {
        const first = firsts[line] as number;
        const last = lasts[line] as number;
        if (first < from || last < first || last >= from + length || ofToken[first] !== line) continue;
        while ((starts[first + to - from] as number) >= nextStart) nextStart = after.lineStart(++now + 1);
        if ((starts[last + to - from] as number) < nextStart && unknown[now] === 0) kept[line] = now;
      }
    }
    return kept;
  }

  /** The lines of the new text that hold new or changed code, ascending. */
  unknownLines(): Uint32Array {
    const flags = this.unknown();
    const lines: number[] = [];
    for (let line = flags.indexOf(1); line >= 0; line = flags.indexOf(1, line + 1)) lines.push(line);
    return new Uint32Array(lines);
  }

  /** How far these old tokens have moved, counted in tokens; null unless they are all still there, side by side. */
  private shiftOf(first: number, last: number): number | null {
    const match = this.matches[matchAt(this.matches, 'from', first)];
    return match !== undefined && last < match.from + match.length ? match.to - match.from : null;
  }

  /** Where an offset in or beside a kept token is now. */
  private offsetIn(token: number, shift: number, offset: number): number {
    const [start, end] = [startOf(this.old, token), endOf(this.old, token)];
    const [newStart, newEnd] = [startOf(this.now, token + shift), endOf(this.now, token + shift)];
    if (offset <= start) return newStart;
    if (offset >= end) return newEnd;
    // The line breaks inside a token may have changed their length.
    const { line, column } = this.before.positionAt(offset);
    if (line === this.oldLines.ofToken[token]) return newStart + offset - start;
    return this.after.offsetAt({ line: this.lineIn(token, shift, line), column });
  }

  /** Where the part of a kept token that was on this line is now. */
  private lineIn(token: number, shift: number, line: number): number {
    return this.after.lineAt(startOf(this.now, token + shift)) + line - (this.oldLines.ofToken[token] as number);
  }

  /** The range of the code that replaced these old tokens; empty if they were only deleted. */
  private nearest(first: number, last: number): Range {
    const start = this.nearestToken(first, false);
    const end = this.nearestToken(last, true);
    const offset = startOf(this.now, start);
    return { start: offset, end: end < start ? offset : endOf(this.now, end) };
  }

  private nearestToken(token: number, isEnd: boolean): number {
    const { from, fromEnd, to, toEnd } = this.gaps[matchAt(this.matches, 'from', token) + 1] as Hunk;
    if (token < from) return to + token - from;
    if (isEnd) return token === fromEnd - 1 ? toEnd - 1 : Math.min(to + token - from, toEnd - 1);
    return Math.max(Math.min(to + token - from, toEnd - 1), to);
  }

  /** Where the space before the old token `next` is now; null if the tokens on both sides of it have changed. */
  private spaceBefore(next: number): { old: Range; now: Range } | null {
    const shift = this.sameCode ? 0 : (this.shiftOf(next, next) ?? this.shiftOf(next - 1, next - 1));
    if (shift === null) return null;
    const between = (code: TokenizedCode, token: number): Range => ({
      start: endOf(code, token - 1),
      end: startOf(code, token),
    });
    return { old: between(this.old, next), now: between(this.now, next + shift) };
  }

  /** A range in a comment follows its text while that is still between the same tokens. */
  private rangeWithoutCode(range: Range, next: number): { range: Range; changed: boolean } {
    const space = this.spaceBefore(next);
    if (space === null) return { range: this.nearest(next, next - 1), changed: true };
    const text = this.before.slice(range);
    const { old, now } = space;
    const between = this.after.slice(now);
    const places = [between.length - (old.end - range.start), range.start - old.start, between.indexOf(text)];
    const found = places.find((place) => between.slice(place, place + text.length) === text && place >= 0);
    const start = found === undefined ? now.end : now.start + found;
    return { range: { start, end: found === undefined ? start : start + text.length }, changed: false };
  }

  /** Some tools count blank lines and comments. Such a line never maps to one with code, which would take its count. */
  private lineWithoutCode(line: number, next: number): MappedLine {
    const space = line < 1 || line > this.before.lineCount ? null : this.spaceBefore(next);
    if (space === null) {
      const near = this.after.lineAt(this.nearest(next, next - 1).start);
      return { first: near, last: near, changed: true };
    }
    const { old, now } = space;
    const bottom = this.after.lineAt(now.end);
    const mapped = bottom - (this.before.lineAt(old.end) - line);
    const above = now.start === 0 ? 0 : this.after.lineAt(now.start - 1);
    const isFree = mapped > above && (mapped < bottom || now.end === this.after.text.length);
    return isFree
      ? { first: mapped, last: mapped, changed: false }
      : { first: bottom, last: bottom - 1, changed: false };
  }

  private unknown(): Uint8Array {
    if (this.unknownFlags !== undefined) return this.unknownFlags;
    const flags = new Uint8Array(this.after.lineCount + 1);
    for (const { to, toEnd } of this.gaps) {
      for (let token = to; token < toEnd; token++) {
        const first = this.after.lineAt(startOf(this.now, token));
        flags.fill(1, first, this.after.lineAt(endOf(this.now, token) - 1) + 1);
      }
    }
    // A match that starts or ends within an old line holds only a part of that line.
    for (const { from, to, length } of this.matches) {
      for (const edge of [startOf(this.old, from), endOf(this.old, from + length - 1) - 1]) {
        const line = this.before.lineAt(edge);
        const [first, last] = [this.oldLines.firsts[line] as number, this.oldLines.lasts[line] as number];
        if (this.shiftOf(first, last) !== null) continue;
        for (let token = Math.max(first, from); token <= Math.min(last, from + length - 1); token++) {
          flags[this.lineIn(token, to - from, line)] = 1;
        }
      }
    }
    this.unknownFlags = flags;
    return flags;
  }
}

/** For each line, the first and last token that lie at least partly on it. With none, the first is the next token. */
interface LineTokens {
  readonly firsts: Int32Array;
  readonly lasts: Int32Array;
  readonly ofToken: Int32Array;
}

function tokensByLine(text: SourceText, code: TokenizedCode): LineTokens {
  const { table } = code;
  const firsts = new Int32Array(text.lineCount + 1);
  const lasts = new Int32Array(text.lineCount + 1).fill(-1);
  for (let line = 1; line <= text.lineCount; line++) {
    firsts[line] = countUpTo(table.ends, text.lineStart(line));
    lasts[line] = countUpTo(table.starts, text.lineEnd(line)) - 1;
  }
  return { firsts, lasts, ofToken: linesByToken(text, code) };
}

/** The line on which each token starts. */
function linesByToken(text: SourceText, { table: { starts } }: TokenizedCode): Int32Array {
  const lines = new Int32Array(starts.length);
  for (let line = 1, token = 0; token < starts.length; line++) {
    const next = text.lineStart(line + 1);
    for (; token < starts.length && (starts[token] as number) < next; token++) lines[token] = line;
  }
  return lines;
}

function startOf({ table }: TokenizedCode, token: number): number {
  return table.starts[token] ?? table.text.length;
}

function endOf({ table }: TokenizedCode, token: number): number {
  return table.ends[token] ?? 0;
}
