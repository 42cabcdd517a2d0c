// Merges the stored results of one file with the mutants of its reports.
import { groupBy, onceForEach } from '../../base/collections';
import type { Range, SourceText } from '../../base/source-text';
import { contains } from '../../languages/nodes';
import type { Report } from '../../model/report';
import { type FileVersion, isDetected, needsTesting, type ResultBatch, resultsFolder } from '../../model/results';
import { changeKey } from '../../results/change-key';
import { hasLostItsKiller } from '../../results/due';
import { type StandingResult, StandingResults } from '../../results/standing-results';
import type { Suite } from '../../results/suite';
import { isUndetected } from '../../reviews/ledger-match';
import { mapToToday, type MutationMention } from '../placement/report-index';
import { MutantOrigin, type MutantsOnText, PlacedMutant } from './placed-mutant';

export interface KeptResults {
  /** The newest first. */
  readonly byFile: ReadonlyMap<string, readonly ResultBatch[]>;
  readonly suite: Suite;
}

/** The paths of the reports whose mutants the store has. */
export const reportsInStore = onceForEach(
  (byFile: KeptResults['byFile']) =>
    new Set([...byFile.values()].flatMap((batches) => batches.flatMap(({ listing }) => listing?.report ?? []))),
);

/** Whether the store is read in the place of a report of one of this folder's runs. */
export function isInStore({ placed }: MutationMention, batches: readonly ResultBatch[]): boolean {
  const { report, facts } = placed;
  return batches.some(
    ({ listing }) => listing !== null && (listing.report === report.path || (facts.corrects && report.stamp?.local)),
  );
}

/** What is known of the file's other reports. */
export interface OtherReports {
  readonly reports: readonly Report[];
  /** Whether the tests are known to be as they were when a report was written. */
  sawTodaysTests(report: Report): boolean;
}

/** Made once for a saved text, and placed after each keystroke. */
export class StoredMutants {
  private readonly standing: StandingResults;
  readonly listed: MutantsOnText[];
  private readonly unlisted: MutantsOnText;
  private readonly isComplete: boolean;
  private readonly isAllPulled: boolean;

  constructor(
    private readonly saved: FileVersion,
    batches: readonly ResultBatch[],
    private readonly suite: Suite,
    private readonly others: OtherReports,
  ) {
    const superseded = Math.max(0, ...others.reports.filter(isWhole).map(({ writtenAt }) => writtenAt));
    const counting = batches.filter(({ at }) => at >= superseded);
    const standing = (this.standing = new StandingResults(saved, counting, suite));
    const over = [
      ...others.reports.filter(({ facts }) => facts?.kind === 'mutation' && !facts.subset).map(({ path }) => path),
      ...counting.flatMap(({ listing }) => (listing?.ranges === null ? listing.report : [])),
    ];
    const changed = standing.ofChangedUnits();
    const isOfChanges = counting.every(({ listing }) => listing === null || listing.isOfChange === true);
    this.listed = [
      partOf(saved, standing.listed, over, isOfChanges),
      ...changed.map(({ version, results }) => partOf(version, results.map(asDue), over, isOfChanges)),
    ];
    this.unlisted = partOf(saved, standing.unlisted, over, isOfChanges);
    // Pulled results always come from an earlier commit, so they do not make the store outdated.
    const isOwn = ({ batch }: StandingResult): boolean => batch.pulledFrom === undefined;
    this.isAllPulled = counting.every(({ pulledFrom }) => pulledFrom !== undefined);
    this.isComplete =
      !changed.some(({ results }) => results.some(isOwn)) &&
      standing.unlistedFunctions.length === 0 &&
      !standing.listed.some((one) => isOwn(one) && needsTesting(one.verdict));
  }

