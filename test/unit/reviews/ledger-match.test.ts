import { describe, expect, test } from 'vitest';
import { after, ledger, listsIn, mutantIn, reason, shown } from './project';
import { boundary, cart, file, judge, lapsed, mark, markedThen, plan } from './ledger-support';

describe('an entry', () => {
  test('is written to be read in a diff', async () => {
    expect(
      (await markedThen())[ledger],
    ).toBe(`# Mutants that no test can detect, reviewed one by one. \`unproven check\` honours them.
version = 1

[[mutant]]
file = "src/cart.ts"
function = "Cart.add"
code = "if (n > 0) this.items.push(n);"
tool = "stryker"
mutator = "EqualityOperator"
original = "n > 0"
replacement = "n >= 0"
candidate = "1 of 1"
reason = "${reason}"
`);
  });

  test('excuses its mutant and no other', async () => {
    const files = await markedThen();
    const others = [
      boundary(files, { replacement: 'n <= 0' }),
      boundary(files, { mutator: 'Other' }),
      boundary(files, { tool: 'other' }),
      boundary(files, { range: null }),
      mutantIn(files, file, 'n >', 'n >= 0'),
      mutantIn(files, file, 'n > 0)', 'n >= 0'),
      mutantIn(files, file, 'if (n > 0)', null),
    ];
    const result = await judge(files, [boundary(files), ...others]);
    expect(result.excused).toEqual([true, ...others.map(() => false)]);
    const review = { source: 'ledger', reason, owner: null, runsForReal: null, file: ledger, line: 4 };
    expect(result).toMatchObject({
      reviews: [review],
      problems: [],
      exceptions: [{ subject: 'n > 0 → n >= 0 in src/cart.ts', review }],
    });
    expect(listsIn(files).ledgerSources).toEqual([file]);
    expect([file, 'b.ts'].map((name) => listsIn(files).hasLedgerEntries(name))).toEqual([true, false]);
    expect(await judge({ ...files, 'b.ts': cart }, [boundary(files)], 'b.ts')).toMatchObject({
      excused: [false],
      problems: [],
      exceptions: [],
    });
  });

  test.each([
    ['survived', true],
    ['uncovered', true],
    ['timeout', false],
    ['invalid', false],
    ['ignored', false],
  ])('stands when its mutant is %s', async (status, excused) => {
    const files = await markedThen();
    expect(await judge(files, [boundary(files, { status })])).toMatchObject({
      excused: [excused],
      problems: [],
      exceptions: [{}],
    });
  });

  test('stands when no report holds its mutant', async () => {
    expect(await judge(await markedThen(), [])).toMatchObject({ problems: [], exceptions: [{}] });
  });

  test('is disproved by a kill, but not by a kill of older code', async () => {
    const files = await markedThen();
    const result = await judge(files, [boundary(files, { status: 'killed' }), boundary(files)]);
    const message =
      'This entry is disproved: a test kills the mutant n > 0 → n >= 0 in src/cart.ts, so it is not equivalent. Remove the entry.';
    expect(result).toMatchObject({
      excused: [false, false],
      exceptions: [],
      problems: [{ at: `${ledger}:4`, message, advisory: false }],
    });
    expect(result.fixed()[ledger]).not.toContain('[[mutant]]');
    expect((await judge(files, [boundary(files, { status: 'killed', outdated: true })])).problems).toEqual([]);
  });

  test('the first of two for one mutant gives the reason', async () => {
    const files = await markedThen();
    const twice = { ...files, [ledger]: files[ledger] + files[ledger]!.slice(files[ledger]!.indexOf('[[')) };
    expect((await judge(twice, [boundary(files)])).reviews).toMatchObject([{ line: 4 }]);
  });

  test.each([
    ['moved', `function first(n) {\n  if (n >  0) this.items.push(n);\n}\n\n${cart}`, 'n > 0'],
    ['respaced', cart.replace('if (n > 0)', '\tif(n>0)').replaceAll('\n', '\r\n'), 'n>0'],
    ['commented', cart.replace('n > 0', 'n /* a */ > 0').replace('// grows', ''), 'n /* a */ > 0'],
    ['spread over lines', cart.replace('(n > 0)', '(\n  n >\n 0 // c\n)\n'), 'n >\n 0'],
  ])('follows code that is %s', async (_, text, original) => {
    const files = await markedThen(text);
    expect(await judge(files, [mutantIn(files, file, original, 'n /* a */ >=0')])).toMatchObject({
      excused: [true],
      problems: [],
    });
  });

  test.each([
    ['changed', cart.replace('push', 'unshift')],
    ['followed by more', cart.replace('// grows', 'n++;')],
    ['preceded by more', cart.replace('if', 'n--; if')],
    ['commented out', cart.replace('if', '// if')],
    ['in no function', cart.split('\n')[2]],
  ])('lapses when its line is %s', async (_, text) => {
    const files = await markedThen(text);
    const message = lapsed(
      'Cart.add in src/cart.ts no longer has the code that was reviewed at `if (n > 0) this.items.push(n);`',
    );
    expect(await judge(files, [boundary(files)])).toMatchObject({
      excused: [false],
      exceptions: [],
      problems: [{ on: '[[mutant]]', message, advisory: false, fixes: ['Remove this entry'] }],
    });
  });

  test.each([
    ["f(n > 0, 'a b');", "f(n > 0, 'ab');"],
    ["f(n > 0, 'ab');", "f(n > 0, 'a b');"],
    ["f(n > 0, '// a');", "f(n > 0, '// b');"],
    ['f(n > 0, a, b);', 'f(n > 0, a, );'],
    ['let x = n > 0;', 'letx = n > 0;'],
    ['letx = n > 0;', 'let x = n > 0;'],
  ])('takes %s and %s for different code', async (before, text) => {
    const files = await markedThen(text, before);
    expect((await judge(files, [])).problems[0]?.message).toContain(': src/cart.ts no longer has');
  });

  test('may be kept, on request, when its function is renamed', async () => {
    const files = await markedThen(cart.replace('add', 'put'));
    const result = await judge(files, [boundary(files)]);
    expect(result).toMatchObject({
      excused: [false],
      problems: [{ fixes: ['Keep the entry for the same code in Cart.put', 'Remove this entry'] }],
    });
    expect((await judge(result.fixed(), [boundary(files)])).excused).toEqual([true]);
  });

  test.each([
    ['function f() {\nn > 0;\n}', 'function g() {\nn > 0;\nn > 0;\n}'],
    ['function f() {\nn > 0;\nn > 0;\n}', 'function g() {\nn > 0;\n}\nfunction h() {\nn > 0;\n}'],
    ['n > 0;', 'function g() {\nn > 0;\n}'],
  ])('is not offered a new function where that would be a guess (%#)', async (before, text) => {
    expect((await judge(await markedThen(text, before), [])).problems).toMatchObject([
      { fixes: ['Remove this entry'] },
    ]);
  });

  test('is dead when its file is gone, and may follow it on request', async () => {
    const { [file]: _, ...files } = { ...(await markedThen()), 'lib/cart.ts': cart, 'other/cart.ts': '' };
    const { problems } = await listsIn(files).auditLists([]);
    expect(shown(files, problems)).toMatchObject([
      {
        message: 'This entry covers nothing: src/cart.ts does not exist. Remove it.',
        advisory: true,
        fixes: ['Keep the entry for the same code in lib/cart.ts', 'Remove this entry'],
      },
    ]);
    expect((await judge(files, [])).problems).toEqual([]);
    expect((await judge(after(files, problems[0]!.fixes[0]!), [], 'lib/cart.ts')).exceptions).toHaveLength(1);
    expect((await listsIn(await markedThen()).auditLists([])).problems).toEqual([]);
  });

  test('belongs to the innermost function', async () => {
    const text = 'function outer() {\n  function inner() {\n    n > 0;\n  }\n  n > 0;\n  function later() {}\n}n > 0;';
    const files = { [file]: text };
    const marked = await mark(
      files,
      [0, 1, 2].map((nth) => boundary(files, { nth })),
    );
    expect(marked[ledger]!.match(/^(?:function|candidate) = .*/gm)).toEqual([
      'function = "inner"',
      'candidate = "1 of 1"',
      'function = "outer"',
      'candidate = "1 of 1"',
      'candidate = "1 of 1"',
    ]);
  });

  test('names a mutant of several lines, in a string too, whatever the line ends', async () => {
    const body = '{\n  // note\n  return `a\n  b`;\n}';
    const at = (files, eol) => [
      mutantIn(files, file, body.replaceAll('\n', eol), '{}'),
      mutantIn(files, file, '`a\n  b`'.replace('\n', eol), '``'),
    ];
    const files = { [file]: `function f() ${body}`.replaceAll('\n', '\r\n') };
    const marked = { ...(await mark(files, at(files, '\r\n'))), [file]: `function f() ${body}` };
    expect(marked[ledger]).toContain('original = "{ return `a\\n  b`; }"');
    expect((await judge(marked, at(marked, '\n'))).excused).toEqual([true, true]);
  });

  test("holds neither the replacement's comments nor a description that the change already gives", async () => {
    const files = { [file]: cart };
    const noisy = boundary(files, { replacement: '// why\nn >=\n  0', description: 'replace > with >=' });
    expect(await mark(files, [noisy])).toEqual(await markedThen());
  });

  test('counts no candidate past the end of its line', async () => {
    const files = { [file]: 'function f() {\n  g(a,\na);\n}' };
    expect((await mark(files, [mutantIn(files, file, 'a', 'b')]))[ledger]).toContain('candidate = "1 of 1"');
  });

  test('with half a surrogate pair in its reason can still be saved', async () => {
    const files = { [file]: cart };
    expect((await mark(files, [boundary(files)], [], `${reason}\ud800`))[ledger]).toContain(`${reason}\ufffd`);
  });

  test('names an insertion', async () => {
    const files = { [file]: 'f(a, a);' };
    const before = (start) => mutantIn(files, file, '', '!', { range: { start, end: start } });
    expect((await judge(await mark(files, [before(5)]), [before(2), before(5)])).excused).toEqual([false, true]);
  });
});

