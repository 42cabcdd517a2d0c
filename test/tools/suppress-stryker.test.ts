import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFixture } from '../support/scratch';
import { findings, lendPackages, run, unproven } from './suppress-support';

test('after unproven mark, a run of Stryker ignores exactly the mutants that show as reviewed', () => {
  const folder = scratchFixture('shop');
  // Stryker 9 rewrites this file through an interface that our release of TypeScript no longer has.
  rmSync(join(folder, 'tsconfig.json'));
  const stryker = lendPackages(folder);
  const mutate = () => {
    expect(run(folder, process.execPath, [stryker, 'run', '--force'])).toMatchObject({ status: 0 });
    const { files } = JSON.parse(readFileSync(join(folder, 'reports/mutation/mutation.json'), 'utf8'));
    return Object.values<{ mutants: Record<string, string>[] }>(files).flatMap(({ mutants }) => mutants);
  };
  const before = mutate();
  const reason = 'no caller */ can tell them apart';
  const open = () => findings(folder).filter(({ kind, state }) => kind === 'survivor' && state === 'open');
  // Without --accept-collateral, only those marks go through that silence nothing else.
  const marked = open().filter(
    ({ id }) => unproven(folder, 'mark', id, '--reason', reason, '--in', 'tool').status === 0,
  );
  expect(marked.length).toBeGreaterThan(5);
  const left = open();

  const after = mutate();
  const ignored = after.filter(({ status }) => status === 'Ignored');
  expect(ignored.map(({ mutatorName }) => mutatorName).sort()).toEqual(
    marked.map(({ mutant }) => mutant!.mutator).sort(),
  );
  const killed = (mutants: typeof before) => mutants.filter(({ status }) => status === 'Killed').length;
  expect([after.length, killed(after)]).toEqual([before.length, killed(before)]);
  expect(open().map(({ id }) => id)).toEqual(left.map(({ id }) => id));
  expect(findings(folder).filter(({ kind }) => kind === 'review')).toEqual([]);
});
