import { coveringTests, type LocatedTest } from '../analysis/mutants/covering-tests';
import { mentions, nearestTestFile } from '../locate/nearest-test';
import { type Brief, type BriefEntry } from '../present/gaps/brief';
import { clippedLine, definitionsUsedBy, importsOf } from '../present/gaps/context';
import { factsOf } from '../present/gaps/file-facts';
import type { Entry, Gap } from '../present/gaps/gaps';
import type { Judged } from './judged';

/** A mutant in shared code is run by hundreds of tests. So many are looked at, and so many shown. */
const tests = { considered: 60, shown: 5 };
const longestExample = 16;

/** Gathers what is needed to close these entries of a gap. */
export async function briefOf(judged: Judged, gap: Gap, shown: readonly Entry[]): Promise<Brief> {
  const { file, within, concern } = gap;
  const name = within?.name ?? null;
  const needsTest = file !== null && concern !== 'skip' && concern !== 'project';
  const nearest = needsTest ? nearestTestFile(file, name, judged.files) : null;
  const entries: BriefEntry[] = [];
  for (const entry of shown) {
    const { mutant } = entry.findings[0];
    const mutants = mutant === undefined ? [] : [mutant];
    const found = await coveringTests(mutants, tests.considered, judged.analysis, judged.project);
    const likeliest = found.tests.toSorted((a, b) => Number(b.file === nearest) - Number(a.file === nearest));
    entries.push({ ...entry, tests: likeliest.slice(0, tests.shown), testCount: found.total });
  }
  const covering = entries.flatMap((entry) => entry.tests);
  const facts = factsOf(judged.verdict, judged.files, file);
  const { text } = facts;
  const hasCode = needsTest && text !== null && within !== null;
  return {
    gap,
    facts,
    definitions: hasCode
      ? definitionsUsedBy(text.slice(within.range), text, await judged.project.syntax.outline(file, text))
      : [],
    entries,
    linesAround: null,
    nearestTestFile: covering.some((test) => test.file !== null) ? null : nearest,
    example: await exampleTest(judged, covering.find((test) => test.file !== null)?.file ?? nearest, name, covering),
  };
}

/** The test of a file that shows best how to call a function: one that names it, or else one that ran it. */
async function exampleTest(
  { project, files }: Judged,
  file: string | null,
  name: string | null,
  covering: readonly LocatedTest[],
): Promise<Brief['example']> {
  const text = file === null ? null : files.text(file);
  if (file === null || text === null) return null;
  const outline = await project.syntax.outline(file, text);
  const [best] = outline.tests
    .filter(({ isSuite, range }) => !isSuite && !outline.constructs.some(({ scope }) => scope.start === range.start))
    .map(({ range }) => {
      const [first, last] = [text.lineAt(range.start), text.lineAt(range.end)];
      const ran = covering.some((test) => test.file === file && (test.line ?? 0) >= first && (test.line ?? 0) <= last);
      const names = name !== null && mentions(text.slice(range), name);
      // A constructor or an operator is used by its class's name.
      const namesOwner =
        name?.includes('.') === true && mentions(text.slice(range), name.slice(0, name.lastIndexOf('.')));
      return {
        first,
        last,
        merit: 8 * Number(names) + 4 * Number(ran) + 2 * Number(namesOwner) + Number(last - first < longestExample),
      };
    })
    .sort((a, b) => b.merit - a.merit);
  if (best === undefined) return null;
  const { first, last } = best;
  const indent = /^\s*/.exec(text.lineText(first))?.[0] ?? '';
  const lines = Array.from({ length: Math.min(last - first + 1, longestExample) }, (_, at) =>
    clippedLine(text, first + at),
  ).map((line) => (line.startsWith(indent) ? line.slice(indent.length) : line));
  return {
    file,
    line: first,
    source: [...lines, ...(last - first < longestExample ? [] : ['…'])].join('\n'),
    imports: importsOf(file, text),
  };
}
