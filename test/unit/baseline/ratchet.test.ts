import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { sourceOf } from '../../../scripts/lib/source.mjs';
import { commitAll, edit, git, judged, read, unproven } from '../../support/cli';
import { junit, lcov, lines } from '../../support/made-reports';
import { scratch, scratchFixture, write } from '../../support/scratch';
import { node } from '../prove/tellers';
import { after, baselineFile, run, source, surviving, withBaseline } from './project';

const ignored = { '.gitignore': 'reports\nlcov.info\njunit.xml\n' };
const changed = ['--changed', 'main'];
const fee = { 'src/fee.ts': source({ fee: [10, 20] }) };

// The frozen files must never be rewritten to make a test pass.
describe('version 1', () => {
  it.each(['shop', 'java-tolls', 'rust-tariff'])(
    'of %s is rewritten as the frozen version 2, which is no weakening',
    async (name) => {
      const frozen = (version: string) => join(import.meta.dirname, 'frozen', `${name}${version}.toml`);
      const folder = scratchFixture(name, {
        [baselineFile]: readFileSync(frozen(''), 'utf8'),
        'unproven.toml': '[changed]\nweakening = "fail"\n',
      });
      commitAll(folder, 20);
      expect((await unproven(folder, 'check', '--fix')).stderr).toContain('as version 2');

      expect(read(folder, baselineFile)).toBe(readFileSync(frozen('-2'), 'utf8'));
      expect((await judged(folder, ...changed)).of('weakening')).toEqual([]);
      expect((await judged(folder)).findings.filter(({ fails }) => fails)).toEqual([]);
    },
  );
});

it('a formatter lapses no entry, and bringing the keys up to date is no weakening', async () => {
  const folder = await withBaseline({
    ...ignored,
    ...run(fee, surviving(10)),
    'unproven.toml': '[changed]\nweakening = "fail"\n',
  });
  commitAll(folder, 20);
  const wrapped = { 'src/fee.ts': fee['src/fee.ts'].replaceAll(') total--;', ') {\n    total--\n  }') };
  expect(await after(folder, run(wrapped, surviving(10)), ...changed)).toEqual([0]);
  expect((await unproven(folder, 'check', '--fix')).stderr).toContain('up to date');
  expect(await after(folder, {}, ...changed)).toEqual([0]);
  write(folder, run({ 'src/fee.ts': wrapped['src/fee.ts'].replaceAll('--', '--;') }));
  expect((await unproven(folder, 'check', '--fix')).stderr).toContain('Removed 1 entry');
});

describe('a package that was mutation-tested', () => {
  const floor = { 'unproven.toml': '[mutation_floors]\n"." = 0\n' };
  const [tax, vat] = [{ 'src/tax.ts': source({ tax: [30] }) }, { 'src/vat.ts': source({ vat: [50] }) }];

  it('is guarded in files that come later, but not in those that the run left out', async () => {
    const folder = await withBaseline({ ...floor, ...vat, ...run({ ...fee, ...tax }) });
    const added = { 'src/new.ts': source({ late: [70] }) };
    expect(await after(folder, run({ ...fee, ...vat, ...added }, surviving(50, 70)))).toEqual([1, 'src/new.ts:2']);
  });

  it('is not guarded after a run on a small part of it', async () => {
    const folder = await withBaseline({ ...floor, ...tax, ...vat, ...run(fee) });
    expect(await after(folder, run({ 'src/new.ts': source({ late: [70] }) }, surviving(70)))).toEqual([0]);
  });

  it('says when a changed file has no result, and then cannot judge with --strict', async () => {
    const results = { 'junit.xml': junit('a.test.ts', { runs: 'passed' }) };
    const folder = await withBaseline({ ...ignored, ...run(fee), 'a.test.ts': "it('runs', () => {});\n" });
    commitAll(folder, 20);
    rmSync(join(folder, 'reports'), { recursive: true });
    write(folder, { 'src/fee.ts': `// Fees.\n${fee['src/fee.ts']}`, ...results });
    expect(await judged(folder, ...changed, '--strict')).toMatchObject({ status: 0, warnings: [] });
    write(folder, { 'src/fee.ts': source({ fee: [10, 21] }), ...results });
    expect(await judged(folder, ...changed)).toMatchObject({
      status: 0,
      warnings: [expect.stringContaining('guards src/fee.ts')],
    });
    expect((await judged(folder, ...changed, '--strict')).status).toBe(2);
  });
});

