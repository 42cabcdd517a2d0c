import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ReportError } from '../../../server/src/formats/format';
import { dropped, readJson } from '../../../server/src/formats/input/json';
import { memorySource } from '../../support/memory-source';

const parse = (text: string, plan = {}, chunkBytes = 4099) =>
  readJson(memorySource('a.json', text, {}, chunkBytes), plan);
const attempt = (text: string) => {
  try {
    return JSON.stringify(JSON.parse(text));
  } catch {
    return 'refused';
  }
};

/** Long strings push a document past the size of one piece, so that containers are opened at every depth. */
const documents = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 4 },
    fc.oneof(
      fc.jsonValue({ maxDepth: 1 }),
      fc.nat(40_000).map((length) => 'é\\"],'.repeat(length / 2)),
    ),
    fc.array(tie('value'), { maxLength: 4 }),
    fc.dictionary(fc.string({ unit: 'binary', maxLength: 3 }), tie('value'), { maxKeys: 4 }),
  ),
})).value;
const texts = fc.tuple(documents, fc.constantFrom(0, 2)).map(([value, indent]) => JSON.stringify(value, null, indent));

test('gives what JSON.parse gives', async () => {
  await fc.assert(
    fc.asyncProperty(texts, async (text) => {
      expect(JSON.stringify(await parse(text)) === attempt(text)).toBe(true);
    }),
  );
});

test('refuses what JSON.parse refuses, when punctuation is damaged', async () => {
  const signs = fc.constantFrom('', ',', ',,', ':', '::', '[', ']', '{', '}', '"', ' 1 ', ',]', ',}');
  await fc.assert(
    fc.asyncProperty(texts, fc.nat(), signs, async (whole, pick, sign) => {
      const places = [...whole.matchAll(/"(?:é\\\\\\"\],)+"|[,:[\]{}]|$/g)].filter(([match]) => match.length < 2);
      const { index } = places[pick % places.length];
      const text = whole.slice(0, index) + sign + whole.slice(index + 1);
      const ours = await parse(text).then(JSON.stringify, (error) =>
        error instanceof ReportError ? 'refused' : error,
      );
      expect(ours === attempt(text)).toBe(true);
    }),
    { numRuns: 200 },
  );
});

test.each([10, 30_000])(
  'shrinks the planned values of %i files, whether or not they fit in one piece',
  async (amount) => {
    const text = JSON.stringify({
      files: { a: { lines: Array(amount).fill([1, 2]) } },
      junk: Array(amount).fill('x'),
      kept: 1,
    });
    const lines = { each: { shrink: (pair) => pair[0] + pair[1] }, shrink: (sums) => sums.reduce((a, b) => a + b) };
    const plan = {
      members: {
        files: { each: { members: { lines }, shrink: (file, key) => `${key} ${file.lines}` } },
        junk: dropped,
      },
    };
    expect(await parse(text, plan)).toEqual({ files: { a: `a ${3 * amount}` }, junk: null, kept: 1 });
  },
);

test.each([
  ['{"a": 1,\n "b": oops}', 'line 2, column 7: the JSON is garbled at "oops"'],
  ['{"a": [1, 2', 'line 1, column 12: the JSON ends before it is complete, so the report was cut short'],
  ['{"a": 1}\n{"a": 2}', 'line 2, column 1: more follows the end of the JSON'],
  [`{"a": ${'['.repeat(100_000)}`, 'nested deeper than the limit of 200 levels'],
])('names the place and the cause of fault %#', async (text, message) => {
  await expect(parse(text)).rejects.toThrow(message);
});
