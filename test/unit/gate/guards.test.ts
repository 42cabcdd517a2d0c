// The quick tests that notice the faults in test/faults.toml.
import { expect, it } from 'vitest';
import { judged } from '../../support/cli';
import { lcov, stryker } from '../../support/made-reports';
import { scratch } from '../../support/scratch';

const code = 'const low = a > 1;\n';
const statusOf = async (files: Record<string, string>) =>
  (await judged(scratch({ 'src/a.ts': code, ...files }))).status;

it('a report that is cut short keeps the gate from judging', async () => {
  const whole = { 'lcov.info': lcov({ 'src/a.ts': [1] }) };
  expect([await statusOf(whole), await statusOf({ ...whole, 'junit.xml': '<testsuite><testcase' })]).toEqual([0, 2]);
});

it('a survivor fails the gate', async () => {
  const report = (status: string) => ({
    'reports/mutation/mutation.json': stryker({ 'src/a.ts': [code, ['a > 1', 'a >= 1', status] as never] }),
  });
  expect([await statusOf(report('Killed')), await statusOf(report('Survived'))]).toEqual([0, 1]);
});

it('coverage under its floor fails the gate', async () => {
  const measured = (hits: number) => ({
    'unproven.toml': '[floors]\nsrc = 80',
    'lcov.info': lcov({ 'src/a.ts': [hits] }),
  });
  expect([await statusOf(measured(1)), await statusOf(measured(0))]).toEqual([0, 1]);
});
