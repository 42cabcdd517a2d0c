import { formatFigure, formatPercent, percentOf } from '../analysis/gate/figures';
import type { FloorResult } from '../analysis/gate/floors';
import { groupBy } from '../base/collections';

/** Today's figure for each line that sets some of these floors. */
export function floorHints(floors: readonly FloorResult[]): { line: number; label: string; tooltip: string }[] {
  return [...groupBy(floors, ({ span }) => span?.end.line ?? 1)].map(([line, onLine]) => {
    const lowestFirst = onLine.toSorted(
      (a, b) => (a.figure === null ? -1 : percentOf(a.figure)) - (b.figure === null ? -1 : percentOf(b.figure)),
    );
    const each = lowestFirst.map(
      ({ label, figure, percent }) => `${label} ${figure === null ? 'not measured' : formatPercent(figure, percent)}`,
    );
    const [only] = onLine;
    const alone = only?.figure ? formatFigure(only.figure, only.percent) : 'not measured';
    return {
      line,
      label: `today ${onLine.length === 1 ? alone : `lowest of ${onLine.length}: ${each[0]}`}`,
      tooltip: each.slice(0, 40).join(', '),
    };
  });
}
