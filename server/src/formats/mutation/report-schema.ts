import { remembered } from '../../base/collections';
import type { SourceText } from '../../base/source-text';
import { count, excerpt } from '../../base/words';
import type {
  CoveringTest,
  MutantSite,
  MutantStatus,
  MutatedFile,
  MutationFacts,
  ReportedMutant,
} from '../../model/facts';
import { isDetected } from '../../model/results';
import { type Format, ReportError, type ReportSource } from '../format';
import { type JsonPlan, readJson } from '../input/json';
import { hasKey } from '../input/json-keys';
import { placed } from '../input/lines';
import {
  arrayOf,
  countOf,
  lineOf,
  objectOf,
  optionalLine,
  optionalObject,
  optionalObjects,
  optionalString,
  stringOf,
  wordOf,
} from '../input/shape';
import { indexOfByteColumn } from './columns';
import { mutationFacts, noTests } from './mutation-facts';
import { withoutComments } from './script-comments';

/** The mutation-testing report schema, as StrykerJS, Stryker.NET, Stryker4s, Infection and Mull write it. */
export const reportSchema: Format<MutationFacts> = {
  id: 'mutation-json',
  kind: 'mutation',
  names: /^(?:mutation|mutation-report|stryker-incremental)\.json$/,
  folders: ['reports/mutation', 'StrykerOutput'],
  recognises: (head) =>
    hasKey(head, 1, 'files') &&
    (hasKey(head, 3, 'mutants') ||
      (hasKey(head, 1, 'thresholds') && hasKey(head, 1, 'schemaVersion')) ||
      (hasKey(head, 3, 'language') && hasKey(head, 3, 'source'))),
  read: readReportSchema,
};

export async function readReportSchema(source: Pick<ReportSource, 'chunks'>): Promise<MutationFacts> {
  const tests = new CoveringTests();
  const plan: JsonPlan = {
    members: {
      files: { each: { members: { mutants: { each: { shrink: (mutant) => mutantOrError(mutant, tests) } } } } },
      testFiles: { each: { shrink: (file, path) => tests.describe(file, path) } },
    },
  };
  const report = objectOf(await readJson(source, plan), 'the report');
  const entries = Object.entries(objectOf(report.files, '`files`')).filter(([, file]) => !isPlaceholder(file));
  const tool = toolOf(optionalString(optionalObject(report.framework).name), entries);
  const root = optionalString(report.projectRoot);
  const breakScore = optionalObject(report.thresholds).break;
  const { mutate } = optionalObject(report.config);
  const files = entries.map(([path, file]) => mutatedFile(path, file, tool));
  const hasMetATest = (mutant: ReportedMutant): boolean => isDetected(mutant) || mutant.status === 'survived';
  const ranNoTest = tests.unmet > 0 && !files.some(({ mutants }) => mutants.some(hasMetATest));
  return mutationFacts({
    tool,
    files,
    partial: ranNoTest
      ? `it calls ${count(tests.unmet, 'mutant')} survivors, but no test ran for any mutant, as when the runner's filter of names matches nothing`
      : null,
    tests: tests.all,
    roots: root === null ? [] : [root],
    breakScore: typeof breakScore === 'number' ? breakScore : null,
    // `--mutate file:5-9` leaves out the file's other mutants.
    subset: Array.isArray(mutate) && mutate.some((pattern) => typeof pattern === 'string' && /:\d+-\d/.test(pattern)),
  });
}

/** Stryker.NET lists a file outside its `mutate` filter with a notice in place of its source. */
function isPlaceholder(file: unknown): boolean {
  const { source, mutants } = optionalObject(file);
  return source === 'File ignored by mutate filter' && Array.isArray(mutants) && mutants.length === 0;
}

interface SchemaMutant extends ReportedMutant {
  readonly line: number;
  readonly column: number;
  readonly endLine: number;
  readonly endColumn: number;
  readonly replacement: string | null;
}

const statuses = new Map<unknown, MutantStatus>([
  ['Killed', 'killed'],
  ['Survived', 'survived'],
  ['NoCoverage', 'uncovered'],
  ['Timeout', 'timeout'],
  ['CompileError', 'invalid'],
  ['RuntimeError', 'invalid'],
  ['Ignored', 'ignored'],
  ['Pending', 'pending'],
]);

/** Returns the error's message in place of an invalid mutant. It is thrown later, when the file's name is known. */
function mutantOrError(value: unknown, tests: CoveringTests): unknown {
  try {
    const mutant = objectOf(value, 'the mutant');
    const location = objectOf(mutant.location, '`location`');
    const start = objectOf(location.start, '`location.start`');
    const end = objectOf(location.end, '`location.end`');
    const stated = wordOf(mutant.status, '`status`', statuses);
    const isUnmet = stated === 'survived' && mutant.testsCompleted === 0;
    if (isUnmet) tests.unmet++;
    const status = isUnmet ? 'uncovered' : stated;
    return {
      mutator: stringOf(mutant.mutatorName, '`mutatorName`'),
      status,
      line: lineOf(start.line, 'the start line'),
      name: null,
      description: optionalString(status === 'ignored' ? mutant.statusReason : mutant.description),
      coveredBy: isUnmet ? noTests : tests.indexesOf(mutant.coveredBy),
      killedBy: tests.indexesOf(mutant.killedBy)[0],
      column: countOf(start.column, 'the start column'),
      endLine: lineOf(end.line, 'the end line'),
      endColumn: countOf(end.column, 'the end column'),
      replacement: typeof mutant.replacement === 'string' ? mutant.replacement : null,
    } satisfies SchemaMutant;
  } catch (error) {
    // Thousands of errors would cost more than the report, so only the cause is kept.
    if (error instanceof ReportError) return error.message;
    throw error;
  }
}

