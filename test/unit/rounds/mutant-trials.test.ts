import { expect, test, vi } from 'vitest';
import { hasText, seemsUnreached, subjectOf, testCandidates } from '../../../server/src/runs/trials/mutant-trials';
import { numbered } from '../outcomes/support';
import { rangeOf, suiteOf, unmarked } from '../results/support';
import { mutant, nameOfTest, staged, textVersion } from './support';
import { onStage, proven } from './trial-support';

const coverage = { lines: [1, 2], hits: [1, 0] };
test.each([
  ['«a»();\nb();', false],
  ['a();\n«b»();', true],
  ['a();\nb();\n«c»();', false],
  ['function f() «{ \n  b(); }»', true],
  ['function f() «{ a();\n  b(); }»', false],
  ['«f({\n  b })»', false],
])('whether the coverage says that the mutant in %j did not run: %s', (code, isUnreached) => {
  const args = [textVersion('a.ts', unmarked(code)), { range: rangeOf(code) }];
  expect(seemsUnreached(coverage, ...args)).toBe(isUnreached);
  expect(seemsUnreached(null, ...args)).toBeUndefined();
});

test('a mutant without a place is judged by the first line', () => {
  expect(seemsUnreached(coverage, textVersion('a.ts', '{\nb();'), { range: null })).toBe(false);
});

test.each([
  [{}, true],
  [{ range: null }, false],
  [{ replacement: null }, false],
  [{ outdated: true }, false],
])('a mutant with %j has a text to test: %s', (more, has) => {
  expect(hasText({ range: { start: 0, end: 1 }, replacement: '', outdated: false, ...more })).toBe(has);
});

function candidate(name: string, fields = {}, more = {}) {
  const { version, edit } = mutant(name);
  const range = { start: edit.start, end: edit.end };
  return {
    version,
    mutant: { tool: 'unheard-of', status: 'pending', range, replacement: edit.text, ...fields },
    ...more,
  };
}

test.each([
  ['unheard-of', 'MUTANT_a'],
  ['mutmut', 'MUTANT_a'],
  ['gremlins', ' MUTANT_a '],
])('the replacement of %s is written as %j', (tool, text) => {
  const own = candidate('a', { tool }, { seemsUnreached: true });
  expect(subjectOf({}, own)).toEqual({ ...own, edit: { ...own.mutant.range, text }, likely: [] });
});

test.each([
  ['survived', true, 'survived'],
  ['uncovered', true, 'uncovered'],
  ['killed', true, undefined],
  ['survived', undefined, undefined],
])('the status %s, to be confirmed: %s, is expected as %s', (status, isConfirmation, expected) => {
  expect(subjectOf({}, candidate('a', { status }, { isConfirmation })).expected).toBe(expected);
});

const before = suiteOf({ 'x.test.ts': 'old=0' }).basisOfMiss('src/m.ts');
test.each([
  ['a kill tries its killer first', 'killed', { file: 'x.test.ts', titles: ['old'] }, 1, ['x.test.ts old']],
  ['a survivor tries the new tests first', 'survived', null, 10, numbered('x.test.ts t', 1, 10)],
  ['more than ten new tests are not tried first', 'survived', null, 11, []],
])('%s', (_, status, killer, added, tests) => {
  const suite = suiteOf({
    'x.test.ts': ['old=0', ...numbered('t', 1, added).map((name) => `${name}=${name}`)].join(' '),
  });
  const { likely } = subjectOf({ suite }, candidate('a', { status, verdict: { basis: { ...before, killer } } }));
  expect(likely.map(nameOfTest)).toEqual(tests);
});

async function run(script, recorder) {
  const stage = staged(
    script(() => stage.cancel.abort()),
    { known: proven() },
  );
  const candidates = [candidate('a'), candidate('b')];
  const { result } = await onStage(stage, () => testCandidates(stage.trial, candidates, recorder));
  return { candidates, statuses: candidates.map((one) => result.get(one.mutant)?.status) };
}

test('outcomes are returned, with or without a recorder', async () => {
  expect((await run(() => ({}), null)).statuses).toEqual(['survived', 'survived']);
});

test('a cancelled trial keeps and stores the outcomes that it has', async () => {
  const recorder = { add: vi.fn(), flush: vi.fn() };
  const { candidates, statuses } = await run((cancel) => ({ b: () => Promise.reject(cancel()) }), recorder);
  expect(statuses).toEqual(['survived', undefined]);
  expect(recorder.add.mock.calls).toMatchObject([
    [candidates[0].version, candidates[0].mutant, { status: 'survived' }],
  ]);
  expect(recorder.flush).toHaveBeenCalledTimes(1);
});

test('any other error is thrown', async () => {
  const stage = staged();
  stage.trial.watcher.onProgress = () => {
    throw new Error('Broken.');
  };
  await expect(onStage(stage, () => testCandidates(stage.trial, [candidate('a')], null))).rejects.toThrow('Broken.');
});
