import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { byRank } from '../../../server/src/present/ranking';
import { functionAround } from '../../../server/src/service/gaps';
import { commitAll, edit, judged, unproven } from '../../support/cli';
import { openLive } from '../../support/live';
import { lcov, stryker } from '../../support/made-reports';
import { scratch, scratchFixture } from '../../support/scratch';

async function explained(folder: string, ...args: string[]) {
  const { stdout, stderr } = await unproven(folder, 'explain', '--format', 'json', ...args);
  if (stdout === '') throw new Error(stderr);
  return JSON.parse(stdout);
}
const names = ({ gaps }) => gaps.map((gap) => gap.function);
const idsOf = (findings) => findings.map(({ id }) => id).sort();

describe('gaps', () => {
  it.each([
    ['shop', 'addItem', 'cart > caps a line at twenty', null],
    ['py-fines', 'Account.charge', 'test_cap', null],
    ['rust-tariff', 'fare', 'tests > long_ride', 'src/lib.rs'],
    ['go-stock', 'Reorder', 'TestWriteOff', 'shelf/shelf_test.go'],
    ['java-tolls', 'Toll.Pass.use', 'TollTest > night', 'src/test/java/com/example/tolls/TollTest.java'],
  ])('in %s hold each open finding once, under its function or test', async (fixture, name, test, nearest) => {
    const folder = scratchFixture(fixture);
    const all = await explained(folder, '--limit', '999');
    expect(names(all)).toEqual(expect.arrayContaining([name, test]));
    expect(names(all)).not.toContain(name.split('.').slice(0, -1).join(' > '));
    expect(idsOf(all.gaps.flatMap(({ findings }) => findings))).toEqual(idsOf((await judged(folder)).findings));
    const gap = all.gaps.find((one) => one.function === name);
    expect(gap.nearestTestFile).toBe(nearest);
    expect(gap.findings[0].coveringTests.length > 0).toBe(nearest === null);
  });

  const source = [
    "function greet(a) {\n  console.log('hello', a > 0);\n}",
    'function size(a) {\n  return pad(a, 7);\n}',
    'function adult(a) {\n  return a > 17;\n}',
    'function save(a) {\n  write(a);\n}',
  ].join('\n');
  const project = {
    'a.js': source,
    'reports/mutation.json': stryker({
      'a.js': [
        source,
        ['a > 0', 'a >= 0', 'Survived'],
        ['7', '8', 'Survived'],
        ['a > 17', 'a >= 17', 'Survived'],
        ['{\n  write(a);\n}', '{}', 'Survived'],
      ],
    }),
  };

  it('rank a whole body, then a boundary, then a value, then logging, and say why', async () => {
    const { gaps } = await explained(scratch(project));
    expect(gaps.map((gap) => `${gap.function}: ${gap.why}`)).toEqual([
      expect.stringMatching(/^save: .*whole body/),
      expect.stringMatching(/^adult: .*boundary/),
      expect.stringMatching(/^size: .*value/),
      expect.stringMatching(/^greet: .*logging/),
    ]);
  });

  it('rank changed code first, and keep only that with --changed', async () => {
    const folder = scratch({ ...project, 'a.js': source.replace('hello', 'hi') });
    commitAll(folder);
    edit(folder, 'a.js', () => source);
    const { gaps } = await explained(folder);
    expect(names({ gaps })).toEqual(['greet', 'save', 'adult', 'size']);
    expect(gaps[0].why).toContain('changed code');
    expect(names(await explained(folder, '--changed', 'HEAD'))).toEqual(['greet']);
  });

  it('rank what is new before what is baselined, whatever is at stake', () => {
    const fresh = { known: false, changed: false, fails: false, outdated: true, concern: 'message', size: 1 } as const;
    expect(byRank(fresh, { ...fresh, known: true, changed: true, outdated: false, concern: 'body' })).toBeLessThan(0);
  });

  it('give the function around a line', async () => {
    const { live } = await openLive(scratch(project));
    const around = async (line: number) => functionAround(await live.analysed(), 'a.js', line);
    expect([await around(4), await around(6), await around(99)]).toMatchObject([
      { name: 'size', first: 4, last: 6 },
      { name: 'size' },
      null,
    ]);
  });
});