it("a package's own baseline applies from the top, and gets that package's new entries", async () => {
  const inPackage = (files) => Object.fromEntries(Object.entries(files).map(([file, text]) => [`pkg/${file}`, text]));
  const folder = scratch({
    'unproven.toml': '',
    ...inPackage({ 'unproven.toml': '', 'package.json': '{}', ...run(fee, surviving(10)) }),
  });
  await unproven(join(folder, 'pkg'), 'baseline', '--write');
  expect(await after(folder, {})).toEqual([0]);
  expect(await after(folder, inPackage(run(fee, surviving(10, 20))))).toEqual([1, 'pkg/src/fee.ts:3']);
  await unproven(folder, 'baseline', '--write');
  expect([existsSync(join(folder, baselineFile)), (await judged(join(folder, 'pkg'))).status]).toEqual([false, 0]);
});

describe('skips', () => {
  it('that are conditional are recorded, so that a first allow-list does not fail them', async () => {
    const folder = await withBaseline({ ...run(fee), 'a.test.ts': "it.skipIf(offline)('net', () => {});\n" });
    expect(await after(folder, { 'skip-allowlist.toml': '' })).toEqual([0]);
  });

  it('in one more row of a tolerated test are not new', async () => {
    const tests = (rows: number[]) => ({
      'test_a.py': `import pytest\n\n@pytest.mark.skip\n@pytest.mark.parametrize("n", [${rows.join()}])\ndef test_cost(n):\n    pass\n\ndef test_runs():\n    pass\n`,
      'junit.xml': junit('test_a', {
        ...Object.fromEntries(rows.map((n) => [`test_cost[${n}]`, 'skipped'])),
        test_runs: 'passed',
      }),
    });
    const folder = await withBaseline(tests([1]));
    expect([await after(folder, tests([1, 2])), await after(folder, tests([3]))]).toEqual([[0], [0]]);
  });
});

it('after init, explain puts an old survivor before old uncovered lines', async () => {
  const folder = scratch({
    ...run(fee, surviving(10)),
    'src/idle.ts': lines(3),
    'lcov.info': lcov({ 'src/idle.ts': [0, 0, 0] }),
  });
  await unproven(folder, 'init');
  expect(JSON.parse((await unproven(folder, 'explain', '--format', 'json')).stdout).gaps[0].function).toBe('fee');
});

