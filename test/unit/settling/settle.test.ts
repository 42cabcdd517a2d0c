import { expect, test } from 'vitest';
import { isDue, settle, storedIn } from '../../../server/src/runs/mutation/settle';
import { statusOf } from '../../../server/src/runs/trials/recorder';
import { mutantIn, ran, trialOf } from './support';

const code = 'export function free(total) {\n  return total > 50;\n}\n';
const testCode = "import { free } from './a';\ntest('is free', () => expect(free(60)).toBe(true));\n";
const verdictOf = (status: string, more = {}) => ({
  status,
  at: 5,
  basis: null,
  isDue: false,
  isConfirmed: false,
  ...more,
});
/** The tests notice a replacement that has the word `caught`. */
const catching = (read) => ran(read('a.ts').includes('caught') ? 'failed' : 'passed');

/**
 * Each entry is a stored mutant, named by its replacement. An undetected one is an open finding, amended by `finding`.
 * What is recorded is seen only after the results are read again.
 */
async function projectOf(entries, given = {}) {
  const trial = await trialOf({ 'a.ts': code, 'a.test.ts': testCode }, { tests: catching, ...given });
  const version = await trial.versionOf('a.ts');
  const stored = entries.map(({ id, status = 'survived', verdict, ...more }) =>
    mutantIn(version, 'total > 50', id, { status, verdict: verdictOf(status, verdict), ...more }),
  );
  let allMutants = [...stored];
  const change = (mutant, more) => (stored[stored.findIndex(({ id }) => id === mutant.id)] = { ...mutant, ...more });
  const outcomes = {};
  const recorder = {
    add(_version, mutant, outcome) {
      const status = statusOf(outcome);
      outcomes[mutant.id] = status;
      if (status !== null) change(mutant, { status, verdict: verdictOf(status, { isConfirmed: true }) });
    },
    addAtBase: (_version, mutant, atBase) => change(mutant, { atBase }),
    flush: () => undefined,
    store: () => undefined,
  };
  const resultOf = () => ({
    allMutants,
    coverage: given.coverage ?? null,
    findings: allMutants
      .filter(({ status }) => status === 'survived' || status === 'uncovered')
      .map((mutant) => ({ state: 'open', baselined: false, mutant, ...mutant.finding })),
  });
  Object.assign(trial.project, {
    refreshResults: () => (allMutants = [...stored]),
    analysis: () => ({ file: (file) => (file === 'a.ts' ? resultOf() : undefined), kept: null }),
  });
  const run = (wishes?) => settle(trial, [{ version, ranges: null }], recorder, wishes);
  return { trial, version, outcomes, run };
}
const unrun = { lines: [2], hits: [0] };

test.each([
  ['pending', false, true],
  ['killed', false, false],
  ['killed', true, true],
  ['survived', false, false],
  ['survived', true, true],
  ['invalid', true, false],
])('a mutant that is %s, with changed tests: %s, is due: %s', (status, hasChanged, expected) => {
  expect(isDue({ status, verdict: verdictOf(status, { isDue: hasChanged }) })).toBe(expected);
});

test("a report's own mutant is never due", () => {
  expect(isDue({ status: 'pending' })).toBe(false);
});

test.each([
  ["a tool's survivor", {}, true, true],
  ['a confirmed survivor', { verdict: { isConfirmed: true } }, false, true],
  ['a survivor that is due', { verdict: { isDue: true } }, false, false],
  ['a survivor that a baseline calls new', { finding: { newSinceBaseline: true } }, true, false],
  ['a survivor in the baseline', { finding: { baselined: true } }, false, false],
  ['a reviewed survivor', { finding: { state: 'reviewed' } }, false, false],
  ['a kill', { status: 'killed' }, false, false],
])('what is left to do for %s', async (_name, entry, isConfirmation, isUndecided) => {
  const { trial, version } = await projectOf([{ id: 'a', ...entry }]);
  expect(await storedIn(trial, { version, ranges: null })).toMatchObject([{ version, isConfirmation, isUndecided }]);
});

test('a scope has the stored mutants that start in it and are placed in the present code', async () => {
  const at = (id: string, start: number) => ({ id, range: { start, end: start + 9 } });
  const entries = [
    at('in', 12),
    at('out', 30),
    { ...at('old', 12), outdated: true },
    { id: 'lost', range: null },
    at('report', 12),
  ];
  const { trial, version } = await projectOf(entries);
  delete trial.project.analysis().file('a.ts').allMutants[4].verdict;
  const ranges = [0, 10].map((start) => ({ start, end: start + 5 }));
  expect((await storedIn(trial, { version, ranges })).map(({ mutant }) => mutant.id)).toEqual(['in']);
  expect(await storedIn(trial, { version: { ...version, file: 'unknown.ts' }, ranges })).toEqual([]);
});

const assorted = [
  { id: 'pending', status: 'pending' },
  { id: 'caughtBefore', status: 'killed' },
  { id: 'unconfirmed' },
  { id: 'confirmed', verdict: { isConfirmed: true, at: 9 } },
  { id: 'ignored', status: 'ignored' },
  { id: 'textless', status: 'pending', replacement: null },
];

