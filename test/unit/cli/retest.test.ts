import { existsSync, rmSync } from 'node:fs';
import { setTimeout as wait } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { retestFindings } from '../../../server/src/service/retest';
import { commitAll, edit, judged, unproven } from '../../support/cli';
import { openLive } from '../../support/live';
import { stryker } from '../../support/made-reports';
import { scratch, write } from '../../support/scratch';

const source = 'exports.a = (x) => x > 1;\nexports.b = (x) => x > 2;\nexports.c = (x) => x > 3;\n';
const head =
  "const test = require('node:test');\nconst { ok } = require('node:assert');\nconst shop = require('../src/a.js');\n";
const atLimits = (...names: string[]) =>
  head + names.map((name) => `test('${name}', () => ok(!shop.${name}(${'abc'.indexOf(name) + 1})));\n`).join('');

function project(tests: string, replacements = ['x >= 1', 'x >= 2', 'x >= 3'], status = 'Survived') {
  const mutants = replacements.map((code, at): [string, string, string] => [`x > ${at + 1}`, code, status]);
  const folder = scratch({
    'package.json': '{"scripts": {"test": "node --test"}}',
    'src/a.js': source,
    'src/untested.js': source,
    'test/a.test.js': tests,
    'reports/mutation.json': stryker({ 'src/a.js': [source, ...mutants] }),
  });
  const open = async () => (await judged(folder)).of('survivor');
  return { folder, open, lines: async () => (await open()).map(({ line }) => line) };
}

describe('unproven retest', () => {
  it.each([
    [['a', 'b', 'c'], undefined, 0, []],
    [['a', 'c'], undefined, 1, [2]],
    [['a'], ['x >= 1', 'x >= 2', 'x >= )'], 2, [2]],
  ])('with tests of %j and no mutation tool', async (names, replacements, status, left) => {
    const { folder, lines } = project(atLimits(...names), replacements);
    expect(await unproven(folder, 'retest', 'src')).toMatchObject({
      status,
      stdout: expect.stringContaining('src/a.js:3'),
    });
    expect(await lines()).toEqual(left);
  });

  it('names the file of the killing test, and gives way to a newer report', async () => {
    const { folder, open, lines } = project(atLimits('a'));
    const [{ id }] = await open();
    const { status, stdout } = await unproven(folder, 'retest', id, '--format', 'json');
    expect({ status, ...JSON.parse(stdout) }).toMatchObject({
      status: 0,
      version: 1,
      mutants: [{ id, outcome: 'killed', file: 'src/a.js', line: 1, testFiles: ['test/a.test.js'] }],
      others: [],
    });
    expect(await lines()).toEqual([2, 3]);
    expect((await unproven(folder, 'retest', id.slice(0, 6))).stdout).toContain('A test now fails');
    // A file's time may lag the clock by a tick.
    await wait(50);
    write(folder, { 'reports/mutation.json': stryker({ 'src/a.js': [source, ['x > 1', 'x >= 1', 'Survived']] }) });
    expect(await lines()).toEqual([1]);
  });

  it('keeps to the changed lines', async () => {
    const { folder, lines } = project(atLimits('a', 'b', 'c'));
    edit(folder, 'src/a.js', (text) => text.replace('> 2', '> 9'));
    commitAll(folder, 60);
    expect((await unproven(folder, 'retest', '--changed', 'nowhere')).status).toBe(2);
    write(folder, { 'src/a.js': source });
    expect([(await unproven(folder, 'retest', '--changed', 'main')).status, await lines()]).toEqual([0, [1, 3]]);
  });

  it('succeeds on a file without survivors, but not on one that was never mutated', async () => {
    const { folder } = project(head, undefined, 'Killed');
    expect(await unproven(folder, 'retest', 'src/a.js')).toMatchObject({
      status: 0,
      stdout: 'There is no open mutant to re-test.\n',
    });
    for (const path of ['src/untested.js', 'src/missing.js'])
      expect((await unproven(folder, 'retest', path)).status).toBe(2);
  });

  it('names a test that fails without any mutant, and takes its failure for no kill', async () => {
    const { folder, lines } = project(`${head}test('adds', () => ok(shop.a(0)));\n`);
    expect(await unproven(folder, 'retest')).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(
        /3 without a verdict\. The tests fail without any fault.*adds failed[^]*yourself:\n {2}npm test/,
      ),
    });
    expect(await lines()).toEqual([1, 2, 3]);
  });
});

describe('requests in an open folder', () => {
  async function firstRequestRunning() {
    const signs = scratch({ hold: '' });
    const waits = `test('waits', async () => {
  require('fs').writeFileSync(${JSON.stringify(`${signs}/began`)}, '');
  while (require('fs').existsSync(${JSON.stringify(`${signs}/hold`)})) await new Promise((end) => setTimeout(end, 10));
});\n`;
    const { folder } = project(atLimits('a') + waits);
    const { live } = await openLive(folder);
    const opened = await live.judge();
    const findings = opened.verdict.findings.filter(({ kind }) => kind === 'survivor');
    const ask = (...lines: number[]) => {
      const cancellation = new AbortController();
      const asked = lines.map((line) => findings[line - 1]);
      const report = retestFindings(opened, asked, { signal: cancellation.signal });
      return { cancellation, mutants: report.then(({ mutants }) => mutants) };
    };
    const first = ask(1);
    await expect.poll(() => existsSync(`${signs}/began`), { timeout: 20_000 }).toBe(true);
    return { folder, ask, first, release: () => rmSync(`${signs}/hold`) };
  }

  it('take turns, and cancelling one leaves the others', async () => {
    const { ask, first, release } = await firstRequestRunning();
    const later = [ask(1, 2), ask(3)];
    first.cancellation.abort();
    expect(await first.mutants).toMatchObject([{ outcome: 'not-run', message: 'The re-test was cancelled.' }]);
    release();
    expect(await Promise.all(later.map(({ mutants }) => mutants))).toMatchObject([
      [{ outcome: 'killed' }, { outcome: 'survived' }],
      [{ outcome: 'survived' }],
    ]);
  });

  it('have no verdict when a test is saved meanwhile', async () => {
    const { folder, first, release } = await firstRequestRunning();
    write(folder, { 'test/a.test.js': head });
    release();
    expect(await first.mutants).toMatchObject([
      { outcome: 'not-run', message: expect.stringContaining('changed while') },
    ]);
    expect((await judged(folder)).of('survivor')).toHaveLength(3);
  });
});
