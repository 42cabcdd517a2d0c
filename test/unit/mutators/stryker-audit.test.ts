import { describe, expect, test, vi } from 'vitest';
import { mayHoldSuppression } from '../../../server/src/mutators/suppressions';
import { mutant, reasons, suppressions, syntax } from './support';
import { audit, excused, file, off, sum } from './stryker-support';

describe('reading what is there', () => {
  test.for([
    [`// ${off}: one,\n  // two: three\n// ${off}X\n`, 'one, two: three'],
    [`// ${off}: one\n//two\n//  three\n`, 'one two three'],
    [`// ${off} -- one\n// apart: two\n`, 'one'],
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
    `x = <p>\n  see ${off}\n  {a + b}\n</p>;`,
    `x = <p>\n  ${off}\n  {a + b}\n</p>;`,
    `x = <p>\n  // see ${off}\n  {a + b}\n</p>;`,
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
