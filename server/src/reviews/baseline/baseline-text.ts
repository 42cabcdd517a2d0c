import { remembered } from '../../base/collections';
import { folderOf, joinPath } from '../../base/paths';
import type { SourceText } from '../../base/source-text';
import { excerpt } from '../../base/words';
import type { FileProblem } from '../../model/finding';
import { type EntryKey, parseKey } from './entry-keys';

export const baselineFile = 'unproven-baseline.toml';
export const baselineVersion = 2;
export const testedKey = 'mutation_tested';

export interface BaselineEntry {
  /** The source file from the root, or `''` for a finding that has none. */
  readonly file: string;
  readonly key: EntryKey;
  readonly spelling: string;
  /** What it tolerates, for people to read, as a TOML string. */
  readonly quoted: string;
  /** Its line in the baseline, from 1. */
  readonly line: number;
  readonly table: BaselineTable;
}

/** `["src/cart.ts"]`, or `["src/cart.ts".in."addItem"]` with the entries of one function or test. */
export interface BaselineTable {
  /** The baseline that has it, from the root. */
  readonly path: string;
  readonly file: string;
  readonly holder: string | null;
  readonly line: number;
  /** Whether a comment follows the heading on its line. */
  readonly hasComment: boolean;
  readonly entries: readonly BaselineEntry[];
  /** The lines that say whether the file was mutation-tested. */
  readonly testedLines: readonly number[];
}

export interface BaselineText {
  readonly path: string;
  readonly version: { readonly is: number; readonly line: number };
  readonly tables: readonly BaselineTable[];
  readonly entries: readonly BaselineEntry[];
  /** Whether each of some files and packages was mutation-tested, with the line that says so. */
  readonly tested: ReadonlyMap<string, { readonly is: boolean; readonly line: number }>;
}

const string = String.raw`"[^"\\]*(?:\\.[^"\\]*)*"|'[^']*'`;
const name = String.raw`${string}|[\w-]+`;
const ending = String.raw`\s*(#.*)?$`;
const heading = new RegExp(String.raw`^\s*\[\s*(${name})\s*(?:\.\s*in\s*\.\s*(${name})\s*)?\]${ending}`, 's');
const pair = new RegExp(String.raw`^\s*([\w-]+)\s*=\s*(${string}|[^\s#]+)${ending}`, 's');
const blank = new RegExp(`^${ending}`, 's');

const read = new WeakMap<SourceText, BaselineText | { readonly problem: FileProblem }>();

/**
 * Reads a line at a time, which is many times faster than a TOML parser. It also accepts an entry or a heading that a
 * merge has duplicated.
 */
export function readBaseline(text: SourceText, path = baselineFile): BaselineText | { readonly problem: FileProblem } {
  return remembered(read, text, () => readLines(text, path));
}

export function labelOf({ quoted }: BaselineEntry): string {
  return unquoted(quoted) ?? quoted;
}

function readLines(text: SourceText, path: string): BaselineText | { readonly problem: FileProblem } {
  const tables: (BaselineTable & { entries: BaselineEntry[]; testedLines: number[] })[] = [];
  const entries: BaselineEntry[] = [];
  const tested = new Map<string, { is: boolean; line: number }>();
  const problem = (line: number, message: string): { problem: FileProblem } => ({
    problem: { file: path, span: text.spanOf(text.trimmedLine(line)), message },
  });
  const folder = folderOf(path);
  let version: BaselineText['version'] | undefined;
  for (let line = 1; line <= text.lineCount; line++) {
    const content = text.lineText(line);
    const [, spelling, value = ''] = pair.exec(content) ?? [];
    const table = tables.at(-1);
    if (spelling === undefined) {
      if (blank.test(content)) continue;
      const names = headingOf(content);
      if (names === null) return problem(line, whyNoLine(content));
      const { holder, hasComment } = names;
      const file = folder === '' || names.file === '' ? names.file : joinPath(folder, names.file);
      // Not a spread, which is several times slower here.
      tables.push({ path, file, holder, hasComment, line, entries: [], testedLines: [] });
    } else if (table === undefined) {
      if (spelling !== 'version') return problem(line, whyNoLine(content));
      if (!/^[1-9]$/.test(value) || Number(value) > baselineVersion)
        return problem(
          line,
          `This release reads the baseline up to version ${baselineVersion}, not ${excerpt(value)}. Update Unproven.`,
        );
      version = { is: Number(value), line };
    } else if (spelling === testedKey && table.holder === null && (value === 'true' || value === 'false')) {
      table.testedLines.push(line);
      if (tested.get(table.file)?.is !== true) tested.set(table.file, { is: value === 'true', line });
    } else {
      const key = parseKey(spelling);
      if (key === null || !/^(["']).*\1$/s.test(value)) return problem(line, whyNoLine(content));
      const entry = { file: table.file, key, spelling, quoted: value, line, table };
      table.entries.push(entry);
      entries.push(entry);
    }
  }
  return version
    ? { path, version, tables, entries, tested }
    : problem(1, `The baseline has no \`version\`. ${remedy}`);
}

const remedy = 'Restore the file from git, or delete it and run `unproven baseline --write`.';

function whyNoLine(content: string): string {
  return /^(?:<{7}|={7}|>{7}|\|{7})/.test(content)
    ? 'The baseline has a merge conflict. Keep the lines of both sides, and `unproven check --fix` removes those that are gone.'
    : `\`${excerpt(content)}\` is not a line of a baseline. ${remedy}`;
}

function headingOf(content: string): Pick<BaselineTable, 'file' | 'holder' | 'hasComment'> | null {
  const [, first, second, comment] = heading.exec(content) ?? [];
  const file = first === undefined ? undefined : unquoted(first);
  const holder = second === undefined ? null : unquoted(second);
  return file === undefined || holder === undefined ? null : { file, holder, hasComment: comment !== undefined };
}

/** The escapes that we write are JSON's too. Undefined for a string with any other. */
function unquoted(text: string): string | undefined {
  if (!/^["']/.test(text)) return text;
  if (text.startsWith("'") || !text.includes('\\')) return text.slice(1, -1);
  try {
    return JSON.parse(text) as string;
  } catch {
    return undefined;
  }
}
