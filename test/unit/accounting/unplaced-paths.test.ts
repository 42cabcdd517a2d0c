import { describe, expect, it } from 'vitest';
import { cobertura, junit, lcov, lines } from '../../support/made-reports';
import { checked, code, jacoco, mutated } from './small-project';

const sources = (...files: string[]) => Object.fromEntries(files.map((file) => [file, code]));
const missed = (placed: string, path: string) => lcov({ [placed]: [1], [path]: [0] });

describe('a missed line whose path names no file', () => {
  it.each([
    ['src/a.ts', 'src/z.ts', 'gone'],
    ['src/a.ts', 'lib/z.ts', 'gone'],
    ['src/a.ts', '../kit/z.ts', 'dependency'],
    ['/ci/app/src/a.ts', '/ci/app/lib/z.ts', 'gone'],
    ['/ci/app/src/a.ts', '/ci/kit/z.ts', 'dependency'],
    ['C:\\ci\\src\\a.ts', 'C:\\ci\\lib\\z.ts', 'gone'],
    ['src/a.ts', '/ci/app/e2e/z.ts', 'exclude'],
    ['src/a.ts', 'lib/e2e/z.ts', 'gone'],
  ])('beside %s, %s is set aside as %s', async (placed, path, reason) => {
    const files = { ...sources('src/a.ts'), 'unproven.toml': 'exclude = ["e2e/*.ts"]' };
    const result = await checked({ ...files, 'lcov.info': missed(placed, path) });
    expect([result.aside, result.unplacedMissedLines, result.unaccounted]).toEqual([[`${path} ${reason}`], 0, []]);
  });

  it.each([
    ['src/a.ts', 'lib/z.ts', 'gone'],
    ['/ci/src/a.ts', '/ci/lib/z.ts', 'gone'],
    ['/ci/src/a.ts', '/opt/z.ts', 'dependency'],
  ])("beside %s in a package's own report, %s is set aside as %s", async (placed, path, reason) => {
    const files = { ...sources('app/src/a.ts'), 'app/lcov.info': missed(placed, path) };
    expect((await checked(files)).aside).toEqual([`${path} ${reason}`]);
  });

  it('is generated code in Java, whatever its package', async () => {
    const report = jacoco({ 'shop/cart/A.java': true, 'tools/B.java': false });
    const kotlin = jacoco({ 'shop/cart/A.kt': true, 'tools/B.kt': false });
    expect((await checked({ 'src/shop/cart/A.java': lines(1), 'jacoco.xml': report })).aside).toEqual([
      'tools/B.java generated',
    ]);
    expect((await checked({ 'src/A.kt': 'package shop.cart\n', 'jacoco.xml': kotlin })).aside).toEqual([
      'tools/B.kt generated',
    ]);
  });

  it('counts when no path of its report resolves', async () => {
    const result = await checked({ 'lcov.info': lcov({ 'lib/y.ts': [0, 0], 'lib/z.ts': [0, 1] }) });
    expect([result.aside, result.unplacedMissedLines, result.unaccounted]).toEqual([[], 3, []]);
  });

  it.each([
    ['counts when it may be another copy of a measured file', '/opt/copy/a.ts', [], 1],
    ['is gone from beside a measured namesake', 'lib/a.ts', ['lib/a.ts gone'], 0],
  ])('%s', async (_, path, aside, count) => {
    const result = await checked({ ...sources('src/a.ts'), 'lcov.info': missed('src/a.ts', path) });
    expect([result.aside, result.unplacedMissedLines, result.unclear.coverage.size]).toEqual([aside, count, 0]);
  });
});

