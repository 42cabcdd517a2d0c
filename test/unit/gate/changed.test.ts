import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { commitAll, edit, git, judged, unproven } from '../../support/cli';
import { lcov, lines, stryker } from '../../support/made-reports';
import { scratch, write } from '../../support/scratch';

const old = `${lines(6)}const low = a > 1;\n`;

/** A branch off `main`, which has moved on since. */
function branch(extra = {}) {
  const folder = scratch({ 'a.ts': old, 'theirs.ts': lines(1), '.gitignore': 'reports/\n', ...extra });
  commitAll(folder);
  git(folder, ['branch', 'work']);
  write(folder, { 'theirs.ts': 'changedOnMain();\n' });
  commitAll(folder);
  git(folder, ['checkout', '--quiet', 'work']);
  return folder;
}

it('passes old survivors and fails new ones, committed or not', async () => {
  const folder = branch();
  const report = (source, ...more) => ({
    'reports/mutation.json': stryker({ 'a.ts': [source, ['a > 1', 'a >= 1', 'Survived'], ...more] }),
  });
  write(folder, report(old));
  expect([(await judged(folder)).status, (await judged(folder, '--changed', 'main')).status]).toEqual([1, 0]);
  const source = `const high = b > 2;\n${old}`;
  write(folder, { 'a.ts': source });
  write(folder, report(source, ['b > 2', 'b >= 2', 'Survived']));
  for (const _ of ['uncommitted', 'committed']) {
    const result = await judged(folder, '--changed', 'main');
    expect([result.status, result.places('survivor')]).toEqual([1, ['a.ts:1']]);
    commitAll(folder);
  }
});

it.each([
  [33, 0],
  [34, 1],
])('gives the coverage of changed lines, with a floor of %i', async (floor, status) => {
  const folder = branch({ 'unproven.toml': `[changed]\nfloor = ${floor}\n` });
  edit(folder, 'a.ts', (text) => text.replace('step3', 'other3'));
  write(folder, { 'new "é".ts': lines(1), 'unseen.ts': lines(1), 'a.test.ts': lines(1), 'notes.md': 'x' });
  git(folder, ['add', 'new "é".ts']);
  write(folder, { 'reports/lcov.info': lcov({ 'a.ts': [1, 0, 0, 0], 'new "é".ts': [1], 'theirs.ts': [0] }) });
  const result = await judged(folder, '--changed', 'main');
  expect(result.changed).toEqual({ ref: 'main', covered: 1, total: 3, notMeasured: ['unseen.ts'] });
  expect([result.places('uncovered'), result.status]).toEqual([['a.ts:3'], status]);
  expect((await unproven(folder, 'check', '--changed', 'main')).stdout).toMatch(/Not measured +unseen\.ts/);
  expect((await judged(folder)).status).toBe(0);
});

it('never counts a line written after the tests ran as covered', async () => {
  const folder = branch({ 'unproven.toml': '[changed]\nfloor = 100\n' });
  write(folder, { 'reports/lcov.info': lcov({ 'a.ts': [1, 1, 1, 1, 1, 1, 1] }) });
  expect((await judged(folder, '--changed', 'main')).status).toBe(0);
  edit(folder, 'a.ts', (text) => `added();\n${text}`);
  expect(await judged(folder, '--changed', 'main')).toMatchObject({ status: 1, changed: { covered: 0, total: 1 } });
});

it.each(['staged', 'not staged'])('follows a rename that is %s', async (how) => {
  const folder = branch();
  renameSync(join(folder, 'a.ts'), join(folder, 'b.ts'));
  edit(folder, 'b.ts', (text) => text.replace('step2', 'other2'));
  if (how === 'staged') git(folder, ['add', '--all']);
  write(folder, { 'reports/lcov.info': lcov({ 'b.ts': [0, 0, 0] }) });
  const status = git(folder, ['status', '--porcelain']);
  expect((await judged(folder, '--changed', 'main')).places('uncovered')).toEqual(['b.ts:2']);
  expect(git(folder, ['status', '--porcelain'])).toBe(status);
});

it('keeps the skips that a changed line causes', async () => {
  const folder = branch({
    'a.test.ts': "describe('all', () => {\n  it('one', () => {});\n});\nit.skip('old', () => {});\n",
  });
  edit(folder, 'a.test.ts', (text) => text.replace('describe', 'describe.skip'));
  expect((await judged(folder, '--changed', 'main', '--scan-only')).places('skip')).toEqual(['a.test.ts:1']);
});

it.each([
  ['a floor', { 'unproven.toml': '[floors]\n"." = 90\n' }, 1],
  ['an unreadable report', { 'junit.xml': '' }, 2],
])('%s still counts', async (_, extra, status) => {
  const folder = branch(extra);
  write(folder, { 'reports/lcov.info': lcov({ 'a.ts': [1, 0] }) });
  expect((await judged(folder, '--changed', 'main')).status).toBe(status);
});

it('says what is wrong with the ref, the clone or the folder', async () => {
  const origin = branch();
  const shallow = scratch();
  git(shallow, ['clone', '--quiet', '--depth', '1', `file://${origin}`, '.']);
  for (const [folder, ref, message] of [
    [origin, 'mian', /no ref named mian/],
    [origin, '--output=x', /no ref named/],
    [shallow, 'origin/main', /shallow clone.*fetch-depth: 0/],
    [scratch(), 'main', /git repository/],
  ] as const) {
    expect(await judged(folder, `--changed=${ref}`, '--scan-only')).toMatchObject({
      status: 2,
      errors: [expect.stringMatching(message)],
    });
  }
});

it('says when its count of skips is of changed lines alone', async () => {
  const folder = branch({ 'a.test.ts': "it.skip('old', () => {});\n" });
  write(folder, { 'b.test.ts': "it.skip('new', () => {});\n", 'reports/lcov.info': lcov({ 'a.ts': [1] }) });
  expect((await unproven(folder, 'check')).stdout).toMatch(/^Skips +2 unreviewed, 0 reviewed$/m);
  const { stdout } = await unproven(folder, 'check', '--changed', 'main');
  expect(stdout).toMatch(/^Skips +1 unreviewed, 0 reviewed on changed lines$/m);
});
