import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { lendPackages } from '../../../scripts/lib/demo.mjs';
import { commitAll, git, judged, read, unproven } from '../../support/cli';
import { junit } from '../../support/made-reports';
import { scratch } from '../../support/scratch';

const nodeTest = (name: string, body = '') => `require('node:test')('${name}', () => { ${body} });\n`;
const withScripts = (scripts: Record<string, string>, files: Record<string, string> = {}) =>
  scratch({ 'package.json': JSON.stringify({ scripts }), 'test/a.test.js': nodeTest('a'), ...files });
const first = 'node --test test/a.test.js';

test.for([
  [
    'its second suite',
    { test: 'npm run unit && npm run slow', unit: first, slow: 'node --test test/b.test.js' },
    '1 test failed: b',
  ],
  ['a linter', { test: `${first} && npm run lint`, lint: 'node -e "process.exit(1)"' }, 'A linter failed'],
  ['its build', { pretest: 'npm run build', build: 'node -e "process.exit(1)"', test: first }, 'The build failed'],
  ['a test whose failure it hides', { test: 'node --test test/b.test.js || true' }, '1 test failed: b'],
] as const)('the gate does not hold when the script fails in %s', async ([, scripts, words]) => {
  const folder = withScripts(scripts, { 'test/b.test.js': nodeTest('b', 'throw new Error();') });
  expect((await unproven(folder, 'run', 'tests')).stdout).toContain(words);
  const { status, stdout } = await unproven(folder, 'check');
  expect([status > 0, stdout]).toEqual([true, expect.stringContaining(words)]);
});

test('a script that passes without a known runner is exit 2, with the remedy', async () => {
  const folder = withScripts({ test: 'node -e 0' });
  const expected = { status: 2, stdout: expect.stringContaining('name another command under [run]') };
  expect(await unproven(folder, 'run')).toMatchObject(expected);
  expect(await unproven(folder, 'check')).toMatchObject(expected);
});

test("the tests get the script's variables and none of ours, also when it replaces NODE_OPTIONS", async () => {
  const body = `const { env } = process;
    require('node:assert').deepEqual([env.ZONE, env.NODE_OPTIONS.trim(), env.UNPROVEN_OBSERVE], ['a b', '--no-warnings', undefined]);`;
  const folder = withScripts(
    { test: `ZONE='a b' NODE_OPTIONS=--no-warnings ${first}` },
    { 'test/a.test.js': nodeTest('a', body) },
  );
  expect((await unproven(folder, 'run', 'tests')).stdout).toContain('1 test passed.');
});

test("the tools' output goes to the log, and to the terminal only with --verbose", async () => {
  const folder = withScripts({ test: `echo hello && ${first}` });
  const quiet = await unproven(folder, 'run', 'tests');
  const [id] = readdirSync(join(folder, '.unproven/node_modules')).filter((name) => name !== '.gitignore');
  expect(quiet.stdout + quiet.stderr).not.toContain('hello');
  expect(read(folder, `.unproven/node_modules/${id}/output.log`)).toMatch(/^hello$/m);
  expect((await unproven(folder, 'run', 'tests', '--verbose')).stderr).toMatch(/^hello$/m);
});

test("a workspace's packages run once, and one that its script passes over runs by itself", async () => {
  const member = (name: string) => ({
    [`${name}/package.json`]: JSON.stringify({ name, scripts: { test: 'node --test' } }),
    [`${name}/test/a.test.js`]: nodeTest(name, "require('fs').appendFileSync('ran.log', 'x');"),
  });
  const manifest = { workspaces: ['web', 'templates'], scripts: { test: 'npm test --workspace web' } };
  const folder = scratch({ 'package.json': JSON.stringify(manifest), ...member('web'), ...member('templates') });
  expect((await unproven(folder, 'run', 'tests')).status).toBe(0);
  expect([read(folder, 'web/ran.log'), read(folder, 'templates/ran.log')]).toEqual(['x', 'x']);
  expect(await judged(folder, '--strict')).toMatchObject({ status: 0, tests: { passed: 2 } });
});

test('what the build writes before the tests does not outdate its own run', async () => {
  const build = `node -e "require('fs').writeFileSync('built.js', '// ' + Date.now())"`;
  const folder = withScripts({ pretest: build, test: first }, { 'built.js': '' });
  commitAll(folder);
  await unproven(folder, 'run', 'tests');
  expect((await judged(folder, '--strict')).status).toBe(0);
});

test("vitest does not watch, keeps the project's list of files, and is not held to thresholds that it never checked", async () => {
  const coverage = { include: ['src/**'], thresholds: { lines: 100 } };
  const folder = scratch({
    '.gitignore': 'node_modules\n',
    'package.json': '{"type": "module", "scripts": {"test": "vitest --watch"}}',
    'vitest.config.js': `export default ${JSON.stringify({ test: { coverage } })};`,
    'src/unused.js': 'export const rate = Math.random();\n',
    'a.test.js': "import { test } from 'vitest';\ntest('a', () => {});\ntest.skip('b', () => {});\n",
  });
  lendPackages(folder);
  commitAll(folder);
  expect((await unproven(folder, 'run')).status).toBe(0);
  const result = await judged(folder);
  expect([result.places('uncovered'), result.places('skip'), git(folder, ['status', '--short'])]).toEqual([
    ['src/unused.js:1'],
    ['a.test.js:3'],
    '',
  ]);
});

test.for([
  ['', 0],
  ['throw new Error();', 1],
] as const)(
  "where the root's task runner replays a cached pass, each package's tests decide: %j",
  async ([body, status]) => {
    const folder = scratch({
      'package.json': JSON.stringify({ workspaces: ['web'], scripts: { test: 'echo cached' } }),
      'web/package.json': '{"scripts": {"test": "node --test"}}',
      'web/test/a.test.js': nodeTest('a', body),
    });
    expect([(await unproven(folder, 'run', 'tests')).status, (await judged(folder)).status]).toEqual([status, status]);
  },
);

test('a script whose unknown runner writes its own report counts, and is said to measure nothing', async () => {
  const report = junit('test/a.test.js', { a: 'passed' });
  const folder = withScripts(
    { test: 'node own.js' },
    { 'own.js': `require('fs').writeFileSync('junit.xml', \`${report}\`);` },
  );
  expect(await unproven(folder, 'run')).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('1 test passed. No coverage was measured.'),
  });
});

test('a test that the command also reports by itself is counted once', async () => {
  const own = ['--test-reporter=junit', '--test-reporter-destination=junit.xml'];
  const { stdout } = await unproven(withScripts({}), 'run', '--', 'node', '--test', ...own, 'test/a.test.js');
  expect(stdout).toContain('1 test passed.');
});
