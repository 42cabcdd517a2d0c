import { describe, expect, test } from 'vitest';
import { weakenings } from '../../support/change';
import { junit, lcov, marker } from '../../support/made-reports';

const failing = {
  'unproven.toml': '[changed]\nweakening = "fail"\n',
  'lib/z.ts': 'z();\n',
  'coverage/lcov.info': lcov({ 'lib/z.ts': [1] }),
};

type Case = [name: string, before: Record<string, string>, after: Record<string, string | null>, ...found: string[]];

function check(cases: Case[], base = {}) {
  test.each(cases)('%s', async (_, before, after, ...found) => {
    const status = found.some((one) => one.endsWith('fails')) ? 1 : 0;
    expect(await weakenings({ ...failing, ...base, ...before }, after)).toMatchObject({ found, status });
  });
}

describe('an ignore comment', () => {
  const no = '  # pragma: no cover';
  const py = (f = '', g = '') => `def f(a):${f}\n    return pay(a, 1)\n\n\ndef g(b):${g}\n    return refund(b)\n`;
  const region = (...lines: string[]) => ({ 'a.js': `${lines.join('\n')}\n` });
  const [start, stop] = ['/* c8 ignore start -- needs a real terminal */', '/* c8 ignore stop */'];
  check([
    ['added', { 'a.py': py() }, { 'a.py': py(no) }, 'a.py:1 fails'],
    ['added with a reason', { 'a.py': py() }, { 'a.py': py(`${no} - only runs on Windows`) }, 'a.py:1 excused'],
    [
      'with a directive for a reason',
      { 'a.py': py() },
      { 'a.py': py(`${no} # type: ignore[no-untyped-def]`) },
      'a.py:1 fails',
    ],
    [
      'in front of an old comment',
      { 'a.py': py('  # takes the payment') },
      { 'a.py': py(`${no}  # takes the payment`) },
      'a.py:1 fails',
    ],
    ['in an untracked file', {}, { 'b.py': py(no) }, 'b.py:1 fails'],
    ['moved to other code', { 'a.py': py(no) }, { 'a.py': py('', no) }, 'a.py:5 fails'],
    ['copied with its code', { 'a.py': py(no) }, { 'b.py': py(no) }, 'b.py:1 fails'],
    ['turned from branches to lines', { 'a.py': py('  # pragma: no branch') }, { 'a.py': py(no) }, 'a.py:1 fails'],
    [
      'lifted from a line to its function',
      { 'a.py': py().replace('1)', `1)${no}`) },
      { 'a.py': py(no) },
      'a.py:1 fails',
    ],
    ['whose stop is deleted', region(start, 'a();', stop, 'b();'), region(start, 'a();', 'b();'), 'a.js:1 fails'],
    [
      'whose count goes up',
      region('/* c8 ignore next 1 */', 'a();', 'b();'),
      region('/* c8 ignore next 2 */', 'a();', 'b();'),
      'a.js:1 fails',
    ],
    ['whose code is edited', { 'a.py': py(no) }, { 'a.py': py(no).replace('pay(a, 1)', 'charge(a)\n    log()') }],
    ['whose function is renamed', { 'a.py': py(no) }, { 'a.py': py(no).replace('f(a)', 'take(a, c)') }],
    ['reformatted', { 'a.py': `x = f('a', 1)${no}\ny = 2\n` }, { 'a.py': `x = f(\n    "a",\n    1,\n)${no}\ny = 2\n` }],
    ['in a renamed file', { 'a.py': py(no) }, { 'a.py': null, 'pkg/b.py': py(no) }],
    ['moved within its file', { 'a.py': py(no) }, { 'a.py': py(no).split('\n\n\n').reverse().join('\n\n') }],
    [
      'moved with its code to another file',
      { 'a.py': py(no), 'b.py': 'x = 1\n' },
      { 'a.py': py().split('\n\n\n')[1], 'b.py': `x = 1\n${py(no).split('\n\n\n')[0]}\n` },
    ],
    [
      'respelled for another tool',
      region('/* istanbul ignore next */', 'a();'),
      region('/* v8 ignore next -- @preserve */', 'a();'),
    ],
    [
      'in code that is not scored',
      { 'unproven.toml': `exclude_tests = true\n${failing['unproven.toml']}` },
      { 'tests/b.py': py(no) },
    ],
    ['by default only warns', { 'unproven.toml': '' }, { 'b.py': py(no) }, 'b.py:1 warns'],
    [
      'fails by the setting that the change brings',
      { 'unproven.toml': '' },
      { ...failing, 'b.py': py(no) },
      'b.py:1 fails',
    ],
    [
      "fails by its package's setting",
      { 'unproven.toml': '', 'p/unproven.toml': failing['unproven.toml'] },
      { 'b.py': py(no), 'p/b.py': py(no) },
      'b.py:1 warns',
      'p/b.py:1 fails',
    ],
  ]);
});

