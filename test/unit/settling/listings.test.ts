import { expect, test } from 'vitest';
import { mutationFacts } from '../../../server/src/formats/mutation/mutation-facts';
import { ReachMap } from '../../../server/src/results/reach-map';
import { killerOf, listingsOf } from '../../../server/src/runs/mutation/listings';
import { suiteOf } from '../results/support';
import { trialOf } from './support';

const code = 'function f(a) {\n  one(a > 1);\n  two(a > 2);\n}\nfunction g(a) {\n  three(a > 3);\n}\n';
const today = { 'a.ts': code, 'b.ts': code, 'a.test.ts': "test('t', () => f(1));\ntest('u', () => g(1));\n" };
const rangeOf = (part: string, text = code) => ({ start: text.indexOf(part), end: text.indexOf(part) + part.length });

/** The mutant that moves the boundary of `a > number`. */
const reportedAt = (number: number, status = 'survived', more = {}) => ({
  site: { range: rangeOf(`a > ${number}`), replacement: `a >= ${number}` },
  status,
  mutator: 'Boundary',
  name: null,
  description: null,
  line: null,
  coveredBy: [],
  ...more,
});
const fileOf = (mutants, more = {}) => ({
  path: 'a.ts',
  mutants,
  locate: () => mutants.map(({ site }) => site),
  ...more,
});
const reportOf = (files, facts = {}, path = 'report.json') => ({
  path,
  folder: '',
  facts: mutationFacts({ tool: 'stryker', files, ...facts }),
});
const onLines = (...lines: number[]) => ({
  narrow: { parts: [{ file: 'a.ts', lines: lines.map((line) => ({ first: line, last: line })) }] },
});
const list = (trial, reports, step = {}) =>
  listingsOf(trial, { tool: 'Stryker', folder: '', into: trial.project.root.absolute('out'), ...step }, reports);
const listOf = async (files, step = {}, facts = {}) => list(await trialOf(today), [reportOf(files, facts)], step);
const verdicts = ({ results }) => results.map(({ replacement, status }) => `${replacement} ${status}`);
const three = [1, 2, 3].map((number) => reportedAt(number));

test("a report becomes a listing of each file, with the tool's unconfirmed verdicts", async () => {
  const trial = await trialOf(today);
  const mutant = reportedAt(1, 'survived', { name: 'n', description: 'd', line: 2, coveredBy: [0] });
  const { site, ...own } = mutant;
  expect(
    await list(trial, [reportOf([fileOf([mutant]), fileOf([], { path: 'unknown.ts' })])], { folder: 'web' }),
  ).toEqual([
    {
      version: await trial.versionOf('a.ts'),
      at: expect.any(Number),
      tool: 'stryker',
      toolFolder: 'web',
      listing: {
        ranges: null,
        report: 'report.json',
        settings: trial.suite.settingsOf('a.ts'),
        replaces: [],
        isOfChange: false,
      },
      results: [{ ...site, ...own, isConfirmed: false, basis: trial.suite.basisOfMiss('a.ts') }],
    },
  ]);
});

test('each listing names the report that has its file, which may be named by its absolute path', async () => {
  const trial = await trialOf({ ...today, 'src/b.ts': code });
  trial.project.root.path = '/work/src';
  const path = '/work/src/b.ts';
  const listings = await list(trial, [reportOf([fileOf([])]), reportOf([fileOf([], { path })], {}, 'second.json')]);
  expect(listings.map(({ version, listing }) => `${version.file} ${listing.report}`)).toEqual([
    'a.ts report.json',
    'b.ts second.json',
  ]);
});

test("a report is not taken for a package's because of where it lies", async () => {
  const trial = await trialOf({ ...today, 'web/package.json': '{}', 'web/a.ts': code });
  const report = { ...reportOf([fileOf(three)], {}, 'out/web/report.json'), folder: 'tools' };
  expect(await list(trial, [report])).toMatchObject([{ version: { file: 'a.ts' } }]);
});

test.each([
  ['the tool read the present text', [fileOf(three, { source: code })], 1],
  ['the tool read another text', [fileOf([]), fileOf(three, { source: `\n${code}` })], 0],
  ['a mutant does not fit', [fileOf([...three, reportedAt(1, 'killed', { site: null })])], 0],
])('a file is listed only if the report is about its text: %s', async (_name, files, count) => {
  expect(await listOf(files)).toHaveLength(count);
});

