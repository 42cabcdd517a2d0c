import type { AST } from 'toml-eslint-parser';
import { remembered } from '../base/collections';
import type { Range, SourceText, Span } from '../base/source-text';
import { excerpt, nearestName } from '../base/words';
import type { FileProblem } from '../model/finding';
import { keyParts, parseToml, rangeOf } from '../languages/toml';
import { configKeys } from './keys';

/** A TOML key and its value. Headers, dotted keys and inline tables all become `children`. */
export interface Setting {
  readonly key: string;
  /** The key, or for a plain value the key and the value. */
  readonly range: Range;
  readonly value: AST.TOMLValue | AST.TOMLArray | null;
  readonly children: Map<string, Setting>;
}

/** Reads typed values from a TOML file, and collects what is wrong with them at their lines. */
export class TomlSettings {
  readonly root: Setting = { key: '', range: { start: 0, end: 0 }, value: null, children: new Map() };
  readonly problems: FileProblem[] = [];

  constructor(
    readonly file: string,
    private readonly text: SourceText | null,
  ) {
    if (text === null) return;
    const parsed = parseToml(file, text);
    if ('problem' in parsed) {
      this.problems.push(parsed.problem);
      return;
    }
    for (const node of parsed.program.body[0].body) {
      if (node.type === 'TOMLKeyValue') addPairs(this.root, [node]);
      else if (node.kind === 'array') this.complain(rangeOf(node.key), 'Write this table with single brackets.');
      else addPairs(descend(this.root, node.key), node.body);
    }
  }

  spanOf({ range }: Setting): Span | null {
    return this.text?.spanOf(range) ?? null;
  }

  complain(range: Range, message: string): void {
    this.problems.push({ file: this.file, span: this.text?.spanOf(range) ?? null, message });
  }

  /** The entries of a table. With `names`, any other key is an error that offers the nearest right one. */
  entries(table: Setting | undefined, names?: readonly string[]): Setting[] {
    if (table === undefined) return [];
    if (table.value !== null) {
      this.complain(table.range, `\`${table.key}\` must be a table: write [${table.key}] and its keys below it.`);
      return [];
    }
    return [...table.children.values()].filter(({ key, range }) => {
      if (names === undefined || names.includes(key)) return true;
      const where = table.key === '' ? '' : ` in \`${excerpt(table.key)}\``;
      const isMisplaced = Object.hasOwn(configKeys.keys, key);
      const advice = isMisplaced ? 'Move it above the first table.' : `Did you mean \`${nearestName(key, names)}\`?`;
      this.complain(range, `Unknown key \`${excerpt(key)}\`${where}. ${advice}`);
      return false;
    });
  }

  /** The entries of a table that has fixed keys, by their names. */
  named(table: Setting | undefined, keys: object): Map<string, Setting> {
    return new Map(this.entries(table, Object.keys(keys)).map((setting) => [setting.key, setting]));
  }

  string(setting: Setting): string | undefined {
    const { value } = setting;
    return value?.type === 'TOMLValue' && value.kind === 'string' ? value.value : this.wrong(setting, 'a string');
  }

  choice<Name extends string>(setting: Setting | undefined, names: readonly Name[]): Name | undefined {
    if (setting === undefined) return undefined;
    const { value } = setting;
    const chosen = names.find((name) => value?.type === 'TOMLValue' && value.value === name);
    return chosen ?? this.wrong(setting, names.map((name) => `"${name}"`).join(' or '));
  }

  strings(setting: Setting | undefined, example = '["e2e/**"]'): string[] {
    if (setting === undefined) return [];
    const items = setting.value?.type === 'TOMLArray' ? setting.value.elements : null;
    const strings = (items ?? []).flatMap((item) =>
      item.type === 'TOMLValue' && item.kind === 'string' ? item.value : [],
    );
    if (strings.length !== items?.length) this.wrong(setting, `a list of strings, such as ${example}`);
    return strings;
  }

  boolean(setting: Setting | undefined): boolean | undefined {
    if (setting === undefined) return undefined;
    const { value } = setting;
    return value?.type === 'TOMLValue' && value.kind === 'boolean' ? value.value : this.wrong(setting, 'true or false');
  }

  number(setting: Setting | undefined, most: number): number | undefined {
    if (setting === undefined) return undefined;
    const { value } = setting;
    const number =
      value?.type === 'TOMLValue' && (value.kind === 'integer' || value.kind === 'float') ? value.value : Number.NaN;
    return number >= 0 && number <= most
      ? number
      : this.wrong(setting, most === Infinity ? 'a number, 0 or more' : `a number from 0 to ${most}`);
  }

  private wrong({ key, range }: Setting, expected: string): undefined {
    this.complain(range, `\`${excerpt(key)}\` must be ${expected}.`);
    return undefined;
  }
}

function addPairs(table: Setting, pairs: readonly AST.TOMLKeyValue[]): void {
  for (const pair of pairs) {
    const { key, value } = pair;
    if (value.type === 'TOMLInlineTable') addPairs(descend(table, key, rangeOf(pair)), value.body);
    else descend(table, key, rangeOf(pair), value);
  }
}

function descend(table: Setting, key: AST.TOMLKey, range = rangeOf(key), value: Setting['value'] = null): Setting {
  return keyParts(key).reduce((parent, part, index, parts) => {
    const own = index === parts.length - 1 ? value : null;
    return remembered(parent.children, part, () => ({ key: part, range, value: own, children: new Map() }));
  }, table);
}
