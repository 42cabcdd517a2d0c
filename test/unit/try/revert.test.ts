import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { changedTests } from '../../../server/src/analysis/trials/changed-tests';
import { isProductFile, withTodaysTests } from '../../../server/src/analysis/trials/old-product';
import { SourceText } from '../../../server/src/base/source-text';
import { createSyntax } from '../../../server/src/workspace/disk/grammars';
import { commitAll, git, unproven } from '../../support/cli';
import { scratch, write } from '../../support/scratch';
import { source } from './project';

const syntax = createSyntax();
const changed = (file: string, before: string | null, today: string | null) => ({
  file,
  before: before === null ? null : new SourceText(before),
  today: today === null ? null : new SourceText(today),
});
const namesOf = async (...files: ReturnType<typeof changed>[]) =>
  (await changedTests(files, syntax)).map(({ site }) => site.titles.join(' > '));

test('a test is changed by its code, or by the cases that it goes through, and not by moving', async () => {
  const [a, b] = ["test('a', () => f(1));\n", "test('b', () => f(rows));\n"];
  expect(await namesOf(changed('a.test.js', a + b, `${b}// Why.\n${a.replace('(1)', '( 1 )')}`))).toEqual([]);
  expect(
    await namesOf(changed('a.test.js', a + b, null), changed('b.test.js', null, a + b.replace('f(', 'g('))),
  ).toEqual(['b']);
  expect(await namesOf(changed('a.test.js', `const rows = [1];\n${b}`, `const rows = [1, 2];\n${b}`))).toEqual(['b']);
  const rust = (value: number) => `fn f() -> u8 { ${value} }\n#[cfg(test)]\nmod tests { #[test] fn a() {} }\n`;
  expect(await namesOf(changed('src/lib.rs', rust(1), rust(2)))).toEqual([]);
});

test("a Rust file gets its old product code and today's tests, each in its own block", async () => {
  const rust = (age: string) =>
    `mod inner {\n fn ${age}() {}\n #[cfg(test)]\n mod tests { #[test] fn ${age}_inner() {} }\n}\n#[test]\nfn ${age}_outer() {}\nfn ${age}_last() {}\n`;
  const mixed = await withTodaysTests(changed('src/lib.rs', rust('old'), rust('new')), syntax);
  expect(mixed?.replace(/\s+/g, ' ').trim()).toBe(
    'mod inner { fn old() {} #[cfg(test)] mod tests { #[test] fn new_inner() {} } } fn old_last() {} #[test] fn new_outer() {}',
  );
});

const testOf = (name: string, holds: string) =>
  `var test = require('node:test');\ntest('${name}', () => require('node:assert')(${holds}));\n`;
const free = (total: number) => `require('../src/fee.js').free(${total})`;

function branch(files: Record<string, string>) {
  const folder = scratch({
    'package.json': '{ "scripts": { "test": "node --test" } }',
    'src/fee.js': "exports.free = (total) => total > require('./limit.json');\n",
    'src/limit.json': '50',
    'test/old.test.js': testOf('old', free(90)),
  });
  commitAll(folder);
  git(folder, ['checkout', '-q', '-b', 'work']);
  write(folder, files);
  return folder;
}

test('committed and uncommitted work count, and a deleted file comes back', async () => {
  const folder = branch({ 'src/fee.js': source.replace('> 50', '>= 50') });
  rmSync(join(folder, 'src/limit.json'));
  commitAll(folder);
  write(folder, { 'test/new.test.js': testOf('limit', free(50)) + testOf('small', `!${free(1)}`) });
  const { status, stdout } = await unproven(folder, 'try', '--revert', 'main');
  expect([status, stdout]).toEqual([
    0,
    expect.stringMatching(/new.test.js:2: limit: fails on the old code\n.*small: passes anyway\n1 of 2/),
  ]);
  const byCommand = await unproven(folder, 'try', '--revert', 'main', '--', 'node', '--test');
  expect(byCommand).toMatchObject({ status: 0, stdout: expect.stringContaining("Only the command's exit status") });
});

test.for([
  ['fails today', { 'src/limit.json': '40', 'test/new.test.js': testOf('new', free(1)) }, 2, "pass on today's code"],
  ['has no change to notice', { 'test/new.test.js': testOf('new', free(90)) }, 1, 'No product code has changed'],
  ['never loads the change', { 'src/limit.json': '40', 'test/new.test.js': testOf('new', 'true') }, 2, 'shown to load'],
  ['passes either way', { 'src/limit.json': '40', 'test/new.test.js': testOf('new', free(90)) }, 1, 'passes anyway'],
] as const)('a new test that %s is not red', async ([, files, status, words]) => {
  const result = await unproven(branch(files), 'try', '--revert', 'main');
  expect(result).toMatchObject({ status, stdout: expect.stringContaining(words) });
});

test('a Python file with a class is product code, and one with a test is not', async () => {
  const isProduct = (code: string) => isProductFile(changed('core.py', '', code), syntax);
  expect(await Promise.all(['class A:\n    pass\n', 'def test_a():\n    pass\n'].map(isProduct))).toEqual([
    true,
    false,
  ]);
});

test('a test that only calls a function which did not exist cannot load, and is not red', async () => {
  const folder = branch({
    'src/fee.js': `${source}exports.tax = () => 2;\n`,
    'test/tax.test.js': testOf('tax', "require('../src/fee.js').tax() === 2"),
  });
  expect((await unproven(folder, 'try', '--revert', 'main')).stdout).toMatch(/tax: cannot load/);
});
