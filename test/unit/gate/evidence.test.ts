// Reports that say less, or more, than they seem to. The inputs are made by hand, after what the tools write.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { commitAll, git, judged, unproven } from '../../support/cli';
import { junit, lcov, lines, stryker } from '../../support/made-reports';
import { scratch, setAge, write } from '../../support/scratch';

const fee = { 'src/fee.js': lines(2) };
const covered = { ...fee, 'coverage/lcov.info': lcov({ 'src/fee.js': [1, 1] }) };

test.each(['.nx/cache/4417/outputs', '.turbo/cache', '.wireit/test/cache/1/output'])(
  'an old report in %s does not cover for the new one',
  async (cache) => {
    const reports = {
      'coverage/lcov.info': lcov({ 'src/fee.js': [1, 0] }),
      [`${cache}/coverage/lcov.info`]: lcov({ 'src/fee.js': [1, 1] }),
    };
    expect((await judged(scratch({ ...fee, ...reports }))).places('uncovered')).toEqual(['src/fee.js:2']);
  },
);

test('a report of a run that could not be read goes with the next good run', async () => {
  const script =
    "require('fs').mkdirSync('coverage', { recursive: true }); require('fs').writeFileSync('coverage/lcov.info', process.env.REPORT);";
  const folder = scratch({ ...fee, 'write.cjs': script });
  for (const [report, status] of [
    ['SF:', 2],
    [covered['coverage/lcov.info'], 0],
  ]) {
    vi.stubEnv('REPORT', report);
    await unproven(folder, 'run', '--', 'node', 'write.cjs');
    expect((await judged(folder)).status).toBe(status);
  }
  vi.unstubAllEnvs();
});

describe('a result that no test produced', () => {
  const source = Array.from({ length: 12 }, (_, at) => `export const over${at} = (a, b) => a > b;\n`).join('');
  const report = (statuses: string[], more = {}, extra = {}) => {
    const mutants = statuses.map((status, at) => ['a > b', 'a >= b', status, at]);
    const json = JSON.parse(stryker({ 'src/limit.js': [source, ...mutants] }, extra));
    for (const mutant of json.files['src/limit.js'].mutants) Object.assign(mutant, more[mutant.status]);
    return { 'src/limit.js': source, 'reports/mutation/mutation.json': JSON.stringify(json) };
  };
  const unmet = { Survived: { testsCompleted: 0 } };

  test('survivors for which no test was completed are unreached, and a run of nothing else cannot be judged', async () => {
    const some = await judged(scratch(report(['Killed', 'Survived'], unmet)));
    expect([some.status, some.places('survivor'), some.places('uncovered-mutant')]).toEqual([
      1,
      [],
      ['src/limit.js:2'],
    ]);
    const folder = scratch(report(['Survived', 'Survived'], unmet));
    expect(await judged(folder)).toMatchObject({ status: 2, errors: [expect.stringContaining('no test ran for any')] });
    expect((await unproven(folder, 'init')).status).toBe(2);
  });

  test('a run in which every mutant failed to build proves nothing, but a few may fail', async () => {
    const all = await judged(scratch(report(Array(12).fill('CompileError'))));
    expect(all).toMatchObject({ status: 2, errors: [expect.stringContaining('All 12 mutants failed to build')] });
    expect((await judged(scratch(report(['CompileError', 'CompileError'])))).status).toBe(0);
  });

  test.each([
    ['test', (folder) => write(folder, { 'test/limit.test.js': "it('is another', () => { expect(1).toBe(x); });\n" })],
    ['file', (folder) => rmSync(join(folder, 'test/limit.test.js'))],
  ])('a kill is due when its %s has gone', async (_, lose) => {
    const testFiles = { 'test/limit.test.js': { tests: [{ id: '0', name: 'holds at the edge' }] } };
    const files = report(['Killed'], { Killed: { killedBy: ['0'] } }, { testFiles });
    const tests = "it('holds at the edge', () => { expect(over0(1, 1)).toBe(false); });\n";
    const folder = scratch({ ...files, '.gitignore': 'reports\n', 'test/limit.test.js': tests });
    commitAll(folder, 20);
    setAge(join(folder, 'reports/mutation/mutation.json'), 5);
    expect((await judged(folder, '--strict')).status).toBe(0);
    lose(folder);
    expect(await judged(folder, '--strict')).toMatchObject({ status: 1, mutation: { due: 1 } });
  });
});

