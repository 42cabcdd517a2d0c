// Lint, types, the import-direction check, and the unit, protocol and editor tests. Each runs even if one before failed.
import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { ensureDependencies, repository } from './lib/dependencies.mjs';

const vitest = (project, ...more) => [
  `${project} tests`,
  [
    'npx vitest run --project',
    project,
    `--reporter=default --reporter=junit --outputFile.junit=reports/tests/junit-${project}.xml`,
    ...more,
  ].join(' '),
];
const steps = [
  ['lint', 'npm run --silent lint'],
  ['types', 'npm run --silent types'],
  ['import direction', 'node scripts/check-imports.mjs'],
  vitest('unit', '--coverage'),
  vitest('protocol'),
  vitest('editor'),
];

ensureDependencies();
// A report left by an earlier run must not speak for this one.
for (const folder of ['coverage', 'reports/tests']) rmSync(join(repository, folder), { recursive: true, force: true });
const failed = steps.filter(([name, command]) => {
  console.log(`\n== ${name}`);
  return spawnSync(command, { cwd: repository, shell: true, stdio: 'inherit' }).status !== 0;
});
console.log(failed.length === 0 ? '\nEvery step passed.' : `\nFailed: ${failed.map(([name]) => name).join(', ')}.`);
process.exitCode = failed.length === 0 ? 0 : 1;
