import { describe, expect, test } from 'vitest';
import { memoryFiles } from '../../support/memory-files';
import { after, allowList, constructIn, entry, listsIn, markerOf, reason, shown, skipOf } from './project';

async function audit(list, sources = {}, skips = []) {
  const files = { ...sources, [allowList]: list };
  const { problems, exceptions } = await listsIn(files).auditLists(skips);
  return {
    problems: shown(files, problems),
    exceptions,
    fixed: (index = 0) => after(files, problems[0]!.fixes[index]!)[allowList],
  };
}
const pg = 'component = "pg"';
const remove = 'Remove this entry';

test('sound entries are exceptions, for whichever job', async () => {
  const list =
    entry('skip', pg, 'jobs = ["other"]') +
    entry('skip', pg, 'test = "T*"') +
    entry('native', 'path = "*.rb"', 'pattern = "*"');
  const lists = listsIn({ [allowList]: list, 'a.rb': '' }, { job: 'unit' });
  const { problems, exceptions } = await lists.auditLists([]);
  expect(problems).toEqual([]);
  expect(exceptions.map(({ subject, review }) => `${review.line} ${subject}`)).toEqual([
    '1 every skip for pg',
    '7 T* (pg)',
    '13 * in *.rb',
  ]);
});

describe('an invalid entry', () => {
  test.each([
    ['reason = "  fourteen chars  "', 'at least 15 characters that say why'],
    ['reason = 12345678901234567', 'at least 15 characters that say why'],
    ['owner = " "', 'a string that is not empty'],
    ['owner = ["a"]', 'a string that is not empty'],
    ['runs_for_real = { job = "a" }', 'a string that is not empty'],
    ['test = true', 'a string'],
    ['jobs = []', 'a list of one or more strings, or left out for every job'],
    ['jobs = "unit"', 'a list of one or more strings, or left out for every job'],
    ['jobs = ["unit", 1]', 'a list of one or more strings, or left out for every job'],
    ['expires = "2099-02-30"', 'a date such as "2027-03-01"'],
    ['expires = "next year"', 'a date such as "2027-03-01"'],
    ['expires = ["2099-01-01"]', 'a date such as "2027-03-01"'],
  ])('with %s fails and excuses nothing', async (line, wanted) => {
    const list = entry('skip', pg, line);
    const { problems, exceptions, fixed } = await audit(list);
    const message = `This entry excuses nothing: \`${line.split(' ')[0]}\` must be ${wanted}.`;
    expect(problems).toEqual([{ at: `${allowList}:3`, on: line, message, advisory: false, fixes: [remove] }]);
    expect(exceptions).toEqual([]);
    expect(listsIn({ [allowList]: list }).judgeSkip(markerOf('pg', 'T'))).toBeNull();
    expect(fixed()).toBe('');
  });

  test('with an unknown pattern lists the known ones', async () => {
    const { problems } = await audit(entry('native', 'path = "*"', 'pattern = "ignored"'));
    expect(problems[0]?.message).toContain(
      'one of ignore, print-skip, t.Skip, testing.Short, skip, only, build-tag, *.',
    );
  });

  test('with a misspelt key names the right one, once', async () => {
    const { problems, fixed } = await audit(entry('skip', 'compnent = "pg"'));
    const message = 'This entry excuses nothing: `compnent` is not a key of [[skip]]. Did you mean `component`?';
    expect(problems).toEqual([
      { at: `${allowList}:2`, on: 'compnent', message, advisory: false, fixes: ['Change to component', remove] },
    ]);
    expect(fixed()).toBe(entry('skip', pg));
  });

  test.each(['components = "a"', 'componentt = "a"', 'component2.name = "a"'])(
    'with %s is not renamed onto a key that it has',
    async (line) => {
      expect((await audit(entry('skip', pg, line))).problems).toMatchObject([
        { on: line.split(' ')[0], fixes: [remove] },
      ]);
    },
  );

  test.each([
    [
      `[[ skip ]]\r\n${pg}\r\nreason = "${reason}" # why\r\n`,
      '[[ skip ]]',
      `[[ skip ]]\r\n${pg}\r\nreason = "${reason}" # why\r\nowner = ""\r\nruns_for_real = ""\r\n`,
    ],
    [
      `skip = [{ ${pg}, reason = "${reason}" }]`,
      `{ ${pg}, reason = "${reason}" }`,
      `skip = [{ ${pg}, reason = "${reason}", owner = "", runs_for_real = "" }]`,
    ],
  ])('with keys missing can have them added (%#)', async (list, on, expected) => {
    const { problems, fixed } = await audit(list);
    const message = 'This entry excuses nothing: it needs `owner`, `runs_for_real`.';
    expect(problems).toMatchObject([{ on, message, fixes: ['Add owner, runs_for_real', remove] }]);
    expect(fixed()).toBe(expected);
  });

  test('that is empty can have all keys added', async () => {
    expect((await audit('skip = [{}]')).fixed()).toBe(
      'skip = [{component = "", reason = "", owner = "", runs_for_real = ""}]',
    );
  });
});

