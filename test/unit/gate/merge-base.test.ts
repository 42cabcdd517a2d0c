import { expect, it } from 'vitest';
import { againstBase, asLastProved, countsOnAnyLine, undecided } from '../../../server/src/analysis/gate/merge-base';
import { finding } from './made-evidence';

const survivor = (outcome, parts = {}, line = 1, killer = null) =>
  finding('survivor', 'a.ts', line, {
    message: 'It survives.',
    mutant: { atBase: { commit: 'base', outcome, killer } },
    ...parts,
  });

it.each([
  ['missed', { baselined: true, old: true, message: 'It survives.' }, false],
  ['killed', { newSinceBaseline: true, message: 'It survives. At the merge base, the tests noticed that.' }, true],
  ['absent', { message: 'It survives.' }, false],
  ['untested', { message: 'It survives.' }, true],
])('a survivor that is %s at the merge base', (outcome, marks, counts) => {
  const own = survivor(outcome);
  const { baselined, old, newSinceBaseline, message } = againstBase(own, 'base');
  expect([{ baselined, old, newSinceBaseline, message }, countsOnAnyLine(own, 'base')]).toEqual([marks, counts]);
  expect(againstBase(own, 'base')).toBe(againstBase(own, 'base'));
});

it('names the test that killed it there', () => {
  expect(againstBase(survivor('killed', {}, 1, 'caps the fee'), 'base').message).toBe(
    'It survives. At the merge base, the test caps the fee noticed that.',
  );
});

it.each([
  [{ state: 'reviewed' }, 'base'],
  [{ outdated: true }, 'base'],
  [{ baselined: true }, 'base'],
  [{ newSinceBaseline: true }, 'base'],
  [{ mutant: undefined }, 'base'],
  [{ mutant: {} }, 'base'],
  [{}, 'another'],
])('the merge base has no say on %j against %s', (parts, commit) => {
  const own = survivor('killed', parts);
  expect(againstBase(own, commit)).toBe(own);
  expect(countsOnAnyLine(own, commit)).toBe('newSinceBaseline' in parts);
});

it('cannot judge a survivor on unchanged lines that the merge base could not test', () => {
  const [kept, ...hidden] = [1, 2, 2, 3].map((line) => survivor('untested', {}, line));
  const decided = [survivor('missed', {}, 4), finding('skip', 'a.ts', 5)];
  expect(undecided([[kept, ...decided]], [kept], 'base')).toEqual([]);
  expect(undecided([[kept, ...hidden], decided], [kept], 'base')).toEqual([
    'The mutants at a.ts:2, a.ts:3 survive, and could not be tested at the merge base, so the change may have lost their tests. Kill them, or record them with `unproven baseline --write`.',
  ]);
});

it.each([
  ['missed', true, {}, true],
  ['missed', true, { outdated: true }, true],
  ['killed', true, {}, false],
  ['missed', false, {}, false],
  ['missed', true, { newSinceBaseline: true }, false],
])(
  'without a base, one that was %s there, listed only for changes: %s, with %j',
  (outcome, isOfChanges, parts, isOld) => {
    const others = [finding('skip', 'a.ts', 5), survivor('missed', { mutant: { isOfChanges } })];
    const all = [survivor(outcome, { mutant: { atBase: { outcome }, isOfChanges }, ...parts }), ...others];
    expect(asLastProved(all).map(({ old, baselined }) => old === true && baselined)).toEqual([isOld, false, false]);
    expect(asLastProved(all) === all).toBe(!isOld);
  },
);