describe('a one-line function that nothing called', () => {
  const code = [
    'export const fee = (days) => days * 2;',
    'export const refund = (paid, used) => paid + used;',
    'export const doubled = [].map((n) => n * 2);',
    'export const noop = () => {};',
    'export function late(days) { return days > 30; }',
  ];
  const names = ['fee', 'refund', 'anonymous_2', 'noop', 'late'];
  const report = (...calls: number[]) =>
    lcov({
      'src/fee.js': [
        1,
        1,
        1,
        1,
        1,
        ...names.map((name, at) => `FN:${at + 1},${name}`),
        ...calls.map((n, at) => `FNDA:${n},${names[at]}`),
      ],
    });
  const source = { 'src/fee.js': `${code.join('\n')}\n` };

  test("is uncovered, unlike a callback or an empty function, and the totals stay the tool's", async () => {
    const result = await judged(scratch({ ...source, 'coverage/lcov.info': report(1, 0, 0, 0, 0) }));
    expect(result.places('uncovered')).toEqual(['src/fee.js:2', 'src/fee.js:5']);
    expect(result.coverage).toMatchObject([{ covered: 5, total: 5 }]);
  });

  test('is covered when another shard called it', async () => {
    const shards = { 'coverage/a/lcov.info': report(1, 0, 0, 0, 0), 'coverage/b/lcov.info': report(0, 1, 0, 0, 0) };
    expect((await judged(scratch({ ...source, ...shards }))).places('uncovered')).toEqual(['src/fee.js:5']);
  });

  const at = { start: { line: 2, column: 0 }, end: { line: 2, column: 9 } };
  test.each([
    [
      'coverage/coverage-final.json',
      JSON.stringify({
        'src/fee.js': { statementMap: { 0: at }, s: { 0: 1 }, fnMap: { 0: { name: 'refund', decl: at } }, f: { 0: 0 } },
      }),
    ],
    [
      'coverage/cobertura.xml',
      '<coverage line-rate="1"><packages><package><classes><class filename="src/fee.js"><methods><method name="refund" hits="0"><lines><line number="2" hits="0"/></lines></method></methods><lines><line number="2" hits="1"/></lines></class></classes></package></packages></coverage>',
    ],
  ])('is uncovered in %s too', async (path, text) => {
    expect((await judged(scratch({ ...source, [path]: text }))).places('uncovered')).toEqual(['src/fee.js:2']);
  });
});

test("the changed code's floor counts a new package that no report measures", async () => {
  const folder = scratch({
    '.gitignore': 'coverage\n',
    'unproven.toml': '[changed]\nfloor = 100\n',
    'packages/a/package.json': '{}',
    'packages/a/src/a.js': lines(1),
  });
  commitAll(folder, 20);
  git(folder, ['checkout', '--quiet', '-b', 'change']);
  write(folder, { 'packages/b/package.json': '{}', 'packages/b/src/b.js': lines(2) });
  commitAll(folder, 10);
  write(folder, { 'packages/a/coverage/lcov.info': lcov({ 'src/a.js': [1] }) });
  expect(await judged(folder, '--changed', 'main')).toMatchObject({ status: 1, changed: { covered: 0, total: 2 } });
});

test('shards that number one branch differently invent no missed branch', async () => {
  const shard = (...arms: string[]) => lcov({ 'src/fee.js': [1, 1, ...arms] });
  const shards = {
    'coverage/a/lcov.info': shard('BRDA:2,1,0,2', 'BRDA:2,2,0,1'),
    'coverage/b/lcov.info': shard('BRDA:2,3,0,0'),
  };
  expect((await judged(scratch({ ...fee, ...shards }))).places('partial-branch')).toEqual([]);
});

