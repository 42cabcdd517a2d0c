import { describe, expect, test } from 'vitest';
import { checkChanges, checkEdits, fail, named, projectOf, renamed, summary, why } from './settings-support';

const project = projectOf('src/a.ts', 'src/core/b.ts', 'pkg/c.ts');
const floors = (...lines: string[]) => `${fail}[floors]\n${lines.join('\n')}\n`;
const root = (...lines: string[]) => ({ 'unproven.toml': floors(...lines) });
const two = floors('src = 80', 'pkg = 90');
const lowers = (name: string, from: number, to: number) =>
  `lowers the coverage floor of ${name} from ${from}% to ${to}%`;
const removes = (name: string, was: number) => `removes the coverage floor of ${name}, which was ${was}%`;

describe('a floor', () => {
  const lowered = lowers('src', 80, 70);
  const removed = removes('src', 80);
  const table = (percent: number) => `${fail}[floors.src]\npercent = ${percent}\n`;
  const mutation = '[mutation_floors]\nsrc = 70\n';
  checkEdits(project, 'unproven.toml', [
    ['lowered', two, floors('src = 70', 'pkg = 90'), `3 ${lowered}`],
    ['lowered with a reason beside it', two, floors(`src = 70 ${why}`, 'pkg = 90'), `3 ${lowered} (excused)`],
    ['lowered under an old comment', floors(why, 'src = 80'), floors(why, 'src = 70'), `4 ${lowered}`],
    ['lowered in a table of its own', table(80), table(70), `3 ${lowered}`],
    [
      'lowered, with a reason above its table',
      table(80),
      table(70).replace('[', `${why}\n[`),
      `4 ${lowered} (excused)`,
    ],
    ['lowered to what another table says', two + mutation, floors('src = 70', 'pkg = 90') + mutation, `3 ${lowered}`],
    ['of the whole lowered', floors('"." = 80'), floors('"." = 70'), `3 ${lowers('the project', 80, 70)}`],
    ['of many folders lowered', floors('"*" = 80'), floors('"*" = 70'), `3 ${lowers('pkg, src', 80, 70)}`],
    [
      'of a language lowered',
      `${fail}language_floors.typescript = 80\n`,
      `${fail}language_floors.typescript = 79.5\n`,
      `2 ${lowers('typescript', 80, 79.5)}`,
    ],
    [
      'lowered like its neighbour',
      floors('src = 80', 'pkg = 80'),
      floors(`src = 70 ${why}`, 'pkg = 70'),
      `3 ${lowered} (excused)`,
      `4 ${lowers('pkg', 80, 70)}`,
    ],
    ['removed', two, floors('pkg = 90'), `2 ${removed}`],
    ['removed from the end', floors('pkg = 90', 'src = 80'), floors('pkg = 90'), `3 ${removed}`],
    [
      'removed below another edit',
      floors('pkg = 90', '"src/core" = 70', 'src = 80'),
      floors('pkg = 95', '"src/core" = 70'),
      `4 ${removed}`,
    ],
    ['removed with a reason', two, floors(why, 'pkg = 90'), `3 ${removed} (excused)`],
    ['commented out', floors('src = { percent = 80 }'), floors('# src = { percent = 80 }'), `3 ${removed}`],
    [
      'put under another heading',
      floors('pkg = 0', 'src = 80'),
      `${fail}[mutation_floors]\npkg = 0\nsrc = 80\n`,
      `2 ${removed}`,
    ],
    [
      'made advisory',
      two,
      floors('src = { percent = 80, advisory = true }', 'pkg = 90'),
      '3 makes the coverage floor of src advisory',
    ],
    ['overridden by a more specific key', floors('"*" = 80'), floors('"*" = 80', 'src = 70'), `4 ${lowered}`],
    ['left to a lower glob', floors('"*" = 10', 'src = 80'), floors('"*" = 10', 'pkg = 20'), `4 ${removed}`],
    ['narrowed to a part', floors('src = 80'), floors('"src/core" = 80'), `3 ${removed}`],
    ['diluted with other code', floors('src = 80'), floors('"." = 80'), `3 ${removed}`],
    [
      'split into lower ones',
      floors('"." = 80'),
      floors('src = 70', 'pkg = 60'),
      `3 ${lowers('the project', 80, 70)}`,
      `4 ${lowers('the project', 80, 60)}`,
    ],
    ['split into ones as high', floors('"." = 80'), floors('src = 80', 'pkg = 90')],
    ['joined by a lower one for a part', floors('src = 80'), floors('src = 80', '"src/core" = 10')],
    ['respelled and reordered', two, `floors = { './pkg/' = 90.0, "src" = { percent = 80 } }\n${fail}`],
    ['taken into a glob', floors('src = 80', 'pkg = 80'), floors('"*" = 80')],
    ['that asked nothing is removed', floors('src = 0', 'pkg = { percent = 90, advisory = true }'), fail],
  ]);

  const narrowed = [root('src = 80'), root('"src/core" = 80')];
  const core = projectOf('src/core/b.ts');
  const skippedTest = { 'src/a.test.ts': "it.skip('waits', () => {});\n" };
  checkChanges(core, [
    [
      'narrowed by source that no report measures',
      { ...narrowed[0], 'src/a.ts': 'a();\n' },
      narrowed[1],
      `unproven.toml:3 ${removed}`,
    ],
    ['narrowed by tests and notes', { ...narrowed[0], ...skippedTest, 'src/notes.md': '' }, narrowed[1]],
    [
      'narrowed by excluded source',
      { 'unproven.toml': `exclude = ["src/a.ts"]\n${floors('src = 80')}`, 'src/a.ts': 'a();\n' },
      { 'unproven.toml': `exclude = ["src/a.ts"]\n${floors('"src/core" = 80')}` },
    ],
    [
      'lowered over a language that only the report knows',
      { ...projectOf('native/a.c'), ...root('native = 80') },
      root('native = 70'),
      `unproven.toml:3 ${lowers('native', 80, 70)}`,
    ],
  ]);

  checkChanges({ ...project, ...root('src = 80') }, [
    [
      'diluted with code that the change edits',
      {},
      { ...root('"." = 80'), 'pkg/c.ts': 'edited();\n' },
      `unproven.toml:3 ${removed}`,
    ],
    [
      'widened when only new code lies outside it',
      {},
      { ...root('"." = 80'), 'pkg/c.ts': null, 'lib/d.ts': 'added();\n' },
    ],
  ]);
});