describe('the files that such a path may mean', () => {
  const unclear = async (files, options = {}) => [...(await checked(files, options)).unclear.coverage.keys()];
  const project = (path: string, namesake: string) => ({
    ...sources('src/a.ts', namesake),
    'unproven.toml': 'exclude = ["e2e"]',
    'lcov.info': missed('src/a.ts', path),
  });

  it.each([
    ['an unmeasured namesake', 'lib/z.ts', 'src/z.ts', ['src/z.ts']],
    ['no test code', 'lib/z.ts', 'test/z.ts', []],
    ['none for a dependency', 'node_modules/kit/z.ts', 'src/z.ts', []],
    ['none for an excluded path', 'e2e/z.ts', 'src/z.ts', []],
  ])('%s', async (_, path, namesake, expected) => {
    expect(await unclear(project(path, namesake))).toEqual(expected);
  });

  it("in Java, only a namesake in a folder named like the path's package", async () => {
    const report = jacoco({ 'shop/A.java': true, 'com/shop/cart/B.java': false });
    const files = sources('src/shop/A.java', 'src/cart/B.java', 'src/till/B.java');
    expect(await unclear({ ...files, 'jacoco.xml': report })).toEqual(['src/cart/B.java']);
  });

  it.each([
    ['this run', 'coverage.xml', []],
    ['an earlier run alone', 'old/coverage.xml', ['src/z.ts']],
  ])('a namesake that is measured by %s', async (_, report, expected) => {
    const earlier = { 'old/lcov.info': lcov({ 'src/z.ts': [1] }) };
    const files = { ...project('lib/z.ts', 'src/z.ts'), ...earlier, [report]: cobertura({ 'src/z.ts': [1] }) };
    expect(await unclear(files)).toEqual(expected);
  });

  it('both files that it fits, for its own kind of report', async () => {
    const result = await checked({ ...sources('a/z.ts', 'b/z.ts'), 'reports/m.json': mutated({ 'z.ts': 'Killed' }) });
    const path = 'z.ts in reports/m.json';
    expect(result.unclear).toEqual({
      coverage: new Map(),
      mutation: new Map(Object.entries({ 'a/z.ts': path, 'b/z.ts': path })),
    });
  });

  it('its missed lines count though both are measured, and though `exclude` fits its spelling', async () => {
    const result = await checked({
      ...sources('a/src/z.ts', 'b/src/z.ts'),
      'unproven.toml': 'exclude = ["src/*.ts"]',
      'coverage.xml': cobertura({ 'a/src/z.ts': [1], 'b/src/z.ts': [1] }),
      'lcov.info': lcov({ 'src/z.ts': [0], '/ci/src/z.ts': [1] }),
    });
    expect([result.aside, result.unplacedMissedLines, result.unclear.coverage.size]).toEqual([[], 1, 0]);
  });
});

describe('a mutant whose path names no file', () => {
  const project = { ...sources('a.ts'), 'reports/m.json': mutated({ 'a.ts': 'Killed', 'out/z.js': 'Survived' }) };

  it('is a finding without a place, which names the path', async () => {
    const result = await checked(project);
    expect(result.findings).toMatchObject([
      { file: null, span: null, message: 'out/z.js: Tests still pass when `a > 1` becomes `a >= 1`.' },
    ]);
    expect([result.outcome, result.aside, result.mutation.survived]).toEqual(['fails', [], 1]);
  });

  it('is not overruled by a kill under the same path, which may be another file', async () => {
    const files = { ...project, 'reports/kills.json': mutated({ 'out/z.js': 'Killed' }) };
    expect((await checked(files, { ages: { 'reports/kills.json': 1 } })).outcome).toBe('fails');
  });
});

