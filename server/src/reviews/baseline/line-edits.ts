import { append } from '../../base/collections';
import type { TextEdit } from '../../base/edit';
import type { SourceText } from '../../base/source-text';

/** Collects changes to whole lines of a baseline. */
export class LineEdits {
  private readonly deleted = new Set<number>();
  private readonly inserted = new Map<number, string[][]>();
  private readonly rewritten = new Map<number, string>();
  /** The number that a line after the last would have. */
  private readonly end: number;

  constructor(private readonly text: SourceText) {
    this.end = text.lineCount + (text.lineText(text.lineCount) === '' ? 0 : 1);
  }

  insert(before: number, lines: string[]): void {
    append(this.inserted, Math.min(before, this.end), lines);
  }

  delete(...lines: number[]): void {
    for (const line of lines) this.deleted.add(line);
  }

  /** Replaces the first `old` of a line. */
  rewrite(line: number, old: string, text: string): void {
    this.rewritten.set(
      line,
      this.text.lineText(line).replace(old, () => text),
    );
    this.delete(line);
  }

  deleteWithComment(line: number): void {
    for (let at = this.commentAbove(line); at <= line; at++) this.delete(at);
  }

  /** With the empty line above it. */
  deleteHeading(line: number): void {
    this.delete(line);
    if (this.text.lineText(line - 1) === '') this.delete(line - 1);
  }

  /** The first of the comment lines right above a line, or the line itself. */
  private commentAbove(line: number): number {
    let first = line;
    while (/^\s*#/.test(this.text.lineText(first - 1))) first--;
    return first;
  }

  /** The empty line above a heading and its comment, where there is one. */
  gapAbove(line: number): number {
    const first = this.commentAbove(line);
    return this.text.lineText(first - 1) === '' ? first - 1 : first;
  }

  /** One edit for each run of changed lines. */
  edits(): TextEdit[] {
    const { text, deleted, inserted, end } = this;
    const { eol } = text;
    const edits: { start: number; end: number; text: string }[] = [];
    for (const line of [...new Set([...deleted, ...inserted.keys()])].sort((a, b) => a - b)) {
      const start = text.lineStart(line);
      const lacksBreak = line === end && end > text.lineCount && !deleted.has(line - 1);
      const added = [...(inserted.get(line) ?? []), this.rewritten.get(line) ?? []]
        .flat()
        .map((content) => content + eol);
      if (edits.at(-1)?.end !== start) edits.push({ start, end: start, text: '' });
      const edit = edits.at(-1) as (typeof edits)[number];
      edit.text += (lacksBreak ? eol : '') + added.join('');
      if (deleted.has(line)) edit.end = text.lineStart(line + 1);
    }
    return edits;
  }
}
