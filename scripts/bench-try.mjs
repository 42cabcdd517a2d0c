// Times a further fault against a plain run of the same tests: the best of a few runs that take turns.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { repository } from './lib/dependencies.mjs';
import { realToolsEnvironment } from './lib/real-tools.mjs';

const [rounds = 3, ...waits] = process.argv.slice(2).map(Number);

/** Each has a quick test that checks the rule, and one that takes `seconds` and stands for the rest of a suite. */
const projects = (seconds) => ({
  Go: {
    plain: ['go', 'test', '-count=1', './...'],
    files: {
      'fee.go': 'package fee\n\nfunc Free(total int) bool { return total > 50 }\n',
      'go.mod': 'module example.com/fee\n\ngo 1.21\n',
      'fee_test.go': `package fee\n\nimport (\n"testing"\n"time"\n)\n\nfunc TestLarge(t *testing.T) { if !Free(90) { t.Fail() } }\nfunc TestRest(t *testing.T) { time.Sleep(${seconds} * time.Second) }\n`,
    },
  },
  pytest: {
    plain: ['pytest'],
    files: {
      'fee.py': 'def free(total):\n    return total > 50\n',
      'pytest.ini': '[pytest]\n',
      'test_fee.py': `import time\nfrom fee import free\n\ndef test_large():\n    assert free(90)\n\ndef test_rest():\n    time.sleep(${seconds})\n`,
    },
  },
  vitest: {
    plain: [process.execPath, 'node_modules/vitest/vitest.mjs', 'run'],
    files: {
      'fee.js': 'export const free = (total) => total > 50;\n',
      'package.json': '{ "type": "module", "scripts": { "test": "vitest run" } }',
      'fee.test.js': `import { expect, test } from 'vitest';\nimport { free } from './fee.js';\ntest('large', () => expect(free(90)).toBe(true));\ntest('rest', () => new Promise((done) => setTimeout(done, ${seconds * 1000})), 60000);\n`,
    },
  },
});

console.log('| Runner | Plain run | Noticed | Not noticed |\n|---|---|---|---|');
for (const seconds of waits.length > 0 ? waits : [0, 5]) {
  for (const [name, { plain, files }] of Object.entries(projects(seconds))) {
    const scratch = mkdtempSync(join(tmpdir(), 'unproven-bench-'));
    try {
      console.log(`| ${name} | ${measure(scratch, plain, files).join(' | ')} |`);
    } finally {
      rmSync(scratch, { recursive: true, force: true });
    }
  }
}

function measure(scratch, plain, files) {
  const folder = join(scratch, 'project');
  const vitest = join(folder, 'node_modules', 'vitest');
  mkdirSync(dirname(vitest), { recursive: true });
  symlinkSync(join(repository, 'node_modules', 'vitest'), vitest, 'junction');
  for (const [file, text] of Object.entries(files)) writeFileSync(join(folder, file), text);
  const env = { ...realToolsEnvironment(), UNPROVEN_CACHE_DIR: join(scratch, 'cache') };
  const time = ([program, ...args], wanted) => {
    const start = performance.now();
    const { status, stdout } = spawnSync(program, args, { cwd: folder, env, encoding: 'utf8' });
    if (status !== wanted) throw new Error(`${program} ${args.join(' ')} ended with ${status}:\n${stdout}`);
    return (performance.now() - start) / 1000;
  };
  const [source] = Object.keys(files);
  const cli = join(repository, 'dist', 'cli.js');
  const fault = (code) => [process.execPath, cli, 'try', source, '--replace', '> 50', '--with', code];
  time(plain, 0);
  time(fault('< 49'), 0);
  // Every fault is a new one, so that no build cache has seen it.
  const times = Array.from({ length: rounds }, (_, round) => [
    time(plain, 0),
    time(fault(`< ${50 + round}`), 0),
    time(fault(`> ${51 + round}`), 1),
  ]);
  const [base, ...tried] = [0, 1, 2].map((column) => Math.min(...times.map((row) => row[column])));
  return [`${base.toFixed(2)} s`, ...tried.map((one) => `${one.toFixed(2)} s, ${(one / base).toFixed(2)}×`)];
}
