import { reportedTest } from '../../formats/tests/test-facts';
import type { Syntax } from '../../languages/syntax';
import { TestLocator } from '../../locate/tests';
import type { Mutant } from '../../model/finding';
import type { ProjectFiles } from '../../model/project-files';
import type { Analysis } from '../analysis';

export interface LocatedTest {
  readonly name: string;
  readonly file: string | null;
  /** In today's text. */
  readonly line: number | null;
}

export interface SomeTests {
  readonly tests: LocatedTest[];
  readonly total: number;
  /** Set where they are known only to run this function, and not the very code that was asked about. */
  readonly within?: string;
}

/** The first `most` of the tests that ran some mutants of one report, found by name since they may have moved. */
export async function coveringTests(
  mutants: readonly Mutant[],
  most: number,
  analysis: Analysis,
  { files, syntax }: { readonly files: ProjectFiles; readonly syntax: Syntax },
  indexesOf = ({ coveredBy }: Mutant): number[] => Array.from(coveredBy),
): Promise<SomeTests> {
  const report = mutants[0]?.report;
  const placed = [...analysis.placement.placed.values()].find((candidate) => candidate.report.path === report);
  if (placed === undefined || !placed.is('mutation')) return { tests: [], total: 0 };
  const indexes = [...new Set(mutants.filter((mutant) => mutant.report === report).flatMap(indexesOf))];
  const resolve = placed.resolveToday;
  const locator = new TestLocator({ files, syntax, reportFolder: placed.folder, resolve, goPackageFolder: () => null });
  const tests: LocatedTest[] = [];
  for (const { name, path, line } of indexes.slice(0, most).flatMap((index) => placed.facts.tests[index] ?? [])) {
    const file = path === null ? null : resolve(path);
    const place = file === null ? null : await locator.place(reportedTest({ outcome: 'passed', name, path, line }));
    const found =
      place === null || 'unplaced' in place || place.file !== file
        ? null
        : (files.text(place.file)?.lineAt(place.range.start) ?? null);
    tests.push({ name, file, line: found ?? line });
  }
  return { tests, total: indexes.length };
}
