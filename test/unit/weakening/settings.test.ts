import { describe, expect, test } from 'vitest';
import { weakenings } from '../../support/change';
import { lcov } from '../../support/made-reports';
import {
  checkChanges,
  checkEdits,
  fail,
  named,
  projectOf,
  renamed,
  summary,
  weakeningsOf,
  why,
} from './settings-support';

const project = projectOf('src/a.ts', 'src/core/b.ts', 'pkg/c.ts');
const lines = (...all: string[]) => `${fail}${all.join('\n')}\n`;
const root = (...all: string[]) => ({ 'unproven.toml': lines(...all) });
const own = (text: string) => ({ 'pkg/unproven.toml': `${text}\n` });
const moved = renamed(project, 'pkg/c.ts', 'lib/c.ts');

describe('a list of what is left out', () => {
  const exclude = (...items: string[]) => lines(`exclude = ${JSON.stringify(items)}`);
  checkEdits(project, 'unproven.toml', [
    ['grows', exclude('pkg'), exclude('pkg', 'src/a.ts'), '2 adds `src/a.ts` to `exclude`'],
    [
      'grows with a reason above it',
      lines('exclude = [', '  "src",', ']'),
      lines(why, 'exclude = [', '  "src",', '  "pkg",', ']'),
      '5 adds `pkg` to `exclude` (excused)',
    ],
    [
      'explains one of two patterns',
      lines('exclude = [', ']'),
      lines('exclude = [', `  "pkg", ${why}`, '  "src",', ']'),
      '3 adds `pkg` to `exclude` (excused)',
      '4 adds `src` to `exclude`',
    ],
    ['widens a pattern', exclude('src/core'), exclude('src'), '2 adds `src` to `exclude`'],
    ['names what does not exist yet', fail, exclude('later/**'), '2 adds `later/**` to `exclude`'],
    ['narrows or respells patterns', exclude('src', 'pkg'), exclude('pkg/**', 'src\\core', '**/a.ts')],
    ['narrows a pattern that names nothing', exclude('later'), exclude('later/gen')],
    ['keeps a pattern that names nothing', exclude('later/{a,b}', 'pkg'), exclude('later/{a,b}')],
    ['of reports grows', fail, lines('ignore = ["reports/**"]'), '2 adds `reports/**` to `ignore`'],
    ['of helpers grows', fail, lines('[skips]', 'helpers = ["src/a.ts"]'), '3 adds `src/a.ts` to `helpers`'],
    ['only warns by default', '', 'exclude = ["pkg"]\n', '1 adds `pkg` to `exclude` (warns)'],
  ]);

  const missed = { 'coverage/lcov.info': lcov({ 'src/a.ts': [1], 'pkg/c.ts': [0] }) };
  checkChanges(project, [
    ["in a package's new file grows", {}, own('exclude = ["*.ts"]'), 'pkg/unproven.toml:1 adds `*.ts` to `exclude`'],
    ['of a package is respelled, whatever lies outside it', own('exclude = ["c.ts"]'), own('exclude = ["?.ts"]')],
    ['of an ignored package grows', root('ignore = ["pkg"]'), own('exclude = ["*.ts"]')],
    ['in a file of another name grows', {}, { 'pkg/stryker.conf.toml': 'exclude = ["*.ts"]\n' }],
    ['follows a renamed folder', root('exclude = ["pkg"]'), { ...moved, ...root('exclude = ["lib"]') }],
    [
      'is respelled as a file moves under it, which is one weakening',
      root('exclude = ["lib"]'),
      { ...moved, ...root('exclude = ["lib/**"]') },
      'lib/c.ts:1 moves pkg/c.ts to where `exclude` leaves it out',
    ],
    [
      'moves with its package',
      own('exclude = ["gen"]\nexclude_tests = true'),
      { ...moved, 'pkg/unproven.toml': null, 'lib/unproven.toml': 'exclude = ["gen"]\nexclude_tests = true\n' },
    ],
    [
      'moves to other code',
      own('exclude = ["*.ts"]'),
      { 'pkg/unproven.toml': null, 'src/unproven.toml': 'exclude = ["*.ts"]\n' },
      'src/unproven.toml:1 adds `*.ts` to `exclude`',
    ],
    [
      'names an ignored report in another way',
      {
        ...root('ignore = ["coverage/old"]'),
        '.gitignore': 'coverage\n',
        'coverage/old/lcov.info': project['coverage/lcov.info'],
      },
      root('ignore = ["**/old"]'),
    ],
    [
      'is respelled so that it also names a report',
      { ...missed, '.gitignore': 'coverage\n', ...root('exclude = ["pkg"]') },
      root('exclude = ["*/{c.ts,lcov.info}"]'),
    ],
  ]);
});

