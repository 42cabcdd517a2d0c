// Lint, types, the import-direction check, and the unit, protocol, Windows and editor tests. Each runs even if one before failed.
import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { ensureDependencies, repository } from './lib/dependencies.mjs';
import { installRealTools } from './lib/real-tools.mjs';

const vitest = (name, { project = name, args = '', env = {} } = {}) => ({
  name: `${name} tests`,
  command: `npx vitest run --project ${project} --reporter=default --reporter=junit --outputFile.junit=reports/tests/junit-${name}.xml ${args}`,
  env,
});
const steps = [
  { name: 'lint', command: 'npm run --silent lint' },
  { name: 'types', command: 'npm run --silent types' },
  { name: 'import direction', command: 'node scripts/check-imports.mjs' },
  // By default vitest leaves a core free, which on two cores nearly doubles the time.
  vitest('unit-and-protocol', { project: '"unit*" --project protocol', args: '--coverage --maxWorkers=100%' }),
  vitest('windows'),
  vitest('editor'),
  vitest('oldest-editor', { project: 'editor', args: 'main-job', env: { UNPROVEN_EDITOR: 'code-server-oldest' } }),
];

ensureDependencies();
for (const problem of installRealTools('python', 'gremlins', 'test-runners')) console.error(problem);
// A report left by an earlier run must not speak for this one.
for (const folder of ['coverage', 'reports/tests']) rmSync(join(repository, folder), { recursive: true, force: true });
const failed = steps.filter(({ name, command, env = {} }) => {
  console.log(`\n== ${name}`);
  return (
    spawnSync(command, { cwd: repository, env: { ...process.env, ...env }, shell: true, stdio: 'inherit' }).status !== 0
  );
});
console.log(failed.length === 0 ? '\nEvery step passed.' : `\nFailed: ${failed.map(({ name }) => name).join(', ')}.`);
process.exitCode = failed.length === 0 ? 0 : 1;