test('a mutant that the tool carried over from other code is dropped', async () => {
  const [listing] = await listOf([fileOf([reportedAt(1), reportedAt(2, 'killed', { site: null, carried: true })])]);
  expect(verdicts(listing)).toEqual(['a >= 1 survived']);
});

test('a file that was saved meanwhile, or is gone, gets no listing', async () => {
  const trial = await trialOf(today);
  trial.project.files.hasChanged = (file) => file === 'a.ts';
  const narrow = { parts: [{ file: 'gone.ts', lines: null }] };
  expect(await list(trial, [reportOf([fileOf(three)])], { narrow })).toEqual([]);
});

test('mutants of test code are left out', async () => {
  expect(await listOf([fileOf(three, { path: 'a.test.ts' })])).toMatchObject([{ results: [] }]);
});

test.each([
  [{}, ['pending', 'killed', 'ignored']],
  [{ listsOnly: true }, ['pending', 'pending', 'ignored']],
])(
  'a tool that only lists has no say but to ignore, and what is pending rests on nothing: %j',
  async (step, statuses) => {
    const [{ results }] = await listOf(
      [fileOf(['pending', 'killed', 'ignored'].map((status) => reportedAt(1, status)))],
      step,
    );
    expect(results.map(({ status, basis }) => [status, basis === null])).toEqual(
      statuses.map((one) => [one, one === 'pending']),
    );
  },
);

test('a kill rests on its killer, or else on the tests that reach its function', async () => {
  const trial = await trialOf(today);
  const [t, u] = ['t', 'u'].map((title) => ({ file: 'a.test.ts', titles: [title] }));
  const traceOf = (own, name: string) => ({ ...own, reached: { 'a.ts': [name] }, isAsTraced: () => true });
  trial.reach = () => new ReachMap([traceOf(t, 'f'), traceOf(u, 'g')], trial.suite);
  const mutants = [reportedAt(1, 'killed', { killedBy: 0 }), reportedAt(2, 'timeout'), reportedAt(3)];
  const [{ results }] = await list(trial, [reportOf([fileOf(mutants)], { tests: [{ name: 'u', path: 'a.test.ts' }] })]);
  expect(results.map(({ basis }) => basis)).toEqual([
    trial.suite.basisOfKill('a.ts', [u], { ...u, label: 'u' }),
    trial.suite.basisOfKill('a.ts', [t]),
    trial.suite.basisOfMiss('a.ts'),
  ]);
});

const command = { own: {} };
const functionF = { start: 0, end: code.indexOf('\nfunction g') };

test.each([
  ['a run on lines lists those lines', onLines(2), {}, [rangeOf('one(a > 1);')]],
  ['a tool that takes functions lists those', { ...onLines(2), tool: 'mutmut' }, {}, [functionF]],
  ['such a tool lists whole files too', { tool: 'mutmut' }, {}, null],
  ["the user's command lists whole files", command, {}, null],
  ['unless its report is a subset', command, { subset: true }, []],
  ['or may be one', command, { mayBePart: true }, []],
  ['we know what we asked of a tool that we started', {}, { mayBePart: true }, null],
  ['a narrow run lists nothing of other files', { narrow: { parts: [] } }, {}, []],
])('%s', async (_name, step, facts, ranges) => {
  const reports = [reportOf([fileOf(three)], facts), reportOf([fileOf([])])];
  const [{ listing, results }] = await list(await trialOf(today), reports, step);
  expect([listing.ranges, results.length]).toEqual([ranges, 3]);
});

test('a tool that only lists keeps to the lines that were asked for', async () => {
  const [listing] = await listOf([fileOf(three)], { ...onLines(2, 6), listsOnly: true });
  expect(verdicts(listing)).toEqual(['a >= 1 pending', 'a >= 3 pending']);
});

test.each([
  ['Stryker', [reportOf([], { tool: 'stryker-net' })], 'stryker-net', 'report.json'],
  ['Stryker', [], 'stryker', 'out'],
  ['other', [], 'other', 'out'],
])('lines in which %s finds nothing are listed as empty: %#', async (name, reports, tool, report) => {
  const listings = await list(await trialOf(today), reports, { ...onLines(2), tool: name });
  expect(listings).toMatchObject([{ tool, listing: { report }, results: [] }]);
});