describe('a switch', () => {
  const testsOff = 'switches off `exclude_tests = true`';
  const failOff = 'switches off `weakening = "fail"`';
  const trusts = 'switches on `ran_elsewhere`, which excuses skips';
  checkEdits(project, 'unproven.toml', [
    ['is set to false', lines('exclude_tests = true'), `exclude_tests = false\n${fail}`, `1 ${testsOff}`],
    ['is removed', lines('artifacts = []', 'exclude_tests = true'), lines('artifacts = []'), `2 ${testsOff}`],
    ['is removed with a reason', lines('exclude_tests = true'), lines(why), `2 ${testsOff} (excused)`],
    ['is set to warn', fail, 'changed.weakening = "warn"\n', `1 ${failOff}`],
    ['is deleted with its file', fail, null, `null ${failOff}`],
    ['that was off is removed', lines('exclude_tests = false'), fail],
    ['is made stricter', '', lines('exclude_tests = true')],
    ['trusts other jobs', fail, lines('skips.ran_elsewhere = true'), `2 ${trusts}`],
    ['trusts them as the gate is adopted', '', lines('skips.ran_elsewhere = true'), `2 ${trusts} (warns)`],
    ['trusted them already', lines('skips.ran_elsewhere = true'), lines('[skips]', 'ran_elsewhere = true')],
  ]);
  const on = 'exclude_tests = true';
  checkChanges(project, [
    ['moves from a package to the root', own(on), { ...own(''), ...root(on) }],
    ['moves from the root to one package', root(on), { ...own(on), ...root() }, `unproven.toml:1 ${testsOff}`],
    [
      'moves to other code',
      own(on),
      { 'pkg/unproven.toml': null, 'src/unproven.toml': `${on}\n` },
      `src/unproven.toml:1 ${testsOff}`,
    ],
    [
      'is dropped as its package is renamed',
      own(`${on}\nartifacts = []`),
      { ...moved, 'pkg/unproven.toml': null, 'lib/unproven.toml': 'artifacts = []\n' },
      `lib/unproven.toml:1 ${testsOff}`,
    ],
    ['of an ignored package is removed', { ...root('ignore = ["pkg"]'), ...own(on) }, own('')],
  ]);
});

describe('the floor of the changed lines', () => {
  const name = 'the floor of the changed lines';
  const floor = (value: number | string) => lines(`changed.floor = ${value}`);
  const table = (percent: number) => `[changed]\nweakening = "fail"\n[changed.floor]\npercent = ${percent}\n`;
  const advisory = floor('{ percent = 90, advisory = true }');
  checkEdits(project, 'unproven.toml', [
    ['is lowered', floor(90), floor(80), `2 lowers ${name} from 90% to 80%`],
    ['is lowered in a table of its own', table(90), table(80), `4 lowers ${name} from 90% to 80%`],
    [
      'is removed',
      lines('artifacts = []', 'changed.floor = 90'),
      lines('artifacts = []'),
      `2 removes ${name}, which was 90%`,
    ],
    ['is made advisory', floor(90), advisory, `2 makes ${name} advisory`],
    ['is respelled', floor(90), floor('{ percent = 90 }')],
    ['is removed, and was advisory', advisory, fail],
    ['is removed, and was 0', floor(0), fail],
  ]);
  checkChanges({ ...project, ...own('changed.floor = 90') }, [
    ['of a package is lowered', {}, own('changed.floor = 80'), `pkg/unproven.toml:1 lowers ${name} from 90% to 80%`],
    ['of a package is raised', {}, own('changed.floor = 95')],
    ['of a package moves to the root', {}, { ...own(''), ...root('changed.floor = 90') }],
  ]);
});

describe('a list of what the gate needs', () => {
  const artifacts = (...items: string[]) => lines('artifacts = [', ...items.map((item) => `  "${item}",`), ']');
  checkEdits(project, 'unproven.toml', [
    [
      'loses a job',
      lines('jobs.required = ["linux", "mac"]'),
      lines('jobs.required = ["mac"]'),
      '2 no longer requires the job `linux`',
    ],
    [
      'loses a place of reports',
      artifacts('out', 'ci', 'e2e'),
      artifacts('out', 'e2e'),
      '3 removes `ci` from `artifacts`',
    ],
    ['names a place anew', artifacts('out', 'ci'), artifacts('out', 'build')],
    ['names one anew and loses one', artifacts('out', 'ci'), artifacts('build'), '3 removes `ci` from `artifacts`'],
    ['was wrongly written', lines('artifacts = [["out"]]', 'jobs.required = "linux"'), fail],
  ]);
});

