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

/** One edit for each file. Those of one file must have been planned on the same text, and must not overlap. */
export function mergeEdits(edits: readonly FileEdit[]): FileEdit[] {
  const byFile = new Map<string, FileEdit>();
  for (const edit of edits)
    byFile.set(edit.file, { ...edit, edits: [...(byFile.get(edit.file)?.edits ?? []), ...edit.edits] });
  return [...byFile.values()];
}
