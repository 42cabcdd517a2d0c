import { expect, test } from 'vitest';
import { GoRunner } from '../../../server/src/runs/trials/runners/go-runner';
import { NodeRunner } from '../../../server/src/runs/trials/runners/node-runner';
import { PythonRunner } from '../../../server/src/runs/trials/runners/python-runner';
import { testName } from '../results/support';
import { likely, one, quickRound, tested, two, x, y } from './quick-support';
import { crashes, doesNotBuild, fails, hangs, mutant, passes, plainStep } from './support';

const repeated = (name = one, more = {}) => fails(name, { wasRepeated: true, ...more });

test('the likely tests run first, then the others that reach the mutant, and none twice', async () => {
  const round = quickRound({}, { reaching: [one, two, y] });
  const subject = likely('a', one);
  await round.test([subject]);
  const { calls, outcomes, unsure, checked } = await round.test([subject]);
  expect(calls).toEqual([`warm a @ ${one}`, `warm a @ ${two}, ${y}`]);
  expect([outcomes, unsure, checked]).toEqual([{}, [], []]);
});

test('only the likely tests run when that is asked', async () => {
  const { calls, requests } = await quickRound({}, { reaching: [y] }).test([likely('a', one), mutant('b')], true);
  expect(calls).toEqual([`warm a @ ${one}`]);
  expect(requests[0].expectedFiles).toEqual([x]);
});

test.each([
  ["for a command of the user's", { family: null }],
  ['in a cold trial', { options: { cold: true } }],
  ["outside the command's folder", { step: { folder: 'web' } }],
])('no test runs %s', async (_, settings) => {
  expect((await tested([likely('a', one)], {}, settings)).calls).toEqual([]);
});

test.each([
  ['a lone mutant with a likely killer needs only that', [likely('a', one)], [x]],
  ['a lone mutant without one needs the tests that reach it', [mutant('a')], [y]],
  ['several mutants need both', [likely('a', one), likely('b', two)], [x, y]],
])('the runner is told which files to prepare: %s', async (_, subjects, files) => {
  expect((await tested(subjects, {}, { reaching: [y] })).requests[0].expectedFiles).toEqual(files);
});

test('one test can be run alone with a change', async () => {
  const { quick, requests } = quickRound({ [`warm a @ ${one}`]: fails() });
  expect(await quick.runAlone(mutant('a'), testName(one))).toMatchObject(fails());
  expect(requests[0].expectedFiles).toEqual([x]);
});

test.each([
  ['javascript', NodeRunner, { each: 250, toJoin: 1200 }],
  ['go', GoRunner, { each: 20, toJoin: 3000 }],
  ['python', PythonRunner, { each: 50, toJoin: 1500 }],
  ['rust', undefined, { each: 0, toJoin: Infinity }],
])('%s has its own runner, and its own cost of another worker', async (family, kind, milliseconds) => {
  const round = quickRound({}, { family });
  const made = [];
  const idle = { run: () => null };
  round.worker.station.runners = { get: () => undefined, set: (_, runner) => made.push(Object.assign(runner, idle)) };
  const { shares } = await round.test([likely('a', one)]);
  expect(made[0]?.constructor).toBe(kind);
  expect(shares).toEqual([milliseconds]);
});

test("another worker never pays for a command of the user's", () => {
  expect(quickRound({}, { family: null }).quick.toJoin).toBe(Infinity);
});

test('the four latest killers of a file are tried on its other mutants, the latest first', async () => {
  const { quick, test: run } = quickRound({}, { family: 'python' });
  const learnt = [1, 2, 3, 4, 5, 3].map((number) => quick.learn('src/m.ts', testName(`t.py t${number}`)));
  expect(learnt).toEqual([true, true, true, true, true, false]);
  const { calls } = await run([likely('a', y), mutant('o')]);
  expect(calls).toEqual([`warm a @ ${y}, t.py t3, t.py t5, t.py t4, t.py t2`]);
});

