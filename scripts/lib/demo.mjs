import { cpSync, mkdirSync, readdirSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { repository } from './dependencies.mjs';

export function copyDemo(folder) {
  cpSync(join(repository, 'demo'), folder, { recursive: true });
  levelTimes(folder);
}

/** Gives all files one time, as in a fresh clone, so that no report looks older than its source. */
export function levelTimes(folder) {
  const time = new Date(Date.now() - 600_000);
  for (const entry of readdirSync(folder, { recursive: true })) utimesSync(join(folder, entry), time, time);
}

/** Lends this repository's vitest and Stryker to a copy of the demo, so that its tests can be run and re-run. */
export function lendPackages(folder) {
  const ours = join(repository, 'node_modules');
  // One link a package, so that the tools' caches land in the copy.
  mkdirSync(join(folder, 'node_modules'));
  for (const name of readdirSync(ours)) {
    if (name.startsWith('.') && name !== '.bin') continue;
    symlinkSync(join(ours, name), join(folder, 'node_modules', name), 'junction');
  }
}
