import type { SourceText } from '../../base/source-text';
import type { MutantSite } from '../../model/facts';
import type { ReportSource } from '../format';
import { readLines } from '../input/lines';
import { detached } from '../input/utf8';
import { indexOfCodePointColumn } from './columns';
import { type MutantOnLine, noTests } from './mutation-facts';

/** A mutant that `cargo mutants --iterate` skipped because an earlier run settled it. Only its name is known. */
export interface CarriedMutant extends MutantOnLine {
  readonly carried: true;
  readonly column: number;
  readonly description: string;
  /** Nothing says whether it was caught or did not compile. */
  readonly assumed: boolean;
}

/**
 * Reads `previously_caught.txt`, which also names the mutants that did not compile. Only the folder of the run before
 * tells the two apart. `tested` are the run's own mutants.
 */
export async function readCarried(source: ReportSource, tested: readonly MutantOnLine[]): Promise<CarriedMutant[]> {
  const names = await namesIn(source.sibling('previously_caught.txt'));
  if (names.size === 0) return [];
  const caught = await namesIn(source.sibling('../mutants.out.old/caught.txt'));
  const unviable = await namesIn(source.sibling('../mutants.out.old/unviable.txt'));
  const seen = new Set(tested.map(({ path, description }) => `${path} ${description}`));
  return [...names].flatMap((name): CarriedMutant[] => {
    const [, path, line, column, description] = /^(.+?):(\d{1,9}):(\d{1,9}): (.+)/.exec(name) ?? [];
    if (path === undefined || description === undefined) return [];
    const mutator = genres.find(({ pattern }) => pattern.test(description))?.mutator ?? 'FnValue';
    // A function that has moved is tested again, and its old names stay in the list after the new ones.
    if (mutator === 'FnValue' && seen.has(`${path} ${description}`)) return [];
    seen.add(`${path} ${description}`);
    const status = unviable.has(name) ? 'invalid' : 'killed';
    const assumed = status === 'killed' && !caught.has(name);
    const place = { path, line: Number(line), column: Number(column) };
    return [{ ...place, carried: true, name, description, mutator, status, assumed, coveredBy: noTests }];
  });
}

async function namesIn(file: ReportSource | null): Promise<Set<string>> {
  const names = new Set<string>();
  if (file !== null) await readLines(file, (line) => void names.add(detached(line.trim())));
  return names;
}

/** The first group is the code at the mutant's place, or its start, and the second is what replaces it. */
const genres = [
  { mutator: 'BinaryOperator', pattern: /^replace ([-+*/%&|^<>=!]+) with (\S+)/ },
  { mutator: 'UnaryOperator', pattern: /^delete ([-!])()(?: |$)/ },
  { mutator: 'MatchArm', pattern: /^delete match arm (\w+|\S)()/ },
  { mutator: 'MatchArmGuard', pattern: /^replace match guard (\w+|\S).* with (true|false)/ },
  { mutator: 'StructField', pattern: /^delete field (\S+)()/ },
];

/** Null when the code at the name's place is not what the name describes: the list keeps names for ever. */
export function locateCarried({ line, column, description }: CarriedMutant, text: SourceText): MutantSite | null {
  const index = line >= 1 && line <= text.lineCount ? indexOfCodePointColumn(text.lineText(line), column) : null;
  if (index === null) return null;
  const start = text.lineStart(line) + index;
  const [, code, replacement = ''] = genres.map(({ pattern }) => pattern.exec(description)).find(Boolean) ?? [];
  if (code !== undefined)
    return text.text.startsWith(code, start) ? { range: { start, end: start + code.length }, replacement } : null;
  const [, name, value = ''] = /(\w+)(?: -> .+?)? with (.+)$/.exec(description) ?? [];
  const before = [...text.text.slice(Math.max(start - 20_000, 0), start).matchAll(/\bfn +(?:r#)?(\w+)/g)].at(-1)?.[1];
  const end = text.trimmedLine(line).end;
  return name !== undefined && before === name && start < end ? { range: { start, end }, replacement: value } : null;
}
