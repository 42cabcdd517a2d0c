import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { judged } from '../../support/cli';
import { scratchFixture } from '../../support/scratch';

function total(coverage) {
  const add = (key) => coverage.reduce((sum, file) => sum + file[key], 0);
  return `${add('covered')}/${add('total')} ${[...new Set(coverage.map(({ unit }) => unit))].join()}`;
}

function expectAllPlaced(result) {
  expect(result.findings.filter(({ kind, file, outdated }) => kind !== 'run' && (file === null || outdated))).toEqual(
    [],
  );
  expect(result.artifacts.filter(({ status, unmatched }) => status !== 'ok' || unmatched.length > 0)).toEqual([]);
  expect(new Set(result.findings.map(({ id }) => id)).size).toBe(result.findings.length);
}

describe("the sample projects give their tools' own figures", () => {
  it('shop', async () => {
    const result = await judged(scratchFixture('shop'));
    expect(result.mutation).toMatchObject({ detected: 79, survived: 30, uncovered: 15, score: 63.71 });
    expect([result.of('survivor').length, result.of('uncovered-mutant').length]).toEqual([30, 15]);
    expect(total(result.coverage)).toBe('40/47 lines');
    expect(result.places('uncovered')).toEqual([
      'src/cart.ts:11',
      ...['8', '12', '18', '36-37', '39'].map((line) => `src/shipping.ts:${line}`),
    ]);
    expect(result.places('skip')).toEqual([
      ...[24, 27].map((line) => `test/cart.test.ts:${line}`),
      ...[20, 20].map((line) => `test/discount.test.ts:${line}`),
      ...[14, 18, 23].map((line) => `test/shipping.test.ts:${line}`),
    ]);
    expect(result.of('skip')[1].skip).toEqual({
      test: 'test/cart.test.ts::cart > caps a line at twenty',
      component: null,
      skippedIn: ['reports/junit.xml'],
      ranIn: [],
      reason: null,
    });
    expect(result.of('survivor')[1]).toMatchObject({
      id: 'e2a252c13999939b',
      line: 10,
      column: 7,
      endColumn: 25,
      mutant: {
        tool: 'stryker',
        mutator: 'EqualityOperator',
        original: 'item.quantity <= 0',
        replacement: 'item.quantity < 0',
      },
    });
    expectAllPlaced(result);
    expect(result.status).toBe(1);
  });

  it.each(['reports/mutation/mutation.html', 'reports/stryker-incremental.json'])(
    'shop from %s alone',
    async (report) => {
      const folder = scratchFixture('shop');
      const all = await judged(folder);
      expect((await judged(folder, '--artifact', report)).of('survivor')).toEqual(all.of('survivor'));
    },
  );

  it('go-queue', async () => {
    const folder = scratchFixture('go-queue');
    const plain = await judged(folder, '--artifact', 'coverage.out');
    expect(total(plain.coverage)).toBe('17/36 statements');
    expect(plain.coverage).toContainEqual({ file: 'disk/store.go', covered: 8, total: 14, unit: 'statements' });
    expect(plain.coverage).toContainEqual({ file: 'memory/store.go', covered: 9, total: 15, unit: 'statements' });
    expect(total((await judged(folder, '--artifact', 'coverage-all.out')).coverage)).toBe('23/36 statements');
    const result = await judged(folder);
    expect(total(result.coverage)).toBe('23/36 statements');
    expect(result.of('skip')).toHaveLength(11);
    expectAllPlaced(result);
  });

  it('py-meter', async () => {
    const result = await judged(scratchFixture('py-meter'));
    expect(total(result.coverage)).toBe('21/31 statements');
    expect(result.of('skip')).toHaveLength(15);
    expect(result.of('skip').filter(({ skip }) => skip.test.includes('test_rounding'))).toEqual([]);
    expectAllPlaced(result);
  });

  it('rust-vault', async () => {
    const folder = scratchFixture('rust-vault');
    const result = await judged(folder);
    expect(total(result.coverage)).toBe('33/54 lines');
    expect(result.of('uncovered').reduce((sum, { line, endLine }) => sum + endLine - line + 1, 0)).toBe(52 - 33);
    expect(result.of('skip')).toHaveLength(6);
    expectAllPlaced(result);
    expect(total((await judged(folder, '--artifact', 'lcov.info')).coverage)).toBe('33/54 lines');
  });

  it("js-router, with jest's one run in four coverage formats and two test formats", async () => {
    const folder = scratchFixture('js-router');
    for (const other of ['node-results', 'test', 'spec']) rmSync(join(folder, other), { recursive: true });
    const result = await judged(folder);
    expect(total(result.coverage)).toBe('20/26 lines');
    expect(result.coverage.filter(({ merged }) => merged)).toEqual([]);
    expect(result.of('skip')).toHaveLength(9);
    expect(result.tests).toEqual({ passed: 3, failed: 0, skipped: 9 });
    const fromLcov = await judged(folder, '--artifact', 'coverage/lcov.info');
    expect(result.places('uncovered')).toEqual(fromLcov.places('uncovered'));
    expect(result.places('partial-branch')).toEqual(fromLcov.places('partial-branch'));
    expectAllPlaced(result);
  });

  it('playwright, once for each test however many projects and formats name it', async () => {
    const result = await judged(scratchFixture('playwright'), '--artifact', 'junit.xml', '--artifact', 'results.json');
    expect(result.places('skip')).toEqual(['e2e/login.spec.js:4', 'e2e/login.spec.js:6']);
    expect(result.of('skip')[0].skip.reason).toBe('no identity provider');
    expectAllPlaced(result);
  });

  it('go-edge', async () => {
    const result = await judged(scratchFixture('go-edge'));
    expect(total(result.coverage)).toBe('1/2 statements');
    expect(result.of('run').map(({ message }) => message)).toEqual([expect.stringContaining('x/bad')]);
    expect(result.status).toBe(1);
  });

  it.each([
    ['rust-tariff', 'cargo-mutants', /^src\/.*\.rs$/],
    ['go-stock', 'gremlins', /^shelf\/.*\.go$/],
    ['py-fines', 'mutmut', /^src\/fines\/.*\.py$/],
    ['java-tolls', 'pit', /^src\/main\/java\/.*\.java$/],
    ['js-parcel', 'stryker', /^src\/.*\.js$/],
  ])('%s has its survivors in its own source', async (name, tool, source) => {
    const result = await judged(scratchFixture(name));
    expect(result.of('survivor').length).toBeGreaterThan(0);
    for (const survivor of result.of('survivor'))
      expect(survivor).toMatchObject({ file: expect.stringMatching(source), mutant: { tool } });
    expectAllPlaced(result);
  });
});
