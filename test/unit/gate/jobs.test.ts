import { describe, expect, test } from 'vitest';
import { missingJobs } from '../../../server/src/analysis/gate/required-jobs';
import { edit, judged, unproven } from '../../support/cli';
import { openLive } from '../../support/live';
import { junit, marker } from '../../support/made-reports';
import { scratch, setAge } from '../../support/scratch';
import { allowList, entry } from '../reviews/project';

const file = 'test/a.test.ts';
const source =
  "it.skipIf(!windows)('drives', () => {});\nit.skipIf(!gpu)('shades', () => {});\nit('adds', () => {});\n";
const matrix = {
  [file]: source,
  'ci/linux/junit.xml': junit(file, { drives: 'skipped', shades: 'skipped', adds: 'passed' }),
  'ci/windows/deep/junit.xml': junit(file.replace('/', '\\'), { drives: 'passed', shades: 'skipped', adds: 'passed' }),
};
const trusting = { 'unproven.toml': '[skips]\nran_elsewhere = true\n' };
const check = (files, ...flags) => judged(scratch(files), '--artifact', 'ci', ...flags);
const failing = (result) =>
  result.findings.filter(({ fails }) => fails).map(({ skip, kind }) => skip?.test.split('::')[1] ?? kind);

test('a skip says where it skipped and where it passed', async () => {
  const result = await check(matrix);
  expect(result.of('skip').map(({ skip }) => [skip.skippedIn, skip.ranIn])).toEqual([
    [['linux'], ['windows']],
    [['linux', 'windows'], []],
  ]);
  expect(failing(result)).toEqual(['drives', 'shades']);
});

test.each(['text', 'markdown', 'sarif', 'github'])('so does the output as %s', async (format) => {
  const { stdout } = await unproven(scratch(matrix), 'check', '--artifact', 'ci', '--format', format);
  expect(stdout).toMatch(/Skipped in linux(,|%2C) windows; passed in no job/);
});

describe('ran_elsewhere', () => {
  test('lets through only the test that passed in some job', async () => {
    expect(failing(await check({ ...matrix, ...trusting }))).toEqual(['shades']);
  });

  test('tells namesakes in two classes apart', async () => {
    const python =
      'class TestA:\n  @skipIf(X, "x")\n  def test_x(self): pass\nclass TestB:\n  def test_x(self): pass\n';
    const report = (name, body) =>
      `<testsuite name="pytest"><testcase classname="test_a.${name}" name="test_x">${body}</testcase></testsuite>`;
    const files = {
      'test_a.py': `from unittest import skipIf\n${python}`,
      'ci/a/junit.xml': report('TestA', '<skipped/>'),
      ...trusting,
    };
    expect(failing(await check({ ...files, 'ci/b/junit.xml': report('TestB', '') }))).toEqual(['TestA > test_x']);
    expect(failing(await check({ ...files, 'ci/b/junit.xml': report('TestA', '') }))).toEqual([]);
  });

  test('never applies to a marker, or to a construct that always skips', async () => {
    const marked = { ...matrix, ...trusting, 'ci/linux/skips.jsonl': marker('pg', 'drives') };
    expect(failing(await check(marked))).toEqual(['drives', 'shades']);
    expect(
      failing(await check({ ...matrix, ...trusting, [file]: source.replace('skipIf(!windows)', 'skip') })),
    ).toEqual(['drives', 'shades']);
  });

  test('applies to a test that only one job declares, until the file is edited', async () => {
    const folder = scratch({
      [file]: "if (windows) {\n  it('drives', () => {});\n}\nif (gpu) {\n  it('shades', () => {});\n}\n",
      'ci/windows/junit.xml': junit(file, { drives: 'passed' }),
      [allowList]: '',
      ...trusting,
    });
    expect(failing(await judged(folder, '--artifact', 'ci'))).toEqual(['shades']);
    edit(folder, file, (text) => text.replace('windows', 'false'));
    expect(failing(await judged(folder, '--artifact', 'ci'))).toEqual(['drives', 'shades']);
  });

  test('takes no pass from an older run', async () => {
    const folder = scratch({
      [file]: source,
      ...trusting,
      'reports/old/junit.xml': matrix['ci/windows/deep/junit.xml'],
      'reports/new/junit.xml': matrix['ci/linux/junit.xml'],
    });
    setAge(`${folder}/${file}`, 900);
    setAge(`${folder}/reports/old/junit.xml`, 600);
    expect(failing(await judged(folder))).toEqual(['drives', 'shades']);
  });
});

