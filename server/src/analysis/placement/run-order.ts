import type { Report } from '../../model/report';

/** What the times of two reports say about them. Reports named together are a set, in which times say nothing. */
export class RunOrder {
  /** `window` is in milliseconds. */
  constructor(
    private readonly window: number,
    readonly isSet: boolean,
  ) {}

  /** Whether `newer` is known to have been written more than `margin` milliseconds after `older`. */
  follows(newer: Report, older: Report, margin = 0): boolean {
    return !this.isSet && !newer.futureDated && newer.writtenAt - older.writtenAt > margin;
  }

  /** Whether `newer` belongs to a later run than `older`. */
  replaces(newer: Report, older: Report): boolean {
    return this.follows(newer, older, this.window);
  }

  inOneRun(one: Report, other: Report): boolean {
    return this.isSet || Math.abs(one.writtenAt - other.writtenAt) <= this.window;
  }

  /** A set goes by path, so that nothing which follows from this order depends on a time. */
  newestFirst<Item extends { readonly report: Report }>(items: readonly Item[]): Item[] {
    return this.isSet ? [...items] : items.toSorted((a, b) => b.report.writtenAt - a.report.writtenAt);
  }
}