test.each([
  ['[[skips]]', '[[skip]]'],
  ['[native]', '[[native]]'],
])('the table %s has no effect, and can become %s', async (wrong, right) => {
  const { problems, fixed } = await audit(`${wrong} # c\na = ["b"]\n`);
  const message = `\`${wrong}\` has no effect in skip-allowlist.toml. Did you mean \`${right}\`?`;
  expect(problems).toEqual([
    { at: `${allowList}:1`, on: wrong, message, advisory: false, fixes: [`Change to ${right}`] },
  ]);
  expect(fixed()).toBe(`${right} # c\na = ["b"]\n`);
});

test.each(['skip = "a"', 'skip = [{}, "a"]', 'skpi = [{}]'])('the key in %s has no effect', async (line) => {
  expect((await audit(line)).problems).toMatchObject([
    { on: line.slice(0, 4), message: expect.stringContaining('`[[skip]]`'), fixes: [] },
  ]);
});

test('an expired entry fails, and can be renewed or removed', async () => {
  const { problems, exceptions, fixed } = await audit(entry('skip', pg, 'expires = "2027-01-09"'));
  const message =
    'This entry expired on 2027-01-09 and excuses nothing. Make its tests run and remove it, or renew it.';
  expect(problems).toEqual([
    {
      at: `${allowList}:3`,
      on: 'expires = "2027-01-09"',
      message,
      advisory: false,
      fixes: ['Renew until 2027-04-10', remove],
    },
  ]);
  expect(exceptions).toEqual([]);
  expect(fixed()).toBe(entry('skip', pg, 'expires = "2027-04-10"'));
});

