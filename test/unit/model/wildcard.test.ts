import fc from 'fast-check';
import { expect, test } from 'vitest';
import { escapeFnmatch, fnmatch, glob, globsOrFolders, isGlob, splitFnmatch } from '../../../server/src/base/wildcard';

// Python 3.11's fnmatch.fnmatchcase gives the same answer for every row.
const fnmatchRows: [string, string[], string[]][] = [
  ['', [''], ['a']],
  ['ab', ['ab'], ['Ab', 'abc', 'a']],
  ['a*', ['a', 'a/b\nc'], ['ba']],
  ['*b', ['b', 'abb'], ['ba']],
  ['a*b*c', ['abc', 'aXbXbc'], ['acb', 'Xabc']],
  ['a**', ['a', 'ab'], ['']],
  ['?', ['a', '😀', '/'], ['', 'ab']],
  ['😀?', ['😀a'], ['😀']],
  ['[ac]', ['a', 'c'], ['b', '[ac]']],
  ['[b-d]', ['b', 'c', 'd'], ['a', 'e', '-']],
  ['[!b-d]', ['a', '!'], ['c', '']],
  ['[^a]', ['^', 'a'], ['b']],
  ['[a-]', ['a', '-'], ['b']],
  ['[a-c-e]', ['b', '-', 'e'], ['d']],
  ['[z-a]', [], ['a', 'm', 'z']],
  ['[]]', [']'], ['[]]']],
  ['[!]]', ['a'], [']']],
  ['[]', ['[]'], [']', '']],
  ['[!]', ['[!]'], ['a', '!']],
  ['a[b*', ['a[b', 'a[bc'], ['ab']],
  ['[[]1]', ['[1]'], ['1']],
  ['[*][?]', ['*?'], ['ab']],
  ['[*a]', ['*', 'a'], ['b']],
  ['\\*', ['\\a'], ['*']],
];

test.each(fnmatchRows)('fnmatch %j matches %j and not %j', (pattern, matched, unmatched) => {
  expect([...matched, ...unmatched].filter(fnmatch(pattern))).toEqual(matched);
});

test('an escaped name matches itself and nothing else', () => {
  const name = fc.string({ unit: fc.constantFrom(...Array.from('[]*?!-a😀')), maxLength: 5 });
  fc.assert(
    fc.property(name, name, (own, other) => {
      expect(splitFnmatch(escapeFnmatch(own))).toEqual({ prefix: own, rest: '' });
      expect([own, other].map(fnmatch(escapeFnmatch(own)))).toEqual([true, other === own]);
      expect(fnmatch(`?${escapeFnmatch(own)}`)(`x${other}`)).toBe(other === own);
    }),
    { numRuns: 500 },
  );
});

test('a pattern is split at its first wildcard', () => {
  expect(['a[[]1]*b', 'a[bc]d', '?a'].map(splitFnmatch)).toEqual([
    { prefix: 'a[1]', rest: '*b' },
    { prefix: 'a', rest: '[bc]d' },
    { prefix: '', rest: '?a' },
  ]);
});

test('patterns that make a backtracking matcher hang get their answer', () => {
  expect(fnmatch(`${'*a'.repeat(50)}b`)('a'.repeat(5_000))).toBe(false);
  expect(fnmatch('['.repeat(200_000))('[')).toBe(false);
  expect(glob(`${'**/a/'.repeat(50)}b`)('a/'.repeat(500))).toBe(false);
  expect(glob('{a,b}'.repeat(50))('c')).toBe(false);
});

test.each([
  ['crates/*', ['crates/a'], ['crates', 'crates/a/b', 'x/crates/a']],
  ['**/*.xml', ['a.xml', 'a/b/c.xml'], ['a.xml/b']],
  ['./a//b/', ['a/b'], ['a']],
  ['.', [''], ['a']],
  ['{a,b{c,d}}/{x,y}.ts', ['a/x.ts', 'bd/y.ts'], ['b/x.ts']],
  ['{a,b/{c,d}}/*.ts', ['a/x.ts', 'b/c/x.ts', 'b/d/x.ts'], ['b/x.ts']],
])('glob %j matches %j and not %j', (pattern, matched, unmatched) => {
  expect([...matched, ...unmatched].filter(glob(pattern))).toEqual(matched);
});

test('a glob may name a folder for all that it holds', () => {
  expect(['e2e', 'e2e/a/b.ts', 'e2e2/a.ts', 'a.log'].filter(globsOrFolders(['e2e', '*.log']))).toEqual([
    'e2e',
    'e2e/a/b.ts',
    'a.log',
  ]);
  expect(['a/b', 'a/*', '{a,b}'].map(isGlob)).toEqual([false, true, true]);
});
