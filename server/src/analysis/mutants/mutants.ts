import { concatenated, groupBy, remembered } from '../../base/collections';
import type { Range, SourceText } from '../../base/source-text';
import { contains } from '../../languages/nodes';
import type { Syntax } from '../../languages/syntax';
import { corroborated, sameLines } from '../../locate/text-seen';
import type { SetAsideReason } from '../../model/evidence';
import { type MutantSite, type MutationFacts, mutantStatuses } from '../../model/facts';
import type { Mutant, NarrowEvidence } from '../../model/finding';
import type { DescribedText, Report } from '../../model/report';
import { isUndetected } from '../../reviews/ledger-match';
import { type AccountEntry, newsOf } from '../account';
import { type Described, mapToToday, type MutationMention } from '../placement/report-index';
import type { PlacedReport } from '../placement/placed-report';
import type { RunOrder } from '../placement/run-order';
import { MutantOrigin, type MutantsOnText, PlacedMutant } from './placed-mutant';
import { tie } from './runs';

/** The kills that one report credits to the tests of one file. */
export interface Killer {
  readonly path: string;
  readonly placed: PlacedReport<MutationFacts>;
  readonly kills: readonly Mutant[];
}

/** One report's mutants of one file, in the text that it describes. */
interface Batch extends MutantsOnText, DescribedText {
  readonly report: Report;
  /** Its run is known to have left mutants out. */
  readonly narrow: boolean;
}

/** The mutants of a file that count, each from the report that decides it. Made once, and placed after each keystroke. */
export class DescribedMutants {
  /** The reports that are not superseded for this file. */
  readonly reports: readonly Report[];
  readonly batches: readonly Batch[];
  private knownKillers: readonly Killer[] | undefined;
  /** Each mention's undetected mutants, unless a newer run has replaced all of them. */
  private readonly read = new Map<MutationMention, readonly Mutant[]>();

  /** `file` is null for a path that names no file of the project. The mentions come newest first. */
  constructor(
    private readonly file: string | null,
    private readonly mentions: readonly Described<MutationMention>[],
    private readonly order: RunOrder,
  ) {
    const batches: Batch[] = [];
    const texts = mentions.map(({ described }) => described);
    // A whole report supersedes earlier runs and reports of other text. A shard replaces only what it holds.
    const wholes: Batch[] = [];
    const over = mentions.filter(({ placed }) => !placed.facts.subset).map(({ placed }) => placed.report.path);
    for (const mention of mentions) {
      const { report, facts } = mention.placed;
      const described = corroborated(mention.described, texts);
      const supersedes = (whole: Batch): boolean =>
        order.replaces(whole.report, report) ||
        (order.follows(whole.report, report, tie) && !sameLines(whole.text, described.text));
      if (wholes.some(supersedes)) continue;
      const batch = describe(mention, file, described, facts.subset ? { over } : null);
      if (!facts.subset && facts.mayBePart !== true && facts.partial === null) wholes.push(batch);
      // What an earlier run said of code that has since been replaced and tested again is of no more use.
      const isEarlier = batches.some((newer) => !newer.narrow && order.replaces(newer.report, report));
      batches.push(isEarlier ? { ...batch, mutants: batch.mutants.filter(({ outdated }) => !outdated) } : batch);
      this.read.set(mention, batch.mutants.filter(isUndetected));
    }
    const stillSpeaks = ({ report, mutants }: Batch): boolean =>
      mutants.length > 0 || !batches.some((newer) => order.replaces(newer.report, report));
    this.batches = batches.length > 1 ? decide(corrected(batches), order).filter(stillSpeaks) : batches;
    this.reports = this.batches.map(({ report }) => report);
  }

