import { describe, expect, it } from 'vitest';
import { floorFindings, isCoverageBreach, judgeFloor } from '../../../server/src/analysis/gate/floors';
import { stableHash } from '../../../server/src/base/hash';
import { pulledFolder } from '../../../server/src/model/shared';
import { changesOf } from './changed-support';
import { file, finding, measured, mutated, noChanges, totals, verdictOn } from './made-evidence';

const settings = (text: string) => ({ 'unproven.toml': text });
const remedy = 'Run the tool on it, or correct the floor. `unproven check --fix` follows a renamed folder.';

it.each([
  [
    '[floors]\n"." = 80',
    measured('src/a.ts', 1, 4),
    'Coverage of the project is 25% (1/4 lines), under its floor of 80%: cover 3 more lines.',
  ],
  [
    '[floors]\nsrc = { percent = 66.67, advisory = true }',
    measured('src/a.go', 2, 3, 'statements'),
    'Coverage of src is 66.66% (2/3 statements), under its advisory floor of 66.67%: cover 1 more statement.',
  ],
  [
    '[mutation_floors]\nsrc = 75',
    mutated('src/a.ts', { killed: 1, survived: 3 }),
    'The mutation score of src is 25% (1/4 mutants), under its floor of 75%: kill 2 more mutants.',
  ],
  [
    '[floors]\nsrc = 0',
    measured('src/a.ts', 0, 0),
    `The floor of 0% on src has nothing to judge: no coverage report measures a line in it. ${remedy}`,
  ],
  [
    '[mutation_floors]\nsrc = 0',
    mutated('src/a.ts', {}),
    `The floor of 0% on src has nothing to judge: no mutation report has a tested mutant in it. ${remedy}`,
  ],
])('a breach of %j says what is missing', async (text, own, message) => {
  expect((await verdictOn({ files: [own] }, settings(text))).findings).toMatchObject([{ kind: 'floor', message }]);
});

it('a mutation floor scores those of its files that were tested', async () => {
  const contents = { ...settings('[mutation_floors]\nsrc = 50'), 'src/untested.ts': '' };
  const { floors } = await verdictOn({ files: [mutated('src/a.ts', { killed: 1, survived: 1 })] }, contents);
  expect(floors).toMatchObject([
    { files: ['src/a.ts', 'src/untested.ts'], figure: { reached: 1, total: 2 }, holds: true, tallies: [] },
  ]);
});

it('a mutation floor holds when every mutant is reviewed', async () => {
  const files = [mutated('src/a.ts', { reviewed: 1 })];
  expect((await verdictOn({ files }, settings('[mutation_floors]\nsrc = 100'))).outcome).toBe('holds');
});

it("only go-test-coverage's floors leave out what its comments hide", async () => {
  const hidden = file('a.go', { coverage: { totals: totals(1, 4), annotated: totals(1, 2) } });
  const files = [hidden, measured('b.go', 2, 2), file('b_test.go')];
  const contents = { ...settings('[floors]\n"." = 50'), '.testcoverage.yml': 'threshold:\n  total: 50\n' };
  expect((await verdictOn({ files }, contents)).floors).toMatchObject([
    { file: 'unproven.toml', figure: { reached: 3, total: 6 } },
    { file: '.testcoverage.yml', figure: { reached: 3, total: 4 } },
  ]);
});

it("a breach's id rests on the measure, the folder and the file that sets the floor", async () => {
  const { findings } = await verdictOn({}, settings('[floors]\nsrc = 80'));
  expect(findings.map(({ id }) => id)).toEqual([stableHash('floor', 'coverage', 'src', 'unproven.toml')]);
});

describe('the folders that get a floor', () => {
  const labels = async (evidence, contents) =>
    (await verdictOn(evidence, contents)).floors.map(({ label, files }) => [label, ...files]);

  it.each([
    ['unmeasured source', file('src/b/b.ts'), true],
    ['unmeasured components', file('src/b/b.vue'), true],
    ['no code', file('src/b/notes.md'), false],
    ['scripts that no tool measures', file('src/b/b.sh'), false],
    ['unmeasured tests', file('src/b/b.test.ts'), false],
    ['tests with findings alone', file('src/b/b.test.ts', { findings: [finding('skip', 'src/b/b.test.ts')] }), false],
    ['measured tests', measured('src/b/b.test.ts', 1, 1), true],
    ['measured code in any language', measured('src/b/b.sh', 1, 1), true],
  ])('under a glob, a folder of %s', async (_, own, hasFloor) => {
    const isReported = own.coverage !== null || own.findings.length > 0;
    const files = [measured('src/a/a.ts', 1, 1), ...(isReported ? [own] : [])];
    const contents = { ...settings('[floors]\n"src/*" = 50'), 'src/a/a.ts': '', [own.file]: '' };
    expect(await labels({ files }, contents)).toEqual([
      ['src/a', 'src/a/a.ts'],
      ...(hasFloor ? [['src/b', own.file]] : []),
    ]);
  });

  it('are those inside the opened package, by name', async () => {
    const contents = settings('[floors]\n"." = 1\n"web/b" = 3\napi = 1\nweb = 1\n"web/a" = 2');
    expect(await labels({ scope: 'web' }, contents)).toEqual([['web'], ['web/a'], ['web/b']]);
  });
});

