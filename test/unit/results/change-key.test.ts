import { expect, test } from 'vitest';
import { SourceText } from '../../../server/src/base/source-text';
import { changeKey } from '../../../server/src/results/change-key';
import { outlastsFormatting, sharedEnds, wordsIn } from '../../../server/src/languages/code-words';
import { rangeOf, unmarked } from './support';

test.for([
  ['x = «a > b»;', 'a < b', '6 1 <'],
  ['x = a «>» b;', '<', '6 1 <'],
  ['x = «a  >  b»;', 'a<b', '7 1 <'],
  ['x = «a > b»;', 'true', '4 3 true'],
  ['x = «a»;', 'a + 1', '5 0 + 1'],
  ['x = «!a»;', 'a', '4 1 '],
  ["x = «'a' + b»;", '"a" - b', '8 1 -'],
  ['x = «"a"»;', "'b'", '4 1 "b"'],
  ['  «x = a;»', null, '2 Math negated 3'],
])('the key of %s → %s holds only the words that change', ([marked, replacement, key]) => {
  const [text, site] = [new SourceText(unmarked(marked)), { range: rangeOf(marked), replacement }];
  expect(changeKey('a.js', text, site, { mutator: 'Math', description: 'negated' }, () => 3)).toBe(key);
});

test.for([
  ['a b', 'a b', 2, 0],
  ['a a', 'a', 1, 0],
  ['a b', 'b', 0, 1],
  ['a x a b', 'a b', 1, 1],
  ['a b c d', 'a x c d', 1, 2],
])('"%s" and "%s" share no word twice', ([before, after, head, tail]) => {
  expect(sharedEnds(wordsIn('a.js', before), wordsIn('a.js', after))).toEqual({ head, tail });
});

test('a formatter may add or remove a bracket or separator, but no word that holds one', () => {
  const words = ['(', ')', '{', '}', ',', ';', '[', 'a', '`a${', '}a`'].map((text) => ({ text, start: 0, end: 0 }));
  expect(words.filter(outlastsFormatting)).toEqual(words.slice(6));
});
