import { describe, expect, test } from 'vitest';
import { outcomeOf } from '../../../server/src/runs/step-outcome';
import { failed, numbered, reported, unloaded } from './support';

const report = (kind: string, more, path = 'out/own.xml') => ({
  path,
  trouble: null,
  facts: { kind, failures: [], ...more },
});
const results = (tests, path?) => report('tests', { tests }, path);
const mutated = (path: string, ...statuses) => ({ path, mutants: statuses.map((status) => ({ line: 1, status })) });
const mutation = (...files) => report('mutation', { files });
const coverage = report('coverage', { files: [{ totals: { covered: 1, total: 2, unit: 'lines' } }] });
const passing = results([reported('a')]);
const broken = { path: 'x.xml', facts: null, trouble: 'it is cut' };
const cut = 'x.xml cannot be used: it is cut.';
const note = (name: string, role = 'other', more = {}) => ({ name, role, into: `/tmp/${name}-1`, ...more });
const jest = note('jest', 'runner');
const ofJest = 'out/jest-1/a.xml';

const ending = ({ status = 0, lines = [], written = [], notes = [], ...step }) =>
  outcomeOf({ tool: 'Tool', kinds: [], ...step }, { exitStatus: status, lines }, written, notes);
const check = (_name, given, expected) => {
  const { outcome, message } = ending(given);
  expect(`${outcome}: ${message}`).toBe(expected);
};
const last = (...lines) => ['', 'Its last lines were:', ...lines.map((line) => `  ${line}`)].join('\n');

describe('a mutation step', () => {
  const step = { kinds: ['mutation'], testsFailed: /red/ };
  const narrow = { ...step, narrow: { nothingToMutate: /nothing/ } };
  const one = [mutation(mutated('a', 'killed'))];
  const nothing = 'done: Tool found nothing to mutate there.';
  const twice = mutated('a', 'survived', 'uncovered', 'killed');
  test.each([
    [
      'says that the tests fail anyway',
      { ...step, status: 1, lines: ['a', 'red'] },
      `failed: The tests fail without any mutant, so Tool tested none.${last('a', 'red')}`,
    ],
    [
      'trusts status 0 over the output',
      { ...step, lines: ['red'], written: one },
      'done: The tests miss 0 of 1 mutant.',
    ],
    ['may find nothing, by its report', { ...narrow, written: [mutation()] }, nothing],
    ['may find nothing, by its output', { ...narrow, status: 1, lines: ['nothing'] }, nothing],
    ['counts the mutants of a narrow run', { ...narrow, written: one }, 'done: The tests miss 0 of 1 mutant.'],
    ['needs a report', narrow, 'not-run: It ended with status 0 and wrote no report.'],
    [
      'needs every report to be readable',
      { ...narrow, written: [mutation(), broken] },
      `not-run: It ended with status 0, but a report cannot be used.\n${cut}`,
    ],
    [
      'fails with an empty report, and blames no part',
      { ...narrow, status: 1, written: [mutation()], lines: ['> lint'] },
      `failed: It ended with status 1.${last('> lint')}`,
    ],
    [
      'counts results that are written twice once',
      { ...step, written: [mutation(twice, mutated('b', 'killed')), mutation(twice, mutated('b', 'survived'))] },
      'done: The tests miss 3 of 5 mutants.',
    ],
  ])('%s', check);
});

