import { describe, expect, test, vi } from 'vitest';
import { mayHoldSuppression } from '../../../server/src/tools/suppressions';
import { instrument } from './instrumenter';
import { mark, mutant, reasons, reopen, shown, suppressions, syntax } from './support';

const file = 'a.tsx';

/** Marks the mutants whose code is given, and expects this text. */
async function checkMark(text: string, mutator: string, originals: string[], expected: string, reason = 'why') {
  const { mutants } = await instrument(file, text);
  const targets = originals.map((code) => mutants.find((one) => one.mutator === mutator && one.original === code)!);
  const marked = await mark({ [file]: text }, mutants, targets, reason);
  expect(marked.files[file]).toBe(expected);
  return { ...marked, targets };
}

async function audit(text: string) {
  return shown({ [file]: text }, (await suppressions({ [file]: text }).judgeSource(file, [])).problems);
}

/** The code of each reviewed mutant, with its reason. */
async function excused(text: string) {
  const { mutants } = await instrument(file, text);
  const found = await reasons({ [file]: text }, mutants);
  return Object.fromEntries(mutants.filter(({ id }) => id in found).map(({ id, original }) => [original, found[id]]));
}

const off = 'Stryker disable next-line ArithmeticOperator';
const on = '/* Stryker restore next-line ArithmeticOperator */';
const sum = 'ArithmeticOperator';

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

describe('reading what is there', () => {
  test.for([
    [`// ${off}: one,\n  // two: three\n// ${off}X\n`, 'one, two: three'],
    [`// ${off}: one\n\n// apart\n`, 'one'],
    [`// ${off}: one\n//\n// apart\n`, 'one'],
    [`// ${off}: one\n/// <reference path="x" />\n`, 'one'],
    [`// ${off}:\n// below\n`, 'below'],
    [`y(); // ${off}: one\n// apart\n`, 'one'],
    [`/* ${off}: one\n ** two * three */ `, 'one two * three'],
    [`//${off} -- dashes\n`, 'dashes'],
    [`// ${off} (brackets)\n`, '(brackets)'],
    ['// Stryker disable next-line StringLiteral, arithmeticoperator: listed\n', 'listed'],
    [`// ${off}: first\n// Stryker disable next-line ALL: last\n`, 'last'],
    ['// Stryker disable all: range\ny();\n', 'range'],
    [`// ${off}\n// Adds them.\n`, undefined],
    [`// ${off};x: y\n`, undefined],
    [`// ${off}: \n// below\n`, undefined],
    [`// ${off}: why\ny();\n`, undefined],
    [`// see ${off}: why\n`, undefined],
    ['// Stryker disable all: range\n// Stryker restore ArithmeticOperator: over\n', undefined],
  ])('%j gives the reason %j', async ([comment, reason]) => {
    expect((await excused(`${comment}x = a + b;`))['a + b']).toBe(reason);
  });

  test('a comment before a parenthesis counts from the line of what is inside', async () => {
    expect(await excused(`x = /* ${off}: why */ (( // c\n a + b));`)).toEqual({ 'a + b': 'why' });
  });

  test('only undetected mutants of Stryker are reviewed, and each comment is an exception', async () => {
    const text = `\n  // ${off},Regex: why\nx = a + b;\n// Stryker disable all: rest\ny();\n// Stryker restore all\n// Stryker disable Nothing: no\nz();`;
    const range = { start: text.indexOf('a + b'), end: text.indexOf(';') };
    const statuses = ['survived', 'uncovered', 'ignored', 'killed', 'timeout', 'invalid', 'pending'] as const;
    const mutants = [
      ...statuses.map((status) => mutant({ file, mutator: sum, range, status })),
      mutant({ file, mutator: sum, range, tool: 'other' }),
    ];
    const { reviews, exceptions } = await suppressions({ [file]: text }).judgeSource(file, mutants);
    expect([...reviews.keys()]).toEqual(mutants.slice(0, 3));
    const review = { source: 'tool', reason: 'why', owner: null, runsForReal: null, file, line: 2, column: 3 };
    expect(exceptions).toEqual([
      { subject: 'ArithmeticOperator, Regex mutants excluded on line 3', review },
      { subject: 'All mutants excluded from line 5', review: { ...review, reason: 'rest', line: 4, column: 1 } },
    ]);
  });

  test('a comment inside `as` counts only where the report shows that Stryker goes there', async () => {
    const text = `x = [/* ${off}: why */ a + b] as T;`;
    expect(await audit(text)).toMatchObject([{ message: expect.stringContaining('never sees') }]);
    const inside = mutant({ file, mutator: sum, range: { start: text.indexOf('a + b'), end: text.indexOf(']') } });
    expect(await reasons({ [file]: text }, [inside])).toEqual({ [inside.id]: 'why' });
  });

  test('a file with no suppression is not parsed', async () => {
    const parse = vi.spyOn(syntax, 'withTree');
    const files = {
      'a.ts': 'a + b // Stryker',
      'a.rs': 'fn f() {}',
      'a.py': 'a + b',
      'a.md': `// ${off} no mutate mutants::skip`,
    };
    for (const [name, text] of Object.entries(files)) {
      expect(mayHoldSuppression(name, text)).toBe(false);
      await suppressions(files).judgeSource(name, []);
    }
    expect(await suppressions(files).judgeSource('gone.ts', [])).toEqual({
      reviews: new Map(),
      exceptions: [],
      problems: [],
    });
    expect(parse).not.toHaveBeenCalled();
    parse.mockRestore();
    expect(['a.js', 'a.mts', 'a.cjs', 'a.jsx', 'a.json'].map((name) => mayHoldSuppression(name, off))).toEqual([
      true,
      true,
      true,
      true,
      false,
    ]);
  });
});

