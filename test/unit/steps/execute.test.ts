import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { execute, plannedStep } from '../../../server/src/runs/execute';
import { Trial } from '../../../server/src/runs/trials/trial';
import { RunRecord } from '../../../server/src/workspace/records/run-record';
import { traceName } from '../../../server/src/workspace/results/read-reach';
import { junit } from '../../support/made-reports';
import { memoryFiles } from '../../support/memory-files';
import { leaving, rootWith, stepOf, stoppedClock, watching } from './support';

afterEach(() => void vi.restoreAllMocks());

const mutating = (more = {}) => stepOf({ tool: 'Stryker', kinds: ['mutation'], ...more });

const cancelling = (own, cancel) => {
  cancel.abort();
  own.signal.throwIfAborted();
};

/**
 * Each step says how long it `takes`, its `outcome`, and the files that it has `reached`. A step of tests leaves a
 * report that says so. The trial of a mutation step is scripted, and does what the step says happens `meanwhile`.
 */
function staged(given, more = {}, { isQuiet = false, files = {} } = {}) {
  const root = rootWith({ '.unproven/origin': 'here', ...files });
  const [project, clock, events] = [{ root, files: memoryFiles({}) }, stoppedClock(), []];
  const { watcher, told, cancel } = watching(isQuiet);
  const steps = given.map((step, at) => {
    const notes = step.reached
      ? [{ folder: '/elsewhere', files: step.reached.map((file) => root.absolute(file)) }]
      : [];
    const report = junit('a.test.js', { works: step.outcome === 'failed' ? 'failed' : 'passed' });
    const inputs = leaving(step.outcome === 'not-run' ? {} : { 'junit.xml': report }, notes);
    return { ...step, into: root.absolute(`.unproven/${at}`), inputs };
  });
  let current;
  const record = {
    logPath: root.absolute('.unproven/output.log'),
    log: vi.fn(),
    endStep: vi.fn(),
    end: vi.fn(),
    removeSandboxes(step) {
      if (current === step) clock.now += step.takes ?? 0;
      current = step;
      events.push(`clear ${step.tool}`);
    },
  };
  const begin = vi.spyOn(RunRecord, 'begin').mockResolvedValue(record);
  const use = vi.spyOn(Trial, 'use').mockImplementation(async (_project, _options, own) => {
    const { tool, outcome = 'done', meanwhile } = current;
    events.push(`run ${tool}`);
    await meanwhile?.(own, cancel, current);
    return { results: outcome === null ? [] : [{ step: current, outcome }], stamped: [], building: [], reached: [] };
  });
  const plan = { id: 'run', job: null, whole: null, request: null, steps, leftOut: [], notes: [], ...more };
  const run = () => execute(project, {}, plan, watcher);
  const isAfresh = () => existsSync(root.absolute('.unproven/afresh'));
  return { begin, use, steps, project, record, events, told, run, isAfresh };
}

async function executed(...given) {
  const stage = staged(...given);
  const result = await stage.run();
  return { ...stage, result, ran: result.steps.map(({ step }) => step.tool) };
}

