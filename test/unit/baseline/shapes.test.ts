import fc from 'fast-check';
import { expect, test } from 'vitest';
import { spellSite } from '../../../server/src/reviews/baseline/entry-keys';
import { MutantPlaces } from '../../../server/src/reviews/baseline/mutant-places';
import { carried, plainStyle, programs, written } from '../../support/shapes';
import { syntax } from '../mutators/support';
import { mutated } from './plain';

const style = fc.record({
  names: fc.shuffledSubarray(['total', 'limit', 'sum', 'n', 'amountInCents'], { minLength: 3, maxLength: 3 }),
  breaks: fc.array(fc.boolean(), { minLength: 1, maxLength: 5 }),
  isTerse: fc.boolean(),
  order: fc.nat(2),
});

test.for(Object.keys(programs))('in %s, no renaming of locals, layout or move lapses an entry', async (file) => {
  const property = fc.asyncProperty(style, style, fc.boolean(), fc.nat(2), async (one, other, isMoved, left) => {
    const after = [isMoved ? `moved/${file}` : file, written(file, other)] as [string, string];
    const { recorded, tolerated } = await carried([file, written(file, one)], after, (turn) => turn % 3 !== left);
    expect(recorded.length).toBeGreaterThan(5);
    expect(tolerated).toEqual(recorded);
  });
  await fc.assert(property, { numRuns: 25 });
});

test.for(Object.keys(programs))('in %s, a changed operator, constant or callee lapses an entry', async (file) => {
  const edits = fc.constantFrom(
    ['sum - 2', 'sum + 2', 'Arithmetic'],
    ['> 9', '> 8', 'Logical'],
    ['track(', 'trace(', 'DroppedCall'],
  );
  const property = fc.asyncProperty(style, edits, async (one, [old, edited, kind]) => {
    const after = written(file, { ...one, names: plainStyle.names }).replace(old, edited);
    const { recorded, tolerated } = await carried([file, written(file, one)], [file, after], () => true);
    const lapsed = recorded.filter((id) => !tolerated.includes(id));
    expect(lapsed).toContainEqual(expect.stringMatching(new RegExp(`fee ${kind}`, 'i')));
    expect(lapsed.filter((id) => !/fee /i.test(id))).toEqual([]);
  });
  await fc.assert(property, { numRuns: 8 });
});

test.for(Object.keys(programs))('in %s, an edit of its body keeps the entry of an emptied function', async (file) => {
  const before = written(file, plainStyle);
  const { recorded, tolerated } = await carried([file, before], [file, before.replace('> 9', '> 8')], () => true);
  const emptied = recorded.filter((id) => /fee EmptiedFunction/i.test(id));
  expect(emptied).toHaveLength(1);
  expect(tolerated).toEqual(expect.arrayContaining(emptied));
});

/** The shape in the key of the first marked mutant. */
async function shapeOf(file: string, source: string, ...details: object[]) {
  const own = mutated(file, source, ...details);
  const [places, [mutant]] = [await MutantPlaces.by('shape', own, syntax), own.allMutants];
  return spellSite(places.siteOf(places.spotOf(mutant, mutant.range)));
}

// Baselines of version 2 hold the shapes below. They must never be rewritten to make a test pass.
test.each([
  [
    'a.ts',
    'const top = 1; «function f(a, b) { return f(b - a, c); }g(top);» function h(c) {}',
    '18951895c9f364d0-e30c277fa05e-3-1of1',
  ],
  ['a.ts', 'function f(a) {} const top = «1»;', 'e6bcbf2b593191db-811c9d7fa05e-1-1of1'],
  [
    'a.ts',
    '«class Cart { total(a) { return total(a); } } const f = (a) => a, b = 2;»',
    'cfe8762b6d686f10-811c9d7fa05e-7-1of1',
  ],
  ['a.ts', '«// Why.»\na();', '9b7b4b2380334e2d-811c9d7fa05e-1-1of1'],
  ['a.js', '«g(`${function f() {}} b`, c);»', 'f704edd78917f7f2-811c9d7fa05e-4-1of1'],
  ['a.ts', '«// Nothing.»', '0000000080334e2d-811c9d7fa05e-1-1of1'],
  ['a.py', '«f(.50, 10.50, 1., 1.0, 1.5e3, "v1.50", "1.x", a.b)»', '8cc8176bad6c3808-811c9d7fa05e-1-1of1'],
  [
    'a.go',
    'package a\n«func f(a int, b int) { var c int; g(make(chan struct{}, 1)) }»',
    '563a674fc39ab4d5-e30c277fa05e-3-1of1',
  ],
  [
    'a.rs',
    '«impl Cart { fn total(a: u8) { let b = 1 + { a }; match a { 1 => b, _ => g(unsafe {}, 2) } } }»',
    'd572b24c9ebd3f0a-811c9d7fa05e-9-1of1',
  ],
  [
    'A.java',
    '«class A { int a = 1; int b; int f(int c, int d) { return c; } }»',
    'ae0049306d686f10-811c9d7fa05e-5-1of1',
  ],
  [
    'A.java',
    'class A { «void f() { switch (a) { case 1: case 2: g(); default: } }» }',
    '4249a01cad6c3808-7053ba7fa05e-5-1of1',
  ],
])('in %s, %j keeps its stored shape', async (file, source, shape) => {
  expect(await shapeOf(file, source)).toBe(shape);
});

test.each([
  ['function f(a) { return «a + b * c»; }', 'a - b * c', '00f84fc09d7a92aa-e30c271c18b6-1-1of1'],
  ['function f(a) { return «a + b * c»; }', 'a + b * c + a', '00f84fc01c1de02c-e30c271c18b6-1-1of1'],
  ['function f(a) { return «a + b * c»; }', '-a + b * c', '00f84fc0d2952d30-e30c271c18b6-1-1of1'],
  ['function f(a) { g(«{}»); }', '{ a }', 'c5cd0067c6f66494-e30c271c18b6-1-1of1'],
  ['const f = «(a) => 1»;', '() => a', '49566789605ff247-e30c277fa05e-2-1of1'],
  ['«function f(a) {}»', 'a', 'f931449d12fe67ec-e30c277fa05e-1-1of1'],
  ['function f(a) {}«b»;', 'a', 'e00c6916e4955ff2-811c9d7fa05e-1-1of1'],
])('%j replaced with %j keeps its stored shape', async (source, replacement, shape) => {
  expect(await shapeOf('a.ts', source, { replacement })).toBe(shape);
});

test('a mutant for which the tool gives only a line is named by its function and its turn there', async () => {
  const lineOnly = (name: string, more = {}) => ({ name, replacement: null, description: 'Negated', ...more });
  const source = (other: string) => `function e() {} function f() { a(); «b(); }»function g() { ${other}; }`;
  const shapes = [
    await shapeOf('a.ts', source('c()'), lineOnly('m2')),
    await shapeOf('a.ts', source('«c()»'), lineOnly('m2'), lineOnly('m1')),
    await shapeOf('a.ts', source('«c()»'), lineOnly('m2'), lineOnly('m1', { range: null })),
  ];
  expect(shapes).toEqual(Array(3).fill('e6c9dc48cb0e8906-e30c277fa05e-3-1of1'));
});

test('a statement of eight words is followed alone when it moves, and one of seven is not', async () => {
  const [seven, eight] = ['a + b + c + d;', '!a + b + c + d;'];
  const { code } = await MutantPlaces.by('shape', mutated('a.ts', seven + eight + eight + seven), syntax);
  expect([0, 1, 2, 3].map((line) => code.isDistinctive(line))).toEqual([false, true, true, false]);
});
