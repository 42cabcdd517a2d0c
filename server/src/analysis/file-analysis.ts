import { remembered } from '../base/collections';
import { Memo } from '../base/memo';
import type { SourceText } from '../base/source-text';
import { mayHoldIdleTest } from '../languages/idle/idle-tests';
import type { OutlineJob } from '../languages/outline-jobs';
import { mayHoldSkip } from '../languages/registry';
import { isTestLine } from '../languages/test-code';
import { corroborated } from '../locate/text-seen';
import type { Exception, FileEvidence, Judgement } from '../model/evidence';
import type { FileCoverage } from '../model/facts';
import type { Finding, Mutant, Review, ReviewProblem } from '../model/finding';
import { bySourceOrder, reviewFindings } from '../model/findings';
import { withTexts } from '../model/project-files';
import type { Report } from '../model/report';
import type { PlacedFault } from '../model/trial';
import type { ReviewedLists } from '../reviews/reviewed-lists';
import { mayHoldSuppression, Suppressions } from '../mutators/suppressions';
import type { AccountEntry } from './account';
import { DescribedCoverage } from './coverage/coverage';
import { ignoredFindings } from './coverage/ignored';
import { scoredCoverage, unscoredTestLines } from './coverage/scored';
import { idleFindings, idleVerdictsIn } from './idle-tests';
import { mutantFindings, storedNews, tallyMutants } from './mutants/mutant-findings';
import { type FileMutants, MutantSources, type PreparedMutants } from './mutants/mutant-sources';
import type { KeptResults } from './mutants/stored-mutants';
import type { Placement } from './placement/placement';
import { type CoverageMention, type Described, keyOfMentions } from './placement/report-index';
import { skipsInFile } from './skips/skip-findings';
import { keyOfTests } from './skips/standing-tests';
import { isTodaysCode } from './skips/test-report';
import { unlistedNames } from './skips/unlisted-tests';
import { placeFaults, survivingFaults } from './trials/placed-faults';

/** The reviewed lists and the tools' suppressions. A change to any of their files makes a new one. */
export interface Reviews {
  readonly lists: ReviewedLists;
  readonly suppressions: Suppressions;
}

export interface FileResult extends FileEvidence {
  /** The text that every position in it refers to. */
  readonly text: SourceText;
  /** Killed mutants too, and not only those that are findings. */
  readonly allMutants: readonly Mutant[];
  readonly faults: readonly PlacedFault[];
  readonly notices: readonly Finding[];
  readonly exceptions: readonly Exception[];
  /** What this file shows to be wrong with entries in other files. */
  readonly problemsElsewhere: readonly ReviewProblem[];
  /** The coverage and mutation reports that are not superseded for it. */
  readonly reports: readonly Report[];
  /** What became of the missed lines and survivors that reports have about it. */
  readonly entries: readonly AccountEntry[];
}

/** Judges one file at a time, on demand, and again only when something that it rests on has changed. */
export class FileAnalysis {
  private readonly described: Memo<WeakMap<FileCoverage, Described<CoverageMention>>>;
  private readonly coverage: Memo<DescribedCoverage>;
  private readonly mutants: MutantSources;
  private readonly results: Memo<Promise<FileResult>>;

  constructor(
    private readonly placement: Placement,
    private readonly reviews: Reviews,
    private readonly kept: KeptResults | null,
    previous: FileAnalysis | undefined,
  ) {
    this.described = new Memo(previous?.described);
    this.coverage = new Memo(previous?.coverage);
    this.mutants = new MutantSources(placement, kept, previous?.mutants);
    this.results = new Memo(previous?.results);
  }