describe('when its folder is renamed or deleted, a floor', () => {
  const moved = renamed(project, 'pkg/c.ts', 'lib/c.ts');
  const own = 'exclude_tests = false\nfloors."." = 80\n';
  checkChanges({ ...project, 'unproven.toml': two }, [
    ['goes with the deleted folder', {}, { 'pkg/c.ts': null, ...root('src = 80') }],
    ['follows it', {}, { ...moved, ...root('src = 80', 'lib = 90') }],
    ['is lowered', {}, { ...moved, ...root('src = 80', 'lib = 9') }, `unproven.toml:4 ${lowers('pkg', 90, 9)}`],
    ['is removed', {}, { ...moved, ...root('src = 80') }, `unproven.toml:3 ${removes('pkg', 90)}`],
    [
      'stays with a glob that no longer matches',
      root('"[ps]*" = 80'),
      { ...moved, ...root('"[ps]*" = 80', 'src = 85') },
    ],
    [
      'does not follow one file of several',
      {},
      { ...renamed(project, 'src/a.ts', 'lib/a.ts'), ...root('src = 85', 'pkg = 90') },
    ],
    [
      "stays with its glob when a package's settings move",
      { ...root('"[ps]*" = 80'), 'pkg/unproven.toml': own },
      { ...moved, 'pkg/unproven.toml': null, 'lib/unproven.toml': own },
    ],
  ]);
  checkChanges({ ...project, 'pkg/unproven.toml': own }, [
    [
      "is lowered in the package's settings",
      {},
      { ...moved, 'pkg/unproven.toml': null, 'lib/unproven.toml': own.replace('80', '8') },
      `lib/unproven.toml:2 ${lowers('pkg', 80, 8)}`,
    ],
    [
      'is lost with settings that move elsewhere',
      {},
      { ...moved, 'pkg/unproven.toml': null, 'src/unproven.toml': own },
      `src/unproven.toml:2 ${removes('pkg', 80)}`,
    ],
    [
      'is lowered though the old name is ignored',
      { 'unproven.toml': `${fail}ignore = ["old"]\n` },
      {
        ...moved,
        'unproven.toml': `${fail}ignore = ["old", "pkg"] ${why}\n`,
        'pkg/unproven.toml': null,
        'lib/unproven.toml': own.replace('80', '8'),
      },
      `lib/unproven.toml:2 ${lowers('pkg', 80, 8)}`,
      'unproven.toml:2 adds `pkg` to `ignore` (excused)',
    ],
  ]);
});

