import { describe, expect, it } from 'vitest';
import { changedCoverage, changedFloor } from '../../../server/src/analysis/gate/changed-lines';
import { changedWithoutGit } from '../../support/change';
import { edit, judged, unproven } from '../../support/cli';
import { junit, lcov, lines } from '../../support/made-reports';
import { memoryFiles } from '../../support/memory-files';
import { changesOf } from './changed-support';

const rust = 'fn fee() {\n    one();\n}\n';
const floor = (percent: number, more = '') => ({ 'unproven.toml': `${more}\n[changed]\nfloor = ${percent}\n` });
const measuring = (files) => ({ 'reports/lcov.info': lcov(files) });
const check = (base, change, ...flags) => judged(changedWithoutGit(base, change), '--changed', 'HEAD', ...flags);
const figureOf = ({ changed }) => `${changed.covered}/${changed.total}`;

describe('the floor', () => {
  const project = (settings) =>
    changedWithoutGit(
      { 'a.ts': lines(4), 'same.ts': lines(1), ...settings },
      {
        'a.ts': lines(4).replace('step3', 'other3'),
        'new.ts': lines(1),
        'unseen.ts': lines(1),
        ...measuring({ 'a.ts': [1, 0, 0, 0], 'new.ts': [1], 'same.ts': [0] }),
      },
    );

  it.each([
    ['none', {}, 0],
    ['33', floor(33), 0],
    ['34', floor(34), 1],
  ])('judges the coverage of the changed lines: %s', async (_, settings, status) => {
    expect(await judged(project(settings), '--changed', 'HEAD')).toMatchObject({
      status,
      changed: { ref: 'HEAD', covered: 1, total: 3, notMeasured: ['unseen.ts'] },
    });
  });

  it('says how much is missing, and what is not measured', async () => {
    const { stdout } = await unproven(project(floor(100)), 'check', '--changed', 'HEAD');
    expect(stdout).toContain(
      'Coverage of the changed code is 33.33% (1/3 lines), under its floor of 100%: cover 2 more lines.',
    );
    expect(stdout).toMatch(/^Not measured +unseen\.ts$/m);
  });

  it('is a coverage floor of the whole project, and lays claim to no file', () => {
    const figure = { reached: 1, total: 2, unit: 'lines' } as const;
    const changed = { ref: 'main', figure, notMeasured: [], hasCoverage: true };
    expect(changedFloor(changed, { changedFloor: { percent: 50 } } as never)).toMatchObject([
      { measure: 'coverage', folder: '', files: [], holds: true },
    ]);
  });

  it('is not listed when only a comment has changed', async () => {
    const change = { 'a.ts': 'one(); // Why.\n', ...measuring({ 'a.ts': [0] }) };
    expect(await check({ 'a.ts': 'one();\n', ...floor(100) }, change)).toMatchObject({ status: 0, floors: [] });
  });

  it('does not apply without --changed', async () => {
    expect((await judged(project(floor(100)))).status).toBe(0);
  });

  it.each([
    ['fails changed code', 'other();\n', 1],
    ['holds when no code has changed', 'one(); // Why.\n', 0],
  ])('with no coverage at all, %s', async (_, today, status) => {
    const base = { 'a.ts': 'one();\n', 'a.test.ts': "it('adds', () => {});\n", ...floor(1) };
    const result = await check(base, { 'a.ts': today, 'reports/junit.xml': junit('a.test.ts', { adds: 'passed' }) });
    expect([result.status, result.of('floor').length]).toEqual([status, status]);
  });
});

describe('in a measured file', () => {
  const old = 'one();\ntwo(\n  a,\n  b,\n  c,\n);\nthree();\n';

  it.each([
    ['a changed line counts by its own hits', /one|three/g, ['DA:1,1', 'DA:2,1', 'DA:7,0'], '1/2'],
    ['lines that the report does not name count as their statement, once', /\b[ab]\b/g, ['DA:1,0', 'DA:2,1'], '1/1'],
    ['that is the first line of it that the report names', /\bc\b/g, ['DA:3,0', 'DA:4,1'], '0/1'],
    ['a line that the report names counts alone', /\bb\b/g, ['DA:2,1', 'DA:4,0'], '0/1'],
    ['a statement that the report does not name does not count', /one|three/g, ['DA:1,1', 'DA:2,0'], '1/1'],
  ])('%s', async (_, words, records, figure) => {
    const change = { 'a.ts': old.replace(words, '$&2'), ...measuring({ 'a.ts': records }) };
    expect(figureOf(await check({ 'a.ts': old }, change))).toBe(figure);
  });

  it.each([
    ['a statement that is newer than the report is not covered', 'added();\n', '0/1', 1],
    ['a newer type does not count', 'type Added = 1;\n', '0/0', 0],
  ])('%s', async (_, added, figure, status) => {
    const folder = changedWithoutGit({ 'a.ts': lines(2), ...floor(100) }, measuring({ 'a.ts': [1, 1] }));
    expect((await judged(folder, '--changed', 'HEAD')).status).toBe(0);
    edit(folder, 'a.ts', (text) => added + text);
    const result = await judged(folder, '--changed', 'HEAD');
    expect([figureOf(result), result.status]).toEqual([figure, status]);
  });

  it('types alone do not count, though the report lists them as missed', async () => {
    const result = await check(floor(100), { 'a.ts': 'export type A = 1;\n', ...measuring({ 'a.ts': [0] }) });
    expect([figureOf(result), result.status]).toEqual(['0/0', 0]);
  });

  it('totals alone do not show that a changed line ran', async () => {
    const totals = { lines: { count: 2, covered: 2 } };
    const files = ['src/fee.rs', 'tests/fee.rs'].map((filename) => ({ filename, summary: totals }));
    const summary = JSON.stringify({ data: [{ files, totals }], type: 'llvm.coverage.json.export', version: '2.0.1' });
    const result = await check(
      {},
      { 'src/a.rs': rust, 'src/fee.rs': rust, 'tests/fee.rs': rust, 'coverage.json': summary },
    );
    expect(result.changed).toMatchObject({ covered: 0, total: 4, notMeasured: ['src/a.rs', 'src/fee.rs'] });
  });
});