test.each([
  [999, x],
  [1000, one],
])("a killer's JavaScript file that takes %i ms is tried as %s", async (milliseconds, tried) => {
  const { calls } = await tested([likely('a', one), mutant('b')], {
    [`warm a @ ${one}`]: repeated(one, { milliseconds }),
  });
  expect(calls.at(-1)).toBe(`warm b @ ${tried}`);
});

test('the time limit follows the longest that each file has taken without a hang', async () => {
  const script = {
    [`warm a @ ${one}, ${two}, ${y}`]: passes({ milliseconds: 600 }),
    [`warm c @ ${x}`]: hangs({ milliseconds: 9000 }),
    [`warm clean @ ${x}`]: crashes(),
  };
  const { requests } = await tested([likely('a', one, two, y), likely('b', x), likely('c', x), likely('d', x)], script);
  expect(requests.map(({ limit }) => limit)).toEqual([22_000, 3200, 3200, 900_000, 3200]);
  expect((await tested([likely('a', x)], {}, { options: { timeoutSeconds: 7 } })).requests[0].limit).toBe(7000);
});

test("without a warm runner the project's command runs the tests, up to the first failure", async () => {
  const { calls, requests } = await tested([likely('a', one)], {}, { isWarm: false });
  expect(calls).toEqual([`a @ ${one}`]);
  expect(requests[0]).toMatchObject({ bail: true, limit: 15_000 });
});

test.each([
  [0, ['clean', `a @ ${one}`]],
  [50, [`a @ ${one}`]],
])('a compiled language first needs to know how long a full run takes (%i ms)', async (milliseconds, calls) => {
  expect((await tested([likely('a', one)], {}, { family: 'rust', known: { milliseconds } })).calls).toEqual(calls);
});

test('a command that cannot select tests leaves the mutant unsure', async () => {
  const { calls, unsure } = await tested([likely('a', one)], {}, { isWarm: false, step: plainStep, reaching: [y] });
  expect([calls, unsure]).toEqual([[], ['a']]);
});

test.each([
  ['fail', fails(), 'a', true],
  ['pass', passes(), 'a', false],
  ['hang', hangs(), 'a', false],
  ['do not build, which shows only that a compiler reads it', doesNotBuild(), 'a', false],
  ['do not build, where nothing else can show', doesNotBuild(), 's', true],
])('whether the tests see a file, when they %s with it unusable', async (_, run, name, sees) => {
  const subject = likely(name, one);
  const { quick, calls } = await tested([subject], { [`warm unusable @ ${one}`]: run });
  expect(quick.hasTried(subject)).toBe(false);
  expect([await quick.sees(subject), await quick.sees(subject), quick.hasTried(subject)]).toEqual([sees, sees, sees]);
  expect(calls).toHaveLength(sees ? 2 : 3);
  expect(quick.hasTried(mutant(name))).toBe(false);
});

test('the probe of a file is type-checked, and proves nothing when it cannot be run', async () => {
  const subject = likely('a', one);
  const { quick, requests } = await tested([subject], { [`warm unusable @ ${one}`]: null }, { step: plainStep });
  expect(await quick.sees(subject)).toBe(false);
  expect(requests[1].alteration.isByHand).toBe(true);
});

test('a file is not probed for a mutant that met no test, or whose tests were unsure', async () => {
  const subject = likely('a', one);
  const { quick, calls } = await tested([subject], { [`warm a @ ${y}`]: crashes() }, { reaching: [y] });
  expect([await quick.sees(subject), await quick.sees(mutant('b'))]).toEqual([false, false]);
  expect(calls).toHaveLength(2);
});

test("a mutant that survived under the project's own command needs no probe to count as tried", async () => {
  const subject = likely('a', one);
  expect((await tested([subject], {}, { family: 'rust' })).quick.hasTried(subject)).toBe(true);
});
