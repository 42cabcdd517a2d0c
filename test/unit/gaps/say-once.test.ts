import { describe, expect, it } from 'vitest';
import { commitAll, edit, judged, unproven } from '../../support/cli';
import { openLive } from '../../support/live';
import { junit, lcov, lines, stryker } from '../../support/made-reports';
import { scratch, scratchFixture } from '../../support/scratch';

const output = async (folder: string, ...args: string[]) => (await unproven(folder, ...args)).stdout;
const labels = (rows) => rows.map(({ label }) => label);

describe('a thing is said once', () => {
  it('for the rows of one skip construct, while JSON keeps each', async () => {
    const folder = scratch({
      'a.test.ts':
        "describe.skip('db', () => {\n  it('a', () => {});\n  it('b', () => {});\n});\nit.skip('c', () => {});\nit('d', () => { expect(d); check(); });\n",
      'junit.xml': junit('a.test.ts', { 'db > a': 'skipped', 'db > b': 'skipped', c: 'skipped', d: 'passed' }),
    });
    expect((await judged(folder)).of('skip')).toHaveLength(3);
    const text = await output(folder, 'check');
    expect(text.match(/ {2}skip {2}/g)).toHaveLength(2);
    expect(text).toContain('`describe.skip` kept 2 tests (db > a, db > b) from running.');
    expect((await output(folder, 'check', '--format', 'github')).match(/^::error/gm)).toHaveLength(2);
    const { rows } = await openLive(folder);
    expect(labels(await rows(['a.test.ts']))).toEqual(['2 × db', 'c']);
  });

  const oneWay = (line: number) => [`BRDA:${line},0,0,1`, `BRDA:${line},0,1,0`];
  it.each([
    ['if (a) {\n  // Why.\n  b();\n}\n', ['DA:1,1', 'DA:3,0', ...oneWay(1)], 1],
    ['if (a) return;\nb();\n', ['DA:1,1', 'DA:2,0', ...oneWay(1)], 1],
    ['if (a) {\n  return b ? 1 : 2;\n}\nc();\n', ['DA:2,1', 'DA:4,0', ...oneWay(2)], 2],
    ['if (a && b) {\n  c();\n}\n', ['DA:1,1', 'DA:2,0', ...oneWay(1), 'BRDA:1,1,0,1', 'BRDA:1,1,1,0'], 2],
  ])('for a branch only when its missed side is the run below: %j', async (source, records, amount) => {
    const folder = scratch({ 'a.ts': source, 'lcov.info': lcov({ 'a.ts': records }) });
    expect(await (await openLive(folder)).rows(['a.ts'])).toHaveLength(amount);
    expect(await output(folder, 'check')).toContain('1 uncovered line, 1 partial branch');
    expect((await judged(folder)).findings).toHaveLength(2);
  });

  it('for a survivor that coverage shows no test to reach', async () => {
    const source = 'ran(a > 1);\nnever(\n  b > 2,\n);\n';
    const folder = scratch({
      'a.ts': source,
      'lcov.info': lcov({ 'a.ts': [1, 0] }),
      'reports/m.json': stryker({ 'a.ts': [source, ['a > 1', 'a >= 1', 'Survived'], ['b > 2', 'b >= 2', 'Survived']] }),
    });
    expect((await judged(folder)).of('survivor')).toHaveLength(2);
    const { hover } = await openLive(folder);
    const texts = [
      await output(folder, 'explain', '--kind', 'survivor'),
      (await hover('a.ts', 'a > 1')) + (await hover('a.ts', 'b > 2')),
    ];
    for (const format of ['text', 'sarif', 'markdown']) texts.push(await output(folder, 'check', '--format', format));
    for (const text of texts)
      expect(text.match(/both sides are equal|No test reaches this code/g)).toEqual([
        'both sides are equal',
        'No test reaches this code',
      ]);
  });

  it('and two PIT mutants with the same text are told apart', async () => {
    const folder = scratchFixture('java-tolls');
    expect((await judged(folder)).of('survivor').slice(0, 2)).toMatchObject([
      { id: '9bce8927956c02a8', message: expect.stringContaining('boundary, number 1 of 2 on the line') },
      { id: 'd73d4d2014bb1c14', message: expect.stringContaining('boundary, number 2 of 2 on the line') },
    ]);
  });
});

describe('a green run', () => {
  const names = Array.from({ length: 40 }, (_, at) => `p${at}`);
  const project = Object.fromEntries([
    ['unproven.toml', `[floors]\n${names.map((name) => `${name} = 40\n`).join('')}`],
    ...names.flatMap((name) => [
      [`${name}/a.ts`, lines(20)],
      [`${name}/lcov.info`, lcov({ [`${name}/a.ts`]: Array.from({ length: 20 }, (_, at) => at % 2) })],
    ]),
  ]);

  it('fits on one screen, and counts the rest', async () => {
    const text = await output(scratch(project), 'check');
    expect(text.split('\n').length).toBeLessThan(24);
    expect(text).toMatch(
      /40 floors hold[^]*40 reports: 40 lcov[^]*400 uncovered lines. `unproven explain`[^]*holds\.\n$/,
    );
  });

  it('annotates a few findings, and all of those on changed lines', async () => {
    const folder = scratch({ ...project, 'p1/a.ts': '' });
    commitAll(folder);
    edit(folder, 'p1/a.ts', () => lines(20));
    edit(folder, 'p1/lcov.info', (text) => `${text}\n`);
    const annotations = async (...args: string[]) =>
      (await output(folder, 'check', '--format', 'github', ...args)).match(/^::/gm);
    expect(await annotations()).toHaveLength(5);
    expect(await annotations('--changed', 'HEAD')).toHaveLength(10);
    expect(await output(folder, 'check', '--changed', 'HEAD')).toContain('p1/a.ts: 1, 3, 5');
  });

  it('once red for a floor, lists the lines under that floor alone', async () => {
    const text = await output(scratch({ ...project, 'unproven.toml': '[floors]\np7 = 90\n' }), 'check');
    expect(text.match(/p\d+\/a\.ts: 1, 3/g)).toEqual(['p7/a.ts: 1, 3']);
  });
});

it.each([
  ['shop', 'cart.ts', 'addItem', ['<= becomes <', 'Always false']],
  ['py-fines', 'late.py', 'fine', ['<= becomes <', '1 line never ran']],
  ['java-tolls', 'Toll.java', 'Toll.cents', ['Boundary moved (2/2)']],
])("the view's labels in %s read without the source", async (fixture, file, name, wanted) => {
  const { rows } = await openLive(scratchFixture(fixture));
  expect(labels(await rows([file, name]))).toEqual(expect.arrayContaining(wanted));
});
