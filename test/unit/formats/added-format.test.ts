import { expect, it, vi } from 'vitest';
import { judged } from '../../support/cli';
import { lcov, lines } from '../../support/made-reports';
import { scratch } from '../../support/scratch';

vi.mock('../../../server/src/formats/registry', async (original) => {
  const { formats } = await original<typeof import('../../../server/src/formats/registry')>();
  const reader = formats.find(({ id }) => id === 'lcov');
  return { formats: [{ ...reader, id: 'made-up', foundAs: /^run.*\.madeup$/ }, ...formats] };
});

it.each(['deep/run-1.madeup', 'reports/run-1.madeup'])(
  'finds %s by the name that its format declares',
  async (path) => {
    const report = lcov({ 'src/a.ts': [1, 0] });
    const result = await judged(scratch({ 'src/a.ts': lines(2), [path]: report, 'reports/other.madeup': report }));
    expect(result.statuses).toEqual({ [path]: 'ok' });
  },
);