describe('the record', () => {
  test('begins with the plan, gets what came of each step, and ends complete', async () => {
    const leftOut = [{ folder: 'docs', reason: 'it has no tests', isHarmless: true }];
    const start = { id: 'r1', job: 'linux', whole: { folder: '' }, request: 'q', base: 'abc', shard: { index: 1 } };
    const {
      begin,
      project,
      record,
      result,
      steps: [step],
    } = await executed([stepOf({ reached: [] })], { ...start, leftOut, notes: ['A note.'] });
    const pending = plannedStep(step, '');
    expect(begin.mock.calls).toEqual([[project, { ...start, steps: [pending], leftOut }]]);
    expect(record.endStep.mock.calls).toEqual([
      [pending.id, [expect.objectContaining({ id: pending.id, outcome: 'done' })], [[1000, 1100]]],
    ]);
    expect(record.end.mock.calls).toEqual([['complete', leftOut]]);
    expect(result).toEqual({
      outcome: 'done',
      steps: [{ step, outcome: 'done', message: '1 test passed.', reports: ['.unproven/0/junit.xml'] }],
      leftOut,
      notes: ['A note.'],
      log: '.unproven/output.log',
    });
  });

  test('tells narrow steps apart by the request and their place among the narrow ones', async () => {
    const narrow = [mutating({ narrow: { parts: [] } }), mutating({ narrow: { parts: [] } })];
    const { begin } = await executed([stepOf(), ...narrow], { request: 'q' });
    expect(begin.mock.calls[0][1].steps.slice(1)).toEqual(narrow.map((step, at) => plannedStep(step, `q ${at}`)));
  });

  test.each([false, true])('logs commands and output, with a quiet watcher: %s', async (isQuiet) => {
    const command = { words: ['stryker', 'run'] };
    const meanwhile = (own, _cancel, step) => {
      own.onCommand(step, command);
      own.onLine('ok 1');
    };
    const { record, told, steps } = await executed([mutating({ folder: 'web', meanwhile })], {}, { isQuiet });
    expect(record.log.mock.calls).toEqual([['== Stryker, in web: mutation\n$ stryker run'], ['ok 1']]);
    const all = { commands: [[steps[0], command]], lines: ['ok 1'], progress: ['Testing mutants with Stryker in web'] };
    expect(told).toEqual(isQuiet ? { commands: [], lines: [], progress: [] } : all);
  });

  test('says where it was exported to', async () => {
    const { result, begin } = await executed([stepOf()], { out: '/elsewhere/out', notes: ['A note.'] });
    expect(begin.mock.calls[0][1].out).toBe('/elsewhere/out');
    expect(result.notes).toEqual(['A note.', expect.stringMatching(/^The reports and their stamp are in .*\/out\.$/)]);
  });
});

describe('the outcome', () => {
  test.each([
    [[], 'done'],
    [['done', 'done'], 'done'],
    [['done', 'not-run'], 'not-run'],
    [['not-run', 'failed', 'done'], 'failed'],
  ])('of steps that are %j is %s', async (outcomes, expected) => {
    const { result } = await executed(outcomes.map((outcome) => stepOf({ outcome })));
    expect(result.outcome).toBe(expected);
  });

  test('counts coverage that could not be measured', async () => {
    const { result, record } = await executed([stepOf({ whyUnmeasured: 'Install c8.' })]);
    expect(result).toMatchObject({ outcome: 'not-run', notes: [] });
    expect(record.endStep.mock.calls[0][1]).toHaveLength(2);
  });

  test('of a proof only mentions it', async () => {
    const { result, record } = await executed([stepOf({ whyUnmeasured: 'Install c8.' })], { isProof: true });
    expect(result).toMatchObject({ outcome: 'done', notes: ['With coverage this would be quicker. Install c8.'] });
    expect(record.endStep.mock.calls[0][1]).toMatchObject([{ outcome: 'done' }]);
  });

  test('of a cancelled run has the steps that had ended', async () => {
    const steps = [stepOf({ tool: 'a' }), mutating({ tool: 'b', meanwhile: cancelling }), stepOf({ tool: 'c' })];
    const { result, ran, record, events } = await executed(steps, { notes: ['A note.'] });
    expect(result).toMatchObject({ outcome: 'cancelled', notes: ['The run was cancelled.'] });
    expect(ran).toEqual(['a']);
    expect(record.end.mock.calls).toEqual([['cancelled', []]]);
    expect(events).toEqual(['clear a', 'clear a', 'clear b', 'run b', 'clear b']);
  });

  test('is an error when a step throws, and the record is not complete', async () => {
    const { run, record } = staged([mutating({ meanwhile: () => Promise.reject(new Error('No space left.')) })]);
    await expect(run()).rejects.toThrow('No space left.');
    expect(record.end.mock.calls).toEqual([['cancelled', []]]);
  });
});