describe("a package's floor", () => {
  const own = (percent: number) => ({ 'pkg/unproven.toml': `floors."." = ${percent}\n` });
  const ignored = { 'unproven.toml': `${fail}ignore = ["pkg"] ${why}\n` };
  const ignoring = 'unproven.toml:2 adds `pkg` to `ignore` (excused)';
  const deleted = `pkg/unproven.toml:null ${removes('pkg', 80)}`;
  checkChanges(project, [
    ['lowered', own(80), own(8), `pkg/unproven.toml:1 ${lowers('pkg', 80, 8)}`],
    ['deleted with its file', own(80), { 'pkg/unproven.toml': null }, deleted],
    ['renamed with its file', own(80), { 'pkg/unproven.toml': null, 'pkg/old.toml': 'floors."." = 80\n' }, deleted],
    [
      "renamed to another tool's settings",
      own(80),
      { 'pkg/unproven.toml': null, 'pkg/stryker.conf.toml': 'floors."." = 80\n' },
      deleted,
    ],
    ["comes from the root's file", root('pkg = 90'), { ...root(), ...own(90) }],
    [
      'is lowered on the way',
      root('pkg = 90'),
      { ...root(), ...own(9) },
      `pkg/unproven.toml:1 ${lowers('pkg', 90, 9)}`,
    ],
    ['is switched off by `ignore`, which is one weakening', own(80), ignored, ignoring],
    [
      'is edited as it is switched off',
      own(80),
      { ...ignored, ...own(8) },
      `pkg/unproven.toml:1 ${removes('pkg', 80)}`,
      ignoring,
    ],
    [
      "of a crate no longer applies without the package's settings",
      {
        'pkg/unproven.toml': '',
        'pkg/crates/x/src/lib.rs': 'x();\n',
        'pkg/scripts/coverage_floors.toml': '[lines]\nx = 80\n',
      },
      { 'pkg/unproven.toml': null },
      `pkg/scripts/coverage_floors.toml:2 ${removes('pkg/crates/x', 80)}`,
    ],
  ]);

  test.each([
    ['lowered', 'pkg = 90', 'pkg = 9', [`unproven.toml:3 ${lowers('pkg', 90, 9)}`]],
    ['left to a floor that is not judged there', 'pkg = 90', '"." = 90', [`unproven.toml:3 ${removes('pkg', 90)}`]],
    ['respelled', 'pkg = 90', '"*" = 90', []],
    ['of the whole project raised', '"." = 80', '"." = 90', []],
  ])('in a check of that package: %s', async (_, before, after, found) => {
    expect(await named({ ...project, ...root(before) }, root(after), 'pkg')).toEqual(found);
  });
});

