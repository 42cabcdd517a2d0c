import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { repository } from './dependencies.mjs';

export function copyDemo(folder) {
  cpSync(join(repository, 'demo'), folder, { recursive: true });
  levelTimes(folder);
}

/** What the last commit lacks: the upper limit of a coupon, and the test for it. */
const uncommitted = {
  'src/discount.ts': /  if \(percent > 100\) \{[^}]*\}\r?\n/,
  'test/discount.test.ts': / *expect\(clampPercent\(140\)\).*\r?\n/,
};

/** Makes a copy of the demo a git repository with an uncommitted change, for the commands that compare with a base. */
export function commitDemo(folder) {
  const edited = Object.entries(uncommitted).map(([file, added]) => {
    const path = join(folder, file);
    const text = readFileSync(path, 'utf8');
    writeFileSync(path, text.replace(added, ''));
    return [path, text];
  });
  writeFileSync(join(folder, '.gitignore'), 'node_modules\ncoverage\nreports\n');
  const settings = ['user.name=Demo', 'user.email=demo@example.com', 'commit.gpgsign=false', 'core.autocrlf=false'];
  const git = (...args) =>
    execFileSync('git', [...settings.flatMap((one) => ['-c', one]), ...args], { cwd: folder, stdio: 'pipe' });
  try {
    git('init', '--initial-branch=main');
    git('add', '.');
    git('commit', '--no-verify', '--message=Open the shop');
  } finally {
    for (const [path, text] of edited) writeFileSync(path, text);
    levelTimes(folder);
  }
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
