import { expect, test } from 'vitest';
import { isPlainChange } from '../../../server/src/results/plain-change';

test.for([
  ['total > limit', 'total >= limit', true],
  ['name', '"Stryker was here!"', true],
  ['"hello"', '"XXhelloXX"', true],
  ['"hello"', '"HELLO"', true],
  ['ready', 'async', true],
  ['ready', 'x', true],
  ['1', '', true],
  ['ready', 'ready && exec(ready)', false],
  ['ready', 'ok2', false],
  ['ready', 'readyXXexec', false],
  ['exec', 'exXXec', false],
  ['ready', 'é$', false],
])('a pulled change of %s to %s may run: %s', ([original, replacement, expected]) => {
  expect(isPlainChange(original, replacement)).toBe(expected);
});

test.for([
  ['words', 'a + b', ' c', 12],
  ['words where there were none', '1', ' c', 12],
  ['signs', 'a + b', '+', 40],
  ['digits', 'a + b', ' 1', 40],
  ['escapes', '"\\n"', '\\', 1],
])('a pulled change may add only a few %s', ([, original, added, most]) => {
  const allows = (count) => isPlainChange(original, original + added.repeat(count));
  expect([allows(most), allows(most + 1)]).toEqual([true, false]);
});

test('letters and space do not count as signs', () => {
  expect(isPlainChange('a', `${'undefined   '.repeat(12)}${'+'.repeat(40)}`)).toBe(true);
});
