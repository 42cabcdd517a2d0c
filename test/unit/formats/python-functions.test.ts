import { expect, test } from 'vitest';
import { PythonFunctions } from '../../../server/src/formats/mutation/python-functions';

function functionsIn(...parts) {
  const found = [];
  const functions = new PythonFunctions(({ names, tokens }) =>
    found.push([names.join('.'), ...tokens.map(({ text }) => text)].join(' ')),
  );
  parts.reduce((held, part, index) => functions.read(held + part, index === parts.length - 1), '');
  return found;
}

test.each([
  ['1e-5+.5-1.', '1e-5 + .5 - 1.'],
  ['a<-1', 'a < - 1'],
  ['a[::2]', 'a [ : : 2 ]'],
  ['a @= rb"#" # why', 'a @= rb"#"'],
  ['g(f"{a["k"]}")', 'g ( f"{a[" k "]}" )'],
  ['"""a \r\ndef b"""', '"""a\ndef b"""'],
])('%j is split as in Python, and the next function is found', (code, tokens) => {
  expect(functionsIn(`def f():\n  ${code}\ndef g(): pass\n`)).toEqual([`f ( ) : ${tokens}`, 'g ( ) : pass']);
});

test('a text gives the same functions wherever it is cut in two', () => {
  const text = 'class A:\n  async def f(a,\nb):\n    """x\ndef no(): 1"""\n  def g(): \\\n1\ndef h(): 2\n';
  const expected = ['A.f ( a , b ) : """x\ndef no(): 1"""', 'A.g ( ) : 1', 'h ( ) : 2'];
  for (let at = 0; at <= text.length; at++) expect(functionsIn(text.slice(0, at), text.slice(at))).toEqual(expected);
});
