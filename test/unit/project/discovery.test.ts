import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { judged, unproven } from '../../support/cli';
import { junit, lcov, lines } from '../../support/made-reports';
import { scratch, scratchFixture, write } from '../../support/scratch';

const good = { 'src/a.ts': lines(2), 'coverage/lcov.info': lcov({ 'src/a.ts': [1, 1] }) };
const missed = lcov({ 'src/a.ts': [1, 0] });

describe('which reports count', () => {
  it.each([
    'deep/er/unit.lcov',
    'reports/a/b/anything.info',
    'pkg/TestResults/1/x.info',
    'target/llvm-cov/lcov.info',
    'target/lcov.info',
    'target/nextest/ci/x.info',
    'build/reports/x/y.info',
    'ignored-by-git/lcov.info',
  ])('finds %s', async (path) => {
    const result = await judged(scratch({ 'src/a.ts': lines(2), '.gitignore': 'ignored-by-git/\n', [path]: missed }));
    expect(result.statuses).toEqual({ [path]: 'ok' });
  });

  it.each([
    ['node_modules/x/lcov.info', {}],
    ['vendor/lcov.info', {}],
    ['scripts/testdata/lcov.info', {}],
    ['test/fixtures/lcov.info', {}],
    ['target/debug/lcov.info', { 'Cargo.toml': '' }],
    ['.stryker-tmp/sandbox/lcov.info', {}],
    ['mutants.out.old/outcomes.json', {}],
    ['env/lcov.info', { 'env/pyvenv.cfg': '' }],
    ['other/lcov.info', { 'other/.git': 'gitdir: x' }],
    ['docs/examples/lcov.info', { 'unproven.toml': 'ignore = ["docs/examples/**"]' }],
  ])('never reads %s', async (path, extra) => {
    const result = await judged(scratch({ ...good, [path]: 'SF:broken', ...extra }));
    expect([result.status, result.statuses]).toEqual([0, { 'coverage/lcov.info': 'ok' }]);
  });

  it('leaves look-alikes to doctor, and lists strangers with the remedy', async () => {
    const folder = scratch({
      ...good,
      'coverage.json': '{"schemaVersion":1,"label":"coverage","message":"90%","color":"green"}',
      'docs/coverage.json': '{"go": 90.4}',
      'skips.jsonl': '',
      'reports/build.log': '',
      'recorded/lcov.info': lcov({ '/elsewhere/lib/z.c': [0] }),
      'recorded/junit.xml': junit('spec/z.test.ts', { gone: 'passed' }),
    });
    const result = await judged(folder);
    expect([result.status, result.findings, Object.keys(result.statuses)]).toEqual([
      0,
      [],
      ['coverage/lcov.info', 'recorded/junit.xml', 'recorded/lcov.info', 'skips.jsonl'],
    ]);
    const { stdout } = await unproven(folder, 'doctor');
    expect(stdout).toMatch(/recorded\/lcov\.info\n.*lcov, written 10 minutes ago, ok\n.*None of its paths/);
    expect(stdout).toContain('docs/coverage.json');
  });

  it('cannot judge a look-alike that was named, or that is all there is', async () => {
    const badge = { 'coverage.json': '{"schemaVersion":1,"label":"coverage","message":"90%"}' };
    for (const result of [
      await judged(scratch(badge)),
      await judged(scratch({ ...good, ...badge }), '--artifact', 'coverage.json'),
    ]) {
      expect([result.status, result.statuses]).toEqual([2, { 'coverage.json': 'unreadable' }]);
    }
  });

  it.each([
    ['empty', '', 'unreadable'],
    ['garbled', '<testsuites><testcase', /unreadable|partial/],
  ])('shows the others when one is %s, and cannot judge', async (_, content, status) => {
    const result = await judged(scratch({ ...good, 'coverage/lcov.info': missed, 'junit.xml': content }));
    expect([result.status, result.places('uncovered')]).toEqual([2, ['src/a.ts:2']]);
    expect(result.statuses['junit.xml']).toMatch(status);
    expect(result.errors).toEqual([expect.stringMatching(/^junit\.xml is \w+: ./)]);
  });

  it('shows the start of a cut report, and cannot judge', async () => {
    const result = await judged(
      scratch({ ...good, 'src/b.ts': lines(1), 'coverage/lcov.info': `${missed}SF:src/b.ts\nDA:1,1\n` }),
    );
    expect([result.status, result.statuses, result.places('uncovered')]).toEqual([
      2,
      { 'coverage/lcov.info': 'partial' },
      ['src/a.ts:2'],
    ]);
  });

  it('takes more from `artifacts`, and only what --artifact names', async () => {
    const folder = scratch({ ...good, 'ci/x/one.dat': missed, 'unproven.toml': 'artifacts = ["ci/**/*.dat"]' });
    expect(Object.keys((await judged(folder)).statuses)).toEqual(['ci/x/one.dat', 'coverage/lcov.info']);
    expect((await judged(folder, '--artifact', 'ci/x/one.dat')).statuses).toEqual({ 'ci/x/one.dat': 'ok' });
    for (const missing of ['nope.info', 'nope/*.info']) {
      expect(await judged(folder, '--artifact', 'ci/x/one.dat', '--artifact', missing)).toMatchObject({
        status: 2,
        statuses: { [missing]: 'unreadable' },
      });
    }
  });

  it("takes cargo-mutants' folder by name", async () => {
    const result = await judged(scratchFixture('rust-tariff'), '--artifact', 'mutants.out');
    expect(result.statuses).toEqual({ 'mutants.out/outcomes.json': 'ok' });
  });

  it('follows links to reports, also round a loop, and reads one outside the workspace', async () => {
    const folder = scratch({ 'src/a.ts': lines(2) });
    const outside = scratch({ 'lcov.info': missed });
    symlinkSync(outside, join(outside, 'reports'));
    expect((await judged(folder, '--artifact', join(outside, 'lcov.info'))).places('uncovered')).toEqual([
      'src/a.ts:2',
    ]);
    symlinkSync(outside, join(folder, 'coverage'));
    symlinkSync(join(outside, 'lcov.info'), join(folder, 'lcov.info'));
    const result = await judged(folder);
    expect([result.places('uncovered'), result.artifacts.length]).toEqual([['src/a.ts:2'], 1]);
  });
});

