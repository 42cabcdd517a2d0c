// What the stored batches of one file say about one version of it.
import { append, groupBy, onceForEach, remembered } from '../base/collections';
import type { Range } from '../base/source-text';
import { contains } from '../languages/nodes';
import type { MutantSite } from '../model/facts';
import type { FileVersion, KeptVerdict, Listing, Result, ResultBatch, Unit } from '../model/results';
import { changeKey } from './change-key';
import { type Dated, keptVerdict } from './due';
import { MovedCode, unitOf, unitsTouching } from './moved-code';
import type { Suite } from './suite';
import { inTwinOrder } from '../model/findings';

export interface StandingResult {
  readonly batch: ResultBatch;
  readonly result: Result;
  /** Mapped into the version that the results were requested for. */
  readonly site: MutantSite;
  readonly verdict: KeptVerdict;
}

/** The ranges for which a listing has all the mutants. */
export interface ListedCode {
  readonly batch: ResultBatch;
  readonly listing: Listing;
  readonly ranges: readonly Range[];
}

export class StandingResults {
  /** The mutants that the listings have in code which is the same in this version. */
  readonly listed: StandingResult[] = [];
  /** Verdicts on other mutants, which only a report can list. */
  readonly unlisted: StandingResult[] = [];
  /** The newest first. */
  readonly listedCode: ListedCode[] = [];
  private readonly listedUnits = new Set<Unit>();

  /** The batches come newest first. */
  constructor(
    readonly version: FileVersion,
    private readonly batches: readonly ResultBatch[],
    private readonly suite: Suite,
  ) {
    const verdicts = new Map<string | Result, Dated[]>();
    const found: (Omit<StandingResult, 'verdict'> & { key: string | Result; isListed: boolean })[] = [];
    const listedBy = new Map<string | Result, ResultBatch>();
    for (const batch of batches) {
      const moved = new MovedCode(batch.version, version);
      const newer = this.listedCode.flatMap(({ ranges }) => ranges);
      for (const result of batch.results) {
        const site = moved.site(result);
        if (site === null) continue;
        // Most files have one batch, in which nothing needs to be matched.
        const key =
          batches.length === 1
            ? result
            : changeKey(version.file, version.text, site, result, () => turnOf(result, batch));
        append(verdicts, key, { result, at: batch.at, pulledFrom: batch.pulledFrom });
        const isListed =
          batch.listing !== null &&
          (listedBy.get(key) ?? batch) === batch &&
          !newer.some((range) => contains(range, site.range));
        if (isListed) listedBy.set(key, batch);
        if (isListed || verdicts.get(key)?.length === 1) found.push({ batch, result, site, key, isListed });
      }
      this.addListing(batch, moved);
    }
    for (const { batch, result, site, key, isListed } of found) {
      if (!isListed && listedBy.has(key)) continue;
      const verdict = keptVerdict(version.file, verdicts.get(key) ?? [], suite);
      (isListed ? this.listed : this.unlisted).push({ batch, result, site, verdict });
    }
  }

  /** For each unit that has changed since it was listed, its last known mutants, positioned in the older version. */
  ofChangedUnits(): { readonly version: FileVersion; readonly results: readonly StandingResult[] }[] {
    const { version, batches, suite } = this;
    const listings = batches.filter(({ listing }) => listing !== null);
    const waiting = new Set(version.units.filter((unit) => !this.listedUnits.has(unit)));
    return [...new Set(listings.map((batch) => batch.version))].flatMap((older) => {
      const isNewest = older === listings[0]?.version;
      if (older.text.text === version.text.text || (waiting.size === 0 && !isNewest)) return [];
      const moved = new MovedCode(older, version);
      const heirs = new Map<Unit, Unit | null>();
      const results = new StandingResults(older, batches, suite).listed.filter(({ batch, site }) => {
        const unit = unitOf(older, site);
        // A mutant over several units is known only until the file is listed again.
        if (unit === undefined) return isNewest;
        if (moved.unit(unit) !== undefined) return isNewest && moved.site(site) === null;
        const heir = remembered(heirs, unit, () => heirOf(unit, older, version, waiting));
        return heir !== null && batch.listing?.replaces.includes(heir.digest) !== true;
      });
      for (const heir of heirs.values()) if (heir !== null) waiting.delete(heir);
      return results.length === 0 ? [] : { version: older, results };
    });
  }

  /** In a file that was once listed whole, the functions whose current code is in no listing. */
  get unlistedFunctions(): Unit[] {
    const wasWhole = this.batches.some(
      ({ listing, results, pulledFrom }) => listing?.ranges === null && results.length > 0 && pulledFrom === undefined,
    );
    return wasWhole ? this.version.units.filter((unit) => unit.isFunction && !this.listedUnits.has(unit)) : [];
  }

  private addListing(batch: ResultBatch, moved: MovedCode): void {
    const { listing } = batch;
    if (listing === null) return;
    const whole = { start: 0, end: batch.version.text.text.length };
    const ranges = (listing.ranges ?? [whole]).flatMap((range) => moved.ranges(range));
    this.listedCode.push({ batch, listing, ranges });
    for (const range of ranges) for (const unit of unitsTouching(this.version, range)) this.listedUnits.add(unit);
  }
}

/** The successor of an older unit: one with the same name and new code, or one with the same code under a new name. */
function heirOf(unit: Unit, older: FileVersion, today: FileVersion, among: ReadonlySet<Unit>): Unit | null {
  const has = ({ units }: FileVersion, name: string): boolean => units.some((one) => one.name === name);
  const back = new MovedCode(today, older);
  const isHeir = has(today, unit.name)
    ? (one: Unit): boolean => one.name === unit.name && one.isFunction === unit.isFunction && !back.unit(one)
    : ({ name, digest }: Unit): boolean => digest === unit.digest && !has(older, name);
  return [...among].find(isHeir) ?? null;
}

const likeness = ({ range, mutator, description }: Result): string => `${range.start} ${description ?? mutator}`;
const alikeIn = onceForEach(({ results }: ResultBatch) => groupBy(results, likeness));

/** The result's number among identical mutants, counted in the same way as `Mutant.twin`. */
function turnOf(result: Result, batch: ResultBatch): number {
  const alike = alikeIn(batch).get(likeness(result)) ?? [];
  return alike.toSorted(inTwinOrder).indexOf(result) + 1;
}
