import { describe, expect, test } from 'vitest';
import { defaultSettings } from '../../../server/src/lsp/settings';
import { marksOf } from '../../../server/src/present/marks';
import { commitAll, edit, judged, unproven } from '../../support/cli';
import { openLive } from '../../support/live';
import { lcov, lines, stryker } from '../../support/made-reports';
import { scratch, write } from '../../support/scratch';

describe('code hidden from coverage', () => {
  const project = {
    'src/a.py':
      'a()\nb()  # pragma: no cover\nc()  # pragma: no cover - only [on](x) Windows\nd()  # pragma: no cover todo\n',
    'coverage/lcov.info': lcov({ 'src/a.py': [1] }),
  };

  test('is listed, and fails nothing', async () => {
    const folder = scratch(project);
    const result = await judged(folder);
    expect(result.status).toBe(0);
    expect(result.of('ignored').map(({ line, state, review }) => [line, state, review?.reason])).toEqual([
      [2, 'open', undefined],
      [3, 'reviewed', 'only [on](x) Windows'],
      [4, 'open', undefined],
    ]);
    expect((await unproven(folder, 'check')).stdout).toContain('without a reason\n  src/a.py: 2, 4\n');
  });

  test('has a mark and a hover, and is in the view while it has no reason', async () => {
    const { live, hover, rows } = await openLive(scratch(project));
    expect(marksOf(await live.view('src/a.py'), defaultSettings).map(({ kind }) => kind)).toEqual(
      Array(3).fill('ignored'),
    );
    expect(await hover('src/a.py', 'c()')).toContain('hides a line from coverage: only \\[on\\]\\(x) Windows.');
    expect((await rows(['a.py'], { kinds: ['ignored'] })).map(({ description }) => description)).toEqual([
      'line 2',
      'line 4',
    ]);
  });

  test('keeps its id when it moves, and shows with --changed only where it is new', async () => {
    const folder = scratch(project);
    commitAll(folder);
    const ids = (await judged(folder)).of('ignored').map(({ id }) => id);
    edit(folder, 'src/a.py', (text) => `\n${text.replace('a()', 'a()  # pragma: no cover')}`);
    expect(
      (await judged(folder))
        .of('ignored')
        .slice(1)
        .map(({ id }) => id),
    ).toEqual(ids);
    expect((await judged(folder, '--changed', 'HEAD')).places('ignored')).toEqual(['src/a.py:2']);
  });
});

describe("go-test-coverage's comment", () => {
  const source = (onIf: string, onFunction: string) =>
    `package p\n\nfunc A(n int) int {\n\tif n < 0 {${onIf}\n\t\tif n < -9 {\n\t\t\treturn 9\n\t\t}\n\t\treturn 0\n\t}\n\treturn n\n}\n\nfunc B(n int) int {${onFunction}\n\tif n > 0 {\n\t\treturn 1\n\t}\n\treturn 0\n}\n`;
  // The blocks that Go 1.26 writes for this source, with a test that calls `A(1)`.
  const blocks =
    '3.19,4.11 1 1|4.11,5.13 1 0|5.13,7.4 1 0|8.3,8.11 1 0|10.2,10.10 1 1|13.19,14.11 1 0|14.11,16.3 1 0|17.2,17.10 1 0';
  const project = (text: string) => ({
    'go.mod': 'module example.test/p\n',
    'p.go': text,
    'cover.out': `mode: set\n${blocks
      .split('|')
      .map((block) => `example.test/p/p.go:${block}\n`)
      .join('')}`,
    '.testcoverage.yml': 'threshold:\n  total: 100\n',
    'unproven.toml': '[floors]\n"." = 0\n',
  });
  const note = ' // coverage-ignore';

  test.each([
    ['', '', '2/8', 1],
    [note, '', '2/5', 1],
    ['', note, '2/5', 1],
    [note, note, '2/2', 0],
  ])(
    '%j on a branch and %j on a function leave %s to its own floors alone',
    async (onIf, onFunction, figure, status) => {
      const result = await judged(scratch(project(source(onIf, onFunction))));
      expect(result.floors.map(({ reached, total }) => `${reached}/${total}`)).toEqual(['2/8', figure]);
      expect(result.status).toBe(status);
    },
  );

  test('counts as soon as it is written, wherever the lines have moved', async () => {
    const folder = scratch(project(source('', '')));
    commitAll(folder, 20);
    write(folder, { 'p.go': `// Package p.\n\n${source(note, note)}` });
    expect((await judged(folder)).floors[1]).toMatchObject({ reached: 2, total: 2 });
  });
});

