import { expect, test } from 'vitest';
import { SourceText } from '../../../server/src/base/source-text';
import { blockTwinOf, twinOf } from '../../../server/src/results/same-mutant';
import { syntax } from '../mutators/support';

const version = async (file: string, code: string | null) => {
  const text = code === null ? null : new SourceText(code);
  return text && { file, text, units: (await syntax.digests(file, text)).units };
};

/** `«…»` marks today's mutant, which moves the boundary. Gives its twin's file and change. */
async function twin(before: string | null, marked: string, other: [string | null, string | null] = [null, null]) {
  const [start, end] = [marked.indexOf('«'), marked.indexOf('»') - 1];
  const today = await version('a.js', marked.replace(/[«»]/g, ''));
  const site = { range: { start, end }, replacement: today.text.slice({ start, end }).replace('>', '>=') };
  const others = [{ before: await version('b.js', other[0]), today: await version('b.js', other[1]) }];
  const found = twinOf({ before: await version('a.js', before), today }, site, others);
  return found && `${found.version.file}: ${found.version.text.slice(found.site.range)} → ${found.site.replacement}`;
}

const fee = 'function fee(total) {\n  if (total > 50) return 0;\n  return 5;\n}\n';
const same = 'a.js: total > 50 → total >= 50';

test.for<[string, string, string | null]>([
  ['a renamed parameter', 'function fee(cents) {\n  if («cents > 50») return 0;\n  return 5;\n}\n', same],
  ['a new layout', 'function fee(total) { if (\n«total > 50»\n) { return 0 } return 5 }', same],
  ['a renamed function', 'function cost(total) {\n  if («total > 50») return 0;\n  return 5;\n}\n', same],
  ['an edit elsewhere in the function', 'function fee(total) {\n  if («total > 50») return 0;\n  return 7;\n}\n', same],
  ['both', 'function fee(cents) {\n  log();\n  if («cents > 50») return 0;\n  return 7;\n}\n', same],
  [
    'an extracted function',
    'function fee(total) {\n  return isFree(total) ? 0 : 5;\n}\nfunction isFree(total) {\n  return «total > 50»;\n}\n',
    same,
  ],
  ['another constant', 'function fee(total) {\n  if («total > 60») return 0;\n  return 5;\n}\n', null],
  [
    'another constant beside an operator',
    'function fee(total) {\n  if (total «>» 60) return 0;\n  return 5;\n}\n',
    null,
  ],
  [
    'an edit away from an operator',
    'function fee(sum) {\n  if (sum «>» 50) return 0;\n  return 7;\n}\n',
    'a.js: > → >=',
  ],
  ['a copy of the function', `${fee}function cost(total) {\n  if («total > 50») return 0;\n  return 5;\n}\n`, null],
  [
    'a second copy in the function',
    'function fee(total) {\n  if (total > 50) return 0;\n  return «total > 50» ? 1 : 5;\n}\n',
    null,
  ],
])('after %s', async ([, marked, expected]) => {
  expect(await twin(fee, marked)).toBe(expected);
});

test('a function that has moved from another file has its twin there, and a copy of one has none', async () => {
  const marked = fee.replace('total > 50', '«total > 50»');
  expect([await twin(null, marked, [fee, null]), await twin(null, marked, [fee, `${fee}// Edited.`])]).toEqual([
    same.replace('a', 'b'),
    null,
  ]);
});

test('a field that is renamed with its declaration keeps its twin, and another field has none', async () => {
  const box = (fields: string, use: string) => `class Box {\n  ${fields}\n  big() {\n    return ${use};\n  }\n}\n`;
  const before = box('size = 1; weight = 2;', 'this.size > 9');
  expect([
    await twin(before, box('width = 1; weight = 2;', '«this.width > 9»')),
    await twin(before, box('size = 1; weight = 2;', '«this.weight > 9»')),
  ]).toEqual(['a.js: this.size > 9 → this.size >= 9', null]);
});

test.for([
  ['a.rs', 'fn has(k: u8) -> bool {\n    k > 1\n}\n', 'fn has(k: u8) -> bool {\n    «log();\n    k > 2»\n}\n', 'k > 1'],
  ['a.js', 'function f(k) { g(k); }', 'function f(k) «{ h(k); g(k); }»', '{ g(k); }'],
  ['a.js', 'function f(k) { g(k); }', 'function f(k) { if (k) «{ g(k); }» }', null],
  ['a.js', 'function e(k) { g(k); }', 'function f(k) «{ h(k); }»', null],
])('a replaced block in %s is the same mutant whatever it held: %s, then %s', async ([file, old, marked, expected]) => {
  const [before, today] = [await version(file, old), await version(file, marked.replace(/[«»]/g, ''))];
  const site = { range: { start: marked.indexOf('«'), end: marked.indexOf('»') - 1 }, replacement: '' };
  const found = blockTwinOf(before, today, site);
  expect(found && before.text.slice(found.site.range)).toBe(expected);
});
