import { expect, test } from 'vitest';
import { SourceText } from '../../../server/src/base/source-text';
import { switchedSource } from '../../../server/src/toolchains/go/switched-source';
import type { SitedMutant } from '../../../server/src/mutators/tool';
import { mutant, syntax } from './support';

const mark = /«(.*?)→(.*?)»/g;
const unmarked = (marked: string) => marked.replaceAll(mark, '$1');
const inFunction = (body: string) => `package p\n\nfunc f(a, b int, c chan int) int {\n\t${body}\n\treturn 0\n}\n`;

/** `«+→-»` marks a mutant. Its id is its number in the text. */
function switched(marked: string) {
  const source = new SourceText(unmarked(marked));
  const mutants = [...marked.matchAll(mark)].map(({ 1: original, 2: replacement, index }, at) => {
    const start = unmarked(marked.slice(0, index)).length;
    return mutant({ id: String(at + 1), range: { start, end: start + original.length }, replacement }) as SitedMutant;
  });
  return syntax.withTree('p.go', source, (root) => {
    const made = switchedSource(root, source, mutants);
    return { text: made.text, ids: made.switched.map(({ id }) => id) };
  });
}

test.for([
  ['return a«+→-»b', 'return a - b'],
  ['a = a«+→-»-b', 'a = a - -b'],
  ['a«++→--»', 'a -- '],
  ['c <- a«*→/»b', 'c <- a / b'],
  ['println("crème 🍮", a«+→-»b)', 'println("crème 🍮", a - b)'],
  ['defer func() { d := a«+→-»b; c <- d }()', 'defer func() { d := a - b; c <- d }()'],
  ['if d := a«+→-»b; d > 0 { return d }', 'if d := a - b; d > 0 { return d }'],
  ['for a < b { if a«>→>=»0 { break }; a++ }', 'for a < b { if a >= 0 { break }; a++ }'],
  ['switch a { case 1: b«--→++»; fallthrough; default: }', 'switch a { case 1: b ++ ; fallthrough; default: }'],
])('the whole of `%s` is copied', async ([marked, mutated]) => {
  expect(await switched(inFunction(marked))).toEqual({
    text: inFunction(`if unprovenMutant == "1" { ${mutated} } else { ${unmarked(marked)} }`),
    ids: ['1'],
  });
});

test('each copy has one mutant, and later statements stay in their places', async () => {
  const expected = [
    'if unprovenMutant == "1" { a = a - b*2 } else if unprovenMutant == "2" { a = a+b / 2 } else { a = a+b*2 }',
    'd := a-b',
    'if unprovenMutant == "4" { return d * b } else { return d%b }',
  ];
  expect(await switched(inFunction('a = a«+→-»b«*→/»2\n\td := a«-→+»b\n\treturn d«%→*»b'))).toEqual({
    text: inFunction(expected.join('\n\t')),
    ids: ['1', '2', '4'],
  });
});

test.for([
  ['a variable, which a block would hide', inFunction('var d = a«+→-»b; c <- d')],
  ['a labelled loop', inFunction('outer: for a«<→<=»b { break outer }')],
  ['a statement that holds a label, which may occur only once', inFunction('if a«<→<=»b { again: goto again }')],
  ["the package's own declarations", 'package p\n\nconst limit = 1«+→-»2\n'],
])('a mutant in %s is left out', async ([, marked]) => {
  expect(await switched(marked)).toEqual({ text: unmarked(marked), ids: [] });
});