describe('the source scan', () => {
  it('reaches source folders with the names of build trees, but not what git ignores', async () => {
    const skipped = "it.skip('a', () => {});\n";
    const folder = scratch({
      'tools/build/a.test.ts': skipped,
      'dist/a.test.js': skipped,
      'build/a.test.js': skipped,
      'package.json': '{}',
      '.gitignore': '/dist\n',
    });
    expect((await judged(folder, '--scan-only')).places('skip')).toEqual(['tools/build/a.test.ts:1']);
  });
});

it('opening one package narrows what is shown, and keeps the paths and ids of the root', async () => {
  const folder = scratch({
    'unproven.toml': '[floors]\n"." = 100\n"a" = 50\n',
    'a/x.ts': lines(2),
    'b/x.ts': lines(2),
    'b/lcov.info': 'broken',
    'lcov.info': lcov({ 'a/x.ts': [1, 0], 'b/x.ts': [0, 0] }),
  });
  const narrowed = await judged(join(folder, 'a'));
  expect([narrowed.status, narrowed.places('uncovered')]).toEqual([0, ['a/x.ts:2']]);
  expect((await judged(folder)).findings).toContainEqual(narrowed.findings[0]);
});

it('doctor gives a project with no reports the command for each kind', async () => {
  const folder = scratch({
    'api/go.mod': 'module x\n',
    'unproven.toml': '[mutation]\ntool = ["gremlins", "unproven"]\n',
    'api/a.go': 'package x\n',
    'api/a_test.go': 'package x\nfunc TestA(t *testing.T) {}\n',
    'Cargo.toml': '[package]\nname = "x"\n',
    'src/lib.rs': '#[test]\nfn a() {}\n',
  });
  expect((await unproven(scratch({ 'go.mod': 'module x\n' }), 'doctor')).stdout).toContain('no package with tests');
  const { status, stdout } = await unproven(folder, 'doctor');
  expect(status).toBe(0);
  for (const command of [/cargo.llvm-cov/, 'Its own mutants', 'cargo test', '-coverprofile', 'gremlins', 'go test'])
    expect(stdout).toMatch(command);
  expect((await judged(folder)).status).toBe(2);
  write(folder, { 'api/coverage.out': 'mode: set\nx/a.go:1.1,1.9 1 1\n' });
  expect((await unproven(folder, 'doctor')).stdout).not.toMatch(/coverage: +go test/);
});
