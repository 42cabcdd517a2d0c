import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { RetestQueue } from '../../../server/src/service/retest-queue';
import { commitAll, edit, judged, read, unproven } from '../../support/cli';
import { openLive } from '../../support/live';
import { stryker } from '../../support/made-reports';
import { scratch, write } from '../../support/scratch';

const source = 'export const a = (x) => x > 1;\nexport const b = (x) => x > 2;\nexport const c = (x) => x > 3;\n';
const report = (statuses: string[], text = source) => {
  const mutants = statuses.map((status, at): [string, string, string] => [`x > ${at + 1}`, `x >= ${at + 1}`, status]);
  return stryker({ 'src/a.js': [text, ...mutants] });
};

/** A stand-in for Stryker, made by hand. It logs the lines that it is given, waits while `hold` exists, and answers with `next.txt`. */
const standIn = `const fs = require('node:fs');
import(require('node:url').pathToFileURL(process.argv[3])).then(async ({ default: config }) => {
  fs.appendFileSync('runs.txt', config.mutate.map((range) => range.split(':')[1]).join() + '\\n');
  while (fs.existsSync('hold')) await new Promise((resolve) => setTimeout(resolve, 10));
  if (fs.existsSync('next.txt')) fs.copyFileSync('next.txt', config.jsonReporter.fileName);
  else console.log('ERROR DryRunExecutor One or more tests failed in the initial test run:\\n\\tfees > adds\\n\\t\\texpected 1 to be 2');
});`;

function project(before: string[], after: string[] | null) {
  const folder = scratch({
    'src/a.js': source,
    'src/untested.js': source,
    'test/a.test.js': '',
    'reports/mutation.json': report(before),
    'node_modules/@stryker-mutator/core/bin/stryker.js': standIn,
    ...(after && { 'next.txt': report(after) }),
  });
  const runs = () => (existsSync(join(folder, 'runs.txt')) ? read(folder, 'runs.txt').trim().split('\n') : []);
  const open = async () => (await judged(folder)).of('survivor');
  return { folder, runs, open, lines: async () => (await open()).map(({ line }) => line) };
}

const survivors = ['Survived', 'Survived', 'Survived'];

describe('unproven retest', () => {
  it.each([
    [['Killed', 'Timeout', 'Killed'], 0, []],
    [['Killed', 'Survived', 'Killed'], 1, [2]],
    [['Killed', 'Survived', 'CompileError'], 2, [2, 3]],
  ])('tests a path in one run: %j exits with %i', async (after, status, left) => {
    const { folder, runs, lines } = project(survivors, after);
    expect(await unproven(folder, 'retest', 'src')).toMatchObject({
      status,
      stdout: expect.stringContaining('src/a.js:3'),
    });
    expect([runs(), await lines()]).toEqual([['1,2,3'], left]);
  });

  it('keeps the verdicts that were not asked for, the bad ones too', async () => {
    const { folder, open, lines } = project(['Survived', 'Survived', 'Killed'], ['Killed', 'Killed', 'Survived']);
    const [{ id }] = await open();
    const { status, stdout } = await unproven(folder, 'retest', id, '--format', 'json');
    expect({ status, ...JSON.parse(stdout) }).toMatchObject({
      status: 0,
      version: 1,
      mutants: [{ id, outcome: 'killed', file: 'src/a.js', line: 1 }],
      others: [
        { line: 2, outcome: 'killed' },
        { line: 3, outcome: 'survived' },
      ],
    });
    expect(await lines()).toEqual([3]);

    edit(folder, 'test/a.test.js', () => 'edited();');
    expect(await lines()).toEqual([1, 2, 3]);
    write(folder, { 'reports/mutation.json': report(['Killed', 'Killed', 'Killed']) });
    expect(await lines()).toEqual([]);
  });

  it('keeps to the changed lines', async () => {
    const { folder, runs } = project(survivors, ['Survived', 'Killed', 'Survived']);
    edit(folder, 'src/a.js', (text) => text.replace('> 2', '> 9'));
    commitAll(folder, 60);
    expect((await unproven(folder, 'retest', '--changed', 'nowhere')).status).toBe(2);
    write(folder, { 'src/a.js': source });
    expect([(await unproven(folder, 'retest', '--changed', 'main')).status, runs()]).toEqual([0, ['2']]);
  });

  it('succeeds on a file without survivors, but not on one that was never mutated', async () => {
    const { folder, runs } = project(['Killed'], null);
    expect(await unproven(folder, 'retest', 'src/a.js')).toMatchObject({
      status: 0,
      stdout: 'There is no open mutant to re-test.\n',
    });
    for (const path of ['src/untested.js', 'src/missing.js'])
      expect((await unproven(folder, 'retest', path)).status).toBe(2);
    expect(runs()).toEqual([]);
  });

  it('names a test that fails without any mutant', async () => {
    const { folder } = project(survivors, null);
    expect(await unproven(folder, 'retest')).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(
        /3 without a verdict\. The test fees > adds fails [^]*To run it yourself:\n {2}npx --no stryker/,
      ),
    });
  });
});

describe('requests in an open folder', () => {
  async function firstRequestRunning() {
    const { folder, runs } = project(survivors, ['Killed', 'Survived', 'Survived']);
    write(folder, { hold: '' });
    const { live } = await openLive(folder);
    const findings = (await live.settled()).findings.filter(({ kind }) => kind === 'survivor');
    const queue = new RetestQueue(live);
    const ask = (...lines: number[]) => {
      const cancellation = new AbortController();
      const asked = lines.map((line) => findings[line - 1]);
      const report = queue.retest(asked, { signal: cancellation.signal, onProgress() {} });
      return { cancellation, outcomes: report.then(({ mutants }) => mutants.map(({ outcome }) => outcome)) };
    };
    const first = ask(1);
    await expect.poll(runs, { timeout: 20_000 }).toEqual(['1']);
    return { folder, runs, ask, first, release: () => rmSync(join(folder, 'hold')) };
  }

  it('share the run that is going, and one more for all that it lacks', async () => {
    const { runs, ask, first, release } = await firstRequestRunning();
    const later = [ask(1), ask(1, 2), ask(3)];
    first.cancellation.abort();
    release();
    expect(await Promise.all(later.map(({ outcomes }) => outcomes))).toEqual([
      ['killed'],
      ['killed', 'survived'],
      ['survived'],
    ]);
    expect(runs()).toEqual(['1', '2,3']);
  });

  it('do not share a run that began before a test was saved', async () => {
    const { folder, runs, ask, release } = await firstRequestRunning();
    write(folder, { 'test/a.test.js': 'edited();' });
    const second = ask(1);
    release();
    expect([await second.outcomes, runs()]).toEqual([['killed'], ['1', '1']]);
  });

  it('stop the tool when the last of them is cancelled', async () => {
    const { ask, first } = await firstRequestRunning();
    const second = ask(1);
    for (const { cancellation } of [first, second]) cancellation.abort();
    expect(await second.outcomes).toEqual(['not-run']);
  });
});
