import { describe, expect, it } from 'vitest';
import { defaultSettings } from '../../../server/src/lsp/settings';
import { floorHints } from '../../../server/src/present/floor-hints';
import { fileTotals, marksOf } from '../../../server/src/present/marks';
import { entriesOf, tierOf, unusableFiles } from '../../../server/src/present/problems';
import { worstFirst } from '../../../server/src/present/ranking';
import { statusOf } from '../../../server/src/present/status';
import { exceptionOfKey, folderRow } from '../../../server/src/present/tree/tree';
import { allowOptions } from '../../../server/src/service/allow';
import { findingsById } from '../../../server/src/service/judged';
import { mutantDetail } from '../../../server/src/service/mutant-detail';
import { planIgnore } from '../../../server/src/service/reports';
import { openLive } from '../../support/live';
import { junit, lcov, lines, stryker } from '../../support/made-reports';
import { scratch, scratchFixture } from '../../support/scratch';

const source = 'const low = a > 1;\nnever(b > 2);\nfine();\n';
const small = {
  'package.json': '{}',
  'unproven.toml': '[floors]\n"." = 90\n',
  'a.ts': source,
  'a.test.ts': "it('one', () => {});\nit.skip('two', () => {});\nit.skip('three', () => {});\n",
  'lcov.info': lcov({ 'a.ts': [1, 0, 3, 'BRDA:1,0,0,1', 'BRDA:1,0,1,0'] }),
  'junit.xml': junit('a.test.ts', { one: 'failed', two: 'skipped', three: 'skipped' }),
  'reports/m.json': stryker({ 'a.ts': [source, ['a > 1', 'a >= 1', 'Survived'], ['b > 2', 'b >= 2', 'NoCoverage']] }),
  'skip-allowlist.toml':
    '[[skip]]\ncomponent = "n/a"\ntest = "a.test.ts::three"\nreason = "Needs a *real* [device](x)."\nowner = "core"\nruns_for_real = "nightly"\n',
};
const labels = (rows) => rows.map(({ label }) => label);

it('the one ranking puts what fails first and what is reviewed last', async () => {
  const { findings, failing } = await (await openLive(scratch(small))).live.settled();
  expect(worstFirst(findings, new Set(failing)).map(({ kind, state }) => `${state} ${kind}`)).toEqual([
    ...['run', 'floor', 'skip', 'survivor', 'uncovered-mutant', 'uncovered', 'partial-branch'].map(
      (kind) => `open ${kind}`,
    ),
    'reviewed skip',
  ]);
});

describe('the view', () => {
  it('leads from the sections to each finding, worst first', async () => {
    const { rows } = await openLive(scratch(small));
    expect(labels(await rows())).toEqual(['Findings', 'Reviewed exceptions', 'Reports']);
    expect((await rows(['Findings'])).map(({ finding, label }) => finding?.kind ?? label)).toEqual([
      'run',
      'floor',
      'root',
    ]);
    expect(await rows(['Findings', 'root'])).toMatchObject([
      { label: 'a.ts', description: '66.67% covered · 0% killed' },
      { label: 'a.test.ts', description: '1 finding' },
    ]);
    expect(labels(await rows(['Findings', 'root', 'a.ts']))).toEqual([
      'a [> → >=] 1',
      'b [> → >=] 2',
      'Never ran: never(b > 2);',
      'Branch not taken: const low = a > 1;',
    ]);
    expect(labels(await rows(['Findings', 'root'], ['skip']))).toEqual(['a.test.ts']);
  });

  it('finds the exception of a row again, and says what a report has had set aside', async () => {
    const { rows, live } = await openLive(scratch({ ...small, 'gone.lcov': lcov({ 'a.ts': [1], 'gone.ts': [0] }) }));
    const [row] = await rows(['Reviewed exceptions']);
    expect(exceptionOfKey(row.key, live.verdict.evidence.exceptions).review.owner).toBe('core');
    expect((await rows(['Reports']))[0].description).toContain('set aside: 1 missed line in a file that is gone');
    expect(folderRow({ name: 'root', files: live.files, verdict: live.verdict }).description).toMatch(
      /^1 bad run, 1 floor breached/,
    );
  });

  it('does not take a like comment for the one that a row stood for', async () => {
    const comment = '// Stryker disable next-line all: The caller checks this.\nrun(a > 1);\n';
    const twins = await openLive(scratch({ ...small, 'skip-allowlist.toml': '', 'b.ts': comment + comment }));
    const [first] = await twins.rows(['Reviewed exceptions']);
    const { exceptions } = twins.live.verdict.evidence;
    expect(exceptions.map(({ review }) => review.line)).toEqual([1, 3]);
    expect(exceptionOfKey(first.key, exceptions.slice(1))).toBeUndefined();
  });

  it('starts with a row for a list that is broken, which opens its line', async () => {
    const { rows } = await openLive(scratch({ ...small, 'skip-allowlist.toml': '[[skip]]\nreason = no quotes\n' }));
    expect((await rows())[0]).toMatchObject({
      label: 'skip-allowlist.toml:2',
      health: 'bad',
      opens: { file: 'skip-allowlist.toml', at: { start: { line: 2 } } },
    });
  });

  it('pages a long list, and offers commands where there are no reports', async () => {
    const hits = Array.from({ length: 450 }, (_, index) => index % 2);
    const long = await openLive(scratch({ 'a.ts': lines(450), 'lcov.info': lcov({ 'a.ts': hits }) }));
    expect(await long.rows(['Findings', 'root', 'a.ts', '25 more'])).toHaveLength(25);
    const empty = await openLive(scratch({ 'a_test.go': 'package a\n', 'go.mod': 'module x\n' }));
    expect((await empty.rows(['No reports yet']))[0].command).toBe('unproven run');
  });
});

