import { spawnSync } from 'node:child_process';
import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { cli } from '../support/language-client';
import { scratch, write } from '../support/scratch';

const author = { NAME: 'Test', EMAIL: 'test@example.com' };
const identity = Object.entries(author).flatMap(([key, value]) => [
  [`GIT_AUTHOR_${key}`, value],
  [`GIT_COMMITTER_${key}`, value],
]);

/** A line of `…` stands for any lines. */
const patternOf = (shown: string) =>
  new RegExp(`^${shown.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&').replaceAll('…\n', '[^]*')}$`);

it('the commands of the guide print what it shows', { timeout: 240_000 }, () => {
  const cwd = scratch({});
  const env = { ...process.env, ...Object.fromEntries(identity), CI: '', NO_COLOR: '1' };
  const blocks = readFileSync('docs/guide.md', 'utf8').matchAll(/(?:(Add to )?`(\S+)`:\n\n)?^```\w+\n([^]*?)^```/gm);
  let commands = 0;
  for (const [, adds, file, text] of blocks) {
    if (adds) appendFileSync(join(cwd, file), text);
    else if (file) write(cwd, { [file]: text });
    for (const [, command, shown] of text.matchAll(/^\$ (.*)\n((?:(?!\$ ).*\n)*)/gm)) {
      const line = command.replace(/^unproven/, `"${process.execPath}" "${cli}"`);
      const { stdout, status } = spawnSync('sh', ['-c', line], { cwd, env, encoding: 'utf8' });
      expect({ command, stdout, status }).toEqual({
        command,
        stdout: expect.stringMatching(patternOf(shown)),
        status: shown.includes('The gate fails') ? 1 : 0,
      });
      commands++;
    }
  }
  expect(commands).toBeGreaterThan(8);
});
