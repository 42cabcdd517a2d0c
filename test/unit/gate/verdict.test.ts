import { describe, expect, it } from 'vitest';
import { faultMutator, ownTool } from '../../../server/src/model/trial';
import { file, finding, measured, mutated, noChanges, report, tally, verdictOn } from './made-evidence';

it('holds when there is nothing against it', async () => {
  expect(await verdictOn()).toMatchObject({
    outcome: 'holds',
    blockers: [],
    reasons: [],
    findings: [],
    floors: [],
    coverage: null,
    mutation: null,
    changed: null,
    whyUnfiltered: null,
    evidence: { warnings: [] },
  });
});

describe('what fails the gate', () => {
  const scored = { 'unproven.toml': '[mutation_floors]\nsrc = 50' };

  it.each([
    ['a survivor', 'survivor', {}, 'fails', 'holds'],
    ['an unreached mutant', 'uncovered-mutant', {}, 'fails', 'holds'],
    ['a skip', 'skip', {}, 'fails', 'fails'],
    ['a coverage-ignore comment', 'ignored', {}, 'holds', 'holds'],
    ['a reviewed skip', 'skip', { state: 'reviewed' }, 'holds', 'holds'],
    ['a dead entry', 'review', { advisory: true }, 'holds', 'holds'],
    ['a skip in the baseline', 'skip', { baselined: true }, 'holds', 'holds'],
    ['a survivor that is new since the baseline', 'survivor', { newSinceBaseline: true }, 'fails', 'fails'],
    ['a saved fault that survives', 'survivor', { mutant: { tool: ownTool, mutator: faultMutator } }, 'fails', 'fails'],
  ])('%s, alone and under a mutation floor that holds', async (_, kind, parts, ...outcomes) => {
    const findings = [finding(kind, 'src/a.ts', 1, parts)];
    const evidence = { files: [{ ...mutated('src/a.ts', { killed: 9, survived: 1 }), findings }] };
    const verdicts = [await verdictOn(evidence), await verdictOn(evidence, scored)];
    expect(verdicts.map(({ outcome }) => outcome)).toEqual(outcomes);
    expect(verdicts.map(({ failing }) => failing)).toEqual(outcomes.map((one) => (one === 'fails' ? findings : [])));
  });

  it('a survivor under a coverage floor that holds', async () => {
    const files = [{ ...measured('src/a.ts', 1, 1), findings: [finding('survivor', 'src/a.ts')] }];
    expect((await verdictOn({ files }, { 'unproven.toml': '[floors]\nsrc = 50' })).outcome).toBe('fails');
  });

  it('is counted by kind, with bad runs and floors first', async () => {
    const elsewhere = ['skip', 'survivor', 'floor', 'skip', 'run', 'ignored'].map((kind) => finding(kind, null));
    expect((await verdictOn({ elsewhere })).reasons).toEqual([
      '1 bad run',
      '1 floor breached',
      '1 surviving mutant',
      '2 unreviewed skips',
    ]);
  });

  it.each([
    [false, ['a.lcov'], 'holds', []],
    [true, [], 'holds', []],
    [true, ['a.lcov', 'b.lcov'], 'fails', ['2 outdated reports']],
  ])('with strict %s, the outdated reports %j', async (strict, outdatedReports, outcome, reasons) => {
    expect(await verdictOn({ outdatedReports }, {}, { strict })).toMatchObject({ outcome, reasons, outdatedReports });
  });
});

