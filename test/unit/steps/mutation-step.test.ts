import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { StandingResults } from '../../../server/src/results/standing-results';
import { runMutationStep } from '../../../server/src/runs/mutation/mutation-step';
import { junit, stryker } from '../../support/made-reports';
import { write } from '../../support/scratch';
import { versionOf } from '../results/support';
import { ran } from '../settling/support';
import { trialWithTool } from './copy-support';
import { stepOf, watching } from './support';

const code = 'function f(a) {\n  g(a > 1);\n  g(a > 2);\n}\nfunction g(b) {\n  return b > 3;\n}\n';
const reportOf = (...mutants) => stryker({ 'src/a.js': [code, ...mutants] });
const killed = reportOf(['a > 1', 'caught', 'Killed']);
/** The tests notice a replacement that has the word `caught`. */
const catching = (read) => ran(read('src/a.js').includes('caught') ? 'failed' : 'passed');
const lines = (...numbers) => numbers.map((line) => ({ first: line, last: line }));
const changed = (some, more = {}) => ({
  narrow: { parts: [{ file: 'src/a.js', lines: some }], changedSince: 'base', ...more },
});
const rangeOf = (text: string) => ({ start: code.indexOf(text), end: code.indexOf(text) + text.length });

/** A project whose results are kept in memory. The tool runs in the copy, and leaves the `reports`. */
async function staged(more = {}, { reports = { 'mutation.json': killed }, ...given } = {}) {
  const settings = { tests: catching, base: { 'src/a.js': null }, ...given };
  const { trial, root, execute } = await trialWithTool({ 'src/a.js': code }, settings);
  const { project, suite } = trial;
  const [version, { byFile }] = [await trial.versionOf('src/a.js'), project.results];
  const standing = () => new StandingResults(version, byFile.get('src/a.js') ?? [], suite).listed;
  const file = () => {
    const allMutants = standing().map(({ batch: { tool }, result, site, verdict }) => {
      const { status, atBase } = verdict;
      return { ...result, ...site, id: String(site.replacement), file: 'src/a.js', tool, status, atBase, verdict };
    });
    const open = allMutants.filter(({ status }) => status === 'survived');
    return { allMutants, findings: open.map((mutant) => ({ state: 'open', mutant })) };
  };
  Object.assign(project, { refreshResults: () => undefined, analysis: () => ({ file, kept: null }) });
  project.results.add = (batches) => {
    for (const one of batches) byFile.set(one.version.file, [one, ...(byFile.get(one.version.file) ?? [])]);
  };
  Object.assign(trial.policy, { artifacts: [], ignores: (path) => path.startsWith('ignored/') });
  project.files.known = () => [];
  const inCopy = { texts: {}, without: 'out', keep: () => reports };
  const into = root.absolute('.unproven/run/step');
  const step = stepOf({ tool: 'Stryker', kinds: ['mutation'], into, inCopy, ...more });

  /** Stores an earlier listing. Each mutant is its original text, its replacement and its status. */
  const listed = (mutants, { ranges = null, settings = suite.settingsOf('src/a.js'), ...batch } = {}) => {
    const results = mutants.map(([original, replacement, status]) => ({
      range: rangeOf(original),
      replacement,
      mutator: 'EqualityOperator',
      status,
      basis: status === 'pending' ? null : suite.basisOfKill('src/a.js', [], null),
    }));
    const listing = { ranges, settings, replaces: [] };
    project.results.add([{ version, at: 1, tool: 'stryker', toolFolder: '', listing, results, ...batch }]);
  };
  const run = async () => {
    const planned = { id: 'id', kinds: step.kinds, outcome: 'pending', reports: [] };
    const done = await runMutationStep(trial, step, planned, { root, policy: trial.policy }, watching().watcher);
    const statuses = Object.fromEntries(file().allMutants.map(({ id, status }) => [id, status]));
    return { ...done, result: done.results[0], statuses, toolRan: execute.mock.calls.length > 0, trial, step, file };
  };
  return { trial, listed, run };
}
const stepRun = async (...given) => (await staged(...given)).run();

