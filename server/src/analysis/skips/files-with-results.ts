import type { Evidence } from '../../model/evidence';
import { isFileKey, type StandingReport } from './test-report';

/** A list of skip markers is no runner's report, since it never names the tests that ran. */
export function filesWithResults(reports: readonly StandingReport[]): Evidence['filesWithResults'] {
  const keys = reports.flatMap(({ results }) => (results.placed.facts.onlyMarkers ? [] : [...results.reached.keys()]));
  return keys.length > 0 && keys.every(isFileKey) ? new Set(keys) : null;
}
