import { describe, expect, it } from 'vitest';
import { suggestedFloor } from '../../../server/src/service/floors';
import { judged, read, unproven } from '../../support/cli';
import { lcov, lines, stryker } from '../../support/made-reports';
import { scratch, scratchFixture } from '../../support/scratch';

/** `crates/a` is 3/4 covered, `crates/b` 2/3, `tools` 0/1: 5/8 in all, and Rust 5/7. */
function project(config: string, extra = {}) {
  return scratch({
    'crates/a/Cargo.toml': '',
    'crates/b/Cargo.toml': '',
    'crates/a/src/lib.rs': lines(4),
    'crates/b/src/lib.rs': lines(3),
    'tools/x.py': lines(1),
    'lcov.info': lcov({ 'crates/a/src/lib.rs': [1, 1, 1, 0], 'crates/b/src/lib.rs': [1, 1, 0], 'tools/x.py': [0] }),
    'unproven.toml': config,
    ...extra,
  });
}

describe('coverage floors', () => {
  it.each([
    ['no floor', '', 0],
    ['the whole, reached exactly', '[floors]\n"." = 62.5', 0],
    ['the whole, missed', '[floors]\n"." = 62.6', 1],
    ['each folder of a glob', '[floors]\n"crates/*" = 66', 0],
    ['each alone, though together they hold', '[floors]\n"crates/*" = 70', 1],
    ['together, by their parent', '[floors]\n"crates" = 70', 0],
    ['unrounded', '[floors]\n"crates/b" = 66.67', 1],
    ['the most specific key, when lower', '[floors]\n"crates/*" = 70\n"crates/b" = 60', 0],
    ['the most specific key, when higher', '[floors]\n"crates/b/" = 70\n"crates/*" = 60', 1],
    ['the more specific of two globs', '[floors]\n"*/*" = 90\n"crates/*" = 60', 0],
    ['each folder of `**` by its own files', '[floors]\n"crates/**" = 70', 1],
    ['an advisory floor', '[floors]\n"tools" = { percent = 90, advisory = true }', 0],
    ['a binding one', '[floors.tools]\npercent = 90', 1],
    ['without what is excluded', 'exclude = ["tools/**"]\n[floors]\n"." = 70', 0],
    ['over no measured file', '[floors]\n"nothing" = 0', 1],
    ['a glob that matches nothing', '[floors]\n"nothing/*" = 0', 1],
    ['a language', '[language_floors]\nrust = 71', 0],
    ['a language, missed', '[language_floors]\nrust = 71\npython = 1', 1],
    ['a language with no data', '[language_floors]\ngo = 1', 1],
  ])('%s', async (_, config, status) => {
    expect((await judged(project(config))).status).toBe(status);
  });

  it('a crate that no report measures fails its glob', async () => {
    const result = await judged(project('[floors]\n"crates/*" = 10', { 'crates/c/src/lib.rs': lines(1) }));
    expect(result.of('floor')).toMatchObject([{ message: expect.stringContaining('crates/c has nothing to judge') }]);
  });

  it('a breach is on the line that sets the floor, and says how far off it is', async () => {
    const result = await judged(project('# Ours.\n[floors]\n"." = 85\ntools = { percent = 90, advisory = true }\n'));
    expect(result.of('floor')).toMatchObject([
      {
        file: 'unproven.toml',
        line: 3,
        fails: true,
        message: expect.stringMatching(/62\.5%.*85%: cover 2 more lines/),
      },
      { line: 4, fails: false },
    ]);
  });

  it('cannot be judged over files whose only data is ambiguous', async () => {
    const files = { 'rain/util.py': lines(1), 'wind/util.py': lines(1), 'other.lcov': lcov({ 'util.py': [1] }) };
    expect((await judged(project('[floors]\nrain = 10', files))).status).toBe(2);
    expect((await judged(project('[floors]\ncrates = 10', files))).status).toBe(0);
  });

  it.each([
    ['[lines]\na = 75\nb = 65\n', []],
    ['[lines]\na = 75\nb = 70\n', ['scripts/coverage_floors.toml:3']],
    ['[lines]\ngone = 5\n', ['scripts/coverage_floors.toml:2']],
  ])('scripts/coverage_floors.toml is read as it is: %j', async (floors, breaches) => {
    const result = await judged(project('', { 'scripts/coverage_floors.toml': floors }));
    expect([result.places('floor'), result.status]).toEqual([breaches, breaches.length]);
  });

  it.each([
    ['threshold:\n  total: 63\n', []],
    ['threshold:\n  total: 64\n', [2]],
    ['threshold:\n  package: 50\n', [2]],
    ['threshold:\n  package: 50\nexclude:\n  paths:\n    - ^cmd/\n', []],
    [
      'threshold:\n  file: 50\noverride:\n  - path: main\\.go$\n    threshold: 0\n  - path: ^disk/\n    threshold: 99\n',
      [7],
    ],
    ['override:\n  - path: ^memory$\n    threshold: 99\n  - path: ^mem\n    threshold: 1\n', [3]],
  ])('.testcoverage.yml is read as it is: %j', async (floors, breaches) => {
    const result = await judged(scratchFixture('go-queue', { '.testcoverage.yml': floors }));
    expect([result.errors, result.of('floor').map(({ line }) => line)]).toEqual([[], breaches]);
  });
});

