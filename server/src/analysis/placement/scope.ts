// Checking one package narrows the root's result. What has no place is left out only where it is plainly another's.
import { onceForEach } from '../../base/collections';
import { isWithin, normalisePath } from '../../base/paths';
import type { PlacedReport } from './placed-report';

/** Whether a path that could not be placed, or a test that has none, may belong to the opened folder. */
export function mayBeInScope(placed: PlacedReport, path: string | null, scope: string): boolean {
  if (scope === '') return true;
  const candidates = (path === null ? undefined : unmatchedByPath(placed).get(path)?.candidates) ?? [];
  if (candidates.length > 0) return candidates.some((file) => isWithin(scope, file));
  if (isWithin(scope, placed.report.path) || path === null) return true;
  const spelled = `/${normalisePath(path)}`;
  if (spelled.includes(`/${scope}/`)) return true;
  // A report that spells out the opened folder for other files would have done so for this one.
  const resolved = [...placed.resolution.files];
  const here = resolved.find(([, file]) => isWithin(scope, file));
  return here === undefined ? resolved.length === 0 : !`/${normalisePath(here[0])}`.includes(`/${scope}/`);
}

export const unmatchedByPath = onceForEach(
  ({ resolution }: PlacedReport) => new Map(resolution.unmatched.map((entry) => [entry.path, entry])),
);