test.each([
  ['what is due, and the survivors that need confirming', undefined, {}, ['pending', 'unconfirmed']],
  ['only what is due, when no confirmation is wanted', { unconfirmed: true }, {}, ['pending']],
  ['everything but the ignored', { everything: true }, {}, ['pending', 'caughtBefore', 'unconfirmed', 'confirmed']],
  [
    'everything from before this run',
    { everything: true },
    { afreshSince: 9 },
    ['pending', 'caughtBefore', 'unconfirmed'],
  ],
  ['no confirmation of what this run tested', { everything: true }, { afreshSince: 5 }, ['pending']],
])('it tests %s', async (_name, wishes, options, ids) => {
  const { run } = await projectOf(assorted, { options: { command: ['test'], ...options } });
  expect(await run(wishes)).toMatchObject({
    tested: new Set(ids),
    corrected: new Set(),
    unjudged: [],
    unconfirmed: [],
    undecided: [],
    remarks: [],
  });
});

test('the mutants are returned as they stand after the trials', async () => {
  const { run, version } = await projectOf([{ id: 'caught', status: 'pending' }]);
  expect((await run()).files).toMatchObject([{ version, mutants: [{ id: 'caught', status: 'killed' }] }]);
});

test('only a current verdict can be contradicted', async () => {
  const { run } = await projectOf([
    { id: 'caught' },
    { id: 'missed', status: 'killed' },
    { id: 'caughtSince', verdict: { isDue: true } },
    { id: 'reached', status: 'uncovered' },
  ]);
  expect((await run({ everything: true })).corrected).toEqual(new Set(['caught', 'missed']));
});

test.each([
  ['unjudged', 'unconfirmed', 'pending'],
  ['unconfirmed', 'unjudged', 'survived'],
])('failing tests leave mutants %s, for a reason that is given once', async (key, other, status) => {
  const { run } = await projectOf(
    [
      { id: 'a', status },
      { id: 'b', status },
    ],
    { tests: () => ran('failed') },
  );
  const why = { message: expect.stringContaining('The tests fail without any fault') };
  expect(await run()).toMatchObject({ tested: new Set(), [key]: [why], [other]: [] });
});

test('shards that list all mutants divide them, and the others keep all that they list', async () => {
  const entries = 'abcdef'.split('').map((id) => ({ id, status: 'pending' }));
  const testedBy = async (wishes) => [...(await (await projectOf(entries)).run(wishes)).tested];
  const [first, second] = [1, 2].map((index) => ({ shard: { index, of: 2 }, listsAll: true }));
  expect([...(await testedBy(first)), ...(await testedBy(second))].sort()).toEqual('abcdef'.split(''));
  expect(await testedBy({ ...first, listsAll: false })).toHaveLength(6);
  expect(await testedBy({ listsAll: true })).toHaveLength(6);
});

test.each([
  ['the coverage', unrun, undefined, 'uncovered'],
  ['the tool', null, () => true, 'uncovered'],
  ['the tool rather than the coverage', unrun, () => false, 'survived'],
])('%s says which lines seem unreached', async (_name, coverage, isUnreached, status) => {
  const { run, outcomes } = await projectOf([{ id: 'a', status: 'pending' }], { coverage });
  await run({ isUnreached });
  expect(outcomes).toEqual({ a: status });
});

test('a cancelled job has no conclusion', async () => {
  const { run, trial } = await projectOf([{ id: 'a', status: 'pending' }]);
  trial.stop.abort(new Error('Cancelled'));
  await expect(run()).rejects.toThrow('Cancelled');
});

test('with a merge base, the survivors that would fail the gate are tried there', async () => {
  const { run } = await projectOf([
    { id: 'a', status: 'pending' },
    { id: 'caught', status: 'pending' },
    { id: 'known', finding: { baselined: true } },
  ]);
  const { files } = await run({ mergeBase: 'base' });
  expect(files[0].mutants.map(({ atBase }) => atBase?.outcome)).toEqual(['missed', undefined, undefined]);
});

test('it says why the merge base could not be tested', async () => {
  const { run } = await projectOf([{ id: 'a', verdict: { isConfirmed: true } }], { tests: () => ran('failed') });
  expect((await run({ mergeBase: 'base' })).undecided).toEqual([expect.stringContaining('The tests fail')]);
});

test.each([
  [{ mergeBase: 'base' }, true],
  [{ mergeBase: 'base', shard: { index: 1, of: 2 } }, false],
  [{}, false],
])('new tests are tried alone only against all mutants of a change: %j', async (wishes, isTried) => {
  const { run, trial } = await projectOf([{ id: 'caught', status: 'killed' }], { base: { 'a.test.ts': null } });
  trial.reach = () => ({ reaching: () => [{ file: 'a.test.ts', titles: [] }] });
  await run(wishes);
  expect(trial.progress).toEqual(isTried ? ['Trying 1 new or changed test alone'] : []);
});
