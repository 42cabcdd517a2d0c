import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { changedWithoutGit } from '../../support/change';
import { judged, unproven } from '../../support/cli';
import { junit, lcov, lines } from '../../support/made-reports';
import { setAge, write } from '../../support/scratch';

const kept = async (base, change, ...flags) =>
  (await judged(changedWithoutGit(base, change), '--changed', 'HEAD', ...flags)).places('skip');

it('keeps a new construct and hides an old one', async () => {
  const old = "describe('all', () => {\n  it('one', () => {});\n});\nit.skip('old', () => {});\n";
  const change = { 'a.test.ts': old.replace('describe', 'describe.skip') };
  expect(await kept({ 'a.test.ts': old }, change, '--scan-only')).toEqual(['a.test.ts:1']);
});

it('keeps a skip that a new comment causes', async () => {
  const test = 'package a\n\nfunc TestOne(t *testing.T) {}\n';
  const base = { 'a_test.go': test, 'skip-allowlist.toml': '' };
  expect(await kept(base, { 'a_test.go': `// +build slow\n\n${test}` }, '--scan-only')).toEqual(['a_test.go:1']);
});

describe('a skipped test on an old line', () => {
  const suite = "describe.skipIf(offline)('all', () => {\n  it('one', () => {});\n});\nit('two', () => {});\n";
  const report = { 'reports/junit.xml': junit('a.test.ts', { 'all > one': 'skipped', two: 'passed' }) };

  it.each([
    ['is hidden in an unchanged file', suite, 0],
    ['is hidden when another test changes', suite.replace("'two', ()", "'two', async ()"), 0],
    ['is kept when its suite has begun to skip', suite.replace('.skipIf(offline)', ''), 1],
    ["is kept when its suite's condition changes", suite.replace('offline', 'slow'), 1],
  ])('%s', async (_, before, amount) => {
    expect(await kept({ 'a.test.ts': before }, { 'a.test.ts': suite, ...report })).toHaveLength(amount);
  });
});

describe('an old test that a helper skips', () => {
  const helper = 'import pytest\n\ndef need_db():\n    pytest.skip("no database")\n\ndef other():\n    return 1\n';
  const test = { 'test_a.py': 'from conftest import need_db\n\ndef test_stores():\n    need_db()\n' };
  const skipped = '<skipped type="pytest.skip" message="no database">conftest.py:4: no database</skipped>';
  const report = {
    'reports/junit.xml': `<testsuite name="pytest"><testcase classname="test_a" name="test_stores">${skipped}</testcase></testsuite>`,
  };

  it.each([
    ['is hidden when the helper is unchanged', { 'conftest.py': helper }, []],
    ["is hidden when other code in the helper's file changes", { 'conftest.py': helper.replace('1', '2') }, []],
    [
      'is kept when the helper has begun to skip',
      { 'conftest.py': helper.replace('pytest.skip', 'print') },
      ['test_a.py:3'],
    ],
    ["is kept when the helper's file is new", {}, ['test_a.py:3']],
  ])('%s', async (_, before, places) => {
    expect(await kept({ ...test, ...before }, { 'conftest.py': helper, ...report })).toEqual(places);
  });

  it('is kept when the new skip has moved since the report', async () => {
    const padded = helper.replace('\n', '\n# A note.'.repeat(9) + '\n');
    const moved = { 'reports/junit.xml': report['reports/junit.xml'].replace('py:4', 'py:13') };
    const before = { ...test, 'conftest.py': padded.replace('pytest.skip', 'print') };
    const folder = changedWithoutGit(before, { 'conftest.py': padded, ...moved });
    setAge(join(folder, 'conftest.py'), 5);
    setAge(join(folder, 'reports/junit.xml'), 4);
    expect((await judged(folder, '--changed', 'HEAD')).places('skip')).toEqual(['test_a.py:3']);
    write(folder, { 'conftest.py': helper });
    expect((await judged(folder, '--changed', 'HEAD')).places('skip')).toEqual(['test_a.py:3']);
  });
});

it('keeps a new ignore comment that reads like an old one, and hides the old one', async () => {
  const old = '/* v8 ignore next */\none();\ntwo();\n';
  const change = { 'a.ts': old.replace('two', '/* v8 ignore next */\ntwo'), 'lcov.info': lcov({ 'a.ts': ['DA:2,1'] }) };
  const result = await judged(changedWithoutGit({ 'a.ts': old }, change), '--changed', 'HEAD');
  expect(result.places('ignored')).toEqual(['a.ts:3']);
});

it('says when its count of skips is of changed lines alone', async () => {
  const folder = changedWithoutGit(
    { 'a.ts': lines(1), 'a.test.ts': "it.skip('old', () => {});\n" },
    { 'b.test.ts': "it.skip('new', () => {});\n", 'reports/lcov.info': lcov({ 'a.ts': [1] }) },
  );
  expect((await unproven(folder, 'check')).stdout).toMatch(/^Skips +2 unreviewed, 0 reviewed$/m);
  const { stdout } = await unproven(folder, 'check', '--changed', 'HEAD');
  expect(stdout).toMatch(/^Skips +1 unreviewed, 0 reviewed on changed lines$/m);
});
