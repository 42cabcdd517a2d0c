import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { commitAll, git, judged, read, unproven } from '../../support/cli';
import { junit, lcov, lines } from '../../support/made-reports';
import { scratch, scratchFixture, write } from '../../support/scratch';
import { after, baselineFile, run, source, surviving } from './project';

const fee = { 'src/fee.ts': source({ fee: [10, 20] }) };
const covered = (...hits: number[]) => ({
  'lcov.info': lcov({ 'src/fee.ts': hits, 'test/fee.test.ts': [1, 1, 1, 1, 1] }),
});
/** Its product code is 2/3 covered, and 7/8 with the tests. */
const project = (more = {}) =>
  scratch({
    'package.json': '{}',
    'test/fee.test.ts': lines(5),
    '.gitignore': 'reports\nlcov.info\n',
    ...run(fee, surviving(10)),
    ...covered(1, 1, 0),
    ...more,
  });
const settings = (folder: string) => read(folder, 'unproven.toml').replace(/(?<![^\n])(?:#.*)?\r?\n/g, '');

describe('unproven init', () => {
  it('writes the settings with a floor on product code, says what it tolerated, and what to do for CI', async () => {
    const folder = project();
    const { status, stdout } = await unproven(folder, 'init');
    expect(status).toBe(0);
    expect(stdout).toMatch(/Tolerated from now on: 1 survivor\.[^]*The gate holds[^]*unproven init --ci/);
    expect(settings(folder)).toBe(
      'exclude_tests = true\n[floors]\n"." = 66\n[changed]\nweakening = "fail"\n[skips]\nran_elsewhere = true\n',
    );
    expect(read(folder, 'unproven.toml').match(/^# /gm)).toHaveLength(4);
  });

  it('makes a gate that holds on its own change, and fails on each step back', async () => {
    const folder = project();
    commitAll(folder, 20);
    git(folder, ['checkout', '--quiet', '-b', 'gate']);
    expect(await after(folder, {})).toEqual([1, 'src/fee.ts:2']);
    await unproven(folder, 'init');
    const changed = ['--changed', 'main'];
    expect(await after(folder, {}, ...changed)).toEqual([0]);
    expect(await after(folder, covered(1, 0, 0), ...changed)).toEqual([1, 'unproven.toml:6']);
    const weaker = { ...covered(1, 1, 0), ...run(fee, surviving(10, 20)) };
    expect(await after(folder, weaker, ...changed)).toEqual([1, 'src/fee.ts:3']);
  });

  it('writes no comment that excuses a later weakening, and lets a rename pass', async () => {
    const folder = project();
    await unproven(folder, 'init');
    commitAll(folder, 20);
    const changed = ['--changed', 'main'];
    const config = read(folder, 'unproven.toml');
    expect(await after(folder, { 'unproven.toml': config.replace('= 66', '= 5') }, ...changed)).toEqual([
      1,
      'unproven.toml:6',
    ]);
    expect(await after(folder, { 'unproven.toml': config.replace('"fail"', '"warn"') }, ...changed)).toEqual([
      1,
      'unproven.toml:10',
    ]);

    write(folder, {
      'unproven.toml': config,
      ...run({ 'src/fee.ts': source({ charge: [10, 20] }) }, surviving(10)),
      ...covered(1, 1, 0),
    });
    expect((await unproven(folder, 'baseline', '--write')).stdout).toContain('took 1 entry to moved code');
    expect(await after(folder, {}, ...changed)).toEqual([0]);
    write(folder, run({ 'src/fee.ts': source({ charge: [10, 20] }) }, surviving(10, 20)));
    await unproven(folder, 'baseline', '--write');
    expect(await after(folder, {}, ...changed)).toEqual([1, expect.stringContaining(baselineFile)]);
  });

  it.each(['shop', 'go-stock', 'java-tolls', 'js-parcel', 'py-fines', 'rust-tariff', 'rust-vault'])(
    'takes %s from red to green',
    async (name) => {
      const folder = scratchFixture(name);
      expect((await judged(folder)).status).toBe(1);
      expect((await unproven(folder, 'init')).status).toBe(0);
      expect((await judged(folder)).status).toBe(0);
    },
  );

  it('changes nothing the second time, not even to tolerate a new survivor', async () => {
    const folder = project();
    await unproven(folder, 'init');
    const written = () => ['unproven.toml', baselineFile].map((file) => read(folder, file));
    const first = written();
    write(folder, covered(1, 1, 1));
    expect(await unproven(folder, 'init')).toMatchObject({ status: 0, stdout: expect.stringContaining('already') });
    write(folder, run(fee, surviving(10, 20)));
    expect(await unproven(folder, 'init')).toMatchObject({ status: 1, stdout: expect.stringContaining('fee.ts:3') });
    expect(written()).toEqual(first);
  });

  it.each([
    [
      'exclude_tests = false\n[floors]\n"." = 10\n[changed]\nweakening = "warn"\n[skips]\nran_elsewhere = false\n',
      'exclude_tests = false\n[floors]\n"." = 10\n[changed]\nweakening = "warn"\n[skips]\nran_elsewhere = false\n',
    ],
    [
      'changed = { floor = 90 }\r\nskips.helpers = []\r\n',
      'exclude_tests = true\r\nchanged = { weakening = "fail", floor = 90 }\r\nskips.helpers = []\r\nskips.ran_elsewhere = true\r\n[floors]\r\n"." = 66\r\n',
    ],
  ])('adds to the settings that are there and overwrites none: %j', async (before, now) => {
    const folder = project({ 'unproven.toml': before });
    expect((await unproven(folder, 'init')).status).toBe(0);
    expect(settings(folder)).toBe(now);
  });

  it('does not exclude tests where that would breach a floor', async () => {
    const folder = project({ 'unproven.toml': '[floors]\n"." = 80\n' });
    const { status, stdout } = await unproven(folder, 'init');
    expect([status, stdout]).toEqual([0, expect.stringContaining('exclude_tests was not set')]);
    expect(settings(folder)).not.toContain('exclude_tests');
  });

  it.each([
    ['no reports and no tests', () => scratch({ ...fee, 'go.mod': 'module a\n' }), 2, /no package with tests/],
    ['a failed test', () => project({ 'junit.xml': junit('a.test.ts', { adds: 'failed' }) }), 1, /adds.*tests pass/],
    ['a cut report', () => project({ 'junit.xml': '<testsuites><testsuite>' }), 2, /junit\.xml/],
  ])('with %s writes nothing, and says what to do first', async (_, make, status, message) => {
    const folder = make();
    expect(await unproven(folder, 'init')).toMatchObject({ status, stderr: expect.stringMatching(message) });
    expect(['unproven.toml', baselineFile].filter((file) => existsSync(join(folder, file)))).toEqual([]);
  });

  it('writes nothing beside a baseline that does not parse', async () => {
    const folder = project({ [baselineFile]: 'version = 7' });
    expect((await unproven(folder, 'init')).status).toBe(2);
    expect([existsSync(join(folder, 'unproven.toml')), read(folder, baselineFile)]).toEqual([false, 'version = 7']);
  });
});

describe('unproven floors', () => {
  it('suggests mutation floors, and records them only when asked to', async () => {
    const folder = project();
    const { stdout } = await unproven(folder, 'floors', '--write');
    expect(stdout).toMatch(/Mutation score +Floor +Suggested\n\. +1\/2 mutants +50% +- +45\n/);
    expect(await after(folder, {})).toEqual([1, 'src/fee.ts:2']);
    await unproven(folder, 'floors', '--write', '--mutation');
    expect(read(folder, 'unproven.toml')).toContain('[mutation_floors]\n"." = 45\n');
    expect(await after(folder, {})).toEqual([0]);
  });
});
