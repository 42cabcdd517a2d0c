import { expect, it } from 'vitest';
import { RunOrder } from '../../../server/src/analysis/placement/run-order';

const at = (writtenAt: number, futureDated = false) => ({ writtenAt, futureDated }) as never;
const [discovered, set] = [new RunOrder(60, false), new RunOrder(60, true)];

it.each([
  ['long before', 39, { follows: false, replaces: false, inOneRun: false }],
  ['at the same moment as', 100, { follows: false, replaces: false, inOneRun: true }],
  ['just after', 101, { follows: true, replaces: false, inOneRun: true }],
  ['a whole window after', 160, { follows: true, replaces: false, inOneRun: true }],
  ['more than a window after', 161, { follows: true, replaces: true, inOneRun: false }],
])('a report written %s another', (_, time, expected) => {
  const said = (order: RunOrder) => ({
    follows: order.follows(at(time), at(100)),
    replaces: order.replaces(at(time), at(100)),
    inOneRun: order.inOneRun(at(time), at(100)),
  });
  expect(said(discovered)).toEqual(expected);
  expect(said(set)).toEqual({ follows: false, replaces: false, inOneRun: true });
});

it('a report dated in the future supersedes nothing', () => {
  expect(discovered.replaces(at(1000, true), at(100))).toBe(false);
});

it('the newest report comes first, but a set keeps its order', () => {
  const [middle, newest, oldest] = [2, 3, 1].map((time) => ({ report: at(time) }));
  expect(discovered.newestFirst([middle, newest, oldest])).toEqual([newest, middle, oldest]);
  expect(set.newestFirst([middle, newest, oldest])).toEqual([middle, newest, oldest]);
});

const byHand = (more = {}) => ({ kind: 'coverage', ...more });
const ofRun = (run: string, { isOutdated = false, treeSince = 0, kind = 'coverage' } = {}) => ({
  kind,
  stamp: { isOutdated, local: { run, treeSince } },
});
const exported = byHand({ stamp: { isOutdated: false, local: null } });
const [outdated, tests] = [{ isOutdated: true }, { kind: 'tests' }];

it.each([
  ['two runs of one tree', ofRun('b'), ofRun('a'), 'together'],
  ['a run after one that is outdated', ofRun('b'), ofRun('a', outdated), 'apart'],
  ['an outdated run after a current one', ofRun('b', outdated), ofRun('a'), 'apart'],
  ['two steps of one outdated run', ofRun('a', outdated), ofRun('a', outdated), 'together'],
  ["a run's tests after those run by hand", ofRun('a', tests), byHand(tests), 'apart'],
  ["a run's coverage after that of an earlier tree", ofRun('a', { treeSince: 101 }), byHand(), 'apart'],
  ["a run's coverage after that of the same tree", ofRun('a', { treeSince: 100 }), byHand(), 'by time'],
  ['a report by hand after an outdated run', byHand(), ofRun('a', outdated), 'apart'],
  ['a report by hand after a current run', byHand(), ofRun('a'), 'by time'],
  ['an export after a current run', exported, ofRun('a'), 'by time'],
  ['a fresh report after a committed one', byHand(), byHand({ committed: true }), 'apart'],
  ['two committed reports', byHand({ committed: true }), byHand({ committed: true }), 'by time'],
  ['reports of two kinds', ofRun('b', tests), ofRun('a', outdated), 'by time'],
])('%s', (_, newer, older, expected) => {
  const order = new RunOrder(60, false, ({ committed = false }) => committed);
  const early = { ...older, writtenAt: 100 };
  const said = [101, 200].map((writtenAt) => {
    const late = { ...newer, writtenAt };
    return [order.replaces(late, early), !order.inOneRun(late, early), !order.inOneRun(early, late)];
  });
  const [near, far] = { together: [false, false], apart: [true, true], 'by time': [false, true] }[expected];
  expect(said).toEqual([Array(3).fill(near), Array(3).fill(far)]);
  expect(order.inOneRun({ ...newer, writtenAt: 100 }, early)).toBe(true);
});
