import { execFileSync } from 'node:child_process';
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { ensureDependencies, repository } from './dependencies.mjs';

const sizeLimit = 3_000_000;

/** Builds the extension and packages it at `path`. Returns its size in bytes. */
export function packageExtension(path) {
  ensureDependencies();
  const run = (...args) =>
    execFileSync(process.execPath, args, { cwd: repository, stdio: ['ignore', 'pipe', 'inherit'] });
  run('scripts/build.mjs');
  // The marketplace needs absolute links, which vsce can make only once the manifest names the repository.
  const { repository: address } = JSON.parse(readFileSync(join(repository, 'package.json'), 'utf8'));
  const links = address ? [] : ['--allow-missing-repository', '--no-rewrite-relative-links'];
  run('node_modules/@vscode/vsce/vsce', 'package', '--no-dependencies', ...links, '--out', path);
  const { size } = statSync(path);
  if (size >= sizeLimit)
    throw new Error(`${path} is ${size} bytes, over the limit of ${sizeLimit}. See .vscodeignore.`);
  return size;
}