function mutatedFile(path: string, value: unknown, tool: string): MutatedFile {
  const name = excerpt(path, 200);
  const file = objectOf(value, `the entry for ${name}`);
  const listed = arrayOf(file.mutants, `\`mutants\` of ${name}`);
  const wrong = listed.findIndex((mutant) => typeof mutant === 'string');
  if (wrong >= 0) throw placed(new ReportError(listed[wrong] as string), `mutant ${wrong + 1} of ${name}`);
  const mutants = listed as readonly SchemaMutant[];
  const embedded = optionalString(file.source);
  const hasMark = embedded?.startsWith('\ufeff') ?? false;
  const source = embedded !== null && hasMark ? embedded.slice(1) : embedded;
  return { path, source, mutants, locate: (text) => locate(mutants, text, tool, hasMark, text.text === source) };
}

function locate(
  mutants: readonly SchemaMutant[],
  text: SourceText,
  tool: string,
  hasMark: boolean,
  isEmbedded: boolean,
): (MutantSite | null)[] {
  const isScript = tool === 'stryker';
  const countsBytes = /^mull$/i.test(tool);
  const lines = isScript && /[\u2028\u2029]/.test(text.text) ? scriptLines(text.text) : text;
  const offsetAt = (line: number, column: number): number => {
    if (line < 1 || line > lines.lineCount) return Number.NaN;
    const index = countsBytes ? indexOfByteColumn(text.lineText(line), column) : null;
    if (index !== null) return text.lineStart(line) + index;
    // Stryker counts a byte order mark as a column.
    const offset = lines.lineStart(line) + Math.max(column - (isScript && hasMark && line === 1 ? 2 : 1), 0);
    if (offset <= lines.lineEnd(line)) return offset;
    // Infection's columns only say "the whole line".
    return isEmbedded && !isScript ? lines.lineEnd(line) : Number.NaN;
  };
  return mutants.map(({ line, column, endLine, endColumn, replacement }) => {
    const range = { start: offsetAt(line, column), end: offsetAt(endLine, endColumn) };
    if (!(range.start <= range.end)) return null;
    if (replacement === null) return { range: text.trimmedLine(text.lineAt(range.start)), replacement };
    return { range, replacement: isScript ? withoutComments(replacement) : replacement };
  });
}

/** JavaScript also breaks lines at U+2028 and U+2029, which an editor does not. */
function scriptLines(text: string): Pick<SourceText, 'lineCount' | 'lineStart' | 'lineEnd'> {
  const breaks = [...text.matchAll(/\r\n|[\r\n\u2028\u2029]/g)];
  const starts = [0, ...breaks.map((match) => match.index + match[0].length)];
  return {
    lineCount: starts.length,
    lineStart: (line) => starts[line - 1] ?? text.length,
    lineEnd: (line) => breaks[line - 1]?.index ?? text.length,
  };
}

function toolOf(framework: string | null, files: readonly [string, unknown][]): string {
  if (framework !== null) return /^stryker(?:js)?$/i.test(framework) ? 'stryker' : framework;
  return files.every(([path]) => /\.(?:[cm]?[jt]sx?|vue|svelte)$/.test(path)) ? 'stryker' : 'unknown';
}

/** Numbers the tests as their ids first appear, since a report lists the mutants before the tests' names. */
class CoveringTests {
  readonly all: CoveringTest[] = [];
  /** How many mutants are said to have survived although no test was completed with them. */
  unmet = 0;
  private readonly indexes = new Map<unknown, number>();

  /** PHP encodes a list as an object once duplicates have been removed from it. */
  indexesOf(list: unknown): readonly number[] {
    const ids: readonly unknown[] = Array.isArray(list) ? list : Object.values(optionalObject(list));
    return ids.length === 0 ? noTests : ids.map((id) => this.indexOf(id));
  }

  describe(file: unknown, path: string): null {
    for (const { id, name, location } of optionalObjects(optionalObject(file).tests)) {
      const line = optionalLine(optionalObject(optionalObject(location).start).line);
      if (typeof name === 'string') this.all[this.indexOf(id)] = { name, path: optionalString(path), line };
    }
    return null;
  }

  private indexOf(id: unknown): number {
    return remembered(this.indexes, id, () => {
      const name = `test ${typeof id === 'string' ? id : 'without a name'}`;
      return this.all.push({ name, path: null, line: null }) - 1;
    });
  }
}