describe('mutants', () => {
  const failing = stepOf({ tool: 'a', outcome: 'failed' });

  test('are not tested in a proof once the tests have failed, though other tests still run', async () => {
    const steps = [failing, stepOf({ tool: 'b' }), mutating()];
    const { ran, record } = await executed(steps, { isProof: true });
    expect(ran).toEqual(['a', 'b']);
    expect(record.endStep).toHaveBeenLastCalledWith(plannedStep(steps[2], '').id, [], []);
  });

  test.each([
    ['in a run whose tests have failed', failing, false],
    ['in a proof whose tests have passed', stepOf({ tool: 'a' }), true],
    ['in a proof in which another mutation tool has failed', mutating({ tool: 'a', outcome: 'failed' }), true],
  ])('are tested %s', async (_, first, isProof) => {
    expect((await executed([first, mutating()], { isProof })).ran).toEqual(['a', 'Stryker']);
  });

  test('get a trial that reads the reports and knows how long the tests took', async () => {
    const steps = [
      stepOf({ takes: 30 }),
      stepOf({ kinds: ['coverage'], takes: 500 }),
      stepOf({ takes: 4 }),
      mutating(),
    ];
    const { use, project } = await executed(steps);
    expect(use.mock.calls.map((call) => call.slice(0, 2))).toEqual([
      [project, { withReports: true, suiteMilliseconds: 34 }],
    ]);
  });

  test('are tested by their step within that trial', async () => {
    const { use, run } = staged([
      mutating({ own: 'configured', commands: [{ words: ['mutate'] }], obstacle: 'Install it.' }),
    ]);
    use.mockImplementation((_project, _options, _watcher, action) => action({}));
    expect((await run()).steps).toMatchObject([{ outcome: 'not-run', message: 'Install it.' }]);
  });

  test('are all tested afresh when all are listed', async () => {
    const { use, isAfresh } = await executed([stepOf({ takes: 5 }), mutating({ listsOnly: true })]);
    expect([use.mock.calls[0][1].afreshSince, isAfresh()]).toEqual([1000, false]);
  });

  test('that a cancelled run left are still to be tested afresh', async () => {
    expect((await executed([mutating({ listsOnly: true, meanwhile: cancelling })])).isAfresh()).toBe(true);
  });

  test('of some lines neither resume nor end such a run', async () => {
    const steps = [mutating({ listsOnly: true, narrow: { parts: [] } })];
    const { use, isAfresh } = await executed(steps, {}, { files: { '.unproven/afresh': '7' } });
    expect([use.mock.calls[0][1].afreshSince, isAfresh()]).toEqual([undefined, true]);
  });
});

describe('tracing', () => {
  const go = { tracer: { of: 'go', arguments: [] } };
  const isTraced = ({ steps }) => existsSync(join(steps[0].into, traceName));

  test('follows the tests, and gets a fifth of the time that they took', async () => {
    const timers = vi.spyOn(globalThis, 'setTimeout');
    expect(isTraced(await executed([stepOf({ ...go, takes: 100_000 })]))).toBe(true);
    expect(timers).toHaveBeenCalledWith(expect.any(Function), 20_000);
  });

  test.each([
    ['tests that failed', stepOf({ ...go, outcome: 'failed' })],
    ['a step without a result', mutating({ ...go, outcome: null })],
    ['a step without a tracer', stepOf()],
    ['tests on the JVM, which are traced as they run', stepOf({ tracer: { of: 'jvm' } })],
  ])('does not follow %s', async (_, step) => {
    expect(isTraced(await executed([step]))).toBe(false);
  });
});

