import { groupBy } from '../../base/collections';
import type { SourceText } from '../../base/source-text';
import { detached } from '../input/utf8';
import { checkedLine } from '../limits';

const contextLines = 3;
/** Keeps the search linear in a file that repeats one line over and over. */
const mostCandidates = 200;

/** The lines of one source file that a report's diffs quote. They tell whether a text is the one that was mutated. */
export class QuotedLines {
  private readonly lines = new Map<number, string>();

  addDiff(diff: string): void {
    let line = 0;
    for (const text of diff.split('\n')) {
      if (text.startsWith('@@')) line = checkedLine(Number(/^@@ -(\d+)/.exec(text)?.[1] ?? 0));
      else if (line > 0 && (text[0] === ' ' || text[0] === '-')) {
        if (!this.lines.has(line)) this.lines.set(line, detached(text.slice(text[1] === '\ufeff' ? 2 : 1).trimEnd()));
        line++;
      }
    }
  }

  has(first: number, last: number): boolean {
    return this.lines.has(first) && this.lines.has(last);
  }

  /**
   * Gives a function that says by how many lines a span has moved in `text`, or null if it is not there.
   * A span is in place when its own lines and most of those around it are; it has moved when it and all of those
   * around it are found at exactly one other place.
   */
  shiftsIn(text: SourceText): (first: number, last: number) => number | null {
    const actual = Array.from({ length: text.lineCount + 1 }, (_, line) => text.lineText(line).trimEnd());
    let places: Map<string | undefined, number[]> | undefined;
    return (first, last) => {
      const around: number[] = [];
      for (let distance = 1; distance <= contextLines; distance++) {
        around.push(...[first - distance, last + distance].filter((line) => this.lines.get(line)));
      }
      const isAt = (line: number, shift: number): boolean => this.lines.get(line) === actual[line + shift];
      const fits = (shift: number, misfitsAllowed: number): boolean => {
        if (first + shift < 1 || last + shift > text.lineCount) return false;
        if (around.filter((line) => !isAt(line, shift)).length > misfitsAllowed) return false;
        for (let line = first; line <= last; line++) if (!isAt(line, shift)) return false;
        return true;
      };
      if (fits(0, 0)) return 0;
      places ??= groupBy(actual.keys(), (line) => actual[line]);
      const candidates = places.get(this.lines.get(first) ?? '') ?? [];
      if (candidates.length > mostCandidates) return null;
      const shifts = candidates.map((line) => line - first).filter((shift) => fits(shift, 0));
      if (shifts.length > 0) return shifts.length === 1 ? (shifts[0] ?? null) : null;
      return fits(0, (around.length - 1) / 2) ? 0 : null;
    };
  }
}
