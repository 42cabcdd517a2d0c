import { afterEach, describe, expect, test, vi } from 'vitest';
import { NotRun } from '../../../server/src/model/run';
import { notStarted, runStep } from '../../../server/src/runs/run-step';
import { junit, lcov, stryker } from '../../support/made-reports';
import { write } from '../../support/scratch';
import { leaving, rootWith, stepOf, stoppedClock, watching } from './support';

afterEach(() => void vi.restoreAllMocks());

const aTime = expect.stringMatching(/^\d{4}-.*Z$/);
const mutants = (status) => stryker({ 'a.js': ['a > b', ['a > b', 'a >= b', status]] });
const texts = {
  'junit.xml': junit('a.test.js', { works: 'passed' }),
  'failed.xml': junit('a.test.js', { works: 'failed' }),
  'lcov.info': lcov({ 'a.js': [1] }),
  'mutation.json': mutants('Killed'),
  'pending.json': mutants('Pending'),
  'cut.xml': '<testsuites><testsuite name="a"><testcase name="b"',
};
const nameOf = (path: string) => path.split('/').at(-1);
const reportsAt = (paths) => Object.fromEntries(paths.map((path) => [path, texts[nameOf(path)] ?? texts['junit.xml']]));

/**
 * Unless the step has commands, a launcher leaves the `notes` and its `own` reports in the step's folder, and writes
 * those `elsewhere` in the project. The policy names the folder `named`, which has a report from before.
 * As is usual, the project is the current folder.
 */
async function ran(more = {}, given = {}) {
  const { own = [], elsewhere = [], notes = [], command = {}, error, out } = given;
  const root = rootWith(reportsAt(['named/old/junit.xml']));
  vi.spyOn(process, 'cwd').mockReturnValue(root.path);
  const step = stepOf({ into: root.absolute('.unproven/run/step'), ...more });
  const { watcher, told } = watching(given.isQuiet);
  const ended = { command, exitStatus: 0, lines: ['kept'] };
  const placed = notes.map(({ folder = '', files = [], ...note }) => ({
    ...note,
    folder: root.absolute(folder),
    files: files.map((file) => root.absolute(file)),
  }));
  const launch = vi.fn(() => {
    write(step.into, leaving(reportsAt(own), placed));
    write(root.path, reportsAt(elsewhere));
    return error ? Promise.reject(error) : Promise.resolve(ended);
  });
  const context = {
    root,
    policy: { artifacts: ['named'], ignores: () => false },
    out: out && root.absolute(out),
    launch: step.commands.length === 0 ? launch : undefined,
  };
  const planned = { id: 'id', kinds: step.kinds, outcome: 'pending', reports: [] };
  const run = await runStep(step, planned, context, { ...watcher, ...given.watcher });
  const copied = run.stamped[0].reports.flatMap(({ source }) => source?.path ?? []);
  return { ...run, run, step, planned, ended, told, watcher, launch, copied };
}

describe('a step', () => {
  test('gives its outcome, with its own reports and then the copied ones', async () => {
    const more = { kinds: ['tests', 'coverage'], fixedReportFolders: ['site'] };
    const { run, step, ended, launch, watcher } = await ran(more, {
      own: ['junit.xml'],
      elsewhere: ['site/lcov.info'],
    });
    const paths = ['.unproven/run/step/junit.xml', 'site/lcov.info'];
    const reports = [
      { path: 'step/junit.xml', kind: 'tests' },
      { path: 'step/site/lcov.info', kind: 'coverage' },
    ];
    expect(launch.mock.calls).toEqual([[watcher]]);
    expect(run).toMatchObject({
      results: [{ step, outcome: 'done', message: expect.stringContaining('1 test passed.'), reports: paths }],
      stamped: [{ id: 'id', kinds: step.kinds, outcome: 'done', failure: null, finishedAt: aTime, reports }],
      output: { ended, written: paths.map((path) => ({ path })) },
      building: [],
      reached: [],
    });
  });

  test.each([
    [{}, false, []],
    [{ output: { file: 'report' } }, false, ['kept']],
    [{ output: { file: 'report' } }, true, []],
  ])('with the command %j and a quiet watcher: %s, tells %j afterwards', async (command, isQuiet, lines) => {
    expect((await ran({}, { command, isQuiet })).told.lines).toEqual(lines);
  });
});

