import { expect, test } from 'vitest';
import { SourceText } from '../../../server/src/base/source-text';
import { switchedSource } from '../../../server/src/toolchains/go/switched-source';
import { syntax } from './support';

const mark = /«(.*?)→(.*?)»/g;
const unmarked = (marked: string) => marked.replaceAll(mark, '$1');
const inFunction = (body: string) => `package p\n\nfunc f(a, b int, c chan int) int { ${body} }\n`;

/** `«+→-»` marks a mutant. */
async function switched(marked: string) {
  const source = new SourceText(unmarked(marked));
  const edits = [...marked.matchAll(mark)].map(({ 1: original, 2: text, index }, at) => {
    const start = unmarked(marked.slice(0, index)).length;
    return { number: at + 1, start, end: start + original.length, text };
  });
  const made = switchedSource(await syntax.plainTree('p.go', source), source, edits, false);
  return { text: made.text.replaceAll('/*line :3:1*/', ''), numbers: made.switched.map(({ number }) => number) };
}

test('each mutant gets a copy of the body, which keeps its lines', async () => {
  const copies = [
    'if unprovenMutant == "1" { println("🍮"); return a-b*2 }',
    'if unprovenMutant == "2" { println("🍮"); return a+b/2 }',
    '{ println("🍮"); return a+b*2 }',
  ];
  expect(await switched(inFunction('println("🍮"); return a«+→-»b«*→/»2'))).toEqual({
    text: inFunction(copies.join(' else ')),
    numbers: [1, 2],
  });
});

test.for([
  ['a body that assigns to a parameter with :=, which a block would hide', inFunction('a, d := 1, a«+→-»b; return d')],
  ['a body with a label, which may occur only once', inFunction('outer: for a«<→<=»b { break outer }; return 0')],
  ["the package's own declarations", 'package p\n\nconst limit = 1«+→-»2\n'],
])('a mutant in %s is left out', async ([, marked]) => {
  expect(await switched(marked)).toEqual({ text: unmarked(marked), numbers: [] });
});
