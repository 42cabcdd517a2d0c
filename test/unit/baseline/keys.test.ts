import { describe, expect, it } from 'vitest';
import { parseKey, spellKey } from '../../../server/src/reviews/baseline/entry-keys';
import { MutantPlaces } from '../../../server/src/reviews/baseline/mutant-places';
import { skipKeyOf } from '../../../server/src/reviews/baseline/skip-keys';
import { keysOf, mutated, skipped } from './plain';

const keys = (source: string, ...details: object[]) => keysOf(mutated('a.ts', source, ...details));
const content = (source: string, ...details: object[]) =>
  keys(source, ...details).map(({ code, change }) => code + change);

describe("a mutant's key", () => {
  it.each([
    ['spacing and comments', 'a(«b + 1»);', '/* Why. */\n\ta( «b+1» ); // Why.'],
    ['quotes', `a(«'b'»);`, 'a(«"b"»);'],
    ['line ends in a string', 'a(«`b\nc`»);', 'a(«`b\r\nc`»);'],
    ['a name that starts like its keyword', 'function f(a = «1») {}', 'function g(a = «1») {}'],
    ['a name as long as its keyword', 'a();\nconst price = «1»;', 'a();\nconst cost = «1»;'],
  ])('has the same content whatever the %s', (_, one, other) => {
    expect(content(one)).toEqual(content(other));
  });

  it.each([
    ['the rest of its line', 'a(«1», 2);', 'a(«1», 3);'],
    ['its last line', 'a(«[\n1]», 2);', 'a(«[\n1]», 3);'],
    ['its place in the line', 'a(«1», 1);', 'a(1, «1»);'],
    ['its extent', 'a(«1» + 2);', 'a(«1 + 2»);'],
    ['a use of the declared name', 'const f = () => «1» + f();', 'const g = () => «1» + g();'],
  ])('depends on %s', (_, one, other) => {
    expect(content(one)).not.toEqual(content(other));
  });

  it.each([{ replacement: '2' }, { mutator: 'Other' }])('depends on %j', (details) => {
    expect(content('a(«1»);', details)).not.toEqual(content('a(«1»);'));
  });

  it.each([
    ['«a();»\nb();', 1],
    ['«a();\n»b();', 1],
    ['a();\n«»b();', 1],
    ['«a(\n\n// Why.\n1\n)»;', 3],
  ])('counts the lines of code that %j spans', (source, lines) => {
    expect(keys(source)).toMatchObject([{ lines }]);
  });

  it('does not count an identical line that starts the next declaration', () => {
    expect(keys('const f = «1»;\nconst g = 1;')).toMatchObject([{ twin: 1, twins: 1 }]);
  });

  it('names the first line of code when it lies above it', () => {
    expect(keys('«// Why.»\na();')[0].code).toBe(keys('«a();»')[0].code);
  });

  it('can be read again when its file has no code left', () => {
    const [key] = keys('«// Nothing.»');
    expect(parseKey(spellKey(key))).toEqual(key);
  });

  it('counts identical lines in the source under one declaration, mutated or not', () => {
    const source = 'function f() {\na(1);\na(«1»);\na(1);\n}\nfunction g() {\na(«1»);\n}';
    expect(keys(source).map(({ twin, twins }) => `${twin} of ${twins}`)).toEqual(['2 of 3', '1 of 1']);
  });
});

it('a mutant outside any function is listed under the declaration above it', () => {
  const { file, text } = mutated('a.ts', 'a();\nconst limits = [\n1];');
  expect([0, 1, 2].map((line) => MutantPlaces.bySpelling(file, text).declarationOf(line))).toEqual([
    '',
    'limits',
    'limits',
  ]);
});

