import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { junit, marker } from '../../support/made-reports';
import { checkEach, effectsOf, entry, fileNamed } from './source-change';

const [file, list] = ['a.test.ts', 'skip-allowlist.toml'];
const [a, b, py] = [fileNamed(file), fileNamed('b.test.ts'), fileNamed('test_a.py')];
const wide = entry('[[native]]\npath = "*"\npattern = "*"') + entry('[[skip]]\ncomponent = "postgres"');
const base = { [list]: wide };

const adds = (call = 'it', title = 'adds') => `${call}('${title}', () => { expect(add(1, 2)).toBe(3); });`;
const parts = (call = 'it', first = '') => `${call}('parts', () => { ${first} assert.ok(split(text).left); });`;
const suite = (call: string, title: string, ...tests: string[]) =>
  `${call}('${title}', () => {\n${tests.join('\n')}\n});`;
const db = (...tests: string[]) => suite('describe.skip', 'db', ...tests);
const skipped = (...names: string[]) => ({
  'junit.xml': junit(file, { ...Object.fromEntries(names.map((name) => [name, 'skipped'])), other: 'passed' }),
});

describe('the message about a skip', () => {
  const message = (of: string, line = 1) =>
    `This change adds a skip${of} that only an older entry in ${list} covers. Make the test run, or edit the entry at line ${line}, or add one for this skip.`;
  const pyTest = 'def test_a(): assert a()';
  checkEach(
    'messages',
    [
      ['names its test', {}, a(suite('describe', 'sums', adds('it.skip'))), message(' of "sums > adds"')],
      [
        'names a suite once for all its tests',
        {},
        { ...a(db(adds(), parts())), ...skipped('db > adds', 'db > parts') },
        message(' of "db"'),
      ],
      [
        'names nothing for a whole file',
        py(pyTest),
        py('import pytest', 'pytestmark = pytest.mark.skip', pyTest),
        message(''),
      ],
      [
        'names a test without a construct',
        a(parts()),
        { ...a(parts('it', 'need("postgres");')), 'skips.jsonl': marker('postgres', 'parts') },
        message(' of "parts"', 7),
      ],
    ],
    base,
  );
});

describe('a construct', () => {
  const module = (condition: string) => [
    'import pytest',
    `if ${condition}: pytest.skip(allow_module_level=True)`,
    'def test_a(): assert a()',
  ];
  checkEach(
    'found',
    [
      ['is new twice in one file', {}, a(adds('it.skip'), parts('it.skip')), `${file}:1 fails`, `${file}:2 fails`],
      [
        'is new in the copy, not where it was',
        { ...a(parts()), ...b(adds('it.skip')) },
        { ...a(parts(), adds('it.skip')), ...b(adds('it.skip'), '') },
        `${file}:2 fails`,
      ],
      [
        'is new when it stays behind while its test is renamed',
        a(adds('it.skip')),
        a(adds('it.skip', 'sums'), parts('it.skip').replace('parts', 'adds')),
        `${file}:1 fails`,
      ],
      [
        'is new when a renamed test changes its condition',
        a(adds('it.skipIf(!db)')),
        a(adds('it.skipIf(db)', 'sums')),
        `${file}:1 fails`,
      ],
      [
        'is new when a renamed test leaves its branch',
        a(`if (ci) ${adds('it.skip')}`),
        a(adds('it.skip', 'sums')),
        `${file}:1 fails`,
      ],
      [
        'is old when a renamed test is reformatted',
        a(adds("it.skipIf(os=='win')")),
        a(adds('it.skipIf(os == "win",)', 'sums')),
      ],
      [
        'is new when it moves with its file and changes its condition',
        { ...py(...module('not db')), 'test_b.py': '' },
        { ...py(), ...fileNamed('test_b.py')(...module('True')) },
        'test_b.py:2 fails',
      ],
      ['is new when the branch around it changes', py(...module('not db')), py(...module('True')), 'test_a.py:2 fails'],
      [
        'is new when the branch around its test does',
        a(`if (ci) ${adds('it.skip')}`),
        a(`if (always) ${adds('it.skip')}`),
        `${file}:1 fails`,
      ],
      [
        'is old when it moves with its file',
        { ...py(...module('not db')), 'test_b.py': '' },
        { ...py(), ...fileNamed('test_b.py')(...module('not db')) },
      ],
      ['is old when its suite is renamed', a(db(adds())), a(suite('describe.skip', 'store', adds()))],
      [
        'is old beside a deleted file',
        { ...a(adds('it.skip')), ...b(parts('it.skip')) },
        { 'b.test.ts': null },
        'b.test.ts:null fails',
      ],
      ['that no entry covers is a skip, and no weakening', { [list]: '' }, a(adds('it.skip'))],
    ],
    base,
  );
});

