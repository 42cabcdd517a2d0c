import { expect, test } from 'vitest';
import { SourceText } from '../../../server/src/base/source-text';
import { LineReader, linesOf } from '../../../server/src/results/stored-form';
import { result as anyResult } from './shared-support';

const helpers = { id: 'helpers', digests: ['h'], sets: [] };
const basisOf = (id: string) => ({ settings: 's', killer: null, tests: { id, digests: [id], sets: [helpers] } });
const [basis, other] = [basisOf('one'), basisOf('other')];
const units = [{ name: 'f', isFunction: true, digest: 'd', start: 0, end: 5 }];
const versionOf = (file = 'a.ts', text = 'a > b') => ({ file, text: new SourceText(text), units });
const result = (more = {}) => anyResult({ range: { start: 2, end: 3 }, basis, ...more });
const batch = (more = {}) => ({
  version: versionOf(),
  at: 7,
  tool: 'stryker',
  toolFolder: 'web',
  listing: null,
  results: [result()],
  ...more,
});
const verdict = (own) => ({ digest: 't', isIdle: true, mutants: 3, units: [], basis: own });
const listing = { ranges: null, report: 'r.json', settings: 's', replaces: ['old'] };

function write(...batches) {
  const written = new Set<string>();
  return JSON.parse(JSON.stringify(batches.flatMap((one) => linesOf(one, written))));
}
function read(lines) {
  const reader = new LineReader();
  return lines.flatMap((line) => reader.read(line) ?? []);
}
const without = (id: string, lines) => lines.filter((line) => line.id !== id && line.kind !== id);

test.each([
  ['a plain verdict', {}],
  ['no basis', { basis: null }],
  ['a confirmation', { isConfirmed: true }],
  ['a name', { name: 'f_1' }],
  ['a description', { description: 'moved the boundary' }],
  ['covering tests', { coveredBy: [3, 4] }],
  ['an outcome at the merge base', { atBase: { commit: 'c', outcome: 'missed', killer: null } }],
])('a result with %s is read as it was written', (_name, more) => {
  const own = batch({ results: [result({ basis: other }), result({ basis }), result(more)] });
  expect(read(write(own))).toEqual([own]);
});

test.each([
  ['a listing', { listing }],
  ['the commit that it was pulled from', { pulledFrom: 'c' }],
  ['verdicts on tests', { tests: [verdict(other), verdict(basis)] }],
])('a batch with %s is read as it was written', (_name, more) => {
  expect(read(write(batch(more)))).toEqual([batch(more)]);
});

test('a plain result is stored without its empty fields', () => {
  expect(write(batch()).at(-1).results).toEqual([[2, 3, '>=', 'Boundary', 'killed', 0, 0]]);
});

test('a record is written once, before the first line that refers to it', () => {
  const lines = write(batch(), batch(), batch({ results: [result({ basis: other })], at: 8 }));
  expect(lines.map(({ kind }) => kind)).toEqual(['version', 'set', 'set', 'batch', 'set', 'batch']);
});

test.each([
  ['file', { version: versionOf('b.ts') }],
  ['text', { version: versionOf('a.ts', 'a < b') }],
  ['time', { at: 8 }],
  ['listing', { listing }],
  ['results', { results: [result({ status: 'survived' })] }],
  ['verdicts on tests', { tests: [verdict(basis)] }],
])('two batches are both kept if they differ in their %s', (_name, more) => {
  expect(read(write(batch(), batch(more)))).toEqual([batch(), batch(more)]);
});

test('a batch that two processes wrote is read once', () => {
  expect(read([...write(batch()), ...write(batch())])).toEqual([batch()]);
});

test('a batch whose version was lost is left out, until it is written again', () => {
  const damaged = without('version', write(batch()));
  expect(read(damaged)).toEqual([]);
  expect(read([...damaged, ...write(batch())])).toEqual([batch()]);
});

test.each(['one', 'helpers'])('when the set "%s" is lost, nothing rests on what is left of it', (id) => {
  const [own] = read(without(id, write(batch({ tests: [verdict(basis)] }))));
  expect(own).toEqual(batch({ results: [result({ basis: null })], tests: [] }));
});
