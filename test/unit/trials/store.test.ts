import { appendFileSync, cpSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { SourceText } from '../../../server/src/base/source-text';
import { ResultStore } from '../../../server/src/workspace/results/result-store';
import { judged } from '../../support/cli';
import { fixtures, scratch, scratchFixture } from '../../support/scratch';

function batch(file: string, at: number, status = 'killed') {
  const units = [{ name: 'over', isFunction: true, start: 0, end: 5, digest: 'd' }];
  const tests = { id: `set ${at}`, digests: [`test ${at}`], sets: [] };
  const basis = { settings: 's', tests, killer: null };
  const site = { range: { start: 2, end: 3 }, replacement: '>=' };
  const result = {
    ...site,
    mutator: 'Boundary',
    status,
    basis,
    isConfirmed: false,
    name: null,
    description: null,
    coveredBy: [],
  };
  const version = { file, text: new SourceText('a > b'), units };
  return { version, at, tool: 'unproven', toolFolder: '', listing: null, results: [result] };
}

const logsOf = (folder: string) =>
  readdirSync(join(folder, '.unproven/results/1')).map((name) => join(folder, '.unproven/results/1', name));

function timesIn(folder: string) {
  const store = new ResultStore(folder);
  store.refresh();
  return Object.fromEntries([...store.byFile].map(([file, batches]) => [file, batches.map(({ at }) => at)]));
}

test('two writers lose nothing, and a reader takes in only what is new', () => {
  const folder = scratch();
  const [one, other, reader] = [1, 2, 3].map(() => new ResultStore(folder));
  one.add([batch('a.js', 1)]);
  other.add([batch('b.js', 2)]);
  reader.refresh();
  const before = reader.byFile.get('b.js');
  one.add([batch('a.js', 3)]);
  reader.refresh();
  expect(reader.byFile.get('b.js')).toBe(before);
  expect(timesIn(folder)).toEqual({ 'a.js': [3, 1], 'b.js': [2] });
});

test('a log that is cut off or altered anywhere gives some of its results, and never another', () => {
  const folder = scratch();
  new ResultStore(folder).add([batch('a.js', 1), batch('a.js', 2, 'survived')]);
  const [log] = logsOf(folder);
  const whole = readFileSync(log);
  const seen = new Set<string>();
  for (let at = 0; at < whole.length; at += 7) {
    for (const bytes of [whole.subarray(0, at), Buffer.from(whole).fill('7', at, at + 1)]) {
      writeFileSync(log, bytes);
      const store = new ResultStore(folder);
      store.refresh();
      seen.add((store.byFile.get('a.js') ?? []).map(({ at: time, results }) => `${time} ${results[0].status}`).join());
    }
  }
  seen.delete('2 survived,1 killed');
  expect([...seen].sort()).toEqual(['', '1 killed', '2 survived']);
});

test('a line that is being written is read once it is whole', () => {
  const folder = scratch();
  new ResultStore(folder).add([batch('a.js', 1)]);
  const [log] = logsOf(folder);
  const whole = readFileSync(log);
  const reader = new ResultStore(folder);
  writeFileSync(log, whole.subarray(0, -9));
  reader.refresh();
  appendFileSync(log, whole.subarray(-9));
  reader.refresh();
  expect(reader.byFile.get('a.js')).toHaveLength(1);
});

test('the logs of ended processes are merged, and keep the latest verdicts of each mutant', () => {
  const folder = scratch();
  for (let at = 1; at <= 30; at++) {
    new ResultStore(folder).add([batch('a.js', at), ...(at === 1 ? [batch('b.js', at)] : [])]);
    for (const log of logsOf(folder)) renameSync(log, log.replace(`-${process.pid}-`, '-0-'));
  }
  const times = timesIn(folder);
  expect([logsOf(folder).length < 10, times['a.js'].length < 12, times['a.js'][0], times['b.js']]).toEqual([
    true,
    true,
    30,
    [1],
  ]);
});

test('version 1 of the store opens', async () => {
  const folder = scratchFixture('stored-results');
  cpSync(join(fixtures, 'stored-results/reference/log'), join(folder, '.unproven/results/1/a-0-b'));
  const { places, mutation } = await judged(folder);
  expect([places('survivor'), mutation.detected, mutation.due]).toEqual([['fee.go:4'], 1, 0]);
});

test('version 1 of an exported run of trials opens', async () => {
  const folder = scratchFixture('stored-results');
  cpSync(join(fixtures, 'stored-results/reference/unproven-results.json'), join(folder, 'unproven-results.json'));
  const { places, mutation } = await judged(folder, '--artifact', 'unproven-results.json');
  expect([places('survivor'), mutation.detected]).toEqual([['fee.go:4'], 1]);
});
