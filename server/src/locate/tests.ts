import { groupBy, onceForEach, remembered } from '../base/collections';
import { ancestorsOf, isWithin } from '../base/paths';
import type { Range } from '../base/source-text';
import { excerpt } from '../base/words';
import type { DeclaredTest, Language, TestMatch } from '../languages/language';
import { exampleFingerprint } from '../languages/fingerprints';
import { languageOf, languages } from '../languages/registry';
import { isFilledIn, testId } from '../languages/titles';
import type { ReportedTest } from '../model/facts';
import type { ConstructInFile } from '../model/outline';
import type { ProjectFiles } from '../model/project-files';
import { InheritedSkips } from './inherited-skips';
import {
  constructsOn,
  coversLine,
  loggedLinesIn,
  reasonFits,
  SkipCauses,
  type TestContext,
  type TestInFile,
} from './skip-causes';
import { untilTheSkip } from './skip-reason';

export interface PlacedTest {
  readonly file: string;
  /** `file::title > title`, the same whichever report found it. */
  readonly test: string;
  /** The mark: on one line, inside the test or on its skip construct. */
  readonly range: Range;
  /** The skip constructs that may have caused this skip, the likeliest first. They may be in a helper file. */
  readonly constructs: readonly ConstructInFile[];
  readonly example?: string;
  /** Set where the source shows that the reason is another of the lines that the test logged. */
  readonly reason?: string | null;
}

type MatchedTest = TestMatch & TestInFile;
type Finder = (test: ReportedTest) => readonly string[];

const byLanguage = onceForEach((all: readonly string[]) => groupBy(all, languageOf));

/** The files are sorted by language once, since each of thousands of reports may ask. */
export function sourcesIn(files: Pick<ProjectFiles, 'all'>, language: Language): readonly string[] {
  return byLanguage(files.all()).get(language) ?? [];
}

/** Finds the tests of one report in the source. */
export class TestLocator {
  private readonly finders = new Map<Language, Finder>();
  private readonly turns = new Map<DeclaredTest, ReportedTest[]>();
  private readonly context: Required<TestContext>;
  private readonly causes: SkipCauses;
  private readonly inherited: InheritedSkips;

  constructor(context: TestContext) {
    this.context = { sources: (language) => sourcesIn(context.files, language), ...context };
    this.causes = new SkipCauses(this.context);
    this.inherited = new InheritedSkips(this.context);
  }

  /** `unplaced` gives the reason and the remedy. */
  async place(test: ReportedTest): Promise<PlacedTest | { unplaced: string }> {
    const files = this.filesFor(test);
    const best = await this.bestCandidates(test, files);
    const chosen = best.length > 1 ? this.nextTwin(test, best) : best[0];
    if (chosen === undefined) return { unplaced: whyUnplaced(test, files, best) };
    const causes = await this.causes.of(test, chosen);
    const spoken = untilTheSkip(test, chosen, causes.constructs);
    const { mark, constructs } = spoken === test ? causes : await this.causes.of(spoken, chosen);
    const end = Math.min(mark.end, chosen.text.trimmedLine(chosen.text.lineAt(mark.start)).end);
    return {
      file: chosen.file,
      test: testId(chosen.file, chosen.titles, chosen.outline, chosen.site),
      range: { start: mark.start, end },
      constructs: constructs.length > 0 ? constructs : await this.inherited.of(chosen),
      ...(spoken !== test && { reason: spoken.reason }),
      ...(chosen.site.example !== undefined && { example: exampleFingerprint(chosen.site.example) }),
    };
  }

  /** Parses nothing when only one file can hold the test. */
  async fileOf(test: ReportedTest): Promise<string | null> {
    let files = this.filesFor(test);
    if (files.length > 1) files = [...new Set((await this.bestCandidates(test, files)).map(({ file }) => file))];
    return files.length === 1 ? (files[0] ?? null) : null;
  }

