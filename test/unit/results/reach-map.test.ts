import { expect, test } from 'vitest';
import { SourceText } from '../../../server/src/base/source-text';
import { ReachMap, reaches } from '../../../server/src/results/reach-map';
import { suiteOf, testName } from './support';

const version = { file: 'cart.ts', text: new SourceText('1\n2\n3\n4\n') };
/** On lines 2 and 3. */
const unit = (name = 'Cart.add', isFunction = true) => ({ name, isFunction, start: 2, end: 5 });
const trace = (name: string, marks?, milliseconds = 1, isFresh = true) => ({
  ...testName(name),
  milliseconds,
  reached: marks ? { 'cart.ts': marks } : {},
  isAsTraced: () => isFresh,
});
const names = (tests) => tests.map(({ file, titles }) => `${file} ${titles.join('.')}`.trim());

test.each([
  [[1, 2], true, 'Cart.add', true],
  [[3], true, 'Cart.add', true],
  [[1, 4, 'add'], true, 'Cart.add', false],
  [[1], false, 'Cart.add', true],
  [[1, 'other'], false, 'Cart.add', false],
  [['add'], true, 'Cart.add', true],
  [['*'], true, 'Cart.add', true],
  [[], true, 'Cart.add', false],
  [undefined, true, 'Cart.add', false],
  [['Cart'], true, 'Cart.constructor', true],
  [['constructorOf'], true, 'Cart.constructorOf', true],
])('whether the marks %j, with the file unchanged (%s), reach %s', (marks, isFresh, name, expected) => {
  expect(reaches(trace('a.ts', marks, 1, isFresh), version, unit(name))).toBe(expected);
});

const mapOf = () =>
  new ReachMap(
    [
      trace('a.ts g.x', ['add'], 5),
      trace('a.ts g.y', [], 2),
      trace('b.ts', ['add'], 3, false),
      trace('gone.ts', ['add']),
    ],
    suiteOf({ 'a.ts': 'g.x=1 g.y=2 g.z=3', 'b.ts': 't=4', 'c.ts': 't=5' }),
  );

test('a function is reached by the tests that ran it, and other code by all that loaded the file, quickest first', () => {
  expect(names(mapOf().reaching(version, unit()))).toEqual(['b.ts', 'a.ts g.x']);
  for (const outside of [undefined, unit('limit', false)])
    expect(names(mapOf().reaching(version, outside))).toEqual(['a.ts g.y', 'b.ts', 'a.ts g.x']);
  expect(mapOf().reaching({ file: 'other.ts' }, undefined)).toEqual([]);
});

test('a test is untraced when it has no trace or its file has changed, and new only beside traced ones', () => {
  expect(names(mapOf().untraced('cart.ts'))).toEqual(['a.ts g.z', 'b.ts t', 'c.ts t']);
  const isNew = ['a.ts g.x', 'a.ts g.z', 'b.ts t', 'c.ts t'].map((name) => mapOf().isNew(testName(name)));
  expect(isNew).toEqual([false, true, false, false]);
});

test('the suspects of a kill are known only for a function that a trace reaches', () => {
  expect(names(mapOf().suspects(version, unit()))).toEqual(['b.ts', 'a.ts g.x', 'a.ts g.z', 'b.ts t', 'c.ts t']);
  for (const unknown of [undefined, unit('limit', false), unit('other')])
    expect(mapOf().suspects(version, unknown)).toEqual([]);
});