describe('a table that says what is run', () => {
  const runs = (table: string) => `changes \`[${table}]\`, which says how the tests run`;
  const tests = (command: string) => `run.tests = ["make", "${command}"]`;
  const [all, some] = [tests('all'), tests('some')];
  checkEdits(project, 'unproven.toml', [
    ['has another command', lines(all), lines(some), `2 ${runs('run')}`],
    ['is removed', lines(all), fail, `1 ${runs('run')}`],
    ['gains arguments', fail, lines('run.args.pytest = ["-x"]'), `2 ${runs('run.args')}`],
    [
      'names another tool',
      lines('mutation.tool = "stryker"'),
      lines('mutation.tool = "mutmut"'),
      '2 changes `[mutation]`, which says which mutants are made',
    ],
    ['is only respelled', lines(all), lines('[run]', "tests = [ 'make', 'all' ]")],
    ['is added as the gate is adopted', '', lines(all), `2 ${runs('run')} (warns)`],
    ['is changed as the gate is adopted', all, lines(some), `2 ${runs('run')}`],
  ]);
  checkChanges(project, [['goes with its package', own(all), { 'pkg/unproven.toml': null, 'pkg/c.ts': null }]]);
});

describe("a package's deleted settings", () => {
  const base = { ...project, ...own('exclude_tests = true\nartifacts = ["out"]\nchanged.floor = 90') };
  const deleted = { 'pkg/unproven.toml': null };

  test('are no weakening when the package goes too', async () => {
    expect(await named(base, { ...deleted, 'pkg/c.ts': null })).toEqual([]);
  });

  test('fail the gate until a comment at the root names the file', async () => {
    const explained = { ...deleted, ...root('# pkg/unproven.toml went with the old importer.') };
    const all = (outcome: string) => Array(3).fill(`pkg/unproven.toml:null ${outcome}`);
    expect(await weakenings(base, deleted)).toMatchObject({ status: 1, found: all('fails') });
    expect(await weakenings(base, explained)).toMatchObject({ status: 0, found: all('excused') });
  });

  test("are explained by a comment that excuses nothing in the root's own file", async () => {
    const change = root('# pkg/unproven.toml went with the old importer.', '', 'exclude = ["src"]');
    expect(await named(project, change)).toEqual(['unproven.toml:4 adds `src` to `exclude`']);
  });
});

describe('a source file that moves', () => {
  const excluding = root('exclude = ["lib", "old"]');
  const toTests = renamed(project, 'pkg/c.ts', 'test/c.ts');

  test('under an old pattern is told how to give a reason', async () => {
    expect(await weakeningsOf({ ...project, ...excluding }, moved)).toMatchObject([
      {
        file: 'lib/c.ts',
        line: 1,
        fails: true,
        message:
          'This change moves pkg/c.ts to where `exclude` leaves it out. Move it back, or give the reason in a comment in unproven.toml that names lib/c.ts.',
      },
    ]);
  });

  test('among the tests only warns, under `exclude_tests`', async () => {
    expect(await weakeningsOf({ ...project, ...root('exclude_tests = true') }, toTests)).toMatchObject([
      {
        file: 'test/c.ts',
        line: 1,
        state: 'open',
        fails: false,
        message: 'This change moves pkg/c.ts among the test code, which is not scored.',
      },
    ]);
  });

  const movedFrom = (file: string) => ({ [file]: null, 'lib/d.ts': 'd();\n' });
  checkChanges({ ...project, ...excluding }, [
    [
      'with a reason',
      {},
      { ...moved, ...root('exclude = ["lib", "old"]', '# lib/c.ts is now written by the schema compiler.') },
      'lib/c.ts:1 moves pkg/c.ts to where `exclude` leaves it out (excused)',
    ],
    [
      'under a new pattern is one weakening',
      root(),
      { ...moved, ...root('exclude = ["lib"]') },
      'unproven.toml:2 adds `lib` to `exclude`',
    ],
    ['under a pattern that goes', {}, { ...moved, ...root() }],
    ['from one excluded folder to another', { 'old/d.ts': 'd();\n' }, movedFrom('old/d.ts')],
    ['from the tests to an excluded folder', { 'test/d.ts': 'd();\n' }, movedFrom('test/d.ts')],
    ['among tests that are scored', {}, toTests],
    ['to other product code', root('exclude_tests = true'), moved],
    ['is not a new one, nor a deleted one', {}, { 'lib/d.ts': 'd();\n', 'pkg/c.ts': null }],
  ]);
});

describe('the summary', () => {
  test.each([
    ['a shorter `exclude`', 'exclude = ["src", "pkg"]', 'exclude = ["src"]', ['removes `pkg` from `exclude`']],
    ['fewer helpers', 'skips.helpers = ["src/a.ts"]', '', ['removes `src/a.ts` from `helpers`']],
    ['no pattern that is only replaced', 'exclude = ["pkg"]', 'exclude = ["pkg/**"]', []],
    ['a switch that is turned on', '', 'exclude_tests = true', ['switches on `exclude_tests = true`']],
  ])('calls better %s', async (_, before, after, better) => {
    expect((await summary({ ...project, ...root(before) }, root(after))).better).toEqual(better);
  });
});
