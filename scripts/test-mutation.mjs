// Runs Stryker as stryker.config.mjs says. With `--since REF` as the first arguments, it mutates only the lines
// that differ from that commit. Further arguments go to Stryker, such as `--force` for a run from scratch.
import { execFileSync, spawnSync } from 'node:child_process';
import { join, matchesGlob } from 'node:path';
import config from '../stryker.config.mjs';
import { ensureDependencies, repository } from './lib/dependencies.mjs';

/** As `file:first-last`, in the files that are mutated at all. */
function changedRanges(ref) {
  const diff = (...args) => execFileSync('git', ['diff', ref, ...args], { cwd: repository, encoding: 'utf8' });
  const files = diff('--name-only', '--diff-filter=d').split('\n');
  return files
    .filter((file) => config.mutate.some((glob) => matchesGlob(file, glob)))
    .flatMap((file) =>
      [...diff('--unified=0', '--', file).matchAll(/^@@ \S+ \+(\d+)(?:,(\d+))?/gm)]
        .filter(([, , count]) => count !== '0')
        .map(([, first, count = 1]) => `${file}:${first}-${Number(first) + Number(count) - 1}`),
    );
}

const args = process.argv.slice(2);
if (args[0] === '--since') {
  const ranges = changedRanges(args[1]);
  if (ranges.length === 0) {
    console.log(`No line of the code that is mutated has changed since ${args[1]}.`);
    process.exit(0);
  }
  args.splice(0, 2, '--mutate', ranges.join(), '--allowEmpty');
}

ensureDependencies();
const stryker = join(repository, 'node_modules/@stryker-mutator/core/bin/stryker.js');
const { status } = spawnSync(process.execPath, [stryker, 'run', ...args], { cwd: repository, stdio: 'inherit' });
process.exitCode = status ?? 1;
