// Installs the real coverage, mutation and test tools, then runs the tests that need them. Arguments go to vitest.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { ensureDependencies, repository } from './lib/dependencies.mjs';
import { installRealTools, realToolsEnvironment } from './lib/real-tools.mjs';

ensureDependencies();
for (const problem of installRealTools()) console.error(problem);

const vitest = join(repository, 'node_modules', 'vitest', 'vitest.mjs');
const { status } = spawnSync(process.execPath, [vitest, 'run', '--project', 'tools', ...process.argv.slice(2)], {
  cwd: repository,
  env: realToolsEnvironment(),
  stdio: 'inherit',
});
process.exitCode = status ?? 1;