  /** The reports' mutants with the stored verdicts, and the stored mutants that no report has. */
  place(
    reported: readonly PlacedMutant[],
    today: SourceText,
  ): { readonly mutants: readonly PlacedMutant[]; readonly isOutdated: boolean } {
    const { file, text } = this.saved;
    const lineOf = ({ range }: PlacedMutant): number => today.lineAt(range?.start ?? 0);
    const keyOf = (mutant: PlacedMutant): string => {
      const site = { range: mutant.range as Range, replacement: mutant.replacement };
      return changeKey(file, today, site, mutant, () => mutant.twin?.number ?? 1);
    };
    const finderAmong = (some: readonly PlacedMutant[]): ((mutant: PlacedMutant) => PlacedMutant | undefined) => {
      const byLine = groupBy(some, lineOf);
      return (mutant) =>
        byLine.get(lineOf(mutant))?.find((one) => mutant.range !== null && keyOf(one) === keyOf(mutant));
    };
    const [current = [], ...changed] = this.listed.map((part) => movedTo(file, part, today));
    const unlisted = movedTo(file, this.unlisted, today);
    // A mutant of a function that has changed may have been tested again in today's function.
    const retestOf = finderAmong(changed.length === 0 ? [] : unlisted);
    const own = [...current, ...changed.flat().map((mutant) => mutant.withVerdictOf(retestOf(mutant) ?? mutant))];
    const isOutdated =
      !this.isComplete || (own.length > 0 && !this.isAllPulled && mapToToday(file, text, today)?.sameCode === false);
    if (reported.length === 0) return { mutants: own, isOutdated };

    const storedFor = finderAmong([...own, ...unlisted]);
    const unshown = new Set(own);
    const mutants = reported.flatMap((mutant) => {
      const report = this.others.reports.find(({ path }) => path === mutant.report) as Report;
      const stored = storedFor(mutant);
      if (stored === undefined) return this.wasListedAgain(mutant, report, today) ? [] : mutant;
      if (mutant.outdated && !stored.outdated && unshown.has(stored)) return [];
      unshown.delete(stored);
      return this.overrules(stored, mutant, report) ? mutant.withVerdictOf(stored) : mutant;
    });
    return {
      mutants: [...mutants, ...unshown],
      isOutdated: isOutdated || mutants.some(({ verdict }) => verdict && !verdict.pulledFrom && needsTesting(verdict)),
    };
  }

  private overrules({ verdict }: PlacedMutant, reported: PlacedMutant, report: Report): boolean {
    // A report that never tested the mutant must not hide that it is due.
    if (reported.status === 'pending' && verdict !== undefined) return true;
    if (verdict === undefined || (verdict.at < report.writtenAt && !report.futureDated)) return false;
    if (verdict.pulledFrom !== undefined || reported.status === 'ignored' || verdict.status === 'pending') return false;
    if (!verdict.isDue || !isDetected(verdict) || !isUndetected(reported)) return true;
    // The kill was made with other tests, as on another branch. The report knows better what happens without them.
    return !hasLostItsKiller(verdict.basis, this.suite) && !this.others.sawTodaysTests(report);
  }

  /** Whether a later run has listed the mutants of the code that has taken this one's place. */
  private wasListedAgain({ outdated, range }: PlacedMutant, report: Report, today: SourceText): boolean {
    if (!outdated || range === null) return false;
    const map = mapToToday(this.saved.file, this.saved.text, today);
    const start = { start: range.start, end: range.start };
    return this.standing.listedCode.some(
      ({ batch, ranges }) =>
        batch.at >= report.writtenAt && ranges.some((own) => contains(map?.range(own).range ?? own, start)),
    );
  }
}

function isWhole({ facts, futureDated }: Report): boolean {
  return facts?.kind === 'mutation' && !facts.subset && !facts.mayBePart && facts.partial === null && !futureDated;
}

function asDue(own: StandingResult): StandingResult {
  return { ...own, verdict: { ...own.verdict, isDue: true, isConfirmed: false } };
}

function partOf(
  { file, text }: FileVersion,
  results: readonly StandingResult[],
  over: readonly string[],
  isOfChanges: boolean,
): MutantsOnText {
  const mutants: PlacedMutant[] = [];
  for (const [{ tool, toolFolder, listing }, own] of groupBy(results, ({ batch }) => batch)) {
    const [reported, sites] = [own.map(({ result }) => result), own.map(({ site }) => site)];
    const isWholeRun = listing?.ranges === null && !own.some(({ verdict }) => verdict.status === 'pending');
    const report = listing?.report ?? resultsFolder;
    const common = {
      tool,
      report,
      toolFolder,
      file,
      reportedAs: file,
      narrow: isWholeRun ? null : { over },
      isOfChanges,
    };
    const origin = new MutantOrigin(common, text, reported, sites);
    for (const [index, { site, verdict }] of own.entries())
      mutants.push(new PlacedMutant(origin, index, verdict.status, site.range, false, verdict));
  }
  return { text, mutants };
}

function movedTo(file: string, { text, mutants }: MutantsOnText, today: SourceText): readonly PlacedMutant[] {
  const map = mutants.length === 0 ? null : mapToToday(file, text, today);
  if (map === null) return mutants;
  return mutants.map((mutant) => {
    const { range, changed } = map.range(mutant.range as Range);
    return mutant.movedTo(range, changed);
  });
}
