// A skip rests on little of its file: its own function, the imports and the definitions that its condition uses. Parsing
// only those gives the same constructs, at the same offsets, for a fraction of the work.
import { append, countUpTo, groupBy } from '../base/collections';
import type { Range } from '../base/source-text';

/** A declaration, or the last statements of a function, without which the rest still parses and means the same. */
export interface Piece extends Range {
  /** The class or function that it lies in. */
  readonly parent: Piece | null;
  /** What it is called in a test's id. */
  readonly title: string;
  /** The names that it defines, which a skip's condition could refer to. */
  readonly defines: readonly string[];
  readonly isTest: boolean;
  /** It may hold a construct, or change how one is read. */
  readonly isNeeded: boolean;
}

/** The statements of a function after the last needed one. They are parsed only if a condition calls the function. */
export function tailOf(parent: Piece, { start, end }: Range): Piece {
  return { start, end, parent, title: '', defines: parent.defines, isTest: false, isNeeded: false };
}

export const words = /[\w\u0080-\uffff]+/g;

/** The part of a text that is worth parsing. It starts with the needed pieces, and only grows. */
export class Excerpt {
  private readonly kept = new Set<Piece | null>([null]);
  private readonly members: ReadonlyMap<Piece | null, readonly Piece[]>;

  /** `pieces` are in the order of the source, a class before its members. */
  constructor(
    private readonly text: string,
    private readonly pieces: readonly Piece[],
  ) {
    this.members = groupBy(pieces, ({ parent }) => parent);
    const needed = pieces.filter(({ isNeeded }) => isNeeded);
    for (const piece of needed) this.keep(piece);
    this.keepTestOf(null);
    this.addNamesakes(new Set(needed.map(({ title }) => title)));
  }

  get ranges(): Range[] {
    const ranges: Range[] = [];
    let start = 0;
    for (const piece of this.pieces) {
      if (this.kept.has(piece) || piece.start < start) continue;
      if (piece.start > start) ranges.push({ start, end: piece.start });
      start = piece.end;
    }
    return [...ranges, { start, end: this.text.length }];
  }

  /**
   * Adds the pieces with these titles, since tests of the same title are numbered in their ids. True if any was added.
   */
  addNamesakes(titles: ReadonlySet<string>): boolean {
    const before = this.kept.size;
    for (const piece of this.pieces)
      if (piece.title !== '' && titles.has(piece.title) && this.kept.has(piece.parent)) this.keep(piece);
    return this.kept.size > before;
  }

  /** Adds the pieces that define these names, and those that they may use in turn. True if any was added. */
  addDefinitions(sought: ReadonlySet<string>): boolean {
    const before = this.kept.size;
    const missing = new Map<string, Piece[]>();
    for (const piece of this.pieces) for (const name of piece.defines) append(missing, name, piece);
    const names = new Set(sought);
    // Iterating over a `Set` also visits the names added during the loop.
    for (const name of names) {
      for (const piece of missing.get(name) ?? []) {
        if (this.kept.has(piece) || !this.kept.has(piece.parent)) continue;
        this.keep(piece);
        for (const word of this.text.slice(piece.start, piece.end).match(words) ?? []) names.add(word);
      }
    }
    return this.kept.size > before;
  }

  private keep(piece: Piece | null | undefined): void {
    if (piece === null || piece === undefined || this.kept.has(piece)) return;
    this.kept.add(piece);
    this.keep(piece.parent);
    this.keepTestOf(piece);
    // A class cannot be empty.
    const members = (this.members.get(piece) ?? []).filter(({ title }) => title !== '');
    if (!members.some((member) => member.isNeeded || this.kept.has(member))) this.keep(members[0]);
  }

  /** Keeps at least one test, since a skip on a class or a file is treated differently when that has no tests. */
  private keepTestOf(parent: Piece | null): void {
    const tests = this.testsIn(parent);
    if (!tests.some((test) => test.isNeeded || this.kept.has(test))) this.keep(tests[0]);
  }

  private testsIn(parent: Piece | null): Piece[] {
    return (this.members.get(parent) ?? []).flatMap((member) => (member.isTest ? member : this.testsIn(member)));
  }
}

/** The last of some ascending offsets that lies within a range, or -1. */
export function lastWithin(offsets: readonly number[], { start, end }: Range): number {
  const last = offsets[countUpTo(offsets, end - 1) - 1] ?? -1;
  return last >= start ? last : -1;
}