  /**
   * What became of each report's survivors. `standing` are the mutants that still count as undetected, of which
   * `isExcluded` tells those that are not shown. The others were tested again since.
   */
  entries(
    standing: readonly Mutant[],
    isExcluded: (mutant: Mutant) => boolean,
    reason: SetAsideReason = 'exclude',
  ): AccountEntry[] {
    const undetected = standing.filter(isUndetected);
    const isOnly = this.mentions.length === 1 && undetected.every(({ report }) => report === this.reports[0]?.path);
    const byId = isOnly ? null : new Map(undetected.map((mutant) => [mutant.id, mutant]));
    const entries: AccountEntry[] = [];
    for (const mention of this.mentions) {
      const { what, count } = newsOf(mention.data);
      const left = byId === null ? undetected : (this.read.get(mention) ?? []).flatMap(({ id }) => byId.get(id) ?? []);
      const excluded = left.filter(isExcluded).length;
      const [report, path] = [mention.placed.report, this.file ?? mention.data.path];
      entries.push(
        { report, what, path, fate: 'counted', count: left.length - excluded },
        { report, what, path, fate: reason, count: excluded },
        { report, what, path, fate: 'newer-run', count: count - left.length },
      );
    }
    return entries;
  }

  /** The mutants of deleted functions. None if the file has also gained a function, since that may be a rename. */
  async inDeletedFunctions(today: SourceText, syntax: Syntax): Promise<ReadonlySet<Mutant>> {
    const deleted = new Set<Mutant>();
    const { file } = this;
    for (const { text, certain, mutants } of this.batches) {
      const map = file === null || !certain ? null : mapToToday(file, text, today);
      const changed = map === null ? [] : mutants.filter(({ range }) => range !== null && map.range(range).changed);
      if (file === null || changed.length === 0) continue;
      const [then, now] = [(await syntax.outline(file, text)).functions, (await syntax.outline(file, today)).functions];
      const [oldNames, names] = [then, now].map((all) => new Set(all.map(({ name }) => name)));
      if (now.some(({ name }) => !oldNames?.has(name))) continue;
      const gone = then.filter(({ name }) => !names?.has(name));
      for (const mutant of changed)
        if (gone.some(({ range }) => contains(range, mutant.range as Range))) deleted.add(mutant);
    }
    return deleted;
  }

  get killers(): readonly Killer[] {
    return (this.knownKillers ??= this.batches.flatMap(({ report, mutants }) => {
      const { placed } = this.mentions.find((one) => one.placed.report === report) as MutationMention;
      const killed = mutants.filter(({ status }) => status === 'killed');
      const byFile = groupBy(killed, ({ killedBy }) => placed.facts.tests[killedBy ?? -1]?.path ?? null);
      return [...byFile].flatMap(([path, kills]) => (path === null ? [] : { path, placed, kills }));
    }));
  }

  place(
    today: SourceText | null,
    leftOut?: ReadonlySet<Mutant>,
  ): { mutants: PlacedMutant[]; outdatedReports: Report[] } {
    const outdatedReports: Report[] = [];
    // The lines on which narrow runs have tested today's code, and the changes that they made, with the newest such run.
    const testedAgain = new Map<number | string, Report>();
    const byBatch = this.batches.map((batch) => {
      const map = this.file === null || today === null ? null : mapToToday(this.file, batch.text, today);
      if (!batch.certain || map?.sameCode === false) outdatedReports.push(batch.report);
      if (today === null || (map === null && !batch.narrow && testedAgain.size === 0)) return batch.mutants;
      return batch.mutants.flatMap((mutant) => {
        if (mutant.range === null) return mutant;
        if (leftOut?.has(mutant)) return [];
        const { range, changed } = map?.range(mutant.range) ?? { range: mutant.range, changed: false };
        const key = testedAgain.size === 0 ? null : changed ? today.lineAt(range.start) : changeAt(range, mutant);
        const newer = key === null ? undefined : testedAgain.get(key);
        if (newer !== undefined && this.order.follows(newer, batch.report, tie)) return [];
        if (batch.narrow && !changed && !mutant.outdated && hasVerdict(mutant))
          for (const own of [today.lineAt(range.start), changeAt(range, mutant)])
            if (own !== null) remembered(testedAgain, own, () => batch.report);
        return mutant.movedTo(range, changed);
      });
    });
    return { mutants: concatenated(byBatch), outdatedReports };
  }
}

/** A key that matches a mutant across runs after a nearby edit has changed its id. Null if only its line is known. */
function changeAt({ start, end }: Range, { mutator, replacement }: Mutant): string | null {
  return replacement === null ? null : `${start} ${end} ${mutator} ${replacement}`;
}

