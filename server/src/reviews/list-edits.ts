import { applyEdits, type FileEdit, type TextEdit } from '../base/edit';
import { baseName, isWithin, joinPath } from '../base/paths';
import { type Range, SourceText } from '../base/source-text';
import { addLinesBelow, appendItems, extentOfBlock, insertion } from '../config/text-edits';
import { tomlString } from '../languages/toml';
import type { FileProblem, Fix } from '../model/finding';
import { placeOf } from '../model/findings';
import { refusal, type Refusal } from '../model/plan';
import { allowListFormat, ledgerFormat } from './keys';
import { type Entry, type ListFile, type ListFiles, listFolders, type ListSource, parseList } from './list-file';

export type ListPlan = { edits: FileEdit[] } | Refusal;

export interface NewEntry {
  readonly table: string;
  /** In the order to write them. One without a value is left out. */
  readonly fields: Readonly<Record<string, string | readonly string[] | null | undefined>>;
}

/** Adds entries to the end of the list, or creates it. `removeEntry` undoes this byte for byte. */
export function appendEntries(
  { format, lists, problems }: ListFiles,
  files: ListSource,
  entries: readonly NewEntry[],
): ListPlan {
  if (problems[0] !== undefined) return refuseBroken(problems[0]);
  const list = lists[0];
  if (list === undefined) {
    const folder = listFolders.find((name) => files.all().some((file) => isWithin(name, file))) ?? '';
    const text = [...format.preamble, ...tableLines(entries), ''].join('\n');
    return {
      edits: [{ file: joinPath(files.folder ?? '', folder, format.fileName), base: null, edits: [insertion(0, text)] }],
    };
  }
  const edits = [...list.arrays].flatMap(([name, array]) => {
    const inline = entries.filter(({ table }) => table === name).map(inlineTable);
    return inline.length === 0 ? [] : appendItems(array, inline);
  });
  const inTables = entries.filter(({ table }) => !list.arrays.has(table));
  if (inTables.length > 0) edits.push(appendTables(list, inTables));
  if ('problem' in parseList(format, list.file, new SourceText(applyEdits(list.text.text, edits)))) {
    const table =
      list.strays.map(({ name }) => name).find((name) => entries.some((entry) => entry.table === name)) ??
      entries[0]?.table;
    return refusal(`${list.file} uses the name \`${table}\` for something other than [[${table}]]. Fix that first.`);
  }
  return { edits: [{ file: list.file, base: list.text, edits }] };
}

export function refuseBroken(problem: FileProblem): Refusal {
  return refusal(`${placeOf(problem)} is left as it is. ${problem.message}`, 'broken-file');
}

/** Removes an entry's own lines and one blank line beside them. Comments above and below it stay. */
export function removeEntry(entry: Entry): FileEdit {
  const { file, text, written } = entry;
  const extent = written.inline === null ? extentOfTable(entry) : extentOfInline(entry);
  return { file, base: text, edits: [{ ...extent, text: '' }] };
}

/**
 * Turns an edit into a deletion of the file when it would leave only the preamble that `appendEntries` wrote. Even an
 * empty allow-list makes conditional skips count, so undoing the review that created a list must delete the list.
 */
export function withEmptiedListsDeleted(edits: readonly FileEdit[]): FileEdit[] {
  return edits.map((edit) => {
    const format = [allowListFormat, ledgerFormat].find(({ fileName }) => fileName === baseName(edit.file));
    if (format === undefined) return edit;
    const left = applyEdits(edit.base?.text ?? '', edit.edits).replaceAll('\r\n', '\n');
    return left.trimEnd() === format.preamble.join('\n') ? { ...edit, deletes: true } : edit;
  });
}

export function removalFix(entry: Entry): Fix {
  return { title: 'Remove this entry', edits: [removeEntry(entry)], removes: true };
}

export function editFix(title: string, { file, text }: Pick<Entry, 'file' | 'text'>, ...edits: TextEdit[]): Fix {
  return { title, edits: [{ file, base: text, edits }] };
}

/** Adds `key = value` lines after an entry's last one. */
export function addFields({ text, header, written, offset }: Entry, fields: readonly string[]): TextEdit {
  const { inline, end } = written;
  if (inline === null) return addLinesBelow(text, offset + end, fields);
  const { fieldsEnd } = inline;
  return appendItems({ end: fieldsEnd ?? header.start + 1, isEmpty: fieldsEnd === undefined }, fields);
}

function appendTables({ text }: ListFile, entries: readonly NewEntry[]): TextEdit {
  const { eol } = text;
  const lines = tableLines(entries);
  if (text.text === '') return insertion(0, lines.slice(1).join(eol) + eol);
  // A file without a final line break stays so.
  return insertion(text.text.length, text.text.endsWith('\n') ? lines.join(eol) + eol : eol + lines.join(eol));
}

function inlineTable(entry: NewEntry): string {
  return `{ ${fieldLines(entry).join(', ')} }`;
}

function tableLines(entries: readonly NewEntry[]): string[] {
  return entries.flatMap((entry) => ['', `[[${entry.table}]]`, ...fieldLines(entry)]);
}

function fieldLines({ fields }: NewEntry): string[] {
  // No encoding can hold half of a surrogate pair.
  const quoted = (text: string): string => tomlString(text.replace(/\p{Cs}/gu, '\ufffd'));
  return Object.entries(fields).flatMap(([key, value = null]) =>
    value === null ? [] : `${key} = ${typeof value === 'string' ? quoted(value) : `[${value.map(quoted).join(', ')}]`}`,
  );
}

function extentOfTable({ text, header, written, offset }: Entry): Range {
  return extentOfBlock(text, { start: header.start, end: offset + written.end }, (line) => line.trim() === '');
}

/** An inline table and one comma: the one before it if no comment lies between them, else the one after it. */
function extentOfInline({ text: { text }, header: { start, end }, written }: Entry): Range {
  const previousEnd = written.inline?.previousEnd;
  if (previousEnd !== undefined && text.slice(previousEnd, start).trim() === ',') return { start: previousEnd, end };
  const comma = /^(?:\s|#[^\n]*\n)*,/.exec(text.slice(end));
  return { start, end: end + (comma?.[0].length ?? 0) };
}
