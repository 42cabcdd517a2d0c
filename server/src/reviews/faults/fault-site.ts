import type { TextEdit } from '../../base/edit';
import { stableHash } from '../../base/hash';
import { type Range, SourceText } from '../../base/source-text';
import { count, excerpt, someOf } from '../../base/words';
import type { Fault } from '../../model/trial';

/** Faults are kept and compared with `\n`, so that they fit a checkout with any line ends. */
export function withNewlines(text: string): string {
  return text.replace(/\r\n?/g, '\n');
}

export function faultId({ file, original, replacement }: Fault): string {
  return stableHash('fault', file, withNewlines(original), withNewlines(replacement));
}

/** The one place of a fault in its file's text, or the reason why there is none, as the start of a sentence. */
export function faultSite({ file, original, replacement }: Fault, text: SourceText): TextEdit | { why: string } {
  if (original === '') return { why: 'The text to replace is empty' };
  if (withNewlines(original) === withNewlines(replacement)) return { why: 'The fault changes nothing' };
  const found = occurrences(original, text);
  const [range, other] = found;
  const shown = `\`${excerpt(original)}\``;
  if (range === undefined) return { why: `${shown} does not occur in ${file}` };
  if (other === undefined) return { ...range, text: withNewlines(replacement).replaceAll('\n', text.eol) };
  const lines = [...new Set(found.map(({ start }) => String(text.lineAt(start))))];
  const where = `${lines.length === 1 ? 'line' : 'lines'} ${someOf(lines)}`;
  return { why: `${shown} occurs ${count(found.length, 'time')} in ${file}, on ${where}, and must occur once` };
}

/** The fault for a selection, with as many of the lines around it as it takes to name that place alone. */
export function faultAt(file: string, text: SourceText, selection: Range, replacement: string): Fault {
  let range = selection;
  for (let around = 0; occurrences(text.slice(range), text).length > 1; around++) {
    const first = text.lineAt(selection.start) - around;
    const last = text.lineAt(selection.end) + around;
    range = {
      start: Math.min(selection.start, first < 1 ? 0 : text.trimmedLine(first).start),
      end: Math.max(selection.end, text.lineEnd(last)),
    };
  }
  const [before, after] = [text.text.slice(range.start, selection.start), text.text.slice(selection.end, range.end)];
  return { file, original: withNewlines(text.slice(range)), replacement: withNewlines(before + replacement + after) };
}

/** Overlapping occurrences count too. */
function occurrences(wanted: string, text: SourceText): Range[] {
  const [plain, sought] = [withNewlines(text.text), withNewlines(wanted)];
  const starts: number[] = [];
  for (let at = plain.indexOf(sought); at >= 0 && at < plain.length; at = plain.indexOf(sought, at + 1))
    starts.push(at);
  const lines = plain === text.text ? text : new SourceText(plain);
  const inText = (offset: number): number => text.offsetAt(lines.positionAt(offset));
  return starts.map((start) => ({ start: inText(start), end: inText(start + sought.length) }));
}
