import { byText, concatenated, sum } from '../base/collections';
import { isWithin } from '../base/paths';
import { eachInTurns } from '../base/pause';
import type { Policy } from '../config/policy';
import { languageOf } from '../languages/registry';
import type { Evidence, Judgement, ReportStatus, SetAside } from '../model/evidence';
import type { FileProblem, Mutant } from '../model/finding';
import { bySourceOrder, reviewFindings } from '../model/findings';
import type { Report } from '../model/report';
import { pulledFolder } from '../model/shared';
import type { Moves } from '../reviews/baseline/baseline';
import { type AccountEntry, newsOf } from './account';
import { BaselineMarks } from './baseline-marks';
import { FileAnalysis, type FileResult, type Reviews } from './file-analysis';
import { runFindings } from './gate/run-findings';
import { GatheredResults } from './gathered-results';
import { judgeRuns } from './mutants/runs';
import { type KeptResults, reportsInStore } from './mutants/stored-mutants';
import { ranDeletedTests } from './placement/gone';
import type { Placement } from './placement/placement';
import { isUsable, reportStatusOf } from './placement/report-status';
import { reportWarnings } from './placement/report-warnings';
import { Unplaced } from './placement/unplaced';
import { unplacedSkips } from './skips/skip-findings';
import { countTests, filesWithResults } from './skips/test-counts';

/** Turns placed reports, source and reviews into findings, for both the editor and the command. */
export class Analysis {
  readonly policy: Policy;
  private readonly byFile: FileAnalysis;
  private wanted: readonly string[] | undefined;
  private unplaced: Unplaced | undefined;
  /** Where the last pass over all files found moved code, since one file cannot tell whether it holds the only copy. */
  private moves: Moves | undefined;

  constructor(
    readonly placement: Placement,
    readonly reviews: Reviews,
    readonly kept: KeptResults | null,
    previous: Analysis | undefined,
  ) {
    this.policy = placement.policy;
    this.byFile = new FileAnalysis(placement, reviews, kept, previous?.byFile);
  }

  /** Today's findings in one file, without looking at the others. Null for a file that cannot be read. */
  async file(file: string): Promise<FileResult | null> {
    const result = await this.byFile.of(file);
    return result && new BaselineMarks(this.placement, new Map(this.moves)).inFile(result);
  }

  readonly mutantsOf = async (file: string): Promise<readonly Mutant[]> =>
    (await this.byFile.of(file))?.allMutants ?? [];

