import { expect, test } from 'vitest';
import { fallsTo, filesOfShard } from '../../../server/src/results/shards';

const shares = (sizes, of, isOfWhole) =>
  Array.from({ length: of }, (_, at) =>
    [...filesOfShard({ index: at + 1, of, isOfWhole }, new Map(Object.entries(sizes)))].join(''),
  );

test('each mutant falls to one shard, the same on every machine and in every release', () => {
  const shardsOf = (id) => [1, 2, 3].filter((index) => fallsTo({ index, of: 3, isOfWhole: false }, id)).join('+');
  expect('abcdefgh'.split('').map(shardsOf).join(' ')).toBe('1 1 2 3 2 3 1 1');
});

test('in a partial run a file falls to its shard whatever the other files are', () => {
  expect(shares({ a: 1, b: 2, c: 3, d: 4, e: 5, f: 6, g: 7, h: 8 }, 3, false)).toEqual(['abgh', 'ce', 'df']);
});

test.for([
  ['the largest first', { a: 1, b: 9, c: 3, d: 4 }, ['b', 'dca']],
  ['equal ones by name', { c: 5, a: 5, d: 5, b: 5 }, ['ac', 'bd']],
  ['empty ones too', { a: 0, b: 0, c: 0 }, ['ac', 'b']],
])('a whole run deals files to the least loaded shard, %s', ([, sizes, expected]) => {
  expect(shares(sizes, 2, true)).toEqual(expected);
});