describe('mutation', () => {
  const code = 'const low = a > 1;\nconst high = b > 2;\n';
  const half = (status = 'Survived', extra = {}) =>
    stryker({ 'src/a.ts': [code, ['a > 1', 'a >= 1', 'Killed'], ['b > 2', 'b >= 2', status]] }, extra);
  const mutated = (report: string, extra = {}) =>
    scratch({ 'src/a.ts': code, 'reports/mutation.json': report, ...extra });
  const floor = (line: string) => ({ 'unproven.toml': `[mutation_floors]\n${line}\n` });
  const breakAt = (score: number) => ({ thresholds: { high: 80, low: 60, break: score } });

  it.each([
    ['all killed', half('Killed'), {}, 0],
    ['a survivor', half(), {}, 1],
    ['an unreached mutant', half('NoCoverage'), {}, 1],
    ["at the report's own threshold", half('Survived', breakAt(50)), {}, 0],
    ['under it', half('Survived', breakAt(51)), {}, 1],
    ["at a folder's floor", half(), floor('src = 50'), 0],
    ['under it', half(), floor('src = 51'), 1],
    ['an interrupted run', half('Pending'), {}, 2],
  ])('%s', async (_, report, extra, status) => {
    expect((await judged(mutated(report, extra))).status).toBe(status);
  });

  it("a threshold or a floor does not excuse other reports' or folders' survivors", async () => {
    const other = {
      'lib/a.ts': code,
      'lib/reports/mutation.json': stryker({ 'a.ts': [code, ['a > 1', 'a >= 1', 'Survived']] }),
    };
    for (const folder of [
      mutated(half('Survived', breakAt(50)), other),
      mutated(half(), { ...other, ...floor('src = 50') }),
    ]) {
      expect((await judged(folder)).findings.filter(({ fails }) => fails)).toMatchObject([{ file: 'lib/a.ts' }]);
    }
  });

  it("a breach of the report's threshold is on the line of the tool's settings", async () => {
    const result = await judged(
      mutated(half('Survived', breakAt(90)), { 'stryker.config.json': '{\n  "thresholds": { "break": 90 }\n}' }),
    );
    expect(result.of('floor')).toMatchObject([
      { file: 'stryker.config.json', line: 2, message: expect.stringContaining('kill 1 more mutant') },
    ]);
  });

  it('a reviewed mutant leaves the score and is counted beside it', async () => {
    const folder = mutated(half(), { ...floor('src = 100'), 'web/package.json': '{}', 'web/b.ts': lines(1) });
    await unproven(
      folder,
      'mark',
      (await judged(folder)).of('survivor')[0].id,
      '--reason',
      'b is never exactly 2.',
      '--in',
      'ledger',
    );
    expect(await judged(folder)).toMatchObject({ status: 0, mutation: { score: 100, survived: 0, reviewed: 1 } });
    expect((await unproven(folder, 'check')).stdout).toMatch(/score 100%.*1 reviewed\nNo mutation data +web\n/);
  });
});

