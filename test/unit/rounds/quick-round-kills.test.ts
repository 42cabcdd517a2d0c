import { expect, test } from 'vitest';
import { likely, one, tested, two, x, y } from './quick-support';
import { crashes, doesNotBuild, fails, hangs, mutant, passes, plainStep } from './support';

const warm = (name: string, ...tests: string[]) => `warm ${name} @ ${tests.join(', ')}`;
const repeated = (name = one, more = {}) => fails(name, { wasRepeated: true, ...more });
const killer = { file: x, titles: ['one'], label: 'one' };
const python = { family: 'python' };

test('a kill is a test that fails twice, and then passes without the mutant', async () => {
  const script = { [warm('a', x)]: fails(), [warm('a', one)]: fails() };
  const { outcomes, calls, checked, quick, unsure } = await tested([likely('a', x)], script, { reaching: [y] });
  expect(outcomes).toMatchObject({ a: { status: 'killed', killer, run: fails() } });
  expect(calls).toEqual([warm('a', x), warm('a', one), warm('clean', one)]);
  expect(checked).toMatchObject([fails()]);
  expect([[...quick.seen], unsure]).toEqual([['src/m.ts'], []]);
  expect(['b', 'e'].map((name) => quick.hasKillBeside(mutant(name)))).toEqual([true, false]);
});

test.each([
  ['in a quick run', [x, y], repeated(one, { milliseconds: 999 }), [warm('clean', x)]],
  ['alone', [one], repeated(one, { milliseconds: 1000 }), [warm('clean', one)]],
  ['in a slow file', [x], repeated(one, { milliseconds: 1000 }), [warm('a', one), warm('clean', one)]],
  ['in a slow run', [one, y], repeated(one, { milliseconds: 1000 }), [warm('a', one), warm('clean', one)]],
  ['never', [one], fails(), [warm('a', one), warm('clean', one)]],
])('a failure that the runner has repeated %s is checked as cheaply as is safe', async (_, tests, run, later) => {
  const { outcomes, calls } = await tested([likely('a', ...tests)], {
    [warm('a', one)]: fails(),
    [warm('a', ...tests)]: run,
  });
  expect(outcomes.a).toMatchObject({ status: 'killed', killer });
  expect(calls.slice(1)).toEqual(later);
});

test.each([
  ['no test is named', { [warm('a', one)]: crashes() }],
  ['the file of the test is unknown', { [warm('a', one)]: fails('unknown.ts lost') }],
  ['the test passes a second time', { [warm('a', one)]: [fails(), passes()] }],
  ['the test cannot be run a second time', { [warm('a', one)]: [fails(), null] }],
  [
    'the test fails without it',
    { [warm('a', one)]: fails(), [warm('clean', one)]: crashes({ tests: passes().tests }) },
  ],
  ['the test does not run without it', { [warm('a', one)]: fails(), [warm('clean', one)]: passes({ tests: [] }) }],
  ['the test cannot be run without it', { [warm('a', one)]: fails(), [warm('clean', one)]: null }],
])('a mutant is unsure, not killed, when %s', async (_, script) => {
  const { outcomes, unsure, quick } = await tested([likely('a', one)], script, { step: plainStep });
  expect([outcomes, unsure, [...quick.seen]]).toEqual([{}, ['a'], []]);
  expect(quick.hasKillBeside(mutant('b'))).toBe(false);
});

test('a test that fails without a mutant stops the runner, and is neither chosen nor believed again', async () => {
  const script = { [warm('a', one)]: repeated(), [warm('clean', one)]: fails(), [warm('c', x)]: repeated() };
  const { calls, unsure } = await tested([likely('a', one), likely('b', one, two), likely('c', x)], script, python);
  expect(calls).toEqual([warm('a', one), warm('clean', one), 'stop', warm('b', two), warm('c', x)]);
  expect(unsure).toEqual(['a', 'c']);
});

test('a killer that is placed outside the files that were asked for must pass without the mutant too', async () => {
  const script = { [warm('a', y)]: repeated(), [warm('a', one)]: repeated(), [warm('clean', one)]: fails() };
  const { outcomes, unsure } = await tested([likely('a', y)], script, python);
  expect([outcomes, unsure]).toEqual([{}, ['a']]);
});

test('a cold kill is unsure when its test fails without the mutant', async () => {
  const script = { [`a @ ${one}`]: fails(), [`clean @ ${one}`]: fails() };
  expect((await tested([likely('a', one)], script, { family: 'rust' })).unsure).toEqual(['a']);
});

test('a new killer is checked at once, and a trusted one after sixteen kills and at the end', async () => {
  const subjects = Array.from({ length: 19 }, () => likely('a', one));
  const { calls } = await tested(subjects, { [warm('a', one)]: repeated() }, python);
  expect(calls.flatMap((call, at) => (call === warm('clean', one) ? [at] : []))).toEqual([1, 18, 21]);
});