describe('mutants for which the tool gives only a line', () => {
  const lineOnly = (name: string, more = {}) => ({
    name,
    replacement: null,
    mutator: 'Math',
    description: 'Negated',
    ...more,
  });

  it('are told apart by the order of their names, whatever the order of the report', () => {
    const [ninth, tenth] = content('«a» + «b»;', lineOnly('m9'), lineOnly('m10'));
    expect(ninth).not.toBe(tenth);
    expect(content('«a» + «b»;', lineOnly('m2'), lineOnly('m1'))).toEqual([tenth, ninth]);
  });

  it('keep their stored keys', () => {
    expect(spellKey(keys('«a» + «b»;', lineOnly('m1'), lineOnly('m2'))[1])).toBe(
      '477682ff48a56f10-811c9d7fa05e-1-1of1',
    );
  });

  it.each([
    ['is on another line', '«z»;\n«a» + b;', {}],
    ['has another mutator', 'z;\n«a» + «b»;', { mutator: 'Other' }],
    ['has another description', 'z;\n«a» + «b»;', { description: 'Other' }],
    ['has the same words otherwise parted', 'z;\n«a» + «b»;', { mutator: 'MathNegated', description: null }],
    ['has a replacement', 'z;\n«a» + «b»;', { replacement: '1' }],
    ['has no place', 'z;\n«a» + «b»;', { range: null }],
  ])('keep their key when the report gains one that %s', (_, source, other) => {
    const [alone] = content('z;\n«a» + b;', lineOnly('m2'));
    expect(content(source, lineOnly('m1', other), lineOnly('m2')).at(-1)).toBe(alone);
  });
});

describe("a skip's key", () => {
  const keyOf = ({ file, skip }) => spellKey(skipKeyOf(file, skip));
  const plain = keyOf(skipped('a.ts', 'old', ['one', 'two']));

  it.each([
    ['in another file', skipped('test/b.ts', 'old', ['one', 'two'])],
    ['without a file', skipped(null, 'old', ['one', 'two'])],
    ['with its constructs in another order, or twice', skipped('a.ts', 'old', ['two', 'one', 'two'])],
  ])('is the same %s', (_, skip) => {
    expect(keyOf(skip)).toBe(plain);
  });

  it.each([{ test: 'a.ts::new' }, { marker: { component: 'redis' } }, { example: 'f()' }])('depends on %j', (more) => {
    expect(keyOf(skipped('a.ts', 'old', ['one', 'two'], more))).not.toBe(plain);
  });

  it("leaves out a helper's construct", () => {
    const { constructs } = skipped('helper.ts', 'old', ['one']).skip;
    expect(keyOf(skipped('a.ts', 'old', [], { constructs }))).toBe(keyOf(skipped('a.ts', 'old')));
  });
});

// Baselines of version 1 hold such keys. They must never be rewritten to make a test pass.
it.each([
  ['above any declaration', 'a(«1»);\nb();', {}, 'c5bc545faac5079d-811c9dc764ba-1-1of1'],
  ['on a declaration', 'a();\nconst f = f(«1»);\nconst g = 2;', {}, 'c4050901e70c8071-e30c277fa05e-1-1of1'],
  [
    "after a use of its function's name",
    'function f() {\nreturn f(«1»);\n}',
    {},
    '0c9d6c12653da509-e30c27938246-1-1of1',
  ],
  ['among identical lines', 'a(1);\na(1);\na(«1»);\na(1);', {}, 'c5bc545faac5079d-811c9d2471c8-1-3of4'],
  [
    'without a replacement or a description',
    '«a(1);»',
    { replacement: null, description: null },
    'c5bc545f114f0ccc-811c9d7fa05e-1-1of1',
  ],
])('a mutant %s keeps its stored key', (_, source, details, spelling) => {
  expect(keys(source, details).map(spellKey)).toEqual([spelling]);
});

it.each([
  ['a construct', skipped('a.ts', 'old', ['one']), 'skip-31be08fbb875f44f-3113eee6'],
  [
    'a component and an example',
    skipped('a.ts', 'old', [], { marker: { component: 'db' }, example: 'f()' }),
    'skip-6ebf5e4ded3a5a53',
  ],
])('a skip with %s keeps its stored key', (_, { file, skip }, spelling) => {
  expect(spellKey(skipKeyOf(file, skip))).toBe(spelling);
});
