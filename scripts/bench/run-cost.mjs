// What `unproven run` adds to the project's own command.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { copyDemo, lendPackages } from '../lib/demo.mjs';
import { cli } from './processes.mjs';
import { inTurn, ms, row } from './table.mjs';

export function runCostRows(runs, folderOf) {
  const compare = async (work, folder, own, budgetFor, goal) => {
    const timed = (program, ...args) => {
      const start = performance.now();
      const { status, stdout } = spawnSync(program, args, { cwd: folder, encoding: 'utf8' });
      if (status !== 0) throw new Error(`${args.join(' ')} failed:\n${stdout}`);
      return { time: performance.now() - start };
    };
    const ours = () => timed(process.execPath, cli, 'run');
    ours();
    const [our, bare] = await inTurn(runs, ours, () => timed(...own));
    const added = our.time - bare.time;
    const baseline = `${ms(bare.time)} for the project's command with coverage`;
    row(work, ms(our.time), baseline, `${ms(added)} more`, goal, added <= budgetFor(bare.time));
  };
  return {
    async run() {
      await compare(
        '`unproven run` on the demo',
        folderOf('run-demo', (folder) => {
          copyDemo(folder);
          lendPackages(folder);
          writeFileSync(join(folder, 'package.json'), '{"type": "module", "scripts": {"test": "vitest run"}}');
        }),
        ['npm', 'test', '--', '--coverage'],
        (time) => Math.max(time / 10, 1000),
        'a tenth more, or 1 s',
      );
      await compare(
        '`unproven run` among 50,000 unchanged files',
        folderOf('run-many', manyFiles),
        ['npm', 'run', 'coverage'],
        () => 3000,
        '3 s more',
      );
    },
  };
}

function manyFiles(folder) {
  const write = (file, text) => {
    mkdirSync(join(folder, file, '..'), { recursive: true });
    writeFileSync(join(folder, file), text);
  };
  const scripts = { test: 'node --test test', coverage: 'node --test --experimental-test-coverage test' };
  for (let file = 0; file < 50_000; file++)
    write(`src/part${file % 500}/file${file}.js`, `exports.fee = (total) => total + ${file};\n`.repeat(30));
  write('package.json', JSON.stringify({ scripts }));
  write('test/fee.test.js', "require('node:test')('loads', () => require('../src/part0/file0.js'));\n");
  for (const args of [['init'], ['add', '.'], ['commit', '-m', 'Start']])
    execFileSync('git', ['-c', 'user.name=Bench', '-c', 'user.email=bench@example.invalid', ...args], {
      cwd: folder,
      stdio: 'ignore',
    });
}
