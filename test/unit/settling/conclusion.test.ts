import { existsSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { SourceText } from '../../../server/src/base/source-text';
import { amended, concluded } from '../../../server/src/runs/mutation/conclusion';
import { digestOfFile } from '../../../server/src/workspace/records/digests';
import { scratch } from '../../support/scratch';

const text = new SourceText('let a;\nf() { 1 }\ng() { 2\n}\n');
const unit = (name: string, start: number, end: number) => ({ name, start, end, isFunction: name !== 'a' });
const version = { file: 'a.ts', text, units: [unit('a', 0, 6), unit('f', 7, 16), unit('g', 17, 26)] };
const mutant = (id: string, status = 'killed', more = {}) => ({
  id,
  status,
  tool: 'stryker',
  range: { start: 13, end: 14 },
  replacement: id,
  mutator: 'Number',
  verdict: { status, isDue: false, basis: null },
  ...more,
});
const toolsReport = { path: '1/mutation.json' };
const started = {
  results: [{ outcome: 'done', message: 'Stryker ended.', reports: ['run/1/mutation.json'] }],
  stamped: [{ tool: 'Stryker', reports: [toolsReport] }],
  output: {},
};
const listsOnly = { listsOnly: true };
const narrow = (lines, changedSince: string | null = 'base') => ({
  narrow: {
    changedSince,
    parts: [
      { file: 'other.ts', lines: [] },
      { file: 'a.ts', lines: lines?.map(([first, last]) => ({ first, last })) ?? null },
    ],
  },
});

/** Unless `step` or `run` says otherwise, the tool has tested its own mutants. */
async function conclude(mutants, { step = {}, run = {}, troubles = [], tested = [], corrected = [], ...more } = {}) {
  const root = scratch();
  const into = join(root, 'run', '1');
  const { results, stamped } = await concluded(
    { project: { root: { nameOf: (path: string) => relative(root, path).replaceAll('\\', '/') } } },
    { tool: 'Stryker', into, commands: [{}], ...step },
    { ...started, ...run },
    {
      files: [
        { version: { ...version, file: 'empty.ts' }, mutants: [] },
        { version, mutants },
      ],
      tested: new Set(tested),
      corrected: new Set(corrected),
      unjudged: [],
      unconfirmed: [],
      undecided: [],
      remarks: [],
      ...more,
    },
    { troubles: new Set(troubles) },
  );
  const path = join(into, 'unproven-results.json');
  const written = existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : null;
  return { ...results[0], stamp: stamped[0], path, written };
}

test('the stamp of a failed step has only the first line of its message, since the others may quote a test', () => {
  const before = Date.now();
  const { results, stamped, output } = amended(started, { outcome: 'failed', message: 'It failed.\nsecret\nmore' });
  expect(results).toEqual([{ ...started.results[0], outcome: 'failed', message: 'It failed.\nsecret\nmore' }]);
  expect(stamped).toMatchObject([{ ...started.stamped[0], outcome: 'failed', failure: 'It failed.' }]);
  expect(Date.parse(stamped[0].finishedAt)).toBeGreaterThanOrEqual(before);
  expect(output).toBe(started.output);
});

test.each([
  [['killed', 'survived', 'uncovered'], {}, 'The tests miss 2 of 3 mutants.'],
  [['killed', 'killed', 'unbuilt'], {}, 'The tests miss 0 of 3 mutants. 1 lies in code that this build leaves out.'],
  [['unbuilt', 'unbuilt'], {}, 'The tests miss 0 of 2 mutants. 2 lie in code that this build leaves out.'],
  [[], {}, 'Stryker ended.'],
  [[], listsOnly, 'Stryker found nothing to mutate there.'],
])('the message sums up %j (%j)', async (statuses, step, message) => {
  const mutants = statuses.map((status) => mutant(status, status));
  expect(await conclude(mutants, { step })).toMatchObject({ outcome: 'done', message, stamp: { failure: null } });
});

test.each([
  ['a tool that tests has tested all that is not due', {}, { tested: 3, reused: 0, due: 1 }],
  ['after a listing, what no trial tested is reused', { step: listsOnly }, { tested: 1, reused: 2, due: 1 }],
  ['so it is when no tool started', { run: { output: undefined } }, { tested: 1, reused: 2, due: 1 }],
  ['no count is negative', { step: listsOnly, tested: ['a', 'b', 'c', 'd'] }, { tested: 4, reused: 0, due: 1 }],
])('counts: %s', async (_name, given, counts) => {
  const mutants = [mutant('a'), mutant('b'), mutant('c'), mutant('d', 'pending')];
  expect((await conclude(mutants, { tested: ['a'], ...given })).results).toEqual(counts);
});

const why = (ending?: string) => ({ message: 'Why.', run: ending && { ending, lines: [] } });

test.each([
  ['failing tests fail a whole run', { unjudged: [why(), why('failed')] }, 'failed'],
  ['failing tests do not fail a narrow run', { unjudged: [why('failed')], step: narrow([]) }, 'not-run'],
  ['tests that pass do not fail it', { unjudged: [why('passed')] }, 'not-run'],
  ['tests that never ran do not fail it', { unjudged: [why()] }, 'not-run'],
  ['verdicts that were not stored leave it undone', { troubles: ['Why.'] }, 'not-run'],
])('%s', async (_name, given, outcome) => {
  const { message, stamp } = await conclude([mutant('a', 'pending')], given);
  expect(stamp).toMatchObject({ outcome, failure: '1 mutant could not be tested.' });
  expect(message).toMatch(/^1 mutant could not be tested\.(?:\nWhy\.)+$/);
});

test('the message quotes the last 15 lines of a failed run, and ends with the remarks', async () => {
  const lines = Array.from({ length: 20 }, (_, at) => `line ${at}`);
  const unjudged = [{ message: 'Why.', run: { ending: 'failed', lines } }];
  const { message } = await conclude([], { unjudged, remarks: ['Also.'] });
  expect(message.split('\n').slice(1)).toEqual(['Why.', ...lines.slice(5).map((line) => `  ${line}`), 'Also.']);
});

const corrected = { tested: ['a', 'b'], corrected: ['a'] };

test.each([
  ['a contradicted tool', corrected, ['Trials contradicted Stryker on 1 mutant.']],
  ['a wrong kept result', { ...corrected, step: listsOnly }, ['1 kept result was wrong.']],
  ['several', { ...corrected, corrected: ['a', 'b'], step: listsOnly }, ['2 kept results were wrong.']],
  ['kept results that were right', { tested: ['a'], step: listsOnly }, []],
  ['a correction in a narrow run', { ...corrected, step: { ...listsOnly, ...narrow([]) } }, []],
  ['unconfirmed survivors', { unconfirmed: [why()] }, ["The survivors have only Stryker's word. Why."]],
  ['an untested base', { undecided: ['Why.'] }, ['The survivors could not be tried at the merge base. Why.']],
])('the remarks on %s', async (_name, given, remarks) => {
  expect((await conclude([mutant('a')], given)).remarks).toEqual(remarks);
});

test.each([
  ['a changed function without mutants is named', narrow([[2, 3]]), 'g'],
  [
    'it is named once',
    narrow([
      [3, 3],
      [4, 4],
    ]),
    'g',
  ],
  ['all functions of a new file have changed', narrow(null), 'g'],
  ['an unchanged function is not named', narrow([[1, 2]]), null],
  ['nothing has changed without a base', narrow(null, null), null],
  ['our own mutants are few on purpose', { ...narrow(null), commands: [] }, null],
])('%s', async (_name, step, name) => {
  const mutants = [
    mutant('nowhere', 'killed', { range: null }),
    mutant('a', 'killed', { range: { start: 13, end: 20 } }),
  ];
  expect((await conclude(mutants, { step })).remarks).toEqual(
    name === null ? [] : [`Stryker makes no mutant in what changed of ${name} in a.ts.`],
  );
});

test("the trials' verdicts are recorded beside the tool's report, without repeating it", async () => {
  const atBase = { commit: 'c', outcome: 'missed', killer: null };
  const mutants = [
    mutant('a', 'survived', { name: 'n', description: 'd' }),
    mutant('b'),
    mutant('c', 'survived', { atBase }),
  ];
  const { written, stamp, reports, path } = await conclude(mutants, { tested: ['a'] });
  const common = { start: 13, end: 14, mutator: 'Number', status: 'survived' };
  const own = [
    { ...common, replacement: 'a', name: 'n', description: 'd' },
    { ...common, replacement: 'c', atBase },
  ];
  expect(written).toMatchObject({ tool: 'stryker', files: [{ path: 'a.ts', source: text.text, mutants: own }] });
  const digests = { '1/unproven-results.json': await digestOfFile(path) };
  expect(stamp.reports).toEqual([
    toolsReport,
    { path: '1/unproven-results.json', kind: 'mutation', folder: '', digests },
  ]);
  expect(reports).toEqual(['run/1/mutation.json']);
});

test("the tool's report stands alone when trials have nothing to add", async () => {
  const { written, stamp } = await conclude([mutant('a')]);
  expect([written, stamp.reports]).toEqual([null, [toolsReport]]);
});

test('a listing is replaced by all verdicts, among which a kill that is due is pending', async () => {
  const due = (status: string) => mutant(status, status, { verdict: { status, isDue: true } });
  const mutants = [mutant('a'), due('killed'), due('survived'), mutant('b', 'timeout', { verdict: undefined })];
  const { written, reports } = await conclude(mutants, { step: listsOnly });
  expect(written.files[0].mutants.map(({ status }) => status)).toEqual(['killed', 'pending', 'survived', 'timeout']);
  expect(reports).toEqual(['run/1/unproven-results.json']);
});

test('each killer is recorded once', async () => {
  const killedBy = (...titles: string[]) =>
    mutant('a', 'killed', { verdict: { basis: { killer: { file: 'a.test.ts', titles } } } });
  const mutants = [killedBy('fee', 'is free'), mutant('b'), killedBy('other'), killedBy('fee', 'is free')];
  const { written } = await conclude(mutants, { step: listsOnly });
  expect(written.tests).toEqual(['fee is free', 'other'].map((name) => ({ name, path: 'a.test.ts' })));
  expect(written.files[0].mutants.map((one) => one.killedBy)).toEqual([0, undefined, 1, 0]);
});

test.each([
  ["additions to a tool's report", {}, true],
  ['a whole listing', listsOnly, false],
  ['a narrow run', { ...listsOnly, ...narrow([]) }, true],
  ['a shard of a narrow run', { ...listsOnly, ...narrow([]), shard: { isOfWhole: false } }, true],
  ['a shard of a whole run', { ...listsOnly, ...narrow([]), shard: { isOfWhole: true } }, false],
])('the record says whether it is a subset: %s', async (_name, step, subset) => {
  expect((await conclude([mutant('a')], { step, tested: ['a'] })).written.subset).toBe(subset);
});
