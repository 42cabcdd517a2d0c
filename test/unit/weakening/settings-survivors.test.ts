import { describe, expect, test } from 'vitest';
import { read, unproven } from '../../support/cli';
import { stryker } from '../../support/made-reports';
import { scratch } from '../../support/scratch';
import { checkChanges, checkEdits, fail, named, summary, why } from './settings-support';

const source = 'export const a = (n) => n > 1;\nexport const b = (n) => n < 2;\n';
const other = 'export const c = (n) => n > 3;\n';
const report = (second: string, file = 'src/m.ts') => ({
  'reports/mutation/mutation.json': stryker({
    [file]: [source, ['n > 1', 'n >= 1', 'Survived'], ['n < 2', 'n <= 2', second]],
    'lib/n.ts': [other, ['n > 3', 'n >= 3', 'Survived']],
  }),
});
const project = { 'src/m.ts': source, 'lib/n.ts': other, 'unproven.toml': fail, ...report('Killed') };
const baseline = 'unproven-baseline.toml';

describe('a mutation floor', () => {
  const floors = (...lines: string[]) => `${fail}[mutation_floors]\n${lines.join('\n')}\n`;
  const root = (...lines: string[]) => ({ 'unproven.toml': floors(...lines) });
  const adds = (name: string, what = '1 undetected mutant') =>
    `adds the mutation floor of ${name}, under which ${what} can pass`;
  const coverage = '[floors]\nsrc = 10\n';
  checkEdits(project, 'unproven.toml', [
    ['that is new lets survivors pass', fail, floors('src = 10'), `3 ${adds('src')}`],
    ['only warns as the gate is adopted', '', floors('src = 10'), `3 ${adds('src')} (warns)`],
    ['counts once for a glob', fail, floors('"*" = 10'), `3 ${adds('lib, src', '2 undetected mutants')}`],
    [
      'counts at each line',
      fail,
      floors(`src = 10 ${why}`, 'lib = 10'),
      `3 ${adds('src')} (excused)`,
      `4 ${adds('lib')}`,
    ],
    ['counts only what had no floor', floors('src = 10'), floors('src = 10', '"." = 10'), `4 ${adds('the project')}`],
    [
      'is new though a coverage floor reads the same',
      fail + coverage,
      floors('src = 10') + coverage,
      `3 ${adds('src')}`,
    ],
    ['of 100 lets none pass', fail, floors('src = 100')],
    ['of 100 does when it is advisory', fail, floors('src = { percent = 100, advisory = true }'), `3 ${adds('src')}`],
    ['is lowered', floors('src = 50'), floors('src = 10'), '3 lowers the mutation floor of src from 50% to 10%'],
    ['is not what a coverage floor is', fail, fail + coverage],
  ]);

  const disabled = source.replace('export', '// Stryker disable next-line all: one is never passed\nexport');
  const scala = { 'app/m.scala': source, ...report('Killed', 'app/m.scala') };
  checkChanges(project, [
    ['over no survivor is no weakening', { 'pkg/p.ts': 'p();\n' }, root('pkg = 10')],
    [
      'counts unreached mutants',
      report('NoCoverage'),
      root('src = 10'),
      `unproven.toml:3 ${adds('src', '2 undetected mutants')}`,
    ],
    [
      'counts no reviewed survivor',
      {
        'src/m.ts': disabled,
        'reports/mutation/mutation.json': stryker({ 'src/m.ts': [disabled, ['n > 1', 'n >= 1', 'Survived']] }),
      },
      root('src = 10'),
    ],
    ['counts no skip', { 'pkg/p.rs': '#[test]\n#[ignore]\nfn waits() {}\n' }, root('pkg = 10')],
    [
      'lets none pass where the baseline does not',
      { [baseline]: 'version = 1\n["src/m.ts"]\nmutation_tested = true\n' },
      root('"." = 10'),
      `unproven.toml:3 ${adds('the project')}`,
    ],
    [
      'is not added by no longer ignoring its package',
      { 'unproven.toml': `${fail}ignore = ["src"]\n`, 'src/unproven.toml': 'mutation_floors."." = 10\n' },
      { 'unproven.toml': fail },
    ],
    [
      'is lowered over a language that only the report knows',
      { ...scala, ...root('app = 50') },
      root('app = 10'),
      'unproven.toml:3 lowers the mutation floor of app from 50% to 10%',
    ],
  ]);
});

