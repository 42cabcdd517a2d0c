import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { proveSaved } from '../../../server/src/service/prove-saved';
import { baseOfCi } from '../../../server/src/workspace/history/ci-base';
import { commitAll, edit, git, judged, read, unproven } from '../../support/cli';
import { openLive } from '../../support/live';
import { lend, useRealTools } from '../../support/real-tools';
import { scratch, write } from '../../support/scratch';
import { proved } from '../../support/story';
import { quietly } from '../../support/trials';
import { go, node } from './tellers';

const [big, small] = [
  ['big', 'n', 'n > 9'],
  ['small', 'n', 'n < 2'],
] as [string, string, string][];
const cases = { big: [[9], [10]] } as Parameters<typeof node.tests>[0];
const weakSmall = { ...node.source([big, small]), ...node.tests({ ...cases, small: [[5], [1]] }) };

function project(more: Record<string, string> = {}) {
  const folder = scratch({ ...node.files, ...node.source([big]), ...node.tests(cases), ...more });
  commitAll(folder, 10);
  return folder;
}

test('from any folder, it ends on one screen with what to write and the verdict', async () => {
  const folder = project();
  write(folder, weakSmall);
  const { status, stdout } = await unproven(join(folder, 'test'), 'prove');
  expect([status, stdout.split('\n').length < 45]).toEqual([1, true]);
  expect(stdout).toMatch(
    /\+ return n <= 2;\n +Test the case where both sides are equal[^]*3 mutants tested, for the change since main\.\nThe gate fails: 1 surviving mutant\.\n$/,
  );

  const [{ id }] = (await judged(folder)).of('survivor');
  expect((await unproven(folder, 'mark', id, '--reason', 'Two never comes in.')).status).toBe(0);
  expect(await proved(folder)).toMatchObject({ status: 0, results: { tested: 0, reused: 3 } });
});

test('a failing test fails it, and no mutant is tested', async () => {
  const folder = project();
  write(folder, node.source([['big', 'n', 'n > 99']]));
  const { status, stdout } = await unproven(folder, 'prove');
  expect([status, stdout]).toEqual([1, expect.stringMatching(/big[^]*0 mutants tested[^]*The gate fails/)]);
});

