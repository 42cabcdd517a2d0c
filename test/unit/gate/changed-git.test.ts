import { execFileSync } from 'node:child_process';
import { chmodSync, rmSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { commitAll, git, judged } from '../../support/cli';
import { cobertura, lcov, lines } from '../../support/made-reports';
import { scratch, write } from '../../support/scratch';

afterEach(() => vi.unstubAllEnvs());

const [before, after] = [lines(3), lines(3).replace('step2', 'other2')];

function committed(files = {}) {
  const folder = scratch({ '.gitignore': 'reports/\n', ...files });
  commitAll(folder, 20);
  git(folder, ['checkout', '--quiet', '-b', 'work']);
  return folder;
}

describe.each([
  ['a.ts', 'reports/lcov.info', lcov],
  ['a.py', 'reports/coverage.xml', cobertura],
])('%s', (file, report, format) => {
  async function missed(folder: string, path = file) {
    write(folder, { [report]: format({ [path]: [0, 0, 0] }) });
    return (await judged(folder, '--changed', 'main')).places('uncovered');
  }

  it.each([
    ['-diff', { '.gitattributes': '* -diff\n' }, (text) => text],
    ['binary', { '.gitattributes': '* binary\n' }, (text) => text],
    ['UTF-16', {}, (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
    ['a NUL byte', {}, (text) => `${text}"\0"\n`],
    ['CR line ends', {}, (text) => text.replaceAll('\n', '\r')],
    ['CRLF in the checkout alone', { '.gitattributes': '* text\n' }, (text) => text.replaceAll('\n', '\r\n')],
  ])('is compared despite %s', async (_, more, saved) => {
    const folder = committed({ [file]: saved(before), ...more });
    expect(await missed(folder)).toEqual([]);
    write(folder, { [file]: saved(after) });
    expect(await missed(folder)).toEqual([`${file}:2`]);
  });

  it.each([
    ['assume-unchanged', (folder) => git(folder, ['update-index', '--assume-unchanged', file])],
    ['skip-worktree', (folder) => git(folder, ['update-index', '--skip-worktree', file])],
    ['core.worktree', (folder) => git(folder, ['config', 'core.worktree', scratch({ [file]: before })])],
    ['GIT_DIR', () => vi.stubEnv('GIT_DIR', join(committed({ [file]: after }), '.git'))],
    ['GIT_INDEX_FILE', () => vi.stubEnv('GIT_INDEX_FILE', join(scratch(), 'index'))],
    ['GIT_DIFF_OPTS', () => vi.stubEnv('GIT_DIFF_OPTS', '--unified=3')],
    [
      'a replace ref',
      (folder) => {
        commitAll(folder);
        git(folder, ['replace', `main:${file}`, `work:${file}`]);
      },
    ],
  ])('is compared despite %s', async (_, prepare) => {
    const folder = committed({ [file]: before });
    write(folder, { [file]: after });
    prepare(folder);
    expect(await missed(folder)).toEqual([`${file}:2`]);
  });

  it('is wholly changed when it is ignored but reported', async () => {
    const folder = committed({ '.gitignore': `reports/\n${file}\n`, [file]: before });
    expect(await missed(folder)).toEqual([`${file}:1-3`]);
  });

  it('is compared within a submodule', async () => {
    const folder = scratch({ '.gitignore': 'reports/\n', [`lib/${file}`]: before });
    commitAll(join(folder, 'lib'), 20);
    commitAll(folder, 20);
    expect(await missed(folder, `lib/${file}`)).toEqual([]);
    write(folder, { [`lib/${file}`]: after });
    commitAll(join(folder, 'lib'));
    expect(await missed(folder, `lib/${file}`)).toEqual([`lib/${file}:2`]);
  });

  it('is compared with what it linked to when it stops being a link', async () => {
    const folder = scratch({ '.gitignore': 'reports/\n', 'target.txt': before });
    symlinkSync('target.txt', join(folder, file));
    commitAll(folder, 20);
    rmSync(join(folder, file));
    write(folder, { [file]: after });
    expect(await missed(folder)).toEqual([`${file}:2`]);
  });

  it('is new when it is the second copy of a renamed file', async () => {
    const folder = committed({ [`old/${file}`]: before });
    rmSync(join(folder, 'old'), { recursive: true });
    write(folder, { [`one/${file}`]: before, [`two/${file}`]: before });
    expect([await missed(folder, `one/${file}`), await missed(folder, `two/${file}`)]).toEqual([
      [],
      [`two/${file}:1-3`],
    ]);
  });

  it('counts a later line of a statement as the line that the report names', async () => {
    const folder = committed({ [file]: 'one(\n  a,\n  b,\n)\n' });
    write(folder, { [file]: 'one(\n  c,\n  d,\n)\n' });
    write(folder, { [report]: format({ [file]: [0] }) });
    const result = await judged(folder, '--changed', 'main');
    expect([result.places('uncovered'), result.changed]).toMatchObject([[`${file}:1`], { covered: 0, total: 1 }]);
  });
});

it.each([
  ['src/deep/new.js', 'one();\n', 1, true],
  ['src/New.vue', '<script setup>\none();\n</script>\n', 1, true],
  ['src/New.svelte', '<p>{one()}</p>\n', 1, true],
  ['src/local.ts', 'one();\n', 1, true],
  ['scripts/new.ts', 'one();\n', 0, true],
  ['src/new.py', 'one()\n', 0, true],
  ['src/types.ts', 'export type A = 1;\n', 0, false],
  ['src/old.ts', 'one(); // Why.\n', 0, false],
  ['src/made.ts', 'one();\n', 0, false],
])('a change to %s, which no report measures', async (file, text, status, listed) => {
  const folder = committed({
    '.gitignore': 'reports/\nmade.ts\n',
    'unproven.toml': '[changed]\nfloor = 100\n',
    'src/a.ts': before,
    'src/old.ts': 'one();\n',
  });
  write(folder, { '.git/info/exclude': 'local.ts\n', [file]: text, 'reports/lcov.info': lcov({ 'src/a.ts': [1] }) });
  expect(await judged(folder, '--changed', 'main')).toMatchObject({
    status,
    changed: { notMeasured: listed ? [file] : [] },
  });
});

const entry =
  '[[skip]]\ncomponent = "db"\nreason = "The unit jobs start no server."\nowner = "core"\nruns_for_real = "nightly"\n';

it.each([
  ['a.test.ts', "it('stores', () => {});\n", 'stores', 'a.test.ts'],
  ['test_a.py', 'def test_stores():\n    pass\n', 'test_stores', 'test_a'],
])('never hides the skip of a required component in %s', async (file, text, name, group) => {
  const folder = committed({ [file]: text, 'skip-allowlist.toml': entry });
  const skipped = `<skipped message="CI-SKIP component=db test=${name} reason=no server"/>`;
  write(folder, {
    'reports/junit.xml': `<testsuite name="${file}"><testcase file="${file}" classname="${group}" name="${name}">${skipped}</testcase><testcase classname="${group}" name="other"/></testsuite>`,
  });
  expect(await judged(folder, '--changed', 'main')).toMatchObject({ status: 0, findings: [] });
  const required = await judged(folder, '--changed', 'main', '--require', 'db');
  expect([required.status, required.places('skip')]).toEqual([1, [`${file}:1`]]);
});

it.each([
  ['skip-allowlist.toml', `${entry}expires = "2020-01-01"\n`],
  ['a.ts', '// Stryker disable next-line all\nconst a = b > 1;\n'],
])('never hides a faulty review in %s', async (file, text) => {
  const result = await judged(committed({ [file]: text }), '--changed', 'main', '--scan-only');
  expect([result.status, result.of('review').length]).toEqual([1, 1]);
});

it('keeps a skip that a new comment causes', async () => {
  const test = 'package a\n\nfunc TestOne(t *testing.T) {}\n';
  const folder = committed({ 'a_test.go': test, 'skip-allowlist.toml': '' });
  write(folder, { 'a_test.go': `// +build slow\n\n${test}` });
  expect((await judged(folder, '--changed', 'main', '--scan-only')).places('skip')).toEqual(['a_test.go:1']);
});

it('says so when git refuses the owner of the folder', async () => {
  const folder = committed();
  // Only root can give a folder away, so git is told to take it for someone else's.
  const real = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim();
  const variables = 'GIT_TEST_ASSUME_DIFFERENT_OWNER=1 GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1';
  const tools = scratch({ git: `#!/bin/sh\n${variables} exec "${real}" "$@"\n` });
  chmodSync(join(tools, 'git'), 0o755);
  vi.stubEnv('PATH', tools + delimiter + process.env.PATH);
  expect((await judged(folder, '--changed', 'main', '--scan-only')).errors).toEqual([
    expect.stringMatching(/another user owns it.*safe\.directory/),
  ]);
});

it('says so when a partial clone lacks a file of the base', async () => {
  const origin = committed({ 'a.ts': before });
  write(origin, { 'a.ts': after });
  commitAll(origin);
  git(origin, ['config', 'uploadpack.allowFilter', 'true']);
  const clone = scratch();
  git(clone, ['clone', '--quiet', '--filter=blob:none', `file://${origin}`, '.']);
  expect((await judged(clone, '--changed', 'origin/main', '--scan-only')).errors).toEqual([
    expect.stringMatching(/partial clone lacks a\.ts/),
  ]);
});
