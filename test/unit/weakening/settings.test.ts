import { describe, expect, test } from 'vitest';
import { weakenings } from '../../support/change';
import { unproven, read } from '../../support/cli';
import { lcov, stryker } from '../../support/made-reports';
import { scratch } from '../../support/scratch';

const fail = 'changed.weakening = "fail"\n';
const why = '# The old importer is being replaced.';
const sources = ['src/a.ts', 'src/core/b.ts', 'pkg/c.ts', 'crates/x/src/lib.rs', 'svc/d.go', 'svc/gen/e.go'];
const project = {
  ...Object.fromEntries(sources.map((file, index) => [file, `step${index}();\n`])),
  'coverage/lcov.info': lcov(Object.fromEntries(sources.map((file) => [file, [1]]))),
  'unproven.toml': fail,
};

function expected(found: string[]) {
  return { found, status: found.some((one) => one.endsWith('fails')) ? 1 : 0 };
}

/** Each case is a file's text before and after, and the `line outcome` of each weakening in it. */
function check(file: string, cases: [name: string, before: string, after: string | null, ...found: string[]][]) {
  test.each(cases)('%s', async (_, before, after, ...found) => {
    expect(await weakenings({ ...project, [file]: before }, { [file]: after })).toMatchObject(
      expected(found.map((one) => `${file}:${one}`)),
    );
  });
}

