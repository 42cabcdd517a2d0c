import { expect, test } from 'vitest';
import { likely, one } from './quick-support';
import { cargoStep, crashes, fails, mutant, plainStep } from './support';
import { proven, trialOf } from './trial-support';

const mutants = (names: string, more = {}) => names.split('').map((name) => mutant(name, more));
const unprobed = (more = {}) => ({ known: { ...proven(), loaded: [] }, step: plainStep, ...more });
const cold = (calls: string[]) => calls.filter((call) => !call.startsWith('warm'));
const seen = { [`warm unusable @ ${one}`]: crashes() };

test.each([
  ['is unknown', {}, true],
  ['is known from the project', { options: { suiteMilliseconds: 50 } }, false],
  ['is known from an earlier trial', { known: { milliseconds: 50 } }, false],
  ['in the project leaves out a first build', { options: { suiteMilliseconds: 50 }, family: 'rust' }, true],
  ["is that of a command of the user's", { known: { milliseconds: 50 }, family: null }, true],
])('whether the tests first run without a mutant, when their time %s', async (_, settings, isRun) => {
  const { calls } = await trialOf([mutant('a')], {}, { known: {}, ...settings });
  expect(calls[0]).toBe(isRun ? 'clean' : 'a');
});

test('Rust that is not built is never tested, and Rust that is needs no proof of being loaded', async () => {
  const script = { 'mark:s+mark:t --no-run': crashes({ lines: ['error: unproven-mark-0.'] }) };
  const { told, calls } = await trialOf(mutants('st'), script, unprobed({ family: 'rust', step: cargoStep }));
  expect([told, calls.slice(2)]).toEqual([['t unbuilt', 's survived'], ['s']]);
});

test("under a command of the user's, Rust must be shown to be loaded too", async () => {
  expect((await trialOf(mutants('s'), {}, unprobed({ family: null }))).told).toEqual(['s unloaded']);
});

test.each([
  ['several that are not loaded', 'ab', {}, ['unusable'], ['a unloaded', 'b unloaded']],
  ['several that are loaded', 'ab', { unusable: crashes() }, ['unusable', 'a', 'b'], ['a survived', 'b survived']],
  ['a lone survivor that is not loaded', 'a', {}, ['a', 'unusable'], ['a unloaded']],
  ['a lone survivor that is loaded', 'a', { unusable: crashes() }, ['a', 'unusable'], ['a survived']],
  ['a lone mutant that is killed', 'a', { a: fails() }, ['a', 'a', 'clean'], ['a killed']],
])('survivors need tests that load their file: %s', async (_, names, script, runs, outcomes) => {
  const { told, calls } = await trialOf(mutants(names), script, unprobed());
  expect([told, calls]).toEqual([outcomes, runs]);
});

test('a file that the quick tests see needs no other proof, and its survivors are still confirmed', async () => {
  const { outcomes, calls } = await trialOf([likely('a', one)], seen, unprobed());
  expect([outcomes.a.status, outcomes.a.isUnconfirmed, cold(calls)]).toEqual(['survived', undefined, ['a']]);
});

const doubt = expect.stringContaining('The tests cannot be shown to load src/m.ts');
test.each([
  ['nothing says that it runs', mutant('a'), [], undefined],
  ['it is written by hand', mutant('a', { isByHand: true }), [], doubt],
  ['a tool says that it ran', mutant('a', { expected: 'survived' }), [], doubt],
  ['a trace says that its file ran', mutant('a', { expected: 'uncovered' }), [one], doubt],
  ['the build leaves it out', mutant('q', { isByHand: true }), [], undefined],
])('whether a mutant in an unloaded file is in doubt, when %s', async (_, subject, reaching, why) => {
  const { outcomes } = await trialOf([subject], {}, unprobed({ reaching }));
  expect(outcomes[subject.name].why?.message).toEqual(why);
});

test.each([
  ['a tool says that it is uncovered', { expected: 'uncovered' }],
  ['the coverage says that its line did not run', { seemsUnreached: true }],
])('a trap shows that a mutant is uncovered, when %s', async (_, more) => {
  const { told, calls } = await trialOf([mutant('a', more), mutant('e', { seemsUnreached: false })]);
  expect([told, calls]).toEqual([
    ['a uncovered', 'e survived'],
    ['trap:a', 'e'],
  ]);
});

test.each([
  ['survives', {}, {}, 'a uncovered'],
  ['survives, and is written by hand', { isByHand: true }, {}, 'a survived'],
  ['is killed', {}, { a: fails() }, 'a killed'],
])('a mutant that seems unreached, is not shown to be, and %s', async (_, more, script, outcome) => {
  const subjects = [mutant('a', { seemsUnreached: true, ...more }), mutant('e')];
  expect((await trialOf(subjects, { 'trap:a': crashes(), ...script })).told).toEqual([outcome, 'e survived']);
});

test('a lone mutant gets no trap, which would pass in a file that is not loaded', async () => {
  const { told, calls } = await trialOf(mutants('a', { seemsUnreached: true }), {}, unprobed());
  expect([told, calls]).toEqual([['a unloaded'], ['a', 'unusable']]);
});

test.each([
  ['three mutants of which nothing is known', mutants('abc'), true],
  ['only two', mutants('abe'), false],
  ['one whose line is measured', [...mutants('ab'), mutant('c', { seemsUnreached: false })], false],
  ['one that a tool has judged', [...mutants('ab'), mutant('c', { expected: 'survived' })], false],
  ['one written by hand', [...mutants('ab'), mutant('c', { isByHand: true })], false],
  ['a kill', [...mutants('abc'), likely('d', one)], false],
])('whether traps are laid in a function with %s', async (_, subjects, areLaid) => {
  const { calls, outcomes } = await trialOf(subjects, { [`warm d @ ${one}`]: fails() });
  expect(calls.some((call) => call.includes('trap'))).toBe(areLaid);
  expect(outcomes.a.status).toBe(areLaid ? 'uncovered' : 'survived');
});

const judged = mutants('ae', { expected: 'survived' });
const tried = [likely('a', one), likely('e', one)];
test.each([
  ['a tool has judged', judged, {}, {}, ['a+e']],
  ['have survived quick tests', tried, {}, {}, ['a+e']],
  ['have met no test', mutants('ae'), {}, {}, ['a', 'e']],
  ['are in a cold trial', judged, {}, { options: { cold: true } }, ['a', 'e']],
  ['left a quick test unsure', tried, { 'warm e @ y.test.ts': crashes() }, { reaching: ['y.test.ts'] }, ['e', 'a']],
])('the passes of mutants that %s', async (_, subjects, script, settings, runs) => {
  const all = { ...seen, [`warm unusable @ ${one}, y.test.ts`]: crashes(), ...script };
  const { calls, queues } = await trialOf(subjects, all, settings);
  expect(cold(calls)).toEqual(runs);
  expect(queues.findLast((queue) => queue.length > 0)).toHaveLength(runs.length);
});

test('a mutant that a new killer has killed quickly is not run again, nor told twice', async () => {
  const script = { a: fails(), [`a @ ${one}`]: fails(), 'warm b @ x.test.ts': fails(one, { wasRepeated: true }) };
  const { told, calls } = await trialOf(mutants('ab'), script);
  expect(told).toEqual(['a killed', 'b killed']);
  expect(calls).not.toContain('b');
});
