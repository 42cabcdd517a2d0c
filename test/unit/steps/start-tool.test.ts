import { existsSync, readFileSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { NotRun } from '../../../server/src/model/run';
import { likelyCause, runInCopy, writeStarts } from '../../../server/src/runs/mutation/start-tool';
import { nestedPackages, ran } from '../settling/support';
import { trialWithTool } from './copy-support';
import { stepOf, watching } from './support';

const causes = [
  [/ENOENT/, 'a file is missing.'],
  [/No tests/, 'it finds no test.'],
  [/Unusual/, 'nobody knows.'],
];
const tool = { name: 'Mutator', runner: { mutates: /\.js$/ }, causes };

describe('a tool in the copy', () => {
  async function staged(given = {}, isQuiet = false) {
    const stage = await trialWithTool({ 'web/out/report': 'A report.' }, { prints: ['1 tested'], ...given });
    const keep = (read, lines) => ({ kept: JSON.stringify([read('out/report'), read('out/other'), lines]) });
    const step = stepOf({
      folder: 'web',
      into: stage.root.absolute('.unproven/step'),
      commands: [{ words: ['mutate'] }, { words: ['report'] }],
      progress: { totals: /^(?<tested>\d+) tested/ },
      inCopy: { texts: { 'setup.cfg': 'ours' }, without: 'out', keep },
    });
    const { watcher, told, cancel } = watching(isQuiet);
    return { ...stage, step, told, cancel, run: () => runInCopy(stage.trial, step, watcher) };
  }

  test.each([false, true])('runs among its own texts, and its files are kept. Quiet: %s', async (isQuiet) => {
    const { run, step, events, execute } = await staged({}, isQuiet);
    expect(await run()).toEqual({ command: step.commands[0], exitStatus: 0, lines: ['1 tested'] });
    expect(events).toEqual(['lay web/setup.cfg: ours', 'remove web/out', 'execute', 'remove web/out']);
    expect(execute).toHaveBeenCalledWith(step, Infinity, expect.any(Function));
    expect(JSON.parse(readFileSync(`${step.into}/kept`, 'utf8'))).toEqual(['A report.', null, ['1 tested']]);
  });

  test('has its commands, its output and its progress told', async () => {
    const { run, step, told } = await staged();
    await run();
    const commands = step.commands.map((command) => [step, command]);
    expect(told).toEqual({ commands, lines: ['1 tested'], progress: ['1 mutant, 0 survive'] });
  });

  test('that the copy has ended still has its files kept', async () => {
    const { run, step, execute } = await staged();
    execute.mockResolvedValue(null);
    await run();
    expect(JSON.parse(readFileSync(`${step.into}/kept`, 'utf8'))).toEqual(['A report.', null, []]);
  });

  test('is not run when the copy fails, unless the run was cancelled', async () => {
    const { run, execute, cancel } = await staged();
    execute.mockRejectedValue(new Error('No space left'));
    await expect(run()).rejects.toStrictEqual(new NotRun('The tests could not be run in a copy: No space left.'));
    cancel.abort(new Error('Cancelled.'));
    await expect(run()).rejects.toThrow('Cancelled.');
  });
});

describe('how the tests start', () => {
  const starts = ['', 'web'].map((folder) => ({ name: 'vitest', folder, args: [] }));
  async function written(files, more = {}) {
    const { trial, root } = await trialWithTool(files, { starts });
    const into = root.absolute('.unproven/step');
    await writeStarts(trial, stepOf({ folder: 'web', into, startsFile: 'starts', ...more }), tool);
    return existsSync(into) ? JSON.parse(readFileSync(`${into}/starts`, 'utf8')) : null;
  }

  test("is written for the runners of the step's folder", async () => {
    expect(await written({ 'web/a.js': '' })).toEqual([starts[1]]);
  });

  test('is empty when the step has no file to mutate', async () => {
    expect(await written({})).toEqual([]);
  });

  test.each([{ startsFile: undefined }, { obstacle: 'Install it.' }])('is not written for %o', async (more) => {
    expect(await written({ 'web/a.js': '' }, more)).toBeNull();
  });
});

describe('the likely cause', () => {
  async function staged(given = {}, names = ['a.js']) {
    const { trial } = await trialWithTool(Object.fromEntries(names.map((name) => [name, ''])), given);
    const cause = (lines = [], more = {}, own = tool) => likelyCause(trial, stepOf(more), own, { lines });
    return { trial, cause };
  }

  test.each([
    [['Started', 'No tests', 'ENOENT'], 'a file is missing.'],
    [['No tests'], 'it finds no test.'],
    [['Started'], 'nobody knows.'],
  ])('of the output %j is that %s', async (lines, words) => {
    const { trial, cause } = await staged();
    expect(await cause(lines)).toBe(`The tests pass by themselves, but Mutator failed. The likely cause: ${words}`);
    expect(trial.progress[0]).toBe('Mutator failed. Running the tests without it');
  });

  test('is not given when the tests fail without the tool', async () => {
    const { cause } = await staged({ tests: () => ran('failed'), isQuiet: true });
    expect([await cause(), await cause([], {}, { ...tool, causes: [] })]).toEqual([null, null]);
  });

  test('is not sought once the run is cancelled', async () => {
    const tests = vi.fn();
    const { trial, cause } = await staged({ tests });
    tests.mockImplementation(() => {
      trial.stop.abort(new Error('Cancelled.'));
      return ran('failed');
    });
    await expect(cause()).rejects.toThrow('Cancelled.');
  });

  test("comes from the tests of the file's own package, and not of those that depend on it", async () => {
    const tests = vi.fn((_read, _step) => ran('passed'));
    const files = { ...nestedPackages, 'web/a.js': '', 'web/a.test.js': "test('inner', () => {});" };
    const { trial } = await trialWithTool(files, { tests, options: {} });
    await likelyCause(trial, stepOf({ folder: 'web' }), tool, { lines: [] });
    expect(tests.mock.calls.map(([, step]) => step.folder)).toEqual(['web']);
  });

  test('is not given, and no copy is waited for, when there is no file to mutate', async () => {
    const { trial, cause } = await staged({}, []);
    trial.lab.inTurn = vi.fn();
    expect([await cause(), trial.lab.inTurn.mock.calls]).toEqual([null, []]);
  });

  const names = ['a.js', 'web/a.py', 'web/a.test.js', 'web/x/y/a.js', 'web/z/a.js', 'web/zz/y/a.js'];
  test.each([
    ['the shallowest source file of the folder that the tool mutates', {}, ['web/z']],
    ['the first file of a narrow run', { narrow: { parts: [{ file: 'a.js' }] } }, ['.']],
    ['a file of the folder, when a narrow run has none', { narrow: { parts: [] } }, ['web/z']],
  ])('comes from the tests of %s', async (_, more, runs) => {
    const { trial, cause } = await staged({ options: {} }, names);
    const folders = ['', 'web', 'web/x', 'web/z', 'web/zz'];
    trial.policy.ownCommands = folders.map((folder) => ({ kind: 'tests', folder, words: [folder || '.'] }));
    await cause([], { folder: 'web', ...more });
    expect(trial.runs).toEqual(runs);
  });
});
