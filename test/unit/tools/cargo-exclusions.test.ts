import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { Mutant } from '../../../server/src/model/finding';
import { SourceText } from '../../../server/src/model/source-text';
import { exactPattern, readPattern } from '../../../server/src/tools/cargo-mutants/pattern';
import { oneLine } from '../../../server/src/tools/comment-text';
import { anyReason } from './any-reason';
import { edited, mark, mutant, reasons, reopen, shown, suppressions } from './support';

const [file, config] = ['src/a.rs', '.cargo/mutants.toml'];
const source =
  'fn fee(total: u32) -> bool {\n    if total > 50 {\n        return true;\n    }\n    if total > 90 {\n    }\n}\n';
const change = 'replace > with >= in fee';
const pattern = `^src/a\\.rs:2:14: ${change}$`;
const entry = `'${pattern}'`;
const code = '# code: if total > 50 {';

/** The mutant that starts at `at`, as a report that was made of this very text would name it. */
function found(text: string, at: string, fields: Partial<Mutant> = {}) {
  const start = text.indexOf(at);
  const { line, column } = new SourceText(text).positionAt(start);
  const description = fields.description ?? change;
  const name = `${file}:${line}:${column}: ${description}`;
  return mutant({
    id: name,
    tool: 'cargo-mutants',
    mutator: 'BinaryOperator',
    file,
    range: { start, end: start + 1 },
    description,
    name,
    ...fields,
  });
}

const first = found(source, '> 50');
const second = found(source, '> 90');

async function audit(toml: string, text = source, mutants: Mutant[] = []) {
  const files = { [file]: text, [config]: toml };
  const { problems, exceptions } = await suppressions(files).judgeConfig(config, async () => mutants);
  return { problems: shown(files, problems), exceptions };
}

const list = (...lines: string[]) => `exclude_re = [\n${lines.map((line) => `    ${line}\n`).join('')}]\n`;

describe('adding an entry', () => {
  const ours = `    # why\n    ${entry}, ${code}\n`;
  const last = `    # why\n    ${entry} ${code}\n`;
  const shapes = [
    ['', `exclude_re = [\n${ours}]\n`],
    ['cap_lints = true\n# The end.\n', `cap_lints = true\n# The end.\n\nexclude_re = [\n${ours}]\n`],
    ['cap_lints = true', `cap_lints = true\n\nexclude_re = [\n${ours}]`],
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
  ] as const)('removing from %j entry %i', async ([toml, index, expected]) => {
    const { exceptions } = await audit(toml);
    const files = { [config]: toml };
    const plan = await suppressions(files).planRemoval(exceptions[index].review, async () => []);
    expect('edits' in plan && edited(files, plan.edits)[config]).toBe(expected);
  });
});