describe('a tool that tests its mutants', () => {
  test('has its kills stored, and its survivors confirmed by trials', async () => {
    const report = reportOf(['a > 1', 'one', 'Killed'], ['a > 2', 'caught', 'Survived'], ['b > 3', 'two', 'Survived']);
    const { result, statuses } = await stepRun({}, { reports: { 'mutation.json': report } });
    expect(statuses).toEqual({ one: 'killed', caught: 'killed', two: 'survived' });
    expect(result).toMatchObject({ outcome: 'done', remarks: ['Trials contradicted Stryker on 1 mutant.'] });
  });

  test('runs in the project unless the step asks for the copy', async () => {
    const { toolRan, statuses } = await stepRun({ inCopy: undefined, inputs: { 'mutation.json': killed } });
    expect([toolRan, statuses]).toEqual([false, { caught: 'killed' }]);
  });

  test('is first told how the tests start', async () => {
    const { step } = await stepRun({ startsFile: 'starts' });
    expect(readFileSync(`${step.into}/starts`, 'utf8')).toBe('[]');
  });

  test('has only its mutation reports listed, each under its path from the root', async () => {
    const reports = { 'junit.xml': junit('a.test.js', { works: 'passed' }), 'mutation.json': killed };
    const { trial } = await stepRun({}, { reports });
    expect(trial.project.results.byFile.get('src/a.js')).toMatchObject([
      { listing: { report: '.unproven/run/step/mutation.json' } },
    ]);
  });

  test.each([
    ['site', { caught: 'killed' }],
    ['ignored', {}],
  ])('with a report in %s/ gives %j', async (folder, expected) => {
    const meanwhile = (root) => write(root.path, { [`${folder}/mutation.json`]: killed });
    expect((await stepRun({ fixedReportFolders: [folder] }, { reports: {}, meanwhile })).statuses).toEqual(expected);
  });

  test('on changed lines has its survivors tried at the merge base', async () => {
    const { file } = await stepRun(changed(null), {
      reports: { 'mutation.json': reportOf(['a > 1', 'one', 'Survived']) },
    });
    expect(file().allMutants).toMatchObject([{ atBase: { commit: 'base', outcome: 'absent' } }]);
  });
});

describe("the user's own command", () => {
  test('has its results stored as they are, even when it is named like a tool', async () => {
    const reports = { 'mutation.json': reportOf(['a > 1', 'caught', 'Survived']) };
    const { result, statuses, trial } = await stepRun({ own: 'given', startsFile: 'starts' }, { reports });
    expect([statuses, trial.runs, result.results]).toEqual([{ caught: 'survived' }, [], undefined]);
  });
});

describe('a tool that only lists', () => {
  const report = reportOf(['a > 1', 'caught', 'Pending'], ['a > 2', 'one', 'NoCoverage'], ['b > 3', 'two', 'Pending']);
  const reports = { 'mutation.json': report };

  test('has its mutants tested by trials, which take its word for the lines that no test reaches', async () => {
    const { statuses } = await stepRun({ listsOnly: true }, { reports });
    expect(statuses).toEqual({ caught: 'killed', one: 'uncovered', two: 'survived' });
  });

  test('lists the mutants of all shards, and each shard tests its own', async () => {
    const tested = [];
    for (const index of [1, 2]) {
      const { statuses } = await stepRun({ listsOnly: true, shard: { index, of: 2 } }, { reports });
      tested.push(...Object.keys(statuses).filter((id) => statuses[id] !== 'pending'));
    }
    expect(tested.sort()).toEqual(['caught', 'one', 'two']);
  });

  test('is the only kind whose uncovered lines are taken for unreached', async () => {
    const shared = reportOf(['a > 1', 'one', 'NoCoverage'], ['a > 1', 'two', 'Survived']);
    const { statuses } = await stepRun({}, { reports: { 'mutation.json': shared } });
    expect(statuses.two).toBe('survived');
  });
});

describe('our own mutants', () => {
  const own = { tool: 'Unproven', listsOnly: true };

  test('are listed and tested without any tool', async () => {
    const { toolRan, statuses, results, stamped, building, reached, step } = await stepRun({
      ...own,
      ...changed(lines(6)),
    });
    expect([toolRan, [...new Set(Object.values(statuses))], building, reached]).toEqual([false, ['survived'], [], []]);
    expect(results).toMatchObject([{ step, outcome: 'done', results: { reused: 0, due: 0 } }]);
    expect(stamped).toMatchObject([{ id: 'id', outcome: 'done' }]);
  });

  test.each([
    ['all tested again in a whole run', { sources: ['src/a.js'] }, true],
    ['not tested again in a narrow run', changed(null, { changedSince: null }), false],
  ])('are %s', async (_, more, again) => {
    const { run } = await staged(
      { ...own, ...more },
      { tests: (read) => ran(read('src/a.js') === code ? 'passed' : 'failed') },
    );
    const { tested } = (await run()).result.results;
    expect(tested).toBeGreaterThan(0);
    expect((await run()).result.results.tested).toBe(again ? tested : 0);
  });
});

