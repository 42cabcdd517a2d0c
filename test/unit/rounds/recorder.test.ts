import { expect, test, vi } from 'vitest';
import { NoVerdict } from '../../../server/src/runs/trials/no-verdict';
import { Recorder, statusOf } from '../../../server/src/runs/trials/recorder';
import { suiteOf, testName } from '../results/support';

const suite = suiteOf({ 'x.test.ts': 'one=1 two=2', 'y.test.ts': 'one=3' });
const version = { file: 'a.ts' };
const site = { range: { start: 1, end: 2 }, replacement: '-', mutator: 'Sign', name: 'n', description: 'd' };
const mutant = { ...site, tool: 'stryker', toolFolder: 'web' };
const survived = { status: 'survived' };

function recording({ changed = [], watcher = { onResults: vi.fn() }, add = null } = {}) {
  const stored = [];
  const recorder = new Recorder({
    suite,
    watcher,
    project: { results: { add: add ?? ((batches) => stored.push(...batches)) } },
    changedFile: (files) => changed.find((file) => file.includes('test') || files.includes(file)),
  });
  return { recorder, stored, watcher };
}

function resultOf(record) {
  const { recorder, stored } = recording();
  record(recorder);
  recorder.flush();
  return stored[0]?.results[0];
}

test.each([
  ['killed', 'killed'],
  ['unloadable', 'killed'],
  ['timeout', 'timeout'],
  ['unloaded', 'uncovered'],
  ['invalid', 'invalid'],
  ['unknown', null],
])('the outcome %s has the status %s, and none when it is in doubt', (status, expected) => {
  expect(statusOf({ status })).toBe(expected);
  expect(statusOf({ status, why: new NoVerdict('Doubt.') })).toBeNull();
});

test("a kill at the merge base is stored at once, as older than the survivor's verdict", () => {
  const { recorder, stored } = recording();
  const basis = suite.basisOfKill('a.ts', []);
  recorder.addLostKill(version, { ...mutant, verdict: { at: 50 } }, basis);
  const results = [{ ...site, line: null, coveredBy: [], status: 'killed', basis, isConfirmed: false }];
  expect(stored).toEqual([{ version, at: 49, tool: 'stryker', toolFolder: 'web', listing: null, results }]);
  recorder.addLostKill(version, mutant, basis);
  expect(stored[1].at).toBeLessThan(0);
});

const killer = { ...testName('x.test.ts one'), label: 'one' };
const suspects = [testName('y.test.ts')];
test.each([
  [
    'a kill rests on its killer',
    { status: 'killed', killer, suspects },
    suite.basisOfKill('a.ts', [killer], killer),
    false,
  ],
  ['a timeout rests on its suspects', { status: 'timeout', suspects }, suite.basisOfKill('a.ts', suspects), false],
  ['a kill by any test rests on all', { status: 'killed' }, suite.basisOfMiss('a.ts'), false],
  ['a survivor rests on all tests', { ...survived, suspects }, suite.basisOfMiss('a.ts'), true],
  ['a survivor of some tests is not confirmed', { ...survived, isUnconfirmed: true }, suite.basisOfMiss('a.ts'), false],
])('%s', (_, outcome, basis, isConfirmed) => {
  const result = resultOf((recorder) => recorder.add(version, mutant, outcome));
  expect(result).toEqual({ ...site, line: null, coveredBy: [], status: outcome.status, basis, isConfirmed });
});

test('an outcome without a verdict is not stored', () => {
  expect(resultOf((recorder) => recorder.add(version, mutant, { status: 'unknown' }))).toBeUndefined();
});

test.each([
  [
    { basis: { settings: 's' }, isConfirmed: true },
    { basis: { settings: 's' }, isConfirmed: true },
  ],
  [undefined, { basis: null, isConfirmed: false }],
])('the outcome at the base leaves the verdict as it is (%#)', (verdict, kept) => {
  const result = resultOf((recorder) => recorder.addAtBase(version, { ...mutant, ...survived, verdict }, 'killed'));
  expect(result).toMatchObject({ ...survived, ...kept, atBase: 'killed' });
});

test('results are stored once, in a batch for each file and tool', () => {
  const { recorder, stored, watcher } = recording();
  recorder.add(version, mutant, survived);
  recorder.add({ file: 'b.ts' }, mutant, survived);
  recorder.add(version, { ...mutant, tool: 'unproven' }, survived);
  recorder.add(version, mutant, { status: 'killed' });
  recorder.flush();
  expect(watcher.onResults).toHaveBeenCalledTimes(1);
  recorder.flush();
  expect(stored).toMatchObject([
    {
      version,
      at: expect.closeTo(Date.now(), -5),
      tool: 'stryker',
      toolFolder: 'web',
      listing: null,
      results: [survived, { status: 'killed' }],
    },
    { version: { file: 'b.ts' }, tool: 'stryker', results: [survived] },
    { version, tool: 'unproven', results: [survived] },
  ]);
  expect(watcher.onResults).toHaveBeenCalledTimes(1);
});

test('one timer stores the results a quarter of a second after the first of them, again and again', () => {
  const { recorder, stored } = recording({ watcher: {} });
  const [set, clear] = [vi.spyOn(globalThis, 'setTimeout').mockReturnValue(7), vi.spyOn(globalThis, 'clearTimeout')];
  try {
    for (const batches of [0, 1]) {
      recorder.add(version, mutant, survived);
      recorder.add(version, mutant, survived);
      expect(stored).toHaveLength(batches);
      expect(set.mock.calls.slice(batches)).toEqual([[expect.any(Function), 250]]);
      set.mock.lastCall[0]();
      expect(stored).toHaveLength(batches + 1);
    }
    expect(clear).toHaveBeenCalledWith(7);
    expect([...recorder.troubles]).toEqual([]);
  } finally {
    set.mockRestore();
    clear.mockRestore();
  }
});

test.each(['a.ts', 'x.test.ts'])('verdicts are dropped when %s has changed meanwhile', (file) => {
  const { recorder, stored } = recording({ changed: [file] });
  recorder.flush();
  expect([...recorder.troubles]).toEqual([]);
  recorder.add(version, mutant, survived);
  recorder.flush();
  expect(stored).toEqual([]);
  expect([...recorder.troubles]).toEqual([expect.stringContaining(`${file} changed while the tests ran`)]);
});

test('a store that cannot be written is a trouble, not an error', () => {
  const add = () => {
    throw new Error('disk full');
  };
  const { recorder, watcher } = recording({ add });
  recorder.store([{}]);
  expect([...recorder.troubles]).toEqual([expect.stringMatching(/could not be stored.*: disk full\.$/)]);
  expect(watcher.onResults).not.toHaveBeenCalled();
});