  /** Null for a file that cannot be read. */
  of(file: string): Promise<FileResult> | null {
    const { files } = this.placement.surroundings;
    const today = files.text(file);
    if (today === null) return null;
    const { skips } = this.placement;
    const tested = (skips.byTestFile.get(file) ?? []).map((results) => ({
      placed: results.placed,
      described: results.describedText(file) ?? { text: today, certain: false },
    }));
    const coverage = this.coverageOf(file, today);
    const mutants = this.mutants.of(file, today);
    const inputs = [
      today,
      coverage,
      mutants,
      // A tool's suppressions can depend on which other files there are.
      mutants && files.inScope(),
      ...keyOfTests(file, skips, files),
      skips.jobs.join('\n'),
      this.placement.policy,
      this.reviews,
      ...keyOfMentions(tested),
      [...unlistedNames(file, today, skips)].join('\n'),
      ...idleVerdictsIn(file, this.kept).flatMap(({ units }) => units.map((unit) => files.saved(unit.file)?.text)),
    ];
    return this.results.get(file, inputs, () => this.judge(file, today, coverage, mutants, tested));
  }

  /** Says that this file will soon be judged, so that another thread may parse it meanwhile. */
  expect(file: string): void {
    const { files, syntax } = this.placement.surroundings;
    const today = files.text(file);
    const extent = today && this.extentToScan(file, today);
    if (today !== null && extent !== null) syntax.expect(file, today, extent);
  }

  forgetInherited(): void {
    for (const memo of [this.described, this.coverage, this.mutants, this.results]) memo.forgetInherited();
  }

  private coverageOf(file: string, today: SourceText): DescribedCoverage | null {
    const { index, policy, surroundings } = this.placement;
    const mentions = index.coverage.get(file);
    if (mentions === undefined) return null;
    // Hundreds of shards may name the file. Which text each saw is kept once it is certain, until a clue changes.
    const embedding = (index.mutation.get(file) ?? []).map(({ placed }) => placed);
    const clues = [surroundings.files.saved(file), surroundings.history.textSeenBy, policy, ...embedding];
    const known = this.described.get(file, clues, () => new WeakMap());
    const measured = mentions.map(({ placed, data, reportedAs }) => {
      const kept = known.get(data);
      if (kept?.placed === placed && kept.described.certain) return kept;
      const described = index.describedText(placed.report, file, reportedAs) ?? { text: today, certain: false };
      const mention = { placed, data, reportedAs, described };
      known.set(data, mention);
      return mention;
    });
    return this.coverage.get(file, keyOfMentions(measured), () => new DescribedCoverage(file, measured, index.order));
  }

  private async judge(
    file: string,
    today: SourceText,
    describedCoverage: DescribedCoverage | null,
    prepared: Promise<PreparedMutants> | null,
    tested: readonly Mentioned[],
  ): Promise<FileResult> {
    const { files, syntax } = this.placement.surroundings;
    const { lists } = this.reviews;
    const { policy } = this.placement;
    const excluded = policy.excludes(file);
    const scored = await scoredCoverage(file, today, describedCoverage, policy, syntax);
    const isUnscored = ({ range }: Mutant): boolean =>
      excluded || isTestLine(unscoredTestLines(file, today, policy), range === null ? 0 : today.lineAt(range.start));
    const isSetAside = (mutant: Mutant): boolean => mutant.status === 'uncovered' && isUnscored(mutant);

    const placed = (await prepared)?.(today);
    const reported = placed?.mutants ?? [];
    const faults = await placeFaults(lists.faultsIn(file), today, this.kept, syntax);
    const allMutants = faults.length === 0 ? reported : [...reported, ...survivingFaults(faults)];
    const judgements = await this.judgeMutants(file, today, allMutants);
    const reviews = new Map<Mutant, Review>(judgements.flatMap((judgement) => [...judgement.reviews]));
    const reopened = await this.suppressedWhenReported(file, placed);
    const problems = judgements.flatMap((judgement) => judgement.problems);

    const extent = this.extentToScan(file, today);
    const outline = extent === null || policy.isSkipHelper(file) ? null : await syntax.outline(file, today, extent);
    const skips = skipsInFile(file, today, outline, this.placement, lists);

    const outdated = [...scored.outdatedReports, ...skips.outdatedReports, ...ranOtherTests(file, today, tested)];
    const findings = [
      ...scored.findings,
      ...ignoredFindings(file, today, policy),
      ...mutantFindings(allMutants, reviews, reopened, today).filter(({ mutant }) => !(mutant && isSetAside(mutant))),
      ...skips.findings,
      ...(policy.ignores(file) ? [] : await idleFindings(file, today, this.kept, this.placement.surroundings)),
      ...reviewFindings(
        problems.filter((problem) => problem.file === file),
        files,
      ),
    ];
    return {
      file,
      text: today,
      findings: findings.sort(bySourceOrder),
      coverage: scored.coverage,
      withTests: scored.withTests,
      mutants: tallyMutants(
        reported.filter((mutant) => !isUnscored(mutant)),
        reviews,
      ),
      outdatedReports: [...new Set([...outdated.map(({ path }) => path), ...(placed?.outdatedReports ?? [])])],
      stored: storedNews(reported),
      allMutants,
      faults,
      notices: skips.notices,
      exceptions: judgements.flatMap((judgement) => judgement.exceptions),
      problemsElsewhere: problems.filter((problem) => problem.file !== file),
      reports: [...scored.reports, ...(placed?.reports ?? [])],
      entries: [...scored.entries, ...(placed?.entries(isSetAside, excluded ? 'exclude' : 'test-code') ?? [])],
    };
  }

