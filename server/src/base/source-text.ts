import { countUpTo, doubled } from './collections';

/** A place in a file: both 1-based, the column in UTF-16 units. */
export interface Position {
  readonly line: number;
  readonly column: number;
}

/** The end is exclusive. */
export interface Span {
  readonly start: Position;
  readonly end: Position;
}

/** UTF-16 offsets into one particular text. The end is exclusive. */
export interface Range {
  readonly start: number;
  readonly end: number;
}

/** A file's text, without a byte order mark, and its lines. Lines break as in LSP: at `\n`, `\r\n` and `\r`. */
export class SourceText {
  private starts: Uint32Array | undefined;

  constructor(readonly text: string) {}

  /** A final line break is followed by one more, empty, line, as in an editor. */
  get lineCount(): number {
    return this.lineStarts().length;
  }

  /** The line break to use in inserted text. */
  get eol(): string {
    return /\r\n|\n|\r/.exec(this.text)?.[0] ?? '\n';
  }

  lineStart(line: number): number {
    return line < 1 ? 0 : (this.lineStarts()[line - 1] ?? this.text.length);
  }

  /** The offset of the line's break. */
  lineEnd(line: number): number {
    if (line >= this.lineCount) return this.text.length;
    const next = this.lineStart(line + 1);
    return this.text.startsWith('\r\n', next - 2) && next >= 2 ? next - 2 : Math.max(next - 1, 0);
  }

  lineText(line: number): string {
    return this.text.slice(this.lineStart(line), this.lineEnd(line));
  }

  /** The line without its leading and trailing space. */
  trimmedLine(line: number): Range {
    const text = this.lineText(line);
    const end = this.lineStart(line) + text.trimEnd().length;
    return { start: end - text.trim().length, end };
  }

  /** A column past the line's end gives the line's end. */
  offsetAt({ line, column }: Position): number {
    return Math.min(this.lineStart(line) + Math.max(column - 1, 0), this.lineEnd(line));
  }

  lineAt(offset: number): number {
    return Math.max(countUpTo(this.lineStarts(), offset), 1);
  }

  positionAt(offset: number): Position {
    const line = this.lineAt(offset);
    return { line, column: offset - this.lineStart(line) + 1 };
  }

  spanOf(range: Range): Span {
    return { start: this.positionAt(range.start), end: this.positionAt(range.end) };
  }

  rangeOf(span: Span): Range {
    return { start: this.offsetAt(span.start), end: this.offsetAt(span.end) };
  }

  slice(range: Range): string {
    return this.text.slice(range.start, range.end);
  }

  private lineStarts(): Uint32Array {
    this.starts ??= findLineStarts(this.text);
    return this.starts;
  }
}

/** A scratch buffer shared by all texts, since growing an array for each takes longer than finding its lines. */
let found: Uint32Array = new Uint32Array(1024);

function findLineStarts(text: string): Uint32Array {
  // Most texts have no CR at all, which a plain search shows many times faster than the pattern.
  if (!text.includes('\r') || !/\r(?!\n)/.test(text)) return startsAfterLineFeeds(text);
  return Uint32Array.from([0, ...Array.from(text.matchAll(/\r\n|\r|\n/g), (match) => match.index + match[0].length)]);
}

/**
 * A separate function, since V8 would repeat the caller's `includes` on every iteration of this loop once it is hot.
 */
function startsAfterLineFeeds(text: string): Uint32Array {
  let count = 1;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) {
    if (count === found.length) found = doubled(found);
    found[count++] = at + 1;
  }
  return found.slice(0, count);
}