describe('an entry is dead only by the source', () => {
  const cause = async (...args: Parameters<typeof audit>) =>
    (await audit(...args)).problems[0]?.message.replace(/^This entry covers nothing: (.*)\. Remove it\.$/, '$1') ??
    null;
  const named = (test) => entry('skip', 'component = "n/a"', `test = "${test}"`);
  const native = (path, pattern) => entry('native', `path = "${path}"`, `pattern = "${pattern}"`);
  const sources = {
    'a.test.ts': `
      describe('cart', () => {
        it('runs now', () => {});
        it.skipIf(ci)('runs elsewhere', () => {});
        describe.skip('shared', () => { sharedTests(); });
        describe('empty', () => { sharedTests(); });
      });
      it.skip.each([1, 2])('costs %i euros', () => {});`,
    'focus.test.ts': "it.only('a', () => {}); it('b', () => {});",
    'plain.test.ts': 'sharedTests();',
    'a.rb': 'test_gone',
    'test_a.py': 'class TestDisk(Base):\n    def test_own(self): pass\n\ndef test_cost(n): pass\n',
    'base.py': 'class Base:\n    def test_inherited(self, n): pass\n',
    'lib.rs': '#[test]\nfn other() {}',
    'a.feature': 'Feature: Cart\n  Scenario: Pays\n    Given a step\n',
    'a_test.go':
      'package a\nimport "testing"\nfunc TestA(t *testing.T) {\n  t.Run("very large", func(t *testing.T) { if testing.Short() { t.Skip() } })\n}',
  };

  test('it only warns, and can be removed', async () => {
    const { problems, exceptions, fixed } = await audit(named('gone.test.ts::a'));
    const message = 'This entry covers nothing: gone.test.ts does not exist. Remove it.';
    expect(problems).toEqual([{ at: `${allowList}:1`, on: '[[skip]]', message, advisory: true, fixes: [remove] }]);
    expect([exceptions, fixed()]).toEqual([[], '']);
  });

  test.each([
    ['gone.test.ts::*', 'gone.test.ts does not exist'],
    ['a.test.ts::cart > removed', 'a.test.ts has no such test'],
    ['a.test.ts::runs now', 'a.test.ts has no such test'],
    ['test_a.py::TestDisk > test_gone', 'test_a.py has no such test'],
    ['test_a.py::TestDisk > test_inherited[[]1]', null],
    ['test_a.py::test_cost[[]NOTSET]', null],
    ['test_a.py::test_cost*', null],
    ['test_a.py::test_cost', 'nothing in the source skips that test any more'],
    ['lib.rs::Store::get (doctest)', null],
    ['a.feature::Cart > Pays', null],
    ['a.feature::Cart > Gone', 'a.feature has no such test'],
    ['a_test.go::TestA > very_large', null],
    ['a.test.ts::basket*', 'a.test.ts has no such test'],
    ['a.test.ts::cart > runs now', 'nothing in the source skips that test any more'],
    ['a.test.ts::cart > empty', null],
    ['a.test.ts::cart > runs elsewhere', null],
    ['a.test.ts::cart > runs*', null],
    ['a.test.ts::cart > shared > made elsewhere', null],
    ['a.test.ts::costs 2 euros', null],
    ['a.test.ts::*', null],
    ['focus.test.ts::b', null],
    ['plain.test.ts::made elsewhere', null],
    ['*.test.ts::gone', null],
    ['store::tests::unplaced', null],
    ['parses gone.ts', null],
  ])('the name %s: %s', async (pattern, expected) => {
    expect(await cause(named(pattern), sources)).toBe(expected);
  });

  test('a helper anywhere may still skip a test, but not one that is gone', async () => {
    const helped = { ...sources, 'test/support.js': 'export function need(context) { if (!up) context.skip(); }' };
    expect(await cause(named('a.test.ts::cart > runs now'), helped)).toBeNull();
    expect(await cause(named('a.test.ts::cart > removed'), helped)).toBe('a.test.ts has no such test');
  });

  test("a conftest.py may skip the tests in its folder, but not another language's", async () => {
    const hook =
      'import pytest\ndef pytest_collection_modifyitems(items):\n    for item in items:\n        item.add_marker(pytest.mark.skip)\n';
    const helped = { ...sources, 'conftest.py': hook };
    expect(await cause(named('test_a.py::test_cost'), helped)).toBeNull();
    expect(await cause(named('a.test.ts::cart > runs now'), helped)).toContain('nothing in the source skips');
  });

  test('a reported skip shows that an entry is alive, and a marker cannot be ruled out', async () => {
    expect(await cause(named('gone.test.ts::a'), {}, [skipOf('other'), skipOf('gone.test.ts::a')])).toBeNull();
    expect(await cause(named('*') + named('gone.test.ts::a'), {}, [skipOf('u'), skipOf('gone.test.ts::a')])).toBeNull();
    expect(await cause(entry('skip', pg, 'test = "gone.test.ts::a"'))).toBeNull();
    const constructs = [constructIn('b.ts', 'skip'), constructIn('gone.ts', 'skip')];
    expect(await cause(native('gone.ts', 'skip'), {}, [skipOf('u'), skipOf('t', { constructs })])).toBeNull();
  });

  test('a file that cannot be read proves nothing about its tests', async () => {
    const files = memoryFiles({ [allowList]: named('a.test.ts::x') });
    expect(
      (await listsIn({}, { files: { ...files, has: (file) => file === 'a.test.ts' } }).auditLists([])).problems,
    ).toEqual([]);
  });

  test.each([
    ['gone.ts', 'skip', 'no file matches gone.ts'],
    ['gone/*', '*', 'no file matches gone/*'],
    ['a.test.ts', 'only', 'a.test.ts has no `only` construct'],
    ['plain*', '*', 'plain* has no skip construct'],
    ['a.test.ts', 'skip', null],
    ['*.test.ts', 'only', null],
    ['a.rb', 'skip', null],
    ['*.go', 'testing.Short', null],
  ])('path = %s, pattern = %s: %s', async (path, pattern, expected) => {
    expect(await cause(native(path, pattern), sources)).toBe(expected);
  });
});
