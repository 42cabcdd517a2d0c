import { execFileSync } from 'node:child_process';
import { chmodSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { commitAll, edit, git, judged } from '../../support/cli';
import { cobertura, lcov, lines, stryker } from '../../support/made-reports';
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

  it('is no part of the change when git ignores it', async () => {
    const folder = committed({ '.gitignore': `reports/\n${file}\n`, [file]: before });
    expect(await missed(folder)).toEqual([]);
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
  ['src/local.ts', 'one();\n', 1, true],
  ['src/made.ts', 'one();\n', 0, false],
])('only a .gitignore keeps an unmeasured file out of the change: %s', async (file, text, status, listed) => {
  const folder = committed({
    '.gitignore': 'reports/\nmade.ts\n',
    'unproven.toml': '[changed]\nfloor = 100\n',
    'src/a.ts': before,
  });
  write(folder, { '.git/info/exclude': 'local.ts\n', [file]: text, 'reports/lcov.info': lcov({ 'src/a.ts': [1] }) });
  expect(await judged(folder, '--changed', 'main')).toMatchObject({
    status,
    changed: { notMeasured: listed ? [file] : [] },
  });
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

it('measures a staged file with an odd name, and nothing that changed only on the other branch', async () => {
  const folder = branch();
  write(folder, { 'new "é".ts': lines(1) });
  git(folder, ['add', 'new "é".ts']);
  write(folder, { 'reports/lcov.info': lcov({ 'new "é".ts': [1], 'theirs.ts': [0] }) });
  expect((await judged(folder, '--changed', 'main')).changed).toEqual({
    ref: 'main',
    covered: 1,
    total: 1,
    notMeasured: [],
  });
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
