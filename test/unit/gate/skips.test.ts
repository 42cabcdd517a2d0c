import { expect, it } from 'vitest';
import { judged, unproven } from '../../support/cli';
import { junit, marker } from '../../support/made-reports';
import { scratch } from '../../support/scratch';

const entry = (more: string) =>
  `[[skip]]\n${more}\nreason = "The unit jobs start no server."\nowner = "core"\nruns_for_real = "nightly"\n`;
const conditional = { 'a.test.ts': "it.skipIf(!process.env.DB)('stores', () => {});\n" };

it.each([
  ['no construct', { 'a.test.ts': "it('runs', () => {});\n" }, 0, 0],
  ['a plain skip', { 'a.test.ts': "it.skip('parked', () => {});\n" }, 1, 0],
  ['a conditional skip, before there is an allow-list', conditional, 0, 1],
  ['a conditional skip, once there is one', { ...conditional, 'skip-allowlist.toml': '' }, 1, 0],
  ['a conditional skip that is listed', { ...conditional, 'skip-allowlist.toml': entry('component = "n/a"') }, 0, 0],
  [
    'a helper named in unproven.toml',
    { ...conditional, 'skip-allowlist.toml': '', 'unproven.toml': '[skips]\nhelpers = ["a.test.ts"]' },
    0,
    0,
  ],
  [
    'an expired entry',
    { ...conditional, 'skip-allowlist.toml': entry('component = "n/a"\nexpires = "2020-01-01"') },
    1,
    0,
  ],
  ['a list that does not parse', { 'skip-allowlist.toml': '[[skip' }, 2, 0],
  ['a broken report, which is not read', { 'lcov.info': '' }, 0, 0],
  ['a suppression with no reason', { 'a.ts': '// Stryker disable next-line all\nconst a = b > 1;\n' }, 1, 0],
  ['a suppression with one', { 'a.ts': '// Stryker disable next-line all: only logged\nconst a = b > 1;\n' }, 0, 0],
])('--scan-only with %s', async (_, files, status, notices) => {
  const result = await judged(scratch(files), '--scan-only');
  expect([result.status, result.notices.length]).toEqual([status, notices]);
});

it.each([
  [[], 0],
  [['--job', 'ci/unit-linux'], 0],
  [['--job', 'ci/services'], 1],
  [['--require', 'redis'], 0],
  [['--require', 'redis', '--require', 'postgres'], 1],
])('a listed marker with %j', async (flags, status) => {
  const folder = scratch({
    'a.test.ts': "it('stores', () => {});\n",
    'junit.xml': junit('a.test.ts', { stores: 'passed' }),
    'skips.jsonl': marker('postgres', 'stores'),
    'tests/skip-allowlist.toml': entry('component = "postgres"\njobs = ["ci/unit-*"]'),
  });
  const result = await judged(folder, ...flags);
  expect([result.status, result.of('skip').map(({ state }) => state)]).toEqual([
    status,
    [status === 0 ? 'reviewed' : 'open'],
  ]);
});

it.each([
  ['oci:docker', 1],
  ['oci', 1],
  ['oci*', 1],
  ['all', 1],
  ['postgres, oci', 1],
  ['oc', 0],
  ['oci:podman,docker', 0],
])('--require %s', async (value, status) => {
  const folder = scratch({
    'skips.jsonl': marker('oci:docker', 'runs'),
    'skip-allowlist.toml': entry('component = "oci*"'),
  });
  expect((await judged(folder, '--require', value)).status).toBe(status);
});

it('--require refuses an empty value, as from an unset variable', async () => {
  expect(await unproven(scratch(), 'check', '--require=')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('--require needs'),
  });
});

it('a construct keeps its id when a report comes to name its test', async () => {
  const source = { 'a.test.ts': "it.skip('parked', () => {});\nit('runs', () => check());\n" };
  const scanned = await judged(scratch(source), '--scan-only');
  const reported = await judged(
    scratch({ ...source, 'junit.xml': junit('a.test.ts', { parked: 'skipped', runs: 'passed' }) }),
  );
  expect(reported.findings.map(({ id }) => id)).toEqual([scanned.findings[0].id]);
});

it.each(['app.LateTest', 'tests.test_late', 'Shop.Tests.Late'])(
  "keeps a skip of the class %s apart from a script's test with its title",
  async (name) => {
    const report = (group) =>
      `<testsuite name="${group}"><testcase classname="${group}" name="adds"><skipped/></testcase></testsuite>`;
    const folder = scratch({
      'test/a.test.ts': "it.skip('adds', () => {});\n",
      'ci/a.xml': report('test/a.test.ts'),
      'ci/b.xml': report(name),
    });
    expect((await judged(folder, '--artifact', 'ci')).of('skip').map(({ file }) => file)).toEqual([
      'test/a.test.ts',
      null,
    ]);
  },
);
