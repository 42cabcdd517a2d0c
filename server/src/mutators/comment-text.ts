import type { TextEdit } from '../base/edit';
import type { Range, SourceText } from '../base/source-text';

/** Text with nothing left in it that ends a line, or that a file cannot hold, in any language that we write. */
export function oneLine(text: string): string {
  return text
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .replace(/\p{Cs}/gu, '\ufffd')
    .trim();
}

export function insertion(offset: number, text: string): TextEdit {
  return { start: offset, end: offset, text };
}

export function indentOf(text: SourceText, line: number): string {
  return /^[ \t]*/.exec(text.lineText(line))?.[0] ?? '';
}

export function startsLine(text: SourceText, offset: number): boolean {
  return text.trimmedLine(text.lineAt(offset)).start >= offset;
}

export function endsLine(text: SourceText, offset: number): boolean {
  return text.trimmedLine(text.lineAt(offset)).end <= offset;
}

/** Removes the range with its lines where it has them to itself, and otherwise with the space that sets it apart. */
export function removal(text: SourceText, { start, end }: Range): TextEdit {
  const first = text.lineAt(start);
  if (!endsLine(text, end)) return { start, end: text.text[end] === ' ' ? end + 1 : end, text: '' };
  if (startsLine(text, start))
    return { start: text.lineStart(first), end: text.lineStart(text.lineAt(end) + 1), text: '' };
  const before = text.text.slice(text.lineStart(first), start);
  return { start: text.lineStart(first) + before.trimEnd().length, end, text: '' };
}