describe('a floor', () => {
  const floors = (...lines: string[]) => `${fail}[floors]\n${lines.join('\n')}\n`;
  const two = floors('src = 80', 'pkg = 90');
  check('unproven.toml', [
    ['lowered', two, floors('src = 70', 'pkg = 90'), '3 fails'],
    ['lowered with a reason beside it', two, floors(`src = 70 ${why}`, 'pkg = 90'), '3 excused'],
    ['lowered with a reason above it', two, floors(why, 'src = 70', 'pkg = 90'), '4 excused'],
    ['lowered under an old comment', floors(why, 'src = 80'), floors(why, 'src = 70'), '4 fails'],
    ["lowered under another line's reason", two, floors(`src = 70 ${why}`, 'pkg = 70'), '3 excused', '4 fails'],
    ['removed', two, floors('pkg = 90'), '2 fails'],
    ['removed with a reason', two, floors(why, 'pkg = 90'), '3 excused'],
    ['commented out', floors('"src/core" = { percent = 80 }'), floors('# "src/core" = { percent = 80 }'), '3 fails'],
    ['made advisory', two, floors('src = { percent = 80, advisory = true }', 'pkg = 90'), '3 fails'],
    [
      'lowered in a table of its own',
      `${fail}[floors.src]\npercent = 80\n`,
      `${fail}[floors.src]\npercent = 8\n`,
      '3 fails',
    ],
    ['overridden by a more specific key', floors('"*" = 80'), floors('"*" = 80', 'src = 10'), '4 fails'],
    ['left to a lower glob', floors('"*" = 10', 'src = 80'), floors('"*" = 10'), '3 fails'],
    ['narrowed to a part', floors('src = 80'), floors('"src/core" = 80'), '3 fails'],
    ['diluted with other code', floors('src = 80'), floors('"." = 80'), '3 fails'],
    ['of a language', `${fail}language_floors.go = 80\n`, `${fail}language_floors.go = 79.5\n`, '2 fails'],
    ['of the changed lines lowered', `${fail}changed.floor = 90\n`, `${fail}changed.floor = 80\n`, '2 fails'],
    ['of the changed lines removed', `${fail}changed.floor = 90\n`, fail, '1 fails'],
    ['raised, and another added', floors('src = 80'), floors('src = 85', 'pkg = 10')],
    ['respelled and reordered', two, `floors = { './pkg/' = 90.0, "src" = { percent = 80 } }\n${fail}`],
    ['taken into a glob', floors('src = 80', 'pkg = 80'), floors('"*" = 80')],
  ]);

  check('pkg/unproven.toml', [
    ['of a package lowered', 'floors."." = 80\n', 'floors."." = 8\n', '1 fails'],
    ["deleted with a package's file", 'floors."." = 80\n', null, 'null fails'],
  ]);
  check('scripts/coverage_floors.toml', [
    ['of a crate lowered', '[lines]\nx = 80\n', '[lines]\nx = 8\n', '2 fails'],
    ['of a crate lowered with a reason', '[lines]\nx = 80\n', `[lines]\nx = 8 ${why}\n`, '2 excused'],
  ]);
  const go = 'threshold:\n  package: 80\n  total: 90\n';
  check('svc/.testcoverage.yml', [
    ["of Go's lowered", go, go.replace('90', '50'), '3 fails'],
    ["of Go's set to nothing", go, go.replace('90', '0'), '3 fails'],
    ["of Go's overridden", go, `${go}override:\n  - path: ^gen\n    threshold: 0\n`, '6 fails'],
    ["of Go's with a new exclusion", go, `${go}exclude:\n  paths:\n    - ^gen\n`, '6 fails'],
    ['the same with a reason', go, `${go}exclude:\n  paths:\n    - ^gen ${why}\n`, '6 excused'],
    ["of Go's deleted", go, null, 'null fails', 'null fails'],
  ]);
  const breakAt = (score: number, comment = '') =>
    `export default {\n  thresholds: { break: ${score} },${comment}\n};\n`;
  check('stryker.config.mjs', [
    ["of Stryker's lowered", breakAt(80), breakAt(60), '2 fails'],
    ['the same with a reason', breakAt(80), breakAt(60, ' // The importer is being replaced.'), '2 excused'],
    ["of Stryker's raised", breakAt(80), breakAt(90)],
  ]);

  const moved = {
    'pkg/c.ts': null,
    'lib/c.ts': project['pkg/c.ts'],
    'coverage/lcov.info': project['coverage/lcov.info'].replace('pkg/', 'lib/'),
  };
  test.each([
    ['goes with its deleted folder', two, { 'pkg/c.ts': null, 'unproven.toml': floors('src = 80') }],
    ['goes with its renamed folder', two, { ...moved, 'unproven.toml': floors('src = 80', 'lib = 90') }],
    [
      'is lowered as its folder is renamed',
      two,
      { ...moved, 'unproven.toml': floors('src = 80', 'lib = 9') },
      'unproven.toml:4 fails',
    ],
    [
      "moves to its package's file",
      two,
      { 'unproven.toml': floors('src = 80'), 'pkg/unproven.toml': 'floors."." = 90\n' },
    ],
    [
      'is lowered on the way',
      two,
      { 'unproven.toml': floors('src = 80'), 'pkg/unproven.toml': 'floors."." = 9\n' },
      'pkg/unproven.toml:1 fails',
    ],
    [
      'goes with the renamed settings',
      two,
      { 'unproven.toml': null, 'old.toml': two },
      ...Array(3).fill('unproven.toml:null fails'),
    ],
  ])('%s', async (_, before, change, ...found) => {
    expect(await weakenings({ ...project, 'unproven.toml': before }, change)).toMatchObject(expected(found));
  });

  test("a package's settings may move with it, and a comment at the root may explain their deletion", async () => {
    const own = `exclude = ["gen"]\nexclude_tests = true\nfloors."." = 80\n`;
    const base = { ...project, 'pkg/unproven.toml': own };
    expect(await weakenings(base, { ...moved, 'pkg/unproven.toml': null, 'lib/unproven.toml': own })).toMatchObject(
      expected([]),
    );
    const explained = {
      'pkg/unproven.toml': null,
      'unproven.toml': `# pkg/unproven.toml went with the old importer.\n${fail}`,
    };
    expect(await weakenings(base, explained)).toMatchObject(expected(Array(2).fill('pkg/unproven.toml:null excused')));
  });
});

