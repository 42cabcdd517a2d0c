import { expect, test } from 'vitest';
import { sharedPasses, WholeRound } from '../../../server/src/runs/trials/whole-round';
import { crashes, doesNotBuild, fails, hangs, mutant, passes, plainStep, staged } from './support';

const named = (all) => all.map((pass) => pass.map(({ name }) => name).join('+'));
const lately = () => ({ passedAt: Date.now(), milliseconds: 1000 });
const [alone, cleanAlone] = ['a @ x.test.ts one', 'clean @ x.test.ts one'];
const killer = { file: 'x.test.ts', titles: ['one'], label: 'one' };

/** `passes` is as in `a+e b`. The quick round kills the mutants in `quickKills`, if it is given them. */
async function round(all, script = {}, { quickKills = '', unsure = '', isNew = true, closed = '', ...settings } = {}) {
  const stage = staged(script, settings);
  const subjects = all.split(' ').map((pass) => pass.split('+').map((name) => mutant(name, settings.mutant)));
  const [outcomes, learnt, retried] = [{}, [], []];
  const quick = {
    toJoin: 1200,
    unsure: new Set(subjects.flat().filter(({ name }) => unsure.includes(name))),
    learn: (...args) => learnt.push(args) && isNew,
    test(some, onlyLikely) {
      for (const { name } of some) {
        retried.push(onlyLikely ? name : `all tests of ${name}`);
        if (quickKills.includes(name)) outcomes[name] = { status: 'killed' };
      }
    },
  };
  const isOpen = ({ name }) => !(name in outcomes) && !closed.includes(name);
  const settle = ({ name }, outcome) => (outcomes[name] = outcome);
  await new WholeRound(stage.crew, stage.command, quick, isOpen, settle).test(subjects);
  const statuses = Object.fromEntries(Object.entries(outcomes).map(([name, { status }]) => [name, status]));
  return { ...stage, outcomes, statuses, learnt, retried };
}

test('a pass has one mutant of each function, and a mutant that spans functions is alone', () => {
  const wide = (name) => mutant(name, { edit: { start: 0, end: 60 } });
  const subjects = [...['a', 'b', 'e', 'o'].map((name) => mutant(name)), wide('c'), wide('d')];
  expect(named(sharedPasses(subjects))).toEqual(['a+e+o', 'b', 'c', 'd']);
});

test('the mutants of a passing run all survive, and those that are settled are left out', async () => {
  const { outcomes, calls, checked, learnt, shares } = await round('a+e+j k', {}, { closed: 'jk', known: lately() });
  const survived = { status: 'survived', run: passes() };
  expect(outcomes).toEqual({ a: survived, e: survived });
  expect([calls, checked, learnt]).toEqual([['a+e'], [], []]);
  expect(shares).toEqual([{ each: 1000, toJoin: 300 }]);
});

test('a pass in which no test ran is no survival, unless the command gives no report', async () => {
  const { outcomes } = await round('a b', { a: passes({ tests: [] }), b: passes({ tests: null }) });
  expect(outcomes).toMatchObject({
    a: { status: 'unknown', why: { message: 'No test ran with the fault.', run: { tests: [] } } },
    b: { status: 'survived' },
  });
});

test('a failing pass is halved until the mutant to blame is alone', async () => {
  const script = { 'a+e+j': fails(), 'a+e': hangs(), a: doesNotBuild() };
  const { statuses, calls, checked } = await round('a+e+j b', script);
  expect(statuses).toEqual({ a: 'invalid', e: 'survived', j: 'survived', b: 'survived' });
  expect(calls).toEqual(['a+e+j', 'clean', 'a+e', 'a', 'e', 'j', 'b']);
  expect(checked).toEqual([fails(), doesNotBuild()]);
});

test('a kill is a test that fails again alone, and passes alone without the mutant', async () => {
  const { outcomes, calls, requests, learnt } = await round('a', { a: fails(), [alone]: fails() });
  expect(outcomes.a).toEqual({ status: 'killed', killer, run: fails() });
  expect(calls).toEqual(['a', alone, cleanAlone]);
  expect(requests.map(({ bail }) => bail)).toEqual([true, true, true]);
  expect(learnt).toEqual([['src/m.ts', killer]]);
});