describe('a later run replaces such a path', () => {
  const files = sources('a.ts', 'b.ts', 'x/z.ts', 'y/z.ts');
  const narrow = { config: { mutate: ['a.ts:1-1'] } };
  const both = mutated({ 'a.ts': 'Killed', 'b.ts': 'Killed' });
  const withPlaced = mutated({ 'a.ts': 'Killed', 'b.ts': 'Killed', 'out/q.js': 'Survived' });
  const ambiguous = mutated({ 'z.ts': 'Survived' });
  const after = async (old: string, later: Record<string, string>, options = {}) => {
    const result = await checked({ ...files, 'reports/old/mutation.json': old, ...later }, options);
    return [result.setAside.map(({ reason }) => reason), result.report('reports/old/mutation.json').status];
  };

  it.each([
    ['when it covers every file of the report', withPlaced, both],
    ['when it covers one of the files that the path fits', ambiguous, mutated({ 'x/z.ts': 'Killed' })],
    ['whatever it covers, when the report has no file', mutated({ 'out/q.js': 'Survived' }), both],
  ])('%s', async (_, old, later) => {
    expect(await after(old, { 'reports/m.json': later })).toEqual([['newer-run'], 'superseded']);
  });

  it.each([
    ['it covers only some files of the report', withPlaced, { 'reports/m.json': mutated({ 'a.ts': 'Killed' }) }],
    ['it left mutants out', withPlaced, { 'reports/m.json': mutated({ 'a.ts': 'Killed', 'b.ts': 'Killed' }, narrow) }],
    ['it has not ended', withPlaced, { 'reports/m.json': mutated({ 'a.ts': 'Killed', 'b.ts': 'Pending' }) }],
    ['it covers neither file that the path fits', ambiguous, { 'reports/m.json': both }],
    ['it is of another kind', mutated({ 'out/q.js': 'Survived' }), { 'lcov.info': lcov({ 'a.ts': [1] }) }],
    ['it cannot be read', mutated({ 'out/q.js': 'Survived' }), { 'reports/mutation.json': '' }],
  ])('but not when %s', async (_, old, later) => {
    expect(await after(old, later)).toEqual([[], 'ok']);
  });

  it('but not when it may be a shard, as any output of cargo-mutants', async () => {
    const span = { start: { line: 1, column: 15 }, end: { line: 1, column: 16 } };
    const mutant = { file: 'a.rs', span, replacement: '>=', genre: 'BinaryOperator' };
    const outcomes = [{ scenario: { Mutant: mutant }, summary: 'CaughtMutant' }];
    const later = { 'mutants.out/outcomes.json': JSON.stringify({ outcomes }) };
    const old = mutated({ 'a.rs': 'Killed', 'out/q.rs': 'Survived' });
    expect(await after(old, { ...sources('a.rs'), ...later })).toEqual([[], 'ok']);
  });

  it("even a name that Go's `//line` made up", async () => {
    const profile = (file: string, hits: number) => `mode: set\nshop/${file}:1.1,1.9 1 ${hits}\n`;
    const reports = { 'old/coverage.out': profile('yaccpar', 0), 'coverage.out': profile('a.go', 1) };
    const result = await checked({ 'go.mod': 'module shop\n', 'a.go': lines(1), ...reports });
    expect(result.report('old/coverage.out').status).toBe('superseded');
  });

  it('in coverage too, and over a file that was renamed between the runs', async () => {
    const reports = { 'old/lcov.info': missed('before.ts', 'lib/z.ts'), 'lcov.info': lcov({ 'a.ts': [1] }) };
    expect((await checked({ ...files, ...reports }, { renamed: { 'before.ts': 'a.ts' } })).aside).toEqual([
      'lib/z.ts newer-run',
    ]);
  });
});

describe('checking one package', () => {
  const files = sources('app/a.ts', 'lib/b.ts', 'lib/x/z.ts', 'lib/y/z.ts', 'lib/w.ts', 'app/w.ts');

  it.each([
    ["a file of another's", { '/ci/app/a.ts': 'Killed', '/ci/lib/b.ts': 'Survived' }, ['lib/b.ts other-package']],
    ["a path that fits only others' files", { 'z.ts': 'Survived' }, ['z.ts other-package']],
    ['no path that also fits a file of its own', { 'w.ts': 'Survived' }, []],
    ['no path that fits nothing', { 'out/q.js': 'Survived' }, []],
  ])('sets aside %s', async (_, statuses, aside) => {
    const result = await checked({ ...files, 'reports/mutation/mutation.json': mutated(statuses) }, { opened: 'app' });
    expect([result.aside, result.findings.length]).toEqual([aside, 1 - aside.length]);
  });

  it('keeps a failed test that has no path', async () => {
    const result = await checked({ ...files, 'junit.xml': junit('Cart', { adds: 'failed' }) }, { opened: 'app' });
    expect([result.aside, result.outcome]).toEqual([[], 'fails']);
  });

  it('follows a file that was moved into it', async () => {
    const project = { ...files, 'lcov.info': lcov({ 'lib/a.ts': [0] }) };
    const result = await checked(project, { opened: 'app', renamed: { 'lib/a.ts': 'app/a.ts' } });
    expect([result.aside, result.report('lcov.info').status, result.outcome]).toEqual([[], 'ok', 'holds']);
  });
});
