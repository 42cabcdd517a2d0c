import type { AST } from 'toml-eslint-parser';
import { numbersFrom, remembered } from '../../base/collections';
import { folderOf, joinPath } from '../../base/paths';
import type { Range, SourceText } from '../../base/source-text';
import { keyParts, parseToml, rangeOf } from '../../languages/toml';
import type { ProjectFiles } from '../../model/project-files';
import { oneLine, startsLine } from '../comment-text';
import { type Pin, readPin } from './names';
import { type Pattern, readPattern } from './pattern';

/** One `.cargo/mutants.toml`. */
export interface MutantsToml {
  readonly file: string;
  readonly text: SourceText;
  /** Why it can be neither read nor edited. */
  readonly broken: { readonly range: Range; readonly message: string } | null;
  /** `exclude_re = […]` and its array; null when the key is missing. */
  readonly list: { readonly pair: Range; readonly array: Range } | null;
  readonly entries: readonly Exclusion[];
  readonly hasTables: boolean;
}

export interface Exclusion {
  readonly range: Range;
  readonly source: string;
  readonly pattern: Pattern;
  readonly pin: Pin | null;
  readonly comma: Range | null;
  /** The comments that stand on their own lines between the previous entry and this one. */
  readonly above: readonly Range[];
  /** The comment after it on its line. */
  readonly trailing: Range | null;
  /** Empty when there is none. */
  readonly reason: string;
  /** The entry has no reason of its own, but that of the one before it. */
  readonly sharesReason: boolean;
  /** From `# code: …` after the entry: the code that was reviewed. */
  readonly fingerprint: string | null;
}

const configPath = '.cargo/mutants.toml';
export const fingerprintLabel = '# code: ';

export function configFileOf(workspace: string): string {
  return joinPath(workspace, configPath);
}

export function workspaceOf(configFile: string): string {
  return folderOf(folderOf(configFile));
}

export function isConfigFile(file: string): boolean {
  return file === configFileOf(workspaceOf(file));
}

export function configFiles(files: ProjectFiles): string[] {
  const workspaces = new Set([
    '',
    ...files.named('Cargo.toml').map(folderOf),
    ...files.named('mutants.toml').map(workspaceOf),
  ]);
  return [...workspaces].map(configFileOf).filter((file) => files.has(file));
}

const cache = new WeakMap<SourceText, MutantsToml>();

export function readConfig(file: string, text: SourceText): MutantsToml {
  return remembered(cache, text, () => parseConfig(file, text));
}

/** Null when the project has no such file. */
export function configAt(files: ProjectFiles, file: string): MutantsToml | null {
  const text = files.text(file);
  return text === null ? null : readConfig(file, text);
}

function parseConfig(file: string, text: SourceText): MutantsToml {
  const empty = { file, text, broken: null, list: null, entries: [], hasTables: false };
  const parsed = parseToml(file, text);
  if ('problem' in parsed) {
    const { span, message } = parsed.problem;
    return { ...empty, broken: { range: span === null ? { start: 0, end: 0 } : text.rangeOf(span), message } };
  }
  const { body } = parsed.program.body[0];
  const pairs = body.filter((node) => node.type === 'TOMLKeyValue');
  const pair = pairs.find(({ key }) => keyParts(key)[0] === 'exclude_re');
  if (pair === undefined) return { ...empty, hasTables: pairs.length < body.length };
  const { key, value } = pair;
  if (key.keys.length > 1 || value.type !== 'TOMLArray' || !value.elements.every(isString)) {
    return { ...empty, broken: { range: rangeOf(key), message: 'exclude_re must be an array of strings.' } };
  }
  const list = { pair: rangeOf(pair), array: rangeOf(value) };
  return { ...empty, list, entries: readEntries(text, parsed.program, list, value.elements) };
}

function isString(node: AST.TOMLContentNode): node is AST.TOMLStringValue {
  return node.type === 'TOMLValue' && node.kind === 'string';
}

/**
 * An entry's reason is the first of these that exists: the comment after it, the comment above it or its group, the
 * comment on the whole key.
 */
function readEntries(
  text: SourceText,
  program: AST.TOMLProgram,
  { pair, array }: NonNullable<MutantsToml['list']>,
  elements: readonly AST.TOMLStringValue[],
): Exclusion[] {
  const comments = new Map(program.comments.map((comment) => [text.lineAt(comment.range[0]), rangeOf(comment)]));
  const commas = new Map(
    program.tokens.flatMap((token, index, all) =>
      token.value === ',' ? [[all[index - 1]?.range[1], rangeOf(token)]] : [],
    ),
  );
  const ownLine = (line: number): Range | undefined => {
    const comment = comments.get(line);
    return comment !== undefined && startsLine(text, comment.start) ? comment : undefined;
  };
  const paragraph: (Range | undefined)[] = [];
  for (let line = text.lineAt(pair.start) - 1; ownLine(line) !== undefined; line--) paragraph.unshift(ownLine(line));
  const onBrackets = [array.start, array.end].map((offset) => comments.get(text.lineAt(offset)));
  const firstLine = text.lineAt(elements[0]?.range[0] ?? 0);
  const forAll =
    wordsOf(text, [firstLine > text.lineAt(array.start) ? onBrackets[0] : undefined]) ||
    wordsOf(text, [text.lineAt(elements.at(-1)?.range[1] ?? 0) < text.lineAt(array.end) ? onBrackets[1] : undefined]) ||
    wordsOf(text, paragraph);
  let shared: string | null = null;
  let previousLine = text.lineAt(array.start);
  return elements.map((element) => {
    const range = rangeOf(element);
    const lines = numbersFrom(previousLine + 1, text.lineAt(range.start) - 1);
    const above = lines.flatMap((line) => ownLine(line) ?? []);
    const prose = above.filter((comment) => !/^#\s*(["']).*\1,?\s*$/.test(text.slice(comment)));
    if (prose.length > 0) shared = wordsOf(text, prose);
    else if (lines.length > above.length) shared = null;
    previousLine = text.lineAt(range.end);
    const trailing = comments.get(previousLine) ?? null;
    const note = trailing === null ? '' : text.slice(trailing);
    const fingerprint = note.startsWith(fingerprintLabel) ? oneLine(note.slice(fingerprintLabel.length)) : null;
    const own = fingerprint === null ? wordsOf(text, [trailing ?? undefined]) : '';
    return {
      range,
      source: element.value,
      pattern: readPattern(element.value),
      pin: readPin(element.value),
      comma: commas.get(range.end) ?? null,
      above,
      trailing,
      reason: own || (shared ?? forAll),
      sharesReason: own === '' && prose.length === 0 && shared !== null,
      fingerprint,
    };
  });
}

function wordsOf(text: SourceText, comments: readonly (Range | undefined)[]): string {
  return oneLine(
    comments.map((comment) => (comment === undefined ? '' : text.slice(comment).replace(/^#+/, ''))).join(' '),
  );
}