test.each([
  ['a whole run empties what the tool no longer mutates', {}, {}, ['b.ts']],
  ['a narrow run does not', { narrow: { parts: [] } }, {}, []],
  ["nor does the user's command", command, {}, []],
  ["another tool's listing stays", {}, { tool: 'pit' }, []],
  ["another package's listing stays", {}, { toolFolder: 'web' }, []],
  ['verdicts of trials are no listing', {}, { listing: null }, []],
])('%s', async (_name, step, earlier, files) => {
  const trial = await trialOf(today);
  trial.project.results.byFile.set('b.ts', [
    { listing: null },
    { listing: {}, tool: 'stryker', toolFolder: '', ...earlier },
  ]);
  expect((await list(trial, [reportOf([])], step)).map(({ version }) => version.file)).toEqual(files);
});

/** Lists `code` whole, and then some lines of its edited text. */
async function relisted(edited: string, lines: number[], earlier = three, fresh = []) {
  const trial = await trialOf({ ...today, 'a.ts': edited });
  const [batch] = await listOf([fileOf(earlier)]);
  const results = batch.results.map((one) => ({ ...one, isConfirmed: true, atBase: { commit: 'c' } }));
  trial.project.results.byFile.set('a.ts', [{ ...batch, results }]);
  const mutants = fresh.map(([part, replacement]) =>
    reportedAt(1, 'killed', { site: { range: rangeOf(part, edited), replacement } }),
  );
  return (await list(trial, [reportOf([fileOf(mutants)])], onLines(...lines)))[0];
}
const edited = code.replace('one(', 'first(');

test('a run on some lines of a changed function keeps its other mutants, as due', async () => {
  const { results } = await relisted(edited, [2, 6]);
  expect(results).toMatchObject([
    {
      range: rangeOf('a > 2', edited),
      replacement: 'a >= 2',
      status: 'pending',
      basis: null,
      isConfirmed: false,
      atBase: undefined,
    },
  ]);
});

test.each([
  ['an ignored one stays ignored', edited, [reportedAt(2, 'ignored')], [], ['a >= 2 ignored']],
  ['one whose code changed is dropped', edited.replace('> 2', '> 7'), three, [], []],
  [
    'one without text is dropped',
    edited,
    [reportedAt(2, 'killed', { site: { range: rangeOf('a > 2'), replacement: null } })],
    [],
    [],
  ],
  ['those of other changed functions wait', edited.replace('three', 'third'), three, [], ['a >= 2 pending']],
  [
    'one that the tool has tested is not repeated',
    edited,
    three,
    [
      ['a > 1', 'x'],
      ['a > 2', 'a >= 2'],
    ],
    ['x killed', 'a >= 2 killed'],
  ],
  [
    'a neighbour does not replace it',
    edited,
    three,
    [
      ['a > 1', 'a >= 2'],
      ['a > 2', 'x'],
    ],
    ['a >= 2 killed', 'x killed', 'a >= 2 pending'],
  ],
])('of the kept mutants, %s', async (_name, text, earlier, fresh, expected) => {
  expect(verdicts(await relisted(text, [2], earlier, fresh))).toEqual(expected);
});

test.each([
  ['an edited function', { '0.ts': 'gone();', 'a.ts': edited }, 1],
  ['a new file', { 'a.ts': null }, 0],
  ['an unchanged file', { 'b.ts': edited }, 0],
])('a run on a change names the code that it replaces: %s', async (_name, base, count) => {
  const trial = await trialOf(today, { base });
  const [{ listing }] = await list(trial, [], { narrow: { ...onLines(2).narrow, changedSince: 'base' } });
  const { units } = await (await trialOf({ 'a.ts': edited })).versionOf('a.ts');
  expect(listing.replaces).toEqual(units.slice(0, count).map(({ digest }) => digest));
});

test.each([
  ['fee free', 'web/a.test.ts', ['fee', 'free']],
  ['com.shop.fee.free', 'web/a.test.ts', ['fee', 'free']],
  ['fee free', 'shop/web/a.test.ts', ['fee', 'free']],
  ['made at run time', 'web/a.test.ts', []],
  ['fee free', 'a.test.ts', null],
  ['fee free', 'b/a.test.ts', null],
  ['fee free', null, null],
])('the killer %j in %s has the titles %j', (name, path, titles) => {
  const suite = suiteOf({
    'fixtures/null': 'data',
    'shop/web/a.test.ts': 'other=1 fee.free=2',
    'api/a.test.ts': 'fee.free=3',
  });
  expect(killerOf({ killedBy: 1 }, [{}, { name, path }], suite)).toEqual(
    titles && { file: 'shop/web/a.test.ts', titles, label: name },
  );
});

test('a kill without a named test has no killer', () => {
  const known = { name: 't', path: 'a.test.ts' };
  expect(killerOf({}, [known, known], suiteOf({ 'a.test.ts': 't=1' }))).toBeNull();
});
