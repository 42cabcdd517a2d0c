import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { inspect } from 'node:util';
import { expect, it, vi } from 'vitest';
import { derived, Memo } from '../../../server/src/base/memo';
import { Project } from '../../../server/src/workspace/project';
import { lcov, lines } from '../../support/made-reports';
import { scratch, setAge, write } from '../../support/scratch';

const junit =
  '<testsuite name="a.test.ts"><testcase file="a.test.ts" classname="a.test.ts" name="one"><skipped/></testcase></testsuite>';

async function opened() {
  const folder = scratch({ 'a.ts': lines(2), 'a.test.ts': "it.skip('one', () => {});\n" });
  for (const file of ['a.ts', 'a.test.ts']) setAge(join(folder, file), 20);
  write(folder, { 'reports/lcov.info': lcov({ 'a.ts': [1, 0] }), 'reports/junit.xml': junit });
  for (const file of ['reports/lcov.info', 'reports/junit.xml']) setAge(join(folder, file), 10);
  const project = new Project(folder);
  const refreshed = async () => {
    await project.refresh();
    await project.verdict();
    return project.analysis();
  };
  return { folder, project, refreshed, before: await refreshed() };
}

it('derives a value again only when something that it read differs', () => {
  const derive = vi.fn((read) => (read(({ useList }) => useList) ? read(({ list }) => list).join() : 'none'));
  const valueOf = derived(derive);
  const steps = [
    { useList: false, list: [1] },
    { useList: false, list: [2] },
    { useList: true, list: [2] },
    { useList: true, list: [2] },
    { useList: true, list: [2, 3] },
  ];
  expect(steps.map((sources) => [valueOf(sources), derive.mock.calls.length])).toEqual([
    ['none', 1],
    ['none', 1],
    ['2', 2],
    ['2', 2],
    ['2,3', 3],
  ]);
});

it('leaves earlier memos as they were when one takes over from an interrupted one', () => {
  const first = new Memo();
  first.get('a', [1], () => 'first');
  const interrupted = new Memo(first);
  interrupted.get('a', [2], () => 'second');
  expect(new Memo(interrupted).get('a', [2], () => 'again')).toBe('second');
  expect(first.get('a', [1], () => 'again')).toBe('first');
});

it('keeps the analysis through a refresh, typing and the saving of a source file', async () => {
  const { folder, project, refreshed, before } = await opened();
  expect(await refreshed()).toBe(before);
  project.files.setBuffer('a.ts', lines(3));
  write(folder, { 'a.ts': lines(3) });
  expect(await refreshed()).toBe(before);
});

it.each([
  ['a saved file of tests', { 'a.test.ts': "it('one', () => {});\n" }, ['placement']],
  ['a new file', { 'b.ts': '' }, ['placement']],
  ['a report', { 'reports/lcov.info': lcov({ 'a.ts': [0, 0] }) }, ['placement']],
  ['a new list', { 'skip-allowlist.toml': '' }, ['placement', 'reviews']],
  ['a nested policy', { 'lib/unproven.toml': '' }, ['policy', 'placement', 'reviews']],
])('replaces only what rests on %s', async (_, files, replaced) => {
  const { folder, refreshed, before } = await opened();
  write(folder, files);
  const after = await refreshed();
  expect(['policy', 'placement', 'reviews'].filter((part) => after[part] !== before[part])).toEqual(replaced);
});

it('leaves the previous placement as it was', async () => {
  const { folder, project, refreshed, before } = await opened();
  const { placed, index, testReports, skips } = before.placement;
  const state = () => ({
    names: [...placed.values()].map((one) => [one.todaysNameOf('a.ts'), one.formerNameOf('b.ts')]),
    parts: inspect([placed, index.coverage, testReports, skips], { depth: 4 }),
  });
  const then = state();
  write(folder, { 'reports/lcov.info': lcov({ 'a.ts': [0, 0] }) });
  setAge(join(folder, 'reports/lcov.info'), 5);
  await refreshed();
  renameSync(join(folder, 'a.ts'), join(folder, 'b.ts'));
  project.history.recordRename('a.ts', 'b.ts');
  expect([...(await refreshed()).placement.index.coverage.keys()]).toEqual(['b.ts']);
  expect(state()).toEqual(then);
});