describe('the audit of entries', () => {
  const remove = { 'Remove the entry': '' };

  test.for([
    ['"fee",', 'gives no reason', false, 0, remove],
    ['"(", # why', 'not a valid regular expression (missing closing )', false, 0, remove],
    ['".*", # why', 'matches every mutant', false, 0, remove],
    [
      '"with || in", # why',
      'matches every mutant',
      false,
      0,
      { 'Escape the operators': list("'with \\|\\| in', # why"), ...remove },
    ],
    [
      '"replace + with *", # why',
      'The + here',
      false,
      0,
      { 'Escape the operators': list("'replace \\+ with \\*', # why"), ...remove },
    ],
    ['"(?x)fee", # why', 'cannot evaluate', true, 1, remove],
    ['"delete field a from", # why', 'in the ledger', true, 1, remove],
    ['"^a.rs:2:14: ", # why', 'a.rs no longer exists', true, 0, remove],
    ['"^src/a.rs:2:14: replace < with > in fee", # why', 'no longer has the code', true, 0, remove],
    ['"^src/a.rs:2:14: replace > with < in gone", # why', 'no longer has the code', true, 0, remove],
  ] as const)('%s', async ([line, words, advisory, counted, fixes]) => {
    const { problems, exceptions } = await audit(list(line));
    expect(problems).toEqual([{ at: /".*"/.exec(line)![0], message: expect.stringContaining(words), advisory, fixes }]);
    expect(exceptions).toHaveLength(counted);
    expect(await reasons({ [file]: source, [config]: list(line) }, [first])).toEqual({});
  });

  test('a file that does not parse is reported at its line', async () => {
    expect((await audit('a = 1\nb = = 2\n')).problems).toEqual([
      { at: 'b = = 2', message: expect.stringContaining('Not valid TOML'), advisory: false, fixes: {} },
    ]);
  });

  const awkward = [
    "mod m { impl<'a> fmt::Display for Pin<'a> { fn fmt(&self) -> bool {",
    '    // first',
    '    match !self.0 { Some(1 | 2) => 1, x if x > 1 => -2, _ => 0 };',
    '    self.0 += 1 } } }',
    'impl Other { fn fmt() { a += 1 } }',
    'const N: u8 = 1 << 2;',
  ].join('\n');
  const method = "m::<impl fmt::Display for Pin<'a>>::fmt";

  test.for([
    ['3:5', `replace ${method} -> bool with true`],
    ['3:11', `delete ! in ${method}`],
    ['3:21', `delete match arm Some(1|2) in ${method}`],
    ['3:44', `replace match guard x > 1 with true in ${method}`],
    ['3:53', `delete - in ${method}`],
    ['4:12', `replace += with -= in ${method}`],
    ['5:25', 'replace Other::fmt with ()'],
    ['5:27', 'replace += with *= in Other::fmt'],
    ['6:17', 'replace << with >>'],
    ['3:11', 'delete ! in <impl Display for Pin>::fmt'],
  ])('with no report, the source shows that %s: %s holds, and where it went', async ([place, description]) => {
    const toml = (at: string) =>
      `# why\nexclude_re = [${JSON.stringify(exactPattern(`${file}:${at}: ${description}`))}]`;
    expect((await audit(toml(place), awkward)).problems).toEqual([]);
    const { problems } = await audit(toml(place), `${'\n'.repeat(10)}${awkward}`);
    expect(problems).toMatchObject([
      { advisory: true, message: expect.stringContaining(`has moved from ${file}:${place[0]}`) },
    ]);
    const [[title, repinned], ...rest] = Object.entries(problems[0].fixes);
    expect([title, rest.length]).toEqual([
      expect.stringContaining(`Re-pin it to line 1${place.replace(':', ', column ')}, with its reason`),
      1,
    ]);
    expect(await audit(repinned, `${'\n'.repeat(10)}${awkward}`)).toMatchObject({
      problems: [],
      exceptions: [{ review: { reason: 'why' } }],
    });
  });

  test.for([
    'a.rs:2: ',
    'rc/a.rs:2:14',
    'src/a\\.rs:2:\\d+: replace > with',
    'src/a.rs:2:14: replace . with .* in (?:fee)',
    'a.rs:2:14: replace .* with',
  ])('the looser pin %s is judged too', async (loose) => {
    expect((await audit(list(`'${loose}', # why`))).problems).toEqual([]);
    const { problems } = await audit(list(`'${loose}', # why`), `\n\n${source}`);
    expect(Object.values(problems[0].fixes)[0]).toMatch(/a\\?\.rs:4\b.*# why/);
  });

  test('a pattern with a choice pins nothing', async () => {
    expect((await audit(list("'gone.rs:9:9: x|fee', # why"))).problems).toEqual([]);
  });

  const pinned = list('# why', `${entry}, ${code}`);
  const shifted = `\n${source}`;

  test('moved code is not excused, and is re-pinned to the line that was reviewed', async () => {
    const mutants = [{ ...found(shifted, '> 50'), name: first.name }];
    expect(await reasons({ [file]: shifted, [config]: pinned }, mutants)).toEqual({});
    expect((await audit(pinned, shifted, mutants)).problems[0].fixes).toEqual({
      'Re-pin it to line 3, column 14, with its reason: if total > 50 {': pinned.replace(':2:', ':3:'),
      ...remove,
    });
  });

  test('a comment on the line changes nothing', async () => {
    expect((await audit(pinned, source.replace('50 {', '50 { // note'))).problems).toEqual([]);
  });

  test('another mutant at the pinned place is not excused, with or without a report', async () => {
    const swapped = source.replace('50', 'XX').replace('90', '50').replace('XX', '90');
    for (const mutants of [[], [found(swapped, '> 90')]]) {
      const { problems, exceptions } = await audit(pinned, swapped, mutants);
      expect(problems).toMatchObject([
        { advisory: false, message: expect.stringContaining('src/a.rs:2 is not what was reviewed') },
      ]);
      expect(Object.keys(problems[0].fixes)).toEqual([
        expect.stringContaining('Re-pin it to line 5'),
        'Remove the entry',
      ]);
      expect(exceptions).toEqual([]);
    }
    expect(await reasons({ [file]: swapped, [config]: pinned }, [found(swapped, '> 90')])).toEqual({});
  });

  test('of two lines that are alike, the entry knows its own', async () => {
    const twins = 'fn fee() {\n    a > b;\n    a > b; //\n}\n';
    const target = found(twins, '> b; //');
    const { files } = await mark({ [file]: twins }, [target], [target], 'why');
    expect(files[config]).toContain('# code: (2 of 2) a > b;');
    expect((await audit(files[config], `\n${twins}`)).problems).toMatchObject([
      { message: expect.stringContaining('not what was reviewed') },
    ]);
  });

  test('an entry with no record of its code does not excuse a mutant that has moved onto its place', async () => {
    const old = list('# why', `'^src/a\\.rs:5:14: ${change}$',`);
    const text = `\n\n\n${source}`;
    const mutants = [{ ...found(text, '> 50'), name: first.name }];
    expect(await reasons({ [file]: text, [config]: old }, mutants)).toEqual({});
    const [{ fixes }] = (await audit(old, text, mutants)).problems;
    expect(Object.keys(fixes)).toEqual([
      expect.stringContaining('Keep it at line 5'),
      expect.stringContaining('Re-pin it to line 8'),
      'Remove the entry',
    ]);
    expect(Object.values(await reasons({ [file]: text, [config]: Object.values(fixes)[0] }, mutants))).toEqual(['why']);
  });
});

describe('#[mutants::skip]', () => {
  const judge = (text: string, mutants: Mutant[] = []) => suppressions({ [file]: text }).judgeSource(file, mutants);
  const rest = 'fn fee() { a > 1 }\nfn other() { b > 2 }\n';

  test.for([
    ['#[mutants::skip] // hangs\n#[inline]\n', 'hangs', 'fee', 1, '#[inline]\n'],
    ['#[cfg_attr(test, mutants::skip)]\r\n// hangs\r\n// badly\r\n', 'hangs badly', 'fee', 1, ''],
    [
      '// apart\n\n// hangs\n// badly\n#[inline]\n#[mutants::skip]\n/// Docs.\n',
      'hangs badly',
      'fee',
      1,
      '// apart\n\n// hangs\n// badly\n#[inline]\n/// Docs.\n',
    ],
    [
      '#[cfg_attr(any(a, b), inline, mutants::skip)] /* hangs */ ',
      'hangs',
      'fee',
      1,
      '#[cfg_attr(any(a, b), inline)] /* hangs */ ',
    ],
    ['#![mutants::skip] // generated\n', 'generated', 'the file', 2, ''],
  ] as const)('%j', async ([head, reason, subject, covered, without]) => {
    const text = head + rest;
    const mutants = [found(text, '> 1'), found(text, '> 2')];
    const { reviews, exceptions, problems } = await judge(text, mutants);
    expect([...reviews.keys()]).toEqual(mutants.slice(0, covered));
    expect({ exceptions, problems }).toMatchObject({
      exceptions: [{ subject: `All mutants of ${subject} excluded`, review: { reason } }],
      problems: [],
    });
    expect((await reopen({ [file]: text }, mutants, mutants[0].id)).files[file]).toBe(without + rest);
  });

  test('inside a module it covers the module', async () => {
    const text = `mod m {\n#![mutants::skip] // generated\nfn f() { c > 3 } }\n${rest}`;
    const inside = found(text, '> 3');
    expect(await reasons({ [file]: text }, [inside, found(text, '> 1')])).toEqual({ [inside.id]: 'generated' });
  });

  test.for(['/// Docs.\n', 'use a; // Its own.\n', '// Apart.\n\n'])('after %j it has no reason', async (above) => {
    const text = `${above}#[mutants::skip]\n${rest}`;
    const { reviews, problems } = await judge(text, [found(text, '> 1')]);
    expect(reviews.size).toBe(0);
    expect(shown({ [file]: text }, problems)).toEqual([
      {
        at: '#[mutants::skip]',
        message: expect.stringContaining('no reason'),
        advisory: false,
        fixes: { 'Remove the attribute': above + rest },
      },
    ]);
  });

  test("on an expression it leaves the function's own mutant, and on a constant it does nothing", async () => {
    const text = 'fn f() {\n#[mutants::skip] // hangs\ng(c > 3); }\n#[mutants::skip] // fixed\nconst N: bool = 4 > 4;';
    const mutants = [found(text, '> 3'), found(text, 'g(', { mutator: 'FnValue' }), found(text, '> 4')];
    const { reviews, problems } = await judge(text, mutants);
    expect([...reviews.keys()]).toEqual([mutants[0]]);
    expect(problems).toMatchObject([{ message: expect.stringContaining('does not obey'), advisory: true }]);
  });

  test('in a comment, a string or a longer name it is none', async () => {
    const text = `// #[mutants::skip]\n#[doc = "mutants::skip"]\n#[mutants::skip_all]\n${rest}`;
    expect(await judge(text)).toMatchObject({ exceptions: [], problems: [] });
  });
});