  /**
   * How much of a file to parse, or null for none. A skip needs the whole file only when a report has results to match.
   */
  private extentToScan(file: string, today: SourceText): OutlineJob['extent'] | null {
    const { policy, skips } = this.placement;
    if (mayHoldIdleTest(file, today) || unlistedNames(file, today, skips).size > 0) return 'whole';
    if (!hintsOf(file, today).skip || policy.isSkipHelper(file)) return null;
    return skips.passes.has(file) || skips.byFile.has(file) || skips.byConstructFile.has(file) ? 'whole' : 'skips';
  }

  /** The tool's own suppression comes last, so that it is the review shown where both apply. */
  private async judgeMutants(file: string, today: SourceText, mutants: readonly Mutant[]): Promise<Judgement[]> {
    const { lists, suppressions } = this.reviews;
    const judgements: Judgement[] = [];
    if (lists.hasLedgerEntries(file)) judgements.push(await lists.judgeMutants(file, mutants));
    if (suppressions.mayExclude(mutants) || hintsOf(file, today).suppression)
      judgements.push(await suppressions.judgeSource(file, mutants));
    return judgements;
  }

  /** The mutants that a run did not test because the source suppressed them. They reopen when the suppression goes. */
  private async suppressedWhenReported(file: string, placed: FileMutants | undefined): Promise<Set<string>> {
    const { files, syntax } = this.placement.surroundings;
    const ids = new Set<string>();
    for (const { text, mutants: all } of placed?.byText ?? []) {
      const mutants = all.filter(({ status }) => status === 'ignored');
      if (mutants.length === 0 || !hintsOf(file, text).suppression) continue;
      const then = withTexts(files, (other) => (other === file ? text : files.text(other)));
      const { reviews } = await new Suppressions({ files: then, syntax }).judgeSource(file, mutants);
      for (const { id } of reviews.keys()) ids.add(id);
    }
    return ids;
  }
}

type Mentioned = Described<{ readonly placed: { readonly report: Report } }>;

/** The test reports that were written before the code of this file of tests last changed. */
function ranOtherTests(file: string, today: SourceText, tested: readonly Mentioned[]): Report[] {
  const texts = tested.map(({ described }) => described);
  return tested.flatMap(({ placed, described }) =>
    isTodaysCode(file, corroborated(described, texts), today) ? [] : placed.report,
  );
}

const hints = new WeakMap<SourceText, { readonly skip: boolean; readonly suppression: boolean }>();

/** Whether a text may hold a skip or a suppression. It is kept by text, so that a new analysis need not search again. */
function hintsOf(file: string, text: SourceText): { readonly skip: boolean; readonly suppression: boolean } {
  return remembered(hints, text, () => ({
    skip: mayHoldSkip(file, text.text),
    suppression: mayHoldSuppression(file, text.text),
  }));
}