describe('a hover', () => {
  it('explains a survivor, with its diff, its tests and its actions', async () => {
    const { hover } = await openLive(scratchFixture('shop'));
    const text = await hover('src/cart.ts', 'item.quantity <= 0');
    for (const part of [
      '**Survivor.**',
      '```diff',
      '(do:markEquivalent)',
      'test/cart.test.ts#',
      'From reports/mutation',
    ])
      expect(text).toContain(part);
    expect(await hover('src/cart.ts', 'item.quantity <= 0', { commands: false })).toMatch(/Id `\w{16}`/);
  });

  it('keeps a reason as text, and follows what is switched on', async () => {
    const { hover } = await openLive(scratch(small));
    expect(await hover('a.test.ts', "it.skip('three")).toContain('> Needs a \\*real\\* \\[device\\]\\(x).');
    expect(await hover('a.ts', 'never')).toMatch(/Mutant not reached[^]*Not covered/);
    expect(await hover('a.ts', 'fine')).toBeNull();
    expect(await hover('a.ts', 'fine', { show: { covered: true } })).toContain('Tests ran this line 3 times.');
    expect(await hover('unproven.toml', 'floors')).toContain('Coverage floors by folder');
  });
});

it('marks are those of the lines asked for, and an edit takes the cover off its line', async () => {
  const { live } = await openLive(scratch(small));
  const display = { ...defaultSettings, show: { ...defaultSettings.show, covered: true } };
  const marks = async (wanted?) =>
    marksOf(await live.view('a.ts'), display, wanted).map(({ kind, span }) => `${span.start.line} ${kind}`);
  expect(await marks()).toEqual(['1 partial-branch', '1 survivor', '2 uncovered', '2 uncovered-mutant', '3 covered']);
  expect(await marks({ first: 3, last: 3 })).toEqual(['3 covered']);
  live.bufferChanged('a.ts', source.replace('fine', 'other'));
  expect(await marks({ first: 3, last: 3 })).toEqual([]);
  expect(fileTotals((await live.settled()).evidence.files)).toEqual([{ file: 'a.ts', covered: 1, total: 3 }]);
});

it('problems leave out what is said already, and keep open files first', async () => {
  const { live } = await openLive(scratch({ ...small, 'coverage.xml': '' }));
  const { findings } = await live.view('a.ts');
  const listed = (isOpen) =>
    entriesOf(findings, defaultSettings, isOpen).map(
      ({ finding, severity }) => `${finding.kind} ${severity} ${tierOf(finding, isOpen)}`,
    );
  expect([listed(true), listed(false)]).toEqual([
    ['survivor warning 0', 'uncovered information 1'],
    ['survivor warning 2'],
  ]);
  expect(unusableFiles(live.verdict)).toMatchObject([{ file: 'coverage.xml', code: 'report' }]);
});

it('the status sums up the verdict and the active file, and a floor shows its figure', async () => {
  const { live } = await openLive(scratch({ ...small, 'b.ts': lines(1) }));
  const status = statusOf([{ name: 'root', verdict: live.verdict }], await live.view('b.ts'), 2);
  expect(status).toMatchObject({
    verdict: 'fails',
    counts: { survivors: 1, uncovered: 1, skips: 1 },
    notes: ['1 bad run', '1 floor breached', 'no coverage data', 'not mutation-tested'],
    tooltip: expect.stringMatching(/1 test failed[^]*2 findings left out/),
  });
  expect(floorHints(live.verdict.floors)).toMatchObject([{ line: 2, label: 'today 66.67% (2/3 lines)' }]);
});

it('use cases answer with data, or with a refusal that has a code', async () => {
  const folder = scratch({ ...small, 'skip-allowlist.toml': '[[skip' });
  const judged = await (await openLive(folder)).live.judge();
  const first = (wanted) => judged.verdict.findings.find(({ kind }) => kind === wanted);
  expect(await mutantDetail(judged, first('survivor'))).toMatchObject({
    mutatedText: source.replace('>', '>='),
  });
  expect([
    findingsById(judged, ['zz']),
    await allowOptions(judged, [first('skip')]),
    await allowOptions(judged, [first('survivor')]),
  ]).toMatchObject([{ code: 'no-such-finding' }, { code: 'broken-file' }, { code: 'not-applicable' }]);
  expect([planIgnore(judged, `${folder}/lcov.info`), planIgnore(judged, `${folder}/a.ts`)]).toMatchObject([
    { edits: [{ edits: [{ text: 'ignore = ["lcov.info"]\n' }] }] },
    null,
  ]);
});
