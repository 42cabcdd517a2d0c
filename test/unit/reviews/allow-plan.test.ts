import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { after, allowList, constructIn, entry, listsIn, markerOf, reason, skipOf } from './project';

const request = { scope: 'test', reason, owner: 'core', runsForReal: 'nightly' } as const;
const allow = (files, skip, rest = {}) => after(files, listsIn(files).planAllow([skip], { ...request, ...rest }));
const reopen = (files, skip) => after(files, listsIn(files).planRemoval(listsIn(files).judgeSkip(skip)!));
const written = (skip, rest = {}) => allow({ [allowList]: '' }, skip, rest)[allowList]!;
const pg = markerOf('pg', 'T');
const pgEntry = entry('skip', 'component = "pg"', 'test = "T"');

describe('adding', () => {
  test('creates the list with a heading', () => {
    expect(allow({}, skipOf('a.py::test_cost[1]'))).toEqual({
      [allowList]: `# Skipped tests that have been reviewed. Any other skip fails \`unproven check\`.\n\n${entry('skip', 'component = "n/a"', 'test = "a.py::test_cost[[]1]"', 'fingerprint = "1:none"')}`,
    });
  });

  test.each([
    [['test/a.ts', 'tests/a.rs'], 'tests/'],
    [['testsuite/a.ts', 'test/a.ts'], 'test/'],
    [['src/tests/a.ts'], ''],
    [['tests/a.rs', allowList], ''],
    [[allowList, `test/${allowList}`], 'test/'],
  ])('with %j writes to "%s"', (names, folder) => {
    const plan = listsIn(Object.fromEntries(names.map((name) => [name, '']))).planAllow([pg], request);
    expect(plan).toMatchObject({ edits: [{ file: folder + allowList }] });
  });

  test('writes each scope', () => {
    const constructs = [constructIn('a[1].ts', 'skip'), constructIn('a[1].ts', 'skip'), constructIn('a[1].ts', 'only')];
    expect(written(markerOf('pg*', 'T?'))).toBe(entry('skip', 'component = "pg[*]"', 'test = "T[?]"'));
    expect(written(markerOf('pg*', 'T'), { scope: 'component' })).toBe(entry('skip', 'component = "pg[*]"'));
    expect(written(skipOf('t', { constructs }), { scope: 'file' })).toBe(
      ['skip', 'only'].map((pattern) => entry('native', 'path = "a[[]1].ts"', `pattern = "${pattern}"`)).join('\n'),
    );
    expect(written(pg, { expires: '2027-01-10' })).toBe(`${pgEntry}expires = "2027-01-10"\n`);
  });

  test.each([
    ['# mine\n', `# mine\n\n${pgEntry}`],
    ['# mine', `# mine\n\n${pgEntry.trimEnd()}`],
    ['# mine\r\n', `# mine\n\n${pgEntry}`.replaceAll('\n', '\r\n')],
  ])('follows the line ends of %j', (before, expected) => {
    expect(allow({ [allowList]: before }, pg)[allowList]).toBe(expected);
  });

  test('adds to an inline array, which a [[skip]] may not follow', () => {
    const inline = (name) =>
      `{ component = "pg", test = "${name}", reason = "${reason}", owner = "core", runs_for_real = "nightly" }`;
    const once = allow({ [allowList]: 'skip = [] # none\n' }, pg);
    expect(allow(once, markerOf('pg', 'U'))[allowList]).toBe(`skip = [${inline('T')}, ${inline('U')}] # none\n`);
    const skip = skipOf('t', { constructs: [constructIn('a.ts', 'skip'), constructIn('a.ts', 'only')] });
    expect(listsIn(allow({ [allowList]: 'native = []' }, skip, { scope: 'file' })).judgeSkip(skip)).not.toBeNull();
  });

  test('an empty reason is written, and excuses nothing until it is filled in', () => {
    const list = written(pg, { reason: '' });
    expect(listsIn({ [allowList]: list }).judgeSkip(pg)).toBeNull();
    expect(listsIn({ [allowList]: list.replace('""', `"${reason}"`) }).judgeSkip(pg)).not.toBeNull();
  });

  test('replaces in a reason what the strict subset cannot hold', () => {
    expect(written(pg, { reason: 'a\r\nb\rc\u001bd\ud800' })).toContain('reason = "a\\nb\\nc\ufffdd\ufffd"\n');
  });

  test.each([
    [
      '',
      skipOf('t'),
      { scope: 'component' },
      'This skip has no marker, so it names no component. Use the scope "test".',
    ],
    ['', pg, { scope: 'file' }, 'No construct in the source is known to cause this skip. Use the scope "test".'],
    ['', markerOf('redis', 'T'), {}, "This skip's component is required here, so no entry can excuse it."],
    [pgEntry, pg, {}, 'This skip is already allowed by skip-allowlist.toml:1.'],
    ['', pg, { expires: '2027-01-09' }, 'The expiry must be today or a later date, written as 2027-03-01.'],
    ['', pg, { expires: '2027-02-30' }, 'The expiry must be today or a later date, written as 2027-03-01.'],
    ['\n\n[[skip', pg, {}, 'skip-allowlist.toml:3 is left as it is. Not valid TOML: '],
    ['[skip]\n', pg, {}, 'skip-allowlist.toml uses the name `skip` for something other than [[skip]]. Fix that first.'],
  ])('is refused (%#)', (list, skip, rest, refused) => {
    const plan = listsIn({ [allowList]: list }, { required: ['redis'] }).planAllow([skip], { ...request, ...rest });
    expect(plan).toMatchObject({ refused: expect.stringContaining(refused) });
  });

  test('a control character in a name is matched without being written, unless that would cover a twin', () => {
    const [skip, twin] = [skipOf('a\rb'), skipOf('a\0b')];
    const lists = listsIn({ [allowList]: written(skip) });
    expect([skip, skipOf('a b'), skipOf('a\nb')].map((each) => lists.judgeSkip(each) !== null)).toEqual([
      true,
      false,
      false,
    ]);
    expect(listsIn({}).planAllow([skip], request, [skip, twin])).toMatchObject({
      refused: expect.stringContaining('also cover "a\\u0000b"'),
    });
    expect(listsIn({}).planAllow([pg], request, [pg, { ...pg, test: 'other_test.go::T' }])).toHaveProperty('edits');
    expect(listsIn({}).planAllow([pg], { ...request, scope: 'component' }, [pg, markerOf('pg', 'U')])).toHaveProperty(
      'edits',
    );
  });
});

