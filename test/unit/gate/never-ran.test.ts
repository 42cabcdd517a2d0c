import { describe, expect, test } from 'vitest';
import { commitAll, edit, git, judged, unproven } from '../../support/cli';
import { openLive } from '../../support/live';
import { junit } from '../../support/made-reports';
import { scratch, write } from '../../support/scratch';

const free = 'def test_free():\n    assert fee(0) == 0\n';
const passes = (...names: string[]) => ({
  'junit.xml': junit('tests.test_fee', Object.fromEntries(names.map((name) => [name, 'passed']))),
});
const skips = async (files: Record<string, string>) => {
  const result = await judged(scratch(files));
  return [result.status, ...result.of('skip').map(({ file, line, message }) => `${file}:${line} ${message}`)];
};

describe('a later namesake in Python', () => {
  test('hides a test or a class, which fails the gate until it is allowed', async () => {
    const folder = scratch({ 'tests/test_fee.py': `${free}\n${free}`, ...passes('test_free') });
    const [{ id, message }] = (await judged(folder)).of('skip');
    expect(message).toBe('"test_free" never ran: a later definition has the same name, and replaces it.');
    const review = ['--reason', 'It is kept for the old API.', '--owner', 'core', '--runs-for-real', 'never'];
    expect((await judged(folder)).status).toBe(1);
    expect((await unproven(folder, 'allow', id, ...review)).status).toBe(0);
    expect((await judged(folder)).status).toBe(0);
    const suite = 'class TestFee:\n    def test_free(self):\n        assert a\n';
    expect(await skips({ 'tests/test_fee.py': suite + suite, ...passes('test_free') })).toEqual([
      1,
      expect.stringContaining(':1 "TestFee" never ran'),
    ]);
  });

  test('belongs to the change that adds the later one', async () => {
    const folder = scratch({ '.gitignore': 'junit.xml', 'tests/test_fee.py': free });
    commitAll(folder, 10);
    git(folder, ['checkout', '--quiet', '-b', 'change']);
    edit(folder, 'tests/test_fee.py', (text) => `${text}\n${free.replace('0', '1')}`);
    write(folder, passes('test_free'));
    expect((await judged(folder, '--changed', 'main')).places('skip')).toEqual(['tests/test_fee.py:1']);
  });

  test.each([
    'class TestA:\n    def test_free(self):\n        assert a\nclass TestB:\n    def test_free(self):\n        assert b\n',
    'if a:\n    def test_free():\n        assert a\nelse:\n    def test_free():\n        assert b\n',
    `${free}test_old = test_free\n${free}`,
  ])('is none in %j', async (source) => {
    expect(await skips({ 'tests/test_fee.py': source, ...passes('test_free') })).toEqual([0]);
  });
});

describe('a test that the run never listed', () => {
  const late = 'class LateFeeTest:\n    def test_late(self):\n        assert fee(40) == 90\n';

  test('is shown and fails nothing, even with an allow-list', async () => {
    const files = { 'tests/test_fee.py': free + late, ...passes('test_free') };
    const said = expect.stringMatching(/:3 "LateFeeTest" never ran: pytest collects a class only if/);
    expect(await skips(files)).toEqual([0, said]);
    expect(await skips({ ...files, 'test/skip-allowlist.toml': '' })).toEqual([0, said]);
    const folder = scratch(files);
    expect((await unproven(folder, 'check')).stdout).toMatch(
      /0 unreviewed, 0 reviewed\nNever ran +the tests at tests\/test_fee.py:3/,
    );
    expect(await (await openLive(folder)).hover('tests/test_fee.py', 'LateFeeTest')).toMatch(
      /Never ran[^]*does not fail the gate/,
    );
  });

  test('may be a whole file beside those that ran', async () => {
    const tests = (...names: string[]) =>
      names.map((name) => `it('${name}', () => { expect(a).toBe(1); });\n`).join('');
    const files = {
      'test/a.test.js': tests('adds'),
      'test/b.spec.js': tests('rounds', 'caps'),
      'e2e/c.test.js': tests('pays'),
    };
    expect(await skips({ ...files, 'junit.xml': junit('test/a.test.js', { adds: 'passed' }) })).toEqual([
      0,
      expect.stringContaining('test/b.spec.js:1 The tests of this file never ran'),
    ]);
  });

  test('is not one that is inherited, filtered out with most others, or written after the run', async () => {
    expect(await skips({ 'tests/test_fee.py': free + late, ...passes('test_free', 'test_late') })).toEqual([0]);
    const many = [1, 2, 3, 4, 5].map((n) => free.replace('free', `free${n}`)).join('');
    expect(await skips({ 'tests/test_fee.py': many, ...passes('test_free1') })).toEqual([0]);
    const folder = scratch({ 'tests/test_fee.py': free, ...passes('test_free') });
    await judged(folder);
    edit(folder, 'tests/test_fee.py', (text) => text + late);
    expect((await judged(folder)).of('skip')).toEqual([]);
  });
});

test.each([
  [
    'ok  \\texample.test/shop\\t0.002s\\n',
    [1, expect.stringContaining('store_test.go:3 "TestMain" did not run: it left before')],
  ],
  ['PASS\\nok  \\texample.test/shop\\t0.002s [no tests to run]\\n', [0]],
])('a Go package that passes without a test and prints %s', async (output, expected) => {
  const event = (rest: string, name = 'shop') => `{"Package":"example.test/${name}",${rest}}\n`;
  const events = [
    event('"Action":"start"'),
    event(`"Action":"output","Output":"${output}"`),
    event('"Action":"pass"'),
    event('"Action":"pass","Test":"TestAdds"', 'shop/cart'),
    event('"Action":"pass"', 'shop/cart'),
  ];
  expect(
    await skips({
      'go.mod': 'module example.test/shop\n',
      'store_test.go': 'package shop\n\nfunc TestMain(m *testing.M) {\n\tos.Exit(0)\n}\n',
      'go-test.json': events.join(''),
    }),
  ).toEqual(expected);
});