describe('test code', () => {
  const python = { 'src/a.py': lines(4), 'tests/test_a.py': lines(6) };
  const report = { 'coverage/lcov.info': lcov({ 'src/a.py': [1, 1, 0, 0], 'tests/test_a.py': [1, 1, 1, 1, 1, 0] }) };
  const floor = '[floors]\n"." = 60\n';

  test('is scored by default, with the figure of product code beside the total', async () => {
    const folder = scratch({ ...python, ...report, 'unproven.toml': floor });
    const result = await judged(folder);
    expect(result).toMatchObject({
      status: 0,
      productCoverage: { covered: 2, total: 4, withTests: { covered: 7, total: 10 } },
    });
    for (const format of ['text', 'markdown'])
      expect((await unproven(folder, 'check', '--format', format)).stdout).toContain(
        '70% (7/10 lines); product code alone 50% (2/4 lines)',
      );
  });

  test('is neither scored nor marked with exclude_tests, and is accounted for', async () => {
    const folder = scratch({ ...python, ...report, 'unproven.toml': `exclude_tests = true\n${floor}` });
    const result = await judged(folder);
    expect(result).toMatchObject({ status: 1, errors: [], floors: [{ reached: 2, total: 4 }] });
    expect(result.places('uncovered')).toEqual(['src/a.py:3-4']);
    expect(result.setAside).toMatchObject([
      { reason: 'test-code', what: 'missed-line', count: 1, path: 'tests/test_a.py' },
    ]);
    expect((await unproven(folder, 'check')).stdout).toContain(
      '50% (2/4 lines) of product code; 70% (7/10 lines) with test code',
    );
  });

  test('has no second figure when none is measured', async () => {
    const result = await judged(scratch({ ...python, 'coverage/lcov.info': lcov({ 'src/a.py': [1, 0] }) }));
    expect(result.productCoverage).toBeNull();
  });

  test('keeps its survivors, and loses its unreached mutants', async () => {
    const source = 'export const a = 1 > 2;\nexport const b = 3 < 4;\n';
    const mutation = stryker({
      'test/help.ts': [source, ['1 > 2', '1 >= 2', 'Survived'], ['3 < 4', '3 <= 4', 'NoCoverage']],
    });
    const result = await judged(
      scratch({
        'test/help.ts': source,
        'reports/mutation/mutation.json': mutation,
        'unproven.toml': 'exclude_tests = true\n',
      }),
    );
    expect(result.findings.map(({ kind }) => kind)).toEqual(['survivor']);
    expect(result).toMatchObject({ status: 1, setAside: [{ reason: 'test-code', what: 'survivor', count: 1 }] });
  });

  const rust = [
    'pub fn a() {}',
    '#[cfg(any(test, feature = "x"))]',
    'pub fn b() { let _ = "#[cfg(test)]"; }',
    '#[cfg(test)]',
    'mod tests {',
    '    #[test]',
    '    fn one() { let _ = "}"; }',
    '    fn unused() {}',
    '}',
    'pub fn c() {}',
    '',
  ].join('\n');
  const crate = {
    'src/lib.rs': rust,
    'lcov.info': lcov({ 'src/lib.rs': ['DA:1,1', 'DA:3,0', 'DA:7,1', 'DA:8,0', 'DA:10,0'] }),
    'unproven.toml': 'exclude_tests = true\n',
  };

  test("includes Rust's inline modules, and nothing around them", async () => {
    const result = await judged(scratch(crate));
    expect(result.coverage).toMatchObject([{ covered: 1, total: 3 }]);
    expect(result.productCoverage.withTests).toMatchObject({ covered: 2, total: 5 });
    expect(result.places('uncovered')).toEqual(['src/lib.rs:3', 'src/lib.rs:10']);
    expect(result).toMatchObject({ errors: [], setAside: [{ reason: 'test-code', count: 1 }] });
  });

  test('is no changed code that must be covered', async () => {
    const folder = scratch({ ...crate, 'unproven.toml': 'exclude_tests = true\n[changed]\nfloor = 100\n' });
    commitAll(folder, 20);
    edit(folder, 'src/lib.rs', (text) =>
      text.replace('    fn unused', '    fn more() {\n        a();\n    }\n    fn unused'),
    );
    write(folder, { 'src/new.rs': '#[test]\nfn new() {\n    a();\n}\n' });
    expect((await judged(folder, '--changed', 'HEAD')).status).toBe(0);
    edit(folder, 'src/lib.rs', (text) => text.replace('c() {}', 'c() { a(); }'));
    expect((await judged(folder, '--changed', 'HEAD')).status).toBe(1);
  });
});
