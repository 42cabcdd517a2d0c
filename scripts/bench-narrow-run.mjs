// Times `unproven run mutation --changed` against the best hand-written command for the same mutants, with each tool.
// The two take turns, and the ratio is that of their medians. Arguments choose tools by name.
// It needs Linux, which tells the processor time of a child's descendants. A busy machine disturbs that less than the clock.
import { spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { lendPackages } from './lib/demo.mjs';
import { repository } from './lib/dependencies.mjs';
import { installRealTools, realToolsEnvironment } from './lib/real-tools.mjs';

const rounds = Number(process.env.UNPROVEN_BENCH_ROUNDS ?? 3);
const tools = {
  stryker: {
    project: 'js-parcel',
    change: ['src/postage.js', 'grams > 500', '500 < grams'],
    byHand: 'node node_modules/@stryker-mutator/core/bin/stryker.js run --mutate src/postage.js:4-4 --reporters json',
  },
  mutmut: {
    project: 'py-fines',
    change: ['src/fines/late.py', 'days <= grace', 'grace >= days'],
    byHand: 'mutmut run fines.late.x_fine__mutmut_*',
  },
  gremlins: {
    project: 'go-stock',
    change: ['shelf/shelf.go', 'held >= minimum', 'minimum <= held'],
    byHand: 'gremlins unleash --diff HEAD --timeout-coefficient 100 --output gremlins.json',
  },
  'cargo-mutants': {
    project: 'rust-tariff',
    change: ['src/zone.rs', 'if weekend', 'if weekend == true'],
    byHand: 'cargo mutants --in-diff change.diff',
  },
  pit: {
    project: 'java-tolls',
    change: ['src/main/java/com/example/tolls/Toll.java', 'axles > 2', '2 < axles'],
    byHand:
      'mvn -B test-compile org.pitest:pitest-maven:mutationCoverage -DoutputFormats=XML -DtargetClasses=com.example.tolls.Toll* -DexcludedMethods=isFree,use -DtargetTests=*',
  },
};

for (const problem of installRealTools()) console.error(problem);
const chosen = process.argv.slice(2);
for (const [name, tool] of Object.entries(tools)) {
  if (chosen.length > 0 && !chosen.includes(name)) continue;
  const folder = mkdtempSync(join(tmpdir(), 'unproven-bench-'));
  try {
    console.log(`${name}: ${measure(folder, tool)}`);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

function measure(folder, { project, change: [file, before, after], byHand }) {
  const env = { ...realToolsEnvironment(), UNPROVEN_CACHE_DIR: join(folder, '.git/cache') };
  const start = (...[program, ...args]) => spawnSync(program, args, { cwd: folder, env, encoding: 'utf8' });
  const seconds = (words, statuses) => {
    const [began, used] = [performance.now(), processorSeconds()];
    const { status, stdout, stderr } = start(...words);
    if (!statuses.includes(status)) throw new Error(`${words.join(' ')} failed:\n${stdout}${stderr}`);
    return { clock: (performance.now() - began) / 1000, processor: processorSeconds() - used };
  };
  cpSync(join(repository, 'test/tools/projects', project), folder, { recursive: true });
  start('git', 'init');
  start('git', 'add', '.');
  start('git', '-c', 'user.name=Bench', '-c', 'user.email=bench@example.invalid', 'commit', '-m', 'Start');
  if (project.startsWith('js-')) lendPackages(folder);
  writeFileSync(join(folder, file), readFileSync(join(folder, file), 'utf8').replace(before, after));
  writeFileSync(join(folder, 'change.diff'), start('git', 'diff').stdout);

  const ours = [process.execPath, join(repository, 'dist/cli.js'), 'run', 'mutation', '--changed', 'HEAD'];
  // cargo-mutants ends with 2 when a mutant survives. The first round only warms the tools' caches.
  const times = Array.from({ length: rounds + 1 }, () => [
    seconds(byHand.split(' '), [0, 2]),
    seconds(ours, [0]),
  ]).slice(1);
  const compared = ['clock', 'processor'].map((kind) => {
    const [theirs, own] = [0, 1].map(
      (side) => times.map((pair) => pair[side][kind]).sort((a, b) => a - b)[rounds >> 1],
    );
    return `${kind} ${theirs.toFixed(2)} s by hand, ${own.toFixed(2)} s with unproven run, ratio ${(own / theirs).toFixed(2)}`;
  });
  return compared.join('; ');
}

/** Of all the children that have ended. */
function processorSeconds() {
  const fields = readFileSync('/proc/self/stat', 'utf8').replace(/.*\) /, '').split(' ');
  return (Number(fields[13]) + Number(fields[14])) / 100;
}