describe('floors', () => {
  const code = (name: string) => `export function ${name}(n) {\n  return n + 1;\n}\n`;
  const covered = (folder: string, more = {}) => ({
    'lcov.info': lcov({ [`${folder}/x.js`]: [1, 1, 1], [`${folder}/y.js`]: [1, 0, 1], 'b/z.js': [1, 1, 1], ...more }),
  });
  async function adopted() {
    const packages = {
      'a/package.json': '{}',
      'a/x.js': code('x'),
      'a/y.js': code('y'),
      'b/package.json': '{}',
      'b/z.js': code('z'),
    };
    const folder = scratch({ ...ignored, ...packages, 'a/y.test.js': "it('y', () => y(1));\n", ...covered('a') });
    await unproven(folder, 'init');
    commitAll(folder, 20);
    return folder;
  }
  const floors = (folder: string) => read(folder, 'unproven.toml').match(/^"\w" = \d+/gm);
  const withoutX = { 'lcov.info': lcov({ 'a/y.js': [1, 0, 1], 'b/z.js': [1, 1, 1] }) };

  it('follow a renamed package, and go with a deleted one', async () => {
    const folder = await adopted();
    git(folder, ['mv', 'a', 'c']);
    expect([await after(folder, covered('c'), ...changed, '--fix'), floors(folder)]).toEqual([
      [0],
      ['"c" = 83', '"b" = 100'],
    ]);
    git(folder, ['rm', '-rf', 'b']);
    expect([await after(folder, {}, '--fix'), floors(folder)]).toEqual([[0], ['"c" = 83']]);
  });

  it('are lowered, with the reason, when only tested code went', async () => {
    const folder = await adopted();
    rmSync(join(folder, 'a/x.js'));
    expect(await after(folder, withoutX, ...changed, '--fix')).toEqual([0]);
    expect(read(folder, 'unproven.toml')).toContain(
      '# Lowered from 83: 3 lines of tested code went, which left 66.67%.\n"a" = 66\n',
    );
  });

  it.each([
    ['a test was edited too', { 'a/y.test.js': "it('y', () => {});\n" }],
    ['an uncovered line was changed too', { 'a/y.js': code('y').replace('1', '2') }],
  ])('stay when %s', async (_, more) => {
    const folder = await adopted();
    rmSync(join(folder, 'a/x.js'));
    expect([(await after(folder, { ...more, ...withoutX }, ...changed, '--fix'))[0], floors(folder)[0]]).toEqual([
      1,
      '"a" = 83',
    ]);
  });

  it.each([
    ['b/new.js', '', 1],
    ['b/new.js', '// @generated\n', 0],
    ['b/examples/new.js', '', 0],
    ['b/reports/new.js', '', 0],
  ])('with --changed count %s %j, which no report measures, as they should', async (file, head, status) => {
    const folder = await adopted();
    expect((await after(folder, { [file]: head + code('late'), ...covered('a') }, ...changed))[0]).toBe(status);
  });

  it('of the changed lines are not lifted by a file that git ignores', async () => {
    const folder = scratch({
      '.gitignore': 'lcov.info\nversion.js\n',
      'unproven.toml': '[changed]\nfloor = 80\n',
      'a.js': lines(1),
    });
    commitAll(folder, 20);
    const report = { 'lcov.info': lcov({ 'a.js': [0], 'version.js': Array(9).fill(1) }) };
    expect((await after(folder, { 'a.js': 'other();\n', 'version.js': lines(9), ...report }, ...changed))[0]).toBe(1);
  });
});

describe('init --ci', () => {
  const workflow = '.github/workflows/unproven.yml';

  it('runs the tests first, says which line to fill in, and never overwrites a file', async () => {
    const folder = scratch({
      ...node.files,
      ...node.source([['big', 'n', 'n > 9']]),
      ...node.tests({ big: [[9], [10]] }),
      '.gitlab-ci.yml': 'mine: {}\n',
    });
    commitAll(folder, 20);
    const { status, stdout } = await unproven(folder, 'init', '--ci', 'github');
    expect([status, stdout]).toEqual([0, expect.stringMatching(/1 test passed[^]*fill in the line UNPROVEN_SOURCE/)]);
    expect(read(folder, workflow)).toMatch(/merge_group:[^]*npm install --no-package-lock[^]*unproven prove/);
    edit(folder, workflow, () => 'edited');
    for (const service of ['github', 'gitlab']) await unproven(folder, 'init', '--ci', service);
    expect([workflow, '.gitlab-ci.yml', '.gitlab/unproven.yml'].map((file) => read(folder, file))).toEqual([
      'edited',
      'mine: {}\n',
      expect.stringContaining('unproven prove'),
    ]);
  });

  it.each([
    ['https://me:token@example.test/a/unproven.git', 'git+https://example.test/a/unproven.git#'],
    ['git@example.test:a/unproven.git', 'git+https://example.test/a/unproven.git#'],
    ['/home/me/unproven', null],
  ])('installs a copy that was cloned from %s', (url, spec) => {
    const folder = scratch();
    commitAll(folder);
    git(folder, ['remote', 'add', 'origin', url]);
    expect(sourceOf(folder, {})).toBeNull();
    git(folder, ['update-ref', 'refs/remotes/origin/main', 'HEAD']);
    expect(sourceOf(folder, {})).toBe(spec && spec + git(folder, ['rev-parse', 'HEAD']).trim());
  });
});
