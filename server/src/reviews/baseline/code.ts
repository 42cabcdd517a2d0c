// A text cut into pieces of code, each with a hash. Baselines store these hashes, so the rules must not change.
import { countUpTo, remembered } from '../../base/collections';
import type { Range } from '../../base/source-text';
import type { Mutant } from '../../model/finding';
import { inTwinOrder } from '../../model/findings';

/** The consecutive pieces that belong to one declaration. */
export interface CodeSection {
  readonly name: string;
  readonly first: number;
  /** Exclusive. */
  end: number;
}

/** The pieces that a mutant spans, and a hash of what it changes in them. */
export interface Stretch {
  readonly line: number;
  readonly last: number;
  readonly change: number;
}

/**
 * A piece is a source line in `CodeLines` and a statement in `CodeStatements`. Both are called lines here, and count
 * from 0.
 */
export abstract class HashedCode {
  readonly hashes: number[] = [];
  /** Where each line's first token starts. */
  readonly starts: number[] = [];
  readonly sections: CodeSection[] = [{ name: '', first: 0, end: 0 }];
  private readonly turns = new WeakMap<readonly Mutant[], Map<Mutant, number>>();

  /** `others` are all of the file's mutants, since only their order tells some apart. */
  abstract stretchOf(mutant: Mutant, range: Range, others: readonly Mutant[]): Stretch;

  /** Whether a line is unlikely to be written twice, so that finding it elsewhere shows that it has moved. */
  abstract isDistinctive(line: number): boolean;

  /** The line that holds an offset, or else the last before it. */
  lineAt(offset: number): number {
    return Math.max(countUpTo(this.starts, offset) - 1, 0);
  }

  sectionOf(line: number): CodeSection {
    return this.sections.findLast(({ first }) => first <= line) as CodeSection;
  }

  /** One hash for `count` lines. */
  hashOf(first: number, count: number): number {
    const end = Math.min(first + count, this.hashes.length);
    let hash = seed;
    for (let line = first; line < end; line++) hash = mixed(hash, this.hashes[line] as number);
    return hash;
  }

  protected turnOf(mutant: Mutant, others: readonly Mutant[], placeOf: (mutant: Mutant) => number): number {
    return remembered(this.turns, others, () => turnsOf(others, placeOf)).get(mutant) ?? 0;
  }

  protected endSections(): void {
    const { sections, hashes } = this;
    for (const [index, section] of sections.entries()) section.end = sections[index + 1]?.first ?? hashes.length;
  }
}

/**
 * Numbers the mutants for which a tool gives only a line: from 0, among those with the same place, mutator and
 * description.
 */
function turnsOf(mutants: readonly Mutant[], placeOf: (mutant: Mutant) => number): Map<Mutant, number> {
  const [turns, seen] = [new Map<Mutant, number>(), new Map<string, number>()];
  for (const mutant of mutants.filter(({ replacement }) => replacement === null).sort(inTwinOrder)) {
    const alike = [placeOf(mutant), mutant.mutator, mutant.description].join('\n');
    turns.set(mutant, seen.get(alike) ?? 0);
    seen.set(alike, (seen.get(alike) ?? 0) + 1);
  }
  return turns;
}

export function hashOfText(text: string): number {
  return withText(seed, text, 0, text.length);
}

export function mixed(hash: number, value: number): number {
  const product = Math.imul(hash ^ value, 0x85ebca6b);
  return Math.imul(product ^ (product >>> 13), 0xc2b2ae35) ^ (product >>> 16);
}

export const seed = 0x811c9dc5 | 0;
const [carriageReturn, doubleQuote, singleQuote] = [13, 34, 39];

/**
 * FNV-1a. It skips CR and reads `'` as `"`, since git may convert a string's line endings and a formatter its quotes.
 */
export function withText(hash: number, text: string, start: number, end: number): number {
  let result = hash;
  for (let at = start; at < end; at++) {
    const unit = text.charCodeAt(at);
    if (unit !== carriageReturn) result = Math.imul(result ^ (unit === singleQuote ? doubleQuote : unit), 0x01000193);
  }
  return result;
}
