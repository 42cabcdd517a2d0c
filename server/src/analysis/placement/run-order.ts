import type { Report } from '../../model/report';

/**
 * Orders reports into runs by their times. Reports that the user named together (`isSet`) are one run, whatever their
 * times.
 */
export class RunOrder {
  /** `window` is in milliseconds. */
  constructor(
    private readonly window: number,
    readonly isSet: boolean,
    private readonly isCommitted?: (report: Report) => boolean,
  ) {}

  /** Whether `newer` is known to have been written more than `margin` milliseconds after `older`. */
  follows(newer: Report, older: Report, margin = 0): boolean {
    return !this.isSet && !newer.futureDated && newer.writtenAt - older.writtenAt > margin;
  }

  /** Whether `newer` belongs to a later run than `older`. */
  replaces(newer: Report, older: Report): boolean {
    const apart = this.areApart(newer, older);
    return apart !== false && this.follows(newer, older, apart === true ? 0 : this.window);
  }

  inOneRun(one: Report, other: Report): boolean {
    if (this.isSet || one.writtenAt === other.writtenAt) return true;
    if (one.writtenAt < other.writtenAt) return this.inOneRun(other, one);
    return !(this.areApart(one, other) ?? one.writtenAt - other.writtenAt > this.window);
  }

  /** A set stays in path order, so that no result depends on the reports' times. */
  newestFirst<Item extends { readonly report: Report }>(items: readonly Item[]): Item[] {
    return this.isSet ? [...items] : items.toSorted((a, b) => b.report.writtenAt - a.report.writtenAt);
  }

  /** Whether two reports are known to come from different states of the project. Null where only their times can tell. */
  private areApart(newer: Report, older: Report): boolean | null {
    if (newer.kind !== older.kind) return null;
    const [late, early] = [newer.stamp?.local, older.stamp?.local];
    const isEitherOutdated = newer.stamp?.isOutdated === true || older.stamp?.isOutdated === true;
    if (late && early) return late.run !== early.run && isEitherOutdated;
    // Coverage that was measured by hand on the very same tree adds to a run's, as that of end-to-end tests does.
    if (late) return newer.kind !== 'coverage' || older.writtenAt < late.treeSince || null;
    if (early) return isEitherOutdated || null;
    return this.isCommitted?.(newer) !== this.isCommitted?.(older) || null;
  }
}
