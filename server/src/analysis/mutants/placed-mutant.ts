import { groupBy, remembered } from '../../base/collections';
import { stableHash } from '../../base/hash';
import type { Range, SourceText } from '../../base/source-text';
import { Anchors } from '../../locate/anchors';
import type { MutantSite, MutantStatus, ReportedMutant } from '../../model/facts';
import type { Mutant, NarrowEvidence } from '../../model/finding';
import type { KeptVerdict } from '../../model/results';
import { inTwinOrder } from '../../model/findings';

/** What all of one report's mutants of one file have in common. */
interface CommonTraits extends Pick<Mutant, 'tool' | 'report' | 'toolFolder' | 'file' | 'isOfChanges'> {
  /** The file's name when the report was written. */
  readonly reportedAs: string;
  readonly narrow: NarrowEvidence | null;
}

export interface MutantsOnText {
  readonly text: SourceText;
  readonly mutants: readonly PlacedMutant[];
}

/** One report's mutants of one file, in the text that it describes. */
export class MutantOrigin {
  private readonly ids: string[] = [];
  private anchors: Anchors | undefined;
  private earlierTwins: Uint32Array | undefined;
  private byLine: Map<number | null, ReportedMutant[]> | undefined;

  constructor(
    readonly common: CommonTraits,
    readonly text: SourceText,
    readonly mutants: readonly ReportedMutant[],
    readonly sites: readonly (MutantSite | null)[],
  ) {}

  /** Made from the code alone, and only on demand: most mutants are killed, and nobody asks for theirs. */
  idOf(index: number): string {
    this.ids[index] ??= stableHash(this.common.reportedAs, ...this.identity(index), String(this.twinsBefore(index)));
    return this.ids[index];
  }

  /** The mutant's number among those on its line that have the same description and no replacement code. */
  twinOf(index: number): Mutant['twin'] {
    const own = this.mutants[index] as ReportedMutant;
    if ((this.sites[index]?.replacement ?? null) !== null || own.line === null) return null;
    this.byLine ??= groupBy(this.mutants, ({ line }) => line);
    const twins = (this.byLine.get(own.line) ?? [])
      .filter(({ mutator, description }) => (description ?? mutator) === (own.description ?? own.mutator))
      .sort(inTwinOrder);
    return twins.length < 2 ? null : { number: twins.indexOf(own) + 1, of: twins.length };
  }

  private identity(index: number): string[] {
    const { mutator, name, line, description } = this.mutants[index] as ReportedMutant;
    const site = this.sites[index] ?? null;
    if (site === null) return [mutator, name ?? `${line} ${description}`];
    const anchors = (this.anchors ??= new Anchors(this.common.reportedAs, this.text));
    const { range, replacement } = site;
    if (replacement === null) return [mutator, anchors.place(range.start), description ?? ''];
    // Of a block only the first line counts, so that its id outlasts edits inside it.
    const firstLine = {
      start: range.start,
      end: Math.min(range.end, this.text.lineEnd(this.text.lineAt(range.start))),
    };
    return [mutator, anchors.place(range.start), anchors.code(this.text.slice(firstLine)), anchors.code(replacement)];
  }

  /** Tools that give only a line make mutants that nothing but their order tells apart. */
  private twinsBefore(index: number): number {
    if (this.earlierTwins === undefined) {
      this.earlierTwins = new Uint32Array(this.mutants.length);
      const byStart = new Map<number, number[]>();
      for (const [at, { mutator }] of this.mutants.entries()) {
        const site = this.sites[at];
        const start = site?.range.start ?? -1 - (this.mutants[at]?.line ?? 0);
        const neighbours = remembered(byStart, start, (): number[] => []);
        const twin = neighbours.findLast(
          (other) => this.mutants[other]?.mutator === mutator && this.areAlike(other, at),
        );
        if (twin !== undefined) this.earlierTwins[at] = (this.earlierTwins[twin] ?? 0) + 1;
        neighbours.push(at);
      }
    }
    return this.earlierTwins[index] ?? 0;
  }

  private areAlike(one: number, other: number): boolean {
    const [first, second] = [one, other].map((index) => this.sites[index]?.replacement?.replace(/\s+/g, ''));
    return first === second && this.identity(one).join('\n') === this.identity(other).join('\n');
  }
}

/** A mutant in today's text. It is small, as one is made for every mutant after each keystroke. Never spread one. */
export class PlacedMutant implements Mutant {
  constructor(
    private readonly origin: MutantOrigin,
    private readonly index: number,
    readonly status: MutantStatus,
    readonly range: Range | null,
    readonly outdated: boolean,
    readonly verdict?: KeptVerdict,
  ) {}

  movedTo(range: Range, changed: boolean): PlacedMutant {
    return new PlacedMutant(this.origin, this.index, this.status, range, this.outdated || changed, this.verdict);
  }

  withVerdictOf({ status, verdict }: Pick<Mutant, 'status' | 'verdict'>): PlacedMutant {
    return new PlacedMutant(this.origin, this.index, status, this.range, this.outdated, verdict);
  }

  get id(): string {
    return this.origin.idOf(this.index);
  }

  get original(): string | null {
    const site = this.origin.sites[this.index] ?? null;
    return site === null || site.replacement === null ? null : this.origin.text.slice(site.range);
  }

  get replacement(): string | null {
    return this.origin.sites[this.index]?.replacement ?? null;
  }

  get tool(): string {
    return this.origin.common.tool;
  }

  get file(): string | null {
    return this.origin.common.file;
  }

  get report(): string {
    return this.origin.common.report;
  }

  get toolFolder(): string {
    return this.origin.common.toolFolder;
  }

  get mutator(): string {
    return this.reported.mutator;
  }

  get description(): string | null {
    return this.reported.description;
  }

  get name(): string | null {
    return this.reported.name;
  }

  get twin(): Mutant['twin'] {
    return this.origin.twinOf(this.index);
  }

  get coveredBy(): ArrayLike<number> {
    return this.reported.coveredBy;
  }

  get killedBy(): number | undefined {
    return this.reported.killedBy;
  }

  get narrow(): NarrowEvidence | null {
    return this.origin.common.narrow;
  }

  get isOfChanges(): boolean {
    return this.origin.common.isOfChanges === true;
  }

  get atBase(): Mutant['atBase'] {
    return this.verdict?.atBase ?? this.reported.atBase;
  }

  get carried(): boolean {
    return this.reported.carried === true;
  }

  private get reported(): ReportedMutant {
    return this.origin.mutants[this.index] as ReportedMutant;
  }
}
