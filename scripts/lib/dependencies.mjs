import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const repository = fileURLToPath(new URL('../..', import.meta.url));

/** Where the scripts install editors and other people's tools, one folder each. */
export const toolCache = process.env.UNPROVEN_DEV_CACHE ?? join(homedir(), '.cache', 'unproven-dev');

/** Installs the locked packages on a fresh clone, so that each npm script works as the first command. */
export function ensureDependencies() {
  if (existsSync(join(repository, 'node_modules', 'esbuild'))) return;
  execSync('npm ci --ignore-scripts --include=dev --global=false', { cwd: repository, stdio: ['ignore', 2, 2] });
}
