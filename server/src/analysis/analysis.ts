import { languageOf } from '../languages/registry';
import { byText, concatenated, sum } from '../model/collections';
import type { Artifact, Evidence, Judgement, MutantTally } from '../model/evidence';
import type { Finding, Mutant } from '../model/finding';
import { isWithin } from '../model/paths';
import type { Report } from '../model/report';
import { describeArtifact, isUsable, runFindings } from './artifacts';
import { FileAnalysis, type FileResult, type Reviews } from './file-analysis';
import { bySourceOrder, newFinding, reviewFindings } from './findings';
import { GatheredResults } from './gathered-results';
import { mutantFindings, tallyMutants } from './mutant-findings';
import { DescribedMutants } from './mutants';
import type { Placement, Surroundings } from './placement';
import type { Policy } from './policy/policy';
import { countTests } from './reported-skips';
import { unplacedSkips } from './skip-findings';

/** Reports, source and reviews, concluded into findings. The editor and the command line both ask this. */
export class Analysis {
  private readonly byFile: FileAnalysis;
  private wanted: readonly string[] | undefined;

  constructor(
    private readonly surroundings: Surroundings,
    readonly placement: Placement,
    readonly policy: Policy,
    readonly reviews: Reviews,
    previous: Analysis | undefined,
  ) {
    this.byFile = new FileAnalysis(surroundings, placement, policy, reviews, previous?.byFile);
  }

  /** Today's findings in one file, without looking at the others. Null for a file that cannot be read. */
  async file(file: string): Promise<FileResult | null> {
    return await this.byFile.of(file);
  }

  readonly mutantsOf = async (file: string): Promise<readonly Mutant[]> => (await this.file(file))?.allMutants ?? [];

  /** Everything in the opened folder. `onProgress` may throw to call it off; the files judged so far are kept. */
  async evidence(onProgress?: (done: number, total: number) => void): Promise<Evidence> {
    const { scope, pause, files } = this.surroundings;
    const { lists } = this.reviews;
    // Files that come or go make a new placement, and so a new analysis.
    const wanted = (this.wanted ??= this.filesToJudge());
    const gathered = new GatheredResults();
    for (const [done, file] of wanted.entries()) {
      const result = await this.byFile.of(file);
      if (result !== null) gathered.add(result);
      const turn = pause();
      if (turn !== undefined) {
        await turn;
        onProgress?.(done, wanted.length);
      }
    }
    this.byFile.forgetInherited();
    await pause();

    const unplaced = this.unplacedMutants();
    const straySkips = unplacedSkips(
      this.placement.skips.unplaced.filter(({ run }) => this.isInScope(run.placed.report)),
      lists,
    );
    const skips = [...gathered.skips, ...straySkips].flatMap(({ skip }) => skip ?? []);
    const judgements = [await lists.auditLists(skips), ...(await this.judgeToolConfigs())];
    const problems = [...judgements.flatMap((judgement) => judgement.problems), ...gathered.problemsElsewhere];

    const inUse = new Set([...gathered.reports, ...unplaced.reports]);
    const artifacts = this.placement.reports.map((report) => this.describe(report, inUse));
    const counting = this.placement.reports.flatMap((report, index) =>
      ['superseded', 'unrelated'].includes(artifacts[index]?.status ?? '')
        ? []
        : (this.placement.placed.get(report) ?? []),
    );
    const runs = this.placement.runs.filter(({ placed }) => counting.includes(placed) && placed.facts.tests.length > 0);
    return {
      scope,
      usable: counting.some(isUsable),
      files: gathered.files,
      elsewhere: [
        ...runFindings(counting),
        ...reviewFindings(problems, files),
        ...straySkips,
        ...unplaced.findings,
      ].sort(bySourceOrder),
      unplacedMutants: unplaced.tallies,
      notices: gathered.notices,
      exceptions: concatenated([...judgements, gathered].map(({ exceptions }) => exceptions)),
      artifacts,
      tests: countTests(
        runs,
        sum(skips, ({ reported }) => (reported ? 1 : 0)),
      ),
      problems: lists.problems,
    };
  }

  private filesToJudge(): string[] {
    const { files, scope } = this.surroundings;
    const { index, skips } = this.placement;
    const named = [
      ...index.coverage.keys(),
      ...index.mutation.keys(),
      ...skips.byFile.keys(),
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

  private unplacedMutants(): { findings: Finding[]; tallies: MutantTally[]; reports: Report[] } {
    const { index } = this.placement;
    const described = [...index.unplacedMutation.values()].flatMap((mentions) => {
      const own = mentions.filter(({ placed }) => this.isInScope(placed.report) && !this.hasNewerRun(placed.report));
      return own.length === 0
        ? []
        : [{ path: own[0]?.data.path, mutants: new DescribedMutants(null, own, index, null) }];
    });
    const placed = described.map(({ path, mutants }) => ({ path, mutants: mutants.place(null).mutants }));
    return {
      findings: placed.flatMap(({ path, mutants }) =>
        mutantFindings(mutants, new Map(), new Set(), null).map(({ id, kind, report, mutant, message }) =>
          newFinding({ id, kind, report, mutant, file: null, span: null, message: `${path}: ${message}` }),
        ),
      ),
      tallies: tallyMutants(
        placed.flatMap(({ mutants }) => mutants),
        new Map(),
      ),
      reports: described.flatMap(({ mutants }) => mutants.reports),
    };
  }

  /** Whether a later, whole run covers the files of a mutation report that still exist. Its deleted files go with them. */
  private hasNewerRun(report: Report): boolean {
    const { index, placed } = this.placement;
    const own = placed.get(report);
    const files = [...(own?.resolution.files.values() ?? [])];
    const isCovered = (file: string): boolean =>
      (index.mutation.get(file) ?? []).some(
        (newer) => !newer.placed.facts.subset && !index.inOneRun(newer.placed.report, report),
      );
    return files.length > 0 && files.every(isCovered);
  }

  private isInScope(report: Report): boolean {
    return report.named || isWithin(this.surroundings.scope, report.path);
  }

  private describe(report: Report, inUse: ReadonlySet<Report>): Artifact {
    const { unrelated, skips } = this.placement;
    const placed = this.placement.placed.get(report);
    const inScope = [...(placed?.resolution.files.values() ?? [])].some((file) =>
      isWithin(this.surroundings.scope, file),
    );
    const superseded = report.kind === 'tests' ? skips.superseded.has(report) : inScope && !inUse.has(report);
    return describeArtifact(report, placed, { unrelated: unrelated.get(report), superseded });
  }
}