describe('a floor over files that an ambiguous path may mean', () => {
  const coverage = new Map([
    ['src/a/util.py', 'util.py'],
    ['src/b/util.py', 'util.py'],
    ['src/a/main.py', 'main.py'],
  ]);
  const evidence = { unclear: { coverage, mutation: new Map() } };

  it('cannot be judged, and names one such path with its files', async () => {
    expect(await verdictOn(evidence, settings('[floors]\nsrc = 50'))).toMatchObject({
      blockers: [
        'The floor on src cannot be judged: util.py could not be placed, and may be src/a/util.py, src/b/util.py. Map it under [paths] in unproven.toml, or add it to `exclude` if it is no source of this project.',
      ],
      findings: [
        { message: `The floor of 50% on src has nothing to judge: the paths in its report are ambiguous. ${remedy}` },
      ],
    });
  });

  it.each([
    ['it is advisory', '[floors]\nsrc = { percent = 50, advisory = true }'],
    ['they are excluded', 'exclude = ["src"]\n[floors]\nsrc = 50'],
    ['it is about the other measure', '[mutation_floors]\nsrc = 50'],
  ])('blocks nothing when %s', async (_, text) => {
    expect((await verdictOn(evidence, settings(text))).blockers).toEqual([]);
  });
});

describe('a mutation floor over what was tested only in part', () => {
  const narrow = (name: string, unrun = 0) => ({
    ...mutated(name, { killed: 3, survived: 1, narrow: { over: [], unrun } }),
    findings: [finding('survivor', name)],
  });
  const sentence = (subject: string, why = 'only narrow runs have tested it') =>
    `The mutation floor on ${subject} cannot be judged: ${why}. Run the mutation tool on all of it.`;

  it.each([
    ['src', 0, sentence('src')],
    ['"."', 2, sentence('the project', 'the last run left out 2 mutants')],
  ])('cannot be judged: %s, with %i mutants not run', async (key, unrun, blocker) => {
    const verdict = await verdictOn({ files: [narrow('src/a.ts', unrun)] }, settings(`[mutation_floors]\n${key} = 50`));
    expect(verdict).toMatchObject({ blockers: [blocker], floors: [], evidence: { warnings: [] } });
  });

  it.each([
    ['with changed lines', '50', { changes: noChanges }, []],
    ['with named paths', '50', { paths: ['src'] }, ['1 surviving mutant']],
    ['when advisory', '{ percent = 50, advisory = true }', {}, ['1 surviving mutant']],
  ])('is left out with a warning %s', async (_, value, options, reasons) => {
    const evidence = { files: [narrow('src/a.ts')], warnings: ['An earlier warning.'] };
    expect(await verdictOn(evidence, settings(`[mutation_floors]\nsrc = ${value}`), options)).toMatchObject({
      blockers: [],
      reasons,
      floors: [],
      evidence: { warnings: ['An earlier warning.', sentence('src')] },
    });
  });

  it('judges the sum when a full run has tested some of it', async () => {
    const files = [narrow('src/a.ts'), mutated('src/b.ts', { killed: 1 })];
    expect(await verdictOn({ files }, settings('[mutation_floors]\nsrc = 80'))).toMatchObject({
      outcome: 'holds',
      floors: [{ figure: { reached: 4, total: 5 } }],
    });
  });

  it('leaves a coverage floor to be judged', async () => {
    const files = [{ ...narrow('src/a.ts'), coverage: measured('src/a.ts', 1, 1).coverage }];
    expect((await verdictOn({ files }, settings('[floors]\nsrc = 50'))).floors).toMatchObject([{ holds: true }]);
  });
});