describe('unproven explain', () => {
  it('gives the whole gap of an id, with that finding first', async () => {
    const folder = scratchFixture('shop');
    const { stdout, status } = await unproven(folder, 'explain', 'ffb5');
    expect(status).toBe(0);
    expect(stdout).toMatch(
      /^== src\/cart.ts:9, function `addItem`[^]*\+ const existing = lines.find\(\(line\) => true\);[^]*both sides are equal[^]*adds a new line \(test\/cart.test.ts:8\)[^]*retest ffb5/,
    );
  });

  it('gives the constants that the function uses, a test to follow and its imports, and cuts long documentation', async () => {
    expect((await explained(scratchFixture('shop'), 'e2a2')).gaps[0]).toMatchObject({
      definitions: [expect.stringContaining('MAX_PER_LINE = 20')],
      exampleTest: {
        source: expect.stringContaining('addItem([], mug)'),
        imports: expect.stringContaining('src/cart'),
      },
    });
    const source = `def f(a):\n    """Sums.\n${'    Prose.\n'.repeat(100)}    """\n    b = a\n    return b\n`;
    const folder = scratch({ 'a.py': source, 'lcov.info': lcov({ 'a.py': [1, 'DA:104,1', 'DA:105,0'] }) });
    expect((await explained(folder)).gaps[0].source).toBe(
      'def f(a):\n    """Sums.\n    Prose.\n…\n    b = a\n    return b',
    );
  });

  it('takes paths from the current folder, kinds and a limit', async () => {
    const folder = scratchFixture('shop', { 'unproven.toml': '' });
    expect(names(await explained(`${folder}/src`, 'cart.ts'))).toEqual([
      'addItem',
      'dearest',
      'removeItem',
      'subtotal',
    ]);
    expect(await explained(folder, 'test', '--kind', 'skip', '--limit', '2')).toMatchObject({
      more: 4,
      gaps: [{ findings: [{ kind: 'skip' }] }, { findings: [{ kind: 'skip' }] }],
    });
  });

  it.each(['text', 'json'])('stays under 8,000 characters of %s, even for one huge function', async (format) => {
    const rows = Array.from({ length: 300 }, (_, at) => `  use(a > ${at}, '${'long '.repeat(60)}');`);
    const source = `function huge(a) {\n${rows.join('\n')}\n}\nfunction other(a) { return a * 2; }\n`;
    const mutants = rows.map((_, at): [string, string, string] => [`a > ${at},`, `a >= ${at},`, 'Survived']);
    const report = stryker({ 'a.js': [source, ...mutants, ['a * 2', 'a / 2', 'Survived']] });
    for (const folder of [scratch({ 'a.js': source, 'reports/mutation.json': report }), scratchFixture('shop')]) {
      const { stdout } = await unproven(folder, 'explain', '--format', format);
      expect(stdout.length).toBeLessThan(8000);
      expect(stdout).toMatch(format === 'text' ? /\d+ more findings here/ : /"moreFindings":[1-9]|"more":[1-9]/);
    }
    expect((await unproven(scratchFixture('shop'), 'explain')).stdout).toMatch(/\d+ more gaps remain/);
  });

  it('exits 0 without gaps and names what else fails, and 2 when it cannot judge', async () => {
    const covered = { 'a.js': 'go();\n', 'lcov.info': lcov({ 'a.js': [1] }) };
    expect(await unproven(scratch(covered), 'explain')).toMatchObject({
      status: 0,
      stdout: 'There is no gap to close.\n',
    });
    const floored = scratchFixture('shop', { 'unproven.toml': '[floors]\nsrc = 99' });
    expect((await unproven(floored, 'explain')).stdout).toContain('also fails for this: floor breached');
    expect((await explained(floored, '--kind', 'floor')).gaps).toMatchObject([{ findings: [{ kind: 'floor' }] }]);
    expect(await unproven(scratch({ 'a.js': '' }), 'explain')).toMatchObject({ status: 2, stdout: '' });
  });

  it.each([['nowhere.ts'], ['0000'], ['../..'], [''], ['--kind', 'bug'], ['--limit', 'ten'], ['--changed', '']])(
    'refuses %j %j',
    async (...args) => {
      expect(await unproven(scratchFixture('go-stock'), 'explain', ...args)).toMatchObject({ status: 2, stdout: '' });
    },
  );

  it('has the documented JSON, whose findings are those of check', async () => {
    const block = /^`explain` prints:\s+```jsonc\n([^]*?)^```/m.exec(readFileSync('docs/cli.md', 'utf8'))[1];
    const documented = JSON.parse(block.replace(/\s\/\/ .*/g, ''));
    const folder = scratchFixture('shop');
    const real = await explained(folder, 'e2a2');
    expect([real, real.gaps[0]].map(Object.keys)).toEqual([documented, documented.gaps[0]].map(Object.keys));
    const { diff: _diff, advice, coveringTests: _tests, ...plain } = real.gaps[0].findings[0];
    expect(advice).toBe(documented.gaps[0].findings[0].advice);
    expect((await judged(folder)).findings).toContainEqual(plain);
  });
});
