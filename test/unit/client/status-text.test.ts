import { describe, expect, it } from 'vitest';
import { statusText } from '../../../client/src/status/status-text';

const clean = {
  verdict: 'holds',
  counts: { survivors: 0, uncovered: 0, skips: 0 },
  notes: [],
  changedSince: null,
  tooltip: '',
};
const ready = { loading: false, marks: true };

describe('the status item', () => {
  it('gives the counts that are not zero, and the verdict in words', () => {
    const status = { ...clean, verdict: 'fails', counts: { survivors: 1200, uncovered: 0, skips: 1 } };
    expect(statusText(status, ready)).toEqual({
      text: '$(error) Unproven: fails · 1,200 survivors, 1 skip',
      label: 'Unproven: the gate fails; 1,200 survivors, 1 skip',
    });
  });

  it('does not let a file without data pass for a clean one', () => {
    expect(statusText({ ...clean, notes: ['no coverage data'] }, ready).text).toBe(
      '$(pass) Unproven: holds · no coverage data',
    );
  });

  it('gives no verdict while reports are being read', () => {
    expect(statusText(clean, { ...ready, loading: true }).text).toBe('$(loading~spin) Unproven: reading reports');
  });

  it('says what is hidden', () => {
    expect(statusText({ ...clean, changedSince: 'main' }, { ...ready, marks: false }).text).toBe(
      '$(pass) Unproven: holds · changed since main · marks off',
    );
  });

  it('draws no icon that a ref names', () => {
    expect(statusText({ ...clean, changedSince: '$(check)' }, ready).text.match(/\$\(/g)).toHaveLength(1);
  });
});
