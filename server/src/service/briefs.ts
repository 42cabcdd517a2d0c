import type { LocatedTest } from '../analysis/mutants/covering-tests';
import { contains } from '../languages/nodes';
import { mentions, nearestTestFile } from '../locate/nearest-test';
import { type Brief, type BriefEntry } from '../present/gaps/brief';
import { clippedLine, definitionsUsedBy, importsOf } from '../present/gaps/context';
import { factsOf } from '../present/gaps/file-facts';
import { type GapEntry, type Gap, needsTest } from '../present/gaps/gaps';
import type { Judged } from './judged';
import { testsRunning } from './reaching-tests';

/** Hundreds of tests may run a mutant in shared code, so both the search and the output are limited. */
const tests = { considered: 60, shown: 5 };
/** In lines. An example test under the first length is preferred, and one over the second is never used. */
const [shortExample, longestExample] = [16, 60];

/** Gathers what is needed to close these entries of a gap. */
export async function briefOf(judged: Judged, gap: Gap, shown: readonly GapEntry[]): Promise<Brief> {
  const { file, within } = gap;
  const name = within?.name ?? null;
  const nearest = file !== null && needsTest(gap) ? nearestTestFile(file, name, judged.files) : null;
  const range = needsTest(gap) ? (within?.range ?? null) : null;
  const entries: BriefEntry[] = [];
  for (const entry of shown) {
    const { mutant } = entry.findings[0];
    const mutants = mutant === undefined ? [] : [mutant];
    const found = await testsRunning(judged, { file, range }, mutants, tests.considered);
    const likeliest = found.tests.toSorted((a, b) => Number(b.file === nearest) - Number(a.file === nearest));
    entries.push({ ...entry, tests: likeliest.slice(0, tests.shown), testCount: found.total });
  }
  const covering = entries.flatMap((entry) => entry.tests);
  const facts = factsOf(judged.verdict, judged.files, file);
  const { text } = facts;
  const hasCode = file !== null && text !== null && range !== null;
  return {
    gap,
    facts,
    definitions: hasCode
      ? definitionsUsedBy(text.slice(range), text, await judged.project.syntax.outline(file, text))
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
  const leaves = outline.tests.filter(({ isSuite, example }) => !isSuite && example === undefined);
  // A subtest is a fragment of the test around it.
  const [best] = leaves
    .filter((test) => !leaves.some((outer) => outer !== test && contains(outer.range, test.range)))
    .filter(({ range }) => text.lineAt(range.end) - text.lineAt(range.start) < longestExample)
    .filter(({ range }) => !outline.constructs.some(({ scope }) => scope.start === range.start))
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
        merit: 8 * Number(names) + 4 * Number(ran) + 2 * Number(namesOwner) + Number(last - first < shortExample),
      };
    })
    .sort((a, b) => b.merit - a.merit);
  if (best === undefined) return null;
  const { first, last } = best;
  const indent = /^\s*/.exec(text.lineText(first))?.[0] ?? '';
  const lines = Array.from({ length: last - first + 1 }, (_, at) => clippedLine(text, first + at)).map((line) =>
    line.startsWith(indent) ? line.slice(indent.length) : line,
  );
  return {
    file,
    line: first,
    source: lines.join('\n'),
    imports: importsOf(file, text),
  };
}