describe('the audit', () => {
  const problem = (words: string, fixes: Record<string, string>, advisory = false) => ({
    at: expect.stringMatching(/^\/[/*][^\n]*$/),
    message: expect.stringContaining(words),
    advisory,
    fixes,
  });
  const remove = 'Remove the comment';
  const move = (line: number) => `Move it to where it takes effect, on line ${line}`;

  test.for([
    `// ${off}: why\nx = a + b;`,
    '// Stryker disable Regex,ArithmeticOperator: why\nx = a + b;\n// Stryker restore Regex\n// Stryker restore all\ny();',
    'function f() {\n  // Stryker disable all: why\n  x = a + b;\n  // Stryker restore all\n}\n',
    `s = '// ${off}';\nt = \`\n// ${off}\n\`; u = a + b;`,
    `/*\nHow to use it:\n// ${off}\n*/\nx = a + b; // Stryker disables nothing`,
    `x = <p>\n  see ${off}\n</p>;`,
  ])('has nothing against %j', async (text) => {
    expect(await audit(text)).toEqual([]);
  });

  test('no reason', async () => {
    expect(await audit(`// ${off}\nx = a + b;`)).toEqual([problem('gives no reason', { [remove]: 'x = a + b;' })]);
    expect(await audit(`// ${off}: \n// why\nx = a + b;`)).toEqual([
      problem('Only space follows the colon', { [remove]: 'x = a + b;' }),
    ]);
  });

  test('a comment that leads no node is moved to one', async () => {
    expect(await audit(`if (x) {\n  // ${off}: why\n} else if (a + b) {}`)).toEqual([
      problem('so it disables nothing', {
        [move(3)]: `if (x) {\n} else if (/* ${off}: why */ a + b) {}`,
        [remove]: 'if (x) {\n} else if (a + b) {}',
      }),
    ]);
    expect(await audit(`x\n  // ${off}: why\n  .y();\nz = a + b;`)).toEqual([
      problem('never sees', { [remove]: 'x\n  .y();\nz = a + b;' }),
    ]);
    expect(await audit(`x = a + b;\n// ${off}: why\n`)).toEqual([problem('never sees', { [remove]: 'x = a + b;\n' })]);
  });

  test('a restore that is last in its block', async () => {
    expect(await audit('{\n  // Stryker disable all: why\n  x();\n  // Stryker restore all\n}\n  y();')).toEqual([
      problem('stay disabled', {
        [move(6)]: '{\n  // Stryker disable all: why\n  x();\n}\n  // Stryker restore all\n  y();',
      }),
    ]);
  });

  test('a range that is never restored, or only in part', async () => {
    expect(await audit('// Stryker disable Regex: why\nx();')).toEqual([
      problem('End it with "// Stryker restore Regex"', {
        'Disable only the next line': '// Stryker disable next-line Regex: why\nx();',
        [remove]: 'x();',
      }),
    ]);
    for (const rest of ['restore Regex', 'restore next-line all', 'disable next-line all: more']) {
      expect(
        await audit(`// Stryker restore all\n// Stryker disable all: why\nx();\n// Stryker ${rest}\ny(1 + 2);`),
      ).toMatchObject([{ at: '// Stryker disable all: why', message: expect.stringContaining('never restored') }]);
    }
  });

  test('a name that is no mutator', async () => {
    expect(await audit('// Stryker disable next-line Regex, disabl: x\ny();')).toMatchObject([
      { message: expect.stringContaining('"disabl"') },
    ]);
    expect(await audit('// Stryker disable next-line Regx: why\nx = /a/;')).toEqual([
      problem('no mutator called "Regx"', {
        'Change it to Regex': '// Stryker disable next-line Regex: why\nx = /a/;',
        [remove]: 'x = /a/;',
      }),
    ]);
    expect(await audit('// Stryker disable next-line all of it\nx();')).toEqual([
      problem('"all of it"', {
        'Put a colon after all': '// Stryker disable next-line all: of it\nx();',
        [remove]: 'x();',
      }),
    ]);
    expect(await audit('// Stryker disable next-line it\nx();')).toEqual([problem('"it"', { [remove]: 'x();' })]);
    expect(await audit('// Stryker disable next-line: why\nx();')).toEqual([
      problem('names no mutator', { [remove]: 'x();' }),
    ]);
    expect(await audit('// Stryker disable , : why\nx();')).toEqual([
      problem('names no mutator', { [remove]: 'x();' }),
    ]);
  });

  test('a mutator that only the report knows is known', async () => {
    const text = '// Stryker disable next-line Novel: why\nx();';
    const novel = mutant({ file, mutator: 'Novel', range: { start: text.indexOf('x()'), end: text.length } });
    expect(await suppressions({ [file]: text }).judgeSource(file, [novel])).toMatchObject({
      problems: [],
      exceptions: [{}],
    });
  });

  test('a line with no such mutant only warns', async () => {
    const signature = 'function f(\n  a,\n) { x(); }';
    expect(await audit(`// Stryker disable next-line BlockStatement,Regex: why\n${signature}`)).toEqual([
      problem('No BlockStatement or Regex mutant starts on line 2', { [remove]: signature }, true),
    ]);
    expect(await audit('// Stryker disable next-line all: why\nlet x;')).toEqual([
      problem('No mutant starts', { [remove]: 'let x;' }, true),
    ]);
  });

  test.for([
    [`/** ${off}: why */`, `/* ${off}: why */`],
    [`//  ${off}: why`, `// ${off}: why`],
    ['// stryker-Disable-next-line all: why', '// Stryker disable next-line all: why'],
    ['// Stryker: restore all', '// Stryker restore all'],
  ])('%s is respelt', async ([wrong, right]) => {
    expect(await audit(`${wrong}\nx = a + b;`)).toEqual([
      problem('cannot read', { 'Spell it as Stryker expects': `${right}\nx = a + b;`, [remove]: 'x = a + b;' }),
    ]);
  });

  test('a comment that respelling would not help is only removed', async () => {
    expect(await audit('// Stryker disable\nx();')).toEqual([problem('cannot read', { [remove]: 'x();' })]);
    expect(await audit('// stryker disable this\nx();')).toEqual([problem('cannot read', { [remove]: 'x();' })]);
  });

  test('text in JSX or a template', async () => {
    expect(await audit(`x = <p>\n  // ${off}: why\n  {a + b}\n</p>;`)).toEqual([
      problem('not a comment', { [move(3)]: `x = <p>\n  {/* ${off}: why */ a + b}\n</p>;` }),
    ]);
    expect(await audit(`x = <p>\n  // ${off}: why\n</p>;`)).toEqual([
      problem('not a comment', { 'Remove the text': 'x = <p>\n</p>;' }),
    ]);
    expect(await audit(`x = \`\n// ${off}: why\n\${a + b}\`;`)).toEqual([
      problem('not a comment', { [move(3)]: `x = \`\n\${/* ${off}: why */ a + b}\`;` }),
    ]);
    expect(await audit(`x = <p>\n  {/* ${off}: why */}\n  {a + b}\n</p>;`)).toMatchObject([
      { message: expect.stringContaining('never sees') },
    ]);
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
    [`y() /* ${off}: why\n */ x = a + b;`, 'y() \n x = a + b;'],
    ['// Stryker disable all: why\nx = a + b;\n// Stryker restore all\ny();', 'x = a + b;\ny();'],
    ['// Stryker disable all: why\nx = a + b;\n// Stryker restore all\n', 'x = a + b;\n'],
    [`// ${off}: why\nx = a + b;\n${on} y();`, `x = a + b;\n${on} y();`],
    [`// ${off}: why\nx = a + b;\n// ${off}: next\ny();`, `x = a + b;\n// ${off}: next\ny();`],
    [
      '// Stryker disable Regex: theirs\ny();\n// Stryker disable all: why\nx = a + b;\n// Stryker restore all\ny();',
      '// Stryker disable Regex: theirs\ny();\nx = a + b;\n// Stryker restore all\ny();',
    ],
  ])('%j', async ([text, expected]) => {
    const { mutants } = await instrument(file, text);
    const { id } = mutants.find(({ original }) => original === 'a + b')!;
    expect((await reopen({ [file]: text }, mutants, id)).files[file]).toBe(expected);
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
