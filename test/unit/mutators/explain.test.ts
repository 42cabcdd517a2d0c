import { expect, test } from 'vitest';
import { explainMutant } from '../../../server/src/present/explain/explain';
import { families } from '../../../server/src/present/explain/explanations';
import { instrument } from './instrumenter';
import { mutant } from './support';

const explain = (original: string, replacement: string, mutator = '') =>
  explainMutant(mutant({ original, replacement, mutator }));

test.for([
  ['total > 50', 'total >= 50', 'boundary'],
  ["(a) <= f('x')", '/* Stryker restore next-line all */a < f("x")', 'boundary'],
  ['<', '<=', 'boundary'],
  ['a > b', 'a <= b', 'negation'],
  ['a !== b', 'a === b', 'negation'],
  ['a is None', 'a is not None', 'negation'],
  ['!', '', 'negation'],
  ['>', '==', 'comparison'],
  ['a > b', 'true', 'alwaysTrue'],
  ['a', 'false', 'alwaysFalse'],
  ['a if b else c', 'a if (b) or True else c', 'alwaysTrue'],
  ['a if b else c', 'a if (b) and False else c', 'alwaysFalse'],
  ['a && b', 'a || b', 'logic'],
  ['or', 'and', 'logic'],
  ['a ?? b', 'a && b', 'fallback'],
  ['a?.b', 'a.b', 'optional'],
  ['a // b', 'a / b', 'arithmetic'],
  ['<<', '>>', 'bits'],
  ['a += 1', 'a = 1', 'assignment'],
  ['i++', 'i--', 'step'],
  ['-', '', 'sign'],
  ['0.5', '1.5', 'number'],
  ['10', '11', 'number'],
  ['True', 'False', 'flag'],
  ["'a'", '"XXaXX"', 'string'],
  ['`a${b}`', '``', 'string'],
  ["''", '"Stryker was here!"', 'string'],
  ['[1]', '[]', 'array'],
  ['{ f(); }', '{}', 'block'],
  ['(a) => a', '() => undefined', 'callback'],
  ['case 1: f();', 'case 1:', 'arm'],
  ['Some(a) => 1,', '', 'arm'],
  ['x = f(a)', 'x = None', 'value'],
  ['f(a, b)', 'f(b)', 'argument'],
  ['dict(a=1)', 'dict(aXX=1)', 'argument'],
  ['deepcopy', 'copy', 'copy'],
  ['continue', 'break', 'loop'],
] as const)('%s becoming %s is %s', ([original, replacement, family]) => {
  expect(explain(original, replacement)).toEqual(families[family]);
});

test('a boundary asks for the equal case', () => {
  expect(explain('a > b', 'a >= b').hint).toMatch(/test the case where both sides are equal/i);
});

test('methods and function bodies are named', () => {
  expect(explain('a.trim()', 'a').missed).toContain('the call to trim was left out');
  expect(explain('a.some(f)', 'a.every(f)').missed).toContain('every was called in place of some');
  expect(explain('lower', 'upper').missed).toContain('upper was called in place of lower');
  expect(explain('7', '', 'Removal')).toEqual(families.argument);
  expect(explain('a + b', 'true', 'FnValue').missed).toContain('only returns true');
  expect(explain('save()', 'Ok(())', 'FnValue')).toEqual(families.emptyFunction);
  expect(explain('limit: 3,', '', 'StructField')).toEqual(families.field);
});

test("each of Stryker's mutators has words of its own", async () => {
  const text = `function f(a) { a += [1, -a, !a, a++, /a+/, { a }, 'a', a?.b, a.trim(), () => a * 2, a > 1 && a]; }`;
  const { mutants } = await instrument('a.js', text);
  expect(new Set(mutants.map(({ mutator }) => mutator)).size).toBe(16);
  expect(mutants.filter((one) => explainMutant(one).missed.includes('this code changed'))).toEqual([]);
  expect(explain('a', 'b').missed).toContain('this code changed');
});

test.for([
  [
    'org.pitest.mutationtest.engine.gregor.mutators.ConditionalsBoundaryMutator',
    'changed conditional boundary',
    'boundary',
  ],
  ['NegateConditionalsMutator', 'negated conditional', 'negation'],
  ['MathMutator', 'Replaced integer addition with subtraction', 'arithmetic'],
  ['VoidMethodCallMutator', 'removed call to a/B::c', 'call'],
  ['BooleanTrueReturnValsMutator', 'replaced boolean return with true for a/B::c', 'result'],
  ['INVERT_LOOPCTRL', null, 'loop'],
  ['X', 'removed conditional - replaced equality check with false', 'condition'],
] as const)('with only a line, %s says what the tool says', ([mutator, description, family]) => {
  const { missed, hint } = explainMutant(mutant({ mutator, description }));
  expect(missed).toContain(description ?? mutator);
  expect(hint).toBe(families[family].hint);
});
