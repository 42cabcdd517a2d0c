import { describe, expect, test } from 'vitest';
import { SourceText } from '../../../server/src/base/source-text';
import { removeComment } from '../../../server/src/mutators/stryker/removal';
import { instrument } from './instrumenter';
import { mark, mutant, reasons, reopen, suppressions } from './support';
import { audit, checkMark, file, off, on, sum } from './stryker-support';

describe('placing a comment', () => {
  test('above the line, with its indent and line end, when that is as narrow', async () => {
    const marked = await checkMark(
      '{\r\n\tx = a + b;\r\n}',
      sum,
      ['a + b'],
      `{\r\n\t// ${off}: why\r\n\tx = a + b;\r\n}`,
    );
    expect(marked).toMatchObject({ mechanism: 'a Stryker comment', collateral: [] });
  });

  test('inline, with a restore, when the line has other mutants of that kind', async () => {
    const text = 'f(a + b, c + d, e + f, g + h);';
    await checkMark(text, sum, ['c + d'], `f(a + b, /* ${off}: why */ c + d, ${on} e + f, g + h);`);
    await checkMark(text, sum, ['g + h'], `f(a + b, c + d, e + f, /* ${off}: why */ g + h);`);
  });

  test('once for neighbours, and above when they are all that the line has', async () => {
    await checkMark(
      'f(a + b, c + d, e + f);',
      sum,
      ['c + d', 'a + b'],
      `f(/* ${off}: why */ a + b, c + d, ${on} e + f);`,
    );
    await checkMark('f(a + b, c + d);', sum, ['c + d', 'a + b'], `// ${off}: why\nf(a + b, c + d);`);
    await checkMark(
      'f(a + b);\nf(c + d);',
      sum,
      ['c + d', 'a + b'],
      `// ${off}: why\nf(a + b);\n// ${off}: why\nf(c + d);`,
    );
  });

  test('a mutant that a partial report lacks is not silenced', async () => {
    const target = mutant({ file, mutator: sum, range: { start: 2, end: 7 } });
    const marked = await mark({ [file]: 'f(a + b, c + d);' }, [target], [target], 'why');
    expect(marked.files[file]).toBe(`f(/* ${off}: why */ a + b, ${on} c + d);`);
  });

  test('the other replacements of the same node are collateral', async () => {
    const { collateral } = await checkMark(
      'f(a > b);',
      'EqualityOperator',
      ['a > b'],
      '// Stryker disable next-line EqualityOperator: why\nf(a > b);',
    );
    expect(collateral.map(({ replacement }) => replacement)).toEqual(['a <= b']);
  });

  test.for([
    '// eslint-disable-next-line',
    '  // @ts-expect-error',
    '/* c8 ignore next */',
    '// prettier-ignore\n// tslint:disable-next-line',
  ])('never between %s and its line', async (theirs) => {
    const marked = await checkMark(`${theirs}\nx = a + b;`, sum, ['a + b'], `// ${off}: why\n${theirs}\nx = a + b;`);
    expect(Object.values(await reasons(marked.files, marked.mutants))).toEqual(['why']);
  });

  test.for(['// Adds them; no eslint-disable needed.', 'y = `\n// @ts-ignore`;', '/* c8 ignore next */ y();'])(
    'below %s',
    async (above) => {
      await checkMark(`${above}\nx = a + b;`, sum, ['a + b'], `${above}\n// ${off}: why\nx = a + b;`);
    },
  );

  test('inline after a comment that opens the line, and after a division', async () => {
    await checkMark('/* c */ x = a + b;', sum, ['a + b'], `/* c */ x = /* ${off}: why */ a + b;`);
    await checkMark(
      'f(-a, 1/-b);',
      'UnaryOperator',
      ['-b'],
      'f(-a, 1/ /* Stryker disable next-line UnaryOperator: why */-b);',
    );
  });

  test('inline on a line that opens with a semicolon, and set apart from a less-than sign', async () => {
    await checkMark('{}\n;[a + b]', sum, ['a + b'], `{}\n;[/* ${off}: why */ a + b]`);
    const unary = '/* Stryker disable next-line UnaryOperator: why */';
    await checkMark('f(-a, 1<-b);', 'UnaryOperator', ['-b'], `f(-a, 1< ${unary}-b);`);
  });

  test('inline where a restore on the line would undo a comment above it', async () => {
    await checkMark(`f(${on} a + b);`, sum, ['a + b'], `f(${on} /* ${off}: why */ a + b);`);
  });

  test('inline where a line separator ends the line for JavaScript alone', async () => {
    await checkMark('x;\u2028y = a + b;', sum, ['a + b'], `x;\u2028y = /* ${off}: why */ a + b;`);
  });

  test('a restore goes before a mutant that an earlier restore keeps active', async () => {
    await checkMark(`f(${on} 1, a + b, c + d);`, sum, ['a + b'], `f(${on} 1, /* ${off}: why */ a + b, ${on} c + d);`);
  });

  test('targets of two mutators get a comment each, even when the report no longer lists them', async () => {
    const { mutants } = await instrument(file, 'f(a + b, -c);');
    const { files } = await mark({ [file]: 'f(a + b, -c);' }, [], mutants, 'why');
    expect(files[file]).toBe(`// ${off}: why\n// Stryker disable next-line UnaryOperator: why\nf(a + b, -c);`);
  });

  test('a restore goes before a later comment of someone else, and is left out when theirs restores', async () => {
    const theirs = '/* Stryker disable next-line all: theirs */';
    await checkMark(`f(a + b, ${theirs} c + d);`, sum, ['a + b'], `f(/* ${off}: why */ a + b, ${on} ${theirs} c + d);`);
    await checkMark(`f(a + b, ${on} c + d);`, sum, ['a + b'], `f(/* ${off}: why */ a + b, ${on} c + d);`);
  });

  test('under a comment with no reason nothing is reopened, and what gains our reason is collateral', async () => {
    const marked = await checkMark(
      `// ${off}\nf(a + b, c + d, e + f);`,
      sum,
      ['c + d'],
      `// ${off}\nf(a + b, /* ${off}: why */ c + d, e + f);`,
    );
    expect(marked.collateral.map(({ original }) => original)).toEqual(['e + f']);
  });

  test('with an empty reason the finding stays open', async () => {
    const above = await checkMark('x = a + b;', sum, ['a + b'], `// ${off}: \nx = a + b;`, '');
    const inline = await checkMark('f(c + d, a + b);', sum, ['a + b'], `f(c + d, /* ${off}: */ a + b);`, ' \n');
    for (const { files, mutants } of [above, inline]) {
      expect(await reasons(files, mutants)).toEqual({});
      expect(await audit(files[file])).toMatchObject([{ message: expect.stringContaining('gives no reason') }]);
    }
  });

  test.for([
    [{ file: 'a.vue' }, 'cannot parse a.vue'],
    [{ range: { start: 1, end: 2 } }, 'cannot parse a.tsx'],
    [{ range: null }, 'could not be found'],
    [{ outdated: true }, 'has changed since the report'],
    [{ file: '../a.tsx' }, 'not a file of this project'],
    [{ file: 'gone.ts' }, 'not a file of this project'],
    [{ mutator: 'All' }, 'cannot name'],
    [{ mutator: 'X: */ evil() /*x' }, 'cannot name'],
    [{ tool: 'pit' }, 'make PIT exclude'],
    [{ tool: 'Infection' }, 'make Infection exclude'],
  ] as const)('is unavailable for %o', async ([fields, words]) => {
    const target = mutant({ file, mutator: sum, range: { start: 0, end: 6 }, ...fields });
    const project = suppressions({ [file]: 'aa + b', 'a.vue': 'aa + b', '../a.tsx': 'aa + b' });
    expect(await project.plan([target], async () => [target], 'why')).toEqual({
      unavailable: expect.stringContaining(words),
    });
  });
});

