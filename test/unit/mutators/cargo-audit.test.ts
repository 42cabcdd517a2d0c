import { describe, expect, test } from 'vitest';
import { exactPattern } from '../../../server/src/mutators/cargo-mutants/pattern';
import { mark, reasons } from './support';
import { audit, change, code, config, entry, file, first, found, list, source } from './cargo-support';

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

  const repinned = async (toml: string, text: string) => Object.values((await audit(toml, text)).problems[0].fixes)[0];

  test('re-pinning records the code as it is today', async () => {
    const edited = shifted.replace('50', '60').replace('total > 90', 'other');
    expect(await repinned(pinned, edited)).toBe(pinned.replace(':2:', ':3:').replace('50', '60'));
  });

  test.for([
    ['shares its line', list('# why', `${entry}, 'fee\\d',`), ''],
    ['has a line of its own', list('# why', "'fee\\d',", `${entry},`), ` ${code}`],
  ])('an entry that %s is given a record of its code only where that is clearly its own', async ([, toml, note]) => {
    const text = shifted.replace('total > 90', 'other');
    expect(await repinned(toml, text)).toBe(toml.replace(':2:', ':3:').replace(',\n]', `,${note}\n]`));
  });

  test('escaping an entry records no code', async () => {
    const [{ fixes }] = (await audit(list('# why', '"replace + with *",'))).problems;
    expect(fixes['Escape the operators']).toBe(list('# why', "'replace \\+ with \\*',"));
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
