import { describe, expect, it } from 'vitest';
import { defaultSettings } from '../../../server/src/lsp/settings';
import { floorHints } from '../../../server/src/present/floor-hints';
import { fileTotals, marksOf } from '../../../server/src/present/marks';
import { entriesOf, squiggleOf, tierOf, unusableFiles } from '../../../server/src/present/problems';
import { worstFirst } from '../../../server/src/present/ranking';
import { statusOf } from '../../../server/src/present/status';
import { allowOptions } from '../../../server/src/service/allow';
import { findingsById } from '../../../server/src/service/judged';
import { mutantDetail } from '../../../server/src/service/mutant-detail';
import { planIgnore } from '../../../server/src/service/reports';
import { openLive } from '../../support/live';
import { lines, stryker } from '../../support/made-reports';
import { scratch, scratchFixture } from '../../support/scratch';
import { small, source } from './small-project';

it('the one ranking puts what fails first and what is reviewed last', async () => {
  const { findings, failing } = await (await openLive(scratch(small))).live.settled();
  expect(worstFirst(findings, new Set(failing)).map(({ kind, state }) => `${state} ${kind}`)).toEqual([
    ...['run', 'floor', 'skip', 'survivor', 'uncovered-mutant', 'idle-test', 'uncovered', 'partial-branch'].map(
      (kind) => `open ${kind}`,
    ),
    'reviewed skip',
  ]);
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

  it('leaves the sentence to the diagnostic under the pointer, where the editor shows that too', async () => {
    const { hover } = await openLive(scratch(small));
    const inVsCode = (file, code) => hover(file, code, { showsProblems: true });
    expect(await inVsCode('a.ts', '> 1')).toMatch(/^\*\*Survivor\*\*\n/);
    expect(await inVsCode('a.ts', 'a > 1')).toContain('Tests still pass');
    expect(await hover('a.ts', '> 1')).toContain('Tests still pass');
    expect(await inVsCode('a.test.ts', "it.skip('two")).not.toContain('two');
    expect(await inVsCode('a.test.ts', "it.skip('three")).toContain('three');
  });

  it('has one card for the rows of one skip', async () => {
    const { hover } = await openLive(scratchFixture('shop'));
    const text = await hover('test/discount.test.ts', 'it.skip.each');
    expect(text.match(/\*\*.*?\*\*|\[Add to/g)).toEqual(['**2 skipped tests.**', '[Add to']);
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
    counts: { survivors: 1, unreached: 1, uncovered: 1, skips: 1 },
    badge: { value: 5, tooltip: expect.stringContaining('1 bad run, 1 floor breached, 1 surviving mutant') },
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

it('a squiggle lies under the tokens that change, and on one line', async () => {
  const code = 'f(a *\r\n    b + c, () => {\r\n  g();\r\n}, !d);\r\n';
  const changes = [
    ['a *\r\n    b + c', 'a *\r\n    b - c'],
    ['a *\r\n    b', 'true'],
    ['{\r\n  g();\r\n}', '{}'],
    ['!d', 'd'],
  ];
  const report = stryker({ 'a.ts': [code, ...changes.map((change) => [...change, 'Survived'])] });
  const { live } = await openLive(scratch({ 'a.ts': code, 'reports/mutation.json': report }));
  const { findings, result } = await live.view('a.ts');
  const underlined = findings.map((finding) => result.text.slice(result.text.rangeOf(squiggleOf(finding))));
  expect(underlined.sort()).toEqual(['!', '+', 'a *', 'g();']);
});