describe('reopening', () => {
  test.for([
    [`// ${off}: one\n// two\nx = a + b;`, 'x = a + b;'],
    [`y();  // ${off}: why\r\nx = a + b;`, 'y();\r\nx = a + b;'],
    [`function f() { return/* ${off}: why */a + b; }`, 'function f() { return a + b; }'],
    [`function f() { return/* ${off}: why */ a + b; }`, 'function f() { return a + b; }'],
    [`x = [/* ${off}: why */a + b];`, 'x = [a + b];'],
    [`x = /* ${off}: why */a + b;`, 'x = a + b;'],
    [`x = 1 < /* ${off}: why */ a + b;`, 'x = 1 < a + b;'],
    [`x = 1 < /* ${off}: why */a + b;`, 'x = 1 <a + b;'],
    [`y() /* ${off}: why\n */ x = a + b;`, 'y() \n x = a + b;'],
    ['// Stryker disable all: why\nx = a + b;\n// Stryker restore all\ny();', 'x = a + b;\ny();'],
    ['// Stryker disable all: why\nx = a + b;\n// Stryker restore all\n', 'x = a + b;\n'],
    [`// ${off}: why\nx = a + b;\n${on} y();`, `x = a + b;\n${on} y();`],
    [`// ${off}: why\nx = a + b;\n// ${off}: next\ny();`, `x = a + b;\n// ${off}: next\ny();`],
    [
      '// Stryker disable Regex: theirs\ny();\n// Stryker disable all: why\nx = a + b;\n// Stryker restore all\ny();',
      '// Stryker disable Regex: theirs\ny();\nx = a + b;\n// Stryker restore all\ny();',
    ],
    [`/* ${off}: why\n */ x = a + b;`, 'x = a + b;'],
    [`// ${off}: why\nx = a + b;\n${on}`, `x = a + b;\n${on}`],
    [
      `// Stryker disable all: why\nx = a + b; f(/* ${off}: theirs */ c + d,\n// Stryker restore all\ne);`,
      `x = a + b; f(/* ${off}: theirs */ c + d,\ne);`,
    ],
    [`f(/* ${off}: why */ a + b, ${on} c + d);`, 'f(a + b, c + d);'],
    [
      `// Stryker disable ${sum}: why\nx = a + b;\n// Stryker restore Regex\n${on} y();\n// Stryker restore Regex,${sum}\nz();`,
      `x = a + b;\n// Stryker restore Regex\n${on} y();\nz();`,
    ],
    [
      '// Stryker disable all: why\nx = a + b;\n// Stryker restore all\n// Stryker disable all: later\ny();',
      'x = a + b;\n// Stryker disable all: later\ny();',
    ],
  ])('%j', async ([text, expected]) => {
    const { mutants } = await instrument(file, text);
    const { id } = mutants.find(({ original }) => original === 'a + b')!;
    expect((await reopen({ [file]: text }, mutants, id)).files[file]).toBe(expected);
  });

  test.for([
    ['a / /* c */2', 'a /2'],
    ['a / /* c */ 2', 'a / 2'],
    ['a / /* c *//b/', 'a / /b/'],
    ['a < /* c *//b/', 'a < /b/'],
    ['a <(/* c */b)', 'a <(b)'],
    ['/a//* c */.source', '/a/.source'],
    ['/a//* c */*2', '/a/ *2'],
    ['a +/* c */+b', 'a + +b'],
    ['a -/* c */ -b', 'a - -b'],
    ['a; /* c\n */\nb', 'a;\nb'],
  ])('keeps the tokens of %j apart', ([code, expected]) => {
    const comment = { start: code.indexOf('/* c'), end: code.indexOf(' */') + 3 };
    const { start, end, text } = removeComment(new SourceText(code), comment);
    expect(code.slice(0, start) + text + code.slice(end)).toBe(expected);
  });

  test('takes the one comment of two with the same line and reason', async () => {
    const text = `f(/* ${off}: why */ a + b, ${on} c + d, /* ${off}: why */ e + f);`;
    const { mutants } = await instrument(file, text);
    expect((await reopen({ [file]: text }, mutants, mutants[2].id)).files[file]).toBe(
      `f(/* ${off}: why */ a + b, ${on} c + d, e + f);`,
    );
  });

  test('is refused when the comment is no longer as it was', async () => {
    const review = { source: 'tool', reason: 'why', owner: null, runsForReal: null, file, line: 1 } as const;
    const removal = (files: Record<string, string>) => suppressions(files).planRemoval(review, async () => []);
    expect(await removal({ [file]: `// ${off}: why\nx();` })).toHaveProperty('edits');
    expect(await removal({ [file]: `// ${off}: other\nx();` })).toEqual({
      refused: expect.stringContaining('a.tsx:1 no longer holds'),
    });
    expect(await removal({ [file]: `\n// ${off}: why\nx();` })).toHaveProperty('refused');
    expect(await removal({})).toEqual({ refused: expect.stringContaining('a.tsx is gone') });
  });
});