describe('what keeps the gate from judging', () => {
  const noReport =
    'There is no usable report. `unproven run` writes reports, and `unproven doctor` shows what was found.';
  const broken = (status: string) => ({ reports: [report('a.json', { status, message: 'It ends early.' })] });

  it.each([
    [{ problems: [{ file: 'list.toml', span: null, message: 'It is locked.' }] }, {}, 'list.toml: It is locked.'],
    [broken('unreadable'), {}, 'a.json is unreadable: It ends early.'],
    [broken('partial'), {}, 'a.json is partial: It ends early.'],
    [{ unaccounted: ['A survivor was lost.'] }, {}, 'A survivor was lost.'],
    [{}, { missingJobs: ['No report from linux.'] }, 'No report from linux.'],
    [{}, { changes: { error: 'No such commit.' } }, 'No such commit.'],
    [{ usable: false }, {}, noReport],
  ])('outweighs a failure: %j %j', async (evidence, options, blocker) => {
    expect(await verdictOn({ ...evidence, elsewhere: [finding('run', null)] }, {}, options)).toMatchObject({
      outcome: 'cannot-judge',
      blockers: [blocker],
      reasons: ['1 bad run'],
    });
  });

  it('no floor is breached for want of any report', async () => {
    const verdict = await verdictOn({ usable: false }, { 'unproven.toml': '[floors]\nsrc = 50' });
    expect(verdict).toMatchObject({ blockers: [noReport], floors: [], reasons: [] });
  });

  const unmatched = [{ path: '/app/a.ts' }];

  it.each([
    ['a file that is no report', { status: 'unrelated', kind: null }, [], ['unreadable']],
    ['a report about another package', { status: 'unrelated' }, ['unrelated'], ['unreadable']],
    ['a report with no path that exists here', { placed: 0, unmatched }, ['ok'], ['unreadable']],
    ['a report with some that do', { placed: 1, unmatched }, ['ok'], ['ok']],
    ['a report without paths', { placed: 0 }, ['ok'], ['ok']],
    ['a superseded report', { status: 'superseded', placed: 0, unmatched }, ['superseded'], ['superseded']],
    ['an empty file', { status: 'unreadable', kind: null }, ['unreadable'], ['unreadable']],
  ])('%s, beside a usable report and without one', async (_, parts, beside, without) => {
    const shown = async (usable: boolean) => (await verdictOn({ usable, reports: [report('a.json', parts)] })).reports;
    expect(await shown(true)).toMatchObject(beside.map((status) => ({ path: 'a.json', status })));
    expect(await shown(false)).toMatchObject(without.map((status) => ({ path: 'a.json', status })));
  });
});

describe('with changed lines', () => {
  const evidence = { files: [file('a.ts', { findings: [finding('survivor', 'a.ts')] })] };

  it.each([
    ['hides what lies on unchanged code', { changes: noChanges }, 0, { changed: { ref: 'main' }, whyUnfiltered: null }],
    ['gives no coverage of them in a scan', { changes: noChanges, scanOnly: true }, 0, { changed: null }],
    ['hides nothing when they are unknown', { changes: { error: 'No.' } }, 1, { changed: null, whyUnfiltered: 'No.' }],
  ])('%s', async (_, options, kept, expected) => {
    expect(await verdictOn(evidence, {}, options)).toMatchObject({ ...expected, findings: { length: kept } });
  });
});

describe('the findings', () => {
  const evidence = {
    files: [
      file('b.ts', { findings: [finding('skip', 'b.ts', 2), finding('skip', 'b.ts', 4)] }),
      file('d.ts', { findings: [finding('skip', 'd.ts')] }),
    ],
    elsewhere: [
      finding('review', 'b.ts', 3),
      finding('review', 'c.toml'),
      finding('review', 'unproven.toml', 3),
      finding('run', null),
    ],
  };
  const project = { 'unproven.toml': '[floors]\nsrc = 50' };

  it('are in one list for each file, in source order, with those that have no place last', async () => {
    const { byFile, findings } = await verdictOn(evidence, project);
    expect(byFile.map((own) => own.map(({ file, span }) => `${file}:${span?.start.line}`))).toEqual([
      ['b.ts:2', 'b.ts:3', 'b.ts:4'],
      ['c.toml:1'],
      ['d.ts:1'],
      ['unproven.toml:2', 'unproven.toml:3'],
      ['null:undefined'],
    ]);
    expect(findings).toEqual(byFile.flat());
  });

  it("keep a file's own list, so that what was worked out from it outlasts the verdict", async () => {
    expect((await verdictOn(evidence)).byFile).toContain(evidence.files[1].findings);
  });
});