describe("another tool's floor", () => {
  const tools = projectOf('crates/x/src/lib.rs', 'svc/d.go', 'svc/gen/e.go');
  checkEdits(tools, 'scripts/coverage_floors.toml', [
    ['of a crate lowered', '[lines]\nx = 80\n', '[lines]\nx = 8\n', `2 ${lowers('crates/x', 80, 8)}`],
  ]);

  const go = 'threshold:\n  package: 80\n';
  const excluding = `${go}exclude:\n  paths:\n    - ^gen`;
  const takesOut = 'takes files out from under the coverage floor of svc/gen';
  checkEdits(tools, 'svc/.testcoverage.yml', [
    ["of Go's lowered", go, go.replace('80', '50'), `2 ${lowers('svc, svc/gen', 80, 50)}`],
    ["of Go's set to nothing", go, go.replace('80', '0'), `2 ${removes('svc, svc/gen', 80)}`],
    ["of Go's overridden", go, `${go}override:\n  - path: ^gen\n    threshold: 0\n`, `5 ${takesOut}`],
    ["of Go's with a new exclusion", go, `${excluding}\n`, `5 ${takesOut}`],
    ['the same with a reason', go, `${excluding} ${why}\n`, `5 ${takesOut} (excused)`],
    ["of Go's deleted", go, null, `null ${removes('svc, svc/gen', 80)}`],
    [
      "of Go's total with two new exclusions",
      'threshold:\n  total: 80\n',
      `threshold:\n  total: 80\nexclude:\n  paths:\n    - ^gen ${why}\n    - ^d\n`,
      '5 takes files out from under the coverage floor of Go total of svc (excused)',
      '6 takes files out from under the coverage floor of Go total of svc',
    ],
  ]);
  checkChanges({ ...tools, 'svc/.testcoverage.yml': go }, [
    [
      "is excluded with a reason, which does not excuse lowering the project's own",
      root('"svc/gen" = 80'),
      { ...root('"svc/gen" = 10'), 'svc/.testcoverage.yml': `${excluding} ${why}\n` },
      `svc/.testcoverage.yml:5 ${takesOut} (excused)`,
      `unproven.toml:3 ${lowers('svc/gen', 80, 10)}`,
    ],
  ]);
});

describe('the summary calls a floor better', () => {
  const raises = (name: string, to: number, measure = 'coverage') => `raises the ${measure} floor of ${name} to ${to}%`;
  const advisory = (percent: number) => `src = { percent = ${percent}, advisory = true }`;
  test.each([
    ['when it is raised', ['src = 80'], ['src = 85'], [raises('src', 85)]],
    ['when it is new', [], ['src = 85', 'pkg = 10'], [raises('src', 85), raises('pkg', 10)]],
    ['once for all folders with one figure', [], ['"*" = 85'], [raises('pkg, src', 85)]],
    ['when it is no longer advisory', [advisory(90)], ['src = 80'], [raises('src', 80)]],
    ['not when it is respelled', ['src = 80'], ['"./src" = 80'], []],
    ['not when it is advisory', [], [advisory(90)], []],
    ['not when it is 0', [], ['src = 0'], []],
    ['not over no file', [], ['later = 90'], []],
    ['not when a part was under a higher one', ['src = 70', '"src/core" = 90'], ['src = 80'], []],
    [
      'when it is a raised mutation floor',
      ['[mutation_floors]', 'src = 70'],
      ['[mutation_floors]', 'src = 80'],
      [raises('src', 80, 'mutation')],
    ],
    [
      'not when a mutation floor takes in more',
      ['[mutation_floors]', 'src = 70'],
      ['[mutation_floors]', '"." = 80'],
      [],
    ],
  ])('%s', async (_, before, after, better) => {
    expect((await summary({ ...project, ...root(...before) }, root(...after))).better).toEqual(better);
  });
});
