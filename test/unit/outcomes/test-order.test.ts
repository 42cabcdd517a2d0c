import { expect, test } from 'vitest';
import { ReachMap } from '../../../server/src/results/reach-map';
import { keyOfTest, notAmong, reachingTests } from '../../../server/src/runs/trials/test-order';
import { suiteOf, testName } from '../results/support';
import { numbered } from './support';

const nameOf = ({ file, titles }) => [file, ...titles].join(' ');
const plain = (files: string[]) => Object.fromEntries(files.map((file) => [file, 't=1']));

function order(files, { file = 'src/cart.ts', traced = [], folder = '', times = {}, start = 0, gone = false } = {}) {
  const suite = suiteOf(files);
  const traces = traced.map((name) => ({
    ...testName(name),
    milliseconds: 1,
    reached: { [file]: ['*'] },
    isAsTraced: () => true,
  }));
  const project = { files: { saved: (path) => (path in times ? { modifiedAt: times[path] } : undefined) } };
  const version = { file, units: [{ name: 'Cart.add', isFunction: true, start: 0, end: 5 }] };
  const trial = { suite: gone ? suiteOf({}) : suite, project };
  return reachingTests(trial, new ReachMap(traces, suite), folder, { version, edit: { start, end: start + 1 } }).map(
    nameOf,
  );
}

test('new tests go first, then those that reach the mutant, then related files', () => {
  const files = { 'a.ts': 'old=1 new=2', 'b.ts': 't=3 @add', 'c.ts': 't=4' };
  expect(order(files, { traced: ['a.ts old'] })).toEqual(['a.ts new', 'a.ts old', 'b.ts']);
});

test('a mention of the function counts most, then the name of the file, then a mention of it', () => {
  const files = { 'src/a.ts': 't=1', 'b.ts': 't=2 @cart', 'cart.test.ts': 't=3', 'c.ts': 't=4 @add' };
  expect(order(files)).toEqual(['c.ts', 'cart.test.ts', 'b.ts']);
  expect(order(files, { start: 9 })).toEqual(['cart.test.ts', 'b.ts']);
  expect(order(files, { gone: true })).toEqual(['cart.test.ts']);
});

test('unrelated files are tried only when nothing else is known, the latest first', () => {
  const files = plain(['a.ts', 'b.ts', 'c.ts']);
  expect(order(files, { times: { 'b.ts': 9, 'c.ts': 5 } })).toEqual(['b.ts', 'c.ts', 'a.ts']);
  expect(order(files, { traced: ['b.ts'] })).toEqual(['b.ts']);
});

test('tests outside the folder of the command are left out', () => {
  const files = plain(['web/a.ts', 'api/a.ts', 'web/cart.ts', 'api/cart.ts']);
  expect(order(files, { folder: 'web', traced: ['web/a.ts', 'api/a.ts'] })).toEqual(['web/a.ts', 'web/cart.ts']);
});

test('eight files are guessed at most, but every Go test of the package, by name', () => {
  const named = (ending: string) => numbered('src/t', 1, 9).map((stem) => stem + ending);
  expect(order(plain(named('.ts')))).toEqual(named('.ts').slice(0, 8));
  const files = { 'far/a_test.go': 't=1 @add', 'far/b_test.go': 't=2', ...plain(named('_test.go')) };
  expect(order(files, { file: 'src/cart.go' })).toEqual([...named('_test.go t'), 'far/a_test.go t']);
});

test('a test is not run twice, by name or with its file', () => {
  const tests = ['a.ts x', 'b.ts x', 'b.ts y', 'b.ts y', 'c.ts', 'c.ts z'].map(testName);
  expect(notAmong(['a.ts', 'b.ts x'].map(testName), tests).map(nameOf)).toEqual(['b.ts y', 'c.ts']);
  expect(keyOfTest(testName('a.ts x.y'))).not.toBe(keyOfTest(testName('a.ts xy')));
});
