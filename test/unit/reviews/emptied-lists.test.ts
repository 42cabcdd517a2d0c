import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { judged, read, unproven } from '../../support/cli';
import { scratchFixture } from '../../support/scratch';

const reason = ['--reason', 'It was looked at closely.'];
const reviews = {
  skip: ['allow', ...reason, '--owner', 'a', '--runs-for-real', 'b'],
  survivor: ['mark', ...reason, '--in', 'ledger'],
};

/** Reviews the first finding of a kind, reopens it, and gives the findings before and after. */
async function reviewAndReopen(folder: string, kind: string, list: string) {
  const before = (await judged(folder)).findings;
  const { id } = before.find((finding) => finding.kind === kind);
  const [command, ...flags] = reviews[kind];
  await unproven(folder, command, id, ...flags);
  expect(read(folder, list)).toContain('looked at closely');
  await unproven(folder, 'reopen', id);
  return [before, (await judged(folder)).findings];
}

it.each([
  ['skip', 'test/skip-allowlist.toml'],
  ['survivor', 'test/equivalent-mutants.toml'],
])('reopening the %s that made a list restores the project', async (kind, list) => {
  const folder = scratchFixture('shop');
  const [before, after] = await reviewAndReopen(folder, kind, list);
  expect(after).toEqual(before);
  expect(existsSync(join(folder, list))).toBe(false);
});

it.each(['', '# Ask before adding to this list.\n'])('a list that the user wrote as %j stays', async (text) => {
  const folder = scratchFixture('shop', { 'test/skip-allowlist.toml': text });
  await reviewAndReopen(folder, 'skip', 'test/skip-allowlist.toml');
  expect(read(folder, 'test/skip-allowlist.toml')).toBe(text);
});
