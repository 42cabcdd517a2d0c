import { sum } from '../../base/collections';
import { count, excerpt } from '../../base/words';
import type { FileCoverage } from '../../model/facts';
import { ReportError } from '../format';

/**
 * Says so when a report's own totals count more missed lines than its records list, since the lost ones would look
 * clean. Tools differ too much in what else they count for any other difference to prove damage.
 */
export function lostMisses(subject: string, stated: number, listed: number): string | null {
  if (!(stated > listed)) return null;
  return `the totals of ${excerpt(subject, 200)} count ${count(stated, 'missed line')}, but its records list ${listed}`;
}

export interface Count {
  covered: number;
  total: number;
}

export function tally(records: Count, hits: number): void {
  records.total++;
  if (hits > 0) records.covered++;
}

/** The totals of a report that states none. */
export const unstated: Readonly<Count> = { covered: Number.NaN, total: Number.NaN };

/** A warning if our totals differ from those that the report states. */
export function differingTotals(stated: Count, files: readonly FileCoverage[]): string | undefined {
  const covered = sum(files, ({ totals }) => totals.covered);
  const total = sum(files, ({ totals }) => totals.total);
  if (Number.isNaN(stated.total - stated.covered) || (covered === stated.covered && total === stated.total))
    return undefined;
  return `Its own totals say that ${stated.covered} of ${stated.total} ran, but its records come to ${covered} of ${total}, which is the figure used.`;
}

/** For formats that give spans of lines, where a few bytes could otherwise ask for millions of records. */
export class SpanBudget {
  private left: number;

  constructor(reportBytes: number) {
    this.left = 2_000_000 + reportBytes;
  }

  spend(lines: number): void {
    this.left -= lines;
    if (this.left < 0) throw new ReportError('its blocks span more lines than the limit for a report of this size');
  }
}
