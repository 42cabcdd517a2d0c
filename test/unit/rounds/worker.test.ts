import { expect, test, vi } from 'vitest';
import { noChange } from '../../../server/src/runs/trials/worker';
import {
  crashes,
  doesNotBuild,
  fails,
  goStep,
  hangs,
  mutant,
  passes,
  plainStep,
  projectOf,
  staged,
  textVersion,
  versions,
} from './support';

const minutes = 60_000;

test.each([
  [{}, 15 * minutes, 20_000],
  [{ timeoutSeconds: 3 }, 3000, 3000],
])('the time limits under %j', async (options, longest, withMutant) => {
  const { worker, command, requests } = staged({}, { options, known: { milliseconds: 1000 } });
  await worker.run(command, noChange);
  await worker.mustPass(command);
  expect(requests).toMatchObject([{ limit: withMutant, bail: false }, { limit: longest }]);
});

test.each([
  ['a.ts', 'x', [false], true],
  ['a.mts', 'x', [false], true],
  ['a.tsx', 'x // #!', [false], true],
  ['a.ts', 'x', [false, true], false],
  ['a.ts', '#!/bin/node', [false], false],
  ['a.js', 'x', [false], false],
  ['a.ts.js', 'x', [false], false],
])('type checking of %s with %j, by hand %j, is switched off: %s', (file, code, byHand, isOff) => {
  const version = textVersion(file, code);
  const { worker } = staged({}, { project: { files: { has: () => true, text: () => version.text } } });
  const edit = { start: code.length, end: code.length, text: ';' };
  const overlay = worker.overlayOf(byHand.map((isByHand) => ({ version, edit, isByHand })));
  expect(overlay.get(file).toString()).toBe((isOff ? '// @ts-nocheck\n' : '') + code + ';'.repeat(byHand.length));
});

test('an overlay has all the changes of each file', async () => {
  const { worker, command, calls } = staged();
  await worker.run(command, worker.overlayOf(['a', 'o', 'e'].map((name) => mutant(name))));
  expect(calls).toEqual(['a+e+o']);
});

test.each([
  ['node_modules/a.js', 'node_modules/a.js is among dependencies or caches'],
  ['src/m.ts', 'src/m.ts has just changed'],
])('%s is not mutated unless the copy has that very text', (file, message) => {
  expect(() => staged().worker.overlayOf([mutant('a', { version: textVersion(file, 'other') })])).toThrow(message);
});

test.each([
  [-10 * minutes, {}, 0],
  [-10 * minutes - 1, {}, 1],
  [-1, { afresh: true }, 1],
  [0, { afresh: true }, 0],
  [1, {}, 1],
])('a pass %i ms from now, under %j, needs %i more', async (offset, options, runs) => {
  const { worker, command, calls, known, trial } = staged({}, { options });
  known.passedAt = trial.startedAt + offset;
  const clock = vi.spyOn(Date, 'now').mockReturnValue(trial.startedAt);
  await Promise.all([worker.passOnce(command), worker.passOnce(command)]).finally(() => clock.mockRestore());
  expect(calls).toHaveLength(runs);
});

test.each([
  [0, 100],
  [1000, 500],
])('a pass is remembered, and an earlier time of %i ms fades by half', async (before, milliseconds) => {
  const { worker, command, known, trial } = staged(
    { clean: passes({ tests: null }) },
    { known: { milliseconds: before } },
  );
  expect(await worker.mustPass(command)).toEqual(passes({ tests: null }));
  expect(known.milliseconds).toBe(milliseconds);
  expect(known.passedAt).toBeGreaterThanOrEqual(trial.startedAt);
});

test.each([
  [hangs(), undefined, /^The tests hang on the code as it is.* 900 seconds/],
  [
    fails(),
    undefined,
    /^The tests fail without any fault, in a copy of the project: one failed\. They must pass first\.$/,
  ],
  [crashes(), true, /^The tests passed at first.*: The command ended with status 1\. They are flaky/],
  [passes({ tests: [] }), undefined, /^No test ran under npm test\.$/],
])(
  'tests that do not pass as they are give no verdict, and lose their earlier pass (%#)',
  async (clean, again, message) => {
    const { worker, command, known } = staged({ clean }, { known: { passedAt: 5 } });
    await expect(worker.mustPass(command, again)).rejects.toThrow(message);
    expect(known.passedAt).toBe(0);
  },
);

const [go, rust] = [versions['src/m.go'], versions['src/m.rs']];
const noTests = 'unusable -run=^$';
test.each([
  ['fail while loading', [go], { [noTests]: crashes() }, true, [noTests]],
  ['fail only in a full run', [go], { unusable: fails() }, true, [noTests, 'unusable']],
  ['pass', [go], {}, false, [noTests, 'unusable']],
  ['hang', [go], { [noTests]: hangs() }, false, [noTests, 'unusable']],
  ['do not build with a probe that should', [go], { unusable: doesNotBuild() }, false, [noTests, 'unusable']],
  ['do not build with a probe that cannot', [go, rust], { [noTests]: doesNotBuild() }, true, [noTests]],
  ['are asked of no file', [], {}, false, []],
])('whether the tests load files, when they %s', async (_, files, script, loads, runs) => {
  const { worker, command, calls, requests } = staged(script, { step: goStep });
  expect(await worker.loads(command, files)).toBe(loads);
  expect(calls).toEqual(runs);
  expect(requests.filter(({ bail }) => !bail)).toEqual([]);
});

test('a command that cannot load without testing runs once, and the probe is type-checked', async () => {
  const project = await projectOf({ 'a.ts': 'x' });
  const { worker, command, calls, requests } = staged({}, { step: plainStep, project });
  await worker.loads(command, [project.versions['a.ts']]);
  expect(calls).toEqual(['unusable']);
  expect(requests[0].overlay.get('a.ts').toString()).not.toContain('nocheck');
});

test('the caller may choose the tests of a probe, and what counts as their failing', async () => {
  const { worker, command, calls } = staged();
  const selection = { tests: [{ file: 'x.test.ts', titles: [] }] };
  expect(await worker.loads(command, [go], selection, () => Promise.resolve(true))).toBe(true);
  expect(calls).toEqual(['unusable @ x.test.ts']);
});