test('a kill is checked at once if any of its tests is new', async () => {
  const script = { [warm('a', one)]: repeated(), [warm('b', two, one)]: repeated() };
  const { calls } = await tested([likely('a', one), likely('b', two), likely('o', y)], script, python);
  expect(calls.slice(2)).toEqual([warm('b', two, one), warm('clean', two, one), warm('o', y)]);
});

test('cold kills wait, and each killer is checked once, cold as well', async () => {
  const script = { [`a @ ${one}`]: fails(), [`b @ ${one}`]: fails(), [`o @ ${two}`]: fails(two) };
  const subjects = [likely('a', one), likely('b', one), likely('o', two)];
  const cold = Object.fromEntries(Object.keys(script).map((call) => [`warm ${call}`, null]));
  const { calls, outcomes, requests } = await tested(subjects, { ...script, ...cold }, python);
  expect(Object.keys(outcomes)).toEqual(['a', 'b', 'o']);
  expect(calls.slice(12)).toEqual([`clean @ ${one}`, `clean @ ${two}`]);
  expect(requests.at(-1).limit).toBe(900_000);
});

test('warm kills are checked before a cold run cleans the copy, also among cold ones', async () => {
  const script = {
    [warm('a', one)]: repeated(),
    [warm('b', one)]: null,
    [`b @ ${one}`]: repeated(),
    [warm('c', one)]: repeated(),
    [warm('d', one)]: null,
  };
  const { calls } = await tested(
    ['a', 'b', 'c', 'd'].map((name) => likely(name, one)),
    script,
    python,
  );
  expect(calls.slice(4)).toEqual([warm('c', one), warm('d', one), `clean @ ${one}`, warm('clean', one), `d @ ${one}`]);
});

test.each([
  ['by the end of its path', ['gone.ts', 'lost.ts'], '/copy/lost.ts', 'lost.ts'],
  ['as the only such file', ['gone.ts', y], null, 'gone.ts'],
  ['not at all among several', ['gone.ts', 'lost.ts'], null, undefined],
])('a killer in a deleted file is found %s', async (_, tests, path, file) => {
  const run = repeated('gone.ts vanished');
  run.tests[0].path = path;
  const { outcomes } = await tested([likely('a', ...tests)], { [warm('a', ...tests)]: run });
  expect(outcomes.a?.killer).toEqual(file && { file, titles: [], label: 'vanished' });
});

test.each([doesNotBuild(), crashes({ lines: ['src/m.ts:1', 'SyntaxError: no'] })])(
  'a mutant that does not build is invalid, and shows nothing of what the tests see (%#)',
  async (run) => {
    const { outcomes, calls, quick } = await tested([likely('a', one)], { [warm('a', one)]: run });
    expect(outcomes.a).toMatchObject({ status: 'invalid', run });
    expect(calls).toEqual([warm('a', one), warm('clean', one)]);
    expect([quick.seen.size, quick.hasKillBeside(mutant('b'))]).toEqual([0, false]);
  },
);

const hang = (milliseconds: number) => hangs({ milliseconds });

test('a hang is a timeout at once when it lasted five times as long as the tests need, and two seconds', async () => {
  const subject = likely('a', one);
  const { outcomes, calls, quick, checked } = await tested([subject], { [warm('a', one)]: hang(2500) });
  expect(outcomes.a).toMatchObject({ status: 'timeout', suspects: subject.likely, limit: 2500, run: hang(2500) });
  expect(calls).toEqual([warm('a', one), warm('clean', one)]);
  expect([quick.seen.size, quick.hasKillBeside(subject), checked]).toEqual([1, false, []]);
});

test('a shorter hang is tried again with that limit', async () => {
  const { outcomes, requests } = await tested([likely('a', one)], { [warm('a', one)]: [hang(2499), hang(2600)] });
  expect(outcomes.a).toMatchObject({ status: 'timeout', limit: 2600 });
  expect(requests[2].limit).toBe(2500);
});

test.each([
  [500, 'timeout'],
  [501, undefined],
])("under the user's limit of a second, a hang of tests that need %i ms is %s", async (milliseconds, status) => {
  const script = { [warm('a', one)]: hang(1000), [warm('clean', one)]: passes({ milliseconds }) };
  const { outcomes, calls } = await tested([likely('a', one)], script, { options: { timeoutSeconds: 1 } });
  expect([outcomes.a?.status, calls.length]).toEqual([status, 2]);
});

test.each([
  ['fail without the mutant', { [warm('clean', one)]: fails(), [warm('a', one)]: hang(9000) }],
  ['cannot be run without the mutant', { [warm('clean', one)]: null }],
  ['end when given longer', { [warm('a', one)]: [hangs(), passes({ milliseconds: 2000 })] }],
  ['cannot be run again', { [warm('a', one)]: [hangs(), null] }],
])('a hang is unsure when the tests %s', async (_, script) => {
  const { outcomes, unsure } = await tested(
    [likely('a', one)],
    { [warm('a', one)]: hangs(), ...script },
    { step: plainStep },
  );
  expect([outcomes, unsure]).toEqual([{}, ['a']]);
});
