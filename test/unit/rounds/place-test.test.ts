import { resolve } from 'node:path';
import { expect, test, vi } from 'vitest';
import { killerOf, placeTest } from '../../../server/src/runs/trials/place-test';
import { reportedTest } from '../../../server/src/formats/tests/test-facts';
import { suiteOf } from '../results/support';
import { projectOf, staged } from './support';

const goTest = 'package p\n\nimport "testing"\n\nfunc TestOne(t *testing.T) {}\n';
const project = await projectOf({
  'web/a.test.ts': [
    "test('one', () => {});",
    "test('twin', () => { a(); });",
    "test('twin', () => { b(); });",
    'test(`case ${n}`, () => {});',
  ].join('\n'),
  'web/ab:c/a.test.ts': "test('one', () => {});",
  'ab:c/a.test.ts': "test('one', () => {});",
  'api/a.test.ts': "test('one', () => {});",
  'web/a.test.txt': 'one',
  'web/a.test.sh': 'echo one',
  'web/src/tested.rs': '#[test]\nfn one() {}\nmod inner {\n  #[test]\n  fn one() {}\n}\n',
  'p/go.mod': 'module example.com/m\n',
  'p/a_test.go': goTest,
  'q/a_test.go': goTest,
  'p/q/a_test.go': goTest,
});

function killer(fields, own = project, root = '/copy') {
  const { worker, command } = staged({}, { project: own, step: { folder: 'web' } });
  worker.bench.layout.root = resolve(root);
  return killerOf(worker, command, reportedTest({ name: 'one', ...fields }));
}

test.each([
  ['a.test.ts', '.', 'web/a.test.ts'],
  ['.\\a.test.ts', '.', 'web/a.test.ts'],
  ['ab:c/a.test.ts', '.', 'web/ab:c/a.test.ts'],
  ['c:/copy/api/a.test.ts', 'c:/copy', 'api/a.test.ts'],
  ['/copy/api/a.test.ts', '/copy', 'api/a.test.ts'],
])("the path %s is in the copy at %s if absolute, and else in the command's folder", async (path, root, file) => {
  expect(await killer({ path }, project, root)).toEqual({ file, titles: ['one'], label: 'one' });
});

test.each([
  ['./p/q', 'p/q/a_test.go'],
  ['example.com/m', 'p/a_test.go'],
])('the Go package %s is named by its folder or its import path', async (group, file) => {
  expect(await killer({ name: 'TestOne', group, language: 'go' })).toMatchObject({ file, titles: ['TestOne'] });
});

test.each([
  ['a computed title is found', 'case 2', ['case \0']],
  ['one of two namesakes is named by its file alone', 'twin', []],
])('%s', async (_, name, titles) => {
  expect(await killer({ path: 'a.test.ts', name })).toEqual({ file: 'web/a.test.ts', titles, label: name });
});

test.each([
  ['tested::inner::one', ['inner', 'one']],
  ['renamed::one', ['one']],
])('a certain match wins, and an uncertain one counts without it: %s', async (name, titles) => {
  expect(await killer({ path: 'src/tested.rs', name })).toMatchObject({ titles });
});

test.each(['a.test.txt', 'a.test.sh'])('no test is found in %s, whose tests we cannot name', async (path) => {
  const { worker, command } = staged({}, { project, step: { folder: 'web' } });
  expect(await placeTest(worker, command, reportedTest({ name: '', path }))).toEqual({
    file: `web/${path}`,
    sites: [],
  });
});

test('a test that is not in the source is not taken for the only one of its file', async () => {
  expect(await killer({ path: '/copy/api/a.test.ts', name: 'other' })).toMatchObject({ titles: [] });
});

test('a test in a file that the suite lacks is named by its file alone', async () => {
  expect(await killer({ path: 'a.test.ts' }, { ...project, suite: suiteOf({}) })).toMatchObject({ titles: [] });
});

test('there is no killer when its file is unknown, or cannot be read', async () => {
  const text = vi.fn(project.files.text);
  expect(await killer({ path: 'none.ts', name: 'lost' }, { ...project, files: { ...project.files, text } })).toBeNull();
  expect(text).not.toHaveBeenCalledWith(null);
  expect(await killer({ path: 'a.test.ts' }, { ...project, files: { ...project.files, text: () => null } })).toBeNull();
});
