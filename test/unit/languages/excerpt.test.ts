import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SourceText } from '../../../server/src/base/source-text';
import { contains } from '../../../server/src/languages/nodes';
import { mayHoldSkip } from '../../../server/src/languages/registry';
import { madeSources } from '../../support/made-sources';
import { syntax } from './support';

/** All that the scan uses of an outline. */
async function scanned(file: string, source: string, extent: 'whole' | 'skips') {
  const { constructs, tests, printsMarker } = await syntax.outline(file, new SourceText(source), extent);
  return constructs.map(({ scope, ...construct }) => ({
    ...construct,
    printsMarker,
    scopeStart: scope.start,
    hasTests: tests.some(({ isSuite, range }) => !isSuite && contains(scope, range)),
  }));
}

test.each(Object.entries(madeSources))('an excerpt of %s has the constructs of the whole', async (file, sources) => {
  await fc.assert(
    fc.asyncProperty(sources, async (source) => {
      const whole = await scanned(file, source, 'whole');
      expect(await scanned(file, source, 'skips')).toEqual(whole);
      expect(whole.length === 0 || mayHoldSkip(file, source)).toBe(true);
    }),
    { numRuns: 300 },
  );
});

test.each([
  [
    'a_test.go',
    'package a\nimport "testing"\nfunc far() bool { return true }\nfunc near() bool { return far() }\nfunc unused() {}\n' +
      'func TestA(t *testing.T) {\n\tif near() {\n\t\tt.Skip()\n\t}\n}\nfunc TestB(t *testing.T) {}\n',
    ['far', 'near', 'TestA'],
  ],
  [
    'test_a.py',
    'def far(): pass\ndef near(): return far()\ndef unused(): pass\nclass TestA:\n  @unittest.skipIf(near(), "why")\n' +
      '  def test_a(self): pass\n  def test_b(self): pass\nclass TestB:\n  def test_c(self): pass\n',
    ['far', 'near', 'TestA.test_a'],
  ],
])('of %s, only the functions that a skip rests on are parsed', async (file, source, expected) => {
  const { functions } = await syntax.outline(file, new SourceText(source), 'skips');
  expect(functions.map(({ name }) => name)).toEqual(expected);
});

test.each([
  ['a bracket is never closed', 'def broken(:\n  pass\ndef test_a():\n  pytest.skip()\ndef other(): pass\n'],
  ['the excerpt has an error', 'def test_a():\n  a = = 1\n  pytest.skip()\ndef other(): pass\n'],
  ['a line ends in a lone carriage return', 'def test_a():\r\n  pytest.skip()\ndef other(): pass # \r\r\n'],
])('the whole file is parsed when %s', async (_, source) => {
  const outline = (extent: 'whole' | 'skips') => syntax.outline('test_a.py', new SourceText(source), extent);
  expect(await outline('skips')).toEqual(await outline('whole'));
});

test('the whole file is parsed rather than a long chain of definitions link by link', async () => {
  const links = Array.from({ length: 9 }, (_, at) => `v${at} = f${at}()\ndef f${at}(): return v${at + 1}\n`);
  const source = `${links.join('')}def unused(): pass\n@unittest.skipIf(v0, "why")\ndef test_a(): pass\n`;
  const outline = (extent: 'whole' | 'skips') => syntax.outline('test_a.py', new SourceText(source), extent);
  expect(await outline('skips')).toEqual(await outline('whole'));
});
