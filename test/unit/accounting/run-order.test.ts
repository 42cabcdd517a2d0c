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