  private filesFor(test: ReportedTest): readonly string[] {
    const reported = test.path === null ? null : this.context.resolve(test.path);
    if (reported !== null) return [reported];
    // Reports do not tell apart languages that share their runners, as JavaScript and TypeScript do.
    const told = languages.find(({ id }) => id === test.language) ?? languageOf(test.path ?? test.group ?? '');
    const possible = languages.filter(({ naming }) => told === null || naming === told.naming || naming?.isGuest);
    return [...new Set(possible.flatMap((language) => this.finderOf(language)(test)))];
  }

  private finderOf(language: Language): Finder {
    return remembered(this.finders, language, () => {
      const project = { ...this.context, sources: () => this.context.sources(language) };
      return language.naming?.finder(project) ?? (() => []);
    });
  }

  private async bestCandidates(test: ReportedTest, files: readonly string[]): Promise<MatchedTest[]> {
    let candidates: MatchedTest[] = [];
    for (const file of files) {
      const naming = languageOf(file)?.naming;
      const text = naming ? this.context.files.text(file) : null;
      if (!naming || text === null) continue;
      const outline = await this.context.syntax.outline(file, text);
      for (const match of naming.match(test, file, outline, text)) candidates.push({ ...match, file, text, outline });
    }
    for (const merit of this.merits(test)) {
      if (candidates.length < 2) break;
      const scores = candidates.map((candidate) => Number(merit(candidate)));
      const top = scores.reduce((a, b) => Math.max(a, b));
      candidates = candidates.filter((_, index) => scores[index] === top);
    }
    return candidates;
  }

  /** What makes one candidate better than another, the weightiest first. */
  private merits(test: ReportedTest): ((candidate: MatchedTest) => number | boolean)[] {
    const reportFolders = ancestorsOf(this.context.reportFolder).reverse();
    const skipped = test.outcome === 'skipped';
    return [
      ({ site, text }) => test.line !== null && coversLine(text, site.range, test.line),
      (candidate) => loggedLinesIn(test, candidate, this.context).length > 0,
      ({ certain }) => certain,
      ({ file }) => reportFolders.findLastIndex((folder) => isWithin(folder, file)),
      (candidate) => skipped && constructsOn(candidate).length > 0,
      ({ spelled }) => spelled ?? 0,
      (candidate) => constructsOn(candidate).some(({ reason }) => reasonFits(reason, test.reason)),
      // A test that is always skipped is not the one that ran.
      (candidate) => skipped || !isAlwaysSkipped(candidate),
    ];
  }

  /**
   * When tests in one file share a name and are all always skipped, the report lists each, so its records are assigned
   * to them in order.
   */
  private nextTwin(test: ReportedTest, twins: readonly MatchedTest[]): MatchedTest | undefined {
    const [first] = twins;
    if (
      first === undefined ||
      !twins.every((twin) => twin.file === first.file && !isFilledIn(twin.site) && isAlwaysSkipped(twin))
    )
      return undefined;
    const seen = remembered(this.turns, first.site, () => []);
    if (!seen.includes(test)) seen.push(test);
    return twins[seen.indexOf(test) % twins.length];
  }
}

function isAlwaysSkipped(candidate: MatchedTest): boolean {
  return constructsOn(candidate).some(({ conditional }) => !conditional);
}

function whyUnplaced(test: ReportedTest, files: readonly string[], equals: readonly MatchedTest[]): string {
  if (equals.length > 1) {
    const places = equals.slice(0, 5).map(({ file, text, site }) => `${file}:${text.lineAt(site.nameRange.start)}`);
    const more = equals.length > places.length ? ` and ${equals.length - places.length} more` : '';
    return `Several tests have this name (${places.join(', ')}${more}). Rename one, or have the runner report each test's file and line.`;
  }
  if (test.path !== null && files.length === 0) {
    return `Its file, ${excerpt(test.path, 200)}, is not in this project. Map its folder under [paths] in unproven.toml.`;
  }
  const where = files.length === 1 ? files[0] : 'the source';
  return `No test in ${where} has this name. Run the tests again if it was renamed or removed.`;
}
