import { expect, test } from 'vitest';
import { commitAll, edit, git, judged, unproven } from '../../support/cli';
import { openLive } from '../../support/live';
import { lcov } from '../../support/made-reports';
import { scratch } from '../../support/scratch';

const inFile = {
  js: (body, name = 'fee') => ['test/a.test.js', `it('${name}', () => { ${body} });\n`],
  py: (body, name = 'fee') => ['tests/test_a.py', `def test_${name}(self):\n    ${body}\n`],
  go: (body, name = 'Fee') => ['a_test.go', `package a\n\nfunc Test${name}(t *testing.T) { ${body} }\n`],
  rs: (body, name = 'fee_of_a_day') => ['tests/a.rs', `#[test]\nfn ${name}() { ${body} }\n`],
  java: (body, name = 'fee') => ['src/test/java/ATest.java', `class ATest {\n  @Test void ${name}() { ${body} }\n}\n`],
};
const beside = ([file, text]: string[], more: string) => [file, `${more}\n${text}`];
const idle = async ([file, text]: string[]) =>
  (await judged(scratch({ [file]: text }), '--scan-only'))
    .of('idle-test')
    .map(({ message }) => message.replace(/^".*" /, ''));

test.each([
  inFile.js('const total = fee(3);'),
  inFile.js('console.log(fee(3));', 'should compute the fee'),
  beside(inFile.js('build();'), 'function build() { return new Cart(); }'),
  inFile.py('fee(3) == 6'),
  inFile.py('Loan().late'),
  inFile.py('total = fee(3)\n    # assert total == 6'),
  inFile.go('t.Log(Fee(3))'),
  inFile.rs('let total = fee(3); println!("{total}");'),
  inFile.java('new Cart().fee(3);'),
])('%s has no assertion in %j', async (...file) => {
  expect(await idle(file)).toEqual([expect.stringContaining('has no assertion')]);
});

test.each([
  inFile.js('fee(3); expect(true).toBe(true);'),
  inFile.js('const total = fee(3); expect(total).toEqual(total);'),
  inFile.js('fee(3); assert.ok(true);'),
  inFile.js('expect(fee(3));'),
  inFile.py('total = fee(3)\n    assert total == total'),
  inFile.py('assert True'),
  inFile.py('self.assertEqual(1, 1)'),
  inFile.go('got := Fee(3); assert.Equal(t, got, got)'),
  inFile.rs('let a = fee(3); assert_eq!(a, a);'),
  inFile.java('assertTrue(true);'),
])('%s asserts only what is always true in %j', async (...file) => {
  expect(await idle(file)).toEqual(['asserts only what is always true.']);
});

test.each([inFile.js(''), inFile.py('pass'), inFile.go(''), inFile.rs(''), inFile.java('')])(
  '%s is empty in %j',
  async (...file) => {
    expect(await idle(file)).toEqual([expect.stringContaining('is empty')]);
  },
);

test.each([
  inFile.js('expect(true).toBe(true); expect(fee(3)).toBe(6);'),
  inFile.js('expect(next()).toBe(next());'),
  inFile.js('fee(-1);', 'does not throw for a negative'),
  inFile.js('fee(-1); // Should not crash.\n'),
  inFile.js('expect(a).toEqual(a);', 'is equal to itself'),
  beside(
    inFile.js('costs(3, 6);'),
    'function costs(a, b) { same(fee(a), b); }\nconst same = (a, b) => assert(a === b);',
  ),
  beside(inFile.js('costs(3, 6);'), "import { costs } from './prices.js';"),
  beside(inFile.js('fee(3);'), 'afterEach(() => { expect(errors).toEqual([]); });'),
  ['test/a.test.js', "it('fee', (done) => { fee(3, done); });\nit('tax', costs(3, 6));\nit.skip('late', () => {});\n"],
  ['test/a.test.ts', "it('fee', () => {\n  // @ts-expect-error\n  fee('3');\n});\n"],
  inFile.py('assert total == total + 1'),
  inFile.py('assert True and fee(3)'),
  inFile.py('self.costs(3, 6)'),
  inFile.py('for n in range(9):\n        fee(n)'),
  inFile.go('costs(t, 3, 6)'),
  inFile.rs('fee(3).unwrap();'),
  inFile.rs('costs!(3, 6);'),
  beside(inFile.rs('fee(3);'), '#[should_panic]'),
  inFile.java('costs(3, 6);'),
])('%s is left alone in %j', async (...file) => {
  expect(await idle(file)).toEqual([]);
});

test('it fails nothing, belongs to a change of its body, and has a hover, a row and a place in every output', async () => {
  const old = "it('adds', () => {\n  add(1, 2);\n});\nit('costs', () => {\n  expect(fee(3)).toBe(6);\n});\n";
  const folder = scratch({
    'src/a.js': 'a();\n',
    'test/a.test.js': old,
    'coverage/lcov.info': lcov({ 'src/a.js': [1] }),
  });
  commitAll(folder, 20);
  git(folder, ['checkout', '--quiet', '-b', 'change']);
  edit(folder, 'test/a.test.js', (text) => text.replace('expect(fee(3)).toBe(6)', 'fee(3)'));
  const all = await judged(folder);
  expect([all.status, all.places('idle-test')]).toEqual([0, ['test/a.test.js:1', 'test/a.test.js:4']]);
  expect((await judged(folder, '--changed', 'main')).places('idle-test')).toEqual(['test/a.test.js:4']);
  for (const format of ['text', 'github', 'markdown', 'sarif'])
    expect((await unproven(folder, 'check', '--changed', 'main', '--format', format)).stdout).toContain(
      'has no assertion',
    );
  expect((await unproven(folder, 'explain', '--changed', 'main')).stdout).toMatch(
    /test `costs`[^]*Assert what the code returns/,
  );
  const { hover, rows } = await openLive(folder);
  expect(await hover('test/a.test.js', 'costs')).toMatch(/^\*\*Idle test\.\*\* "costs" has no assertion/);
  expect(JSON.stringify(await rows())).toContain('a.test.js');
});