function describe(
  { placed, data, reportedAs }: MutationMention,
  file: string | null,
  described: DescribedText,
  narrow: NarrowEvidence | null,
): Batch {
  const { text } = described;
  const { report, facts } = placed;
  const sites: readonly (MutantSite | null)[] = file === null && data.source === null ? [] : data.locate(text);
  // Kotlin numbers the lines of an inlined function from the end of the file that calls it.
  const isInlined = (index: number): boolean =>
    file?.endsWith('.kt') === true && (data.mutants[index]?.line ?? 0) >= text.lineCount;
  const allFit =
    file === null || sites.every((site, index) => site !== null || data.mutants[index]?.carried || isInlined(index));
  // One mutant that does not fit shows that the text is another, unless the format checks each against quoted code.
  const trusted = data.checksText === true || data.source !== null || (described.certain && allFit);
  const toolFolder = placed.toolFolder(data.path, file === null ? null : reportedAs);
  const common = { tool: facts.tool, report: report.path, toolFolder, file, reportedAs, narrow };
  const origin = new MutantOrigin(common, text, data.mutants, sites);
  const mutants: PlacedMutant[] = [];
  data.mutants.forEach(({ status, line, carried }, index) => {
    const site = sites[index] ?? null;
    if (carried && site === null) return;
    const range = site?.range ?? (line !== null && line <= text.lineCount ? text.trimmedLine(line) : null);
    if (file === null) mutants.push(new PlacedMutant(origin, index, status, null, false));
    else mutants.push(new PlacedMutant(origin, index, status, range, (site === null && !isInlined(index)) || !trusted));
  });
  return { report, text, narrow: facts.subset, certain: allFit && (described.certain || file === null), mutants };
}

/** Takes the mutants that a trial has tested again out of the tool's own report. */
function corrected(batches: readonly Batch[]): Batch[] {
  const corrects = ({ report: { facts } }: Batch): boolean => facts?.kind === 'mutation' && facts.corrects === true;
  const stepOf = ({ report: { stamp, writtenAt } }: Batch): string => `${stamp?.job} ${stamp?.step} ${writtenAt}`;
  return batches.map((batch) => {
    const corrections = corrects(batch) ? [] : batches.filter((one) => corrects(one) && stepOf(one) === stepOf(batch));
    const ids = new Set(corrections.flatMap(({ mutants }) => mutants.map(({ id }) => id)));
    return ids.size === 0 ? batch : { ...batch, mutants: batch.mutants.filter(({ id }) => !ids.has(id)) };
  });
}

/** Leaves each mutant in the newest batch that has tested it. Where neither is known to be newer, the worse status stands. */
function decide(batches: readonly Batch[], order: RunOrder): Batch[] {
  // A carried mutant's exact range is unknown, so its name ties it to the same mutant of a report that tested it.
  const tested = batches.some(({ mutants }) => mutants.some(({ carried }) => carried))
    ? batches.flatMap(({ mutants }) => mutants.filter(({ carried }) => !carried))
    : [];
  const idsByName = new Map(tested.map(({ name, id }) => [name, id]));
  const keyOf = ({ carried, name, id }: PlacedMutant): string => (carried ? idsByName.get(name) : undefined) ?? id;
  const winners = new Map<string, { readonly mutant: Mutant; readonly report: Report }>();
  for (const { report, mutants } of batches) {
    for (const mutant of mutants) {
      const known = winners.get(keyOf(mutant));
      const isSettled = known !== undefined && hasVerdict(known.mutant) && order.follows(known.report, report, tie);
      const isWorse =
        known === undefined || mutantStatuses.indexOf(mutant.status) < mutantStatuses.indexOf(known.mutant.status);
      if (isWorse && !isSettled) winners.set(keyOf(mutant), { mutant, report });
    }
  }
  return batches.map((batch) => ({
    ...batch,
    mutants: batch.mutants.filter((mutant) => winners.get(keyOf(mutant))?.mutant === mutant),
  }));
}

/** A mutant that crashed the tool, or was never reached in the run, says nothing against an earlier result. */
function hasVerdict({ status }: Mutant): boolean {
  return status !== 'pending' && status !== 'invalid';
}