describe('a breach that the merge base has too', () => {
  const base = (reached, total, more = {}) => ({
    label: 'src',
    percent: 80,
    files: ['src/a.ts'],
    figure: { reached, total, unit: 'lines' },
    ...more,
  });
  it.each([
    ['is as it was', base(50, 100), 'holds'],
    ['lost only covered code', base(60, 110), 'holds'],
    ["gained code at the floor's rate", base(42, 90), 'holds'],
    ['gained code under that rate', base(43, 90), 'fails'],
    ['lost a covered line', base(51, 100), 'fails'],
    ['held there', base(40, 50), 'fails'],
    ['held there, before much uncovered code went', base(400, 500), 'fails'],
    ['had a lower floor', base(50, 100, { percent: 79 }), 'fails'],
    ['was in a folder of another name', base(50, 100, { label: 'lib', files: ['lib/a.ts'] }), 'holds'],
    ['was in another folder', base(50, 100, { label: 'lib', files: ['lib/b.ts'] }), 'fails'],
  ])('where the floor %s', async (_, floor, outcome) => {
    const evidence = { files: [measured('src/a.ts', 50, 100)] };
    expect((await verdictOn(evidence, settings('[floors]\nsrc = 80'), { floorsAtBase: [floor] })).outcome).toBe(
      outcome,
    );
  });

  const renamed = (...names: string[]) => base(50, 100, { label: 'old', files: names.map((name) => `old/${name}`) });

  it.each([
    ['has its files in another order', renamed('b.ts', 'a.tsx'), true],
    ['has other files whose names run together alike', renamed('a.ts', 'xb.ts'), false],
    ['is still there', { ...renamed('a.tsx', 'b.ts'), label: 'lib' }, false],
  ])('is that of another folder which %s: %#', async (_, floor, advisory) => {
    const files = [measured('src/a.tsx', 25, 50), measured('src/b.ts', 25, 50)];
    const { floors } = await verdictOn({ files }, settings('[floors]\nlib = 80\nsrc = 80'), { floorsAtBase: [floor] });
    expect(floors).toMatchObject([{ label: 'lib' }, { label: 'src', advisory }]);
  });

  it('does not excuse a mutation floor on the same folder', async () => {
    const evidence = { files: [mutated('src/a.ts', { killed: 50, survived: 50 })] };
    const options = { floorsAtBase: [base(50, 100)] };
    expect((await verdictOn(evidence, settings('[mutation_floors]\nsrc = 80'), options)).outcome).toBe('fails');
  });

  it('says so when the change does not deepen it', async () => {
    const evidence = { files: [measured('src/a.ts', 50, 100)] };
    const { findings } = await verdictOn(evidence, settings('[floors]\nsrc = 80'), { floorsAtBase: [base(50, 100)] });
    expect(findings[0].message).toMatch(/, and this change does not deepen the breach\.$/);
  });

  it('says how much a change that deepens it must cover', async () => {
    const options = { floorsAtBase: [base(52, 100)] };
    const { failing } = await verdictOn(
      { files: [measured('src/a.ts', 50, 100)] },
      settings('[floors]\nsrc = 80'),
      options,
    );
    expect(failing[0].message).toBe(
      'Coverage of src is 50% (50/100 lines), under its floor of 80%. It was 52% (52/100 lines) at the merge base, and this change deepens the breach: cover 2 more lines to undo that.',
    );
  });
});

describe('a breach of coverage', () => {
  const floor = { label: 'src', percent: 80, advisory: false, files: ['src/a.ts'] };
  const breach = judgeFloor(floor as never, 'coverage', { reached: 1, total: 2, unit: 'lines' });

  it.each([
    [{}, true],
    [{ measure: 'mutation' }, false],
    [{ holds: true }, false],
    [{ advisory: true }, false],
    [{ figure: null }, false],
    [{ files: [] }, false],
    [{ ambiguous: [{ file: 'src/a.ts', path: 'a.ts' }] }, false],
  ])('with %j is one to compare with the merge base: %s', (parts, expected) => {
    expect(isCoverageBreach({ ...breach, ...parts } as never)).toBe(expected);
  });

  it('names no unmeasured file unless it has one', () => {
    expect(floorFindings([breach])[0].message).toMatch(/: cover 1 more line\.$/);
  });

  it.each([
    ['pulled', `${pulledFolder}/lcov.info`, 'holds'],
    ['local', 'lcov.info', 'fails'],
  ])('by an outdated %s report, %s, %s', async (_, path, outcome) => {
    const files = [{ ...measured('src/a.ts', 1, 2), outdatedReports: [path] }];
    expect((await verdictOn({ files }, settings('[floors]\nsrc = 80'))).outcome).toBe(outcome);
  });
});

it('changed lines that no report measures count against a coverage floor, and against no mutation floor', async () => {
  const added = { 'src/new.ts': 'one();\ntwo();\n' };
  const files = [{ ...measured('src/a.ts', 2, 2), mutants: mutated('src/a.ts', { killed: 1 }).mutants }];
  const contents = { ...settings('[floors]\nsrc = 75\n[mutation_floors]\nsrc = 75'), ...added };
  const { findings, floors } = await verdictOn({ files }, contents, { changes: changesOf({}, added) });
  expect(floors.map(({ unmeasured }) => unmeasured)).toEqual([['src/new.ts'], []]);
  expect(findings.map(({ message }) => message)).toEqual([
    'Coverage of src is 50% (2/4 lines), under its floor of 75%: cover 1 more line. No report measures src/new.ts, so the changed lines there count as uncovered.',
  ]);
});
