// What a plain `check`, and so the editor, says after `prove` has stored its results.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commitAll, git, judged, unproven } from '../../support/cli';
import { openLive } from '../../support/live';
import { lcov } from '../../support/made-reports';
import { scratch, setAge, write } from '../../support/scratch';
import { proved } from '../../support/story';
import { node } from './tellers';

const big = (parameter: string) => node.source([['big', parameter, `${parameter} > 9`]]);
const [strong, weak] = [node.tests({ big: [[9], [10]] }), node.tests({ big: [[1], [10]] })];

function project(files: Record<string, string>) {
  const folder = scratch({ ...node.files, ...big('n'), ...files });
  commitAll(folder, 10);
  return folder;
}

test('a survivor that was proved old stays old, until its whole file is tested', async () => {
  const folder = project(weak);
  write(folder, big('count'));
  expect(await proved(folder)).toMatchObject({ status: 0, old: [expect.stringContaining('count >= 9')] });
  const after = await judged(folder);
  expect([after.status, after.of('survivor').map(({ old }) => old)]).toEqual([0, [true]]);
  const { live } = await openLive(folder);
  expect((await live.view('src/shop.js')).findings.map(({ old }) => old)).toEqual([true]);
  git(folder, ['checkout', '.']);
  expect((await judged(folder)).status).toBe(0);
  expect([(await proved(folder, 'src')).status, (await judged(folder)).status]).toEqual([1, 1]);
});

test('so does one whose code has moved to a new file', async () => {
  const folder = project(weak);
  write(folder, { 'src/big.js': big('n')['src/shop.js'], 'src/shop.js': "export * from './big.js';\n" });
  expect([(await proved(folder)).old.length, (await judged(folder)).status]).toEqual([1, 0]);
});

test.for([
  ['edited', weak],
  ['deleted', null],
])('a kill is back with its test, which was %s, and without another run', async ([, tests]) => {
  const folder = project({ ...strong, 'test/other.test.js': weak['test/shop.test.js'] });
  if (tests === null) rmSync(join(folder, 'test/shop.test.js'));
  else write(folder, tests);
  expect((await proved(folder)).status).toBe(1);
  write(folder, { 'test/new.test.js': weak['test/shop.test.js'] });
  expect((await judged(folder, '--changed', 'HEAD')).of('survivor')).toHaveLength(1);
  git(folder, ['checkout', '.']);
  expect([(await judged(folder)).status, (await judged(folder, '--changed', 'HEAD')).status]).toEqual([0, 0]);
});

test("a command that writes no report is not credited with an earlier run's tests", async () => {
  const folder = project({ ...strong, '.gitignore': 'junit.xml\n' });
  write(folder, { 'junit.xml': '<testsuite><testcase name="big" file="test/shop.test.js"/></testsuite>' });
  setAge(join(folder, 'junit.xml'), 5);
  write(folder, { 'unproven.toml': '[run]\ntests = ["node", "--version"]\n' });
  const { status, stdout } = await unproven(folder, 'prove');
  expect([status, stdout]).toEqual([2, expect.stringMatching(/^0 mutants tested/m)]);
});

test.for([
  ['its package', 'src/old.js', { 'src/shop.js': [1, 1] }, false],
  ['its package, in a report on other code', 'src/old.js', {}, true],
  ['another package', 'web/old.js', { 'src/shop.js': [1, 1] }, true],
  ['another language', 'src/old.py', { 'src/shop.js': [1, 1] }, true],
])(
  'a run replaces only its own part of an earlier report: a file that no test loads, in %s',
  async ([, file, more, counts]) => {
    const folder = project({ ...strong, 'web/package.json': '{}', '.gitignore': 'coverage\n', [file]: 'old()\n' });
    write(folder, { 'coverage/lcov.info': lcov({ [file]: [0], ...more }) });
    setAge(join(folder, 'coverage/lcov.info'), 5);
    write(folder, { 'rates.csv': '5\n' });
    await unproven(folder, 'run');
    const after = await judged(folder);
    expect([after.status, after.of('uncovered').map((one) => one.file)]).toEqual([0, counts ? [file] : []]);
  },
);
