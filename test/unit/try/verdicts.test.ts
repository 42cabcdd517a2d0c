import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { edit, unproven } from '../../support/cli';
import { scratch } from '../../support/scratch';
import { check, countingRuns, project, source, tryFault } from './project';

const answer = (status: number, words: string) => ({ status, stdout: expect.stringContaining(words) });

test('a command of the user gives its exit status, and the answer says so', async () => {
  const folder = project({ 'unproven.toml': '' });
  const command = ['--', 'node', join(folder, 'check.js')];
  expect(await tryFault(folder, 'total < 50', ...command)).toMatchObject(answer(0, "Only the command's exit status"));
  expect(await tryFault(folder, 'total > 51', ...command)).toMatchObject(answer(1, "Only the command's exit status"));
  expect(await tryFault(folder, 'total > 51')).toMatchObject(answer(2, 'found no tests for src/fee.js'));
  expect(await tryFault(folder, 'total > 51', '--', 'node', '-e', '')).toMatchObject(
    answer(2, 'cannot be shown to load'),
  );
  expect(await tryFault(folder, 'total > 51', '--', 'no-such-program')).toMatchObject(answer(2, 'not on the PATH'));
});

test.for([
  ['total', 'sum', 'occurs 2 times in src/fee.js, on line 1'],
  ['total >= 50', 'true', 'does not occur in src/fee.js'],
  ['', 'x', 'is empty'],
  ['> 50', '> 50', 'changes nothing'],
  ['> 50', '> > 50', 'does not parse'],
  ['50;', '50; let a; let a;', 'does not build or parse'],
  ['50;', "50; require('./missing');", 'do not load'],
])('replacing "%s" with "%s" gives no verdict', async ([original, replacement, words]) => {
  const result = await unproven(project(), 'try', 'src/fee.js', '--replace', original, '--with', replacement);
  expect(result).toMatchObject(answer(2, words));
});

test.for([
  ['fails anyway', 'run > 0', 'fail without any fault'],
  ['fails from its second run on', 'run > 1', 'now fail without the fault too'],
  ['fails once, by chance', 'run === 2', 'flaky'],
])('a test that %s notices nothing', async ([, condition, words]) => {
  const folder = project({}, `${countingRuns()}if (${condition}) process.exit(1);\n`);
  expect(await tryFault(folder, 'total > 51')).toMatchObject(answer(2, words));
});

test('a pass is remembered for the next fault, until a file changes', async () => {
  const log = join(scratch(), 'runs');
  const folder = project({}, countingRuns(log));
  const runsOf = async (replacement: string) => [
    (await tryFault(folder, replacement)).status,
    readFileSync(log).length,
  ];
  expect(await runsOf('total > 51')).toEqual([1, 3]);
  expect(await runsOf('total > 52')).toEqual([1, 4]);
  edit(folder, 'check.js', (text) => text.replace('90', '10'));
  expect(await runsOf('total > 53')).toEqual([2, 5]);
});

test('a hang is ended and said to be one, and is no verdict when the tests hang anyway', async () => {
  const hang = await tryFault(project(), '{ for (;;); }', '--timeout', '4');
  expect(hang).toMatchObject(answer(0, 'hang with the fault: they were ended at the time limit of 4 seconds'));
  const anyway = await tryFault(project({}, 'for (;;);'), 'total > 51', '--timeout', '0.3');
  expect(anyway).toMatchObject(answer(2, 'hang on the code as it is'));
});

test('a fault fits a file with CRLF and a byte order mark, whose other bytes stay', async () => {
  const text = (limit: string) => `\ufeffexports.free = (total) =>\r\n  ${limit};\r\n`;
  const isFaulty = `require('fs').readFileSync('src/fee.js', 'utf8') === ${JSON.stringify(text('-1'))}`;
  const folder = project({ 'src/fee.js': text('total > 50') }, `if (${isFaulty}) process.exit(1);\n`);
  const result = await unproven(folder, 'try', 'src/fee.js', '--replace', '>\n  total > 50', '--with', '>\n  -1');
  expect(result).toMatchObject(answer(0, 'src/fee.js:1'));
});

test('code may start with a dash, or be empty', async () => {
  expect((await tryFault(project(), '-0')).status).toBe(0);
  expect((await unproven(project(), 'try', 'src/fee.js', '--replace', ' > 50', '--with', '')).status).toBe(1);
});

test('a file that the tests read as data can have a fault too', async () => {
  const folder = project({
    'limit.json': '[50, 1]',
    'src/fee.js': source.replace('50', "require('../limit.json')[0]"),
  });
  const statusOf = async (original: string, replacement: string) =>
    (await unproven(folder, 'try', 'limit.json', '--replace', original, '--with', replacement)).status;
  expect([await statusOf('1', '2'), await statusOf('50', '95'), await statusOf(']', '')]).toEqual([1, 0, 2]);
});

test('a report names the tests that noticed, and a run without tests has no verdict', async () => {
  const files = { 'unproven.toml': '', 'package.json': '{ "scripts": { "test": "node --test" } }' };
  const tests = (how: string) => ({
    'test/fee.test.js': `require('node:test')${how}('is free', () => { ${check.replace('./', '../')} });`,
  });
  expect(await tryFault(project({ ...files, ...tests('') }), 'total < 50')).toMatchObject(answer(0, '> is free\n'));
  expect(await tryFault(project({ ...files, ...tests('.skip') }), 'total < 50')).toMatchObject(
    answer(2, 'No test ran'),
  );
});

test.for([
  [[], 'Give one of'],
  [['--saved', '--revert', 'main'], 'Give one of'],
  [['src/fee.js', '--replace', 'a'], 'needs FILE, --replace and --with'],
  [['src/fee.js', '--replace', 'a', '--with', 'b', '--save', '--reason', 'short'], 'at least 15'],
  [['--revert', ''], 'needs a value'],
  [['--saved', '--timeout', 'soon'], 'number of seconds'],
  [['../fee.js', '--replace', 'a', '--with', 'b'], 'is no file of this project'],
] as const)('%j is refused', async ([args, words]) => {
  const { status, stdout, stderr } = await unproven(project(), 'try', ...args);
  expect([status, stdout + stderr]).toEqual([2, expect.stringContaining(words)]);
});
