import { append } from '../base/collections';
import { type Range, SourceText } from '../base/source-text';
import { codeOf } from '../languages/tokens';
import type { Mutant } from '../model/finding';
import { CodeView } from './code-view';
import type { Ordinal } from './keys';
import type { PlaceKey, Places } from './ledger-places';
import { inTwinOrder } from '../model/findings';

/** The change that an entry names. Where the tool gives only a line, `description` stands for `replacement`. */
export interface RecordedChange {
  readonly tool: string;
  readonly mutator: string;
  readonly replacement: string | null;
  readonly description: string | null;
}

/** All that an entry says about its mutant. */
export interface MutantName extends PlaceKey, RecordedChange {
  readonly file: string;
  readonly candidate: Ordinal;
  /** Null unless the tool gives only a line. */
  readonly twin: Ordinal | null;
}

type RangedMutant = Mutant & { readonly range: Range };

/** One file's mutants, found by where they start. */
export class MutantIndex {
  private readonly byAnchor = new Map<number, RangedMutant[]>();

  constructor(
    private readonly file: string,
    private readonly places: Places,
    mutants: readonly Mutant[],
  ) {
    for (const mutant of mutants.filter(isPlaced)) {
      const anchor = places.anchorOf(mutant.range, mutant.replacement === null);
      append(this.byAnchor, anchor, mutant);
    }
  }

  /**
   * The mutants that make this change to this code at an anchor. Only a tool that gives no columns has several, and
   * they come in the order of its own names for them, which does not depend on the order of a report.
   */
  at(anchor: number, original: string | null, change: RecordedChange): RangedMutant[] {
    return (this.byAnchor.get(anchor) ?? [])
      .filter((mutant) => this.makes(mutant, change) && this.replaces(mutant, anchor, original))
      .sort(inTwinOrder);
  }

  private makes(mutant: Mutant, { tool, mutator, replacement, description }: RecordedChange): boolean {
    if (mutant.tool !== tool || mutant.mutator !== mutator) return false;
    const own = changeOf(this.file, mutant);
    if (own.replacement === null || replacement === null) {
      return own.replacement === replacement && own.description === description;
    }
    return codeOf(this.file, own.replacement) === codeOf(this.file, replacement);
  }

  private replaces({ range }: RangedMutant, anchor: number, original: string | null): boolean {
    if (original === null) return true;
    const { view } = this.places;
    return view.next(view.match(original, anchor) as number) === view.next(range.end);
  }
}

export function changeOf(file: string, { tool, mutator, replacement, description }: Mutant): RecordedChange {
  if (replacement === null) return { tool, mutator, replacement, description };
  // Stryker's replacement includes the comments that were attached to the node.
  const view = new CodeView(file, new SourceText(replacement));
  return { tool, mutator, replacement: view.spell({ start: 0, end: replacement.length }), description: null };
}

export function isPlaced(mutant: Mutant): mutant is RangedMutant {
  return mutant.range !== null;
}

export function isUndetected({ status }: Pick<Mutant, 'status'>): boolean {
  return status === 'survived' || status === 'uncovered';
}
