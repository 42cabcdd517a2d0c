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
