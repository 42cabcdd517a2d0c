import { expect, test, vi } from 'vitest';
import { NoVerdict } from '../../../server/src/runs/trials/no-verdict';
import { likely, one } from './quick-support';
import { crashes, fails, mutant, passes, plainStep } from './support';
import { proven, trialOf } from './trial-support';

const killedQuickly = (name: string) => ({ [`warm ${name} @ ${one}`]: fails(one, { wasRepeated: true }) });
const refuse = () => {
  throw new NoVerdict('Refused.');
};

test('a quick kill needs no run of the whole command', async () => {
  const { told, calls, bases } = await trialOf([likely('a', one)], killedQuickly('a'), {
    known: {},
    wishes: { base: 'own' },
  });
  expect([told, calls, bases]).toEqual([['a killed'], [`warm a @ ${one}`, `warm clean @ ${one}`], ['own']]);
});

test('progress counts every mutant that the tests do not notice as a survivor', async () => {
  const subjects = [likely('a', one), mutant('b'), mutant('c', { expected: 'uncovered' }), mutant('o'), mutant('p')];
  const { progress } = await trialOf(subjects, killedQuickly('a'), { known: { ...proven(), loaded: [] } });
  expect(progress).toEqual([
    'Testing 5 mutants',
    '1 of 5 mutants, 0 survive',
    '2 of 5 mutants, 1 survives',
    '3 of 5 mutants, 2 survive',
    '4 of 5 mutants, 3 survive',
    '5 of 5 mutants, 4 survive',
  ]);
});

test('a watcher need not listen to progress', async () => {
  const prepare = ({ trial }) => delete trial.watcher.onProgress;
  expect((await trialOf([mutant('a')], {}, { prepare })).told).toEqual(['a survived']);
});

test('a file without a command has no verdict, and the others are tested', async () => {
  const tools = [
    ['npm test', 'javascript'],
    [null, 'go'],
  ];
  const { told, outcomes } = await trialOf([mutant('q'), mutant('a')], {}, { tools });
  expect(told).toEqual(['q unknown', 'a survived']);
  expect(outcomes.q.why.message).toContain('found no tests for src/m.go');
  expect((await trialOf([mutant('q')], {}, { tools })).bases).toEqual([]);
});

test('an error takes the verdict only from the mutants that have none yet', async () => {
  const { told, outcomes } = await trialOf([mutant('a'), mutant('b'), mutant('e')], { b: refuse });
  expect([told, outcomes.e.why.message]).toEqual([['a survived', 'b unknown', 'e unknown'], 'Refused.']);
});

test('a cancelled trial throws, and tells of no further mutant', async () => {
  let stage;
  const a = () => {
    stage.cancel.abort(new Error('Cancelled.'));
    refuse();
  };
  const progress = [];
  const prepare = (own) => ((stage = own).trial.watcher.onProgress = (words) => progress.push(words));
  await expect(trialOf([mutant('a')], { a }, { prepare })).rejects.toThrow('Cancelled.');
  expect(progress).toEqual(['Testing 1 mutant']);
});

test('a trial that cannot start leaves every mutant without a verdict', async () => {
  const prepare = ({ trial }) => (trial.watcher.onProgress = vi.fn().mockImplementationOnce(refuse));
  const { told, outcomes } = await trialOf([mutant('a'), mutant('e')], {}, { prepare });
  expect([told, outcomes.e.why.message]).toEqual([['a unknown', 'e unknown'], 'Refused.']);
});

test("each mutant meets its own file's commands", async () => {
  const tools = [
    ['npm test', 'javascript'],
    ['other', 'go'],
  ];
  const { calls } = await trialOf([mutant('a'), mutant('q'), mutant('b')], {}, { tools, namesTools: true });
  expect(calls).toEqual(['npm test: a', 'npm test: b', 'other: q']);
});

const twoPackages = {
  tools: ['npm test', 'other'].map((tool) => [tool, 'javascript']),
  namesTools: true,
  step: plainStep,
  prepare({ worker }) {
    const known = {};
    worker.bench.knownOf = (key) => (known[key] ??= { ...proven(), loaded: [] });
  },
};

/** The script by which a command gives the Go mutant `q` each status. */
const scripts = {
  killed: { q: fails() },
  unknown: { q: refuse },
  survived: { unusable: crashes() },
  unloaded: { unbuildable: crashes() },
  unbuilt: {},
};
test.each([
  ['killed', 'survived', 'killed'],
  ['survived', 'killed', 'killed'],
  ['unknown', 'killed', 'killed'],
  ['unknown', 'survived', 'unknown'],
  ['survived', 'unknown', 'unknown'],
  ['survived', 'unloaded', 'survived'],
  ['unloaded', 'survived', 'survived'],
  ['unloaded', 'unbuilt', 'unloaded'],
  ['unbuilt', 'unloaded', 'unloaded'],
  ['unbuilt', 'unbuilt', 'unbuilt'],
])('%s in its package and %s in a dependent one is %s', async (first, second, status) => {
  const under = (tool, own) => Object.entries(scripts[own]).map(([call, run]) => [`${tool}: ${call}`, run]);
  const script = Object.fromEntries([...under('npm test', first), ...under('other', second)]);
  const { told, calls } = await trialOf([mutant('q')], script, twoPackages);
  expect(told).toEqual([`q ${status}`]);
  expect(calls.includes('other: q')).toBe(first !== 'killed');
});

test('a mutant that its package loads and never reaches is uncovered, though a dependent one does not load it', async () => {
  const { told } = await trialOf(
    [mutant('a', { seemsUnreached: true })],
    { 'npm test: unusable': crashes() },
    twoPackages,
  );
  expect(told).toEqual(['a uncovered']);
});

test('a mutant that its package never reaches may be killed in a dependent one', async () => {
  const script = { 'npm test: unusable': crashes(), 'other: a': fails() };
  expect((await trialOf([mutant('a', { seemsUnreached: true })], script, twoPackages)).told).toEqual(['a killed']);
});

test('without confirmation, a mutant survives the quick tests only if they see its file and were sure', async () => {
  const subjects = [likely('a', one), likely('b', one), likely('o', one)];
  const script = { [`warm unusable @ ${one}`]: [crashes(), passes()], [`warm b @ ${one}`]: crashes() };
  const { outcomes, calls } = await trialOf(subjects, script, { wishes: { unconfirmed: true, onlyQuick: true } });
  expect(outcomes).toEqual({
    a: { status: 'survived', isUnconfirmed: true },
    b: { status: 'unknown' },
    o: { status: 'unknown' },
  });
  expect(calls.filter((call) => !call.startsWith('warm'))).toEqual([]);
});

test('a mutant that a tool has judged goes straight to the whole command', async () => {
  expect((await trialOf([mutant('a', { expected: 'survived' })], {}, { reaching: [one] })).calls).toEqual(['a']);
});
