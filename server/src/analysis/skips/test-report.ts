import { append, remembered } from '../../base/collections';
import type { SourceText } from '../../base/source-text';
import { type PlacedTest, TestLocator } from '../../locate/tests';
import type { ReportedTest, TestFacts } from '../../model/facts';
import { withTexts } from '../../model/project-files';
import type { DescribedText, Report } from '../../model/report';
import { AskedFiles } from '../placement/asked-files';
import type { PlacedReport } from '../placement/placed-report';
import type { Surroundings } from '../surroundings';
import { mapToToday, type ReportIndex } from '../placement/report-index';

export interface ReportedSkip {
  readonly test: ReportedTest;
  /** In the text that the report describes. */
  readonly place: PlacedTest | { readonly unplaced: string };
}

/** One test report, with its tests found in the source as it was then. */
export interface TestReport {
  readonly report: Report;
  readonly placed: PlacedReport<TestFacts>;
  readonly skips: readonly ReportedSkip[];
  /** The tests by their file, or by `unplacedKey` where they have none. */
  readonly reached: ReadonlyMap<string, readonly ReportedTest[]>;
  /** The texts that were searched. With the same ones the search need not be repeated. */
  readonly searched: ReadonlyMap<string, SourceText | null>;
  readonly asked: AskedFiles;
  describedText(file: string): DescribedText | null;
}

/** A report that counts, with those of its tests that are in the opened folder and that no later run has replaced. */
export interface StandingReport {
  readonly results: TestReport;
  readonly tests: readonly ReportedTest[];
}

/** No file's name holds a NUL, so these keys can share a map with files. */
export function unplacedKey({ group, path, name }: ReportedTest): string {
  return `\0${path ?? group ?? ''}\0${name}`;
}

export function isFileKey(key: string): boolean {
  return !key.startsWith('\0');
}

/** Whether a report is known to have seen the code that a file has today. */
export function isTodaysCode(file: string, then: DescribedText | null, today: SourceText): boolean {
  return then?.certain === true && mapToToday(file, then.text, today)?.sameCode !== false;
}

export async function locateTests(
  placed: PlacedReport<TestFacts>,
  index: ReportIndex,
  { files, syntax, pause }: Surroundings,
  previous: TestReport | undefined,
): Promise<TestReport> {
  const { report } = placed;
  const describedText = (file: string): DescribedText | null =>
    index.describedText(report, file, placed.formerNameOf(file));
  const textOf = (file: string): SourceText | null => describedText(file)?.text ?? null;
  if (
    previous?.placed === placed &&
    previous.asked.stillHold() &&
    [...previous.searched].every(([file, text]) => textOf(file) === text)
  )
    return { ...previous, describedText };

  const searched = new Map<string, SourceText | null>();
  const asked = new AskedFiles(files);
  const locator = new TestLocator({
    sources: (language) => asked.sources(language),
    files: withTexts(asked, (file) => remembered(searched, file, () => textOf(file))),
    syntax,
    reportFolder: placed.folder,
    resolve: placed.resolveToday,
    goPackageFolder: (importPath) => placed.goPackageFolder(importPath),
  });
  const skips: ReportedSkip[] = [];
  const reached = new Map<string, ReportedTest[]>();
  for (const test of placed.facts.tests) {
    const place = test.outcome === 'skipped' ? await locator.place(test) : null;
    if (place !== null) skips.push({ test, place });
    const file = place === null || 'unplaced' in place ? await locator.fileOf(test) : place.file;
    append(reached, file ?? unplacedKey(test), test);
    await pause();
  }
  return { report, placed, skips, reached, searched, asked, describedText };
}