describe('a setting', () => {
  check('unproven.toml', [
    ['adds to exclude', `${fail}exclude = ["pkg"]\n`, `${fail}exclude = ["pkg", "src/a.ts"]\n`, '2 fails'],
    ['adds to exclude with a reason', fail, `${fail}${why}\nexclude = [\n  "pkg",\n]\n`, '4 excused'],
    [
      'explains one of two',
      `${fail}exclude = [\n]\n`,
      `${fail}exclude = [\n  "pkg", ${why}\n  "src",\n]\n`,
      '3 excused',
      '4 fails',
    ],
    ['widens a pattern', `${fail}exclude = ["src/core"]\n`, `${fail}exclude = ["src"]\n`, '2 fails'],
    ['excludes what does not exist yet', fail, `${fail}exclude = ["later/**"]\n`, '2 fails'],
    [
      'narrows or respells a pattern',
      `${fail}exclude = ["src", "pkg"]\n`,
      `${fail}exclude = [\n  'pkg/**',\n  'src/core',\n]\n`,
    ],
    ['adds to ignore', fail, `${fail}ignore = ["reports/**"]\n`, '2 fails'],
    ['adds to helpers', fail, `${fail}[skips]\nhelpers = ["src/a.ts"]\n`, '3 fails'],
    ['drops a place of reports', `${fail}artifacts = ["out"]\n`, fail, '1 fails'],
    ['no longer requires a job', `${fail}jobs.required = ["linux"]\n`, fail, '1 fails'],
    ['switches ran_elsewhere on', fail, `${fail}skips.ran_elsewhere = true\n`, '2 fails'],
    ['switches exclude_tests off', `exclude_tests = true\n${fail}`, `exclude_tests = false\n${fail}`, '1 fails'],
    ['switches it off with a reason', `exclude_tests = true\n${fail}`, `${why}\n${fail}`, '1 excused'],
    ['switches weakening to warn', fail, 'changed.weakening = "warn"\n', '1 fails'],
    ['is deleted with its file', fail, null, 'null fails'],
    ['switches stricter ones on', '', `exclude_tests = true\n${fail}`],
    ['only warns by default', '', 'exclude = ["pkg"]\n', '1 warns'],
  ]);

  test("in a package's new, untracked file counts too", async () => {
    expect(await weakenings(project, { 'pkg/unproven.toml': 'exclude = ["*.ts"]\n' })).toMatchObject(
      expected(['pkg/unproven.toml:1 fails']),
    );
  });

  test("that switches a package's file off is one weakening", async () => {
    const base = { ...project, 'pkg/unproven.toml': 'exclude_tests = true\nfloors."." = 80\n' };
    expect(await weakenings(base, { 'unproven.toml': `${fail}ignore = ["pkg"] ${why}\n` })).toMatchObject(
      expected(['unproven.toml:2 excused']),
    );
  });
});

describe('with survivors', () => {
  const source = 'export const a = (n) => n > 1;\nexport const b = (n) => n < 2;\n';
  const report = (second: string) => ({
    'reports/mutation/mutation.json': stryker({
      'src/m.ts': [source, ['n > 1', 'n >= 1', 'Survived'], ['n < 2', 'n <= 2', second]],
    }),
  });
  const base = { 'src/m.ts': source, 'unproven.toml': fail, ...report('Killed') };
  const name = 'unproven-baseline.toml';
  const baselineOf = async (second: string) => {
    const folder = scratch({ ...base, ...report(second) });
    await unproven(folder, 'baseline', '--write');
    return read(folder, name);
  };

  test('a new mutation floor lets them pass, but not in the change that adopts the gate', async () => {
    const change = { 'unproven.toml': `${fail}mutation_floors."." = 10\n` };
    expect(await weakenings(base, change)).toMatchObject(expected(['unproven.toml:2 fails']));
    expect(await weakenings({ ...base, 'unproven.toml': '' }, change)).toMatchObject(
      expected(['unproven.toml:2 warns']),
    );
  });

  test('an entry added to the baseline needs a reason', async () => {
    const [short, long] = [await baselineOf('Killed'), await baselineOf('Survived')];
    const line = long.split('\n').findIndex((text) => text.includes('<=')) + 1;
    const before = { ...base, [name]: short };
    expect(await weakenings(before, { ...report('Survived'), [name]: long })).toMatchObject(
      expected([`${name}:${line} fails`]),
    );
    const explained = long.replace(/^.*<=.*$/m, `${why}\n$&`);
    expect(await weakenings(before, { ...report('Survived'), [name]: explained })).toMatchObject(
      expected([`${name}:${line + 1} excused`]),
    );
    expect(await weakenings({ ...base, [name]: long }, { [name]: short })).toMatchObject(expected([]));
  });

  test('a first baseline is no weakening, and deleting it or its record of tested files is', async () => {
    const text = await baselineOf('Killed');
    const before = { ...base, [name]: text };
    expect(await weakenings(base, { [name]: text })).toMatchObject(expected([]));
    expect(await weakenings(before, { [name]: null })).toMatchObject(expected([`${name}:null fails`]));
    const untested = await weakenings(before, {
      [name]: text.replace('mutation_tested = true', 'mutation_tested = false'),
    });
    expect(untested).toMatchObject({ status: 1, messages: expect.stringContaining('drops src/m.ts') });
  });
});
