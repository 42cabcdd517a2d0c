import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { runTools } from '../../../server/src/service/run';
import { commitAll, edit, judged, read, unproven } from '../../support/cli';
import { openLive } from '../../support/live';
import { stryker } from '../../support/made-reports';
import { write } from '../../support/scratch';
import { junit, lcov, project, source, writing } from './made-tool';

const nodeTest = {
  'package.json': '{"type": "module", "scripts": {"test": "node --test"}}',
  'src/fee.js': source,
  'test/fee.test.js': `import assert from 'node:assert';
import test from 'node:test';
import { fee } from '../src/fee.js';
test('is free', () => assert.equal(fee(60), 0));
`,
};

test('a project goes from no reports to marks, by the commands that doctor and --dry-run print', async () => {
  const folder = project(nodeTest);
  const dry = await unproven(folder, 'run', '--dry-run');
  const [, command] = dry.stdout.split('\n').map((line) => line.trim());
  expect([dry.status, readdirSync(folder).sort()]).toEqual([0, ['package.json', 'src', 'test']]);
  expect((await unproven(folder, 'doctor')).stdout).toContain(`    ${command}\n`);

  const run = await unproven(folder, 'run', '--verbose');
  expect([run.status, run.stderr]).toEqual([0, expect.stringContaining(`$ ${command}\n`)]);
  expect((await judged(folder, '--strict')).places('uncovered')).toEqual(['src/fee.js:3']);

  edit(folder, 'src/fee.js', (text) => text.replace('return 0', 'return 1'));
  expect(await unproven(folder, 'run', 'tests')).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('1 test failed: is free'),
  });
});

test.for([
  ['writes its report', writing({ 'lcov.info': lcov }), 0, 'Coverage is 50% (1/2 lines).'],
  ['fails after writing it', writing({ 'lcov.info': lcov }, 3), 1, 'ended with status 3'],
  ['hides a failed test', writing({ 'junit.xml': junit('<failure/>') }), 1, '1 test failed'],
  ['leaves only the old report', writing({}), 2, 'wrote no report'],
  ['writes a cut one', writing({ 'junit.xml': '<testsuite><testcase' }), 2, 'junit.xml cannot be used'],
  [
    'ends in a long stack trace',
    ['node', '-e', "console.log('No disk.' + '\\n    at f (a.js:1:2)'.repeat(20))"],
    2,
    'Its last lines were:\n    No disk.\n',
  ],
  ['does not exist', ['no-such-program-here'], 2, 'no-such-program-here is not on the PATH'],
] as const)('a command that %s', async ([, command, status, words]) => {
  const run = await unproven(project({ 'lcov.info': lcov }), 'run', '--', ...command);
  expect(run).toMatchObject({ status, stdout: expect.stringContaining(words) });
});

test('arguments reach the command as they are, with no shell', async () => {
  const folder = project();
  const words = ['--help', '$HOME', 'a b', '; touch x'];
  await unproven(
    folder,
    'run',
    '--',
    process.execPath,
    '-e',
    'require("fs").writeFileSync("seen", JSON.stringify(process.argv.slice(1)))',
    '--',
    ...words,
  );
  expect(JSON.parse(read(folder, 'seen'))).toEqual(words);
});

test("unproven.toml names a package's own command, which must write its kind of report", async () => {
  const command = JSON.stringify(writing({ 'junit.xml': junit() }));
  const folder = project({ 'pkg/unproven.toml': `[run]\ntests = ${command}\ncoverage = ${command}\n` });
  expect((await unproven(folder, 'run', 'tests')).stdout).toContain('1 test passed.');
  expect(await unproven(folder, 'run')).toMatchObject({
    status: 2,
    stdout: expect.stringContaining('no report of coverage'),
  });
});

test.for([
  [['mutate'], 'Did you mean mutation?'],
  [['--path', 'src/fee.js:9-2'], 'must count up'],
  [['--path', 'src/fee.js:90'], 'has no line 90'],
  [['--path', 'src/gone.js'], 'is no file or folder'],
  [['--changed', ''], '--changed needs a ref'],
  [['--changed', 'main'], 'need git'],
  [['tests', '--changed', 'main'], 'Only a mutation run'],
  [['--'], 'A command must follow'],
  [[], 'no package with tests'],
] as const)('run %j is refused', async ([args, words]) => {
  expect(await unproven(project(), 'run', ...args)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(words),
  });
});

test('mutants that a tool also writes to its incremental file are counted once', async () => {
  const report = stryker({ 'src/fee.js': [source, ['50', '51', 'Survived'], ['> 50', '< 50', 'Killed']] });
  const other = stryker({ 'src/fee.js': [source, ['return 5', 'return 6', 'Killed']] });
  const files = { 'reports/mutation/mutation.json': report, 'reports/stryker-incremental.json': report };
  const { stdout } = await unproven(project(), 'run', '--', ...writing({ ...files, 'reports/mutation-2.json': other }));
  expect(stdout).toContain('The tests miss 1 of 3 mutants.');
});

test('a change of comments, or a new test, has nothing to mutate, which is a success', async () => {
  const folder = project(nodeTest);
  commitAll(folder);
  edit(folder, 'src/fee.js', (text) => `// Fees.\n${text}`);
  edit(folder, 'test/fee.test.js', (text) => `${text}test('more', () => {});\n`);
  expect(await unproven(folder, 'run', 'mutation', '--changed', 'HEAD')).toMatchObject({
    status: 0,
    stdout: 'There is nothing to mutate in the changed lines.\n',
  });
  edit(folder, 'src/fee.js', (text) => text.replace('> 50', '> 40'));
  write(folder, { 'stryker.config.json': '{}' });
  expect((await unproven(folder, 'run', '--changed', 'HEAD', '--dry-run')).stdout).toContain(
    'stryker run OUT/stryker.config.mjs\n',
  );
});

test('cancelling ends the command and what it started, and its export cannot be judged', async () => {
  const folder = project();
  const code = `const { pid } = require('child_process').spawn(process.execPath, ['-e', 'setInterval(() => {}, 99)']); console.log(pid);`;
  const cancellation = new AbortController();
  let child = 0;
  const request = { command: [process.execPath, '-e', code], out: join(folder, 'out') };
  const result = await runTools((await openLive(folder)).live, request, {
    signal: cancellation.signal,
    onLine(line) {
      child = Number(line);
      cancellation.abort();
    },
  });
  expect(result).toMatchObject({ outcome: 'cancelled' });
  expect(await unproven(project(), 'check', '--artifact', request.out)).toMatchObject({
    status: 2,
    stdout: expect.stringContaining('The run was cancelled'),
  });
  await vi.waitFor(() => expect(() => process.kill(child, 0)).toThrow('ESRCH'), 5000);
});

test('nothing runs in a workspace that is not trusted', async () => {
  const folder = project();
  const { live } = await openLive(folder, { trusted: false });
  const result = await runTools(
    live,
    { command: writing({ 'lcov.info': lcov }) },
    { signal: new AbortController().signal },
  );
  expect([result, existsSync(join(folder, 'lcov.info'))]).toEqual([
    expect.objectContaining({ refused: expect.stringContaining('Restricted Mode') }),
    false,
  ]);
});
