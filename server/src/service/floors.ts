import type { AST } from 'toml-eslint-parser';
import { coverageOf, type Figure, percentOf } from '../analysis/gate/figures';
import type { FloorResult } from '../analysis/gate/floors';
import type { Verdict } from '../analysis/gate/verdict';
import { sum } from '../base/collections';
import type { TextEdit } from '../base/edit';
import { folderLabel, isWithin } from '../base/paths';
import { SourceText } from '../base/source-text';
import { escapeFnmatch } from '../base/wildcard';
import { count } from '../base/words';
import { configFile } from '../config/keys';
import { keyParts, parseToml, rangeOf, tomlString } from '../config/toml';
import { placeOf } from '../model/findings';
import type { ProjectFiles } from '../model/project-files';
import type { Plan, Refused } from './mark';

export interface FloorSuggestion {
  readonly folder: string;
  /** Of all the files under the folder, as its floor would be judged. */
  readonly figure: Figure;
  /** The strictest floor that judges the folder today. */
  readonly current: FloorResult | undefined;
  readonly suggested: number;
}

/** Five points under the measured figure, rounded down to a multiple of five. */
export function suggestedFloor(percent: number): number {
  return Math.max(Math.floor(percent / 5 + 1e-9) * 5 - 5, 0);
}

export function suggestFloors({ packages, floors, evidence }: Verdict): FloorSuggestion[] {
  const measured = packages.filter(({ coverage }) => coverage !== null && coverage.total > 0);
  return measured.flatMap(({ folder }) => {
    const figure = coverageOf(packages.filter((other) => isWithin(folder, other.folder)).flatMap(({ files }) => files));
    if (figure === null || !isWithin(evidence.scope, folder)) return [];
    const own = floors.filter(({ measure, label }) => measure === 'coverage' && label === folderLabel(folder));
    return [
      {
        folder,
        figure,
        current: own.sort((a, b) => b.percent - a.percent)[0],
        suggested: suggestedFloor(percentOf(figure)),
      },
    ];
  });
}

/** Records each suggestion that is above the folder's floor. A floor is never lowered, nor made advisory or binding. */
export function planFloors(verdict: Verdict, files: ProjectFiles): Plan | Refused {
  if (verdict.blockers.length > 0) return { refused: `No floor was recorded. ${verdict.blockers[0]}` };
  const suggestions = suggestFloors(verdict);
  if (suggestions.length === 0) return { refused: 'No floor was recorded: no report measures coverage.' };
  const raised = suggestions.filter(({ current, suggested }) => suggested > (current?.percent ?? 0));
  return editConfig(files, (config) => {
    const pairs = pairsOf(config.program);
    const edits: TextEdit[] = [];
    const added: string[] = [];
    for (const { folder, suggested, current } of raised) {
      const names = [folderLabel(folder), `${folderLabel(folder)}/`, `./${folder}`];
      const own = pairs.find(
        ({ path, pair }) =>
          path[0] === 'floors' &&
          names.includes(path[1] ?? '') &&
          pair.value.type === 'TOMLValue' &&
          (path[2] ?? 'percent') === 'percent',
      );
      const value = current?.advisory === true ? `{ percent = ${suggested}, advisory = true }` : String(suggested);
      if (own === undefined) added.push(`${tomlString(folderLabel(folder))} = ${value}`);
      else edits.push({ ...rangeOf(own.pair.value), text: String(suggested) });
    }
    const summary =
      raised.length === 0
        ? 'Every floor is already at or above its suggestion.'
        : `Recorded ${count(raised.length, 'floor')} in ${configFile}.`;
    return { edits: added.length === 0 ? edits : [...edits, addToTable('floors', added, config)], summary };
  });
}

export function planIgnore(report: string, files: ProjectFiles): Plan | Refused {
  const entry = tomlString(escapeFnmatch(report).replaceAll('{', '?'));
  const summary = `Added ${report} to \`ignore\` in ${configFile}.`;
  return editConfig(files, ({ program, text }) => {
    const list = pairsOf(program).find(({ path }) => path.join('.') === 'ignore')?.pair.value;
    // Top-level keys must stand before the first table, and the start of the file always does.
    if (list === undefined) return { edits: [{ start: 0, end: 0, text: `ignore = [${entry}]${text.eol}` }], summary };
    if (list.type !== 'TOMLArray') return { refused: `\`ignore\` in ${configFile} is not a list. Correct it first.` };
    const last = list.elements.at(-1);
    const at = last?.range[1] ?? list.range[0] + 1;
    return { edits: [{ start: at, end: at, text: last === undefined ? entry : `, ${entry}` }], summary };
  });
}

interface Config {
  readonly text: SourceText;
  readonly program: AST.TOMLProgram;
}

function editConfig(
  files: ProjectFiles,
  plan: (config: Config) => { edits: TextEdit[]; summary: string } | Refused,
): Plan | Refused {
  const base = files.text(configFile);
  if (base === null && files.has(configFile))
    return { refused: `${configFile} cannot be read, so it is left as it is.` };
  const text = base ?? new SourceText('');
  const parsed = parseToml(configFile, text);
  if ('problem' in parsed)
    return { refused: `${placeOf(parsed.problem)}: ${parsed.problem.message} Correct it first.` };
  const planned = plan({ text, program: parsed.program });
  if ('refused' in planned) return planned;
  return {
    edits: planned.edits.length === 0 ? [] : [{ file: configFile, base, edits: planned.edits }],
    summary: planned.summary,
  };
}

/** Every key and value, at any depth, with its full path. */
function pairsOf(program: AST.TOMLProgram): { path: string[]; pair: AST.TOMLKeyValue }[] {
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

/** Adds `key = value` lines to a table, however it is written: under a header, inline, with dotted keys or not yet. */
function addToTable(name: string, lines: readonly string[], { program, text }: Config): TextEdit {
  const insert = (at: number, inserted: string): TextEdit => ({ start: at, end: at, text: inserted });
  const afterLineOf = (node: AST.TOMLNode, prefix: string): TextEdit =>
    insert(text.lineEnd(text.lineAt(node.range[1])), lines.map((line) => text.eol + prefix + line).join(''));
  const own = program.body[0].body.filter(({ key }) => keyParts(key)[0] === name);
  const table = own.find((node) => node.type === 'TOMLTable' && node.key.keys.length === 1);
  if (table?.type === 'TOMLTable') return afterLineOf(table.body.at(-1) ?? table.key, '');
  const pair = own.findLast((node) => node.type === 'TOMLKeyValue');
  if (pair?.value.type === 'TOMLInlineTable' && pair.key.keys.length === 1) {
    return insert(pair.value.range[0] + 1, ` ${lines.join(', ')}${pair.value.body.length > 0 ? ',' : ' '}`);
  }
  if (pair !== undefined) return afterLineOf(pair, `${name}.`);
  const breaksAtEnd = sum([/[\r\n]$/, /(?:\r?\n){2}$/], (ending) => (ending.test(text.text) ? 1 : 0));
  const gap = text.text === '' ? '' : text.eol.repeat(2 - breaksAtEnd);
  return insert(text.text.length, gap + [`[${name}]`, ...lines, ''].join(text.eol));
}
