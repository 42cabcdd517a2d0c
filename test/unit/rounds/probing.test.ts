import { expect, test } from 'vitest';
import { unbuiltAmong, unreachedAmong, useOf } from '../../../server/src/runs/trials/probing';
import { cargoStep, crashes, doesNotBuild, goStep, mutant, passes, projectOf, staged, versions } from './support';

const mutants = (names: string) => names.split('').map((name) => mutant(name));
const namesOf = (subjects) => subjects.map(({ name }) => name ?? '?').join('');
const errors = (...numbers: number[]) =>
  crashes({ lines: ['Compiling', ...numbers.map((number) => `error: unproven-mark-${number}.`)] });
const all = 'mark:s+mark:t+mark:u --no-run';

test.each([
  ['the build reports no mark', { [all]: passes({ lines: ['Finished'] }) }, 'stu', 1],
  ['the build reports some marks', { [all]: errors(0, 2) }, 't', 2],
  ['the build reports every mark', { [all]: errors(0, 1, 2) }, '', 1],
  ['the build reports them in turn', { [all]: errors(0), 'mark:t+mark:u --no-run': errors(2) }, 't', 3],
  ['the build fails for another reason', { [all]: crashes({ lines: ['error: other'] }) }, '', 1],
  ['the build reports a mark that is not ours', { [all]: errors(10) }, '', 1],
])('the unbuilt Rust mutants, when %s', async (_, script, unbuilt, runs) => {
  const { worker, command, calls } = staged(script, { step: cargoStep });
  expect(namesOf(await unbuiltAmong(worker, command, mutants('astu')))).toBe(unbuilt);
  expect([calls[0], calls.length]).toEqual([all, runs]);
});

test.each([
  ['in another language', 'a', {}],
  ["under a command of the user's", 's', { family: null }],
])('nothing is unbuilt %s', async (_, names, settings) => {
  const { worker, command, calls } = staged({}, settings);
  expect([await unbuiltAmong(worker, command, mutants(names)), calls]).toEqual([[], []]);
});

test('nothing is unbuilt or unreached in a file that cannot be parsed', async () => {
  const { worker, command, calls, trial } = staged();
  trial.project.syntax = { plainTree: () => Promise.resolve(null) };
  expect(await unbuiltAmong(worker, command, mutants('s'))).toEqual([]);
  expect([await unreachedAmong(worker, command, mutants('s')), calls]).toEqual([[], []]);
});

test('a file is probed until it is shown to be loaded, and no longer', async () => {
  const { worker, command, calls, known } = staged({ unusable: crashes() }, { known: { loaded: ['b.ts'] } });
  const use = () => useOf(worker, command, versions['src/m.ts']);
  expect([await use(), await use()]).toEqual(['loaded', 'loaded']);
  expect([calls, known.loaded]).toEqual([['unusable'], ['b.ts', 'src/m.ts']]);
});

test.each([
  ['Go that the build leaves out', 'src/m.go', {}, 'go', 'unbuilt'],
  ['Go that is built', 'src/m.go', { 'unbuildable -run=^$': doesNotBuild() }, 'go', 'unloaded'],
  ["Go under a command of the user's", 'src/m.go', {}, null, 'unloaded'],
  ['another language', 'src/m.ts', {}, 'go', 'unloaded'],
])('a file that the tests do not load: %s', async (_, file, script, family, use) => {
  const { worker, command } = staged(script, { step: goStep, family });
  expect(await useOf(worker, command, versions[file])).toBe(use);
});

const traps = (names: string) => names.replace(/./g, '+trap:$&').slice(1);
test.each([
  ['no trap springs', 'ao', {}, 'ao', ['ao']],
  ['a trap springs among few', 'abc', { abc: crashes() }, '', ['abc']],
  ['a trap springs among more', 'abcde', { abcde: crashes() }, 'de', ['abcde', 'de']],
  ['a trap springs among many', 'abcdeijk', { abcdeijk: crashes() }, 'eijkabcd', ['abcdeijk', 'eijk', 'abcd']],
  ['the traps do not build', 'abcd', { abcd: doesNotBuild() }, '', ['abcd']],
  ['mutants share a statement', 'aab', {}, 'aab', ['ab']],
  ['their only trap springs', 'aaaa', { a: crashes() }, '', ['a']],
])('the unreached mutants, when %s', async (_, names, springs, unreached, runs) => {
  const script = Object.fromEntries(Object.entries(springs).map(([some, run]) => [traps(some), run]));
  const { worker, command, calls, requests } = staged(script);
  expect(namesOf(await unreachedAmong(worker, command, mutants(names)))).toBe(unreached);
  expect(calls).toEqual(runs.map(traps));
  expect(requests[0].bail).toBe(true);
  expect([...requests[0].overlay.values()].join().match(/Promise\.reject/g)).toHaveLength(runs[0].length);
});

test('code that its statement need not run gets no trap', async () => {
  const project = await projectOf({ 'a.js': 'function f() { x ? y : z; }' });
  const { worker, command, calls } = staged({}, { project });
  const subject = { version: project.versions['a.js'], edit: { start: 19, end: 20 } };
  expect([await unreachedAmong(worker, command, [subject]), calls]).toEqual([[], []]);
});
