// Which tests run this code? The reach map, the reports and the stored results each know a part of the answer.
import { coveringTests, type LocatedTest, type SomeTests } from '../analysis/mutants/covering-tests';
import { groupBy } from '../base/collections';
import { baseName } from '../base/paths';
import type { Range } from '../base/source-text';
import { contains } from '../languages/nodes';
import { anyText } from '../languages/titles';
import type { Mutant } from '../model/finding';
import { refusal, type Refusal } from '../model/plan';
import type { FileVersion, TestName, Unit } from '../model/results';
import { unitAround } from '../results/moved-code';
import { reaches, type Trace } from '../results/reach-map';
import { tracesToShow } from '../workspace/results/read-reach';
import type { Analysed } from './judged';

export interface ReachedFunction {
  readonly name: string;
  /** How many of its mutants have a verdict. */
  readonly mutants: number;
  /** Those with the most kills first. A trial stops at the first killer, so each mutant counts for one test. */
  readonly tests: readonly (LocatedTest & { readonly kills: number })[];
}

const mostListed = 500;

/** Every known test of the function around a line. */
export async function testsOfFunction(
  analysed: Analysed,
  file: string,
  line: number,
): Promise<ReachedFunction | Refusal> {
  const { analysis, project, files } = analysed;
  const text = files.text(file);
  const found = text && (await tracedFunctionAt(analysed, file, text.trimmedLine(Math.min(line, text.lineCount))));
  if (!found) return refusal('Put the cursor in a named function.');
  const { unit } = found;
  const mutants = (await analysis.mutantsOf(file)).filter(
    ({ range }) => range && contains(unit, { ...range, end: range.start }),
  );
  const killers: LocatedTest[] = [];
  for (const mutant of mutants.filter(({ status }) => status === 'killed')) {
    const killer = mutant.verdict?.basis?.killer;
    const reported = (one: Mutant): number[] => (one.killedBy === undefined ? [] : [one.killedBy]);
    if (killer) killers.push(await located(analysed, killer));
    else killers.push(...(await coveringTests([mutant], 1, analysis, project, reported)).tests);
  }
  const traced: LocatedTest[] = [];
  for (const trace of found.traces.slice(0, mostListed)) {
    const test = await located(analysed, trace);
    // A whole file is listed beside its tests that have killed, and has none of their kills.
    const isRest = trace.titles.length === 0 && killers.some((one) => one.file === test.file && one.line !== test.line);
    traced.push(isRest ? { ...test, name: `the other tests of ${baseName(trace.file)}` } : test);
  }
  const covering = (await coveringTests(mutants, mostListed, analysis, project)).tests;
  const keyOf = ({ file: own, line: at, name }: LocatedTest): string => `${own} ${at ?? name}`;
  const kills = groupBy(killers, keyOf);
  const tests = [...groupBy([...traced, ...killers, ...covering], keyOf)]
    .map(([key, [test]]) => ({ ...(test as LocatedTest), kills: kills.get(key)?.length ?? 0 }))
    .filter((test) => test.file === null || files.has(test.file))
    .sort((a, b) => b.kills - a.kills);
  if (tests.length === 0 && (await tracesToShow(project)).length === 0)
    return refusal('Nothing says yet which tests run which code. "Run Tests with Coverage" finds that out.');
  return {
    name: unit.name,
    mutants: mutants.filter(({ status }) => /killed|timeout|survived|uncovered/.test(status)).length,
    tests,
  };
}

/** The first `most` of the tests that a report says ran these mutants, or else of those that run the function. */
export async function testsRunning(
  analysed: Analysed,
  { file, range }: Pick<Mutant, 'file' | 'range'>,
  mutants: readonly Mutant[],
  most: number,
): Promise<SomeTests> {
  const reported = await coveringTests(mutants, most, analysed.analysis, analysed.project);
  if (reported.total > 0 || file === null || range === null) return reported;
  const found =
    (await tracesToShow(analysed.project)).length === 0 ? null : await tracedFunctionAt(analysed, file, range);
  if (found === null) return reported;
  const tests = await Promise.all(found.traces.slice(0, most).map((trace) => located(analysed, trace)));
  return { tests, total: found.traces.length, within: found.unit.name };
}

/** What one traced test ran of a file. `lines` is null where the trace names only functions. */
export interface TestCoverage {
  readonly functions: readonly { readonly name: string; readonly line: number; readonly ran: boolean }[];
  readonly lines: readonly number[] | null;
}

/** The traced tests, each with an id and the files in which it ran something. */
export async function tracedTests(analysed: Analysed): Promise<(LocatedTest & { id: string; files: string[] })[]> {
  const traces = (await tracesToShow(analysed.project)).filter(({ file }) => analysed.files.has(file));
  const found = [];
  for (const trace of traces) {
    const files = Object.keys(trace.reached).filter((file) => (trace.reached[file]?.length ?? 0) > 0);
    found.push({ ...(await located(analysed, trace)), id: idOf(trace), files });
  }
  return [...new Map(found.map((test) => [test.id, test])).values()];
}

export async function coverageOfTest(analysed: Analysed, file: string, id: string): Promise<TestCoverage> {
  const version = await versionOf(analysed, file);
  const trace = (await tracesToShow(analysed.project)).find((one) => idOf(one) === id);
  if (version === null || trace === undefined) return { functions: [], lines: null };
  const functions = version.units
    .filter(({ isFunction }) => isFunction)
    .map((unit) => ({ name: unit.name, line: version.text.lineAt(unit.start), ran: reaches(trace, version, unit) }));
  const marks = trace.reached[file] ?? [];
  const hasLines = trace.isAsTraced(file) && marks.every((mark) => typeof mark === 'number');
  return { functions, lines: hasLines ? marks : null };
}

function idOf({ file, titles }: TestName): string {
  return JSON.stringify([file, ...titles]);
}

async function versionOf({ project, files }: Analysed, file: string): Promise<FileVersion | null> {
  const text = files.text(file);
  return text && { file, text, units: (await project.syntax.digests(file, text)).units };
}

/** With the traces that reach it: those of single tests first, and then those that ran the least. */
async function tracedFunctionAt(
  analysed: Analysed,
  file: string,
  range: Range,
): Promise<{ unit: Unit; traces: Trace[] } | null> {
  const version = await versionOf(analysed, file);
  const last = Math.max(range.start, range.end - 1);
  const unit =
    version &&
    [range.start, last].map((at) => unitAround(version, { start: at, end: at })).find((one) => one?.isFunction);
  if (!version || !unit) return null;
  const breadth = ({ reached }: Trace): number => Object.values(reached).flat().length;
  const traces = (await tracesToShow(analysed.project))
    .filter((trace) => file in trace.reached && analysed.files.has(trace.file) && reaches(trace, version, unit))
    .map((trace) => ({ trace, rank: breadth(trace) + (trace.titles.length === 0 ? 1e9 : 0) }))
    .sort((a, b) => a.rank - b.rank);
  return { unit, traces: traces.map(({ trace }) => trace) };
}

async function located({ project, files }: Analysed, { file, titles }: TestName): Promise<LocatedTest> {
  const text = titles.length === 0 ? null : files.text(file);
  const { tests = [] } = text === null ? {} : await project.syntax.outline(file, text);
  const site = tests.findLast(({ patterns }) => patterns.join('\n') === titles.join('\n'));
  const name =
    titles.length === 0
      ? `the tests of ${baseName(file)}`
      : (site?.titles ?? titles).join(' > ').replaceAll(anyText, '…');
  return { name, file, line: site && text ? text.lineAt(site.nameRange.start) : null };
}
