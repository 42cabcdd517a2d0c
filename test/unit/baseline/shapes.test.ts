import fc from 'fast-check';
import { expect, test } from 'vitest';
import { carried, plainStyle, programs, written } from '../../support/shapes';

const style = fc.record({
  names: fc.shuffledSubarray(['total', 'limit', 'sum', 'n', 'amountInCents'], { minLength: 3, maxLength: 3 }),
  breaks: fc.array(fc.boolean(), { minLength: 1, maxLength: 5 }),
  isTerse: fc.boolean(),
  order: fc.nat(2),
});

test.for(Object.keys(programs))('in %s, no renaming of locals, layout or move lapses an entry', async (file) => {
  const property = fc.asyncProperty(style, style, fc.boolean(), fc.nat(2), async (one, other, isMoved, left) => {
    const after = [isMoved ? `moved/${file}` : file, written(file, other)] as [string, string];
    const { recorded, tolerated } = await carried([file, written(file, one)], after, (turn) => turn % 3 !== left);
    expect(recorded.length).toBeGreaterThan(5);
    expect(tolerated).toEqual(recorded);
  });
  await fc.assert(property, { numRuns: 25 });
});

test.for(Object.keys(programs))('in %s, a changed operator, constant or callee lapses an entry', async (file) => {
  const edits = fc.constantFrom(
    ['sum - 2', 'sum + 2', 'Arithmetic'],
    ['> 9', '> 8', 'Logical'],
    ['track(', 'trace(', 'DroppedCall'],
  );
  const property = fc.asyncProperty(style, edits, async (one, [old, edited, kind]) => {
    const after = written(file, { ...one, names: plainStyle.names }).replace(old, edited);
    const { recorded, tolerated } = await carried([file, written(file, one)], [file, after], () => true);
    const lapsed = recorded.filter((id) => !tolerated.includes(id));
    expect(lapsed).toContainEqual(expect.stringMatching(new RegExp(`fee ${kind}`, 'i')));
    expect(lapsed.filter((id) => !/fee /i.test(id))).toEqual([]);
  });
  await fc.assert(property, { numRuns: 8 });
});

test.for(Object.keys(programs))('in %s, an edit of its body keeps the entry of an emptied function', async (file) => {
  const before = written(file, plainStyle);
  const { recorded, tolerated } = await carried([file, before], [file, before.replace('> 9', '> 8')], () => true);
  const emptied = recorded.filter((id) => /fee EmptiedFunction/i.test(id));
  expect(emptied).toHaveLength(1);
  expect(tolerated).toEqual(expect.arrayContaining(emptied));
});