describe('a step that does not start', () => {
  test('gives its obstacle as the reason, and starts nothing', async () => {
    const { run, step, planned, launch } = await ran({ obstacle: 'Install it.' });
    expect(launch).not.toHaveBeenCalled();
    expect(run).toEqual({
      results: [{ step, outcome: 'not-run', message: 'Install it.', reports: [] }],
      stamped: [{ ...planned, outcome: 'not-started', failure: 'Install it.', finishedAt: aTime }],
      building: [],
      reached: [],
    });
  });

  test('keeps any other reason out of the stamp', async () => {
    const { results, stamped } = await ran({}, { error: new NotRun('No `tool --secret`.') });
    expect([results[0].message, stamped[0].failure]).toEqual(['No `tool --secret`.', 'It could not be started.']);
  });

  test('has the message as its failure, unless another is given', () => {
    expect(notStarted(stepOf(), {}, 'No tool.').stamped[0].failure).toBe('No tool.');
  });

  test('throws any other error on', async () => {
    await expect(ran({}, { error: new Error('Cancelled.') })).rejects.toThrow('Cancelled.');
  });
});

describe('the stamp', () => {
  test.each([
    [{ kinds: ['tests', 'coverage'] }, [], ['tests']],
    [{ kinds: ['tests', 'coverage'], own: 'configured' }, [], ['tests', 'coverage']],
    [{ kinds: [] }, ['junit.xml', 'other/junit.xml', 'cut.xml'], ['tests']],
  ])('of %j with the reports %j has the kinds %j', async (more, own, kinds) => {
    expect((await ran(more, { own })).stamped[0].kinds).toEqual(kinds);
  });

  test.each([
    ['failed.xml', 'failed', ['step/failed.xml']],
    ['junit.xml', 'not-run', ['step/cut.xml', 'step/junit.xml']],
  ])('with a cut report and %s is %s, and has the reports %j', async (report, outcome, paths) => {
    const { stamped } = await ran({}, { own: ['cut.xml', report] });
    expect(stamped).toMatchObject([{ outcome, reports: paths.map((path) => ({ path })) }]);
  });

  test.each([
    ['pending.json', true, 'done'],
    ['pending.json', undefined, 'not-run'],
    ['cut.xml', true, 'not-run'],
  ])('with %s, from a tool that only lists: %s, is %s', async (report, listsOnly, outcome) => {
    const { stamped } = await ran({ kinds: ['mutation'], listsOnly }, { own: ['mutation.json', report] });
    expect(stamped[0].outcome).toBe(outcome);
  });
});

describe('coverage that was not measured', () => {
  const adviceFor = (missing) => `Install ${missing}.`;

  test('is a second step, which did not start', async () => {
    const { results, stamped, step } = await ran({ kinds: ['tests', 'coverage'], whyUnmeasured: 'No tool.' });
    expect(results.slice(1)).toEqual([
      { step: { ...step, kinds: ['coverage'] }, outcome: 'not-run', message: 'No tool.', reports: [] },
    ]);
    expect(stamped.slice(1)).toMatchObject([
      { id: 'id coverage', kinds: ['coverage'], outcome: 'not-started', failure: 'No tool.' },
    ]);
  });

  test.each([
    [{ adviceFor, whyUnmeasured: 'Planned.' }, { lacks: 'c8' }, 'Install c8.'],
    [{}, { lacks: 'c8' }, undefined],
    [{ adviceFor, whyUnmeasured: 'Planned.' }, { whyUnmeasured: 'Noted.' }, 'Planned.'],
    [{ adviceFor }, { whyUnmeasured: 'Noted.' }, 'Noted.'],
  ])('for %j with the note %j is explained by %s', async (more, note, message) => {
    expect((await ran(more, { notes: [{ startedAt: 1 }, note] })).results[1]?.message).toBe(message);
  });
});

