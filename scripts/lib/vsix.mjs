import { execFileSync } from 'node:child_process';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ensureDependencies, repository } from './dependencies.mjs';
import { sourceOf } from './source.mjs';

const sizeLimit = 5_000_000;

/**
 * The README for the extension's page, where a relative link leads nowhere. Links go to the commit on its git host.
 * Without a host, a link becomes its text, and pictures are left out, since the page shows none that is embedded.
 */
export function extensionPage(source) {
  const [, host, commit] = /^git\+(.*?)(?:\.git)?#(\w+)$/.exec(source ?? '') ?? [];
  const readme = readFileSync(join(repository, 'README.md'), 'utf8');
  return readme.replace(/(!?)\[([^\]]*)\]\((?!https:)([^)]+)\)/g, (_, isPicture, text, path) => {
    if (host !== undefined) return `${isPicture}[${text}](${host}/${isPicture ? 'raw' : 'blob'}/${commit}/${path})`;
    return isPicture ? '' : text;
  });
}

/** Builds the extension and packages it at `path`. Returns its size in bytes. */
export function packageExtension(path) {
  ensureDependencies();
  const run = (...args) =>
    execFileSync(process.execPath, args, { cwd: repository, stdio: ['ignore', 'pipe', 'inherit'] });
  run('scripts/build.mjs');
  writeFileSync(join(repository, 'dist/README.md'), extensionPage(sourceOf(repository)));
  const readme = ['--readme-path', 'dist/README.md', '--allow-missing-repository', '--no-rewrite-relative-links'];
  run('node_modules/@vscode/vsce/vsce', 'package', '--no-dependencies', ...readme, '--out', path);
  const { size } = statSync(path);
  if (size >= sizeLimit)
    throw new Error(`${path} is ${size} bytes, over the limit of ${sizeLimit}. See .vscodeignore.`);
  return size;
}
