import { expect, it } from 'vitest';
import { givenRows } from '../../../client/src/commands/given-rows';

const [a, b] = ['a', 'b'].map((key) => ({ key, hasChildren: false }));

it('gives the clicked row, or its selection to a command that takes several', () => {
  expect(givenRows([a, undefined], true)).toEqual([a]);
  expect(givenRows([b, [a, b]], true)).toEqual([a, b]);
  expect(givenRows([b, [a, b]])).toEqual([b]);
});

it('leaves the palette, links and the line menu alone', () => {
  for (const given of [[], [{ folder: 'f', id: '1' }], [{ uri: 'u', lineNumber: 3 }]])
    expect(givenRows(given)).toBeNull();
});

it.each([[[undefined]], [[undefined, undefined]], [[null]], [[a, [a, undefined]]]])(
  'stops at a row that a refresh has dropped: %j',
  (given) => {
    expect(() => givenRows(given, true)).toThrow('nothing was done');
  },
);
