import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyEdits } from '../../../server/src/base/edit';
import { SourceText } from '../../../server/src/base/source-text';
import { hoverAt } from '../../../server/src/present/hover/hover';
import { marksOf } from '../../../server/src/present/marks';
import { defaultSettings } from '../../../server/src/lsp/settings';
import { faultAt, faultSite } from '../../../server/src/reviews/faults/fault-site';
import { edit, judged, read, unproven } from '../../support/cli';
import { openLive } from '../../support/live';
import { countingRuns, project, tryFault } from './project';

const frozen = readFileSync(join(import.meta.dirname, '../reviews/frozen/faults.toml'), 'utf8');
const save = ['--save', '--reason', 'Large orders would pay for shipping.'];
const lcov = 'SF:src/fee.js\nDA:1,1\nend_of_record\n';
const saved = (faults = frozen) => project({ 'faults.toml': faults, 'lcov.info': lcov });

test('a saved fault is written as the frozen sample is, once, and only with a verdict', async () => {
  const folder = project();
  expect([(await tryFault(folder, '> >', ...save)).status, existsSync(join(folder, 'faults.toml'))]).toEqual([
    2,
    false,
  ]);
  expect((await tryFault(folder, 'total < 50', ...save)).status).toBe(0);
  expect((await tryFault(folder, 'total < 50', ...save)).stdout).toContain('saved already');
  expect(read(folder, 'faults.toml')).toBe(frozen);
});

test('saving keeps every other byte, and a new list goes beside the ledger', async () => {
  const before = `\ufeff${frozen}# Mine.`.replaceAll('\n', '\r\n');
  const folder = saved(before);
  await tryFault(folder, '!"\\\\"', ...save);
  expect(read(folder, 'faults.toml').startsWith(`${before}\r\n\r\n[[fault]]\r\n`)).toBe(true);
  expect((await unproven(folder, 'try', '--saved')).stdout).toContain('notice 2 of 2');

  const other = project({ 'equivalent-mutants.toml': '', 'tests/other.js': '' });
  expect((await tryFault(other, 'total < 50', ...save)).stdout).toContain('Saved the fault in faults.toml.');
});

test('a fault that is no longer noticed is a survivor, until a replay shows it noticed', async () => {
  const folder = saved();
  const statuses = async () => [(await unproven(folder, 'try', '--saved')).status, (await judged(folder)).status];
  expect(await statuses()).toEqual([0, 0]);
  edit(folder, 'check.js', (text) => text.replace('free(90)', 'free'));
  expect(await statuses()).toEqual([1, 1]);
  const [survivor] = (await judged(folder)).of('survivor');
  expect(survivor).toMatchObject({
    file: 'src/fee.js',
    line: 1,
    fails: true,
    message: expect.stringContaining('total < 50'),
  });
  expect((await unproven(folder, 'explain')).stdout).toContain('total < 50');
  edit(folder, 'check.js', (text) => text.replace('free', 'free(90)'));
  expect([(await unproven(folder, 'retest', survivor.id)).status, (await judged(folder)).status]).toEqual([0, 0]);
});

test('a replay in which the tests break on the way has no verdict', async () => {
  const second = frozen.slice(frozen.indexOf('\n[[')).replace('total < 50', 'total > 51');
  const breaks = `${countingRuns()}if (run > 4) process.exit(1);\n`;
  const result = await unproven(project({ 'faults.toml': frozen + second }, breaks), 'try', '--saved');
  expect(result).toMatchObject({ status: 2, stdout: expect.stringContaining('now fail without the fault too') });
});

test('the baseline can tolerate a surviving fault', async () => {
  const folder = saved(frozen.replace('total < 50', 'total > 51'));
  await unproven(folder, 'try', '--saved');
  expect((await judged(folder)).status).toBe(1);
  await unproven(folder, 'baseline', '--write');
  expect((await judged(folder)).status).toBe(0);
});

test.for([
  ['whose text is gone', frozen.replace('total > 50', 'total > 49'), 'does not occur'],
  ['whose text occurs twice', frozen.replace('total > 50', 'total'), 'occurs 2 times'],
  ['whose file is gone', frozen.replace('fee.js', 'old.js'), 'src/old.js'],
  ['with a misspelt key', frozen.replace('reason', 'reasn'), 'Did you mean `reason`'],
])('a fault %s is a faulty review, and never a pass', async ([, faults, words]) => {
  const folder = saved(faults);
  const { status, of } = await judged(folder);
  expect([status, of('review')]).toMatchObject([1, [{ file: 'faults.toml', message: expect.stringContaining(words) }]]);
  expect(await unproven(folder, 'try', '--saved')).toMatchObject({ status: 2, stdout: expect.stringContaining(words) });
});

test("a later version is not used, and another tool's file of that name is let be", async () => {
  const later = saved(frozen.replace('version = 1', 'version = 2'));
  expect([(await judged(later)).status, (await unproven(later, 'try', '--saved')).status]).toEqual([2, 2]);
  const namesake = saved('[[fault]]\nlatency = 30\n');
  expect([(await judged(namesake)).status, (await unproven(namesake, 'try', '--saved')).status]).toEqual([0, 2]);
  expect((await tryFault(namesake, 'total < 50', ...save)).stderr).toContain('something other than saved faults');
});

test('a saved fault has a mark and a hover, with its reason as text', async () => {
  const folder = saved(frozen.replace('Large', '[Large](x)'));
  await unproven(folder, 'try', '--saved');
  const view = await (await openLive(folder)).live.view('src/fee.js');
  expect(marksOf(view, defaultSettings)).toMatchObject([{ kind: 'fault', span: { start: { line: 1, column: 27 } } }]);
  const { markdown } = await hoverAt(view, { line: 1, column: 30 }, defaultSettings, { action: null, place: () => '' });
  expect(markdown).toMatch(/Saved fault.*Noticed just now[^]*\+ .*total < 50[^]*> \\\[Large/);
});

test('the fault for any selection makes exactly that edit', () => {
  const lines = fc.array(fc.constantFrom('a', ' a b', 'aa', ''), { minLength: 1, maxLength: 6 });
  fc.assert(
    fc.property(lines, fc.constantFrom('\n', '\r\n'), fc.nat(), fc.nat(), (own, eol, from, length) => {
      const text = new SourceText(`${own.join(eol)}${eol}a`);
      const at = (offset: number) => text.offsetAt(text.positionAt(offset));
      const start = at(from % text.text.length);
      const range = { start, end: at(start + 1 + (length % 4)) };
      fc.pre(range.end > start);
      const site = faultSite(faultAt('a.js', text, range, 'X'), text);
      expect(applyEdits(text.text, [site as never])).toBe(applyEdits(text.text, [{ ...range, text: 'X' }]));
    }),
  );
});