describe('a tool that fails', () => {
  const cause = /^The tests pass by themselves, but Stryker failed\. The likely cause: [^\n]+/;
  const failing = { exitStatus: 1, prints: ['Listed.', 'Crashed.'] };
  const listing = { failedAfterListing: /^Crashed/ };
  const cut = { 'mutation.json': killed.slice(0, -30) };

  test('while the tests pass without it gets a likely cause in place of the first line', async () => {
    const { result, statuses } = await stepRun({}, failing);
    expect([result.outcome, statuses]).toEqual(['not-run', {}]);
    expect(result.message.replace(cause, 'CAUSE')).toBe('CAUSE\nIts last lines were:\n  Listed.\n  Crashed.');
  });

  test.each([
    ['when the tests fail without it too', {}, { ...failing, tests: () => ran('failed') }, /^It ended with status 1/],
    ["when it is the user's command", { own: 'given' }, failing, /^It ended with status 1/],
    ['when it did not start', { obstacle: 'Install it.' }, failing, /^Install it\.$/],
    ['when it ended with status 0', {}, { reports: {} }, /^It ended with status 0/],
  ])('keeps its own message, and stores nothing, %s', async (_, more, given, message) => {
    const { result, statuses } = await stepRun(more, given);
    expect([result.message, statuses]).toEqual([expect.stringMatching(message), {}]);
  });

  test('is not a tool whose status is harmless', async () => {
    const { result } = await stepRun({ isHarmless: () => true }, failing);
    expect(result).toMatchObject({ outcome: 'done', remarks: [] });
  });

  test('after listing has its mutants tested by trials, whatever it said of them', async () => {
    const reports = { 'mutation.json': reportOf(['a > 1', 'caught', 'Survived'], ['a > 2', 'one', 'Killed']) };
    const { result, statuses } = await stepRun(listing, { ...failing, reports });
    expect([result.outcome, statuses]).toEqual(['done', { caught: 'killed', one: 'survived' }]);
    expect(result.remarks.map((one) => one.replace(/cause: .*\. So/, '... So'))).toEqual([
      'The tests pass by themselves, but Stryker failed. The likely ... So trials tested its mutants.',
    ]);
  });

  test.each([
    ['says that it has listed, but left no mutation report', listing, {}],
    ['left an unreadable report with a harmless status', { ...listing, isHarmless: () => true }, cut],
    ['left a cut report after a whole one', listing, { 'mutation.json': killed, 'z.json': cut['mutation.json'] }],
    ['left a report, but does not say that it has listed', { failedAfterListing: /^Other/ }, undefined],
  ])('and %s is not run', async (_, more, reports) => {
    const { result, statuses } = await stepRun(more, { ...failing, reports });
    expect([result.outcome, result.message, statuses]).toEqual(['not-run', expect.stringMatching(cause), {}]);
  });
});

describe('changed lines that the tool has listed before', () => {
  const [second, third] = [rangeOf('g(a > 1);'), rangeOf('g(a > 2);')];
  const f = { start: 0, end: code.indexOf('}') + 1 };

  test('have the due mutants of their functions tested without the tool', async () => {
    const { listed, run } = await staged(changed(lines(2)));
    listed([
      ['a > 1', 'one', 'killed'],
      ['a > 2', 'caught', 'pending'],
      ['b > 3', 'two', 'pending'],
    ]);
    const { toolRan, statuses, result } = await run();
    expect([toolRan, statuses]).toEqual([false, { one: 'killed', caught: 'killed', two: 'pending' }]);
    expect(result.results).toEqual({ tested: 1, reused: 1, due: 0 });
  });

  test.each([
    ['the lines are in its ranges', changed(lines(2, 3)), { ranges: [second, third] }, false],
    ['one line is not', changed(lines(2, 3)), { ranges: [second] }, true],
    ['the whole file is wanted and was listed', changed(null), {}, false],
    ['the whole file is wanted, and a part was listed', changed(null), { ranges: [f] }, true],
    ['the run is not about a change', changed(lines(2), { changedSince: null }), {}, true],
    ['another tool listed them', changed(lines(2)), { tool: 'unproven' }, true],
    ['the settings were others', changed(lines(2)), { settings: 'others' }, true],
  ])('need the tool or not, when %s', async (_, more, batch, expected) => {
    const { listed, run } = await staged(more);
    listed([], batch);
    expect((await run()).toolRan).toBe(expected);
  });

  test.each([
    [lines(2), [second], true],
    [lines(2), [f], false],
    [null, null, false],
  ])('%j, of which %j is listed, need a tool that takes whole functions: %s', async (some, ranges, expected) => {
    const { listed, run } = await staged({ tool: 'mutmut', ...changed(some) });
    listed([], { tool: 'mutmut', ranges });
    expect((await run()).toolRan).toBe(expected);
  });

  test('need the tool when only a comment has changed since', async () => {
    const { listed, run } = await staged(changed(lines(2)));
    listed([], { version: await versionOf('src/a.js', `${code}// Stryker disable all\n`) });
    expect((await run()).toolRan).toBe(true);
  });

  test('need the tool when the file cannot be read', async () => {
    const { listed, run } = await staged(changed(null, { parts: [{ file: 'gone.js', lines: null }] }));
    listed([], { version: await versionOf('gone.js', code) });
    expect((await run()).toolRan).toBe(true);
  });

  test.each([
    ['pending', true],
    ['killed', false],
  ])('with a mutant that has no text and is %s need the tool: %s', async (status, expected) => {
    const { listed, run } = await staged(changed(lines(2)));
    listed([
      ['a > 1', 'one', 'killed'],
      ['a > 2', null, status],
    ]);
    expect((await run()).toolRan).toBe(expected);
  });
});
