import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { applyEdits } from '../../../server/src/base/edit';
import { planReopenAll } from '../../../server/src/service/reopen';
import { judged as checked, unproven } from '../../support/cli';
import { openLive } from '../../support/live';
import { junit, stryker } from '../../support/made-reports';
import { scratch, write } from '../../support/scratch';

const names = ['a', 'b', 'c'];
const fields = (test: string) => [
  'component = "n/a"',
  `test = "x.test.ts::${test}"`,
  'reason = "It needs a real device."',
  'owner = "core"',
  'runs_for_real = "none"',
];
const tables = names.map((name) => `[[skip]]\n${fields(name).join('\n')}\n`).join('\n');
const inline = `skip = [${names.map((name) => `{ ${fields(name).join(', ')} }`).join(', ')}]\n`;

async function judged(list: string) {
  const folder = scratch({
    'x.test.ts': names.map((name) => `it('${name}', () => {});\n`).join(''),
    'junit.xml': junit('x.test.ts', { a: 'skipped', b: 'skipped', c: 'skipped', d: 'passed' }),
  });
  write(folder, { 'skip-allowlist.toml': list });
  const all = await (await openLive(folder)).live.judge();
  return { all, skips: all.verdict.findings.filter(({ kind }) => kind === 'skip') };
}

it.each([tables, inline].flatMap((list) => ['ab', 'bc', 'ac', 'abc'].map((chosen) => [chosen, list])))(
  'reopens %s and leaves the rest of the list whole (%#)',
  async (chosen, list) => {
    const { all, skips } = await judged(list);
    const plan = await planReopenAll(
      all,
      skips.filter((_, index) => chosen.includes(names[index])),
      [],
    );
    const after = await judged(applyEdits(list, plan.edits[0].edits));
    expect(after.all.verdict.problems).toEqual([]);
    expect(after.skips.map(({ state }) => state)).toEqual(
      names.map((name) => (chosen.includes(name) ? 'open' : 'reviewed')),
    );
  },
);

it('removes a shared entry once, and counts the others that it excused', async () => {
  const { all, skips } = await judged(`[[skip]]\n${fields('*').join('\n')}\n`);
  expect((await planReopenAll(all, skips.slice(0, 2), [])).summary).toBe(
    'Removed the review from skip-allowlist.toml: "a" at x.test.ts:1 and 1 more, and 1 other finding.',
  );
});

it('reopens a test that several constructs can skip with one request', async () => {
  const folder = scratch({
    'x.test.ts': "it('a', (context) => {\n  if (!gpu) context.skip();\n  if (!disk) context.skip();\n});\n",
    'junit.xml': junit('x.test.ts', { a: 'skipped', b: 'passed' }),
  });
  const [{ id }] = (await checked(folder)).of('skip');
  await unproven(folder, 'allow', id, '--reason', 'It needs a real device.', '--owner', 'a', '--runs-for-real', 'b');
  expect((await checked(folder)).status).toBe(0);
  await unproven(folder, 'reopen', id);
  expect(existsSync(join(folder, 'skip-allowlist.toml'))).toBe(false);
});

it('marks two mutants that make the same change with one request', async () => {
  const source = 'export const over = (a, b) => a > b;\n';
  const twin = ['a > b', 'a >= b', 'Survived'] as const;
  const report = stryker({ 'a.ts': [source, [...twin], [...twin], ['a > b', 'true', 'Survived']] });
  const folder = scratch({ 'a.ts': source, 'reports/mutation.json': report.replace('Equality', 'Conditional') });
  const { id } = (await checked(folder)).of('survivor').find(({ message }) => message.includes('>='));
  await unproven(folder, 'mark', id, '--in', 'ledger', '--reason', 'The two are never equal here.');
  const open = (await checked(folder)).of('survivor').filter(({ state }) => state === 'open');
  expect(open.map(({ message }) => message)).toEqual([expect.stringContaining('true')]);
});
