// Runs Stryker as stryker.config.mjs says. Further arguments go to Stryker, such as `--force` for a run from scratch.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { ensureDependencies, repository } from './lib/dependencies.mjs';

ensureDependencies();
const stryker = join(repository, 'node_modules/@stryker-mutator/core/bin/stryker.js');
const { status } = spawnSync(process.execPath, [stryker, 'run', ...process.argv.slice(2)], {
  cwd: repository,
  stdio: 'inherit',
});
process.exitCode = status ?? 1;