describe('a test that a report shows skipped', () => {
  const helper = 'function needDb(context) { if (!url) context.skip(); }';
  const go = (...lines: string[]) => fileNamed('a_test.go')('package a', 'func TestA(t *testing.T) {', ...lines, '}');
  const subtest = (name: string) => `t.Run("${name}", func(t *testing.T) { need(t, "postgres"); ${name}() })`;
  const goSkipped = '{"Action":"skip","Package":"a","Test":"TestA"}\n{"Action":"pass","Package":"a"}\n';
  const java = (method: string) => ({
    'ATest.java': `class ATest { ${method}@Disabled @Nested class Slow { @Test void waits() {} } }`,
  });
  checkEach(
    'found',
    [
      [
        'is new in front of an old one',
        a(db(parts())),
        { ...a(db(adds(), parts())), ...skipped('db > adds', 'db > parts') },
        `${file}:2 fails`,
      ],
      [
        'is new between old ones',
        a(db(adds()), adds('it', 'sums')),
        { ...a(db(adds(), parts()), adds('it', 'sums')), ...skipped('db > adds', 'db > parts') },
        `${file}:3 fails`,
      ],
      [
        'is new when it moves into a skipped suite',
        a(db(adds()), suite('describe', 'text', adds('it.skip'), parts())),
        {
          ...a(db(adds(), parts()), suite('describe', 'text', adds('it.skip'))),
          ...skipped('db > adds', 'db > parts'),
        },
        `${file}:3 fails`,
      ],
      [
        'is new when it calls a helper that skips',
        a(helper, parts()),
        { ...a(helper, parts('it', 'needDb(context);')), ...skipped('parts') },
        `${file}:2 fails`,
      ],
      [
        'is new as a subtest beside an old one',
        go(subtest('reads')),
        { ...go(subtest('reads'), subtest('writes')), 'skips.jsonl': marker('postgres', 'TestA/writes', 'go') },
        'a_test.go:4 fails',
      ],
      [
        'is new when it asks for a component besides its own condition',
        a(parts('it.skipIf(slow)')),
        {
          ...a(parts('it.skipIf(slow)', 'need("postgres");')),
          ...skipped('parts'),
          'skips.jsonl': marker('postgres', 'parts'),
        },
        `${file}:1 fails`,
      ],
      [
        'is old as a class that a new test stands right against',
        java(''),
        { ...java('@Test void adds() {}'), 'junit.xml': junit('ATest$Slow', { '': 'skipped' }) },
      ],
      [
        'is old when it gets a subtest in front of its construct',
        go('t.Skip()'),
        { ...go(subtest('reads'), 't.Skip()'), 'go-test.json': goSkipped },
      ],
      [
        'is old when it called that helper before',
        a(helper, parts('it', 'needDb(context);')),
        { ...a(helper, parts('it', 'needDb(context); log();')), ...skipped('parts') },
      ],
      [
        'is old when it comes to use the name of its suite',
        a(db(parts())),
        { ...a(db(parts('it', 'db.open();'))), ...skipped('db > parts') },
      ],
      [
        'is old when it asks for its component through a helper',
        a(parts('it', 'open();')),
        { ...a(parts('it', 'open(); log();')), 'skips.jsonl': marker('postgres', 'parts') },
      ],
      ['is old in a file that stays as it was', a(db(adds())), skipped('db > adds')],
    ],
    base,
  );
});

describe('a new entry', () => {
  const own = (test: string, more = '') => entry(`[[skip]]\ncomponent = "n/a"\ntest = "${test}"${more}`);
  const inPackage = { 'p/unproven.toml': '', 'q/unproven.toml': '' };
  const skipInPackage = { [`p/${file}`]: adds('it.skip') };
  checkEach(
    'found',
    [
      [
        'for another test excuses nothing',
        {},
        { ...a(adds('it.skip'), parts('it.skip')), [list]: wide + own('*::adds') },
        `${file}:2 fails`,
      ],
      [
        "in another package's list excuses nothing",
        inPackage,
        { ...skipInPackage, [`q/${list}`]: own('*') },
        `p/${file}:1 fails`,
      ],
      ["in its package's list excuses it", inPackage, { ...skipInPackage, [`p/${list}`]: own(`${file}::adds`) }],
      ['for some jobs excuses it', {}, { ...a(adds('it.skip')), [list]: wide + own('*', '\njobs = ["linux"]') }],
      [
        'for the new one of its two constructs excuses it',
        a(db(adds())),
        {
          ...a(db(adds('it.skipIf(!db)'))),
          ...skipped('db > adds'),
          [list]: wide + entry('[[native]]\npath = "*"\npattern = "skip"\nscope = "conditional"'),
        },
      ],
    ],
    base,
  );

  test.each([
    ['excuses it on its last day', '2027-03-01', []],
    ['excuses nothing after that', '2027-02-28', [`${file}:1 fails`]],
  ])('%s', async (_, expires, found) => {
    const clock = vi.spyOn(Date.prototype, 'toISOString').mockReturnValue('2027-03-01T12:00:00.000Z');
    onTestFinished(() => clock.mockRestore());
    const after = { ...a(adds('it.skip')), [list]: wide + own('*', `\nexpires = "${expires}"`) };
    expect((await effectsOf(base, after)).found).toEqual(found);
  });
});
