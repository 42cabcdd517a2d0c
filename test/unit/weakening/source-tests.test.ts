import { describe, expect, test } from 'vitest';
import { checkEach, effectsOf, fileNamed } from './source-change';

const [a, b] = [fileNamed('a.test.ts'), fileNamed('b.test.ts')];
const it = (title: string, body: string) => `it('${title}', () => { ${body} });`;
const suite = (title: string, ...tests: string[]) => `describe('${title}', () => {\n${tests.join('\n')}\n});`;
const [sum, parts, other] = [
  'expect(add(1, 2)).toBe(3);',
  "assert.ok(split('a b').left);",
  'verify(clock, zone, now);',
];
const kept = it('stays', 'check(it.still, holds, here);');
const deletes = (title: string) => expect.stringContaining(`This change deletes the test "${title}". `);

describe('the message about a test', () => {
  checkEach('messages', [
    [
      'names it with its suite',
      a(suite('sums', it('adds', sum), kept)),
      a(suite('sums', kept)),
      deletes('sums > adds'),
    ],
    [
      'counts those of a deleted file, without suites',
      a(suite('sums', it('adds', sum)), kept),
      { 'a.test.ts': null },
      expect.stringContaining('This change deletes a.test.ts, with 2 tests: "sums > adds", "stays".'),
    ],
    [
      'tells of its last assertion',
      a(it('adds', sum)),
      a(it('adds', 'add(1, 2);')),
      'This change deletes the last assertion of "adds".',
    ],
    [
      'tells of it when only a pattern is left',
      a(it('adds', sum)),
      a(it('adds', 'find(/equal/i);')),
      'This change deletes the last assertion of "adds".',
    ],
    [
      'names a scenario',
      { 'a.feature': 'Feature: Basket\n  Scenario: Gift\n    Then it is wrapped\n' },
      { 'a.feature': 'Feature: Basket\n' },
      deletes('Basket > Gift'),
    ],
    [
      'is not given for product code with the name of one',
      { 'db.py': 'def test_link():\n    ping()\n' },
      { 'db.py': '' },
    ],
    ['is not given for one that never asserted', a(it('runs', 'add(1, 2);')), a(it('runs', 'add(2, 3);'))],
  ]);
});

describe('a test is followed', () => {
  const words = (count: number) =>
    `[${['one', 'two', 'three', 'four', 'five', 'six', 'seven', 'eight', 'nine'].slice(0, count).join()}];`;
  checkEach('messages', [
    ['by its place before its code', a(it('adds', sum), it('parts', parts)), a(it('adds', parts)), deletes('parts')],
    [
      'by its title and code before its code alone',
      a(it('adds', sum), it('sums', sum)),
      a(suite('new', it('sums', sum))),
      deletes('adds'),
    ],
    [
      'by its title and code before its title alone',
      a(suite('one', it('works', sum)), suite('two', it('works', parts))),
      a(suite('new', it('works', parts))),
      deletes('one > works'),
    ],
    [
      'by its code when it is renamed, moved and reformatted',
      { ...a(kept, it('parts', "assert.ok(split('a b', x => x))")), ...b() },
      { ...a(kept), ...b('it("splits", () => {', '  assert.ok(split(`a  b`, (x) => x,),);', '});') },
    ],
    [
      'by its title when it is moved and rewritten',
      { ...a(suite('sums', kept, it('adds', sum))), ...b() },
      { ...a(suite('sums', kept)), ...b(it('adds', other)) },
    ],
    ['by seven of its ten words', a(it('counts', words(9))), a(it('lists', words(6)))],
    ['not by six of them', a(it('counts', words(9))), a(it('lists', words(5))), deletes('counts')],
    ['not by punctuation', a(it('adds', 'a([{ b: -1 }]).c;')), a(it('parts', 'x([{ y: -2 }]).z;')), deletes('adds')],
    [
      'not into another file when its title and code both change',
      { ...a(kept, it('counts', words(9))), ...b() },
      { ...a(kept), ...b(it('lists', words(8))) },
      deletes('counts'),
    ],
    ['only once', a(it('adds', sum), it('sums', sum)), a(it('totals', sum)), deletes('sums')],
  ]);
});

describe('the summary counts new tests', () => {
  checkEach('better', [
    ['beside an old one', a(kept), a(kept, it('adds', sum), it('parts', parts)), 'adds 2 tests'],
    ['a copy of an old one', a(it('adds', sum)), { ...a(it('adds', sum), ''), ...b(it('adds', sum)) }, 'adds 1 test'],
    ['not a renamed one', a(it('adds', sum)), a(it('sums', sum))],
  ]);
});

describe('an assertion is known by its name', () => {
  /** Those of the calls that count, since a test that is left with one has not lost its last assertion. */
  async function asserting(calls: string[]) {
    const tests = (bodyOf: (call: string) => string) => ({
      'test_a.py': calls.map((call, index) => `def test_${index}():\n    ${bodyOf(call)}\n`).join(''),
    });
    const { messages } = await effectsOf(
      tests(() => 'assert a'),
      tests((call) => `t.run(${call})`),
    );
    return calls.filter((_, index) => !messages.some((message) => message.includes(`"test_${index}"`)));
  }

  test.each([
    ['by how it starts', 'assertTrue expect verifyAll checkSum ensure should must requireOk _check self_test_check'],
    ['as a whole', 'raises warns throw throws panic unwrap fail ok is Then Error Errorf Fatal Fatalf FailNow'],
    ['by a part', 'deepEqual equals toMatchSnapshot'],
  ])('%s', async (_, names) => {
    expect(await asserting(names.split(' '))).toEqual(names.split(' '));
  });

  test('not by a like name, nor in a string', async () => {
    expect(await asserting(['recheck', 'book', 'issue', 'snapshots', '"equal"', 'f"equal"'])).toEqual([]);
  });
});
