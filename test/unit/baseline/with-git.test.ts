import { describe, expect, it } from 'vitest';
import { commitAll, git, unproven } from '../../support/cli';
import { junit } from '../../support/made-reports';
import { write } from '../../support/scratch';
import { after, entries, run, source, survives, surviving, withBaseline } from './project';

describe('with --changed, the gate', () => {
  const fee = source({ fee: [10, 20], tax: [30, 40] });
  const start = (more = {}) => withBaseline({ ...run({ 'src/fee.ts': fee }, surviving(10, 30)), ...more });

  it('fails outside the changed lines, as when a killing test is deleted', async () => {
    const folder = await start({ '.gitignore': 'reports' });
    commitAll(folder, 20);
    expect(await after(folder, {}, '--changed', 'main')).toEqual([0]);
    const worse = run({ 'src/fee.ts': fee }, surviving(10, 30, 40));
    expect(await after(folder, worse, '--changed', 'main')).toEqual([1, 'src/fee.ts:9']);
  });

  it('leaves a file that was not mutation-tested to the rules without a baseline', async () => {
    const other = source({ other: [50] });
    const folder = await start({ 'src/other.ts': other, '.gitignore': 'reports' });
    commitAll(folder, 20);
    const wider = run({ 'src/fee.ts': fee, 'src/other.ts': other }, surviving(10, 30, 50));
    expect(await after(folder, wider)).toEqual([1, 'src/other.ts:2']);
    expect(await after(folder, {}, '--changed', 'main')).toEqual([0]);
    expect(await after(folder, { 'unproven.toml': '[mutation_floors]\n"." = 20' })).toEqual([0]);
  });

  it('fails a test that starts to skip on unchanged lines', async () => {
    const results = (other) => ({ 'junit.xml': junit('test/a.test.ts', { old: 'skipped', other, third: 'passed' }) });
    const folder = await withBaseline({
      'test/a.test.ts': `it.skip('old', () => {});\nit('other', () => {});\nit('third', () => {});\n`,
      ...results('passed'),
      '.gitignore': 'junit.xml',
    });
    commitAll(folder, 20);
    expect(await after(folder, results('skipped'), '--changed', 'main')).toEqual([1, 'test/a.test.ts:2']);
  });
});

describe.each([
  ['baseline', '--write'],
  ['check', '--fix'],
])('unproven %s %s', (...command) => {
  const methods = (...limits: number[]) =>
    `export class Fees {\n${limits.map((limit) => `  at${limit}(total) {\n    if (total > ${limit}) return 1;\n  }\n`).join('')}}\n`;
  it.each([
    ['neighbouring functions', { 'src/a.ts': source({ a: [10], b: [20], c: [30] }) }],
    ['methods of one class', { 'src/a.ts': methods(10, 20, 30) }],
    ['neighbouring files', { 'src/a.ts': source({ a: [10] }), 'src/b.ts': source({ b: [20], c: [30] }) }],
  ])('lets two branches that kill the survivors of %s merge', async (_, files) => {
    const folder = await withBaseline({ ...run(files, surviving(10, 20, 30)), '.gitignore': 'reports' });
    commitAll(folder);
    for (const [branch, left] of Object.entries({ one: [20, 30], two: [10, 30] })) {
      git(folder, ['checkout', '--quiet', '-b', branch, 'main']);
      write(folder, run(files, surviving(...left)));
      await unproven(folder, ...command);
      expect(entries(folder)).toEqual(survives(...left));
      commitAll(folder);
    }
    git(folder, ['merge', '--quiet', '--no-edit', 'one']);
    expect(entries(folder)).toEqual(survives(30));
    expect(await after(folder, run(files, surviving(30)))).toEqual([0]);
  });
});
