import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { after, ledger, listsIn, mutantIn, reason, shown } from './project';
import { boundary, cart, file, judge, mark, markedThen, plan } from './ledger-support';

describe('marking', () => {
  const files = { [file]: cart, 'b.ts': 'a + b;' };

  test('takes several mutants with one reason, each once, and reopens one alone', async () => {
    const sum = mutantIn(files, 'b.ts', 'a + b', 'a - b');
    const unchosen = mutantIn(files, 'b.ts', 'a + b', 'a * b');
    const one = await mark(files, [boundary(files)]);
    const both = await mark(one, [boundary(files), sum, { ...sum, id: 'from another report' }], [unchosen, { ...sum }]);
    expect(both[ledger]!.match(/\[\[mutant/g)).toHaveLength(2);
    expect(both).toEqual(await mark(files, [boundary(files), sum]));
    const { reviews } = await judge(both, [sum], 'b.ts');
    expect(after(both, listsIn(both).planRemoval(reviews[0]!))).toEqual(one);
    expect(await plan(both, [sum])).toMatchObject({ refused: 'Every chosen mutant is already in the ledger.' });
  });

  const comment = cart.indexOf('why');
  test.each([
    [{ outdated: true }, 'The mutant "n > 0 → n >= 0" in src/cart.ts is outdated. Run the mutation tool again first.'],
    [{ status: 'killed' }, 'is not a survivor: its status is "killed".'],
    [{ range: null }, 'has no known place.'],
    [{ range: { start: comment, end: comment + 3 } }, 'lies where there is no code to name it by.'],
    [{ range: { start: cart.length, end: cart.length } }, 'lies where there is no code to name it by.'],
    [{ file: null }, 'A mutant whose source file is unknown cannot be marked.'],
    [{ file: 'gone.ts' }, 'A mutant whose source file is unknown cannot be marked.'],
  ])('is refused for all when one has %j', async (rest, refused) => {
    const targets = [mutantIn(files, 'b.ts', 'a + b', 'a - b'), boundary(files, rest)];
    expect(await plan(files, targets)).toMatchObject({ refused: expect.stringContaining(refused) });
  });

  test('is refused when the entry could not tell two replacements apart', async () => {
    const mutants = [boundary(files), boundary(files, { replacement: 'n>=0' })];
    expect(await plan(files, [mutants[0]], mutants)).toMatchObject({
      refused: expect.stringContaining('no entry can name it alone'),
    });
  });

  test('with an empty reason excuses nothing yet', async () => {
    const marked = await mark(files, [boundary(files)], [], '');
    expect((await judge(marked, [boundary(files)])).excused).toEqual([false]);
    expect(shown(marked, (await listsIn(marked).auditLists([])).problems)).toMatchObject([
      { on: 'reason = ""', advisory: false },
    ]);
  });

  test('any reason reads back, and only the chosen mutant is excused after any respacing', async () => {
    const lines = fc.array(fc.array(fc.constantFrom('a', 'a', '"\\"#"', "'é😀 '"), { minLength: 1, maxLength: 3 }), {
      minLength: 1,
      maxLength: 4,
    });
    const gaps = fc.constantFrom('', '  ', ' /* a */ ', '\r\n', ' // a\n');
    await fc.assert(
      fc.asyncProperty(lines, gaps, fc.nat(), fc.string({ unit: 'binary' }), async (calls, gap, pick, text) => {
        const build = (space) => {
          let source = 'function f() {\n';
          const mutants = [];
          for (const values of calls) {
            source += `g(${space}`;
            for (const value of values) {
              const range = { start: source.length, end: source.length + value.length };
              mutants.push(mutantIn({ [file]: value }, file, value, 'null', { range }));
              source += `${value},${space}`;
            }
            source += ');\n';
          }
          return { source: `${source}}`, mutants };
        };
        const [before, now] = [build(' '), build(gap)];
        const chosen = pick % before.mutants.length;
        const marked = await mark({ [file]: before.source }, [before.mutants[chosen]], [], reason + text);
        const result = await judge({ ...marked, [file]: now.source }, now.mutants);
        expect(result.excused).toEqual(now.mutants.map((_, index) => index === chosen));
        expect(result.reviews[0]?.reason).toBe(reason + text);
      }),
    );
  });
});

describe('the file', () => {
  const edited = async (from, to) => {
    const files = await markedThen();
    return { ...files, [ledger]: files[ledger]!.replace(from, to) };
  };

  test.each([
    ['"1 of 1"', '"2 of 1"', '`candidate` must be a string such as "1 of 2"'],
    ['"1 of 1"', '"0 of 1"', '`candidate` must be'],
    ['"1 of 1"', '"1 of 1 or so"', '`candidate` must be'],
    ['"1 of 1"', '["1 of 1"]', '`candidate` must be'],
    ['"src/cart.ts"', '"../cart.ts"', '`file` must be a path inside the project'],
    ['"src/cart.ts"', '"src/../../cart.ts"', '`file` must be a path inside the project'],
    ['"src/cart.ts"', '1', '`file` must be a string'],
    ['replacement =', 'description =', 'either `original` and `replacement`, or `twin`'],
    ['candidate =', 'twin = "1 of 1"\ncandidate =', 'either `original` and `replacement`, or `twin`'],
    [/original.*\nreplacement.*\n/, '', 'either `original` and `replacement`, or `twin`'],
    ['function =', 'funtion =', 'Did you mean `function`?'],
  ])('with %s as %s has an invalid entry', async (from, to, message) => {
    const files = await edited(from, to);
    expect((await listsIn(files).auditLists([])).problems).toMatchObject([
      { message: expect.stringContaining(message), advisory: false },
    ]);
    expect(await judge(files, [boundary(files)])).toMatchObject({ excused: [false], problems: [] });
  });

  test.each([
    ['version = 1', ''],
    ['"src/cart.ts"', '"./src/cart.ts"'],
  ])('with %s as "%s" still works', async (from, to) => {
    const files = await edited(from, to);
    expect((await judge(files, [boundary(files)])).excused).toEqual([true]);
  });

  test.each([
    ['verison = 1', '`version`'],
    ['[version]', '`[[mutant]]`'],
  ])('with %s points to %s', async (line, right) => {
    const { problems } = await listsIn(await edited('version = 1', line)).auditLists([]);
    expect(problems).toMatchObject([{ message: expect.stringContaining(`Did you mean ${right}?`) }]);
  });

  test.each(['2', '"1"', '[1]'])('of version %s is neither used nor edited', async (version) => {
    const files = await edited('version = 1', `version = ${version}`);
    const message = `This release reads version 1 of the ledger, not ${version}. Update Unproven.`;
    expect(listsIn(files).problems).toMatchObject([{ file: ledger, span: { start: { line: 2 } }, message }]);
    expect((await judge(files, [boundary(files)])).excused).toEqual([false]);
    expect(await plan(files, [boundary(files)])).toMatchObject({ refused: `${ledger}:2 is left as it is. ${message}` });
  });

  test('that does not parse is not edited', async () => {
    const files = await edited('tool = ', 'tool ');
    expect(await plan(files, [boundary(files)])).toMatchObject({
      refused: expect.stringContaining(`${ledger}:8 is left as it is. Not valid TOML`),
    });
  });
});
