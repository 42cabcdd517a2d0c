import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SourceText } from '../../server/src/base/source-text';
import { createSyntax } from '../../server/src/workspace/disk/grammars';
import { WorkerPool } from '../../server/src/workspace/outlines/worker-pool';
import { edit, judged } from '../support/cli';
import { cli } from '../support/language-client';
import { madeSources } from '../support/made-sources';
import { scratch } from '../support/scratch';

const sources = Object.entries(madeSources).flatMap(([name, source]) =>
  fc.sample(source, 20).map((text, index) => [`part${index}/${name}`, text] as const),
);
const jobs = () => sources.map(([file, text]) => ({ file, text: new SourceText(text), extent: 'skips' as const }));
const plain = createSyntax();
const expected = () => Promise.all(jobs().map(({ file, text, extent }) => plain.outline(file, text, extent)));
const eager = { charactersPerThread: 1, threads: 2 };

test('threads read the outlines that the main one would', async () => {
  const pool = new WorkerPool(join(dirname(cli), 'outline-worker.js'), eager);
  const offered = jobs().slice(14, 26);
  for (const job of offered) pool.offer(job);
  expect(await Promise.all(offered.map(async (job) => pool.take(job)))).toEqual((await expected()).slice(14, 26));
});

test.each([
  ['cannot start', 'throw new Error("no start");'],
  ['ends at its first job', 'require("node:worker_threads").workerData.on("message", () => process.exit());'],
])('no outline is lost when a thread %s', async (_, program) => {
  const syntax = createSyntax({ pool: new WorkerPool(join(scratch({ 'worker.cjs': program }), 'worker.cjs'), eager) });
  const offered = jobs();
  for (const { file, text, extent } of offered) syntax.expect(file, text, extent);
  const outlines = offered.map(({ file, text, extent }) => syntax.outline(file, text, extent));
  expect(await Promise.all(outlines)).toEqual(await expected());
});

test('the command finds the same with threads and with an empty, a full, a stale and a cut cache', async () => {
  // Together, these are long enough to be worth a thread.
  const padding = (file: string) => `${file.endsWith('.go') ? '//' : '#'} ${'x'.repeat(60_000)}\n`;
  const folder = scratch(Object.fromEntries(sources.map(([file, text]) => [file, text + padding(file)])));
  const cache = scratch();
  const built = () => {
    const env = { ...process.env, UNPROVEN_CACHE_DIR: cache };
    const args = [cli, 'check', '--scan-only', '--format', 'json'];
    const { findings, notices } = JSON.parse(
      spawnSync(process.execPath, args, { cwd: folder, env, encoding: 'utf8' }).stdout,
    );
    return { findings, notices };
  };
  // Run from source, the command has neither threads nor this cache.
  const fromSource = async () => {
    const { findings, notices } = await judged(folder, '--scan-only');
    return { findings, notices };
  };
  const before = await fromSource();
  expect(before.findings).not.toEqual([]);
  expect(built()).toEqual(before);
  const stored = join(cache, 'v1', readdirSync(join(cache, 'v1')).find((name) => name.endsWith('outlines'))!);
  const { mtimeMs } = statSync(stored);
  expect(built()).toEqual(before);
  expect(statSync(stored).mtimeMs, 'nothing was parsed again').toBe(mtimeMs);

  edit(folder, 'part0/test_cart.py', (text) => `${text}@pytest.mark.skip\ndef test_new(): pass\n`);
  const after = await fromSource();
  expect(after).not.toEqual(before);
  expect(built()).toEqual(after);
  writeFileSync(stored, readFileSync(stored).subarray(0, 9000));
  expect(built()).toEqual(after);
});

test('the command keeps its compiled code, and replaces it when it is cut', () => {
  const cache = scratch();
  const start = () =>
    spawnSync(process.execPath, [cli, '--version'], { env: { ...process.env, UNPROVEN_CACHE_DIR: cache } }).status;
  expect(start()).toBe(0);
  const code = join(cache, 'v1', readdirSync(join(cache, 'v1'))[0]);
  const { ino } = statSync(code);
  expect([start(), statSync(code).ino]).toEqual([0, ino]);
  writeFileSync(code, readFileSync(code).subarray(0, 5000));
  expect([start(), statSync(code).size > 5000]).toEqual([0, true]);
});
