import { describe, expect, test } from 'vitest';
import type { Mutant } from '../../../server/src/model/finding';
import { reasons, reopen, shown, suppressions } from './support';
import { file, found } from './cargo-support';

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
