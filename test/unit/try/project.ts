import { unproven } from '../../support/cli';
import { scratch } from '../../support/scratch';

export const source = 'exports.free = (total) => total > 50;\n';
export const check = "require('node:assert')(require('./src/fee.js').free(90));\n";

/** A project whose one test is the script `check.js`, which first runs `before`. */
export function project(files: Record<string, string | Uint8Array> = {}, before = '') {
  return scratch({
    'unproven.toml': '[run]\ntests = ["node", "check.js"]\n',
    'src/fee.js': source,
    'check.js': before + check,
    ...files,
  });
}

export function tryFault(folder: string, replacement: string, ...more: string[]) {
  return unproven(folder, 'try', 'src/fee.js', '--replace', 'total > 50', '--with', replacement, ...more);
}

/** Code that sets `run` to the number of this run of the tests, from 1, counted outside the project. */
export function countingRuns(log = `${scratch()}/runs`) {
  const path = JSON.stringify(log);
  return `require('fs').appendFileSync(${path}, 'x'); const run = require('fs').readFileSync(${path}).length;\n`;
}