describe('unproven floors', () => {
  it('suggests five points under, rounded down to a multiple of five', () => {
    expect([100, 98.9, 95, 93.9, 90, 89, 85, 81.8, 73.6, 46.6, 3].map(suggestedFloor)).toEqual([
      95, 90, 90, 85, 85, 80, 80, 75, 65, 40, 0,
    ]);
  });

  it('prints a table by package, and writes nothing', async () => {
    const folder = project('[floors]\n"crates/*" = 60\n');
    expect((await unproven(folder, 'floors')).stdout).toMatch(
      /crates\/a +3\/4 lines +75% +60 +70\ncrates\/b +2\/3 lines +66\.67% +60 +60\n/,
    );
    expect(read(folder, 'unproven.toml')).toBe('[floors]\n"crates/*" = 60\n');
  });

  it.each([
    ['', '[floors]\n"." = 55\n"crates/a" = 70\n"crates/b" = 60\n'],
    [
      '# Ours.\r\nignore = []',
      '# Ours.\r\nignore = []\r\n\r\n[floors]\r\n"." = 55\r\n"crates/a" = 70\r\n"crates/b" = 60\r\n',
    ],
    [
      '[floors]\n"." = 60 # high\n"crates/*" = 65\n\n[changed]\n',
      '[floors]\n"." = 60 # high\n"crates/*" = 65\n"crates/a" = 70\n\n[changed]\n',
    ],
    ['[floors]\n"." = 10 # low\n"crates/*" = 99\n', '[floors]\n"." = 55 # low\n"crates/*" = 99\n'],
    ['floors = { "crates/*" = 99 }\n', 'floors = { "." = 55, "crates/*" = 99 }\n'],
    ['floors."crates/*" = 99\n', 'floors."crates/*" = 99\nfloors."." = 55\n'],
    [
      '[floors]\n"." = { percent = 1, advisory = true }\n"crates/*" = 99\n',
      '[floors]\n"." = { percent = 55, advisory = true }\n"crates/*" = 99\n',
    ],
  ])('--write raises floors and never lowers one: %j', async (before, after) => {
    const folder = project(before);
    for (const _ of [1, 2]) {
      expect((await unproven(folder, 'floors', '--write')).status).toBe(0);
      expect(read(folder, 'unproven.toml')).toBe(after);
    }
  });

  it('records nothing from a run that cannot be judged', async () => {
    const folder = project('', { 'junit.xml': '' });
    expect([(await unproven(folder, 'floors', '--write')).status, read(folder, 'unproven.toml')]).toEqual([2, '']);
  });
});

it.each([
  ['unproven.toml', 'exlude = []', /^unproven\.toml:1: .*`exlude`.*`exclude`/],
  ['unproven.toml', '\n[flors]\na = 1', /:2: .*`floors`/],
  ['unproven.toml', '[floors]\na = 101', /:2: .*0 to 100/],
  ['unproven.toml', '[floors]\na = "80"', /:2: .*number/],
  ['unproven.toml', '[floors]\na = { percnt = 80 }', /:2: .*`percent`/],
  ['unproven.toml', '[floors]\na = { advisory = true }', /:2: .*needs a `percent`/],
  ['unproven.toml', '[language_floors]\npyton = 1', /:2: .*`python`/],
  ['unproven.toml', '[skips]\nhelpers = "a"', /:2: .*list of strings/],
  ['unproven.toml', '[paths]\n"/app" = "../x"', /:2: .*inside the project/],
  ['unproven.toml', '[mutation]\nexclude = ["a"]', /:2: .*Move it above the first table/],
  ['unproven.toml', 'floors = 80', /:1: .*must be a table/],
  ['unproven.toml', '\n\n[floors', /:3: Not valid TOML/],
  ['.testcoverage.yml', 'threshold:\n  total: high', /^\.testcoverage\.yml:2: .*0 to 100/],
  ['.testcoverage.yml', 'exclude:\n  paths:\n    - "("', /:3: .*regular expression/],
])('a mistake in %s is an error at its line: %j', async (file, text, message) => {
  expect(await judged(project('', { [file]: text }))).toMatchObject({
    status: 2,
    errors: [expect.stringMatching(message)],
  });
});