test('scopes say how many skips each would cover', () => {
  const constructs = [constructIn('a_test.go', 't.Skip')];
  const skip = { ...pg, constructs };
  const all = [
    markerOf('pg', 'U'),
    { ...skip },
    markerOf('pg', 'V'),
    markerOf('redis', 'T2'),
    skipOf('x', { constructs }),
    skipOf('y'),
  ];
  expect(listsIn({}).allowScopes([skip], all)).toEqual([
    { scope: 'test', label: 'This test', covers: 1 },
    { scope: 'construct', label: 'Every test and row that this <t.Skip> skips', covers: 2 },
    { scope: 'component', label: 'Every skip for pg', covers: 3 },
    { scope: 'file', label: 'Every skip of the same kind as <t.Skip> in a_test.go', covers: 2 },
  ]);
  expect(listsIn({}).allowScopes([skipOf('y')], [skipOf('z')])).toEqual([
    { scope: 'test', label: 'This test', covers: 1 },
  ]);
  expect(listsIn({}).allowScopes([pg], [markerOf('pg', 'U')])[1]?.covers).toBe(2);
  const both = skipOf('t', { constructs: [...constructs, constructIn('b_test.go', 't.Skip')] });
  expect(listsIn({}).allowScopes([both], [])[2]?.label).toBe(
    'Every skip of the same kind as <t.Skip> in a_test.go and <t.Skip> in b_test.go',
  );
});

