import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { judged, read, unproven } from '../../support/cli';
import { cobertura, lcov, lines, marker, stryker } from '../../support/made-reports';
import { scratch } from '../../support/scratch';

const reason = ['--reason', 'Reviewed and found harmless.'];
const review = [...reason, '--owner', 'core', '--runs-for-real', 'nightly'];
const js = "it.skip('a', () => {});\n";
const python = 'import pytest\n@pytest.mark.skip\ndef test_a(): pass\n';

/** A root with a package in `pkg/[a]`, whose name must not be taken for a glob. */
const inner = 'pkg/[a]';
function monorepo(own: Record<string, string>, others: Record<string, string> = {}) {
  const moved = Object.entries({ 'unproven.toml': '', ...own }).map(([file, text]) => [`${inner}/${file}`, text]);
  return scratch({ 'unproven.toml': '', ...Object.fromEntries(moved), ...others });
}

/** The exit status from the root and in the package. */
async function statuses(folder: string, ...args: string[]) {
  return [(await judged(folder, ...args)).status, (await judged(join(folder, inner), ...args)).status];
}

describe.each([
  ['typescript', 'src/a.ts', 'lcov.info', lcov],
  ['python', 'src/a.py', 'coverage.xml', cobertura],
])('the settings of a %s package', (language, source, name, report) => {
  const half = { [source]: lines(2), [name]: report({ [source]: [1, 0] }) };
  const unmeasured = { 'other/b.ts': lines(9), 'other/lcov.info': lcov({ 'b.ts': [0, 0, 0] }) };

  it.each([
    ['[floors]\n"." = 51', 1],
    ['[floors]\n"." = 50', 0],
    ['[floors]\n"s*" = 51', 1],
    ['[floors]\n"src" = 50', 0],
    [`[language_floors]\n${language} = 51`, 1],
    [`[language_floors]\n${language} = 50`, 0],
    ['[mutation_floors]\n"." = 50', 1],
    ['[floors', 2],
    ['flors = 1', 2],
  ])('%j give exit %i from the root too', async (config, status) => {
    expect(await statuses(monorepo({ ...half, 'unproven.toml': config }, unmeasured))).toEqual([status, status]);
  });

  it('show a breach on their own line, and do not apply in a folder that the root ignores', async () => {
    const own = { ...half, 'unproven.toml': '[floors]\nsrc = 90' };
    expect((await judged(monorepo(own))).of('floor')).toMatchObject([
      { file: `${inner}/unproven.toml`, line: 2, message: expect.stringContaining(`of ${inner}/src is 50`) },
    ]);
    const ignored = monorepo(
      { ...own, 'deep/unproven.toml': '[' },
      { ...unmeasured, 'unproven.toml': 'ignore = ["pkg/**"]' },
    );
    expect((await judged(ignored)).status).toBe(0);
  });

  it('name, ignore and exclude within the package alone', async () => {
    const config = 'artifacts = ["ci/*.dat"]\nignore = ["old"]\nexclude = ["src"]';
    const own = { [source]: lines(2), 'ci/one.dat': half[name], 'old/lcov.info': 'SF:cut', 'unproven.toml': config };
    const result = await judged(monorepo(own, { 'src/b.ts': lines(1), 'old/lcov.info': lcov({ 'src/b.ts': [0] }) }));
    expect([result.statuses, result.places('uncovered')]).toEqual([
      { 'old/lcov.info': 'ok', [`${inner}/ci/one.dat`]: 'ok' },
      ['src/b.ts:1'],
    ]);
  });
});

it('warns of each setting that only the root can make, until the root makes it', async () => {
  const config = (to: string) => `run_window_minutes = 5\n[paths]\n"/app" = "${to}"\n[changed]\nfloor = 90\n`;
  const own = { 'unproven.toml': config('src') };
  const result = await judged(monorepo(own), '--scan-only');
  expect([result.status, result.places('review')]).toEqual([
    0,
    [1, 2, 5].map((line) => `${inner}/unproven.toml:${line}`),
  ]);
  expect((await judged(monorepo(own, { 'unproven.toml': config(`${inner}/src`) }), '--scan-only')).findings).toEqual(
    [],
  );
});

