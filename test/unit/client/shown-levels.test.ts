import { expect, it } from 'vitest';
import { ShownLevels } from '../../../client/src/view/shown-levels';

function treeOf(rows: Record<string, string[]>) {
  const asked: (string | null)[] = [];
  const levels = new ShownLevels<string>(async (parent) => {
    asked.push(parent);
    return [...rows[parent ?? 'top']];
  });
  return { levels, asked };
}

it('wants no refresh for a change in a level that is not shown', async () => {
  const rows = { top: ['a'], a: ['1'] };
  const { levels } = treeOf(rows);
  await levels.childrenOf(null);
  rows.a = ['2'];
  expect(await levels.haveChanged()).toBe(false);
  expect(await levels.childrenOf('a')).toEqual(['2']);
});

it('has every shown level ready when it wants a refresh', async () => {
  const rows = { top: ['a'], a: ['1'] };
  const { levels, asked } = treeOf(rows);
  await Promise.all([levels.childrenOf(null), levels.childrenOf('a')]);
  rows.a = ['2'];
  expect(await levels.haveChanged()).toBe(true);
  asked.length = 0;
  expect([await levels.childrenOf(null), await levels.childrenOf('a'), asked]).toEqual([['a'], ['2'], []]);
  expect(await levels.haveChanged()).toBe(false);
});

it('does not answer for a collapsed row from before the last change', async () => {
  const rows = { top: ['a'], a: ['1'] };
  const { levels } = treeOf(rows);
  await Promise.all([levels.childrenOf(null), levels.childrenOf('a')]);
  rows.a = ['2'];
  await levels.haveChanged();
  await levels.childrenOf(null);
  rows.a = ['3'];
  await levels.haveChanged();
  expect(await levels.childrenOf('a')).toEqual(['3']);
});
