import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, it } from 'vitest';
import { lendPackages } from '../../scripts/lib/demo.mjs';
import { agentOn } from '../support/agent';
import { commitAll, edit, read } from '../support/cli';
import { cli } from '../support/language-client';
import { junit } from '../support/made-reports';
import { scratch, write } from '../support/scratch';
import { isRunning } from '../unit/mutators/running';

function connect(cwd: string) {
  return agentOn(
    new StdioClientTransport({ command: process.execPath, args: [cli, 'mcp'], cwd, env: { ...process.env } }),
  );
}

it('takes an agent from no reports through explain, a new test and a re-test to a gate that holds', async () => {
  const folder = scratch({
    'package.json': JSON.stringify({
      type: 'module',
      devDependencies: {
        vitest: '4',
        '@vitest/coverage-v8': '4',
        '@stryker-mutator/core': '9',
        '@stryker-mutator/vitest-runner': '9',
      },
    }),
    'stryker.config.json': JSON.stringify({
      testRunner: 'vitest',
      plugins: ['@stryker-mutator/vitest-runner'],
      concurrency: 1,
    }),
    'src/fee.js': 'export function free(total) {\n  return total > 50;\n}\n',
    'test/fee.test.js':
      "import { expect, it } from 'vitest';\nimport { free } from '../src/fee.js';\nit('is free', () => expect([free(1), free(99)]).toEqual([false, true]));\n",
  });
  lendPackages(folder);
  const { call } = await connect(folder);
  expect((await call('check')).outcome).toBe('cannot-judge');
  const progress = [];
  expect(
    (await call('run', { paths: [{ path: 'src/fee.js', from: 2 }] }, { onprogress: (news) => progress.push(news) }))
      .outcome,
  ).toBe('done');
  expect(progress.length).toBeGreaterThan(0);

  const [{ findings, function: name }] = (await call('explain')).gaps;
  expect([name, findings]).toMatchObject([
    'free',
    [{ diff: expect.stringContaining('total >= 50'), coveringTests: [{ file: 'test/fee.test.js', line: 3 }] }],
  ]);
  edit(folder, 'test/fee.test.js', (text) => `${text}it('is not free at 50', () => expect(free(50)).toBe(false));\n`);
  expect(await call('retest', { targets: [findings[0].id] })).toMatchObject({ outcome: 'killed' });
  expect(await call('check')).toMatchObject({ outcome: 'holds', total: 0 });
  expect(await call('try', { file: 'src/fee.js', replace: '50', with: '49' })).toMatchObject({
    details: expect.stringContaining('`50` becomes `49`'),
    verdict: 'noticed',
    tests: [{ name: expect.stringContaining('is not free at 50') }],
  });
});

it.each(['is cancelled', 'loses its client'])('ends the tools of a run that %s', async (how) => {
  const folder = scratch({
    'unproven.toml': '[run]\ntests = ["node", "hang.cjs"]\n',
    'hang.cjs':
      "require('node:fs').writeFileSync('pid', String(process.pid)); console.log('up'); setInterval(() => {}, 1000);",
  });
  const { client, raw } = await connect(folder);
  const cancel = new AbortController();
  const running = raw('run', { kinds: ['tests'] }, { signal: cancel.signal }).catch(() => 'stopped');
  await expect
    .poll(() => existsSync(join(folder, 'pid')) && read(folder, 'pid') !== '', { timeout: 60_000 })
    .toBe(true);
  if (how === 'is cancelled') cancel.abort();
  else await client.close();
  expect(await running).toBe('stopped');
  await expect.poll(() => isRunning(Number(read(folder, 'pid'))), { timeout: 60_000 }).toBe(false);
});

it('the documented hook holds an agent back once, for a skip that it added', () => {
  const blocks = [...readFileSync('docs/agents.md', 'utf8').matchAll(/^```json\n([^]*?)^```/gm)];
  const { command } = JSON.parse(blocks.at(-1)[1]).hooks.Stop[0].hooks[0];
  const cwd = scratch({ 'a.test.js': "it('a', () => {});\n", 'junit.xml': junit('a.test.js', { a: 'passed' }) });
  commitAll(cwd);
  const stop = (again) =>
    spawnSync('sh', ['-c', command.replace('npx --no unproven', `node "${cli}"`)], {
      cwd,
      input: JSON.stringify({ stop_hook_active: again }),
    }).status;
  expect(stop(false)).toBe(0);
  write(cwd, { 'b.test.js': "it.skip('b', () => {});\n" });
  expect([stop(false), stop(true)]).toEqual([2, 0]);
});
