// Times twenty mutants of one file re-tested at once against twenty single re-tests, with each real tool or those named.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { parseArgs } from 'node:util';
import { lendPackages } from './lib/demo.mjs';
import { repository } from './lib/dependencies.mjs';
import { atLimits, besideLimits, limitProjects } from './lib/limit-projects.mjs';
import { installRealTools, realToolsEnvironment } from './lib/real-tools.mjs';

const numbers = Array.from({ length: 20 }, (_, index) => 10 * (index + 1));
// `--singles N` times only N of the single re-tests, and scales their sum to twenty.
const { values, positionals: named } = parseArgs({
  options: { singles: { type: 'string', default: '20' } },
  allowPositionals: true,
});
const half = Math.min(Math.ceil(Number(values.singles) / 2), 10);

for (const problem of installRealTools()) console.error(problem);
for (const tool of named.length > 0 ? named : Object.keys(limitProjects)) {
  const home = mkdtempSync(join(tmpdir(), 'unproven-bench-'));
  try {
    console.log(measure(tool, home));
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}

function measure(tool, home) {
  const { files, tests, testFile, source, mutate } = limitProjects[tool];
  const cwd = join(home, 'project');
  const write = (texts) => {
    for (const [file, text] of Object.entries(texts)) {
      mkdirSync(dirname(join(cwd, file)), { recursive: true });
      writeFileSync(join(cwd, file), text);
    }
  };
  const run = (cache, program, ...args) => {
    const env = { ...realToolsEnvironment(), UNPROVEN_CACHE_DIR: join(home, cache) };
    return spawnSync(program, args, { cwd, env, encoding: 'utf8', maxBuffer: 2 ** 28 });
  };
  const unproven = (cache, ...args) => run(cache, process.execPath, join(repository, 'dist/cli.js'), ...args);
  write({ ...files(numbers), [testFile]: tests(besideLimits(numbers)) });
  if (tool === 'stryker') lendPackages(cwd);
  run('report', ...mutate);
  const { findings } = JSON.parse(unproven('report', 'check', '--format', 'json').stdout);
  const ids = findings.filter(({ kind }) => kind === 'survivor').map(({ id }) => id);
  if (ids.length !== numbers.length) throw new Error(`${tool} left ${ids.length} survivors instead of twenty.`);

  // Each re-test has a cache of its own, so that none is spared by another's kills, and a comment of its own in the
  // tests, so that none finds another's builds in Go's cache.
  const seconds = (cache, operand) => {
    const comment = `${tool === 'mutmut' ? '#' : '//'} ${home} ${cache}\n`;
    write({ [testFile]: tests([...besideLimits(numbers), ...atLimits(numbers)]) + comment });
    const start = performance.now();
    const { status, stderr } = unproven(cache, 'retest', operand);
    if (status !== 0) throw new Error(`${tool} did not kill ${operand}:\n${stderr}`);
    return (performance.now() - start) / 1000;
  };
  const timeOf = (some) => some.reduce((total, id) => total + seconds(id, id), 0);
  // The batch runs between the halves, so that a change in the machine's load weighs on both sides.
  const [before, batch, after] = [timeOf(ids.slice(0, half)), seconds('batch', source), timeOf(ids.slice(-half))];
  const singly = ((before + after) * 10) / half;
  return `${tool}: at once ${batch.toFixed(1)} s, singly ${singly.toFixed(1)} s, ratio ${(batch / singly).toFixed(2)}`;
}
