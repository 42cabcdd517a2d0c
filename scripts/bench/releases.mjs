// The same work by today's command and by the released ones, taken in turn.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { repository } from '../lib/dependencies.mjs';
import { cli } from './processes.mjs';
import { inTurn, ms, row, times } from './table.mjs';

const releases = ['303ce8c', '6d5f043'];

/** `prepare` takes a command, and gives a function that measures it once, in milliseconds. */
export async function againstReleases(work, scratch, runs, prepare) {
  const commands = releases.map((commit) => releasedCommand(scratch, commit));
  if (commands.includes(null)) return console.log(`| ${work} | | | | | not run: this clone lacks a released commit |`);
  const measurements = [cli, ...commands].map(prepare).map((take) => async () => ({ time: await take() }));
  const [today, ...before] = (await inTurn(runs, ...measurements)).map(({ time }) => time);
  row(
    `${work}, against the releases`,
    ms(today),
    before.map((time, at) => `${ms(time)} at ${releases[at]}`).join(', '),
    `${before.map((time) => times(today / time)).join(' and ')} the time`,
    'no slower than the last (1.1×)',
    today <= 1.1 * before[0],
  );
}

/** Builds a commit with today's packages. Null in a clone that lacks it. */
export function releasedCommand(scratch, commit) {
  const folder = join(scratch, commit);
  const command = join(folder, 'dist/cli.js');
  if (existsSync(command)) return command;
  const archive = spawnSync('git', ['archive', commit], { cwd: repository, maxBuffer: 2 ** 30 });
  if (archive.status !== 0) return null;
  mkdirSync(folder, { recursive: true });
  execFileSync('tar', ['-x', '-C', folder], { input: archive.stdout });
  symlinkSync(join(repository, 'node_modules'), join(folder, 'node_modules'), 'junction');
  execFileSync(process.execPath, [join(folder, 'scripts/build.mjs')], { stdio: 'inherit' });
  return command;
}
