import { rmSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { judged, unproven } from '../../support/cli';
import { cobertura, gremlins, junit, lcov, lines, stryker } from '../../support/made-reports';
import { scratch, setAge, write } from '../../support/scratch';

const code = 'const low = a > 1;\n';
const mutant = (status: string) => ['a > 1', 'a >= 1', status] as never;
const goCode = (amount: number) => `package shop\n${'func F(a, b int) bool { return a > b }\n'.repeat(amount)}`;
const project = { 'src/a.ts': code, 'test/a.test.ts': "it('works', () => {});\n" };
const covered = lcov({ 'src/a.ts': [1] });
const compiled = (body: string) =>
  `<testsuite name="Mocha Tests"><testcase classname="" name="works" file="/ci/out/test/a.test.js">${body}</testcase></testsuite>`;
const aside = ({ setAside }) => setAside.map(({ count, what, reason }) => `${count} ${what} ${reason}`);

describe('a report none of whose paths resolves', () => {
  const strangers = {
    'junit.xml': compiled(''),
    'mutation.json': stryker({ 'out/z.js': [code, mutant('Killed')] }),
    'coverage.xml': cobertura({ 'lib/z.py': [1] }),
  };

  it.each(Object.keys(strangers))('cannot be judged when the user points at it: %s', async (name) => {
    const files = { ...project, 'ci/lcov.info': covered, [`ci/more/${name}`]: strangers[name] };
    for (const args of [['ci'], ['ci/**/*.*'], ['ci/lcov.info', `ci/more/${name}`]]) {
      const result = await judged(scratch(files), ...args.flatMap((arg) => ['--artifact', arg]));
      expect([result.status, result.errors]).toEqual([2, [expect.stringMatching(/None of its paths.*\[paths\]/)]]);
    }
    expect((await judged(scratch({ ...files, 'unproven.toml': 'artifacts = ["ci"]' }))).status).toBe(2);
  });

  it.each([
    ['reports/old/junit.xml', compiled('<failure/>'), junit('test/a.test.ts', { works: 'passed' }), 'failed-test'],
    [
      'reports/old/mutation.json',
      stryker({ 'out/z.js': [code, mutant('Survived')] }),
      stryker({ 'src/a.ts': [code, mutant('Killed')] }),
      'survivor',
    ],
  ])('is listed and counts when discovered, until a newer run: %s', async (path, bad, good, what) => {
    const folder = scratch({ ...project, 'lcov.info': covered, [path]: bad });
    const before = await judged(folder);
    expect([before.status, before.artifacts[1].message]).toEqual([1, expect.stringContaining('[paths]')]);
    write(folder, { [path.replace('old/', '')]: good });
    setAge(join(folder, path), 120);
    const after = await judged(folder);
    expect([after.status, after.statuses[path], aside(after)]).toEqual([0, 'superseded', [`1 ${what} newer-run`]]);
  });

  it('is placed once [paths] leads from compiled tests to their source', async () => {
    const config = '[paths]\n"/ci/out" = "."\n';
    const folder = scratch({ ...project, 'ci/junit.xml': compiled(''), 'unproven.toml': config });
    expect((await judged(folder, '--artifact', 'ci', '--strict')).status).toBe(0);
  });
});

describe('a path that cannot be placed', () => {
  const floor = { 'unproven.toml': '[floors]\n"." = 90\n' };

  it.each([
    ['an installed copy', { 'app/fee.py': lines(1) }, '/venv/site-packages/shop/fee.py'],
    ['a compiled file', { 'src/fee.ts': lines(1) }, 'out/fee.js'],
  ])('keeps a floor from being judged when it may be an unmeasured file: %s', async (_, source, path) => {
    const files = { ...project, ...source, ...floor };
    const missed = await judged(scratch({ ...files, 'lcov.info': covered + lcov({ [path]: [0] }) }));
    expect([missed.status, missed.errors[0], missed.unplacedMissedLines]).toEqual([
      2,
      expect.stringContaining(path),
      1,
    ]);
    expect((await judged(scratch({ ...files, 'lcov.info': covered + lcov({ [path]: [1] }) }))).status).toBe(0);
  });

  it.each([
    ['node_modules/dep/a.ts', 'dependency'],
    ['/opt/lib/z.ts', 'dependency'],
    ['src/__generated__/z.ts', 'generated'],
    ['src/deleted.ts', 'gone'],
    ['e2e/z.ts', 'exclude'],
  ])('is set aside with its reason: %s', async (path, reason) => {
    const config = `exclude = ["e2e"]\n${floor['unproven.toml']}`;
    const folder = scratch({ ...project, 'unproven.toml': config, 'lcov.info': covered + lcov({ [path]: [0, 0] }) });
    const result = await judged(folder);
    expect([result.status, result.setAside]).toEqual([
      0,
      [{ reason, what: 'missed-line', count: 2, report: 'lcov.info', path }],
    ]);
    expect((await unproven(folder, 'check')).stdout).toMatch(/\nSet aside +2 missed lines /);
    expect((await unproven(folder, 'doctor')).stdout).toContain(`Set aside\n  lcov.info\n    ${path}: 2 missed lines`);
  });

  it.each([
    ['lcov.info', (hit) => lcov({ 'src/index.ts': [hit] })],
    ['coverage.xml', (hit) => cobertura({ 'src/index.ts': [hit] })],
  ])("a downloaded %s is not laid on the root's namesake", async (name, report) => {
    const sources = { 'src/index.ts': lines(1), 'libs/util/src/index.ts': lines(1), 'libs/util/package.json': '{}' };
    const folder = scratch({ ...sources, 'unproven.toml': '[floors]\nsrc = 100' });
    const downloads = scratch({ [`one/${name}`]: report(1), [`libs/util/coverage/${name}`]: report(0) });
    expect((await judged(folder, '--artifact', join(downloads, 'one'))).status).toBe(2);
    expect((await judged(folder, '--artifact', join(downloads, 'libs'))).places('uncovered')).toEqual([
      'libs/util/src/index.ts:1',
    ]);
  });

  it("Gremlins' paths are found in the package that it ran on, and never chosen between", async () => {
    const files = {
      'go.mod': 'module example.test/shop\n',
      'store/util.go': goCode(1),
      'gremlins.json': gremlins('util.go', ['LIVED']),
    };
    expect((await judged(scratch(files))).places('survivor')).toEqual(['store/util.go:2']);
    const twins = await judged(scratch({ ...files, 'util.go': goCode(1) }));
    expect([twins.status, twins.places('survivor')]).toEqual([1, ['null:null']]);
  });
});

describe('nothing is taken for a result', () => {
  const run = (statuses: string[]) => ({
    'go.mod': 'module example.test/shop\n',
    'fee.go': goCode(statuses.length),
    'gremlins.json': gremlins('fee.go', statuses),
  });
  const timeouts = (amount: number) => Array(amount).fill('TIMED OUT');

  it('five timeouts and no kill cannot be judged, and name the setting', async () => {
    const go = await judged(scratch(run(timeouts(5))));
    expect([go.status, go.mutation.score, go.errors]).toEqual([
      2,
      null,
      [expect.stringContaining('--timeout-coefficient')],
    ]);
    const five = code.repeat(5);
    const report = stryker({
      'a.ts': [five, ...[0, 1, 2, 3, 4].map((at) => ['a > 1', 'a >= 1', 'Timeout', at] as never)],
    });
    expect((await judged(scratch({ 'a.ts': five, 'reports/m.json': report }))).errors[0]).toContain('timeoutMS');
  });

  it.each([
    [timeouts(4), 1],
    [[...timeouts(5), 'KILLED'], 1],
    [['TIMED OUT', 'KILLED'], 0],
  ])('more timeouts than kills only warn: %j', async (statuses, warnings) => {
    const result = await judged(scratch(run(statuses)));
    expect([result.status, result.warnings.length]).toEqual([0, warnings]);
  });

  it.each([
    ['[mutation_floors]\nsrc = 0', 'reports/m.json', stryker({ 'src/a.ts': [code, mutant('CompileError')] })],
    ['', 'reports/m.json', stryker({ 'src/a.ts': [code, mutant('RuntimeError')] }, { thresholds: { break: 50 } })],
    ['[floors]\nsrc = 0', 'lcov.info', 'SF:src/a.ts\nLF:0\nLH:0\nend_of_record\n'],
    ['[language_floors]\ntypescript = 0', 'coverage.xml', cobertura({ 'src/a.ts': [] })],
  ])('a floor over nothing that was scored fails: %j', async (config, path, report) => {
    const result = await judged(scratch({ ...project, 'unproven.toml': config, [path]: report }));
    expect([result.status, result.of('floor')[0].message]).toEqual([1, expect.stringContaining('nothing to judge')]);
  });

  it('a source file that cannot be read cannot be judged, until `ignore` names it', async () => {
    const folder = scratch({ ...project, 'src/big.js': '', 'lcov.info': covered + lcov({ 'src/big.js': [0] }) });
    truncateSync(join(folder, 'src/big.js'), 65 * 1024 * 1024);
    expect(await judged(folder)).toMatchObject({
      status: 2,
      errors: [expect.stringMatching(/^src\/big\.js: It cannot be read/)],
    });
    write(folder, { 'unproven.toml': 'ignore = ["src/big.js", "old"]', 'old/lcov.info': 'broken' });
    const ignored = await judged(folder);
    expect([ignored.status, aside(ignored)]).toEqual([0, ['1 missed-line ignore', '1 report ignore']]);
  });
});

describe('no false alarm', () => {
  const passing = junit('test/a.test.ts', { works: 'passed' });

  it.each([
    ['junit-2.xml', '<testsuites name="vitest tests" tests="0"></testsuites>'],
    ['go-test.json', '{"Action":"start","Package":"x"}\n{"Action":"skip","Package":"x"}\n'],
  ])('for an empty shard, unless it is the whole newest run: %s', async (path, empty) => {
    const folder = scratch({ ...project, 'junit.xml': passing, [path]: empty });
    expect((await judged(folder)).status).toBe(0);
    setAge(join(folder, 'junit.xml'), 24 * 60);
    expect((await judged(folder)).of('run')).toMatchObject([{ message: expect.stringContaining('No test ran') }]);
  });

  it.each([
    [{}, 0],
    [{ 'src/test/kotlin/app/OldTest.kt': '' }, 1],
  ])('for the old result file of a deleted class, beside %j', async (more, status) => {
    const result = (name, body) =>
      `<testsuite name="app.${name}"><testcase classname="app.${name}" name="works">${body}</testcase></testsuite>`;
    const folder = scratch({
      'pom.xml': '',
      'src/test/java/app/NewTest.java': 'package app; class NewTest { @Test void works() {} }',
      'target/surefire-reports/TEST-app.NewTest.xml': result('NewTest', ''),
      'target/surefire-reports/TEST-app.OldTest.xml': result('OldTest', '<failure/>'),
      ...more,
    });
    setAge(join(folder, 'target/surefire-reports/TEST-app.OldTest.xml'), 30 * 24 * 60);
    expect((await judged(folder)).status).toBe(status);
  });

  it('for the failure and the skip of a deleted file of tests, once the others have run again', async () => {
    const cases = junit('test/b.test.ts', { one: 'failed', two: 'skipped' });
    const old = passing.replace('</testsuites>\n', cases.replace('<testsuites>', ''));
    const folder = scratch({ ...project, 'test/b.test.ts': '', 'junit-old.xml': old, 'junit.xml': passing });
    rmSync(join(folder, 'test/b.test.ts'));
    setAge(join(folder, 'junit-old.xml'), 120);
    const result = await judged(folder);
    expect([result.status, aside(result)]).toEqual([0, ['1 failed-test newer-run', '1 skip newer-run']]);
  });
});

it("checking one package narrows the root's test counts and failures", async () => {
  const a = junit('a/x.test.ts', { one: 'passed' }).replace('</testsuites>\n', '');
  const b = junit('b/x.test.ts', { one: 'passed', two: 'failed' }).replace('<testsuites>', '');
  const test = "it('one', () => {});\nit('two', () => {});\n";
  const folder = scratch({ 'unproven.toml': '', 'a/x.test.ts': test, 'b/x.test.ts': test, 'junit.xml': a + b });
  const [inA, inB] = [await judged(folder, 'a'), await judged(folder, 'b')];
  expect([inA.status, inA.tests, aside(inA)]).toEqual([
    0,
    { passed: 1, failed: 0, skipped: 0 },
    ['1 failed-test other-package'],
  ]);
  expect([inB.status, inB.tests]).toEqual([1, { passed: 1, failed: 1, skipped: 0 }]);
});

describe('checking one package', () => {
  it('keeps a failed test of a report above whose path does not resolve', async () => {
    const failing = junit('app/test/a.test.ts', { works: 'passed' }).replace(
      '</testsuite>',
      '<testcase name="breaks" file="/ci/out/b.test.js"><failure/></testcase></testsuite>',
    );
    const folder = scratch({
      'unproven.toml': '',
      'app/package.json': '{}',
      'app/test/a.test.ts': "it('works', () => {});\n",
      'junit.xml': failing,
    });
    expect((await judged(folder, 'app')).tests).toMatchObject({ passed: 1, failed: 1 });
  });
});

it('counts namesakes in one report each, and the same test in two jobs once', async () => {
  const twice = junit('test/a.test.ts', { works: 'passed' }).replace(/<testcase.*<\/testcase>/, '$&$&');
  const result = await judged(
    scratch({ ...project, 'ci/a/junit.xml': twice, 'ci/b/junit.xml': twice }),
    '--artifact',
    'ci',
  );
  expect(result.tests.passed).toBe(2);
});

it("takes the first line of a Python function's body for the start of that function, and of no other", async () => {
  const source = 'def fee(\n    total,\n):\n    """The fee."""\n    return total\n\ndef tax():\n    return 1\n';
  const at = async (line: number) => {
    const report = lcov({ 'fee.py': [`FN:${line},8,fee`, 'FNDA:0,fee', 'DA:1,1', 'DA:5,0', 'DA:7,1', 'DA:8,1'] });
    return (await judged(scratch({ 'fee.py': source, 'lcov.info': report }))).places('uncovered');
  };
  expect([await at(5), await at(8)]).toEqual([['fee.py:5'], ['fee.py:5?']]);
});
