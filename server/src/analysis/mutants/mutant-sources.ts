// All mutants of one file: those of its reports, and those of the store.
import { Memo } from '../../base/memo';
import type { SourceText } from '../../base/source-text';
import type { SetAsideReason } from '../../model/evidence';
import type { Mutant } from '../../model/finding';
import type { Report } from '../../model/report';
import { type ResultBatch, resultsFolder } from '../../model/results';
import { belongsToTests, settingsFamilyOf } from '../../results/test-files';
import { isUndetected } from '../../reviews/ledger-match';
import { type AccountEntry, newsOf } from '../account';
import type { Placement } from '../placement/placement';
import { keyOfMentions, type MutationMention } from '../placement/report-index';
import { killerTexts, killsByLostTests } from './lost-killers';
import { DescribedMutants } from './mutants';
import type { MutantsOnText, PlacedMutant } from './placed-mutant';
import { isInStore, type KeptResults, StoredMutants } from './stored-mutants';

export interface FileMutants {
  readonly mutants: readonly Mutant[];
  /** The reports that are not superseded for the file. */
  readonly reports: readonly Report[];
  readonly outdatedReports: readonly string[];
  /** The mutants of each run, in the text that it saw. */
  readonly byText: readonly MutantsOnText[];
  /** What became of each report's survivors. `isExcluded` tells those that are not shown. */
  entries(isExcluded: (mutant: Mutant) => boolean, reason: SetAsideReason): AccountEntry[];
}

/** Computed from a file's saved text, and reused while the user types. */
export type PreparedMutants = (today: SourceText) => FileMutants;

export class MutantSources {
  private readonly described: Memo<DescribedMutants>;
  private readonly prepared: Memo<Promise<PreparedMutants>>;

  constructor(
    private readonly placement: Placement,
    private readonly kept: KeptResults | null,
    previous: MutantSources | undefined,
  ) {
    this.described = new Memo(previous?.described);
    this.prepared = new Memo(previous?.prepared);
  }

  /** The same promise comes back until something that it rests on changes. Null for a file without mutants. */
  of(file: string, today: SourceText): Promise<PreparedMutants> | null {
    const { index, surroundings } = this.placement;
    const batches = this.kept?.byFile.get(file);
    const all = index.mutation.get(file) ?? [];
    if (all.length === 0 && batches === undefined) return null;
    const inStore = batches === undefined || surroundings.oneRun ? [] : all.filter((one) => isInStore(one, batches));
    const mentions = all
      .filter((one) => !inStore.includes(one))
      .map((one) => ({ described: index.mutatedText(one, file, today) ?? { text: today, certain: false }, ...one }));
    const described = this.described.get(
      file,
      keyOfMentions(mentions),
      () => new DescribedMutants(file, mentions, index.order),
    );
    const saved = surroundings.files.saved(file)?.text ?? today;
    const inputs = [described, saved, batches, batches && this.kept?.suite, ...inStore.map(({ placed }) => placed)];
    const key = [...inputs, ...killerTexts(described, this.placement)];
    return this.prepared.get(file, key, () => this.prepare(file, saved, described, batches, inStore));
  }

  forgetInherited(): void {
    for (const memo of [this.described, this.prepared]) memo.forgetInherited();
  }

  private async prepare(
    file: string,
    saved: SourceText,
    described: DescribedMutants,
    batches: readonly ResultBatch[] | undefined,
    inStore: readonly MutationMention[],
  ): Promise<PreparedMutants> {
    const deleted = await described.inDeletedFunctions(saved, this.placement.surroundings.syntax);
    const stored = batches && (await this.storedMutants(file, saved, batches, described.reports));
    const lostKills = await killsByLostTests(described, this.placement);
    return (today) => {
      const placed = described.place(today, deleted);
      const dated = (mutant: PlacedMutant): PlacedMutant =>
        mutant.status === 'killed' && lostKills.has(mutant.id)
          ? mutant.withVerdictOf({ status: 'killed', verdict: lostKills.get(mutant.id) })
          : mutant;
      const reported = lostKills.size === 0 ? placed.mutants : placed.mutants.map(dated);
      const { mutants, isOutdated } = stored?.place(reported, today) ?? {
        mutants: reported,
        isOutdated: lostKills.size > 0,
      };
      const storedReports = inStore.map((mention) => mention.placed.report);
      return {
        mutants,
        reports: [
          ...described.reports,
          ...storedReports.filter((own) => mutants.some(({ report }) => report === own.path)),
        ],
        outdatedReports: [...placed.outdatedReports.map((own) => own.path), ...(isOutdated ? [resultsFolder] : [])],
        byText: [...described.batches, ...(stored?.listed ?? [])],
        entries: (isExcluded, reason) => [
          ...described.entries(mutants, isExcluded, reason),
          ...inStore.flatMap(({ placed: { report }, data }): AccountEntry[] => {
            const { what, count } = newsOf(data);
            const excluded = mutants.filter(
              (one) => isUndetected(one) && one.report === report.path && isExcluded(one),
            );
            // The store answers for the rest: each is a finding, has been tested again, or has gone with its code.
            return [
              { report, what, path: file, fate: reason, count: excluded.length },
              { report, what, path: file, fate: 'counted', count: count - excluded.length },
            ];
          }),
        ],
      };
    };
  }

  private async storedMutants(
    file: string,
    text: SourceText,
    batches: readonly ResultBatch[],
    reports: readonly Report[],
  ): Promise<StoredMutants> {
    const { syntax, history, oneRun } = this.placement.surroundings;
    const known = batches.find(({ version }) => version.text.text === text.text)?.version;
    const units = known?.units ?? (await syntax.digests(file, text)).units;
    const sawTodaysTests = (report: Report): boolean => {
      const changes = history.revisionOf(report)?.changes;
      const differing = changes && [...changes.texts.keys(), ...changes.added, ...changes.deleted];
      return differing?.some((one) => belongsToTests(one) || one === file || settingsFamilyOf(one)) === false;
    };
    // Reports that are named on the command line are all that is judged, so the store adds no mutant to them.
    const counting = oneRun ? batches.map((batch) => ({ ...batch, listing: null })) : batches;
    const { suite } = this.kept as KeptResults;
    return new StoredMutants({ file, text, units }, counting, suite, { reports, sawTodaysTests });
  }
}
