import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { runFindings, withRunNews } from '../../../server/src/analysis/gate/run-findings';
import { RunOrder } from '../../../server/src/analysis/placement/run-order';
import { stableHash } from '../../../server/src/base/hash';
import { judged } from '../../support/cli';
import { junit } from '../../support/made-reports';
import { scratch, setAge } from '../../support/scratch';

const hour = 3_600_000;

/** A test report from each test's outcome. `more` sets fields of the report or of its facts. */
function report(path: string, outcomes = {}, { hoursOld = 0, futureDated = false, stamp, ...more } = {}) {
  const tests = Object.entries(outcomes).map(([name, outcome]) => ({ name, outcome }));
  return {
    report: { path, writtenAt: -hoursOld * hour, futureDated, stamp },
    facts: { tests, failures: [], partial: null, onlyMarkers: false, ...more },
  };
}

/** The reports come newest first. */
function findingsOf(reports, { isSet = false } = {}) {
  const standing = reports.map((placed) => ({ results: { report: placed.report, placed }, tests: placed.facts.tests }));
  return runFindings(reports, standing, new RunOrder(hour, isSet));
}

const messages = (...reports) => findingsOf(reports).map(({ message }) => message);
const [passing, skipping] = [{ adds: 'passed' }, { adds: 'skipped' }];

describe('failures', () => {
  it('fail the gate, with no place', async () => {
    const folder = scratch({ 'a.test.ts': '', 'junit.xml': junit('a.test.ts', { adds: 'failed', pays: 'passed' }) });
    expect(await judged(folder)).toMatchObject({
      status: 1,
      findings: [{ kind: 'run', file: null, fails: true, message: 'junit.xml: 1 test failed: adds.' }],
    });
  });

  it('are counted, and the first few named', () => {
    const outcomes = { ' a ': 'failed', b: 'passed', c: 'failed', d: 'skipped', e: 'failed', f: 'failed' };
    expect(messages(report('a.xml', outcomes))).toEqual(['a.xml: 4 tests failed: a, c, e and 1 more.']);
  });

  it('of the build and of tests are each a finding, with an id that lasts', () => {
    const id = stableHash('run', 'a.xml');
    expect(findingsOf([report('a.xml', { adds: 'failed' }, { failures: ['The build failed.'] })])).toMatchObject([
      { id, report: 'a.xml', message: 'a.xml: The build failed.' },
      { id: stableHash(id, '1'), report: 'a.xml', message: 'a.xml: 1 test failed: adds.' },
    ]);
  });
});

describe('a step that failed', () => {
  const failure = (id: string, ...reports: string[]) => ({ id, message: `${id} failed.`, reports });
  const told = (reports, ...failures) =>
    withRunNews({ elsewhere: findingsOf(reports), warnings: [] }, { failures, warnings: [] }).elsewhere.map(
      ({ message }) => message,
    );

  it('is one finding, however many reports it wrote', () => {
    const reports = [report('a.xml', passing), report('b.xml', passing)];
    expect(told(reports, failure('make', 'a.xml', 'b.xml'), failure('tox'))).toEqual(['make failed.', 'tox failed.']);
  });

  it('has an id that lasts and names its first report, and the warnings of the runs are added', () => {
    const news = { failures: [failure('make', 'a.xml', 'b.xml'), failure('tox')], warnings: ['Not run.'] };
    const floor = { kind: 'floor', report: 'a.xml' };
    expect(withRunNews({ elsewhere: [floor], warnings: ['Old.'] }, news)).toMatchObject({
      elsewhere: [
        floor,
        { id: stableHash('run', 'step', 'make'), report: 'a.xml' },
        { id: stableHash('run', 'step', 'tox'), report: null },
      ],
      warnings: ['Old.', 'Not run.'],
      runs: news,
    });
  });

  it('names the news of its reports, whose paths differ each time, and says it once', () => {
    const [failing, stamp] = [{ pays: 'failed' }, { local: { run: 'a' }, label: 'make', step: 's' }];
    const own = ['a.xml', 'b.xml'].map((path) => report(path, failing, { stamp }));
    const exported = report('c.xml', failing, { stamp: { ...stamp, local: null } });
    expect(findingsOf([...own, exported])).toMatchObject([
      { id: stableHash('run', 's'), message: 'make: 1 test failed: pays.', report: 'a.xml' },
      { id: stableHash('run', 'c.xml'), message: 'c.xml: 1 test failed: pays.' },
    ]);
  });

  it('is left out when one of its own reports tells why', () => {
    const reports = [report('a.xml', passing), report('b.xml', { pays: 'failed' })];
    expect(told(reports, failure('make', 'a.xml', 'b.xml'), failure('tox', 'a.xml'))).toEqual([
      'b.xml: 1 test failed: pays.',
      'tox failed.',
    ]);
  });
});

