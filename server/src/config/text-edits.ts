// Text edits that the writers of TOML files share. They keep the file's own line endings and layout.
import type { TextEdit } from '../base/edit';
import type { Range, SourceText } from '../base/source-text';

export function insertion(offset: number, text: string): TextEdit {
  return { start: offset, end: offset, text };
}

/** Adds lines below the line that holds `offset`, so a comment at the end of that line stays on it. */
export function addLinesBelow(text: SourceText, offset: number, lines: readonly string[]): TextEdit {
  return insertion(text.lineEnd(text.lineAt(offset)), lines.map((line) => text.eol + line).join(''));
}

/** Appends to an array or an inline table. `end` is the end of its last item, or else of its opening bracket. */
export function appendItems({ end, isEmpty }: { end: number; isEmpty: boolean }, items: readonly string[]): TextEdit {
  return insertion(end, (isEmpty ? '' : ', ') + items.join(', '));
}

/**
 * The range to delete to remove a block's lines with the blank line above them, or with the one below when the block
 * starts the file. Removing the last lines of a file without a final line break leaves it without one.
 */
export function extentOfBlock(text: SourceText, block: Range, isBlank: (line: string) => boolean): Range {
  const first = text.lineAt(block.start);
  const last = text.lineAt(block.end);
  if (first === 1) return { start: 0, end: text.lineStart(isBlank(text.lineText(last + 1)) ? last + 2 : last + 1) };
  const top = isBlank(text.lineText(first - 1)) ? first - 1 : first;
  return { start: last < text.lineCount ? text.lineStart(top) : text.lineEnd(top - 1), end: text.lineStart(last + 1) };
}
