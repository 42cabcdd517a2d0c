import { join } from 'node:path';
import { expect, it } from 'vitest';
import { commitAll, git } from '../support/cli';
import { startServer } from '../support/language-client';
import { lcov, lines } from '../support/made-reports';
import { scratch, write } from '../support/scratch';

/** A checkout whose second line is committed and not pushed. */
function ahead(kind: string) {
  const [remote, main] = [scratch(), scratch({ 'a.ts': lines(2), '.gitignore': 'coverage/\n' })];
  git(remote, ['init', '--quiet', '--bare']);
  commitAll(main, 20);
  git(main, ['remote', 'add', 'origin', remote]);
  git(main, ['push', '--quiet', 'origin', 'main']);
  const folder = kind === 'a linked worktree' ? join(scratch(), 'linked') : main;
  if (folder !== main) git(main, ['worktree', 'add', '--quiet', '-b', 'topic/one', folder]);
  write(folder, { 'a.ts': lines(2).replace('step2', 'other2') });
  git(folder, ['commit', '--quiet', '--all', '--message', 'Change']);
  write(folder, { 'coverage/lcov.info': lcov({ 'a.ts': [0, 0] }) });
  if (kind === 'packed refs') git(folder, ['pack-refs', '--all']);
  return folder;
}

it.each(['loose refs', 'packed refs', 'a linked worktree'])(
  'the filter follows refs that move, with %s',
  async (kind) => {
    const folder = ahead(kind);
    const client = await startServer(folder, { settings: { changedSince: 'origin/main' } });
    await client.open('a.ts');
    await client.expectPlaces('uncovered', ['a.ts:2']);
    for (const [args, places] of [
      [['push', '--quiet', 'origin', 'HEAD:main'], []],
      [['update-ref', 'refs/remotes/origin/main', 'HEAD~'], ['a.ts:2']],
      [['fetch', '--quiet'], []],
      [['reset', '--soft', 'HEAD~'], ['a.ts:2']],
    ]) {
      git(folder, args);
      await client.expectPlaces('uncovered', places);
    }
  },
);

it('the status says why the filter is not applied, until the ref comes', async () => {
  const folder = ahead('loose refs');
  const client = await startServer(folder, { settings: { changedSince: 'release/next' } });
  const status = () => client.request('unproven/status', { uri: null });
  await client.open('a.ts');
  await client.settled();
  expect(await status()).toMatchObject({
    changedSince: null,
    whyUnfiltered: expect.stringContaining('no ref named release/next'),
    notes: ['changed lines unknown'],
  });
  git(folder, ['branch', 'release/next', 'HEAD~']);
  await expect.poll(status, { timeout: 30_000 }).toMatchObject({ changedSince: 'release/next', whyUnfiltered: null });
  await client.type('a.ts', (text) => `// Why.\n${text}`);
  await client.expectPlaces('uncovered', ['a.ts:3']);
});

it('a weakening shows on its line as it is typed, and goes when it has a reason', async () => {
  const folder = scratch({
    'a.ts': lines(2),
    'unproven.toml': '[floors]\n"." = 80\n',
    'coverage/lcov.info': lcov({ 'a.ts': [1, 1] }),
  });
  commitAll(folder, 20);
  const client = await startServer(folder, { settings: { changedSince: 'HEAD' } });
  await client.open('a.ts');
  await client.open('unproven.toml');
  await client.type('a.ts', (text) => text.replace('step2', '/* v8 ignore next */\nstep2'));
  await client.type('unproven.toml', (text) => text.replace('80', '8'));
  await client.expectPlaces('weakening', ['a.ts:2', 'unproven.toml:2']);
  await client.type('a.ts', (text) => text.replace('next', 'next -- only runs on Windows'));
  await client.expectPlaces('weakening', ['unproven.toml:2']);
});