it('the score includes mutants whose file is unknown, and says how much source it covers', async () => {
  const evidence = { files: [mutated('a/a.ts', { killed: 3 })], unplacedMutants: [tally({ survived: 1 })] };
  expect(await verdictOn(evidence, { 'a/package.json': '{}', 'a/a.ts': '', 'a/b.ts': '', 'c.ts': '' })).toMatchObject({
    mutation: { reached: 3, total: 4 },
    mutationReach: { scoredFiles: 1, sourceFiles: 3 },
  });
});

it.each([
  [[], [], [expect.stringContaining('no usable report')]],
  [[], ['It was killed.'], ['It was killed.']],
  [[{ message: 'It failed.' }], [], []],
  [[{ message: 'It failed.' }], ['It was killed.'], ['It was killed.']],
])('without a report, the failed runs %j and the broken ones %j say why', async (failures, blockers, expected) => {
  expect((await verdictOn({ usable: false, runs: { failures, blockers, provedSince: [] } })).blockers).toEqual(
    expected,
  );
});

it.each([
  ['holds', '', 'base', 'holds'],
  ['holds under a mutation floor', '[mutation_floors]\nsrc = 50', 'base', 'holds'],
  ['needs a report for a coverage floor', '[floors]\nsrc = 50\n[mutation_floors]\nsrc = 50', 'base', 'cannot-judge'],
  ['needs one for a floor on the changed lines', '[changed]\nfloor = 50', 'base', 'cannot-judge'],
  ['needs one against another merge base', '', 'other', 'cannot-judge'],
])('a change in which a run found nothing to mutate %s', async (_, settings, commit, outcome) => {
  const evidence = { usable: false, runs: { failures: [], blockers: [], provedSince: ['base'] } };
  const options = { changes: { ...noChanges, commit } };
  expect((await verdictOn(evidence, { 'unproven.toml': settings }, options)).outcome).toBe(outcome);
});

it.each([
  ['keep the gate from judging', {}, null, ['a.trx: It is not read.']],
  ['unless another report has results', {}, {}, []],
  ['a report of another package does not', { format: 'junit' }, null, []],
  ['nor does one of coverage', { kind: 'coverage' }, null, []],
  ['nor does one that was replaced', { status: 'superseded' }, null, []],
])('test results in a format that is not read: %s', async (_, parts, tests, blockers) => {
  const unread = { status: 'unrelated', kind: 'tests', format: null, message: 'It is not read.' };
  expect((await verdictOn({ tests, reports: [report('a.trx', { ...unread, ...parts })] })).blockers).toEqual(blockers);
});

describe('a changed file that the baseline guards, and that no mutation run has tested', () => {
  const said = ['The baseline guards a.ts, and no mutation result has arrived for this change. Run `unproven prove`.'];

  it.each([
    ['is a warning', ['a.ts'], {}, said, []],
    ['keeps a strict gate from judging', ['a.ts'], { strict: true }, [], said],
    ['does not concern a scan', ['a.ts'], { scanOnly: true }, [], []],
    ['is not mentioned when there is none', [], {}, [], []],
  ])('%s', async (_, untested, options, warnings, blockers) => {
    expect(await verdictOn({ change: { untested } }, {}, options)).toMatchObject({ blockers, evidence: { warnings } });
  });
});

it('a survivor on unchanged code that the merge base could not test keeps the gate from judging', async () => {
  const mutant = { atBase: { commit: 'base', outcome: 'untested' } };
  const files = [file('a.ts', { findings: [finding('survivor', 'a.ts', 1, { mutant })] })];
  expect((await verdictOn({ files }, {}, { changes: { ...noChanges, commit: 'base' } })).blockers).toEqual([
    expect.stringContaining('could not be tested at the merge base'),
  ]);
});

it.each([
  [
    ['src', 'c.ts'],
    ['c.ts', 'list.toml', 'src/a.ts'],
  ],
  [[''], ['c.ts', 'lib/b.ts', 'list.toml', 'src/a.ts', null]],
])('the paths %j limit the findings about code, and no others', async (paths, kept) => {
  const survivors = ['src/a.ts', 'lib/b.ts', 'c.ts', null].map((name) => finding('survivor', name));
  const { findings } = await verdictOn({ elsewhere: [...survivors, finding('review', 'list.toml')] }, {}, { paths });
  expect(findings.map(({ file }) => file)).toEqual(kept);
});
