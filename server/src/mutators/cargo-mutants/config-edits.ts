import type { TextEdit } from '../../base/edit';
import type { Range, SourceText } from '../../base/source-text';
import { extentOfBlock, insertion } from '../../config/text-edits';
import { tomlString } from '../../languages/toml';
import { endsLine, indentOf, removal, startsLine } from '../comment-text';
import { type MutantsToml, type Exclusion, fingerprintLabel } from './config';

export interface NewExclusion {
  readonly source: string;
  readonly fingerprint: string | null;
}

/** Appends entries with insertions alone, placed so that no existing entry loses or changes its reason. */
export function addEntries(
  { text, list, entries, hasTables }: MutantsToml,
  added: readonly NewExclusion[],
  reason: string,
): TextEdit[] {
  const { eol } = text;
  const last = entries.at(-1);
  const indent =
    last !== undefined && startsLine(text, last.range.start) ? indentOf(text, text.lineAt(last.range.start)) : '    ';
  // A reason in quotes would read as an entry that was commented out.
  const comment = /^["']/.test(reason) ? `## ${reason}` : `# ${reason}`;
  const lines = (finalComma: boolean): string =>
    added
      .map(({ source, fingerprint }, index) => {
        const comma = finalComma || index < added.length - 1 ? ',' : '';
        return `${indent}${comment}${eol}${indent}${literal(source)}${comma}${note(fingerprint)}${eol}`;
      })
      .join('');
  if (list === null) return [addKey(text, `exclude_re = [${eol}${lines(true)}]`, hasTables)];
  const bracket = list.array.end - 1;
  // Keep the list's style of trailing comma. A later removal uses it to tell whether we added the comma before.
  const finalComma = last === undefined ? startsLine(text, bracket) : last.comma !== null;
  const comma = last?.comma === null ? [insertion(last.range.end, ',')] : [];
  if (startsLine(text, bracket)) return [...comma, insertion(text.lineStart(text.lineAt(bracket)), lines(finalComma))];
  return [...comma, insertion(last?.comma?.end ?? last?.range.end ?? list.array.start + 1, eol + lines(finalComma))];
}

/** Undoes `addEntries` to the byte. A comment that other entries share stays. */
export function removeEntry({ text, list, entries }: MutantsToml, entry: Exclusion): TextEdit[] {
  const { range, comma, trailing, above } = entry;
  const index = entries.indexOf(entry);
  const [previous, next] = [entries[index - 1], entries[index + 1]];
  const end = comma?.end ?? range.end;
  if (list === null || !startsLine(text, range.start) || !(endsLine(text, end) || isNext(text, end, trailing?.start))) {
    const isLast = comma === null && previous?.comma && text.lineAt(previous.comma.start) === text.lineAt(range.start);
    return [isLast ? { start: previous.comma.start, end, text: '' } : removal(text, { start: range.start, end })];
  }
  const start = next?.sharesReason ? range.start : (touching(text, above, range.start) ?? range.start);
  const lines = removal(text, { start, end: Math.max(trailing?.end ?? end, end) });
  if (next !== undefined) return [lines];
  const before = previous?.comma?.end ?? list.array.start + 1;
  const nothingElse = isNext(text, before, lines.start) && isNext(text, lines.end, list.array.end - 1);
  if (nothingElse && previous === undefined && comma !== null && !hasRemark(text, list.pair))
    return [removeKey(text, list.pair)];
  const wasOneLine =
    nothingElse && (previous !== undefined || comma === null) && text.lineAt(before) === text.lineAt(list.array.start);
  const ourComma = comma === null ? previous?.comma : null;
  if (wasOneLine) return [{ ...lines, start: ourComma?.start ?? before }];
  return [...(ourComma ? [{ ...ourComma, text: '' }] : []), lines];
}

/**
 * Replaces an entry's pattern, and writes its `# code:` fingerprint if no other entry or comment shares its line. The
 * reason stays.
 */
export function rewriteEntry(
  { text, entries }: MutantsToml,
  entry: Exclusion,
  { source, fingerprint }: NewExclusion,
): TextEdit[] {
  const { range, trailing } = entry;
  const pattern = source === entry.source ? [] : [{ ...range, text: literal(source) }];
  const line = text.lineAt(range.end);
  if (fingerprint === null || entries.some((other) => other !== entry && text.lineAt(other.range.end) === line))
    return pattern;
  if (trailing === null) return [...pattern, insertion(text.lineEnd(line), note(fingerprint))];
  // Any other comment there is the reason.
  return entry.fingerprint === null ? pattern : [...pattern, { ...trailing, text: fingerprintLabel + fingerprint }];
}

function literal(source: string): string {
  return /['\p{Cc}]/u.test(source) ? tomlString(source) : `'${source}'`;
}

function note(fingerprint: string | null): string {
  return fingerprint === null ? '' : ` ${fingerprintLabel}${fingerprint}`;
}

/** A blank line keeps the key apart from a comment that ends the file. After a table it would belong to that table. */
function addKey({ text, eol }: SourceText, pair: string, hasTables: boolean): TextEdit {
  if (text === '') return insertion(0, pair + eol);
  if (hasTables) return insertion(0, pair + eol + eol);
  return insertion(text.length, /[\r\n]$/.test(text) ? eol + pair + eol : eol + eol + pair);
}

function removeKey(text: SourceText, pair: Range): TextEdit {
  return { ...extentOfBlock(text, pair, (line) => line === ''), text: '' };
}

/** Whether a comment stands above the key or after it. Removing the key would orphan that comment. */
function hasRemark(text: SourceText, { start, end }: Range): boolean {
  const line = text.lineAt(start);
  return !endsLine(text, end) || (line > 1 && /^\s*#/.test(text.lineText(line - 1)));
}

/** The start of those comments that reach down to `offset` with no blank line between. */
function touching(text: SourceText, comments: readonly Range[], offset: number): number | undefined {
  const line = text.lineAt(offset);
  return comments.find(({ start }, index) => text.lineAt(start) === line - comments.length + index)?.start;
}

/** Only space lies between the two offsets. */
function isNext(text: SourceText, from: number, to: number | undefined): boolean {
  return to !== undefined && text.text.slice(from, to).trim() === '';
}