describe.each([
  ['test/a.test.js', js],
  ['tests/test_a.py', python],
])('a skip in %s of a package', (file, text) => {
  it.each(['test', 'file'])(
    'is allowed by %s and reopened from the root, in the list of the package',
    async (scope) => {
      const folder = monorepo({ [file]: text });
      const [{ id }] = (await judged(folder, '--scan-only')).of('skip');
      const list = `${inner}/${file.split('/')[0]}/skip-allowlist.toml`;
      expect((await unproven(folder, 'allow', id, ...review, '--scope', scope)).stdout).toContain(list);
      expect(read(folder, list)).toContain(`= "${file}`);
      expect(await statuses(folder, '--scan-only')).toEqual([0, 0]);
      expect((await judged(folder, '--scan-only')).of('review')).toEqual([]);
      expect((await unproven(folder, 'reopen', id)).status).toBe(0);
      expect(await statuses(folder, '--scan-only')).toEqual([1, 1]);
    },
  );

  it('is excused by its list or its helpers, which excuse nothing outside', async () => {
    const entry =
      '[[native]]\npath = "*"\npattern = "*"\nreason = "Reviewed and found harmless."\nowner = "a"\nruns_for_real = "b"\n';
    for (const excuse of [{ 'skip-allowlist.toml': entry }, { 'unproven.toml': '[skips]\nhelpers = ["test*"]' }]) {
      const { of } = await judged(monorepo({ [file]: text, ...excuse }, { [file]: text }), '--scan-only');
      expect(of('skip').filter(({ state }) => state === 'open')).toMatchObject([{ file }]);
    }
  });
});

it.each([
  ['src/a.ts', 'export const f = (a, b) => a > b;\n'],
  ['src/a.py', 'def f(a, b):\n    return a > b\n'],
])('a mutant in %s is marked and reopened from the root, in the ledger of the package', async (file, source) => {
  const report = stryker({ [file]: [source, ['a > b', 'a >= b', 'Survived']] });
  const folder = monorepo({ [file]: source, 'reports/mutation.json': report });
  const [{ id }] = (await judged(folder)).of('survivor');
  expect(await unproven(folder, 'mark', id, ...reason, '--in', 'ledger')).toMatchObject({ status: 0, stderr: '' });
  expect(read(folder, `${inner}/equivalent-mutants.toml`)).toContain(`file = "${file}"`);
  expect(await statuses(folder)).toEqual([0, 0]);
  expect((await unproven(folder, 'reopen', id)).status).toBe(0);
  expect(await statuses(folder)).toEqual([1, 1]);
});

it.each(['skip-allowlist.toml', 'tests/equivalent-mutants.toml'])(
  'a broken %s in a package is exit 2',
  async (file) => {
    const { status, errors } = await judged(monorepo({ [file]: '[[' }), '--scan-only');
    expect([status, errors]).toEqual([2, [expect.stringContaining(`${inner}/${file}:1`)]]);
  },
);

it('the allow-list of a package makes its conditional skips fail, and no others', async () => {
  const conditional = { 'a.test.js': "it.skipIf(slow)('a', () => {});\n" };
  const folder = monorepo({ ...conditional, 'skip-allowlist.toml': '' }, conditional);
  const { status, of } = await judged(folder, '--scan-only');
  expect([status, of('skip').filter(({ fails }) => fails)]).toMatchObject([1, [{ file: `${inner}/a.test.js` }]]);
});

it('a skip with no known file is allowed in the list of the package whose report names it', async () => {
  const folder = monorepo({ 'skips.jsonl': marker('redis', 'nowhere') });
  const [{ id }] = (await judged(folder)).of('skip');
  expect((await unproven(folder, 'allow', id, ...review)).stdout).toContain(`${inner}/skip-allowlist.toml`);
  for (const from of [folder, join(folder, inner)])
    expect((await judged(from)).of('skip')).toMatchObject([{ state: 'reviewed' }]);
});
