import { remembered } from '../base/collections';
import { joinPath } from '../base/paths';
import type { Range, SourceText } from '../base/source-text';
import type { FileProblem } from '../model/finding';
import { unreadableFile } from '../model/findings';
import type { ProjectFiles } from '../model/project-files';
import { type ListFormat, lookUp } from './keys';
import { type Field, type FieldValue, type KnownSections, parseSections, type WrittenTable } from './list-sections';

/** The project's files, as they are seen from the folder that the lists belong to. */
export interface ListSource extends ProjectFiles {
  /** That folder, unless it is the root. The lists' own files are still named from the root. */
  readonly folder?: string;
  whyUnreadable?(file: string): string | null;
}

/** The files of one kind of list. All that exist count; the first takes new entries. */
export interface ListFiles {
  readonly format: ListFormat;
  readonly lists: readonly ListFile[];
  readonly problems: readonly FileProblem[];
}

export interface ListFile {
  readonly file: string;
  readonly text: SourceText;
  readonly entries: readonly Entry[];
  /** The format's own keys above the first entry. */
  readonly settings: readonly FieldValue[];
  /** Tables and top-level keys that are neither entries nor settings. */
  readonly strays: readonly { readonly name: string; readonly label: Range; readonly isTable: boolean }[];
  /** Tables that are written as `skip = [{ … }]`, which TOML does not let a `[[skip]]` follow, and where one more would go. */
  readonly arrays: ReadonlyMap<string, { readonly end: number; readonly isEmpty: boolean }>;
}

export interface Entry {
  readonly file: string;
  readonly text: SourceText;
  readonly table: string;
  /** `[[skip]]`, or all of an inline table. */
  readonly header: Range;
  readonly fields: ReadonlyMap<string, Pick<Field, 'value'>>;
  /** Its ranges are relative to `offset`, so it can be reused after an edit to the text above it. */
  readonly written: WrittenTable;
  readonly offset: number;
}

export const listFolders = ['tests', 'test', ''];

export function placesOf(format: ListFormat): string[] {
  return listFolders.map((folder) => joinPath(folder, format.fileName));
}

/** For each list file: the text last read, its parsed form, and its sections for the next parse to reuse. */
const latest = new Map<string, ListReading>();

type ListReading = { readonly known: KnownSections; text?: SourceText; list?: ParsedList };
type ParsedList = ListFile | { problem: FileProblem };

export function readLists(format: ListFormat, files: ListSource): ListFiles {
  const lists: ListFile[] = [];
  const problems: FileProblem[] = [];
  for (const place of placesOf(format)) {
    const file = joinPath(files.folder ?? '', place);
    const text = files.text(place);
    if (text !== null) {
      if (format.isNamesake?.(text.text)) continue;
      const last = remembered(latest, file, (): ListReading => ({ known: new Map() }));
      const list = (last.text === text ? last.list : undefined) ?? parseList(format, file, text, last.known);
      Object.assign(last, { text, list });
      if ('problem' in list) problems.push(list.problem);
      else lists.push(list);
    } else {
      const cause = files.whyUnreadable?.(place) ?? null;
      if (cause !== null) problems.push(unreadableFile(file, cause));
      else if (files.has(place))
        problems.push({ file, span: null, message: 'It cannot be read. Check its permissions.' });
    }
  }
  return { format, lists, problems };
}

export function parseList(format: ListFormat, file: string, text: SourceText, known?: KnownSections): ParsedList {
  const sections = parseSections(file, text, known);
  if ('problem' in sections) return sections;
  const entries: Entry[] = [];
  const settings: FieldValue[] = [];
  const strays: ListFile['strays'][number][] = [];
  const arrays = new Map<string, { end: number; isEmpty: boolean }>();
  for (const { offset, items } of sections) {
    // Keys come before the first table, and so lie in the first section, which needs no offset.
    for (const { name, label, pair, tables } of items) {
      if (tables !== null && lookUp(format.tables, name) !== undefined) {
        for (const written of tables) {
          const { header, fields } = written;
          entries.push({ file, text, table: name, header: shifted(header, offset), fields, written, offset });
        }
        if (pair !== null)
          arrays.set(name, { end: tables.at(-1)?.end ?? pair.valueRange.start + 1, isEmpty: tables.length === 0 });
      } else if (pair !== null && lookUp(format.keys, name) !== undefined) {
        settings.push(pair);
      } else {
        strays.push({ name, label: shifted(label, offset), isTable: pair === null });
      }
    }
  }
  return { file, text, entries, settings, strays, arrays };
}

/** All of a text's entries, valid or not. A text that does not parse has none. */
export function entriesIn(format: ListFormat, file: string, text: SourceText | null): readonly Entry[] {
  const list = text && parseList(format, file, text);
  return list === null || 'problem' in list ? [] : list.entries;
}

/** The ranges of a field's key, of its value, and of both. The entry must have the field. */
export function rangesOf({ written, offset }: Entry, name: string): Record<'key' | 'value' | 'pair', Range> {
  const { start, keyEnd, valueStart, end } = written.fields.get(name) as Field;
  return {
    key: shifted({ start, end: keyEnd }, offset),
    value: shifted({ start: valueStart, end }, offset),
    pair: shifted({ start, end }, offset),
  };
}

/** Memoises a function of an entry's values, so that it does not run again when the entry has only moved. */
export function onceForFields<Result>(make: (entry: Entry) => Result): (entry: Entry) => Result {
  const known = new WeakMap<Entry['fields'], Result>();
  return (entry) => remembered(known, entry.fields, () => make(entry));
}

/** The value of a key that has been checked to be a string where it is present. */
export function stringIn(entry: Entry, key: string): string | null {
  return (entry.fields.get(key)?.value ?? null) as string | null;
}

export function lineOf(entry: Entry): number {
  return entry.text.lineAt(entry.header.start);
}

function shifted({ start, end }: Range, offset: number): Range {
  return { start: start + offset, end: end + offset };
}
