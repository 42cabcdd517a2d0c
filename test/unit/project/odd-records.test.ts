import { describe, expect, test } from 'vitest';
import { judged } from '../../support/cli';
import { cobertura, lcov, lines } from '../../support/made-reports';
import { scratch } from '../../support/scratch';

describe('records past the end of a file', () => {
  const run = (file: string, length: number, hits: number[]) =>
    judged(scratch({ [file]: lines(length), 'lcov.info': lcov({ [file]: hits }) }), '--strict');
  const ran = (amount: number) => Array<number>(amount).fill(1);

  test.each([
    ['rows.h', 2, [0, 1, 0], 1],
    ['big.c', 40, [0, ...ran(39), 0, 0], 2],
    ['Inline.kt', 4, [0, ...ran(3), 0, 1, 0], 2],
  ])('a few in %s are set aside and outdate nothing', async (file, length, hits, count) => {
    const result = await run(file, length, hits);
    expect([result.status, result.places('uncovered')]).toEqual([0, [`${file}:1`]]);
    expect(result.coverage).toMatchObject([{ covered: length - 1, total: length }]);
    expect(result.setAside).toMatchObject([{ reason: 'generated', count }]);
  });

  test('more than a few show that the report saw another text', async () => {
    expect((await run('a.c', 4, [0, ...ran(5)])).places('uncovered')).toEqual(['a.c:1?']);
  });
});

describe('paths from Windows', () => {
  const placed = async (files: string[], report: string, more = {}) => {
    const sources = Object.fromEntries(files.map((file) => [file, lines(1)]));
    return (await judged(scratch({ ...sources, 'coverage/report.info': report, ...more }))).places('uncovered');
  };

  test.each([
    ['in lower case', lcov({ 'c:\\ci\\shop\\src\\till.cs': [0], 'c:\\ci\\shop\\src\\drawer.cs': [0] })],
    [
      'with one folder in two spellings',
      lcov({ 'C:\\CI\\Shop\\Src\\Till.cs': [0], 'C:\\ci\\shop\\SRC\\Drawer.cs': [0] }),
    ],
    ['relative', lcov({ 'src\\till.cs': [0], 'Src\\Drawer.cs': [0] })],
    ['under a root', cobertura({ 'src/till.cs': [0], 'src/drawer.cs': [0] }, ['D:\\a\\shop'])],
  ])('match %s', async (_, report) => {
    expect(await placed(['Src/Till.cs', 'Src/Drawer.cs'], report)).toEqual(['Src/Drawer.cs:1', 'Src/Till.cs:1']);
  });

  test('match a mapping in any case', async () => {
    const mapping = { 'unproven.toml': '[paths]\n"C:/CI/Code" = "Src"\n' };
    expect(await placed(['Src/Till.cs', 'Old/Till.cs'], lcov({ 'c:\\ci\\code\\till.cs': [0] }), mapping)).toEqual([
      'Src/Till.cs:1',
    ]);
  });

  test("other systems' paths keep their case", async () => {
    expect(await placed(['Src/Till.cs'], lcov({ '/ci/src/till.cs': [0] }))).toEqual([]);
  });
});

test("Go's //line blocks are generated code, and a deleted file is not", async () => {
  // As Go 1.26 wrote them for these directives.
  const blocks = ['a.go:3.14,5.2 1 1', 'tmpl.go:30.0,32.0 1 0', 'yaccpar:10.0,12.0 1 0', 'gone.go:3.14,5.2 1 0'];
  const result = await judged(
    scratch({
      'go.mod': 'module shop\n',
      'a.go': lines(5),
      'z.go': 'package shop\n\n//line /gen/tmpl.go:30\nfunc C() int {\n\treturn 1\n}\n',
      'coverage.out': `mode: set\n${blocks.map((block) => `shop/${block}\n`).join('')}`,
    }),
  );
  expect(result.setAside.map(({ path, reason }) => `${path} ${reason}`).sort()).toEqual([
    'shop/gone.go gone',
    'shop/tmpl.go generated',
    'shop/yaccpar generated',
  ]);
  expect(JSON.stringify(result.artifacts)).not.toMatch(/yaccpar|tmpl/);
});
