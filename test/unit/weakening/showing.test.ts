import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { changedProject } from '../../support/change';
import { commitAll, git, judged, unproven } from '../../support/cli';
import { openLive } from '../../support/live';
import { lcov } from '../../support/made-reports';

const config = (src: number, lib: number) => `[changed]\nweakening = "fail"\n[floors]\nsrc = ${src}\nlib = ${lib}\n`;
const base = {
  'src/a.ts': 'a();\n',
  'src/c.ts': 'c(1 > 2);\n',
  'lib/b.ts': 'b();\n',
  'coverage/lcov.info': lcov({ 'src/a.ts': [1], 'lib/b.ts': [1] }),
  'unproven.toml': config(80, 80),
};
const change = {
  'unproven.toml': config(70, 90),
  'src/c.ts':
    '/* v8 ignore file -- runs <b>only</b> | on Windows */\n// Stryker disable next-line all: the order makes no difference\nc(1 > 2);\n',
  'test/a.test.ts': "it.skip('waits', () => {});\n",
  'test/skip-allowlist.toml':
    '[[skip]]\ncomponent = "n/a"\ntest = "test/a.test.ts::waits"\nreason = "It needs a real clock."\nowner = "core"\nruns_for_real = "the nightly job"\n',
};

test('the Markdown summary opens with what is better and worse, and the new reviews', async () => {
  const { stdout } = await unproven(changedProject(base, change), 'check', '--changed', 'HEAD', '--format', 'markdown');
  const [, better, worse, reviews] = stdout.split('### ');
  expect(better).toBe('Better\n\n- It raises the coverage floor of lib to 90%.\n- It adds 1 test.\n\n');
  expect(worse).toMatch(
    /^Worse\n\n- ❌ unproven.toml:4 This change lowers the coverage floor of src from 80% to 70%\. Undo.*\n\n$/,
  );
  expect(reviews.match(/(?<= \| )[^|]*(?:\\\|[^|]*)?(?= \|\n)/g).slice(2)).toEqual([
    'runs \\<b\\>only\\</b\\> \\| on Windows',
    'It needs a real clock.',
    'the order makes no difference',
  ]);
});

test('a committed change is compared with the merge base, and without --changed nothing is', async () => {
  const folder = changedProject(base, change);
  git(folder, ['checkout', '--quiet', '-b', 'work']);
  commitAll(folder);
  expect((await judged(folder, '--changed', 'main')).places('weakening')).toEqual(['src/c.ts:1', 'unproven.toml:4']);
  expect((await judged(folder, '--changed', 'work')).places('weakening')).toEqual([]);
  expect((await judged(folder)).places('weakening')).toEqual([]);
  const { stdout } = await unproven(folder, 'check', '--changed', 'work', '--format', 'markdown');
  expect(stdout).not.toContain('Reviews that this change adds');
});

test("the editor's changed-lines mode lists a weakening in the view", async () => {
  const { rows } = await openLive(changedProject(base, change), { changedSince: 'HEAD' });
  expect(await rows([], { kinds: ['weakening'] })).toMatchObject([
    {
      label: expect.stringContaining('lowers the coverage floor of src'),
      opens: { file: 'unproven.toml', at: { start: { line: 4 } } },
    },
  ]);
});

test('new code under an older ignore comment is no weakening, but the summary tells of it', async () => {
  const hidden = '/* v8 ignore file */\nc();\n';
  const folder = changedProject({ ...base, 'src/c.ts': hidden }, { 'src/c.ts': `${hidden}d();\ne();\n` });
  const { status, stdout } = await unproven(folder, 'check', '--changed', 'HEAD', '--format', 'markdown');
  expect([status, stdout]).toEqual([0, expect.stringContaining('It adds 2 lines to code that an older comment hides')]);
});

test('settings that were a link count as deleted when the link is', async () => {
  const folder = changedProject({ ...base, 'shared.toml': config(80, 80) }, { 'unproven.toml': null });
  symlinkSync('shared.toml', join(folder, 'unproven.toml'));
  commitAll(folder);
  rmSync(join(folder, 'unproven.toml'));
  expect((await judged(folder, '--changed', 'HEAD')).of('weakening').map(({ fails }) => fails)).toEqual([true, true]);
});

test('the change that sets the gate up passes it', async () => {
  const folder = changedProject({ ...base, 'unproven.toml': '' }, {});
  expect((await unproven(folder, 'init')).status).toBe(0);
  const result = await judged(folder, '--changed', 'HEAD');
  expect([result.status, result.of('weakening').filter(({ state }) => state === 'open')]).toEqual([0, []]);
});
