import type { Syntax } from '../languages/syntax';
import { type PlacedTest, TestLocator } from '../locate/tests';
import type { ReportedTest, TestFacts } from '../model/facts';
import { type ProjectFiles, withTexts } from '../model/project-files';
import type { DescribedText } from '../model/report';
import type { Pause } from './pause';
import type { PlacedReport } from './placed-report';
import type { ReportIndex } from './report-index';

export interface ReportedSkip {
  readonly test: ReportedTest;
  /** In the text that the report describes. */
  readonly place: PlacedTest | { readonly unplaced: string };
}

/** One test report, with its tests found in the source as it was then. */
export class TestRun {
  /** The other reports, whose embedded sources may tell what text this one saw. They change while this one stays. */
  index: ReportIndex | undefined;
  private readonly locator: TestLocator;
  private placedSkips: Promise<ReportedSkip[]> | undefined;
  private reachedKeys: Promise<Set<string>> | undefined;

  constructor(
    readonly placed: PlacedReport<TestFacts>,
    files: ProjectFiles,
    syntax: Syntax,
    private readonly pause: Pause,
  ) {
    this.locator = new TestLocator({
      files: withTexts(files, (file) => this.describedText(file)?.text ?? null),
      syntax,
      reportFolder: placed.folder,
      resolve: (path) => {
        const file = placed.resolve(path);
        return file === null ? null : placed.todaysNameOf(file);
      },
      goPackageFolder: (importPath) => placed.goPackageFolder(importPath),
    });
  }

  describedText(file: string): DescribedText | null {
    return this.index?.describedText(this.placed.report, file, this.placed.formerNameOf(file)) ?? null;
  }

  skips(): Promise<readonly ReportedSkip[]> {
    this.placedSkips ??= this.placeSkips();
    return this.placedSkips;
  }

  /** The file of each of its tests, or `unplacedKey` for a test with none. Costly, and needed only between runs. */
  reached(): Promise<ReadonlySet<string>> {
    this.reachedKeys ??= this.findReached();
    return this.reachedKeys;
  }

  private async placeSkips(): Promise<ReportedSkip[]> {
    const skips: ReportedSkip[] = [];
    for (const test of this.placed.facts.tests) {
      if (test.outcome !== 'skipped') continue;
      skips.push({ test, place: await this.locator.place(test) });
      await this.pause();
    }
    return skips;
  }

  private async findReached(): Promise<Set<string>> {
    const keys = new Set<string>();
    for (const test of this.placed.facts.tests) {
      keys.add((await this.locator.fileOf(test)) ?? unplacedKey(test));
      await this.pause();
    }
    return keys;
  }
}

/** No file's name holds a NUL, so these keys can share a set with files. */
export function unplacedKey({ group, path, name }: ReportedTest): string {
  return `\0${path ?? group ?? ''}\0${name}`;
}
