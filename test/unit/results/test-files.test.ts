import { expect, test } from 'vitest';
import { stableHash } from '../../../server/src/base/hash';
import { SourceText } from '../../../server/src/base/source-text';
import {
  belongsToTests,
  codeOfTests,
  dataNamedBy,
  dataOfTests,
  examplesIn,
  hasInlineTests,
  settingsDigest,
  settingsFamilyOf,
} from '../../../server/src/results/test-files';

const text = (code) => new SourceText(code);

test('helpers, fixtures and snapshots belong to the tests wherever they are, and product code does not', () => {
  const folders = `test fixture a/fixtures __snapshots__ snapshot __mocks__ mock testdata test-data test_util testutils
    test-helper testhelpers test-support testkit testing golden src/test src/testFixtures src/integrationTest`;
  const names = `testutil.js test-utils.js test_helper.rb testHelpers.js test-support.js test-setup.js setupTests.js
    test-helper.js test.js tests.rs a-test.js a.spec.x.json jest.setup.js a.snap a.feature a.golden`;
  const own = [...folders.split(/\s+/).map((folder) => `${folder}/a.txt`), ...names.split(/\s+/)];
  const product = ['src/a.js', 'hammocks/a.js', 'mocks.js', 'latest.js', 'a.snap.js', 'src/main/a.txt'];
  expect([...own, ...product].filter(belongsToTests)).toEqual(own);
});

test.for([
  ['a.rs', '//! A\n \t/// ```\r\n \t/// f();\n// no\nfn f() {} /// ```', '```\r\n \t/// f();'],
  ['a.rs', '//! ```\n//! a\n//! b\n\n/// Text.\nfn f() {}\n/// ```c', '```\n//! a\n//! b', '```c'],
  ['a.rs', '///```a', '```a'],
  ['a.rs', '/// No example.'],
  ['a.rs', 'let a = "```";'],
  ['a.js', '/// ```\n>>> f()'],
  ['a.py', '/// ```'],
  ['a.py', '"""\n  >>> f()\n  12\n  345\n\n  Text.\n>>> g()\n"""', '  >>> f()\n  12\n  345', '>>> g()'],
  ['a.py', "  >>> f()\r\n  'ab'\n\"cd\"\r\nef\n  '''", '  >>> f()\r\n  \'ab\'\n"cd"\r\nef'],
  ['a.py', 'a = b >>> c'],
])('the doctests of %s in %j', ([file, code, ...expected]) => {
  expect(examplesIn(file, text(code))).toEqual(expected);
});

test.for([
  ['a.rs', '#[test]', true],
  ['a.rs', '#[tokio::test]', true],
  ['a.rs', '#[derive(Debug)]', false],
  ['a.js', '#[test]', false],
  ['a.txt', '#[test]', false],
])('%s with %s has tests beside its code: %s', ([file, code, expected]) => {
  expect(hasInlineTests(file, text(code))).toBe(expected);
});

const declared = (digest, ...titles) => ({ titles, digest, start: 1, end: 2 });

test.for([
  ['package a', ''],
  ['//go:build a && b\npackage a // #![cfg(c)]', '//go:builda&&b'],
  ['#![cfg(a)]\n#![cfg(b)]', '#![cfg(a)],#![cfg(b)]'],
])("a test's digest holds its file and the conditions for building it: %j", ([code, built]) => {
  const file = 'a_test.go';
  expect(codeOfTests(file, text(code), { tests: [declared('t', 'A')], helpers: ['h'] })).toMatchObject({
    file,
    tests: [{ ...declared(stableHash(file, `t${built}`), 'A'), file }],
    helpers: [stableHash(file, 'h')],
  });
});

test.for([
  ['test_a.py', ['2', '3']],
  ['a.test.js', ['1', '2', '3']],
])('of two tests with one name in %s, those that run count', ([file, kept]) => {
  const tests = [declared('1', 'a', 'b'), declared('2', 'a', 'b'), declared('3', 'ab')];
  const digests = codeOfTests(file, text(''), { tests, helpers: [] }).tests.map(({ digest }) => digest);
  expect(digests).toEqual(kept.map((digest) => stableHash(file, digest)));
});

test('a doctest is a test without a name, whatever its indentation', () => {
  const { tests, helpers } = codeOfTests('a.py', text('>>> f()\n    1'), null);
  const digest = stableHash('a.py', '>>> f() 1');
  expect([tests, helpers]).toEqual([[{ file: 'a.py', titles: [], start: 0, end: 0, digest }], []]);
});

test('a test file mentions the files that it imports', () => {
  const { mentions } = codeOfTests('a.test.js', text("import './made-up.js', './b.test', './c.tester'"), null);
  const words = ['made-up', 'b.test', 'c', 'made', 'b', 'c.test'];
  expect(words.filter((word) => mentions.has(word))).toEqual(['made-up', 'b.test', 'c']);
});

test.for([
  ['a data file has one digest', 'abc', ['abc']],
  [
    'each snapshot has its own digest, whatever the line endings',
    text('// v1\r\n\r\nexports[a] = `\r\n exports[x]`;\r\n\r\nexports[b] = 2;\r\n'),
    ['// v1', 'exports[a] = `\n exports[x]`;', 'exports[b] = 2;'],
  ],
])('%s', ([, content, parts]) => {
  const helpers = parts.map((part) => stableHash('a.snap', part));
  expect(dataOfTests('a.snap', content)).toEqual({ file: 'a.snap', tests: [], helpers, mentions: new Set() });
});

test('tests read the files that they quote by name, and those in a quoted folder of data', () => {
  const code = [text('read("conf/rates.json", `Samples`, "LICENSE", "src")'), text("read('a-b.csv'); other.json")];
  const read = ['x/rates.json', 'a-b.csv', 'x/Samples/one.txt'];
  expect(dataNamedBy(code, [...read, 'LICENSE', 'src/b.json', 'data/b.json', 'other.json'])).toEqual(read);
  expect(dataNamedBy(code, [])).toEqual([]);
});

test('a settings file is for one family of languages', () => {
  const families = ['a/package.json', 'Cargo.lock', 'README.md'].map(settingsFamilyOf);
  expect(families).toEqual(['javascript', 'rust', undefined]);
});

test.for([
  ['a/package.json', '{\n  "version": "1.0",\n  "a": 1}', '{ "a": 1}'],
  ['Cargo.toml', 'rust-version = "1"\nversion = "2"\nb', 'rust-version = "1" b'],
  ['pyproject.toml', "version='1'\na  =  'b'", ' a = "b"'],
  ['Cargo.lock', 'version = 1', 'version = 1'],
  ['my-package.json', 'version = 1', 'version = 1'],
  ['package.json5', 'version = 1', 'version = 1'],
])("the digest of %s leaves out layout, and only a manifest's own version", ([file, code, kept]) => {
  expect(settingsDigest(file, text(code))).toBe(stableHash(file, kept));
});