describe('a package whose tests an enclosing one may run', () => {
  const inner = (more = {}) => stepOf({ tool: 'inner', folder: 'web', mayBeCovered: true, ...more });
  const [node, python] = [{ observation: { of: ['node'] } }, { observation: { of: ['python'] } }];

  test('is recorded as done when they have run', async () => {
    const { ran, record } = await executed([stepOf({ reached: ['a.test.js', 'web/a.test.js'] }), inner()]);
    const pending = plannedStep(inner(), '');
    expect(ran).toEqual(['npm test']);
    expect(record.endStep).toHaveBeenLastCalledWith(
      pending.id,
      [{ ...pending, outcome: 'done', finishedAt: expect.stringMatching(/^\d{4}-.*Z$/) }],
      [],
    );
  });

  test.each([
    ['web/a.test.js', node, false],
    ['web/test_a.py', python, false],
    ['web/test_a.py', node, true],
    ['web/a.test.js', python, true],
    ['api/a.test.js', node, true],
    ['web/deep/a.test.js', node, true],
    ['web/a.test.js', { mayBeCovered: undefined }, true],
  ])('after %s, with %j, runs by itself: %s', async (path, more, runs) => {
    const others = ['web/deep', 'web/other'].map((folder) => stepOf({ folder }));
    const { ran } = await executed([stepOf({ reached: [path] }), inner(more), ...others]);
    expect(ran.includes('inner')).toBe(runs);
  });

  test('runs when nothing is known to have run, even at the root', async () => {
    expect((await executed([inner({ folder: '' })])).ran).toEqual(['inner']);
  });
});

describe('what is left out', () => {
  test('does not include a package whose tests ran after all', async () => {
    const leftOut = ['web', 'api'].map((folder) => ({ folder, reason: 'it has no script', isHarmless: false }));
    const { result, record } = await executed([stepOf({ reached: ['a.test.js', 'web/a.test.js'] })], { leftOut });
    expect(result.leftOut).toEqual([leftOut[1]]);
    expect(record.end.mock.calls).toEqual([['complete', [leftOut[1]]]]);
  });

  test('includes a member whose tests did not run', async () => {
    const { result } = await executed([stepOf({ members: ['web', 'api'], reached: ['web/a.test.js'] })]);
    expect(result.leftOut).toEqual([
      { folder: 'api', reason: 'it has tests, but `npm test` ran none of them', isHarmless: false },
    ]);
  });

  test.each([
    ['failed', { members: ['api'], reached: ['web'], outcome: 'failed' }],
    ['does not show what it ran', { members: ['api'] }],
    ['has none', { reached: ['web'] }],
  ])('includes no member of a step that %s', async (_, more) => {
    expect((await executed([stepOf(more)])).result.leftOut).toEqual([]);
  });
});

describe('a planned step', () => {
  const idOf = (more, part = '') => plannedStep(stepOf(more), part).id;
  const observation = { of: ['node'] };

  test('is pending, and has no reports', () => {
    expect(plannedStep(stepOf({ folder: 'web' }), '')).toEqual({
      id: expect.stringMatching(/^[\da-f]{16}$/),
      name: 'npm test',
      folder: 'web',
      kinds: ['tests'],
      given: false,
      outcome: 'pending',
      failure: null,
      finishedAt: null,
      subset: false,
      reports: [],
    });
  });

  test('says whether it was given, and whether it is narrow', () => {
    const commands = [{ words: ['make'] }];
    expect(plannedStep(stepOf({ own: 'given', commands, narrow: {} }), '')).toMatchObject({
      given: true,
      subset: true,
    });
    expect(plannedStep(stepOf({ own: 'configured', commands }), '').given).toBe(false);
  });

  test('keeps its id when the runner, the arguments or coverage change', () => {
    const other = { tool: 'pnpm test', kinds: ['tests', 'coverage'], commands: [{ words: ['pnpm'] }] };
    expect(idOf({ observation, ...other })).toBe(idOf({ observation }));
  });

  test('has an id for each folder, part, observer, tool and own command', () => {
    const ids = [
      idOf({}),
      idOf({}, 'q 0'),
      idOf({ folder: 'web' }),
      idOf({ tool: 'go test' }),
      idOf({ observation }),
      idOf({ observation: { of: ['python'] } }),
      idOf({ observation, kinds: ['mutation'], tool: 'Stryker' }),
      idOf({ own: 'given', commands: [{ words: ['just'] }] }),
      idOf({ own: 'given', commands: [{ words: ['make'] }] }),
    ];
    expect(new Set(ids).size).toBe(ids.length);
  });
});