describe("Stryker's `break`", () => {
  const config = (...lines: string[]) => `export default {\n${lines.map((line) => `  ${line}\n`).join('')}};\n`;
  const at = (score: number) => `thresholds: { break: ${score} },`;
  const lowers = 'lowers `break` from 80% to 60.5%';
  const adds = 'adds `break`, so that a score of 60% passes with survivors';
  const [high, low] = [config(at(80)), at(60.5)];
  checkEdits(project, 'stryker.config.mjs', [
    ['is lowered', high, config(low), `2 ${lowers}`],
    ['is lowered with a reason', high, config(`${low} // The importer is being replaced.`), `2 ${lowers} (excused)`],
    ['is lowered under its old line', high, config(`// ${at(80)}`, low), `3 ${lowers}`],
    ['is lowered under its old line in a block comment', high, config('/*', at(80), '*/', low), `5 ${lowers}`],
    ['is lowered behind what looks like a comment', high, config(`url: 'https://a', ${low} name: 'b',`), `2 ${lowers}`],
    ['is lowered between two comments', high, config(`/* a */ plugins: [], ${low} /* b */`), `2 ${lowers}`],
    ['is raised', high, config(at(90))],
    ['is kept', high, config('concurrency: 2,', at(80))],
    ['is removed, so that each survivor counts', high, config()],
    ['is added', config(), config(at(60)), `2 ${adds}`],
    ['is added as 100', config(), config(at(100))],
  ]);

  const yaml = (...lines: string[]) =>
    `mutate:\n  - src/*.cs\nthresholds:\n  ${lines.join('\n  ')}\nignore: ['**/gen']\n`;
  checkEdits(project, 'stryker-config.yaml', [
    ['is lowered in YAML', yaml('break: 80'), yaml('# break: 80', 'break: 60.5'), `5 ${lowers}`],
  ]);

  const json = (score: number) => ({ 'stryker.conf.json': `{ "thresholds": { "break": ${score} } }\n` });
  const script = { 'stryker.config.mjs': high };
  checkChanges(project, [
    ['comes in a new file', {}, { ...json(60), 'lib/n.ts': null }, `stryker.conf.json:1 ${adds}`],
    [
      'only warns as the gate is adopted',
      { 'unproven.toml': '' },
      { ...json(60), 'unproven.toml': fail },
      `stryker.conf.json:1 ${adds} (warns)`,
    ],
    [
      'has its reason at the root, since JSON takes no comments',
      json(80),
      { ...json(60.5), 'unproven.toml': `${fail}# stryker.conf.json asks less while the importer is replaced.\n` },
      `stryker.conf.json:1 ${lowers} (excused)`,
    ],
    ['moves to another format', script, { 'stryker.config.mjs': null, ...json(80) }],
    ['is lowered on the way', script, { 'stryker.config.mjs': null, ...json(60.5) }, `stryker.conf.json:1 ${lowers}`],
    [
      'is new beside settings that stay',
      script,
      { 'stryker.config.mjs': config(at(90)), ...json(60) },
      `stryker.conf.json:1 ${adds}`,
    ],
    ['is not what source code says', { 'src/hours.ts': high }, { 'src/hours.ts': config(low) }],
  ]);
});

