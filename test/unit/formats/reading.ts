import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { runFindings } from '../../../server/src/analysis/gate/run-findings';
import { RunOrder } from '../../../server/src/analysis/placement/run-order';
import { readReport } from '../../../server/src/formats/read-report';
import type { CoverageFacts, Facts, FileCoverage, MutationFacts, TestFacts } from '../../../server/src/model/facts';
import { SourceText } from '../../../server/src/base/source-text';
import { type Content, memorySource } from '../../support/memory-source';
import { fixtures } from '../../support/scratch';

// Reports written out in these tests are made by hand. Those read from fixtures are what real tools wrote.

export function read(path: string, content: Content, others: Record<string, Content> = {}) {
  return readReport(memorySource(path, content, others));
}

/** The facts of a report that must be readable. They are typed as every kind, so that a test need not narrow them. */
export async function factsOf(path: string, content: Content, others: Record<string, Content> = {}) {
  const result = await read(path, content, others);
  if (result.status !== 'read') throw new Error(`${path} is ${result.status}: ${result.message}`);
  return result.facts as Omit<CoverageFacts, 'kind'> & Omit<MutationFacts, 'kind'> & Omit<TestFacts, 'kind'>;
}

/** What the gate would hold against a run that has only this report. */
export function failuresOf(facts: Facts) {
  const report = { path: '' };
  const placed = { report, facts } as never;
  const runs = facts.kind === 'tests' ? [{ results: { report, placed }, tests: facts.tests }] : [];
  return runFindings([placed], runs as never, new RunOrder(0, true)).map(({ message }) => message.slice(2));
}

/** `ok`, or the status and its message. */
export async function verdictOf(path: string, content: Content, others: Record<string, Content> = {}) {
  const result = await read(path, content, others);
  if (result.status !== 'read') return `${result.status}: ${result.message}`;
  const { partial } = result.facts;
  const failures = failuresOf(result.facts);
  return partial !== null ? `partial: ${partial}` : failures.length > 0 ? `failed: ${failures.join(' ')}` : 'ok';
}

const projects = new Map<string, Record<string, string>>();

/** Every file of a fixture project, by its path in it. */
export function projectFiles(project: string) {
  const folder = join(fixtures, project);
  if (!projects.has(project)) {
    const files = readdirSync(folder, { recursive: true })
      .map((entry) => String(entry).replaceAll('\\', '/'))
      .filter((file) => statSync(join(folder, file)).isFile());
    projects.set(project, Object.fromEntries(files.map((file) => [file, readFileSync(join(folder, file), 'utf8')])));
  }
  return projects.get(project)!;
}

export function fixtureFacts(project: string, path: string) {
  const files = projectFiles(project);
  return factsOf(path, files[path], files);
}

export function sourceText(text: string) {
  return new SourceText(text.replace(/^\ufeff/, ''));
}

/** `17/36 statements`, or how many mutants or tests have each outcome. */
export function summaryOf(facts: Facts) {
  if (facts.kind === 'coverage') {
    const total = (key: 'covered' | 'total') => facts.files.reduce((sum, file) => sum + file.totals[key], 0);
    return `${total('covered')}/${total('total')} ${facts.files[0]?.totals.unit}`;
  }
  return Object.entries(tallyOf(facts))
    .map(([outcome, amount]) => `${amount} ${outcome}`)
    .join(', ');
}

export function tallyOf(facts: MutationFacts | TestFacts) {
  const outcomes =
    facts.kind === 'tests'
      ? facts.tests.map((test) => test.outcome)
      : facts.files.flatMap((file) => file.mutants.map((mutant) => mutant.status));
  const tally: Record<string, number> = {};
  for (const outcome of outcomes.sort((a, b) => a.localeCompare(b))) tally[outcome] = (tally[outcome] ?? 0) + 1;
  return tally;
}

export function missedLines(file: FileCoverage) {
  return [...file.lines].filter((_, index) => file.hits[index] === 0);
}

/** Lines that ran but have an arm that did not. */
export function partialLines(file: FileCoverage) {
  const ran = new Set([...file.lines].filter((_, index) => file.hits[index] > 0));
  const partial = new Set<number>();
  for (let at = 0; at < file.branches.length; at += 4) {
    if (file.branches[at + 2] < file.branches[at + 3] && ran.has(file.branches[at])) partial.add(file.branches[at]);
  }
  return [...partial];
}

/** Each mutant as `line: original → replacement`, or null where the text does not fit. */
export function changesIn(file: MutationFacts['files'][number], text: string) {
  const source = sourceText(text);
  return file
    .locate(source)
    .map((site) => site && `${source.lineAt(site.range.start)}: ${source.slice(site.range)} → ${site.replacement}`);
}

export function skipsOf(facts: TestFacts) {
  return facts.tests.filter((test) => test.outcome === 'skipped');
}

/** Stands for a report's line breaks, as in `SF:a.c|DA:1,0|end_of_record`. */
export function lines(text: string) {
  return `${text.replaceAll('|', '\n')}\n`;
}
