import { expect, it, vi } from 'vitest';
import { hasReportExtension, hasReportName } from '../../../server/src/workspace/discovery/report-places';

vi.mock('../../../server/src/formats/registry', async (original) => {
  const { formats } = await original<typeof import('../../../server/src/formats/registry')>();
  return { formats: [...formats, { id: 'made-up', kind: 'tests', foundAs: /^run.*\.madeup$/ }] };
});

it('takes the name that a new format declares for a candidate, in a folder of reports and outside one', () => {
  for (const isCandidate of [hasReportName, hasReportExtension]) {
    expect(isCandidate('run-1.madeup')).toBe(true);
    expect(isCandidate('other.madeup')).toBe(false);
  }
});
