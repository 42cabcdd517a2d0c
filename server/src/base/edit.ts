import { groupBy } from './collections';
import type { Range, SourceText } from './source-text';

export interface TextEdit extends Range {
  readonly text: string;
}

/** Edits that do not overlap, with offsets into `base`. Insertions at one offset land in the order given. */
export interface FileEdit {
  readonly file: string;
  /** The text that the edits were planned on; null creates the file. */
  readonly base: SourceText | null;
  readonly edits: readonly TextEdit[];
  /** The file is deleted, and `edits` only say what went with it. */
  readonly deletes?: true;
}

export function applyEdits(text: string, edits: readonly TextEdit[]): string {
  let result = '';
  let done = 0;
  for (const edit of edits.toSorted((a, b) => a.start - b.start)) {
    result += text.slice(done, edit.start) + edit.text;
    done = edit.end;
  }
  return result + text.slice(done);
}

/**
 * One edit for each file. Those of one file must have been planned on the same text. Two removals of neighbours may both
 * claim the blank line or the comma between them; no others may overlap.
 */
export function mergeEdits(edits: readonly FileEdit[]): FileEdit[] {
  return [...groupBy(edits, ({ file }) => file).values()].flatMap((alike) => {
    const text = alike[0]?.base?.text ?? '';
    const merged: TextEdit[] = [];
    for (const edit of alike.flatMap((one) => one.edits).sort((a, b) => a.start - b.start)) {
      const done = merged.at(-1)?.end ?? 0;
      const end = Math.max(edit.end, done);
      // Two items of an array take two commas with them.
      const sharesComma = text.slice(edit.start, done).trim() === ',';
      const comma = sharesComma ? (/^\s*,/.exec(text.slice(end))?.[0] ?? '') : '';
      merged.push({ ...edit, start: Math.max(edit.start, done), end: end + comma.length });
    }
    return alike[0] === undefined ? [] : { ...alike[0], edits: merged };
  });
}
