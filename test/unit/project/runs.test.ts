import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { judged } from '../../support/cli';
import { cobertura, junit, lcov, lines, marker, stryker } from '../../support/made-reports';
import { scratch, setAge } from '../../support/scratch';

const month = 30 * 24 * 60;

/** A project whose sources are a year old, and whose reports have these ages in minutes. */
function aged(sources: Record<string, string>, reports: Record<string, [minutes: number, content: string]>) {
  const folder = scratch({
    ...sources,
    ...Object.fromEntries(Object.entries(reports).map(([path, [, content]]) => [path, content])),
  });
  for (const file of Object.keys(sources)) setAge(join(folder, file), 12 * month);
  for (const [path, [minutes]] of Object.entries(reports)) setAge(join(folder, path), minutes);
  return folder;
}

describe('coverage', () => {
  const source = { 'a.ts': lines(3) };
  const oldAndNew = {
    'coverage.xml': [month, cobertura({ 'a.ts': [1, 1, 1] })],
    'lcov.info': [1, lcov({ 'a.ts': [1, 0, 1] })],
  } as never;

  it("is not vouched for by last month's report", async () => {
    const result = await judged(aged(source, oldAndNew));
    expect([result.places('uncovered'), result.statuses]).toEqual([
      ['a.ts:2'],
      { 'coverage.xml': 'superseded', 'lcov.info': 'ok' },
    ]);
  });

  it('merges reports that are named together, or lie within the run window', async () => {
    expect(
      (await judged(aged(source, oldAndNew), '--artifact', 'coverage.xml', '--artifact', 'lcov.info')).findings,
    ).toEqual([]);
    expect(
      (await judged(aged({ ...source, 'unproven.toml': `run_window_minutes = ${2 * month}` }, oldAndNew))).findings,
    ).toEqual([]);
  });

  it('keeps an old report for the files that the new one lacks', async () => {
    const reports = {
      'old.lcov': [month, lcov({ 'a.ts': [1, 1, 1], 'b.ts': [0] })],
      'new.lcov': [1, lcov({ 'a.ts': [1, 0, 1] })],
    } as never;
    const result = await judged(aged({ ...source, 'b.ts': lines(1) }, reports));
    expect([result.places('uncovered'), result.statuses['old.lcov']]).toEqual([['a.ts:2', 'b.ts:1'], 'ok']);
  });

  it("lets a report from before the file's last change yield, even within the hour", async () => {
    const folder = aged(source, {
      'old.lcov': [20, lcov({ 'a.ts': [1, 1, 1] })],
      'new.lcov': [1, lcov({ 'a.ts': [1, 0, 1] })],
    });
    setAge(join(folder, 'a.ts'), 10);
    const result = await judged(folder);
    expect([result.places('uncovered'), result.statuses['old.lcov']]).toEqual([['a.ts:2'], 'superseded']);
  });

  it('counts the merged lines of shards', async () => {
    const result = await judged(
      aged(source, { '1.lcov': [30, lcov({ 'a.ts': [1, 0, 0] })], '2.lcov': [1, lcov({ 'a.ts': [0, 1, 0] })] }),
    );
    expect([result.places('uncovered'), result.coverage]).toEqual([
      ['a.ts:3'],
      [{ file: 'a.ts', covered: 2, total: 3, unit: 'lines', merged: true }],
    ]);
  });

  it("merges Go's shards by block, in statements", async () => {
    const profile = (first, second) =>
      `mode: set\nx/a.go:1.1,1.9 3 ${first}\nx/a.go:2.1,2.9 4 ${second}\nx/a.go:3.1,3.9 1 0\n`;
    const result = await judged(
      aged(
        { 'go.mod': 'module x\n', 'a.go': lines(3) },
        { 'cover1.out': [2, profile(1, 0)], 'cover2.out': [1, profile(0, 1)] },
      ),
    );
    expect(result.coverage).toEqual([{ file: 'a.go', covered: 7, total: 8, unit: 'statements', merged: true }]);
  });

  it.each([
    ['opposite arms', [0, 1], []],
    ['the same arm', [1, 0], ['a.ts:1']],
  ])('adds up shards that take %s of a branch', async (_, second, partial) => {
    const shard = ([left, right]) => lcov({ 'a.ts': [1, `BRDA:1,0,0,${left}`, `BRDA:1,0,1,${right}`] });
    const result = await judged(aged(source, { '1.lcov': [2, shard([1, 0])], '2.lcov': [1, shard(second)] }));
    expect(result.places('partial-branch')).toEqual(partial);
  });

  it('leaves out what `exclude` names, but for its skips', async () => {
    const sources = {
      ...source,
      'e2e/a.test.ts': "it.skip('a', () => {});\n",
      'unproven.toml': 'exclude = ["e2e/**"]',
    };
    const result = await judged(aged(sources, { 'lcov.info': [1, lcov({ 'a.ts': [1], 'e2e/a.test.ts': [0] })] }));
    expect([result.coverage.map(({ file }) => file), result.findings.map(({ kind }) => kind)]).toEqual([
      ['a.ts'],
      ['skip'],
    ]);
  });
});