describe('identical candidates', () => {
  const text = 'function f() {\n  ok(true, true);\n  other(true);\n  ok(true, true);\n}';
  const all = (files) => [0, 1, 2, 3, 4].map((nth) => mutantIn(files, file, 'true', 'false', { nth }));

  test('are counted in the source, so a shard cannot shift an entry to a twin', async () => {
    const files = { [file]: text };
    const marked = await mark(files, [all(files)[3]]);
    expect(marked[ledger]).toContain('candidate = "3 of 4"');
    expect((await judge(marked, all(files))).excused).toEqual([false, false, false, true, false]);
    expect((await judge(marked, all(files).slice(4))).excused).toEqual([false]);
  });

  test.each([
    [text.replace('other(true)', 'ok(true, true)'), 6],
    [text.replace('ok(true, true);', ''), 2],
  ])('make an entry lapse when their number changes (%#)', async (changed, now) => {
    const files = { ...(await mark({ [file]: text }, [all({ [file]: text })[0]])), [file]: changed };
    const message = lapsed(`f in src/cart.ts had 4 places with this code and now has ${now}`);
    expect(await judge(files, [mutantIn(files, file, 'true', 'false')])).toMatchObject({
      excused: [false],
      problems: [{ message }],
    });
  });

  test('keep an outdated mutant from being excused, as does other old code', async () => {
    const twins = await mark({ [file]: text }, [all({ [file]: text })[0]]);
    expect((await judge(twins, [{ ...all(twins)[0], outdated: true }])).excused).toEqual([false]);
    const files = await markedThen();
    const outdated = [boundary(files, { outdated: true }), boundary(files, { outdated: true, original: 'n >= 1' })];
    expect((await judge(files, outdated)).excused).toEqual([true, false]);
  });
});

