import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { exactPattern, readPattern } from '../../../server/src/mutators/cargo-mutants/pattern';
import { oneLine } from '../../../server/src/mutators/comment-text';
import { anyReason } from './any-reason';
import { edited, mark, reasons, reopen, suppressions } from './support';
import { audit, change, code, config, entry, file, first, found, list, second, source } from './cargo-support';

describe('adding an entry', () => {
  const ours = `    # why\n    ${entry}, ${code}\n`;
  const last = `    # why\n    ${entry} ${code}\n`;
  const shapes = [
    ['', `exclude_re = [\n${ours}]\n`],
    ['cap_lints = true\n# The end.\n', `cap_lints = true\n# The end.\n\nexclude_re = [\n${ours}]\n`],
    ['cap_lints = true', `cap_lints = true\n\nexclude_re = [\n${ours}]`],
    ['a = 1\nb = 2', `a = 1\nb = 2\n\nexclude_re = [\n${ours}]`],
    ['[table]\nexclude_re = 1\n', `exclude_re = [\n${ours}]\n\n[table]\nexclude_re = 1\n`],
    ['exclude_re = []\n', `exclude_re = [\n${last}]\n`],
    ['# All.\nexclude_re = [\n]\n', `# All.\nexclude_re = [\n${ours}]\n`],
    ['exclude_re = [ "aa", "bb" ] # slow\n', `exclude_re = [ "aa", "bb",\n${last} ] # slow\n`],
    ['# slow\n"exclude_re" = ["aa",]', `# slow\n"exclude_re" = ["aa",\n${ours}]`],
    ['exclude_re = [\n  "aa" # slow\n]', `exclude_re = [\n  "aa", # slow\n  # why\n  ${entry} ${code}\n]`],
    [
      'exclude_re = [\r\n\t# slow\r\n\t"aa",\r\n]\r\n',
      `exclude_re = [\r\n\t# slow\r\n\t"aa",\r\n\t# why\r\n\t${entry}, ${code}\r\n]\r\n`,
    ],
  ];

  test.for(shapes)('to %j, and taking it out again', async ([before, after]) => {
    const marked = await mark({ [file]: source, [config]: before }, [first, second], [first], 'why');
    expect(marked).toMatchObject({ files: { [config]: after }, collateral: [], mechanism: 'an exclude_re entry' });
    const { exceptions } = await audit(before);
    expect((await audit(after)).exceptions.map(({ review }) => review.reason)).toEqual([
      ...exceptions.map(({ review }) => review.reason),
      'why',
    ]);
    expect((await reopen(marked.files, marked.mutants, first.id)).files[config]).toBe(before);
  });

  test('any reason reads back and excuses only its mutant', async () => {
    await fc.assert(
      fc.asyncProperty(anyReason, fc.constantFrom(...shapes), async (reason, [before]) => {
        const marked = await mark({ [file]: source, [config]: before }, [first, second], [first], reason);
        expect(await reasons(marked.files, marked.mutants)).toEqual({ [first.id]: oneLine(reason) });
        expect((await reopen(marked.files, marked.mutants, first.id)).files[config]).toBe(before);
      }),
      { examples: [['"quoted"', shapes[0]]] },
    );
  });

  test('any description is matched exactly, by the engine too', async () => {
    const words = fc
      .array(fc.oneof(fc.constantFrom(...'\\.+*?()|[]{}^$\'"<>#&-~ \t'.split('')), fc.string({ unit: 'grapheme' })))
      .map((parts) => parts.join(''));
    await fc.assert(
      fc.asyncProperty(words, async (text) => {
        const mutants = [text, `${text}x`, `x${text}`].map((description) => found(source, '> 50', { description }));
        const marked = await mark({ [file]: source }, mutants, [mutants[0]], 'why');
        expect(Object.keys(await reasons(marked.files, marked.mutants))).toEqual([mutants[0].id]);
        const grouped = readPattern(`(?:${exactPattern(mutants[0].id)})`);
        expect(mutants.map(({ id }) => grouped.kind === 'usable' && grouped.matches(id))).toEqual([true, false, false]);
      }),
    );
  });

  test("creates the workspace's file, with today's place in code points", async () => {
    const text = `\nfn fee() { f("😀", 1 > 2) }`;
    const target = { ...found(text, '> 2'), name: `${file}:1:1: ${change}`, file: `rust/${file}`, toolFolder: 'rust' };
    const marked = await mark({ [`rust/${file}`]: text }, [target], [target], 'why');
    expect(marked.edits).toMatchObject([{ file: `rust/${config}`, base: null }]);
    expect(marked.files[`rust/${config}`]).toContain(`'^src/a\\.rs:2:21: ${change}$'`);
    expect(await reasons(marked.files, marked.mutants)).toEqual({ [target.id]: 'why' });
    expect(suppressions({ ...marked.files, 'mutants.toml': '', [config]: '' }).configFiles()).toEqual([
      config,
      `rust/${config}`,
    ]);
  });

  test('several targets get an entry each, and mutants of one name share theirs', async () => {
    const twin = { ...first, id: 'twin' };
    const marked = await mark(
      { [file]: source, [config]: 'exclude_re = []' },
      [first, second, twin],
      [first, second],
      'why',
    );
    expect(marked.collateral).toEqual([twin]);
    expect((await audit(marked.files[config])).exceptions).toHaveLength(2);
    const once = await reopen(marked.files, marked.mutants, first.id);
    expect(await reasons(once.files, once.mutants)).toEqual({ [second.id]: 'why' });
    expect((await reopen(once.files, once.mutants, second.id)).files[config]).toBe('exclude_re = []');
  });

  test.for([
    ['"Free" is never shown.', '## "Free" is never shown.'],
    ['It is "free" either way.', '# It is "free" either way.'],
  ])('the reason %s cannot be taken for an entry', async ([reason, comment]) => {
    const { files } = await mark({ [file]: source }, [first], [first], reason);
    expect(files[config]).toBe(list(comment, `${entry}, ${code}`));
  });

  test('an empty reason borrows none', async () => {
    const marked = await mark({ [file]: source, [config]: `# All.\n${list('# slow', '"x1",')}` }, [first], [first], '');
    expect(await reasons(marked.files, marked.mutants)).toEqual({});
  });

  test.for([
    [{ mutator: 'StructField' }, '', 'ignores exclude_re'],
    [{ description: null }, '', 'does not say'],
    [{ toolFolder: '..' }, '', 'does not say'],
    [{ toolFolder: 'other' }, '', 'does not say'],
    [{}, '\nexclude_re = [', '.cargo/mutants.toml:2: Not valid TOML'],
    [{}, 'exclude_re = "aa"', 'array of strings'],
    [{}, 'exclude_re = ["aa", 1]', 'array of strings'],
    [{}, 'exclude_re.a = ["aa"]', 'array of strings'],
  ] as const)('is unavailable for %o with %j', async ([fields, toml, words]) => {
    const target = { ...first, ...fields };
    const plan = await suppressions({ [file]: source, [config]: toml }).plan([target], async () => [target], 'why');
    expect(plan).toEqual({ unavailable: expect.stringContaining(words) });
  });
});