describe('a step with failures', () => {
  const lines = ['boom'];
  const because = (name) => failed(name, { reason: 'no' });
  const hook = report('tests', { tests: [], failures: ['A hook failed'] });
  test.each([
    [
      'gives three reasons',
      { lines, written: [results([failed('z'), ...['a', 'b', 'c', 'd'].map(because)])] },
      'failed: 5 tests failed: z, a, b and 2 more.\n  a: no\n  b: no\n  c: no',
    ],
    [
      'gives the reason of a file once',
      { lines, written: [results([unloaded('a.ts', 'no')])] },
      'failed: a.ts could not be loaded: no.',
    ],
    [
      'shows the output without a reason',
      { lines, written: [results([failed('a'), reported('b', 'skipped', { reason: 'slow' })])] },
      `failed: 1 test failed: a.${last('boom')}`,
    ],
    ['names each once, and unusable reports', { written: [hook, hook, broken] }, `failed: A hook failed.\n${cut}`],
  ])('%s', check);

  const printing = (output) =>
    ending({ lines: output, written: [hook] })
      .message.split('\n')
      .slice(1)
      .map((line) => line.trim());
  test.each(['--- FAIL: A', '    --- FAIL: A/b', '---- adds stdout ----', '● adds', '  ● adds', '# pkg', 'error: no'])(
    'shows the output from %j, but only at the start of a line',
    (line) => {
      expect(printing([line])).toEqual(['It printed:', line.trim()]);
      expect(printing([`got ${line}`])[0]).toBe('Its last lines were:');
    },
  );

  test('shows fifteen lines, from two before the first failure', () => {
    const [before, after] = [numbered('a', 1, 5), numbered('b', 1, 20)];
    expect(printing([...before, 'error', ...after])).toEqual([
      'It printed:',
      'a4',
      'a5',
      'error',
      ...after.slice(0, 12),
    ]);
    expect(printing(['error', ...after])).toEqual(['It printed:', 'error', ...after.slice(0, 12)]);
    expect(printing(after)).toEqual(['Its last lines were:', ...after.slice(5)]);
  });
});

describe('a step that does not end with status 0', () => {
  const isHarmless = (status) => status !== 1;
  test.each([
    ['has not run without a report', { status: 2, isHarmless }, 'not-run: It ended with status 2 and wrote no report.'],
    [
      'has not run with an unusable report',
      { status: 1, written: [broken] },
      `not-run: It ended with status 1.\n${cut}`,
    ],
    ['passes if the status is harmless', { status: 2, isHarmless, written: [passing] }, 'done: 1 test passed.'],
    ['fails if it is not', { status: 1, isHarmless, written: [passing] }, 'failed: It ended with status 1.'],
    ['fails on a signal', { status: null, isHarmless, written: [passing] }, 'failed: It was ended by a signal.'],
    [
      'cuts long lines',
      { status: 1, written: [passing], lines: ['x'.repeat(301)] },
      `failed: It ended with status 1.${last('x'.repeat(300))}`,
    ],
  ])('%s', check);

  const message = (given) => ending({ status: 1, written: [passing], ...given }).message;
  test.each([
    '',
    '  ',
    '    at f (a.js:12)',
    '    at a.js:12',
    '    at f (a.js:12) {',
    '[ERROR]',
    '[ERROR] Re-run Maven',
    '[ERROR] [Help 1] http',
    '=== RUN A',
    '--- PASS: A',
    '    --- PASS: A/b',
    'test adds ... ok',
  ])('hides the line %j', (line) => {
    expect(message({ lines: [line] })).toBe('It ended with status 1.');
  });
  test.each([
    'failed at a.js:12',
    '  at a.js:12 it failed',
    'got [ERROR]',
    '[ERROR] boom',
    'a === b',
    'got --- PASS',
    'got test a ... ok',
    'test a ... ok?',
  ])('shows the line %j', (line) => {
    expect(message({ lines: [line] })).toBe(`It ended with status 1.${last(line)}`);
  });

  const checkBlame = (given, part) =>
    expect(message(given).split('\n')[0]).toBe(`${part === null ? 'It' : `${part}: the command`} ended with status 1.`);
  const [build, linter, pretest] = ['The build failed', 'A linter failed', 'The `pretest` script failed'];
  const threshold = "The project's own coverage threshold was missed";
  test.each([
    ['Coverage for lines (5%) does not meet global threshold', threshold],
    ['Jest: "global" coverage threshold for lines (80%) not met', threshold],
    ['Required test coverage of 80% not reached', threshold],
    ['Failed to execute goal org.apache:maven-checkstyle-plugin', linter],
    ['error: could not compile `a`', build],
    ['got error: could not compile', null],
    ['a.ts(1,2): error TS2322: no', build],
    ['The forked VM terminated', 'The tests crashed'],
    ['> app@1 lint', linter],
    ['> build', build],
    ['> lint\n> build\n> app@1 pretest\nboom', pretest],
    ['> pretest', pretest],
    ['got > app@1 lint', null],
    ['got > lint', null],
    ['> app@1 lint more', null],
    ['> lint and more', null],
  ])('with the output %j blames: %s', (output, part) => checkBlame({ lines: ['start', ...output.split('\n')] }, part));

  const failing = (name, role?, more = {}) => note(name, role, { status: 1, ...more });
  const endedAt = (...times) => times.map((at) => failing(`lint${at}`, 'linter', { endedAt: at }));
  test.each([
    ['a runner', [failing('jest', 'runner')], 'jest failed outside its tests'],
    ['what ended first', endedAt(2, 1, 3), 'A linter failed (lint1)'],
    ['what has no time', endedAt(2, undefined), 'A linter failed (lintundefined)'],
    ['nothing that passed or still runs', [jest, note('eslint', 'linter', { status: 0 })], null],
    ['no package manager', [failing('npm-run-all2'), failing('pnpm'), failing('vite')], build],
    ['a tool whose name only ends like one', [failing('lint-npm', 'linter')], 'A linter failed (lint-npm)'],
    ['no build for a plugin', [failing('not-vite')], null],
    ['the script of a tool', [failing('node', 'other', { script: 'format' })], linter],
  ])('blames %s', (_name, notes, part) => checkBlame({ notes }, part));
});

