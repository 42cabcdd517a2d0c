import { expect, test } from 'vitest';
import { describeChange } from '../../../server/src/analysis/mutants/mutant-findings';
import { changeBetween } from '../../../server/src/formats/mutation/python-change';
import { PythonFunctions, type PythonToken } from '../../../server/src/formats/mutation/python-functions';
import { mutant } from './support';

/** The mutant that is read from two versions of a statement. */
function removal(statement: string, mutated: string) {
  const [text, after] = [statement, mutated].map((code) => `def f():\n    ${code}\n`);
  const tokensOf = (code: string) => {
    let found: readonly PythonToken[] = [];
    new PythonFunctions(({ tokens }) => void (found = tokens)).read(code, true);
    return found;
  };
  const tokens = tokensOf(text);
  const { first, last, replacement, mutator } = changeBetween(tokens, tokensOf(after));
  return mutant({ tool: 'mutmut', mutator, replacement, original: text.slice(tokens[first].start, tokens[last].end) });
}

test.for([
  ['self.val << other', 'self.width'],
  ['a', 'b'],
  ['a.b', 'a'],
  ['a', 'a.b'],
  ['g(a)', 'g(b)'],
  ['g(a, 1)', 'g(a, 2)'],
  ['g(a, -1)', 'g(a, -2)'],
  ['row[0]', 'row.id'],
  ['x + 1', 'x - 1'],
  ['x * (a + b)', 'x * c'],
  ['not a', 'not b'],
  ['*a', '*b'],
  ['s.join("a, b")', 's.strip()'],
  ['{"a": 1}', '{"a": 2}'],
])('the argument `%s` is quoted whole when `%s` follows it', ([argument, next]) => {
  const change = describeChange(removal(`f(${argument}, ${next})`, `f(${next})`));
  expect(change).toBe(`\`${argument}\` is removed`);
});

test.for([
  ['f(a, b=1)', 'f(a, )', 'b=1'],
  ['f(a, g(b, c))', 'f(a)', 'g(b, c)'],
  ['f(\n  self.a,  # One, two.\n  self.b,\n)', 'f(\n  self.b,\n)', 'self.a'],
  ['return not a', 'return a', 'not'],
])('%j becoming %j loses `%s`', ([statement, mutated, lost]) => {
  expect(describeChange(removal(statement, mutated))).toBe(`\`${lost}\` is removed`);
});

test.for([
  ['cargo-mutants', 'StructField', 'limit: 3,'],
  ['mutmut', 'Removal', 'case 1: return a, b'],
  ['mutmut', 'Removal', '1: return a, b\n    case'],
])('what %s removes as a %s, %j, is no argument', ([tool, mutator, original]) => {
  const change = describeChange(mutant({ tool, mutator, original, replacement: '' }));
  expect(change).toBe(`\`${original.replace(/\s+/g, ' ')}\` is removed`);
});

test('the code that ids and the ledger rest on stays as it was cut', () => {
  expect(removal('f(self.val << other, self.width)', 'f(self.width)').original).toBe('val << other, self.');
});
