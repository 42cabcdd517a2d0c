// Parses a list one `[[table]]` at a time, so that a keystroke parses only the entry that it touched.
import type { AST } from 'toml-eslint-parser';
import { type Range, SourceText } from '../base/source-text';
import { keyParts, parseToml, rangeOf } from '../languages/toml';
import type { FileProblem } from '../model/finding';
import type { Value } from './keys';

/** A table, or a key above the first table. All its ranges count from the start of its section. */
export interface SectionItem {
  readonly name: string;
  /** The key, or a table's name with its brackets. */
  readonly label: Range;
  /** Null for a table. */
  readonly pair: FieldValue | null;
  /** What it holds if it is `[[name]]` or `name = [{ … }]`, and null otherwise. */
  readonly tables: readonly WrittenTable[] | null;
}

export interface FieldValue {
  readonly range: Range;
  readonly valueRange: Range;
  readonly value: unknown;
}

export interface WrittenTable {
  /** `[[skip]]`, or all of an inline table. */
  readonly header: Range;
  readonly end: number;
  /** Null unless the table is inline. The ends of the previous table in its array, and of its own last field. */
  readonly inline: { readonly previousEnd: number | undefined; readonly fieldsEnd: number | undefined } | null;
  readonly fields: ReadonlyMap<string, Field>;
}

export interface Field {
  readonly value: Value;
  readonly start: number;
  readonly keyEnd: number;
  readonly valueStart: number;
  readonly end: number;
}

export interface Section {
  readonly offset: number;
  readonly items: readonly SectionItem[];
}

/** Parsed sections, keyed by their text. */
export type KnownSections = Map<string, readonly SectionItem[]>;

/** Gives what one parse of the whole text would. `known` only saves time, and is left holding this text's sections. */
export function parseSections(
  file: string,
  source: SourceText,
  known: KnownSections = new Map(),
): readonly Section[] | { problem: FileProblem } {
  const { text } = source;
  const sections: Section[] = [];
  const parts: string[] = [];
  for (let offset = 0, end = 0; end < text.length; offset = end) {
    end = text.indexOf('\n[[', offset) + 1 || text.length;
    const part = text.slice(offset, end);
    const items = known.get(part) ?? itemsIn(file, new SourceText(part));
    if ('problem' in items) {
      // The cut may have fallen inside a string or an array. If not, the parser stops at the same error at once.
      const rest = itemsIn(file, source, offset);
      // Whether a key is defined twice can depend on the tables above it.
      if ('problem' in rest) return rest.problem.message.includes('multiple times') ? parseWhole(file, source) : rest;
      sections.push({ offset, items: rest });
      break;
    }
    known.set(part, items);
    parts.push(part);
    sections.push({ offset, items });
  }
  // Earlier versions of sections pile up, and each holds on to the whole text that it was cut from.
  if (known.size > parts.length + 20) {
    const current = new Set(parts);
    for (const part of known.keys()) if (!current.has(part)) known.delete(part);
  }
  return areIndependent(sections) ? sections : parseWhole(file, source);
}

export function parseWhole(file: string, source: SourceText): readonly Section[] | { problem: FileProblem } {
  const items = itemsIn(file, source);
  return 'problem' in items ? items : [{ offset: 0, items }];
}

/** Whether no section can define again what another has. Only `[[name]]` may come twice in TOML. */
function areIndependent(sections: readonly Section[]): boolean {
  const keys = new Set<string | undefined>();
  return sections.every(({ items }) =>
    items.every(({ name, pair, tables }) =>
      pair === null ? tables !== null && !name.includes('.') && !keys.has(name) : keys.add(name.split('.')[0]),
    ),
  );
}

function itemsIn(file: string, source: SourceText, from = 0): readonly SectionItem[] | { problem: FileProblem } {
  const parsed = parseToml(file, source, from);
  if ('problem' in parsed) return parsed;
  return parsed.program.body[0].body.map((node): SectionItem => {
    const name = nameOf(node);
    if (node.type === 'TOMLKeyValue') {
      const { value } = node;
      const pair = { range: rangeOf(node), valueRange: rangeOf(value), value: 'value' in value ? value.value : null };
      return { name, label: rangeOf(node.key), pair, tables: inlineTablesIn(value) };
    }
    const isArray = node.kind === 'array';
    const bracket = source.text.indexOf(']', from + node.key.range[1]) - from;
    const header = { start: node.range[0], end: bracket + (isArray ? 2 : 1) };
    const tables = isArray ? [{ header, end: node.range[1], inline: null, fields: fieldsOf(node) }] : null;
    return { name, label: header, pair: null, tables };
  });
}

function inlineTablesIn(value: AST.TOMLContentNode): WrittenTable[] | null {
  if (value.type !== 'TOMLArray') return null;
  const { elements } = value;
  if (!elements.every((element) => element.type === 'TOMLInlineTable')) return null;
  return elements.map((node, at) => ({
    header: rangeOf(node),
    end: node.range[1],
    inline: { previousEnd: elements[at - 1]?.range[1], fieldsEnd: node.body.at(-1)?.range[1] },
    fields: fieldsOf(node),
  }));
}

function nameOf(node: AST.TOMLTable | AST.TOMLKeyValue): string {
  return keyParts(node.key).join('.');
}

function fieldsOf({ body }: AST.TOMLTable | AST.TOMLInlineTable): Map<string, Field> {
  return new Map(
    body.map((node) => {
      const [[start, keyEnd], [valueStart, end]] = [node.key.range, node.value.range];
      return [nameOf(node), { value: valueOf(node.value), start, keyEnd, valueStart, end }];
    }),
  );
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
