import { describe, expect, test } from 'vitest';
import { changesIn, factsOf, fixtureFacts, projectFiles, summaryOf, verdictOf } from './reading';

const project = projectFiles('py-fines');
const metaPath = 'mutants/src/fines/late.py.meta';
const source = project['src/fines/late.py'];
const recorded = async () => (await fixtureFacts('py-fines', metaPath)).files[0];

test('each change is narrowed to its tokens, on the line that mutmut itself records', async () => {
  const file = await recorded();
  const changes = changesIn(file, source);
  expect(file.path).toBe('src/fines/late.py');
  expect(changes).toEqual(
    expect.arrayContaining([
      '6: 2 → 3',
      '8: <= → <',
      '12: (days - grace) * DAILY → None',
      '13: 500, → ',
      '18: 12 → 13',
      '26: += → =',
      '30: > → >=',
    ]),
  );
  // mutmut's own span is the whole node, which may start on an earlier line.
  expect(
    changes.filter((change, index) => ![0, 1, 2].includes(Number.parseInt(change) - file.mutants[index].line)),
  ).toEqual([]);
});

test('a survivor has its key and the tests that ran its function', async () => {
  const facts = await fixtureFacts('py-fines', metaPath);
  const mutant = facts.files[0].mutants.find(({ name }) => name === 'fines.late.xǁAccountǁcharge__mutmut_1');
  expect(mutant).toMatchObject({ status: 'survived', mutator: 'Operator' });
  expect(mutant.coveredBy.map((index) => facts.tests[index])).toEqual([
    { name: 'test_charge', path: 'tests/test_late.py', line: null },
  ]);
});

test.each([
  [
    'moved, with new comments',
    `import os\n\n${source.replace('grace:', 'grace:  # pragma: no mutate\n\n        # why')}`,
    '10: <= → <',
  ],
  ['saved with CRLF', source.replaceAll('\n', '\r\n'), '8: <= → <'],
  ['beside a changed function', source.replace('age < 12', 'age < 14'), '8: <= → <'],
  ['changed anywhere', source.replace('500,', '600,'), null],
  ['with a statement indented otherwise', source.replace('    return min(', '        return min('), null],
  ['renamed', source.replace('def fine', 'def fee'), null],
  ['defined twice', source + source, null],
])('a function that is %s', async (_, text, expected) => {
  expect(changesIn(await recorded(), text)[1]).toBe(expected);
});

describe('made by hand', () => {
  const meta = (codes: unknown[]) =>
    JSON.stringify({
      exit_code_by_key: Object.fromEntries(codes.map((code, index) => [`a.x_f__mutmut_${index + 1}`, code])),
    });
  const generated = (before: string, after: string) =>
    `def x_f__mutmut_orig(a):\n    ${before}\ndef x_f__mutmut_1(a):\n    ${after}\n`;

  test.each([
    ['return a in b', 'return a not in b', '2: in → not in'],
    ['return a is not b', 'return a is b', '2: is not → is'],
    ['return a is b', 'return a is not b', '2: is → is not'],
    ['return not a', 'return a', '2: not → '],
    ['return "# a" + \\\n        1', 'return "# a" + \\\n        2', '3: 1 → 2'],
    ['"""\ndef g():\n\n"""\n    return 1e-3', '"""\ndef g():\n\n"""\n    return 1.001', '6: 1e-3 → 1.001'],
  ])('%j to %j', async (before, after, expected) => {
    const facts = await factsOf('mutants/a.py.meta', meta([0]), {
      'mutants/a.py': `${generated(before, after)}mutants = {}\n`,
    });
    expect(changesIn(facts.files[0], `def f(a):\n    ${before}\n`)).toEqual([expected]);
  });

  test('a mutant still counts, without a site, when its copy is missing or cut', async () => {
    for (const others of [{}, { 'mutants/a.py': generated('return a + 1', 'return a') }]) {
      const facts = await factsOf('mutants/a.py.meta', meta([0]), others);
      expect([summaryOf(facts), changesIn(facts.files[0], 'def f(a):\n    return a + 1\n')]).toEqual([
        '1 survived',
        [null],
      ]);
    }
  });

  test('exit codes become statuses', async () => {
    const facts = await factsOf('mutants/a.py.meta', meta([1, 3, 5, 33, 36, -24, 34, 37, -11]));
    expect(summaryOf(facts)).toBe('1 ignored, 2 invalid, 2 killed, 2 timeout, 2 uncovered');
  });

  test('an interrupted run does not pass', async () => {
    expect(await verdictOf('mutants/a.py.meta', meta([1, null, 2]))).toContain('partial: 1 of 3 mutants tested');
  });

  test("the path starts at the folder that holds mutmut's statistics", async () => {
    const facts = await factsOf('mutants/app/mutants/src/mutants/a.py.meta', meta([1]), {
      'mutants/app/mutants/mutmut-stats.json': '{}',
    });
    expect(facts.files[0].path).toBe('src/mutants/a.py');
  });
});