  /** The evidence for the opened folder. `onProgress` may throw to cancel; the files judged so far stay cached. */
  async evidence(onProgress?: (done: number, total: number) => void): Promise<Evidence> {
    const { scope, pause, files, history } = this.placement.surroundings;
    const { placement, policy } = this;
    const { lists } = this.reviews;
    // Files that come or go make a new placement, and so a new analysis.
    const wanted = (this.wanted ??= this.filesToJudge());
    const gathered = new GatheredResults();
    const { account } = gathered;
    const marks = new BaselineMarks(this.placement);
    const unreadable: FileProblem[] = [...files.unreadable()];
    const turnAt = (done: number): Promise<void> | undefined => pause()?.then(() => onProgress?.(done, wanted.length));
    await eachInTurns(
      wanted,
      () => turnAt(0),
      (file) => this.byFile.expect(file),
    );
    for (const [done, file] of wanted.entries()) {
      const result = await this.byFile.of(file);
      const marked = result && marks.inFile(result);
      if (marked !== null) gathered.add(marked instanceof Promise ? await marked : marked);
      else if (policy.ignores(file)) account.enter(this.ignoredNews(file));
      else unreadable.push(...this.whyNotJudged(file));
      const turn = turnAt(done);
      if (turn !== undefined) await turn;
    }
    this.byFile.forgetInherited();
    this.moves = marks.moves;
    await pause();

    const unplaced = (this.unplaced ??= new Unplaced(placement, this.kept && reportsInStore(this.kept.byFile)));
    account.enter(unplaced.entries);
    account.enter(placement.skips.entries);
    const straySkips = unplacedSkips(placement.skips, lists);
    const skips = [...gathered.skips, ...straySkips].flatMap(({ skip }) => skip ?? []);
    const judgements = [await lists.auditLists(skips, pause), ...(await this.judgeToolConfigs())];
    const problems = [...judgements.flatMap((judgement) => judgement.problems), ...gathered.problemsElsewhere];

    const inUse = new Set([...gathered.reports, ...unplaced.reports]);
    const counting = [...placement.placed.values()].filter(
      ({ report }) => !placement.unrelated.has(report) && !this.isSuperseded(report, inUse),
    );
    const { order } = placement.index;
    const runs = judgeRuns(
      counting.filter((placed) => placed.is('mutation')),
      order,
    );
    const testReports = placement.skips.testReports.filter(({ results }) => !placement.unrelated.has(results.report));
    const outdated = [
      ...unplaced.outdated,
      // Whether a mutant's result is outdated depends on its source file, not on the stamp of the run.
      ...counting.map(({ report }) => report).filter(({ kind, stamp }) => kind !== 'mutation' && stamp?.isOutdated),
      ...testReports
        .filter((one) => ranDeletedTests(one, history.revisionOf(one.results.report)))
        .map(({ results }) => results.report),
    ];
    const isIgnored = ({ trouble }: Report): boolean => trouble?.status === 'ignored';
    const ignored = placement.reports
      .filter(isIgnored)
      .map(({ path }): SetAside => ({ reason: 'ignore', what: 'report', count: 1, report: path, path: null }));
    const reports = placement.reports
      .filter((report) => !isIgnored(report))
      .map(
        (report): ReportStatus =>
          reportStatusOf(report, placement.placed.get(report), {
            unrelated: placement.unrelated.get(report),
            superseded: this.isSuperseded(report, inUse),
            worthless: runs.worthless.get(report),
          }),
      );
    return {
      scope,
      usable: counting.some(isUsable) || gathered.files.some(({ stored }) => stored !== undefined),
      files: gathered.files,
      elsewhere: [
        ...runFindings(counting, testReports, order),
        ...reviewFindings(problems, files),
        ...(await marks.withoutFile([...straySkips, ...unplaced.findings])),
      ].sort(bySourceOrder),
      unplacedMutants: unplaced.tallies,
      notices: gathered.notices,
      exceptions: concatenated([...judgements, gathered].map(({ exceptions }) => exceptions)),
      reports,
      tests: countTests(
        testReports.filter(({ results }) => results.reached.size > 0),
        sum(skips, ({ reported }) => (reported ? 1 : 0)),
      ),
      filesWithResults: filesWithResults(testReports),
      problems: [...lists.problems, ...marks.problems, ...unreadable],
      outdatedReports: [...new Set([...gathered.outdatedReports, ...outdated.map(({ path }) => path)])]
        .filter((path) => !isWithin(pulledFolder, path))
        .sort(),
      unclear: unplaced.unclear,
      unplacedMissedLines: unplaced.missedLines,
      setAside: [...account.setAside, ...ignored],
      unaccounted: unreadable.length > 0 ? [] : account.unaccounted(placement.reports),
      baseline: marks.use(gathered.files),
      warnings: [...runs.warnings, ...reportWarnings(placement.reports, counting)],
    };
  }

  private filesToJudge(): string[] {
    const { files, scope } = this.placement.surroundings;
    const { index, skips } = this.placement;
    const named = [
      ...index.coverage.keys(),
      ...index.mutation.keys(),
      ...(this.kept?.byFile.keys() ?? []),
      ...skips.byFile.keys(),
      ...skips.byTestFile.keys(),
      ...this.reviews.lists.ledgerSources,
    ];
    const scanned = files.inScope().filter((file) => languageOf(file) !== null);
    return [...new Set([...named.filter((file) => isWithin(scope, file)), ...scanned])].sort(byText);
  }

  private async judgeToolConfigs(): Promise<Judgement[]> {
    const { suppressions } = this.reviews;
    const judgements: Judgement[] = [];
    for (const file of suppressions.configFiles()) {
      judgements.push(await suppressions.judgeConfig(file, this.mutantsOf));
    }
    return judgements;
  }

  /** A missing file is not a problem here. If a report has findings in it, the account reports them as lost. */
  private whyNotJudged(file: string): FileProblem[] {
    const cause = this.placement.surroundings.files.whyUnreadable(file);
    const message = `It cannot be read: ${cause}. If it is no source of this project, add it to \`ignore\`.`;
    return cause === null ? [] : [{ file, span: null, message }];
  }

  private ignoredNews(file: string): AccountEntry[] {
    const { coverage, mutation } = this.placement.index;
    return [...(coverage.get(file) ?? []), ...(mutation.get(file) ?? [])].map(({ placed, data }) => ({
      report: placed.report,
      path: file,
      fate: 'ignore',
      ...newsOf(data),
    }));
  }

  private isSuperseded(report: Report, inUse: ReadonlySet<Report>): boolean {
    const { skips, placed } = this.placement;
    if (report.kind === 'tests') return skips.superseded.has(report);
    if (inUse.has(report)) return false;
    const { files = new Map<string, string>() } = placed.get(report)?.resolution ?? {};
    if (files.size === 0) return this.unplaced?.replaced.has(report) ?? false;
    const { scope, files: project } = this.placement.surroundings;
    return [...files.values()].some((file) => isWithin(scope, file) && project.whyUnreadable(file) === null);
  }
}
