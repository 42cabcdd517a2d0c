import type { TextEdit } from '../base/edit';
import type { Range, SourceText } from '../base/source-text';

/**
 * Collapses whitespace and control characters and replaces lone surrogates, so the text fits a one-line comment in any
 * language that we write.
 */
export function oneLine(text: string): string {
  return text
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .replace(/\p{Cs}/gu, '\ufffd')
    .trim();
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

/** Removes the range's whole lines if nothing else is on them, and otherwise the range and the space next to it. */
export function removal(text: SourceText, { start, end }: Range): TextEdit {
  const first = text.lineAt(start);
  if (!endsLine(text, end)) return { start, end: text.text[end] === ' ' ? end + 1 : end, text: '' };
  if (startsLine(text, start))
    return { start: text.lineStart(first), end: text.lineStart(text.lineAt(end) + 1), text: '' };
  const before = text.text.slice(text.lineStart(first), start);
  return { start: text.lineStart(first) + before.trimEnd().length, end, text: '' };
}
