// A check of one package filters the root's result. An unresolved path is dropped only if it clearly belongs to another
// package.
import { onceForEach } from '../../base/collections';
import { isWithin } from '../../base/paths';
import type { PlacedReport } from './placed-report';

/** Whether a path that could not be placed, or a test that has none, may belong to the opened folder. */
export function mayBeInScope(placed: PlacedReport, path: string | null, scope: string): boolean {
  const candidates = (path === null ? undefined : unmatchedByPath(placed).get(path)?.candidates) ?? [];
  return candidates.length === 0 || candidates.some((file) => isWithin(scope, file));
}

export const unmatchedByPath = onceForEach(
  ({ resolution }: PlacedReport) => new Map(resolution.unmatched.map((entry) => [entry.path, entry])),
);
