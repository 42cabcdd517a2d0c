import { describe, expect, it } from 'vitest';
import {
  figureOf,
  formatFigure,
  formatPercent,
  mutationOf,
  shortfall,
} from '../../../server/src/analysis/gate/figures';
import { mutationReach } from '../../../server/src/analysis/gate/mutation-reach';
import { productFigures } from '../../../server/src/analysis/gate/product-figures';
import { file, measured, mutated, tally, totals, verdictOn } from './made-evidence';

it.each([
  [['statements', 'statements'], '50% (2/4 statements)'],
  [['lines', 'statements'], '50% (2/4 lines and statements)'],
  [['lines', 'statements', 'lines'], '50% (3/6 lines and statements)'],
])('coverage in %j adds up to %s', (units, text) => {
  expect(formatFigure(figureOf(units.map((unit) => totals(1, 2, unit))))).toBe(text);
});

it('a timeout counts as detected, and a reviewed mutant leaves the score', () => {
  const counts = { killed: 1, timeout: 2, survived: 4, uncovered: 8, reviewed: 16 };
  expect(mutationOf([tally(counts), tally({ killed: 32 })])).toEqual({
    ...counts,
    killed: 33,
    reached: 35,
    total: 47,
    unit: 'mutants',
  });
});

it.each([
  [2, 3, undefined, '66.67%'],
  [0, 0, undefined, '100%'],
  [99_999, 100_000, undefined, '99.99%'],
  [99_999, 100_000, 80, '99.99%'],
  [79_999, 100_000, 80, '79.99%'],
  [2, 3, 66.67, '66.66%'],
  [2, 3, 60, '66.67%'],
  [29, 10_000, 0.29, '0.29%'],
])('%i of %i, beside a floor of %s, is written %s', (reached, total, floor, text) => {
  expect(formatPercent({ reached, total }, floor)).toBe(text);
});

it.each([
  [5, 8, 85, 2],
  [8, 8, 50, 0],
  [161, 250, 64.4, 0],
  [160, 250, 64.4, 1],
])('%i of %i is short of %d percent by %i', (reached, total, percent, missing) => {
  expect(shortfall({ reached, total, unit: 'lines' }, percent)).toBe(missing);
});

describe('the reach of a mutation score', () => {
  it.each(['killed', 'timeout', 'survived', 'uncovered', 'reviewed'])('takes in a file with a mutant %s', (status) => {
    const files = [mutated('a.ts', {}, { [status]: 1 }), mutated('invalid.ts', {}), file('b.ts')];
    expect(mutationReach(files, 3)).toEqual({ sourceFiles: 3, scoredFiles: 1, narrowFiles: 0, unrun: 0 });
  });

  it('tells the files that only narrow runs have tested, and the mutants that they left out', () => {
    const narrow = (over: string[], unrun: number) => ({ killed: 1, narrow: { over, unrun } });
    const files = [
      mutated('alone.ts', narrow([], 1), narrow([], 2)),
      mutated('added.ts', narrow(['full.json'], 4)),
      mutated('mixed.ts', narrow([], 0), { killed: 1 }),
    ];
    expect(mutationReach(files, 2)).toEqual({ sourceFiles: 3, scoredFiles: 3, narrowFiles: 1, unrun: 7 });
  });
});

describe('the figure of product code', () => {
  const withTests = (reported, product) => file('lib.rs', { withTests: { reported, product } });
  const tests = withTests(totals(3, 4, 'statements'), totals(0, 0, 'statements'));

  it.each([
    ['nothing is measured', [file('a.py')], null],
    ['no test code is', [measured('a.py', 1, 2)], null],
    ['the tests have no lines', [measured('a.py', 1, 2), withTests(totals(0, 0), totals(0, 0))], null],
    ['no test ran', [withTests(totals(1, 4), totals(1, 2))], ['25% (1/4 lines)', '50% (1/2 lines)']],
    ['all is test code', [tests], ['75% (3/4 statements)', '100% (0/0 statements)']],
    [
      'the tests have another unit',
      [measured('a.ts', 1, 2), file('b.ts'), tests],
      ['66.67% (4/6 lines and statements)', '50% (1/2 lines)'],
    ],
    [
      'only what is covered differs',
      [withTests(totals(3, 4, 'statements'), totals(2, 4))],
      ['75% (3/4 statements)', '50% (2/4 lines)'],
    ],
  ])('when %s', (_, files, expected) => {
    const figures = productFigures(files);
    expect(figures && [formatFigure(figures.reported), formatFigure(figures.product)]).toEqual(expected);
  });
});

describe('packages', () => {
  const project = (...names: string[]) =>
    Object.fromEntries(names.flatMap((name) => [name, `${name.split('/')[0]}/package.json`]).map((name) => [name, '']));

  it('are listed when a report mentions them or they hold source', async () => {
    const files = [file('e2e/a.test.ts'), measured('shell/a.sh', 1, 2), mutated('web/a.ts', { killed: 1 })];
    const contents = {
      ...project('web/a.ts', 'web/b.vue', 'web/a.test.ts', 'api/a.ts', 'e2e/a.test.ts', 'shell/a.sh'),
      ...project('docs/a.md', 'harness/a.ts'),
      'unproven.toml': 'exclude = ["harness"]',
    };
    expect((await verdictOn({ files }, contents)).packages).toMatchObject([
      { folder: 'api', files: [], hasSource: true, sourceFiles: 1, coverage: null, mutation: null },
      { folder: 'e2e', files: [files[0]], hasSource: false, sourceFiles: 0 },
      { folder: 'shell', hasSource: true, sourceFiles: 0, coverage: { reached: 1, total: 2 } },
      { folder: 'web', hasSource: true, sourceFiles: 2, mutation: { killed: 1 } },
    ]);
  });

  it.each([
    [null, []],
    [new Set(['ran/a.test.ts']), ['idle']],
  ])('lack test results when they have tests and only others have results: %o', async (filesWithResults, lacking) => {
    const sources = ['ran', 'idle', 'untested'].map((folder) => `${folder}/a.ts`);
    const contents = project(...sources, 'ran/a.test.ts', 'idle/a.test.ts', 'untested/test/notes.md');
    const { packages } = await verdictOn({ filesWithResults }, contents);
    expect(packages.filter((one) => one.lacksTestResults).map(({ folder }) => folder)).toEqual(lacking);
  });
});
