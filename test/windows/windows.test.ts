import { join } from 'node:path';
import { expect, it } from 'vitest';
import { windowsNode } from '../../scripts/lib/wine.mjs';
import { read } from '../support/cli';
import { cli } from '../support/language-client';
import { junit, lcov, stryker } from '../support/made-reports';
import { onWindows, windowsProject } from './wine';

const source = "export const name = 'fee';\r\nexport const free = (a) => a > 1;\r\n";
const reason = ['--reason', 'Reviewed & found "harmless".'];
const shop = (root: string) => ({
  'src/fee.ts': source,
  'test/fee.test.ts': "it('runs', () => expect(fee(2)).toBe(0));\nit.skip('waits', () => {});\n",
  'test/skip-allowlist.toml': '# Ours.\n',
  'coverage/lcov.info': lcov({ [`${root.replace('C:', 'c:')}\\src\\fee.ts`]: [1, 0] }),
  'junit.xml': junit('test\\fee.test.ts', { runs: 'passed', waits: 'skipped' }),
  'reports/mutation/mutation.json': stryker({ 'src\\fee.ts': [source, ['a > 1', 'a >= 1', 'Survived']] }),
});
const places = ({ findings }) =>
  findings.map(({ kind, file, line, outdated }) => `${kind} ${file}:${line}${outdated ? '?' : ''}`);

it('checks, marks and allows, and keeps CRLF', (context) => {
  const { folder, unproven, check } = windowsProject(context, shop);
  const before = check();
  expect([before.status, places(before)]).toEqual([
    1,
    ['uncovered src/fee.ts:2', 'survivor src/fee.ts:2', 'skip test/fee.test.ts:2'],
  ]);
  const id = (wanted) => before.findings.find(({ kind }) => kind === wanted).id;
  expect(unproven('mark', id('survivor'), ...reason)).toMatchObject({ status: 0, stderr: '' });
  expect(unproven('allow', id('skip'), ...reason, '--owner', 'a', '--runs-for-real', 'b')).toMatchObject({
    status: 0,
    stderr: '',
  });
  for (const file of ['src/fee.ts', 'test/skip-allowlist.toml']) {
    expect(read(folder, file)).toContain('Reviewed & found');
    expect(read(folder, file)).not.toMatch(/[^\r]\n/);
  }
  expect(check().status).toBe(0);
});

it('takes a folder and reports by drive letter in either case, and by a glob with backslashes', (context) => {
  const { folder, check } = windowsProject(context, shop);
  const root = onWindows(folder);
  const result = check(root.replace('C:', 'c:'), '--artifact', `${root}\\junit.xml`, '--artifact', 'coverage\\*.info');
  expect(result.artifacts.map(({ path, status }) => `${path} ${status}`)).toEqual([
    'coverage/lcov.info ok',
    'junit.xml ok',
  ]);
  expect(places(result)).toEqual(['uncovered src/fee.ts:2', 'skip test/fee.test.ts:2']);
});

it('serves an editor with links that survive two decodings, and watches the reports', (context) => {
  const { node } = windowsProject(context, shop);
  const { stdout, stderr } = node(join(import.meta.dirname, 'editor.cjs'), onWindows(cli));
  expect(stderr).toBe('');
  const seen = JSON.parse(stdout);
  expect(seen).toMatchObject({
    first: [2],
    typed: [3],
    hover: expect.stringContaining('a >= 1'),
    linked: { mutatedText: expect.stringContaining('a >= 1') },
    removed: [],
    rewritten: [3],
  });
  expect(seen.uris.filter((uri) => !uri.startsWith('file:///c%3A/My%20Shop%20'))).toEqual([]);
});

const launchers = {
  'tools/echo.cmd': `@"${onWindows(windowsNode)}" "%~dp0echo.cjs" %*\n`,
  'tools/echo.cjs': `const fs = require('node:fs');
fs.writeFileSync('given.txt', JSON.stringify(process.argv.slice(2)));
fs.writeFileSync('junit.xml', ${JSON.stringify(junit('test/fee.test.ts', { runs: 'passed' }))});`,
  'tools/hang.cmd': `@"${onWindows(windowsNode)}" "%~dp0hang.cjs" ppid\n`,
  'tools/hang.cjs':
    "require('node:fs').writeFileSync('pid', String(process[process.argv[2]])); setInterval(() => require('node:fs').existsSync('pid') || process.exit(), 100);",
};

it('starts a .cmd launcher with its arguments as they are, and refuses one that cannot be protected', (context) => {
  const { folder, unproven } = windowsProject(context, (root) => ({ ...shop(root), ...launchers }));
  const args = ['a b', '-Dx=1,2', 'C:\\a b\\c'];
  expect(unproven('run', '--', 'tools/echo', ...args)).toMatchObject({ status: 0 });
  expect(JSON.parse(read(folder, 'given.txt'))).toEqual(args);
  expect(unproven('run', '--', 'tools\\echo.cmd', 'a"b')).toMatchObject({
    status: 2,
    stdout: expect.stringContaining('holds a quote'),
  });
});

it("observes the runner that a script's .cmd launcher starts", (context) => {
  const node = `@"${onWindows(windowsNode)}"`;
  const { unproven, check } = windowsProject(context, () => ({
    'package.json': '{"scripts": {"test": "suite"}}',
    'node_modules/.bin/suite.cmd': `${node} --test test\\fee.test.js\n`,
    'src/fee.js': 'exports.fee = () => {\n  return 5;\n};\n',
    'test/fee.test.js': `const test = require('node:test');
test('loads', () => require('../src/fee.js'));
test.skip('waits', () => {});
`,
  }));
  expect(unproven('run')).toMatchObject({ status: 0, stdout: expect.stringContaining('1 test passed, 1 skipped.') });
  expect(check().findings.map(({ kind, file, line }) => `${kind} ${file}:${line}`)).toEqual(
    expect.arrayContaining(['skip test/fee.test.js:3', 'uncovered src/fee.js:2']),
  );
});

// Wine 8's taskkill lacks `/t`, so that a launcher's own children end with it cannot be shown here.
it.for([
  ['a program', ['node', 'tools/hang.cjs', 'pid']],
  ['a launcher', ['./tools/hang']],
])('ends %s when its run is cancelled', ([, words], context) => {
  const { node } = windowsProject(context, () => ({
    ...launchers,
    'unproven.toml': `[run]\ntests = ${JSON.stringify(words)}\n`,
  }));
  expect(node(join(import.meta.dirname, 'cancel.cjs'), onWindows(cli)).stdout).toBe('running true, then false\n');
});