describe('a file that moves', () => {
  const base = {
    'src/a.ts': 'a();\n',
    'unproven.toml': `exclude = ["gen"]\nexclude_tests = true\n${failing['unproven.toml']}`,
  };
  const moved = { 'src/a.ts': null, 'gen/a.ts': 'a();\n' };
  check([
    ['under an old exclusion', base, moved, 'gen/a.ts:1 fails'],
    [
      'there with a reason',
      base,
      { ...moved, 'unproven.toml': `# gen/a.ts is now written by the schema compiler.\n${base['unproven.toml']}` },
      'gen/a.ts:1 excused',
    ],
    ['among the tests', base, { 'src/a.ts': null, 'test/a.ts': 'a();\n' }, 'test/a.ts:1 warns'],
    ['within the product', base, { 'src/a.ts': null, 'lib/a.ts': 'a();\n' }],
  ]);
});

const file = 'test/a.test.ts';
const adds = (call = 'it', title = 'adds') => `${call}('${title}', () => {\n  expect(add(1, 2)).toBe(3);\n});\n`;
const parts = (call = 'it') =>
  `${call}('parts', () => {\n  const { left } = split('a b');\n  assert.equal(left, 'a');\n});\n`;

describe('a skip under an older, wider entry', () => {
  const entry = (rule: string, reason = 'These need a database server.') =>
    `${rule}\nreason = "${reason}"\nowner = "data"\nruns_for_real = "the nightly job"\n`;
  const wide = '[[native]]\npath = "test/*"\npattern = "skip"';
  const list = 'test/skip-allowlist.toml';
  const both = { [file]: adds('it.skip') + parts('it.skip') };
  const suite = (body: string) => `describe.skip('db', () => {\n${body}});\n`;
  const needing = (call: string) => `it('adds', () => {\n  ${call}\n  expect(1).toBe(1);\n});\n`;
  check(
    [
      ['added', {}, both, `${file}:4 fails`],
      ['added in a new file', {}, { 'test/b.test.ts': parts('it.skip') }, 'test/b.test.ts:1 fails'],
      ['moved to another test', {}, { [file]: adds() + parts('it.skip') }, `${file}:4 fails`],
      [
        'whose condition changes',
        { [file]: adds('it.skipIf(!db)') },
        { [file]: adds('it.skipIf(true)') },
        `${file}:1 fails`,
      ],
      [
        'with the entry only reformatted',
        {},
        { ...both, [list]: `# Skips.\n${entry(wide).replaceAll('"', "'")}` },
        `${file}:4 fails`,
      ],
      ['with the entry edited', {}, { ...both, [list]: entry(wide, 'These and the parser need a server.') }],
      [
        'with an entry of its own',
        {},
        { ...both, [list]: entry(wide) + entry(`[[skip]]\ncomponent = "n/a"\ntest = "${file}::parts"`) },
      ],
      ['that only moves', {}, { [file]: parts(), 'test/b.test.ts': adds('it.skip') }],
      ['whose test is renamed', {}, { [file]: adds('it.skip', 'sums') + parts() }],
      ['whose test is edited', {}, { [file]: adds('it.skip').replace('3', '4') + parts() }],
      [
        'as a new test in a skipped suite',
        { [file]: suite(adds()) },
        {
          [file]: suite(adds() + parts()),
          'junit.xml': junit(file, { 'db > adds': 'skipped', 'db > parts': 'skipped', other: 'passed' }),
        },
        `${file}:5 fails`,
      ],
      [
        'as a test that now asks for a component',
        { [file]: needing(''), [list]: entry('[[skip]]\ncomponent = "postgres"') },
        { [file]: needing("need('postgres');"), 'skips.jsonl': marker('postgres', 'adds') },
        `${file}:1 fails`,
      ],
    ],
    { [file]: adds('it.skip') + parts(), [list]: entry(wide) },
  );
});

describe('a test', () => {
  const go = (body: string) => ({ 'a_test.go': `package a\n\nfunc TestA(t *testing.T) {\n\t${body}\n}\n` });
  const rust = (tests: string) => ({ 'src/lib.rs': `fn a() {}\n#[cfg(test)]\nmod tests {\n${tests}}\n` });
  check(
    [
      ['deleted', {}, { [file]: adds() }, `${file}:4 fails`],
      ['deleted with its file', {}, { [file]: null }, `${file}:null fails`],
      ['commented out', {}, { [file]: `/*\n${adds()}*/\n${parts()}` }, `${file}:6 fails`],
      [
        'renamed out of the sight of its runner',
        { 'test_a.py': 'def test_a():\n    assert a()\n' },
        { 'test_a.py': 'def _test_a():\n    assert a()\n' },
        'test_a.py:1 fails',
      ],
      ['deleted from an inline module', rust('#[test]\nfn one() { assert!(a()); }\n'), rust(''), 'src/lib.rs:4 fails'],
      [
        'that loses its last assertion',
        {},
        { [file]: adds().replace(/expect.*/, "add(1, 2); // expect('x')") + parts() },
        `${file}:1 warns`,
      ],
      ['that loses it in Go', go('if A() { t.Fatal("no") }'), go('A()'), 'a_test.go:3 warns'],
      ['whose assertion moves to a helper', {}, { [file]: adds().replace(/expect.*/, 'checkSum(1, 2, 3);') + parts() }],
      ['renamed and edited', {}, { [file]: adds('it', 'sums').replace('3', '4') + parts() }],
      [
        'moved to a suite in another file',
        {},
        { [file]: parts(), 'test/b.test.ts': `describe('sums', () => {\n${adds()}});\n` },
      ],
    ],
    { [file]: adds() + parts() },
  );
});
