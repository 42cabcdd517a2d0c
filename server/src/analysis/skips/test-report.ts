import { remembered } from '../../base/collections';
import type { SourceText } from '../../base/source-text';
import { type PlacedTest, TestLocator } from '../../locate/tests';
import type { ReportedTest, TestFacts } from '../../model/facts';
import { withTexts } from '../../model/project-files';
import type { DescribedText } from '../../model/report';
import type { PlacedReport } from '../placement/placed-report';
import type { Surroundings } from '../surroundings';
import type { ReportIndex } from '../placement/report-index';

export interface ReportedSkip {
  readonly test: ReportedTest;
  /** In the text that the report describes. */
  readonly place: PlacedTest | { readonly unplaced: string };
}

/** Where one report's tests are in the source. */
interface Located {
  readonly skips: readonly ReportedSkip[];
  /** The tests by their file, or by `unplacedKey` where they have none. */
  readonly reached: ReadonlyMap<string, readonly ReportedTest[]>;
  /** The texts that were searched. With the same ones the search need not be repeated. */
  readonly searched: ReadonlyMap<string, SourceText | null>;
}

/** One test report, with its tests found in the source as it was then. */
export class TestReport {
  private constructor(
    readonly placed: PlacedReport<TestFacts>,
    private readonly index: ReportIndex,
    private readonly located: Located,
  ) {}

  static async of(
    placed: PlacedReport<TestFacts>,
    index: ReportIndex,
    surroundings: Surroundings,
    previous: TestReport | undefined,
  ): Promise<TestReport> {
    const textOf = (file: string): SourceText | null =>
      index.describedText(placed.report, file, placed.formerNameOf(file))?.text ?? null;
    const known = previous?.placed === placed ? previous.located : undefined;
    const isCurrent = known !== undefined && [...known.searched].every(([file, text]) => textOf(file) === text);
    return new TestReport(placed, index, isCurrent ? known : await locate(placed, textOf, surroundings));
  }

  get report(): PlacedReport['report'] {
    return this.placed.report;
  }

  get skips(): Located['skips'] {
    return this.located.skips;
  }

  get reached(): Located['reached'] {
    return this.located.reached;
  }

  describedText(file: string): DescribedText | null {
    return this.index.describedText(this.report, file, this.placed.formerNameOf(file));
  }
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

async function locate(
  placed: PlacedReport<TestFacts>,
  textOf: (file: string) => SourceText | null,
  { files, syntax, pause }: Surroundings,
): Promise<Located> {
  const searched = new Map<string, SourceText | null>();
  const locator = new TestLocator({
    files: withTexts(files, (file) => remembered(searched, file, () => textOf(file))),
    syntax,
    reportFolder: placed.folder,
    resolve: (path) => {
      const file = placed.resolve(path);
      return file === null ? null : placed.todaysNameOf(file);
    },
    goPackageFolder: (importPath) => placed.goPackageFolder(importPath),
  });
  const skips: ReportedSkip[] = [];
  const reached = new Map<string, ReportedTest[]>();
  for (const test of placed.facts.tests) {
    const place = test.outcome === 'skipped' ? await locator.place(test) : null;
    if (place !== null) skips.push({ test, place });
    const file = place === null || 'unplaced' in place ? await locator.fileOf(test) : place.file;
    remembered(reached, file ?? unplacedKey(test), () => []).push(test);
    await pause();
  }
  return { skips, reached, searched };
}
