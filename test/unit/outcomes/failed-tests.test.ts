import { expect, test } from 'vitest';
import { failedTestsSentence, standsForFile } from '../../../server/src/analysis/gate/failed-tests';
import { failed, reported, unloaded } from './support';

test.each([
  ['tests.test_a', { language: 'python' }, true],
  ['test_a', { language: 'python', group: 'tests' }, false],
  ['a.test.ts', { group: 'a.test.ts' }, true],
  ['/app/a.mjs', {}, true],
  ['C:\\app\\a.jsx', {}, true],
  ['adds', { group: 'adds' }, false],
  ['reads src/a.ts', {}, false],
  ['/app/a.ts is read', {}, false],
])('whether the test %s with %j stands for a whole file', (name, more, expected) => {
  expect(standsForFile(failed(name, more))).toBe(expected);
});

test.each([
  [null, [reported('a'), reported('b', 'skipped')]],
  ['2 tests failed: a, c', [failed('a'), reported('b'), failed('c')]],
  ['a.ts could not be loaded', [unloaded('a.ts')]],
  [
    '1 test failed: a. a.ts could not be loaded, nor could 1 other file: no module',
    [unloaded('a.ts', 'no module'), failed('a'), unloaded('b.ts')],
  ],
])('failed tests are summed up as %s', (expected, tests) => {
  expect(failedTestsSentence(tests)).toBe(expected);
});
