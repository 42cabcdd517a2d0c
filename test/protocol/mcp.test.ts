import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, it, onTestFinished } from 'vitest';
import { lendPackages } from '../../scripts/lib/demo.mjs';
import { commitAll, edit, read } from '../support/cli';
import { cli } from '../support/language-client';
import { junit } from '../support/made-reports';
import { scratch, scratchFixture, write } from '../support/scratch';
import { isRunning } from '../unit/tools/running';

async function connect(cwd: string, ...flags: string[]) {
  const client = new Client({ name: 'tests', version: '1' });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [cli, 'mcp', ...flags], cwd, env: { ...process.env } }),
  );
  onTestFinished(() => client.close());
  // Once it has the list, the client checks each answer against the tool's schema.
  const names = (await client.listTools()).tools.map(({ name }) => name);
  const raw = (name, input = {}, options = {}) =>
    client.callTool({ name, arguments: input }, undefined, { timeout: 110_000, ...options });
  const call = async (name, input = {}, options = {}) => {
    const { isError, content, structuredContent } = await raw(name, input, options);
    if (isError) throw new Error(content[0].text);
    return structuredContent;
  };
  return { client, names, raw, call };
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
    verdict: 'noticed',
    tests: [{ name: expect.stringContaining('is not free at 50') }],
  });
});

it('pages through every finding and gap once, and answers from the disk as it is now', async () => {
  const folder = scratchFixture('shop');
  const { call } = await connect(folder);
  const pages = async (tool, itemsOf, offset = 0) => {
    const page = await call(tool, { limit: 7, offset });
    return [...itemsOf(page), ...(page.nextOffset === undefined ? [] : await pages(tool, itemsOf, page.nextOffset))];
  };
  const { total } = await call('check');
  const ids = await pages('check', ({ findings }) => findings.map(({ id }) => id));
  const explained = await pages('explain', ({ gaps }) => gaps.flatMap(({ findings }) => findings.map(({ id }) => id)));
  expect([ids.length, new Set(ids).size]).toEqual([total, total]);
  expect(explained.toSorted((a, b) => a.localeCompare(b))).toEqual(ids.toSorted((a, b) => a.localeCompare(b)));

  for (const amount of [1, 2, 1]) {
    write(folder, { 'test/new.test.ts': "it.skip('later', () => {});\n".repeat(amount) });
    expect((await call('check')).total).toBe(total + amount);
  }
});

it('offers reviews only when told to, and takes no command and no path outside the project', async () => {
  const folder = scratchFixture('shop');
  const plain = await connect(folder);
  expect(plain.names.filter((name) => ['mark', 'allow'].includes(name))).toEqual([]);
  await expect(plain.call('run', { command: ['node', '-v'] })).rejects.toThrow(/command/);
  await expect(plain.call('run', { paths: [{ path: '..' }] })).rejects.toThrow(/no file or folder of this project/);
  for (const tool of ['explain', 'retest'])
    await expect(plain.call(tool, { targets: ['..'] })).rejects.toThrow(/outside the project/);
  const outside = join(scratch({ 'a.js': 'a' }), 'a.js');
  expect(await plain.call('try', { file: outside, replace: 'a', with: 'b' })).toMatchObject({
    verdict: 'no-verdict',
    message: expect.stringMatching(/project/),
  });

  const { call } = await connect(folder, '--allow-reviews');
  const first = async (kind) => (await call('check', { kinds: [kind] })).findings[0].id;
  const [{ failing }, reason] = [await call('check'), 'Reviewed and found harmless.'];
  await expect(call('mark', { ids: [await first('survivor')], reason: 'short' })).rejects.toThrow(/15 characters/);
  const { files } = await call('mark', { ids: [await first('survivor')], reason });
  expect(read(folder, files[0])).toContain(reason);
  await call('allow', { ids: [await first('skip')], reason, owner: 'a', runsForReal: 'none' });
  expect((await call('check')).failing).toBe(failing - 2);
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
