import { expect, it } from 'vitest';
import { retestNotice } from '../../../server/src/present/retest';

it('the notice of a re-test names a single mutant and its line, and counts several', () => {
  const mutant = { file: 'a.ts', line: 9, change: '`a > 1` becomes `a >= 1`', outcome: 'killed', message: 'Killed.' };
  const notice = (...mutants) => retestNotice({ mutants, others: [], warnings: [] } as never);
  expect(notice(mutant)).toBe('a.ts:9, `a > 1` becomes `a >= 1`. Killed.');
  expect(notice(mutant, mutant)).toBe('2 mutants: 2 killed, 0 still undetected.');
});
