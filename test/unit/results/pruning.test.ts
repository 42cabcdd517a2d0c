import { expect, test } from 'vitest';
import { worthKeeping } from '../../../server/src/results/pruning';

const versionWith = (digest = 'd', start = 0, name = 'f') => ({ units: [{ name, digest, start, end: start + 10 }] });
const at = (start: number) => ({ range: { start, end: start + 1 } });
const verdict = (more = {}, version = versionWith()) => ({
  version,
  listing: null,
  results: [{ ...at(1), replacement: 'x', mutator: 'M', name: 'n', status: 'killed', basis: null, ...more }],
});
const listing = (ranges, digest?) => ({ version: versionWith(digest), listing: { ranges }, results: [] });
const basis = (settings: string, id: string) => ({ basis: { settings, tests: { id } } });
const kept = (batches) => worthKeeping(batches).map((batch) => batches.indexOf(batch));
const upTo = (length: number) => Array.from({ length }, (_, index) => index);

test.each([
  ['status', {}, { status: 'survived' }],
  ['settings', basis('a', 't'), basis('b', 't')],
  ['tests', basis('a', 't'), basis('a', 'u')],
  ['confirmation', {}, { isConfirmed: true }],
  ['base commit', {}, { atBase: { commit: 'c' } }],
])('an older verdict is kept if it differs in its %s', (_name, newer, older) => {
  expect(kept([verdict(newer), verdict(older), verdict(older)])).toEqual([0, 1]);
});

test.each([
  ['place', verdict(at(2))],
  ['place outside functions', verdict(at(20))],
  ['replacement', verdict({ replacement: 'y' })],
  ['mutator', verdict({ mutator: 'N' })],
  ['code', verdict({}, versionWith('e'))],
  ['function', verdict({}, versionWith('d', 0, 'g'))],
])('the same verdict is kept for a mutant with another %s', (_name, older) => {
  expect(kept([verdict(), older])).toEqual([0, 1]);
});

test('a mutant stays the same when its function moves', () => {
  expect(kept([verdict(), verdict(at(6), versionWith('d', 5))])).toEqual([0]);
});

test('four verdicts are kept for a mutant, and sixteen versions of a file', () => {
  expect(kept(upTo(5).map((id) => verdict(basis('a', `${id}`))))).toEqual(upTo(4));
  expect(kept(upTo(17).map((id) => verdict({}, versionWith(`${id}`))))).toEqual(upTo(16));
});

test('the latest listing of the whole file is kept however old it is', () => {
  const newer = upTo(16).map((id) => listing([], `${id}`));
  expect(kept([...newer, listing(null, 'a'), listing(null, 'b')])).toEqual(upTo(17));
});

test('a listing is kept once for the same ranges and code', () => {
  expect(kept([listing([1]), listing([1]), listing([2]), listing([1], 'e')])).toEqual([0, 2, 3]);
});

test('a later verdict without a listing does not replace the listing of its code', () => {
  expect(kept([listing(null, 'e'), verdict(), listing(null)])).toEqual([0, 1, 2]);
});

test('a batch that records tests is kept without new verdicts', () => {
  expect(kept([verdict(), { ...verdict(), tests: [] }])).toEqual([0, 1]);
});
