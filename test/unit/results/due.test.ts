import { expect, test } from 'vitest';
import { hasLostItsKiller, keptVerdict } from '../../../server/src/results/due';
import { currentVerdict } from '../../../server/src/results/test-verdicts';
import { suiteOf, testName } from './support';

const states = {
  today: ['one=1 two=2 h'],
  fewer: ['one=1 h'],
  more: ['one=1 two=2 three=3 h'],
  edited: ['one=9 two=2 h'],
  other: ['two=2 h'],
  relocked: ['one=1 two=2 h', 'other'],
};
const suiteIn = (state) =>
  suiteOf({ 'a.test.js': states[state][0] }, { 'yarn.lock': `javascript ${states[state][1] ?? 'lock'}` });

/** `status state killer`, where the state is that of the tests at the time. Without one, the mutant was only listed. */
function dated(verdict, at, fields = {}) {
  const [status, state, title] = verdict.split(' ');
  const killer = title && { ...testName(`a.test.js ${title}`), label: title };
  const basis = state ? suiteIn(state).basisOfKill('a.js', killer ? [killer] : [], killer) : null;
  return { at, result: { status, basis, isConfirmed: false, ...fields } };
}
const kept = (all) => keptVerdict('a.js', all, suiteIn('today'));

test.for([
  ['killed today one', 0, false],
  ['killed fewer one', 0, false],
  ['killed edited one', 0, true],
  ['timeout edited one', 0, true],
  ['killed relocked one', 0, true],
  ['killed more', 0, true],
  ['survived today', 0, false],
  ['survived more', 0, false],
  ['survived fewer', 0, true],
  ['uncovered fewer', 0, true],
  ['survived relocked', 0, true],
  ['unviable fewer', 0, false],
  ['pending', 0, true],
  ['pending, pending', 0, true],
  ['pending, killed edited one', 1, true],
  ['killed today one, survived today', 0, false],
  ['killed edited one, killed today one', 1, false],
  ['killed edited one, survived today', 1, false],
  ['survived fewer, killed today one', 0, true],
  ['uncovered fewer, killed today one', 0, true],
  ['killed edited one, survived fewer, killed today one', 0, true],
  ['survived other, killed today one', 1, false],
  ['survived relocked, killed today one', 1, false],
  ['killed more, killed today one', 1, false],
  ['survived fewer, unviable fewer', 1, false],
  ['killed more three, survived fewer', 1, true],
  ['killed more three, killed more three', 0, true],
])('of the verdicts "%s", newest first, number %i counts, and is due: %s', ([verdicts, at, isDue]) => {
  const all = verdicts.split(', ').map((verdict, index) => dated(verdict, index));
  const { status, basis } = all[at].result;
  expect(kept(all)).toEqual({ status, basis, at, isDue, isConfirmed: false });
});

test.for([
  ['survived today', 'survived today', true],
  ['survived today', 'survived fewer', false],
  ['killed today one', 'survived today', false],
])('"%s" is a confirmed survivor after a confirmed "%s": %s', ([newer, older, expected]) => {
  expect(kept([dated(newer, 0), dated(older, 1, { isConfirmed: true })]).isConfirmed).toBe(expected);
});

test('a verdict keeps where it was pulled from, and what any run learnt about the merge base', () => {
  const all = [{ ...dated('survived today', 0), pulledFrom: 'abc' }, dated('pending', 1, { atBase: 'killed' })];
  expect(kept(all)).toMatchObject({ pulledFrom: 'abc', atBase: 'killed' });
});

test.for([
  [{ 'a.test.js': 'one=9' }, false],
  [{ 'a.test.js': 'renamed=1 two=2' }, false],
  [{ 'a.test.js': 'two=2' }, true],
  [{ 'b.test.js': 'one=1' }, true],
])('with the tests %j, a kill has lost its killer: %s', ([files, expected]) => {
  expect(hasLostItsKiller(dated('killed today one', 0).result.basis, suiteOf(files))).toBe(expected);
});

test.for([
  ['nothing has changed', '1', 'today', ['f', 'g'], true],
  ['it is on another test', '2', 'today', ['f'], false],
  ['a test that it rests on has changed', '1', 'edited', ['f'], false],
  ['some of the code has changed', '1', 'today', ['f', 'old'], false],
])('a verdict on an idle test, when %s', async ([, digest, state, units, counts]) => {
  const basis = suiteIn(state).basisOfKill('a.js', [testName('a.test.js one')]);
  const verdict = { digest, basis, units: units.map((unit) => ({ file: 'a.js', digest: unit })) };
  const unitsOf = async () => [{ digest: 'f' }, { digest: 'g' }];
  expect(await currentVerdict({ digest: '1' }, [verdict], suiteIn('today'), unitsOf)).toBe(
    counts ? verdict : undefined,
  );
});