test.each([
  ['passes alone', {}, {}, [alone]],
  ['fails alone without the mutant', { [cleanAlone]: { ...fails(), tests: passes().tests } }, {}, [alone, cleanAlone]],
  ['does not run alone without the mutant', { [cleanAlone]: passes({ tests: [] }) }, {}, [alone, cleanAlone]],
  ['cannot be selected', {}, { step: plainStep }, []],
])('the whole command is repeated when the killer %s', async (_, script, settings, between) => {
  const all = { a: fails(), ...(between.length > 1 && { [alone]: fails() }), ...script };
  const { outcomes, calls, requests } = await round('a', all, settings);
  expect(outcomes.a).toEqual({ status: 'killed', killer, run: fails() });
  expect(calls).toEqual(['a', ...between, 'clean', 'a', 'clean']);
  expect(requests.at(-2).bail).toBe(settings.step === undefined);
});

test('tests that have passed are not run again before the failure is repeated', async () => {
  const { outcomes, calls } = await round('a', { a: fails('unknown.ts one') }, { known: { passedAt: 1 } });
  expect(outcomes.a).toMatchObject({ status: 'killed', killer: null });
  expect(calls).toEqual(['a', 'a', 'clean']);
});

test('a failure that does not happen again is a flaky survival', async () => {
  const { outcomes } = await round('a', { a: [fails(), passes()] });
  expect(outcomes.a).toEqual({ status: 'survived', run: passes(), isFlaky: true });
});

test.each([
  ['a failure', { a: fails() }, {}, 'fail without any fault'],
  ['a failure', { a: fails() }, lately(), 'passed at first'],
  ['a hang', { a: hangs() }, {}, 'fail without any fault'],
  ['a hang', { a: hangs() }, lately(), 'passed at first'],
  ['a failed build', { a: doesNotBuild() }, {}, 'fail without any fault'],
])('%s is no verdict when the tests fail without the mutant too (%#)', async (_, script, known, message) => {
  await expect(round('a', { ...script, clean: fails() }, { known })).rejects.toThrow(message);
});

const broken = { edit: { ...mutant('a').edit, text: 'MUTANT_a((' } };
test.each([
  ['a syntax error in its file is printed', crashes({ lines: ['src/m.ts:1', 'SyntaxError: no'] }), {}, 'invalid'],
  ['no test starts and it does not parse', crashes(), broken, 'invalid'],
  ['no test starts although it parses', crashes(), {}, 'unloadable'],
  ['a test fails although our grammar refuses it', fails(), broken, 'killed'],
])('a mutant is invalid only if it cannot be built: %s', async (_, run, more, status) => {
  const { outcomes } = await round('a', { a: run }, { mutant: more });
  expect(outcomes.a).toMatchObject({ status, run });
});

test('after a new killer the quick round tries it on the rest, but for those that it is unsure of', async () => {
  const script = { a: fails(), [alone]: fails() };
  const { statuses, calls, retried } = await round('a b+e c d', script, { quickKills: 'bcd', unsure: 'd' });
  expect(retried).toEqual(['b', 'e', 'c']);
  expect(calls.slice(3)).toEqual(['e', 'd']);
  expect(statuses).toEqual({ a: 'killed', b: 'killed', c: 'killed', d: 'survived', e: 'survived' });
  expect((await round('a b', script, { isNew: false })).retried).toEqual([]);
});

test('the halves of a pass do not overlap', async () => {
  const script = { 'a+e+j': fails(), 'a+e': fails(), a: fails(), [alone]: fails() };
  expect((await round('a+e+j', script)).retried).toEqual(['e', 'j']);
});

test('a hang is a timeout when the tests need at most half of the limit', async () => {
  const { outcomes, calls } = await round('a', { a: hangs(), clean: passes({ milliseconds: 7500 }) });
  expect(outcomes.a).toEqual({ status: 'timeout', limit: 15_000 });
  expect(calls).toEqual(['a', 'clean']);
});

test.each([
  [hangs(), { status: 'timeout', limit: 55_000 }],
  [passes(), { status: 'survived' }],
  [fails(), { status: 'killed', killer }],
])('a hang on a slow machine is tried again with a longer limit (%#)', async (second, outcome) => {
  const { outcomes, requests } = await round('a', { a: [hangs(), second], clean: passes({ milliseconds: 8000 }) });
  expect(outcomes.a).toMatchObject(outcome);
  expect(outcomes.a.isFlaky).toBeUndefined();
  expect(requests[2]).toMatchObject({ limit: 55_000, bail: true });
});

test("a hang is no verdict when the user's limit is less than twice what the tests need", async () => {
  const script = { a: hangs(), clean: passes({ milliseconds: 6000 }) };
  const { outcomes } = await round('a', script, { options: { timeoutSeconds: 10 } });
  expect(outcomes.a.status).toBe('unknown');
  expect(outcomes.a.why.message).toMatch(/limit of 10 seconds\. They take 6 seconds .* Raise --timeout/);
});