describe('reports outside the folder of the step', () => {
  const observing = (of, reports) => ({ observation: { of: [of], reports } });
  const [named, exported, fixed] = ['named/a.xml', '.out/a.xml', 'api/.site/a.xml'];

  test.each([
    [{}, '.out', []],
    [{ own: 'given' }, '.out', [named, exported]],
    [{ own: 'given' }, undefined, [named]],
    [observing('node', true), '.out', [named]],
    [observing('node', false), '.out', []],
    [observing('python', true), '.out', []],
    [{ folder: 'api', fixedReportFolders: ['.site'] }, '.out', [fixed]],
  ])('of %j, with `--out` %s, are found at %j', async (more, out, found) => {
    expect((await ran(more, { out, elsewhere: [named, exported, fixed] })).copied).toEqual(found);
  });

  const all = ['cut.xml', 'junit.xml', 'lcov.info', 'mutation.json'];
  test.each([
    [{ kinds: [] }, [], all],
    [{ kinds: ['tests'] }, [], ['cut.xml', 'junit.xml']],
    [{ kinds: ['tests'] }, ['cut.xml', 'junit.xml'], []],
    [{ kinds: ['tests', 'coverage'] }, ['junit.xml'], ['cut.xml', 'lcov.info']],
    [{ kinds: ['tests'], own: 'configured' }, ['junit.xml'], ['cut.xml', 'junit.xml', 'lcov.info']],
    [{ kinds: ['mutation'], own: 'configured' }, [], ['cut.xml', 'mutation.json']],
  ])('of %j, which has %j itself, are %j', async (more, own, wanted) => {
    const elsewhere = all.map((name) => `site/${name}`);
    const { copied } = await ran({ ...more, fixedReportFolders: ['site'] }, { own, elsewhere });
    expect(copied.map(nameOf).sort((a, b) => a.localeCompare(b))).toEqual(wanted);
  });
});

describe('what a step shows', () => {
  const printing = (...lines) => ({
    commands: [{ words: [process.execPath, '-p', JSON.stringify(lines.join('\n'))] }],
  });

  test('to have run is where its runners were, their files in the project, and the copied test reports', async () => {
    const notes = [
      { folder: 'web', files: ['web/a.test.js', '../b.test.js'] },
      { role: 'linter', folder: 'api' },
    ];
    const elsewhere = ['site/junit.xml', 'site/lcov.info', 'site/cut.xml'];
    const { reached } = await ran({ kinds: [], fixedReportFolders: ['site'] }, { notes, elsewhere });
    expect(reached).toEqual(['web', 'web/a.test.js', 'site/junit.xml']);
  });

  test('as building lasts until the first sign of the tests', async () => {
    const [clock, lines] = [stoppedClock(), ['Compiling', 'Running a', 'Running b']];
    const onLine = vi.fn(() => (clock.now += 10));
    const { building } = await ran({ ...printing(...lines), testsBegin: /^Running/ }, { watcher: { onLine } });
    expect([building, onLine.mock.calls.flat()]).toEqual([[[1000, 1010]], lines]);
  });

  test('as building is nothing without such a sign or a runner', async () => {
    const { building, output } = await ran(printing('Running'), { isQuiet: true });
    expect([building, output.ended.lines]).toEqual([[], ['Running']]);
  });

  test('as building is otherwise the time before each runner, once the earlier ones have ended', async () => {
    stoppedClock();
    const notes = [
      { role: 'linter', startedAt: 1010, endedAt: 1020 },
      { startedAt: 1100, endedAt: 1500 },
      { startedAt: 1200, endedAt: 1300 },
      { startedAt: 1600 },
      { startedAt: 1700 },
    ];
    expect((await ran({}, { notes })).building).toEqual([
      [1000, 1100],
      [1500, 1200],
      [1500, 1600],
      [Infinity, 1700],
    ]);
  });
});
