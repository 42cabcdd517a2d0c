import { baseName } from '../base/paths';
import type { Range, SourceText } from '../base/source-text';
import { configFile, configKeys, type KeyHelp } from '../config/keys';
import { faultsFormat } from './faults/format';
import { type KeyGroup, keySites } from './key-sites';
import { allowListFormat, ledgerFormat, lookUp } from './keys';

interface KeyCompletion {
  readonly label: string;
  /** Plain text, not a snippet. */
  readonly insert: string;
  readonly range: Range;
  /** Markdown. */
  readonly documentation: string;
}

/** The keys and tables that may be written at an offset of a reviewed list or `unproven.toml`. */
export function keyCompletions(file: string, { text }: SourceText, offset: number): KeyCompletion[] {
  const names = namesByFile.get(baseName(file));
  if (names === undefined) return [];
  // With one more letter typed at the cursor, an empty place for a key is a key too.
  const sites = keySites(`${text.slice(0, offset)}x${text.slice(offset)}`);
  const site = sites.find(({ range }) => range.start <= offset && offset < range.end);
  if (site === undefined) return [];
  const range = { start: site.range.start, end: site.range.end - 1 };
  const others = sites.filter((other) => other !== site);
  const headers = Object.entries(names.tables)
    .filter(([name]) => names.repeatsTables || !others.some((other) => other.kind === 'header' && other.name === name))
    .map(([name, { help }]) => ({
      label: headerOf(names, name),
      insert: headerOf(names, name),
      range,
      documentation: help,
    }));
  if (site.kind === 'header') return headers;
  const hasValue = /^[ \t]*=/.test(text.slice(range.end));
  const keys = Object.entries(keysIn(names, site.group))
    .filter(
      ([name]) => !others.some((other) => other.kind === 'key' && other.group === site.group && other.name === name),
    )
    .map(([name, { help, blank }]) => ({
      label: name,
      insert: hasValue ? name : `${name} = ${blank}`,
      range,
      documentation: help,
    }));
  return hasValue || site.group.inline ? keys : [...keys, ...headers];
}

export function keyHover(
  file: string,
  { text }: SourceText,
  offset: number,
): { range: Range; markdown: string } | null {
  const names = namesByFile.get(baseName(file));
  if (names === undefined) return null;
  const site = keySites(text).find(({ range }) => range.start <= offset && offset < range.end);
  if (site === undefined) return null;
  const { name, range, group } = site;
  const key = site.kind === 'key' ? lookUp(keysIn(names, group), name) : undefined;
  if (key !== undefined) return { range, markdown: `\`${name}\`: ${key.help}` };
  // A key that the user chose, such as a floor's folder, is explained by its table.
  const tableName = group.path[0] ?? name;
  const table = lookUp(names.tables, tableName);
  const isMisspelt = site.kind === 'key' && group.path.length > 0 && Object.keys(keysIn(names, group)).length > 0;
  return table === undefined || isMisspelt
    ? null
    : { range, markdown: `\`${headerOf(names, tableName)}\`: ${table.help}` };
}

type Keys = Readonly<Record<string, KeyHelp>>;

interface Names {
  readonly keys: Keys;
  readonly tables: Readonly<Record<string, { readonly help: string; readonly keys: Keys; readonly valueKeys?: Keys }>>;
  readonly repeatsTables: boolean;
}

/** By base name, since any folder may have its own settings and lists. */
const namesByFile = new Map<string, Names>([
  [configFile, { ...configKeys, repeatsTables: false }],
  ...[allowListFormat, ledgerFormat, faultsFormat].map((format): [string, Names] => [
    format.fileName,
    { ...format, repeatsTables: true },
  ]),
]);

function headerOf({ repeatsTables }: Names, table: string): string {
  return repeatsTables ? `[[${table}]]` : `[${table}]`;
}

function keysIn(names: Names, { path: [tableName, ...within] }: KeyGroup): Keys {
  if (tableName === undefined) return names.keys;
  const table = lookUp(names.tables, tableName);
  return [table?.keys, table?.valueKeys][within.length] ?? {};
}
