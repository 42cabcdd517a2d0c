import type { AST } from 'toml-eslint-parser';
import { sum } from '../base/collections';
import type { TextEdit } from '../base/edit';
import { SourceText } from '../base/source-text';
import { escapeFnmatch } from '../base/wildcard';
import { placeOf } from '../model/findings';
import { type Plan, refusal, type Refusal } from '../model/plan';
import type { ProjectFiles } from '../model/project-files';
import { configFile } from './keys';
import { addLinesBelow, appendItems, insertion } from './text-edits';
import { keyParts, parseToml, tomlString } from '../languages/toml';

export function addToIgnore(report: string, files: ProjectFiles): Plan | Refusal {
  const entry = tomlString(escapeFnmatch(report).replaceAll('{', '?'));
  const summary = `Added ${report} to \`ignore\` in ${configFile}.`;
  return editConfig(files, ({ program, text }) => {
    const list = pairsOf(program).find(({ path }) => path.join('.') === 'ignore')?.pair.value;
    // Top-level keys must stand before the first table, and the start of the file always does.
    if (list === undefined) return { edits: [insertion(0, `ignore = [${entry}]${text.eol}`)], summary };
    if (list.type !== 'TOMLArray') return refusal(`\`ignore\` in ${configFile} is not a list. Correct it first.`);
    const last = list.elements.at(-1);
    const end = last?.range[1] ?? list.range[0] + 1;
    return { edits: [appendItems({ end, isEmpty: last === undefined }, [entry])], summary };
  });
}

export interface ParsedConfig {
  readonly text: SourceText;
  readonly program: AST.TOMLProgram;
}

/** Plans edits to `unproven.toml`, which is created if need be. */
export function editConfig(
  files: ProjectFiles,
  plan: (config: ParsedConfig) => { edits: TextEdit[]; summary: string } | Refusal,
): Plan | Refusal {
  const base = files.text(configFile);
  if (base === null && files.has(configFile))
    return refusal(`${configFile} cannot be read, so it is left as it is.`, 'broken-file');
  const text = base ?? new SourceText('');
  const parsed = parseToml(configFile, text);
  if ('problem' in parsed)
    return refusal(`${placeOf(parsed.problem)}: ${parsed.problem.message} Correct it first.`, 'broken-file');
  const planned = plan({ text, program: parsed.program });
  if ('refused' in planned) return planned;
  return {
    edits: planned.edits.length === 0 ? [] : [{ file: configFile, base, edits: planned.edits }],
    summary: planned.summary,
  };
}

/** Every key and value, at any depth, with its full path. */
export function pairsOf(program: AST.TOMLProgram): { path: string[]; pair: AST.TOMLKeyValue }[] {
  const below = (parent: readonly string[], pair: AST.TOMLKeyValue): { path: string[]; pair: AST.TOMLKeyValue }[] => {
    const path = [...parent, ...keyParts(pair.key)];
    return [
      { path, pair },
      ...(pair.value.type === 'TOMLInlineTable' ? pair.value.body.flatMap((inner) => below(path, inner)) : []),
    ];
  };
  return program.body[0].body.flatMap((node) =>
    node.type === 'TOMLKeyValue' ? below([], node) : node.body.flatMap((pair) => below(keyParts(node.key), pair)),
  );
}

/**
 * Adds `key = value` lines to a table, however it is written: under a header, inline, with dotted keys or not yet. An
 * inline table has no room for the comment.
 */
export function addToTable(
  name: string,
  lines: readonly string[],
  { program, text }: ParsedConfig,
  comment?: string,
): TextEdit {
  const above = comment === undefined ? [] : [`# ${comment}`];
  const afterLineOf = (node: AST.TOMLNode, prefix: string): TextEdit =>
    addLinesBelow(text, node.range[1], [...above, ...lines.map((line) => prefix + line)]);
  const own = program.body[0].body.filter(({ key }) => keyParts(key)[0] === name);
  const table = own.find((node) => node.type === 'TOMLTable' && node.key.keys.length === 1);
  if (table?.type === 'TOMLTable') return afterLineOf(table.body.at(-1) ?? table.key, '');
  const pair = own.findLast((node) => node.type === 'TOMLKeyValue');
  if (pair?.value.type === 'TOMLInlineTable' && pair.key.keys.length === 1) {
    return insertion(pair.value.range[0] + 1, ` ${lines.join(', ')}${pair.value.body.length > 0 ? ',' : ' '}`);
  }
  if (pair !== undefined) return afterLineOf(pair, `${name}.`);
  const breaksAtEnd = sum([/[\r\n]$/, /(?:\r?\n){2}$/], (ending) => (ending.test(text.text) ? 1 : 0));
  const gap = text.text === '' ? '' : text.eol.repeat(2 - breaksAtEnd);
  return insertion(text.text.length, gap + [`[${name}]`, ...above, ...lines, ''].join(text.eol));
}