describe('test reports', () => {
  const ctrf = (tests: object[], summary = {}) =>
    JSON.stringify({
      reportFormat: 'CTRF',
      results: { tool: { name: 'jest' }, summary: { tests: tests.length, ...summary }, tests },
    });
  const tests = { 'test/fee.test.js': "it('adds', () => { expect(a).toBe(1); });\nit.skip('rounds', () => {});\n" };

  test('CTRF gives its passes, skips and failures', async () => {
    const one = (name, status) => ({ name, status, filePath: 'test/fee.test.js', message: 'no' });
    const report = ctrf([one('adds', 'passed'), one('rounds', 'pending')]);
    const result = await judged(scratch({ ...tests, 'ctrf/ctrf-report.json': report }));
    expect([result.tests, result.places('skip')]).toEqual([
      { passed: 1, failed: 0, skipped: 1 },
      ['test/fee.test.js:2'],
    ]);
    const status = async (text) => (await judged(scratch({ ...covered, 'ctrf/ctrf-report.json': text }))).status;
    const passed = [{ name: 'adds', status: 'passed' }];
    expect(await status(ctrf(passed))).toBe(0);
    expect(await status(ctrf([{ name: 'adds', status: 'failed' }]))).toBe(1);
    expect(await status(ctrf(passed, { failed: 1 }))).toBe(1);
    expect(await status(ctrf(passed, { tests: 2 }))).toBe(2);
  });

  test('one that we cannot read stops the gate when it is the only one', async () => {
    const unread = { ...covered, 'test-results/robot.xml': '<robot generator="Robot"></robot>' };
    expect(await judged(scratch(unread))).toMatchObject({ status: 2, errors: [expect.stringContaining('--xunit')] });
    const both = { ...unread, 'junit.xml': junit('a', { adds: 'passed' }) };
    expect(await judged(scratch(both))).toMatchObject({ status: 0, warnings: [expect.stringContaining('--xunit')] });
  });

  test.each([
    ['<testcase name="closes"><error message="jammed"/></testcase>', { failed: 1 }],
    ['<testsuite><testcase name="closes" status="fail"/></testsuite>', { failed: 1 }],
    ['<testsuite><testcase name="closes" status="run" result="skipped"/></testsuite>', { skipped: 1 }],
    ['<testsuite><testcase name="closes" skipped="true"/></testsuite>', { skipped: 1 }],
    ['<testsuite><testcase name="closes" status="run" skipped="false"/></testsuite>', { passed: 1 }],
  ])('%s', async (xml, counts) => {
    expect((await judged(scratch({ 'test-results/a.xml': xml }))).tests).toMatchObject(counts);
  });
});

describe('whole reports that look partial or outdated', () => {
  test("PHPUnit's Cobertura counts lines that it does not list", async () => {
    const report =
      '<coverage line-rate="0.5" lines-covered="1" lines-valid="2" version="0.4"><packages><package><classes><class filename="src/a.php"><lines><line number="1" hits="1"/></lines></class></classes></package></packages></coverage>';
    expect((await judged(scratch({ 'src/a.php': lines(2), 'coverage.xml': report }))).status).toBe(0);
  });

  test("ReportGenerator's Clover counts a line once for each class on it", async () => {
    const report =
      '<coverage clover="4.3.1"><project><package><file path="src/A.cs"><metrics statements="3" coveredstatements="1"/><class name="A"/><class name="B"/><line num="1" count="1" type="stmt"/><line num="2" count="0" type="stmt"/></file></package></project></coverage>';
    const result = await judged(scratch({ 'src/A.cs': lines(2), 'clover.xml': report }));
    expect([result.status, result.places('uncovered')]).toEqual([0, ['src/A.cs:2']]);
  });

  test("PIT puts Kotlin's inlined lines past the end of the file", async () => {
    const mutant = (line, status) =>
      `<mutation status='${status}'><sourceFile>Fare.kt</sourceFile><mutatedClass>shop.FareKt</mutatedClass><mutatedMethod>fare</mutatedMethod><lineNumber>${line}</lineNumber><mutator>MathMutator</mutator><description>Replaced</description></mutation>`;
    const result = await judged(
      scratch({
        'src/main/kotlin/shop/Fare.kt': 'package shop\nfun fare(n: Int) = n * 2\n',
        'build/reports/pitest/mutations.xml': `<mutations>${mutant(2, 'SURVIVED')}${mutant(9, 'KILLED')}</mutations>`,
      }),
    );
    expect([result.places('survivor'), result.outdatedReports]).toEqual([['src/main/kotlin/shop/Fare.kt:2'], []]);
  });

  test('LCOV may end its lines with a carriage return alone', async () => {
    const report = lcov({ 'src/fee.js': [1, 0] }).replaceAll('\n', '\r');
    const result = await judged(scratch({ ...fee, 'coverage/lcov.info': report }));
    expect([result.status, result.places('uncovered')]).toEqual([0, ['src/fee.js:2']]);
  });
});