describe('reopening', () => {
  const other = entry('skip', 'component = "redis"');
  const inline = (name) => `{ component = "${name}", reason = "${reason}", owner = "a", runs_for_real = "b" }`;

  test.each([
    [`${pgEntry}\n${other}`, other],
    [`${pgEntry}${other}`, other],
    [`${other}\n${pgEntry}\n${other}`, `${other}\n${other}`],
    [`${other}  \n# above\n  ${pgEntry.trimEnd()} # beside\n# below\n`, `${other}  \n# above\n# below\n`],
    [`${other}  \n${pgEntry}`, other],
    [`# above\n${pgEntry.trimEnd()}`, '# above'],
    [`skip = [${inline('pg')}]`, 'skip = []'],
    [`skip = [${inline('pg')} ,${inline('a')}]`, `skip = [${inline('a')}]`],
    [`skip = [${inline('a')}, ${inline('pg')}]`, `skip = [${inline('a')}]`],
    [`skip = [\n${inline('a')}, # one, two\n${inline('pg')} # x, y\n,\n]`, `skip = [\n${inline('a')}, # one, two\n\n]`],
    [`skip = [${inline('pg')}] # a, b\n`, 'skip = [] # a, b\n'],
  ])('removes only the entry (%#)', (before, expected) => {
    const lists = listsIn({ [allowList]: before });
    expect(after({ [allowList]: before }, lists.planRemoval(lists.judgeSkip(pg)!))[allowList]).toBe(expected);
  });

  test.each([{ line: 2 }, { reason: 'Another reason altogether.' }, { file: `test/${allowList}` }])(
    'is refused when the entry is not there any more: %j',
    (change) => {
      const lists = listsIn({ [allowList]: pgEntry });
      const review = { ...lists.judgeSkip(pg)!, ...change };
      expect(lists.planRemoval(review)).toMatchObject({
        refused: `${review.file} has changed at line ${review.line}. Try again.`,
      });
    },
  );
});

describe('for any names and reasons', () => {
  const awkward = fc.constantFrom(...Array.from('ab[]*?!-"\'\\#\n\t =é😀\u2028'), '[[skip]]', '"""');
  const name = fc.oneof(fc.string({ unit: awkward, maxLength: 6 }), fc.string({ unit: 'grapheme' }));
  const prose = name.map((text) => `Fifteen letters ${text}`);

  test('the entry reads back and covers no other skip', () => {
    fc.assert(
      fc.property(name, name, prose, fc.boolean(), (own, another, text, marked) => {
        const make = (test) => (marked ? markerOf(`c${own}`, test) : skipOf(test));
        const lists = listsIn({ [allowList]: written(make(own), { reason: text, owner: text, runsForReal: text }) });
        expect(lists.judgeSkip(make(own))).toMatchObject({ reason: text, owner: text, runsForReal: text });
        const nearMisses = [
          another,
          `${own}a`,
          own.slice(1),
          own.replace(/[*?]/, 'a'),
          own.replace(/\[(.)[^\]]*\]/, '$1'),
        ];
        for (const miss of nearMisses.filter((each) => each !== own)) expect(lists.judgeSkip(make(miss))).toBeNull();
      }),
      { numRuns: 300 },
    );
  });

  test('only the strict subset is written, and the skip is covered', () => {
    const anything = fc.string({ unit: fc.oneof(awkward, fc.constantFrom('\r', '\0', '\u001b', '\u007f', '\udc00')) });
    fc.assert(
      fc.property(anything, anything, (test, text) => {
        const list = written(skipOf(test), { reason: reason + text });
        expect(list).toMatch(/^\[\[skip\]\]\n(?:[a-z_]+ = "(?:[^"\\\u0000-\u001f\u007f\p{Cs}]|\\["\\nt])*"\n)+$/u);
        expect(listsIn({ [allowList]: list }).judgeSkip(skipOf(test))).not.toBeNull();
      }),
    );
  });

  test('reopening gives back the bytes from before', () => {
    const pieces = fc.array(fc.constantFrom('\n', '  \n', '# note\n', entry('skip', 'component = "redis"')), {
      maxLength: 4,
    });
    fc.assert(
      fc.property(
        pieces,
        fc.constantFrom('', '# last', ' '),
        fc.constantFrom('\n', '\r\n'),
        prose,
        (parts, last, eol, text) => {
          const files = { [allowList]: (parts.join('') + last).replaceAll('\n', eol) };
          const added = allow(files, pg, { reason: text });
          expect(added[allowList]!.startsWith(files[allowList])).toBe(true);
          expect(reopen(added, pg)).toEqual(files);
        },
      ),
      { numRuns: 200 },
    );
  });
});