describe('a step that ends with status 0', () => {
  const observed = { kinds: ['tests'], observation: { reports: true } };
  const own = { own: {}, kinds: ['tests', 'coverage'] };
  const wroteNo = 'not-run: It ended with status 0 and wrote no report';
  const remedy = ' Name one in an unusual place under `artifacts` in unproven.toml.';
  const silent = 'not-run: It passed, but jest ended before it had reported its tests.';
  const one = 'done: 1 test passed.';
  test.each([
    [
      'may hide its tests behind a task runner',
      { onlyDelegates: true, notes: [note('nx')] },
      'done: It passed without showing its tests, so each package runs by itself.',
    ],
    ['may show its tests through a task runner', { onlyDelegates: true, written: [passing] }, one],
    [
      'needs a report once a task runner starts a runner',
      { onlyDelegates: true, notes: [note('nx'), jest] },
      `${wroteNo}.`,
    ],
    [
      'needs a runner that can be observed',
      { ...observed, notes: [note('nx')], lines: ['hi'] },
      `not-run: It passed, but started no test runner that Unproven can observe. Have it write a JUnit report, or name another command under [run] in unproven.toml.${last('hi')}`,
    ],
    ['needs no runner with a report', { ...observed, written: [passing] }, one],
    ['needs a report from its runner', { ...observed, notes: [jest] }, `${wroteNo}.`],
    ['needs a report when unobserved', { kinds: ['tests'] }, `${wroteNo}.`],
    ['says where to name a report', { ...observed, ...own }, `${wroteNo}.${remedy}`],
    ['names the missing kinds', { ...own, written: [mutation()] }, `${wroteNo} of test results or coverage.${remedy}`],
    [
      'takes no empty entry for a report',
      { ...observed, notes: [jest], written: [{ ...broken, trouble: null }, passing] },
      silent,
    ],
    [
      'takes no coverage for the tests of a runner',
      { ...observed, notes: [jest], written: [passing, { ...coverage, path: ofJest }] },
      silent,
    ],
    ['ignores silent runners unless they must report', { notes: [jest], written: [passing] }, one],
    [
      'counts a test that it and an observer report once',
      {
        ...observed,
        notes: [note('nx'), jest],
        written: [
          results([reported('a'), reported('a')], ofJest),
          results([reported('a'), reported('b'), reported('a', 'skipped')]),
        ],
      },
      'done: 3 tests passed, 1 skipped.',
    ],
    ['says that no test ran', { written: [results([])] }, 'done: No test ran.'],
    ['gives the coverage', { ...own, written: [passing, coverage] }, `${one} Coverage is 50% (1/2 lines).`],
    ['gives no figure for several reports', { written: [coverage, coverage] }, 'done: Coverage is measured.'],
    [
      'passes without coverage that we added',
      { kinds: ['coverage'], written: [passing] },
      `${one} No coverage was measured.`,
    ],
    ['may have nothing to tell', { written: [mutation()] }, 'done: Done.'],
  ])('%s', check);
});

test.each([
  [{ written: [passing] }, 'done', null],
  [{ status: 1, lines: ['secret'], written: [passing] }, 'failed', 'It ended with status 1.'],
  [{ written: [results([failed('secret')])] }, 'failed', 'A test or the build failed.'],
])('the stamp holds nothing that a tool printed (%#)', (given, outcome, failure) => {
  expect(ending(given).stamped).toEqual({ outcome, failure });
});