test('a deleted file of tests, and a blunted helper, lose their kills', async () => {
  const tests = (check: string) =>
    `import test from 'node:test';\nimport { no } from './helper.js';\nimport { big } from '../src/shop.js';\ntest('limit', () => ${check});\n`;
  const helper = (code: string) => `export function no(value) {\n  ${code}\n}\n`;
  const folder = project({
    ...node.tests({ big: [[1], [10]] }),
    'test/limit.test.js': tests('no(big(9))'),
    'test/helper.js': helper("if (value) throw new Error('Yes.');"),
  });
  const lost = { status: 1, failing: [expect.stringMatching(/n >= 9`\. At the merge base, the test .*limit/)] };
  write(folder, { 'test/helper.js': helper('return value;') });
  expect(await proved(folder)).toMatchObject(lost);
  git(folder, ['checkout', '.']);
  rmSync(join(folder, 'test/limit.test.js'));
  rmSync(join(folder, '.unproven'), { recursive: true });
  expect(await proved(folder)).toMatchObject(lost);
});

test("a kill is lost in a renamed file too, and with a Go example's output", async (context) => {
  useRealTools(context, 'go');
  const example = (word: string) => ({
    'example_test.go': `package shop\n\nimport "fmt"\n\nfunc Example() {\n\tfmt.Println(big(9))\n\t// ${word}: false\n}\n`,
  });
  const module = scratch({ ...go.files, ...go.source([big]), ...go.tests({ big: [[1], [10]] }), ...example('Output') });
  commitAll(module, 10);
  git(module, ['mv', 'shop.go', 'store.go']);
  write(module, example('Prints'));
  expect(await proved(module)).toMatchObject({ status: 1, failing: [expect.stringMatching(/>=.*At the merge base/)] });
  write(module, example('Output'));
  expect((await proved(module)).status).toBe(0);
});

test.for([false, true])('a lost kill is back with its test, with a baseline: %s', async (hasBaseline) => {
  const folder = project();
  if (hasBaseline) {
    await unproven(folder, 'run', 'tests', 'coverage', 'mutation');
    await unproven(folder, 'baseline', '--write');
    commitAll(folder);
    rmSync(join(folder, '.unproven'), { recursive: true });
  }
  write(folder, node.tests({ big: [[1], [10]] }));
  expect((await proved(folder)).status).toBe(1);
  git(folder, ['checkout', '.']);
  expect((await proved(folder)).status).toBe(0);
});

test('a test that the settings or a build tag switch off loses its kills', async (context) => {
  useRealTools(context, 'mocha', 'go');
  const tests = (check: string) =>
    `import { ok } from 'node:assert';\nimport { big } from '../src/shop.js';\nit('big', () => ok(${check}));\n`.replace(
      "big', () => ok(!",
      "limit', () => ok(!",
    );
  const manifest = (more: string) => ({ 'package.json': `{"type": "module", "scripts": {"test": "mocha${more}"}}` });
  const folder = project({
    ...manifest(''),
    '.gitignore': 'node_modules\n',
    'test/shop.test.js': tests('big(10)'),
    'test/limit.js': tests('!big(9)'),
  });
  lend(folder, 'mocha');
  write(folder, manifest(' --grep ^l --invert'));
  const lost = { status: 1, failing: expect.arrayContaining([expect.stringMatching(/>=.*At the merge base/)]) };
  expect(await proved(folder)).toMatchObject(lost);

  const limit = go.tests(cases)['shop_test.go'].replace('Test_big', 'TestLimit');
  const module = scratch({
    ...go.files,
    ...go.source([big]),
    ...go.tests({ big: [[1], [10]] }),
    'limit_test.go': limit,
  });
  commitAll(module, 10);
  write(module, { 'limit_test.go': `//go:build integration\n\n${limit}` });
  expect(await proved(module)).toMatchObject(lost);
});

test("an old skip under a helper's suite fails no change, and changed code that no test runs is named", async (context) => {
  useRealTools(context, 'go', 'mocha');
  const folder = project({
    'package.json': '{"type": "module", "scripts": {"test": "mocha"}}',
    '.gitignore': 'node_modules\n',
    'test/shop.test.js': `function when(n, tests) { describe('when ' + n, tests); }
describe('shop', () => {
  when(1, () => { it('adds', () => {}); });
  when(2, () => { it.skip('adds', () => {}); });
});\n`,
  });
  lend(folder, 'mocha');
  write(folder, { 'README.md': 'A shop.\n' });
  expect((await proved(folder)).status).toBe(0);
  expect((await judged(folder)).places('skip')).toEqual(['test/shop.test.js:4']);

  const module = scratch({ ...go.files, ...go.source([big]), ...go.tests(cases) });
  commitAll(module, 10);
  edit(module, 'shop.go', (text) => text.replace('\treturn', '\tswitch n {\n\tcase 77:\n\t\tn = 0\n\t}\n\treturn'));
  expect((await unproven(module, 'prove')).stdout).toMatch(/No test runs the changed code at shop\.go:\d/);
});

test('without a coverage tool it follows names, and says what would be quicker', async (context) => {
  useRealTools(context, 'mocha');
  const tests = (n: number) =>
    `import { ok } from 'node:assert';\nimport { big } from '../src/shop.js';\nit('big', () => ok(!big(${n}) && big(10)));\n`;
  const manifest = '{"type": "module", "scripts": {"test": "mocha"}}';
  const folder = project({
    'package.json': manifest,
    '.gitignore': 'node_modules\n',
    'test/shop.test.js': tests(9),
    ...node.source([big, small]),
  });
  lend(folder, 'mocha');
  write(folder, { 'test/shop.test.js': tests(1) });
  expect(await proved(folder)).toMatchObject({
    status: 1,
    failing: [expect.stringContaining('n >= 9')],
    results: { tested: 3 },
    stderr: expect.stringContaining('With coverage this would be quicker'),
  });
});

test('it cannot judge a survivor on unchanged code when the merge base cannot be tested', async () => {
  const folder = project(node.tests({ big: [[10], [1]] }));
  write(folder, node.tests({ big: [[1], [10]] }));
  expect(await proved(folder)).toMatchObject({
    status: 2,
    errors: [expect.stringContaining('could not be tested at the merge base')],
  });
});

test('a path is tested whole and judged alone, and --all says which kept results were wrong', async () => {
  const callsLimit = 'import { limit } from "./limit.js";\nexport function big(n) {\n  return n > limit();\n}\n';
  const limit = (n: number) => ({ 'src/limit.js': `export function limit() {\n  return ${n};\n}\n` });
  const folder = project({
    'src/shop.js': callsLimit,
    ...limit(9),
    'src/idle.js': 'export const idle = (n) => n + 1;\n',
  });
  expect(await proved(folder, 'src/idle.js')).toMatchObject({ status: 1, results: { tested: 2 } });
  expect(await proved(folder, 'src/shop.js')).toMatchObject({ status: 0, results: { tested: 3 } });
  write(folder, limit(9.5));
  expect(await proved(folder, '--all')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('1 kept result was wrong'),
  });
  expect((await unproven(folder, 'prove', 'src', '--all')).status).toBe(2);
});

test('--all goes on where it was interrupted, and then starts afresh', async () => {
  const folder = project();
  expect(await proved(folder, '--all')).toMatchObject({ status: 0, results: { tested: 3 } });
  write(folder, { '.unproven/afresh': String(Date.now() - 600_000) });
  expect(await proved(folder, '--all')).toMatchObject({ status: 0, results: { tested: 0, reused: 3 } });
  expect(await proved(folder, '--all')).toMatchObject({ status: 0, results: { tested: 3 } });
});

test.for(['mocha', 'nyc mocha'])('`%s` with nyc on ES modules is proved without coverage', async (script, context) => {
  useRealTools(context, 'mocha', 'nyc');
  const folder = project({
    'package.json': `{"type": "module", "scripts": {"test": "${script}"}}`,
    '.gitignore': 'node_modules\n.nyc_output\n',
    'test/shop.test.js': "import { big } from '../src/shop.js';\nit('big', () => big(10));\n",
  });
  lend(folder, 'mocha', 'nyc');
  const { status, stdout } = await unproven(folder, 'prove');
  expect([status, stdout]).toEqual([0, expect.stringContaining('c8')]);
});

test('an export carries what the merge base said', async () => {
  const folder = project(node.tests({ big: [[1], [10]] }));
  write(folder, node.source([['big', 'size', 'size > 9']]));
  const out = scratch();
  expect((await proved(folder, '--out', out)).status).toBe(0);
  rmSync(join(folder, '.unproven'), { recursive: true });
  expect(await judged(folder, '--artifact', out, '--changed', 'main')).toMatchObject({
    status: 0,
    findings: [{ old: true, baselined: false }],
  });
});

test('init and the baseline record our mutants as the source, and the baseline then decides', async () => {
  const folder = project(weakSmall);
  await unproven(folder, 'run', 'tests', 'coverage', 'mutation');
  await unproven(folder, 'baseline', '--write');
  expect(read(folder, 'unproven.toml')).toContain('tool = "unproven"\nset = 1');
  rmSync(join(folder, 'unproven.toml'));
  expect((await unproven(folder, 'init')).status).toBe(0);
  expect(read(folder, 'unproven.toml')).toContain('tool = "unproven"\nset = 1');
  commitAll(folder);
  edit(folder, 'test/shop.test.js', (text) => text.replace('big(9)', 'big(1)').replace('small(5)', 'small(6)'));
  expect(await proved(folder)).toMatchObject({
    status: 1,
    failing: ['Tests still pass when `n > 9` becomes `n >= 9`.'],
  });
});

test("saving a source marks its function's survivors, and saving the test takes them away", async () => {
  const folder = project();
  const { live } = await openLive(folder);
  const afterSaving = async (file: string) => {
    await proveSaved(live, file, '', quietly);
    return (await judged(folder)).places('survivor');
  };
  write(folder, weakSmall);
  expect(await afterSaving('src/shop.js')).toEqual(['src/shop.js:6']);
  write(folder, node.tests({ ...cases, small: [[2], [1]] }));
  expect(await afterSaving('test/shop.test.js')).toEqual([]);
});

describe('the source of mutants', () => {
  const sourceIn = async (files: Record<string, string>) => {
    const folder = scratch({ ...node.files, ...node.source([big]), ...node.tests(cases), ...files });
    mkdirSync(join(folder, '.git'));
    const { stdout, stderr } = await unproven(folder, 'run', 'mutation', '--dry-run');
    return (stdout || stderr).replace(/,[^]*/, '');
  };
  const stryker = { 'stryker.config.json': '{}' };
  const chosen = (value: string) => ({ 'unproven.toml': `[mutation]\ntool = ${value}\n` });

  test.for<[string, Record<string, string>, string]>([
    ['nothing', {}, 'Unproven'],
    ['its settings', stryker, 'Stryker'],
    ['an installed tool', { 'node_modules/@stryker-mutator/core/package.json': '{}' }, 'Stryker'],
    ['a baseline', { 'unproven-baseline.toml': 'version = 1\n\n["src/shop.js"]\nmutation_tested = true\n' }, 'Stryker'],
    ['a choice', { ...stryker, ...chosen('"unproven"') }, 'Unproven'],
    ['a choice for several languages', chosen('["mutmut", "stryker", "unproven"]'), 'Stryker'],
    ['a misspelt choice', chosen('"striker"'), 'unproven: unproven.toml:2: `tool` must be one of unproven'],
  ])('with %s', async ([, files, expected]) => {
    expect(await sourceIn(files)).toBe(expected);
  });
});

test.for<[string, Record<string, string>, object, string | undefined]>([
  ['a pull request', { GITHUB_BASE_REF: 'next' }, { before: 'abc' }, 'origin/next'],
  ['a merge queue', { GITHUB_BASE_REF: '' }, { merge_group: { base_sha: 'abc' } }, 'abc'],
  [
    'a push to the default branch',
    {},
    { before: 'abc', ref: 'refs/heads/main', repository: { default_branch: 'main' } },
    'abc',
  ],
  [
    'a push to another branch',
    {},
    { before: 'abc', ref: 'refs/heads/x', repository: { default_branch: 'main' } },
    'origin/main',
  ],
  ['a merge request', { CI_MERGE_REQUEST_DIFF_BASE_SHA: 'abc', CI_COMMIT_BEFORE_SHA: '0000' }, {}, 'abc'],
  ["a branch's first push", { CI_COMMIT_BEFORE_SHA: '0000' }, {}, undefined],
])('the base of %s', ([, env, event, expected]) => {
  const folder = scratch({ 'event.json': JSON.stringify(event) });
  expect(baseOfCi({ ...env, GITHUB_EVENT_PATH: join(folder, 'event.json') })).toBe(expected);
});

test('a breach that the merge base has too fails only the change that deepens it', async () => {
  const unused = (name: string) => `export function ${name}() {\n  const a = 1;\n  return a;\n}\n`;
  const shop = (more: string) => ({ 'src/shop.js': node.source([big])['src/shop.js'] + unused('old') + more });
  const folder = project({ ...shop(''), 'unproven.toml': '[floors]\n"src" = 90\n' });
  const floors = async () => (await proved(folder)).failing.filter((message) => message.includes('floor'));

  write(folder, shop('// A comment.\n'));
  const { status, stdout } = await unproven(folder, 'prove');
  expect([status, stdout]).toEqual([0, expect.stringContaining('Under its floor, as at the merge base: src.')]);
  expect((await unproven(folder, 'check', '--changed', 'main')).status).toBe(0);
  expect((await unproven(folder, 'check')).status).toBe(1);

  write(folder, shop(unused('fresh')));
  expect(await floors()).toEqual([expect.stringContaining('this change deepens the breach')]);
  write(folder, { ...shop(''), 'unproven.toml': '[floors]\n"src" = 95\n' });
  expect(await floors()).toHaveLength(1);

  // The floor holds at this base, so losing a call breaches it although no changed line is uncovered.
  const calling = (call: string) => ({ 'src/shop.js': `${shop('')['src/shop.js']}${call}\n` });
  write(folder, calling('old();'));
  commitAll(folder);
  write(folder, calling(''));
  expect(await floors()).toEqual([expect.not.stringContaining('merge base')]);
});
