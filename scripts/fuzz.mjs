// Feeds our parsers damaged reports, lists, source, pushed results and output of git, for a while:
// `npm run fuzz -- [seconds] [seed]`. A failure prints its input.
import { spawnSync } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { join } from 'node:path';
import { ensureDependencies, repository } from './lib/dependencies.mjs';

const [seconds = '300', seed = String(randomInt(2 ** 31))] = process.argv.slice(2);
if (!(Number(seconds) > 0) || !Number.isInteger(Number(seed))) {
  console.error('Usage: npm run fuzz -- [seconds] [seed]');
  process.exit(2);
}

ensureDependencies();
console.log(`Fuzzing the readers for ${seconds} s. To repeat it: npm run fuzz -- ${seconds} ${seed}`);
const vitest = join(repository, 'node_modules', 'vitest', 'vitest.mjs');
const { status } = spawnSync(process.execPath, [vitest, 'run', '--project', 'unit', 'damage.test.ts'], {
  cwd: repository,
  env: { ...process.env, UNPROVEN_FUZZ_SECONDS: seconds, UNPROVEN_SEED: seed },
  stdio: 'inherit',
});
process.exitCode = status ?? 1;
