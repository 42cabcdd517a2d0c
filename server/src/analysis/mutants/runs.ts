import { groupBy, sum } from '../../base/collections';
import { count } from '../../base/words';
import type { MutationFacts } from '../../model/facts';
import type { Report } from '../../model/report';
import type { PlacedReport } from '../placement/placed-report';
import type { RunOrder } from '../placement/run-order';
import { judgeTimeouts, outcomesOf } from './timeouts';

/** Reports written within this many milliseconds of each other count as equally new. */
export const tie = 1000;

/** Judges the reports of each mutation run together. Returns why some prove nothing, and warnings about others. */
export function judgeRuns(
  reports: readonly PlacedReport<MutationFacts>[],
  order: RunOrder,
): { readonly worthless: ReadonlyMap<Report, string>; readonly warnings: readonly string[] } {
  const timeouts = judgeTimeouts(reports, order);
  const worthless = new Map(timeouts.worthless);
  // mutmut lists a file's mutants before it tests any. A run that left the file out tests others after that.
  for (const alike of groupBy(order.newestFirst(reports), (placed) => outcomesOf(placed).origin).values()) {
    const tested = alike.find((placed) => outcomesOf(placed).pending < outcomesOf(placed).total);
    const unstarted = alike.filter((placed) => {
      const { pending, total } = outcomesOf(placed);
      const isLatest = tested === undefined || order.follows(placed.report, tested.report, tie);
      return placed.facts.partial === null && total > 0 && pending === total && isLatest;
    });
    const waiting = count(
      sum(unstarted, (placed) => outcomesOf(placed).total),
      'mutant',
    );
    if (unstarted[0] !== undefined)
      worthless.set(unstarted[0].report, `0 of ${waiting} tested: the run is still going or was interrupted.`);
  }
  return { worthless, warnings: timeouts.warnings };
}