describe('existing entries', () => {
  test.for([
    [list('# one', '# two', '"aa",', '"bb", # own', '"cc",', '', '"dd",'), ['one two', 'own', 'one two']],
    [`# other\n\n# for\n# all\n${list('"aa",', '# near', '', '"bb",')}`, ['for all', 'near']],
    ['exclude_re = ["aa", "bb"] # both', ['both', 'both']],
    ['exclude_re = [ # opening\n  "aa",\n]', ['opening']],
    ['exclude_re = ["aa", # own\n  "bb"]', ['own']],
    ['exclude_re = ["aa",\n  "bb"] # own', ['own']],
    [`cap_lints = true # other\n${list('# "old",', '"aa",')}`, []],
    [list('# kept', '"aa",', "# 'old'", '"bb",'), ['kept', 'kept']],
  ] as const)('%j has the reasons %j', async ([toml, expected]) => {
    const { exceptions } = await audit(toml);
    expect(exceptions.map(({ review }) => review.reason)).toEqual(expected);
  });

  test('a wide pattern excuses each undetected mutant, but no struct field', async () => {
    const others = [found(source, 'if', { status: 'killed' }), found(source, 'true', { mutator: 'StructField' })];
    const files = {
      [file]: source,
      [config]: list("'never',", '# hangs', `'a\\.rs:\\d+:[0-9]+: replace > .* fee$',`, '"fee", # later'),
    };
    expect(await reasons(files, [first, second, ...others])).toEqual({ [first.id]: 'hangs', [second.id]: 'hangs' });
  });

  test('an exception says what it excludes', async () => {
    const { exceptions } = await audit(list('# why', `${entry},`, "'fee\\d',"));
    expect(exceptions).toMatchObject([
      { subject: `Excluded: src/a.rs:2:14: ${change}`, review: { file: config, line: 3 } },
      { subject: 'Excluded: fee\\d' },
    ]);
  });

  test.for([
    ['(a+)+$x', 'usable'],
    ['[]a]{2,}[[:alpha:]&]\\{x\\x{41}(?i)(?P<n>z)\\pL', 'usable'],
    ['[{(?x]', 'usable'],
    ...['', '.*', 'a||b', 'replace || with && in f', '\\.rs', '^'].map((one) => [one, 'everything']),
    ...['(', '(?=a)', '(a)\\1', '[z-a]', '\\Qa\\E', 'X { a }', '[a]{', '\\0', 'a\\'].map((one) => [one, 'invalid']),
    ...[
      '[a-z&&[^b]]',
      '[a[b]]',
      '[a--b]',
      '[a~~b]',
      '(?x) a b',
      '\\<a',
      '\\u0041',
      '\\b{start}a',
      'a**',
      'a{1001}',
      'a{ 1 }',
      '\\p{Script=Greek}',
    ].map((one) => [one, 'beyond-us']),
    ...[
      'replace + with - in f',
      'replace - with *= in f',
      'replace - with +$',
      'replace & with ^ in f',
      'replace & with | in f',
    ].map((one) => [one, 'unescaped']),
  ])('%j is %s', ([text, kind]) => {
    expect(readPattern(text).kind).toBe(kind);
  });

  test.for([
    ['a{ 12 , 34 }', 'beyond-us', 'it uses {'],
    ['a{1 }', 'beyond-us', 'it uses {'],
    ['a{12, 3}', 'beyond-us', 'it uses {'],
    ['a{b} c{ 1 }', 'invalid', 'a literal { must be escaped'],
    ['a{1x}', 'invalid', 'a literal { must be escaped'],
    ['[:alpha:]{', 'invalid', 'a literal { must be escaped'],
    ['a{b1}', 'invalid', 'a literal { must be escaped'],
    ['\\Qa', 'invalid', 'Rust has no \\Q'],
    ['[^a&&b]', 'beyond-us', 'it uses &&'],
  ])('%j is %s, since %s', ([text, kind, cause]) => {
    expect(readPattern(text)).toEqual({ kind, cause });
  });

  test('a pattern that backtracks is no trouble, and a word class never guesses at Unicode', () => {
    const matches = (text: string, name: string) => {
      const read = readPattern(text);
      return read.kind === 'usable' && read.matches(name);
    };
    expect(matches('^(z+)+y$', `${'z'.repeat(5000)}!`)).toBe(false);
    expect([matches('in f\\W', 'in f!'), matches('in f\\W', 'in fé'), matches('in f.', 'in fé')]).toEqual([
      true,
      false,
      true,
    ]);
  });

  test.for([
    [list('# shared', '"aa",', '"bb",'), 0, list('# shared', '"bb",')],
    [list('# shared', '"aa",', '"bb",'), 1, list('# shared', '"aa",')],
    [list('# heading', '', '# own', '# too', '"aa",', '"bb", # b'), 0, list('# heading', '', '"bb", # b')],
    [list('"aa", # a', '# left'), 0, list('# left')],
    [`# why\n${list('"aa",')}`, 0, `# why\n${list()}`],
    ['exclude_re = ["aa", "bb"] # why', 0, 'exclude_re = ["bb"] # why'],
    ['exclude_re = ["aa", "bb"] # why', 1, 'exclude_re = ["aa"] # why'],
    ['exclude_re = ["aa"] # why', 0, 'exclude_re = [] # why'],
    [list('"aa", "bb", # why'), 0, list('"bb", # why')],
    ['exclude_re = [\n"aa",\n"bb"] # why', 0, 'exclude_re = [\n"aa",\n] # why'],
    ['exclude_re = ["aa", "bb", "cc"] # why', 1, 'exclude_re = ["aa", "cc"] # why'],
    [list('# why', '"aa", "bb"'), 1, list('# why', '"aa"')],
    [`${list('"aa", # why')}cap_lints = true\n`, 0, 'cap_lints = true\n'],
    [`cap_lints = true\n${list('"aa", # why')}`, 0, 'cap_lints = true\n'],
    [`\n${list('"aa", # why').trimEnd()}`, 0, ''],
    [`  # why\n${list('"aa",')}`, 0, `  # why\n${list()}`],
  ] as const)('removing from %j entry %i', async ([toml, index, expected]) => {
    const { exceptions } = await audit(toml);
    const files = { [config]: toml };
    const plan = await suppressions(files).planRemoval(exceptions[index].review, async () => []);
    expect('edits' in plan && edited(files, plan.edits)[config]).toBe(expected);
  });
});
