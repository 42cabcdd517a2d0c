import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { oneLine } from '../../../server/src/mutators/comment-text';
import { anyReason } from './any-reason';
import { mark, mutant, reasons, reopen, shown, suppressions } from './support';

const file = 'a.py';
const pragma = '# pragma: no mutate';

/** A mutant for each three-digit number, named by it, and one for each further change. */
function mutantsOf(text: string, ...changes: (readonly [string, string])[]) {
  const numbers = (text.match(/\b\d{3}\b/g) ?? []).map((number) => [number, '0'] as const);
  return [...changes, ...numbers].map(([original, replacement]) => {
    const start = text.indexOf(original);
    return mutant({
      id: original,
      tool: 'mutmut',
      file,
      range: { start, end: start + original.length },
      original,
      replacement,
    });
  });
}

describe('placing a pragma', () => {
  // The first number is the target, @ is where the pragma goes, and the collateral follows.
  test.for([
    ['x = 100 + 200@  \r\ny = 300\r\n', ['200']],
    ['x = 100  # type: ignore@\n', []],
    ['x = "#" * 100; y = 200;@\nz = 300', ['200']],
    ['if a:\n    pass\nelif b > 100:@\n    x = 200\n', []],
    ['if 100: x = 200@\ny = 300', ['200']],
    ['if (100 and\n    200):@\n    x = 300\n', []],
    ['if 100: x = [\n    200]@\n', []],
    ['def f(a=100) -> int:@\n    return 200\n', []],
    ['x = [100,\n     200,\n     300]@\n', ['300']],
    ['x = 100 + \\\n    200@\n', ['200']],
    ['x = 100, """a\nb"""@\n', []],
  ] as const)('%j', async ([marked, collateral]) => {
    const text = marked.replace('@', '');
    const mutants = mutantsOf(text);
    const result = await mark({ [file]: text }, mutants, [mutants[0]], 'why');
    expect(result.files[file]).toBe(marked.replace('@', `  ${pragma} - why`));
    expect([result.mechanism, result.collateral.map(({ id }) => id)]).toEqual(['a "no mutate" pragma', collateral]);
    expect(Object.keys(await reasons(result.files, result.mutants))).toEqual(['100', ...collateral]);
    expect((await reopen(result.files, result.mutants, '100')).files[file]).toBe(text);
  });

  test('a mutant belongs to the line on which its node starts, and to the lines that it changes', async () => {
    const text =
      'x = f(100,\n  a,\n  b + 1,\n  g(c),\n  d < e,\n)\nmatch y:\n  case 1:\n    z = 200\n  case _:\n    pass\n';
    const changes = [
      ['a,', 'None,'],
      ['b + 1', 'b - 1'],
      ['g(c)', 'g(None)'],
      ['d < e', 'd <= e'],
      ['case 1:\n    z = 200\n', ''],
    ] as const;
    const mutants = mutantsOf(text, ...changes);
    const collateralOf = async (id: string) =>
      (
        await mark(
          { [file]: text },
          mutants,
          mutants.filter((one) => one.id === id),
          'why',
        )
      ).collateral.map(({ id }) => id);
    expect(await collateralOf('100')).toEqual(['a,']);
    expect(await collateralOf('a,')).toEqual(['100']);
    expect(await collateralOf('200')).toEqual([changes[4][0]]);
    expect((await mark({ [file]: text }, mutants, [mutants[4]], 'why')).files[file]).toContain(`match y:  ${pragma}`);
    await expect(collateralOf('b + 1')).rejects.toThrow('Releases of mutmut differ');
  });

  test('two targets on a line share one pragma', async () => {
    const mutants = mutantsOf('x = 100 + 200\ny = 300');
    const { files } = await mark({ [file]: 'x = 100 + 200\ny = 300' }, mutants, mutants, 'why');
    expect(files[file]).toBe(`x = 100 + 200  ${pragma} - why\ny = 300  ${pragma} - why`);
  });

  test('a pragma with no reason is given one, and any other is left alone', async () => {
    const marking = (text: string) => mark({ [file]: text }, mutantsOf(text), mutantsOf(text), 'why');
    expect((await marking(`x = 100 ${pragma} # noqa`)).files[file]).toBe(`x = 100 ${pragma} - why # noqa`);
    expect((await marking(`x = 100 ${pragma} -`)).files[file]).toBe(`x = 100 ${pragma} - why`);
    await expect(marking(`if 100: ${pragma} block\n  pass`)).rejects.toThrow('a.py:1 already has a pragma');
    await expect(marking('x = 100 # no mutate start')).rejects.toThrow('already has a pragma');
    await expect(marking('# 100')).rejects.toThrow('cannot parse a.py');
  });

  test('an empty reason does not borrow the comment before it', async () => {
    const text = 'x = 100  # The start.\n';
    const marked = await mark({ [file]: text }, mutantsOf(text), mutantsOf(text), '');
    expect(await reasons(marked.files, marked.mutants)).toEqual({});
  });

  test('any reason reads back, covers one line and instructs no other tool', async () => {
    const text = 'if 100:\n    x = 200\n';
    const mutants = mutantsOf(text);
    await fc.assert(
      fc.asyncProperty(anyReason, async (reason) => {
        const marked = await mark({ [file]: text }, mutants, [mutants[0]], reason);
        expect(await reasons(marked.files, marked.mutants)).toEqual({ 100: oneLine(reason) });
        expect(marked.files[file].replace(pragma, '')).not.toMatch(/#\s*(?:pragma|noqa|type:)/);
        expect((await reopen(marked.files, marked.mutants, '100')).files[file]).toBe(text);
      }),
      { examples: [['no mutate, no cover'], ['#noqa # type: x # NOQA']] },
    );
  });
});

describe('existing pragmas', () => {
  test.for([
    [`${pragma}: why`, ''],
    [`${pragma} why`, ''],
    [`${pragma}  # why`, ''],
    [`${pragma} -- why  # noqa: E501`, '  # noqa: E501'],
    [`# why ${pragma}`, '  # why'],
    [`${pragma}, no cover - why`, '  # pragma: no cover - why'],
    ['# pragma: no cover, no mutate - why', '  # pragma: no cover'],
    [`${pragma} block, why`, ''],
    [`${pragma} -- why  # NOQA`, '  # NOQA'],
    [`${pragma}: block why  `, '  '],
    [`## why ${pragma}`, '  ## why'],
    [`${pragma},no cover why`, '  # pragma: no cover why'],
    ['# pragma: no cover,no mutate - why', '  # pragma: no cover'],
  ])('%j gives its reason, and can be removed', async ([comment, left]) => {
    const text = `x = 100  ${comment}\ny = 200\n`;
    expect(await reasons({ [file]: text }, mutantsOf(text))).toEqual({ 100: 'why' });
    expect((await reopen({ [file]: text }, mutantsOf(text), '100')).files[file]).toBe(`x = 100${left}\ny = 200\n`);
  });

  test.for([
    [`a = 900\nif 100:  ${pragma} block - why\n  x = 200\nelse:\n  y = 300\n`, ['100', '200'], 'lines 2 to 3'],
    [
      `if 900:\n  a = 800\n  ${pragma} block - why\n\n  @cache\n  def f(): 100\n  y = 200\nz = 300\n`,
      ['100', '200'],
      'lines 5 to 7',
    ],
    [`if 900:\n  ${pragma} block - why\n  y = 100\nz = 300\n`, ['100'], 'line 3'],
    [`${pragma} block - why\ny = 100`, ['100'], 'line 2'],
    [`a = 900\n${pragma} start - why\nx = 100\n${pragma} end\ny = 200\n`, ['100'], 'lines 2 to 4'],
    [`x = [\n  100,  ${pragma} - why\n  200,\n]\n`, ['100'], 'line 2'],
    [`x = 100  ${pragma} - why\ny = 200 # pragma: no cover\nz = 300 #pragma says no mutate\n`, ['100'], 'line 1'],
    [`x = 100  ${pragma} - why\ny = "${pragma} - text" * 200  # no mutate here\n`, ['100'], 'line 1'],
  ] as const)('%j covers %j', async ([text, covered, lines]) => {
    const { reviews, exceptions, problems } = await suppressions({ [file]: text }).judgeSource(file, mutantsOf(text));
    expect([...reviews.keys()].map(({ id }) => id)).toEqual(covered);
    expect({ exceptions, problems }).toMatchObject({
      exceptions: [{ subject: `All mutants excluded on ${lines}` }],
      problems: [],
    });
    expect((await reopen({ [file]: text }, mutantsOf(text), '100')).files[file]).toBe(
      text.replace(/^ *# pragma.*\n| {2}# pragma.*/gm, ''),
    );
  });

  test('a pragma inside a range is listed after it', async () => {
    const text = `${pragma} start - outer\nx = 100  ${pragma} - inner\n${pragma} end\n`;
    const { exceptions } = await suppressions({ [file]: text }).judgeSource(file, mutantsOf(text));
    expect(exceptions.map(({ review }) => review.reason)).toEqual(['outer', 'inner']);
  });

  test('a remark about coverage before the pragma is no part of it', async () => {
    const text = `x = 100  # no cover, but rare ${pragma}\n`;
    expect((await reopen({ [file]: text }, mutantsOf(text), '100')).files[file]).toBe(
      'x = 100  # no cover, but rare\n',
    );
  });

  test.for([
    [`x = 100  ${pragma}\n`, 'gives no reason'],
    [`x = 100  # noqa ${pragma}\n`, 'gives no reason'],
    [`${pragma} - why\nx = 100\n`, 'On a line of its own'],
    [`${pragma} start - why\nx = 100\n`, 'never ends'],
    [`x = 100\n${pragma} end\n`, 'No range is open'],
    [`${pragma} start a\n${pragma} start b\n${pragma} end\nx = 100\n`, 'already open'],
    [`x = 100\n${pragma} block - why\n`, 'does not obey'],
    [`x = 100\n${pragma} block - why`, 'does not obey'],
    [`x = [100,  ${pragma} block - why\n]`, 'does not obey'],
    ['x = 100  #pragma: no mutate - why\n', 'cannot read'],
    ['x = 100  #pragma:no mutate - why\n', 'cannot read'],
    ['x = 100  # pragma no mutate - why\n', 'cannot read'],
    [`x = 100  # NOQA ${pragma}\n`, 'gives no reason'],
  ])('%j is a problem', async ([text, words]) => {
    const { reviews, problems } = await suppressions({ [file]: text }).judgeSource(file, mutantsOf(text));
    expect(reviews.size).toBe(0);
    const [{ at, fixes, ...rest }, ...more] = shown({ [file]: text }, problems);
    expect([rest, ...more]).toEqual([{ message: expect.stringContaining(words), advisory: false }]);
    expect(fixes['Remove the pragma'].split(/\s+/).join('')).toBe(text.replace(at, '').split(/\s+/).join(''));
  });
});