describe('changed code that no report measures', () => {
  const base = { 'src/a.ts': lines(1), 'lib/b.py': 'one()\n', 'src/old.ts': lines(2) };
  const report = measuring({ 'src/a.ts': [1], 'lib/b.py': [1] });

  it.each([
    ['src/deep/new.js', lines(2), 2, true],
    ['src/old.ts', `${lines(2)}more(\n  a);\ntype B = 1;\n`, 2, true],
    ['src/old.ts', 'step1();\nstep2(\n  a);\n', 2, true],
    ['src/New.vue', '<script setup>\none();\n</script>\n', 1, true],
    ['src/New.svelte', '<p>{one()}</p>\n', 1, true],
    ['scripts/new.ts', 'one();\n', 0, true],
    ['src/new.py', 'one()\n', 0, true],
    ['src/types.ts', 'export type A = 1;\n', 0, false],
    ['src/old.ts', `${lines(2)}type B = 1;\n`, 0, false],
    ['src/old.ts', `${lines(2)}// Why.\n`, 0, false],
    ['src/new.test.ts', 'one();\n', 0, false],
    ['src/notes.md', 'One.\n', 0, false],
  ])('%s as %j has %i uncovered lines', async (file, text, total, listed) => {
    expect(await check({ ...base, ...floor(100) }, { [file]: text, ...report })).toMatchObject({
      status: total === 0 ? 0 : 1,
      changed: { covered: 0, total, notMeasured: listed ? [file] : [] },
    });
  });

  it('counts only the changed lines of a statement', async () => {
    const call = 'one(\n  a,\n  b);\n';
    const result = await check({ ...base, 'src/old.ts': call }, { 'src/old.ts': call.replace('a', 'c'), ...report });
    expect(figureOf(result)).toBe('0/1');
  });

  it('is left out where `exclude` names it', async () => {
    const result = await check(
      { ...base, ...floor(100, 'exclude = ["src/new.ts"]') },
      { 'src/new.ts': lines(1), ...report },
    );
    expect(result).toMatchObject({ status: 0, changed: { notMeasured: [] } });
  });

  it.each([
    ['is left out where a .gitignore names it', ['a.rs'], { 'a.rs': rust }, []],
    ['is still named when it is deleted while it is judged', [], {}, ['a.rs']],
  ])('%s', async (_, ignored, readable, notMeasured) => {
    const changed = await changedCoverage(
      { scope: '', files: [] } as never,
      changesOf({}, { 'a.rs': rust }, ignored),
      { excludes: () => false, excludesTests: () => true } as never,
      { ...memoryFiles(readable), inScope: () => ['a.rs'] },
    );
    expect(changed.notMeasured).toEqual(notMeasured);
  });

  it('is left out in another package than the one checked', async () => {
    const result = await check({ ...base, ...floor(100) }, { 'src/new.ts': lines(1), ...report }, 'lib');
    expect(result).toMatchObject({ status: 0, changed: { notMeasured: [] } });
  });

  it.each([
    [false, '0/4'],
    [true, '0/2'],
  ])('counts its inline tests unless exclude_tests is set: %s', async (excluded, figure) => {
    const settings = { 'unproven.toml': `exclude_tests = ${excluded}\n`, 'src/lib.rs': 'fn one() {}\n' };
    const text = `${rust}#[test] fn pays() {\n    fee();\n}\n`;
    expect(figureOf(await check(settings, { 'src/fee.rs': text, ...measuring({ 'src/lib.rs': [1] }) }))).toBe(figure);
  });
});

it('a conditional type that a formatter wraps after a colon is still no code', async () => {
  const types = 'export type Pick<A> = A extends string\n  ? A\n  : // Otherwise.\n    A[];\n';
  const change = { 'types.ts': types, ...measuring({ 'a.ts': [1] }) };
  expect((await check({ 'a.ts': lines(1), ...floor(100) }, change)).status).toBe(0);
});
