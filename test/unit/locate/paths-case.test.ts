import { expect, test } from 'vitest';
import { LetterCase } from '../../../server/src/locate/paths-case';

test.each([
  [['Src/Till.cs', 'Old/till.cs'], 'C:/ci/src/TILL.cs', 'C:/ci/Src/Till.cs'],
  [['src/Till.cs', 'src/till.cs'], 'C:/ci/src/TILL.cs', 'C:/ci/src/TILL.cs'],
  [['src/Till.cs'], 'C:/users/ann/shop/src/till.cs', 'C:/Users/Ann/shop/src/Till.cs'],
  [['src/Till.cs'], '/till.cs', '/Till.cs'],
  [['src/Till.cs'], 'C:/ci/gone.cs', 'C:/ci/gone.cs'],
])('among %j, %s is %s', (files, path, expected) => {
  expect(new LetterCase(files, ['C:/Users/Ann/shop']).corrected(path)).toBe(expected);
});
