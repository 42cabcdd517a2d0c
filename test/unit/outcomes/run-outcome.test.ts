import { expect, test } from 'vitest';
import {
  didNotBuild,
  didNotStart,
  failedTests,
  labelOf,
  passedTests,
  testKey,
} from '../../../server/src/analysis/trials/run-outcome';
import { failed, reported, unloaded } from './support';

const run = (more = {}) => ({ ending: 'failed', failures: [], lines: [], tests: null, ...more });

test.each([
  [null, ''],
  ['tests/a.rs (target/a-12ab)', 'tests/a.rs'],
  ['a (new) cart', 'a (new) cart'],
])('the key of a test in the group %s leaves out only the hash of the build', (group, kept) => {
  expect(testKey(failed('adds', { group, path: 'p', suites: ['s'] })).split('\0')).toEqual([kept, 'p', 's', 'adds']);
});

test('skipped tests and files that could not be loaded neither passed nor failed', () => {
  const tests = [reported('a'), failed('b'), reported('c', 'skipped'), unloaded('d.ts')];
  expect([passedTests(run({ tests })), failedTests(run({ tests }))]).toEqual([[tests[0]], [tests[1]]]);
  expect([passedTests(run()), failedTests(run())]).toEqual([[], []]);
});

test.each([
  [{}, false],
  [{ ending: 'unbuilt' }, true],
  [{ failures: ['A hook failed', 'The build failed in a'] }, true],
  [{ failures: ['A hook failed'] }, false],
  [{ tests: [failed('a')], lines: ['Compilation failed'] }, false],
])('whether the run %j did not build', (more, expected) => {
  expect(didNotBuild(run(more), [])).toBe(expected);
});

test.each([
  ['FAIL a [build failed]', true],
  ['got [build failed] twice', false],
  ['error: could not compile `a`', true],
  ['got error: could not compile', false],
  ['a.ts(1,2): error TS2322: no', true],
  ['a.c:12: error: no', true],
  ['a.c:12:34: fatal error: no', true],
  ['got a.c:12: error: no', false],
  ["SyntaxError: Identifier 'total' has already been declared", true],
  ["got SyntaxError: Identifier 'total' has already been declared", false],
  ['SyntaxError: no', false],
  ['src/a.py\nSyntaxError: no', true],
  ['src/a.py\nE   IndentationError: no', true],
  ['src/a.py\ngot SyntaxError: no', false],
  ['Parse error in src/a.py', true],
  ['PHP Parse error in src/a.py', true],
  ['got Parse error in src/a.py', false],
  ['lib/a.py\n1\n2\n3\nSyntaxError', true],
  ['src/a.py\n1\n2\n3\n4\nSyntaxError', false],
  ['SyntaxError\nsrc/a.py', false],
  ['    at src/a.py:1\nSyntaxError', false],
  [' ❯ src/a.py:1\nSyntaxError', false],
  ['error at src/a.py:1\nSyntaxError', true],
  ['File "src/a.py", line 1, in load\nSyntaxError', false],
  ['src/a.py, in line 1\nSyntaxError', true],
])('whether the output %j shows that the code did not build', (output, expected) => {
  expect(didNotBuild(run({ lines: ['start', ...output.split('\n')] }), ['src/a.py', 'src/b.py'])).toBe(expected);
});

test.each([
  ['1 error during collection', true],
  ['2 errors during collection', true],
  ['⎯⎯ Failed Suites 1 ⎯⎯', true],
  ['got Failed Suites 1', false],
  ["Cannot find module 'a'", true],
  ["TypeError [ERR]: Cannot find package 'a'", true],
  ["got Cannot find module 'a'", false],
  ['ImportError: no', true],
  ['got ImportError: no', false],
])('whether the line %s shows that no test started, without a report', (line, expected) => {
  expect(didNotStart(run({ lines: ['start', line] }))).toBe(expected);
});

test('a report decides whether any test started', () => {
  expect(didNotStart(run({ tests: [unloaded('a.ts')] }))).toBe(true);
  expect(didNotStart(run({ tests: [failed('a')], lines: ['ImportError'] }))).toBe(false);
});

test.each([
  ['python', 'g', null, 'g.adds'],
  ['python', null, null, 'adds'],
  ['java', 'g', null, 'g.adds'],
  ['typescript', null, null, 'adds'],
  ['typescript', 'test/g.ts', null, 'g.ts > adds'],
  ['typescript', 'g', 'test/p.ts', 'p.ts > adds'],
  ['go', 'g', 'p', 'adds'],
  [null, 'g', 'p', 'cart > adds'],
])('a %s test of the group %s and path %s is labelled %s', (language, group, path, label) => {
  expect(labelOf(failed('adds', { language, group, path, suites: ['cart'] }))).toBe(label);
});