describe('"no test ran"', () => {
  const empty = 'a.xml: No test ran: the report holds no test at all.';
  const old = { hoursOld: 24 };
  const future = { futureDated: true };

  it.each([
    ['an empty report', [report('a.xml')], empty],
    [
      'empty shards, once, on the first by name',
      [report('b.xml'), report('a.xml'), report('c.xml')],
      'a.xml: No test ran: the reports hold no test at all.',
    ],
    ['skips alone', [report('a.xml'), report('b.xml', skipping)], 'a.xml: No test ran: every one was skipped.'],
    ['an empty run after a good one', [report('a.xml'), report('b.xml', passing, old)], empty],
    [
      'an empty run beside newer markers',
      [report('m', skipping, { onlyMarkers: true }), report('a.xml', {}, old)],
      empty,
    ],
    ['an empty report dated in the future', [report('a.xml', {}, future)], empty],
    ['such a report after a good run', [report('a.xml', {}, future), report('b.xml', passing, old)], empty],
    [
      'an empty run before a good report from the future',
      [report('b.xml', passing, future), report('a.xml', {}, old)],
      empty,
    ],
  ])('is said of %s', (_, reports, message) => {
    expect(messages(...reports)).toEqual([message]);
  });

  it.each([
    ['no report', []],
    ['one test among skips', [report('a.xml', { ...skipping, pays: 'passed' })]],
    ['an empty shard', [report('a.xml'), report('b.xml', passing, { hoursOld: 1 })]],
    ['an empty shard from the future', [report('a.xml', {}, future), report('b.xml', passing)]],
    ['an empty shard beside one from the future', [report('b.xml', passing, future), report('a.xml')]],
    ['an empty run before a good one', [report('b.xml', passing), report('a.xml', {}, old)]],
    ['markers, which never name the tests that ran', [report('m', skipping, { onlyMarkers: true })]],
    ['a report that is cut short', [report('a.xml', {}, { partial: 'It ends at line 3.' })]],
  ])('is not said of %s', (_, reports) => {
    expect(messages(...reports)).toEqual([]);
  });

  it('yields to the failure that caused it', () => {
    expect(messages(report('a.xml', {}, { failures: ['The build failed.'] }))).toEqual(['a.xml: The build failed.']);
  });

  it('takes reports that were named together for one run, whatever their times', () => {
    expect(findingsOf([report('a.xml'), report('b.xml', passing, old)], { isSet: true })).toEqual([]);
  });

  it("is not hidden by yesterday's run when an archive dates the report in the future", async () => {
    const folder = scratch({
      'a.test.ts': "it('adds', () => check());\n",
      'junit-old.xml': junit('a.test.ts', { adds: 'passed' }),
      'junit.xml': '<testsuites/>',
    });
    setAge(join(folder, 'junit-old.xml'), 24 * 60);
    setAge(join(folder, 'junit.xml'), -300);
    expect(await judged(folder)).toMatchObject({
      status: 1,
      findings: [{ message: 'junit.xml: No test ran: the report holds no test at all.' }],
    });
  });
});
