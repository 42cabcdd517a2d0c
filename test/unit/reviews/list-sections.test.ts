import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SourceText } from '../../../server/src/base/source-text';
import { parseSections, parseWhole, type Section } from '../../../server/src/reviews/list-sections';

const entry = '[[skip]]\ntest = "a"\n';
const pieces = [
  entry,
  '[[skip]] # why\r\njobs = ["a", "b"]\r\n',
  '[[native]]\n\n# path\npath = "b"',
  '[[skip]]\nreason = """\n[[skip]]\n"""\n',
  '[[skip]]\njobs = [\n[["a"]]\n]\n',
  '[[skip]]\nreason = "cut\n',
  '[[skip]]\nreason = """\n',
  '  [[skip]]\n',
  '[[skp]]\n',
  '[[skip.test]]\n',
  '[skip]\n',
  '[other]\n',
  'version = 1\n',
  'skip = [{ test = "a" }, {}]\n',
  'skip.test = "a"\n',
  '\n',
];

/** Every item with its places counted from the start of the text. */
function placed(parsed) {
  if ('problem' in parsed) return 'not valid';
  const isPlace = (key) => /^(?:start|end|keyEnd|valueStart)$/.test(key);
  return parsed.flatMap(({ offset, items }) =>
    items.map((item) =>
      JSON.stringify(item, (key, value) => (value instanceof Map ? [...value] : isPlace(key) ? value + offset : value)),
    ),
  );
}

test('a list that is parsed in sections, after any other text, reads as it does whole', () => {
  const known = new Map();
  let valid = 0;
  fc.assert(
    fc.property(fc.array(fc.constantFrom(entry, entry, ...pieces), { maxLength: 5 }), (parts) => {
      const text = new SourceText(parts.join(''));
      const whole = placed(parseWhole('list.toml', text));
      expect(placed(parseSections('list.toml', text, known))).toEqual(whole);
      if (whole !== 'not valid') valid++;
    }),
    { numRuns: 3000 },
  );
  expect(valid).toBeGreaterThan(1000);
});

test('an error is placed on its own line of the whole file', () => {
  const text = new SourceText(`${entry}${entry}[[skip]]\nreason = "cut\n${entry}`);
  const parsed = parseSections('list.toml', text);
  expect(parsed).toEqual(parseWhole('list.toml', text));
  expect(parsed).toMatchObject({ problem: { span: { start: { line: 6 } } } });
});

test('an edit parses only the entry that it touched, even when the file was broken in between', () => {
  const known = new Map();
  const parse = (middle) =>
    parseSections(
      'list.toml',
      new SourceText(`${entry}[[skip]]\n${middle}\n[[skip]]\ntest = "z"\n`),
      known,
    ) as Section[];
  const before = parse('test = "b"');
  parse('test = "b');
  const after = parse('test = "bc"');
  expect(after.map(({ items }, at) => items === before[at].items)).toEqual([true, false, true]);
});