describe('the baseline', () => {
  const text = (...lines: string[]) => `version = 1\n${lines.join('\n')}\n`;
  const entry = (digit: number) => `id-${String(digit).repeat(16)} = "survives: a → ${digit}"`;
  const [table, tested] = ['["src/m.ts"]', 'mutation_tested = true'];
  const one = text(table, entry(1));
  const adds = 'adds to the baseline: src/m.ts, survives: a → 2';
  const conflict = `${one}=======\n`;
  const deletes = 'null deletes the baseline, under which every new finding fails wherever it lies';
  const drops = (name: string) => `drops ${name} from the files in which the baseline lets no new survivor pass`;
  const untested = text(table, 'mutation_tested = false');
  checkEdits(project, baseline, [
    ['gains an entry', one, text(table, entry(1), entry(2)), `4 ${adds}`],
    ['gains one with a reason above it', one, text(table, entry(1), why, entry(2)), `5 ${adds} (excused)`],
    ['gains one with a reason above its table', one, text(why, table, entry(1), entry(2)), `5 ${adds} (excused)`],
    ['gains one without a file', one, `${one}[""]\n${entry(2)}\n`, '5 adds to the baseline: survives: a → 2'],
    ['loses an entry', text(table, entry(1), entry(2)), one],
    ['is deleted', text(table, tested, entry(1)), null, deletes],
    ['forgets that a file was tested', text(table, tested), untested, `3 ${drops('src/m.ts')}`],
    ['no longer names a tested file', text(table, tested), text(table), `2 ${drops('src/m.ts')}`],
    ['no longer names a tested package', text('["**.ts"]', tested), text(), `1 ${drops('**.ts')}`],
    ['no longer names an untested file', untested, text()],
    ['names the package in place of its file', text(table, tested), text('["**.ts"]', tested)],
    ['forgets a file that is gone', text(table, tested, '["src/gone.ts"]', tested), text(table, tested)],
    ['no longer parses, which is an error of its own', one, conflict],
    ['parses again', conflict, one],
  ]);

  const ofPackage = `src/${baseline}`;
  const inPackage = { 'src/unproven.toml': '', [ofPackage]: text('["m.ts"]', tested) };
  checkChanges({ ...project, ...inPackage }, [
    ['of a package is deleted', {}, { [ofPackage]: null }, `${ofPackage}:${deletes}`],
    ['of a package goes with it', {}, { [ofPackage]: null, 'src/unproven.toml': null, 'src/m.ts': null }],
    ["of a package overrules the root's, and neither changes", { [baseline]: untested }, { 'README.md': '' }],
  ]);

  const waits = "it('waits', () => {});\n";
  const first = { [baseline]: text('["a.test.ts".in."waits"]', `skip-${'1'.repeat(16)} = "skipped"`) };
  const itsOwn = `${baseline}:3 starts a baseline that tolerates a finding of its own: a.test.ts, skipped`;
  checkChanges(project, [
    ['may start with a finding in an untouched file', { 'a.test.ts': waits }, first],
    [
      'may start with an old finding in an edited file',
      { 'a.test.ts': waits },
      { ...first, 'a.test.ts': `${waits}\n` },
    ],
    ['may not start with a finding in new code', { 'a.test.ts': '' }, { ...first, 'a.test.ts': waits }, itsOwn],
    ['may not start with a finding in a new file', {}, { ...first, 'a.test.ts': waits }, itsOwn],
  ]);

  test('gains the survivor that `baseline --write` records', async () => {
    const written = async (second: string) => {
      const folder = scratch({ ...project, ...report(second) });
      await unproven(folder, 'baseline', '--write');
      return { [baseline]: read(folder, baseline), ...report(second) };
    };
    expect(await named({ ...project, ...(await written('Killed')) }, await written('Survived'))).toEqual([
      expect.stringMatching(/^unproven-baseline.toml:\d+ adds to the baseline: src\/m.ts, survives: n < 2 → n <= 2$/),
    ]);
  });

  const entries = (...digits: number[]) => ({ [baseline]: text(table, ...digits.map(entry)) });
  test.each([
    ['a first one tolerates', {}, entries(1, 2), { worse: ['starts a baseline that tolerates 2 findings'] }],
    ['nothing of an empty first one', {}, entries(), {}],
    ['nothing of one that stays', entries(1), { 'README.md': '' }, {}],
    ['one entry that goes', entries(1, 2), entries(1), { better: ['removes 1 entry from the baseline'] }],
    [
      'entries that go as another comes',
      entries(1, 2),
      entries(3),
      { better: ['removes 2 entries from the baseline'] },
    ],
    ['no removal when it is deleted', entries(1), { [baseline]: null }, {}],
    ['no removal when it only grows', entries(1), entries(1, 2), {}],
  ])('the summary tells %s', async (_, before, after, told) => {
    expect(await summary({ ...project, ...before }, after)).toEqual({ better: [], worse: [], ...told });
  });
});