describe('where the tool gives only a line', () => {
  const java = 'A.java';
  const files = { [java]: 'class A {\n  boolean f() {\n    return a > 0 && b > 0;\n  }\n}' };
  const pit = (index, rest = {}) =>
    mutantIn(files, java, 'return a > 0 && b > 0;', null, {
      tool: 'pit',
      mutator: 'Boundary',
      description: 'changed boundary',
      name: `A.f:${index}`,
      ...rest,
    });
  const mutants = [pit(10), pit(9), pit(11, { description: 'negated' }), pit(12, { description: null })];

  test('twins on the line are told apart, in any order of the report', async () => {
    const marked = await mark(files, [mutants[0]], mutants);
    expect(marked[ledger]).toContain(
      'mutator = "Boundary"\ndescription = "changed boundary"\ncandidate = "1 of 1"\ntwin = "2 of 2"\n',
    );
    const result = await judge(marked, mutants, java);
    expect(result).toMatchObject({
      excused: [true, false, false, false],
      exceptions: [{ subject: 'changed boundary in A.java' }],
    });
    expect((await judge(marked, mutants.toReversed(), java)).excused).toEqual([false, false, false, true]);
    expect((await judge(marked, [pit(9, { status: 'killed' }), pit(10)], java)).excused).toEqual([false, true]);
    expect((await judge(marked, [pit(9), pit(10, { outdated: true })], java)).excused).toEqual([false, false]);
  });

  test('a report that lacks a twin excuses neither, and one with more makes the entry lapse', async () => {
    const marked = await mark(files, [mutants[1]], mutants);
    expect(await judge(marked, [pit(10)], java)).toMatchObject({ excused: [false], problems: [] });
    const message = lapsed('its line had 2 mutants of this kind and now has 3');
    expect(await judge(marked, [...mutants, pit(20)], java)).toMatchObject({ reviews: [], problems: [{ message }] });
  });

  test('an entry for the line and an entry for a span never stand for each other', async () => {
    const spanned = pit(1, { description: null, original: 'return a > 0 && b > 0;', replacement: '' });
    const both = [mutants[3], spanned];
    expect((await judge(await mark(files, [both[0]], both), both, java)).excused).toEqual([true, false]);
    expect((await judge(await mark(files, [both[1]], both), both, java)).excused).toEqual([false, true]);
  });

  test('an entry holds when the line is given from its middle', async () => {
    const moved = { ...mutants[3], range: mutantIn(files, java, 'b > 0', null).range };
    expect((await judge(await mark(files, [mutants[3]]), [moved], java)).excused).toEqual([true]);
  });

  test('the mutator stands in for a missing description', async () => {
    const result = await judge(await mark(files, [mutants[3]], mutants), mutants, java);
    expect(result).toMatchObject({
      excused: [false, false, false, true],
      exceptions: [{ subject: 'Boundary in A.java' }],
    });
    expect(await plan(files, [pit(1, { outdated: true })])).toMatchObject({
      refused: expect.stringContaining('"changed boundary" in A.java'),
    });
  });
});