test.each([
  ['drives', 'windows', []],
  ['drives', 'linux', ['review']],
  ['shades', 'windows', ['review']],
  ['shades', 'nightly', []],
])('an entry that says %s runs in %s', async (name, job, expected) => {
  const list =
    entry('skip', 'component = "n/a"', `test = "*::${name}"`, `runs_for_real = "${job}"`) +
    entry('skip', 'component = "n/a"');
  expect(failing(await check({ ...matrix, [allowList]: list }))).toEqual(expected);
});

test('the view says it too, also for the rows of one construct', async () => {
  const rows = junit(file, { 'disk > a': 'skipped', 'disk > b': 'skipped' });
  const suite = "describe.skipIf(!windows)('disk', () => {\n  it('a', () => {});\n  it('b', () => {});\n});\n";
  const folder = scratch({
    [file]: suite,
    'unproven.toml': 'artifacts = ["ci"]',
    'ci/linux/junit.xml': rows,
    'ci/mac/junit.xml': rows.replaceAll('<skipped/>', ''),
  });
  const view = await openLive(folder);
  const leaves = async (path) =>
    (
      await Promise.all(
        (await view.rows(path)).map(async (row) => (row.hasChildren ? await leaves([...path, row.label]) : [row])),
      )
    ).flat();
  expect((await leaves([])).filter(({ finding }) => finding?.kind === 'skip')).toMatchObject([
    {
      description: expect.stringContaining('skipped in linux; passed in mac'),
      tooltip: expect.stringContaining('Skipped in linux; passed in mac.'),
    },
  ]);
});

describe('[jobs] required', () => {
  const passing = junit(file, { adds: 'passed' });
  const project = { [file]: "it('adds', () => {});\n", 'unproven.toml': '[jobs]\nrequired = ["linux", "windows"]\n' };
  const missing = (job, found) =>
    `There is no report from the job ${job}, which [jobs] in unproven.toml requires. ${found} Stamp its reports with \`unproven run --job\`, or put them in a folder of that name under --artifact.`;

  test.each([
    [['linux/junit.xml', 'windows/deep/junit.xml'], 0, []],
    [['linux/junit.xml', 'mac/junit.xml'], 2, [missing('windows', 'The reports are from linux, mac.')]],
    [['junit.xml'], 2, ['linux', 'windows'].map((job) => missing(job, 'No report names its job.'))],
  ])('with the reports %j', async (paths, status, errors) => {
    const reports = Object.fromEntries(paths.map((path) => [`ci/${path}`, passing]));
    expect(await check({ ...project, ...reports })).toMatchObject({ status, errors });
  });

  test('a job whose report cannot be read has not arrived', async () => {
    const { errors } = await check({ ...project, 'ci/linux/junit.xml': passing, 'ci/windows/junit.xml': '' });
    expect(errors).toContain(missing('windows', 'The reports are from linux.'));
  });

  test('a job that sent only a stamp has arrived', () => {
    const reports = [{ job: 'linux', path: 'ci/linux/junit.xml', facts: {} }] as never;
    expect(missingJobs(['linux', 'mac', 'windows'], reports, ['windows'])).toEqual([
      missing('mac', 'The reports are from linux, windows.'),
    ]);
  });
});
