import fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyEdits } from '../../../server/src/base/edit';
import { SourceText } from '../../../server/src/base/source-text';
import { configKeys } from '../../../server/src/config/keys';
import { keyCompletions, keyHover } from '../../../server/src/reviews/key-help';
import { allowListFormat, ledgerFormat } from '../../../server/src/reviews/keys';
import { parseToml } from '../../../server/src/languages/toml';
import { allowList, ledger } from './project';

const config = 'unproven.toml';
/** `|` is the cursor. */
const at = (marked) => [new SourceText(marked.replace('|', '')), marked.indexOf('|')] as const;

test.each([
  [allowList, '|', '[[skip]] [[native]]'],
  [
    `tests/${allowList}`,
    '[[skip]]\ncomponent = "a"\n|\nreason = "b"\n[[skip]]\nowner = "c"',
    'test construct fingerprint construct_file jobs owner runs_for_real expires [[skip]] [[native]]',
  ],
  [
    allowList,
    '[[native]]\r\nreason = 1\r\n  pa|th = "a"',
    'path pattern construct fingerprint scope jobs owner runs_for_real expires',
  ],
  [
    allowList,
    'native = [{ path = "a" }, { path = "a", jobs = ["x"], reason = "b", |}]',
    'pattern construct fingerprint scope owner runs_for_real expires',
  ],
  [allowList, '[[skip]]\n[[|', '[[skip]] [[native]]'],
  [ledger, '|\n[[mutant]]', 'version [[mutant]]'],
  [config, 'ignore = [\n"a", # ]\n]\nex| = []', 'artifacts exclude exclude_tests run_window_minutes'],
  [config, '[paths]\n[|]\n[skips]', '[floors] [language_floors] [mutation_floors] [changed] [run] [mutation] [jobs]'],
  [config, '[floors]\n"a b" = { percent = 1, | }', 'advisory'],
  [config, '[changed]\nf| = 1', 'floor weakening'],
  [config, '[unknown]\nf| = 1', ''],
  [config, 'ignore = |', ''],
  [config, 'ignore = [\n|\n]', ''],
  [config, 'ignore = ["a", |]', ''],
  [config, '# |', ''],
  [config, '[skips] |', ''],
  [allowList, '[[skip]]\nreason = """\n|\n"""', ''],
  [allowList, "[[skip]]\nreason = '''\n|", ''],
  ['Cargo.toml', '|', ''],
  [
    `sub/${config}`,
    '[changed]\n|',
    'floor weakening [paths] [floors] [language_floors] [mutation_floors] [run] [mutation] [jobs] [skips]',
  ],
  [`not-${config}`, '|', ''],
])('%s offers at %j: %s', (file, marked, labels) => {
  expect(
    keyCompletions(file, ...at(marked))
      .map(({ label }) => label)
      .join(' '),
  ).toBe(labels);
});

test.each([
  ['[[skip]]\nown|', 'owner', '[[skip]]\nowner = ""'],
  ['[[skip]]\no|wn  = "a"', 'owner', '[[skip]]\nowner  = "a"'],
  ['[[na|]] # c', '[[native]]', '[[native]] # c'],
  ['[|\n', '[[native]]', '[[native]]\n'],
])('at %j, choosing %s gives %j', (marked, label, expected) => {
  const { range, insert, documentation } = keyCompletions(allowList, ...at(marked)).find(
    (item) => item.label === label,
  )!;
  expect(applyEdits(marked.replace('|', ''), [{ ...range, text: insert }])).toBe(expected);
  expect(documentation).not.toBe('');
});

test.each([
  [allowList, '[[native]]\n|pattern = "a"', 'pattern', '`pattern`: The kind of construct: `ignore`, `print-skip`'],
  [allowList, '[[ \'skip\' ]]\n"own|er" = 1', '"owner"', '`owner`: The person'],
  [allowList, '[[sk|ip]]', '[[skip]]', '`[[skip]]`: Excuses skipped tests'],
  [allowList, 'sk|ip = []', 'skip', '`[[skip]]`: Excuses skipped tests'],
  [ledger, '[[mutant]]\ncode = "[a] \\" {"\ncand|idate = 1', 'candidate', '`candidate`: Which of'],
  [config, 'run_|window_minutes = 5', 'run_window_minutes', 'Default: 60'],
  [config, '[floors]\n"cra|tes/*" = 80', '"crates/*"', '`[floors]`: Coverage floors'],
  [config, '[floors]\na = { advi|sory = true }', 'advisory', 'does not fail the gate'],
])('%s explains %j', (file, marked, on, markdown) => {
  const [text, offset] = at(marked);
  const hover = keyHover(file, text, offset)!;
  expect([text.slice(hover.range), hover.markdown]).toEqual([on, expect.stringContaining(markdown)]);
});

test.each([
  [allowList, '[[skip]]\nreason = "own|er"'],
  [allowList, '[[skip]]\nowner| = 1'],
  [allowList, '[[skip]]\ncons|tructor = 1'],
  [allowList, '[[oth|er]]'],
  ['Cargo.toml', '[[sk|ip]]'],
])('%s explains nothing at %j', (file, marked) => {
  expect(keyHover(file, ...at(marked))).toBeNull();
});

test('every name has a sentence of help, and every blank value is TOML', () => {
  const formats = [configKeys, allowListFormat, ledgerFormat];
  const tables = formats.flatMap((format) => Object.values(format.tables));
  const keys = [...formats, ...tables].flatMap((holder) => Object.values({ ...holder.keys, ...holder.valueKeys }));
  for (const { help } of [...tables, ...keys]) expect(help).toMatch(/^[A-Z].*\.$/);
  for (const { blank } of keys) expect(parseToml(config, new SourceText(`a = ${blank}`))).toHaveProperty('program');
});

test('in any half-typed text a completion replaces a range around the cursor', () => {
  fc.assert(
    fc.property(
      fc.string({ unit: fc.constantFrom(...Array.from('[]{}"\'\\#=,. \na'), 'skip', '"""') }),
      fc.nat(),
      (text, pick) => {
        const offset = pick % (text.length + 1);
        const ranges = keyCompletions(allowList, new SourceText(text), offset).map(({ range }) => range);
        expect(ranges.filter(({ start, end }) => start > offset || end < offset || end > text.length)).toEqual([]);
      },
    ),
    { numRuns: 500 },
  );
});