describe('mutants', () => {
  const code = 'const low = a > 1;\nconst high = b > 2;\n';
  const report = (...mutants) => stryker({ 'a.ts': [code, ...mutants] });
  const low = (status) => ['a > 1', 'a >= 1', status];
  const high = (status) => ['b > 2', 'b >= 2', status];

  it.each([
    ['the newest report decides', [20, report(low('Survived'))], [1, report(low('Killed'))], []],
    ['also when it is the worse', [20, report(low('Killed'))], [1, report(low('Survived'))], ['a.ts:1']],
    ['on a tie the worse status stands', [1, report(low('Survived'))], [1, report(low('Killed'))], ['a.ts:1']],
    [
      'one run in two parts adds up',
      [20, report(low('Survived'))],
      [1, report(high('Survived'))],
      ['a.ts:1', 'a.ts:2'],
    ],
    ['a new run supersedes the whole file', [month, report(low('Survived'))], [1, report(high('Killed'))], []],
    [
      'a mutant not tested yet keeps its last result',
      [20, report(low('Survived'))],
      [1, report(low('Pending'), high('Killed'))],
      ['a.ts:1'],
    ],
  ])('%s', async (_, older, newer, survivors) => {
    const result = await judged(aged({ 'a.ts': code }, { 'reports/1.json': older, 'reports/2.json': newer } as never));
    expect(result.places('survivor')).toEqual(survivors);
  });

  it('counts a timeout as detected, and a mutant that does not compile nowhere', async () => {
    const result = await judged(
      aged({ 'a.ts': code }, { 'reports/1.json': [1, report(low('Timeout'), high('CompileError'))] }),
    );
    expect([result.status, result.mutation]).toEqual([
      0,
      { detected: 1, survived: 0, uncovered: 0, score: 100, timeout: 1, reviewed: 0 },
    ]);
  });
});

describe('tests', () => {
  const source = { 'a.test.ts': "it('one', () => check());\nit('two', (context) => { helper(context); });\n" };
  const run = (two) => junit('a.test.ts', { one: 'passed', two });

  it.each([
    ['a skip stands within a run', 20, ['a.test.ts:2'], 'ok'],
    ['a later run withdraws it', month, [], 'superseded'],
  ])('%s', async (_, age, skips, status) => {
    const result = await judged(
      aged(source, { 'junit-1.xml': [age, run('skipped')], 'junit-2.xml': [1, run('passed')] }),
    );
    expect([result.places('skip'), result.statuses['junit-1.xml']]).toEqual([skips, status]);
  });

  it.each([20, month])('a pass never cancels a marker from %i minutes ago', async (age) => {
    const result = await judged(
      aged(source, { 'skips.jsonl': [age, marker('postgres', 'two')], 'junit.xml': [1, run('passed')] }),
    );
    expect(result.of('skip')).toMatchObject([
      { line: 2, skip: { component: 'postgres', reason: 'no server configured' } },
    ]);
    expect([result.status, result.tests]).toEqual([1, { passed: 1, failed: 0, skipped: 1 }]);
  });

  it('a marker and a reported skip of one test are one finding', async () => {
    const result = await judged(
      aged(source, { 'skips.jsonl': [2, marker('postgres', 'two')], 'junit.xml': [1, run('skipped')] }),
    );
    expect(result.of('skip')).toMatchObject([{ skip: { component: 'postgres' } }]);
  });

  it("the root's own report counts though its test files are gone", async () => {
    const result = await judged(
      aged(source, { 'reports/junit.xml': [1, junit('gone.test.ts', { a: 'passed', b: 'skipped' })] }),
    );
    expect([result.status, result.findings]).toMatchObject([1, [{ kind: 'skip', file: null }]]);
  });

  it('a skip that cannot be placed still counts', async () => {
    const result = await judged(aged(source, { 'skips.jsonl': [1, marker('redis', 'nowhere')] }));
    expect([result.status, result.findings]).toMatchObject([
      1,
      [{ kind: 'skip', file: null, skip: { test: 'nowhere' } }],
    ]);
  });

  it.each([
    ['passes', { 'junit.xml': [1, run('passed')] }, 0],
    ['fails when a test failed', { 'junit.xml': [1, run('failed')] }, 1],
    [
      'passes when that was mended in a later run',
      { 'junit-1.xml': [month, run('failed')], 'junit-2.xml': [1, run('passed')] },
      0,
    ],
    ['fails when the report holds no test', { 'junit.xml': [1, '<testsuites></testsuites>'] }, 1],
  ])('the gate %s', async (_, reports, status) => {
    const result = await judged(aged(source, reports as never));
    expect([result.status, result.of('run').length]).toEqual([status, status]);
  });

  it.each([
    [['', '<testcase name="b" classname="B"/>'], 0],
    [['<testcase name="a" classname="A"><skipped/></testcase>', '<testcase name="b" classname="B"/>'], 0],
    [['', ''], 1],
  ])("Java's files for each class are one run: %j", async (classes, badRuns) => {
    const reports = classes.map((cases, index) => [
      `target/surefire-reports/TEST-${index}.xml`,
      `<testsuite name="s">${cases}</testsuite>`,
    ]);
    expect((await judged(scratch(Object.fromEntries(reports)))).of('run')).toHaveLength(badRuns);
  });

  it('the gate fails when every test was skipped, even with leave', async () => {
    const list =
      '[[skip]]\ncomponent = "n/a"\nreason = "They all need a device."\nowner = "core"\nruns_for_real = "nightly"\n';
    const folder = aged(
      { ...source, 'skip-allowlist.toml': list },
      { 'junit.xml': [1, junit('a.test.ts', { one: 'skipped', two: 'skipped' })] },
    );
    const result = await judged(folder);
    expect([result.status, result.findings.filter(({ fails }) => fails).map(({ kind }) => kind)]).toEqual([1, ['run']]);
  });
});
