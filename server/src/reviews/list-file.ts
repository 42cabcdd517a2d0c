import { joinPath } from '../base/paths';
import type { Range, SourceText } from '../base/source-text';
import { keyParts, parseToml, rangeOf } from '../config/toml';
import type { FileProblem } from '../model/finding';
import { unreadableFile } from '../model/findings';
import type { ProjectFiles } from '../model/project-files';
import { type ListFormat, lookUp, type Value } from './keys';
import type { AST } from 'toml-eslint-parser';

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
  readonly settings: readonly AST.TOMLKeyValue[];
  /** Tables and top-level keys that are neither entries nor settings. */
  readonly strays: readonly (AST.TOMLTable | AST.TOMLKeyValue)[];
  /** Tables that are written as `skip = [{ … }]`, which TOML does not let a `[[skip]]` follow. */
  readonly arrays: ReadonlyMap<string, AST.TOMLArray>;
}

export interface Entry {
  readonly file: string;
  readonly text: SourceText;
  readonly table: string;
  readonly node: AST.TOMLTable | AST.TOMLInlineTable;
  /** `[[skip]]`, or all of an inline table. */
  readonly header: Range;
  readonly fields: ReadonlyMap<string, Field>;
}

export interface Field {
  readonly node: AST.TOMLKeyValue;
  readonly value: Value;
}

export const listFolders = ['tests', 'test', ''];

export function placesOf(format: ListFormat): string[] {
  return listFolders.map((folder) => joinPath(folder, format.fileName));
}

export function readLists(format: ListFormat, files: ListSource): ListFiles {
  const lists: ListFile[] = [];
  const problems: FileProblem[] = [];
  for (const place of placesOf(format)) {
    const file = joinPath(files.folder ?? '', place);
    const text = files.text(place);
    if (text !== null) {
      const list = parseList(format, file, text);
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

export function parseList(format: ListFormat, file: string, text: SourceText): ListFile | { problem: FileProblem } {
  const parsed = parseToml(file, text);
  if ('problem' in parsed) return parsed;
  const entries: Entry[] = [];
  const settings: AST.TOMLKeyValue[] = [];
  const strays: (AST.TOMLTable | AST.TOMLKeyValue)[] = [];
  const arrays = new Map<string, AST.TOMLArray>();
  for (const node of parsed.program.body[0].body) {
    const table = nameOf(node);
    const tables = lookUp(format.tables, table) === undefined ? null : entryNodesOf(node);
    if (tables !== null) {
      for (const entry of tables) {
        entries.push({ file, text, table, node: entry, header: headerOf(entry, text), fields: fieldsOf(entry) });
      }
      if (node.type === 'TOMLKeyValue') arrays.set(table, node.value as AST.TOMLArray);
    } else if (node.type === 'TOMLKeyValue' && lookUp(format.keys, table) !== undefined) {
      settings.push(node);
    } else {
      strays.push(node);
    }
  }
  return { file, text, entries, settings, strays, arrays };
}

export function nameOf(node: AST.TOMLTable | AST.TOMLKeyValue): string {
  return keyParts(node.key).join('.');
}

/** A table's name with its brackets. */
export function headerOf(node: AST.TOMLTable | AST.TOMLInlineTable, text: SourceText): Range {
  if (node.type === 'TOMLInlineTable') return rangeOf(node);
  const brackets = node.kind === 'array' ? 2 : 1;
  return { start: node.range[0], end: text.text.indexOf(']', node.key.range[1]) + brackets };
}

/** The value of a key that has been checked to be a string where it is present. */
export function stringIn(entry: Entry, key: string): string | null {
  return (entry.fields.get(key)?.value ?? null) as string | null;
}

export function lineOf(entry: Entry): number {
  return entry.text.lineAt(entry.header.start);
}

function entryNodesOf(node: AST.TOMLTable | AST.TOMLKeyValue): Entry['node'][] | null {
  if (node.type === 'TOMLTable') return node.kind === 'array' ? [node] : null;
  if (node.value.type !== 'TOMLArray') return null;
  const { elements } = node.value;
  return elements.every((element) => element.type === 'TOMLInlineTable') ? elements : null;
}

function fieldsOf(entry: Entry['node']): Map<string, Field> {
  return new Map(entry.body.map((node) => [nameOf(node), { node, value: valueOf(node.value) }]));
}

function valueOf(node: AST.TOMLContentNode): Value {
  if (node.type !== 'TOMLArray') return textOf(node);
  const values = node.elements.map(textOf);
  return values.every((value) => value !== null) ? values : null;
}

function textOf(node: AST.TOMLContentNode): string | null {
  if (node.type !== 'TOMLValue') return null;
  if (node.kind === 'local-date') return node.datetime;
  return node.kind === 'string' ? node.value : null;
}
