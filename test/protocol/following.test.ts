import { chmodSync, existsSync, mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, it } from 'vitest';
import { commitAll, edit, git, judged, read, unproven } from '../support/cli';
import { startServer } from '../support/language-client';
import { lcov, lines } from '../support/made-reports';
import { scratch, scratchFixture, write } from '../support/scratch';
import { writing } from '../unit/run/made-tool';

/** A report in which only this line of `a.ts` is missed. */
const missing = (line: number, path = 'a.ts') => lcov({ [path]: [1, 2, 3, 4].map((at) => (at === line ? 0 : 1)) });

async function opened(files: Record<string, string>, options = {}, prepare?: (folder: string) => void) {
  const folder = scratch({ 'a.ts': lines(4), 'package.json': '{}', 'b.ts': '', ...files });
  prepare?.(folder);
  const client = await startServer(folder, options);
  await client.open('a.ts');
  await client.settled();
  return { folder, client };
}

describe('marks follow the reports', () => {
  it('when the first one comes later, changes, and goes', async () => {
    const { folder, client } = await opened({});
    write(folder, { 'coverage/unit/lcov.info': missing(1) });
    await client.expectPlaces('uncovered', ['a.ts:1']);
    write(folder, { 'coverage/unit/lcov.info': missing(2) });
    await client.expectPlaces('uncovered', ['a.ts:2']);
    rmSync(join(folder, 'coverage/unit/lcov.info'));
    await client.expectPlaces('uncovered', []);
  });

  it('of a run, from its first record until the folder of the runs is deleted', async () => {
    const { folder, client } = await opened({});
    for (const line of [1, 2]) {
      await unproven(folder, 'run', '--', ...writing({ 'lcov.info': missing(line) }));
      rmSync(join(folder, 'lcov.info'));
      await client.expectPlaces('uncovered', [`a.ts:${line}`]);
    }
    rmSync(join(folder, '.unproven'), { recursive: true });
    await client.expectPlaces('uncovered', []);
  });

  it('and go with a deleted file whose tab stays open', async () => {
    const { folder, client } = await opened({ 'lcov.info': missing(1) + lcov({ 'b.ts': [1] }), 'b.ts': lines(1) });
    await client.expectPlaces('uncovered', ['a.ts:1']);
    rmSync(join(folder, 'a.ts'));
    await expect.poll(() => client.findings(['uncovered']), { timeout: 20_000 }).toEqual([]);
  });

  it('in a nested package and in a build tree', async () => {
    const { folder, client } = await opened({ 'deep/er/api/Cargo.toml': '', 'deep/er/api/b.rs': lines(4) });
    await client.open('deep/er/api/b.rs');
    write(folder, { 'deep/er/api/target/llvm-cov/lcov.info': missing(3, 'b.rs') });
    await client.expectPlaces('uncovered', ['deep/er/api/b.rs:3']);
  });

  it('through atomic renames, a folder made again on every run, and a burst of writes', async () => {
    const { folder, client } = await opened({ 'coverage/lcov.info': missing(1) });
    write(folder, { 'coverage/lcov.tmp': missing(2) });
    renameSync(join(folder, 'coverage/lcov.tmp'), join(folder, 'coverage/lcov.info'));
    await client.expectPlaces('uncovered', ['a.ts:2']);
    for (const line of [3, 4, 1, 2]) {
      rmSync(join(folder, 'coverage'), { recursive: true });
      write(folder, { 'coverage/lcov.info': missing(line) });
      await client.expectPlaces('uncovered', [`a.ts:${line}`]);
    }
    for (let count = 1; count <= 1000; count++)
      write(folder, { 'coverage/lcov.info': missing(count === 1000 ? 4 : 1) });
    await client.expectPlaces('uncovered', ['a.ts:4']);
    expect(client.history.filter(({ file, diagnostics }) => file === 'a.ts' && diagnostics.length === 0)).toEqual([]);
    expect(client.popUps).toEqual([]);
  });

  it.each(['a linked folder', 'a linked file', '`artifacts`'])('outside the workspace, by %s', async (how) => {
    const outside = join(scratch({ 'out/lcov.info': missing(1) }), 'out');
    const { client } = await opened({}, {}, (folder) => {
      if (how === 'a linked folder') symlinkSync(outside, join(folder, 'coverage'));
      else if (how === 'a linked file') symlinkSync(join(outside, 'lcov.info'), join(folder, 'lcov.info'));
      else write(folder, { 'unproven.toml': `artifacts = [${JSON.stringify(join(outside, '*.info'))}]` });
    });
    await client.expectPlaces('uncovered', ['a.ts:1']);
    write(outside, { 'lcov.info': missing(2) });
    await client.expectPlaces('uncovered', ['a.ts:2']);
    rmSync(outside, { recursive: true });
    await client.expectPlaces('uncovered', []);
    write(outside, { 'lcov.info': missing(3) });
    await client.expectPlaces('uncovered', ['a.ts:3']);
  });

  it('keeping the last good ones while a report is broken, and naming it once it stays so', async () => {
    const { folder, client } = await opened({ 'lcov.info': missing(2) });
    write(folder, { 'lcov.info': missing(1).slice(0, 18) });
    await client.expectPlaces('report', ['lcov.info:1']);
    expect(client.published.get('lcov.info')[0].message).toMatch(
      /^lcov\.info is unreadable: line 3.*last whole version/,
    );
    expect((await client.request('unproven/status', { uri: null })).verdict).toBe('cannot-judge');
    expect(client.history.filter(({ file }) => file === 'a.ts')).toHaveLength(1);
    write(folder, { 'lcov.info': missing(3) });
    await client.expectPlaces('uncovered', ['a.ts:3']);
    await client.expectPlaces('report', []);
    expect(client.popUps).toEqual([]);
  });

  it('of a large report, whose open files are shown first, and which is still caught when garbled elsewhere', async () => {
    const padding = lcov({ 'big.c': Array(300_000).fill(1) });
    const { folder, client } = await opened({ 'big.c': '\n'.repeat(300_000), 'lcov.info': missing(2) + padding });
    await client.expectPlaces('uncovered', ['a.ts:2']);
    write(folder, { 'lcov.info': missing(3) + padding.replace('DA:5,1', 'garbled') + lcov({ 'b.ts': [1] }) });
    await client.expectPlaces('report', ['lcov.info:1']);
    expect(client.places('uncovered')).toEqual(['a.ts:2']);
    expect((await client.request('unproven/status', { uri: null })).verdict).toBe('cannot-judge');
  });

  it('of a cargo-mutants run as they arrive, with its progress', async () => {
    const folder = scratchFixture('rust-tariff');
    const whole = read(folder, 'mutants.out/outcomes.json');
    const run = JSON.parse(whole);
    const client = await startServer(folder);
    await client.settled();
    const all = client.places('survivor');
    const outcomes = run.outcomes.slice(0, run.outcomes.findIndex(({ summary }) => summary === 'MissedMutant') + 1);
    const tally = (wanted: string) => outcomes.filter(({ summary }) => summary === wanted).length;
    const counts = { missed: 1, caught: tally('CaughtMutant'), timeout: tally('Timeout'), unviable: tally('Unviable') };
    const mutants = read(folder, 'mutants.out/mutants.json');
    renameSync(join(folder, 'mutants.out'), join(folder, 'mutants.out.old'));
    write(folder, { 'mutants.out/mutants.json': mutants });
    write(folder, {
      'mutants.out/outcomes.json': JSON.stringify({
        ...run,
        ...counts,
        outcomes,
        total_mutants: outcomes.length - 1,
        end_time: null,
      }),
    });
    await expect.poll(() => client.places('survivor').length, { timeout: 60_000 }).toBe(1);
    expect((await client.request('unproven/status', { uri: null })).notes).toContain(
      `mutants ${outcomes.length - 1}/${run.total_mutants} tested`,
    );
    expect(client.places('report')).toEqual([]);
    write(folder, { 'mutants.out/outcomes.json': whole });
    await client.expectPlaces('survivor', all);
  });

  it('by polling when watching fails, which is said once', async () => {
    const noWatches = `require('node:fs').watch = () => { throw Object.assign(new Error('no watches left'), { code: 'ENOSPC' }); };`;
    const env = { NODE_OPTIONS: `--require "${join(scratch({ 'no-watches.cjs': noWatches }), 'no-watches.cjs')}"` };
    const { folder, client } = await opened({ 'coverage/lcov.info': missing(1) }, { built: true, env });
    await expect.poll(() => client.popUps, { timeout: 60_000 }).toHaveLength(1);
    write(folder, { 'coverage/lcov.info': missing(2) });
    await client.expectPlaces('uncovered', ['a.ts:2']);
    expect(client.popUps).toEqual([expect.stringContaining('cannot watch')]);
  });

  it('as workspace folders are added and removed', async () => {
    const base = scratch({ 'second/a.test.ts': "it.skip('one', () => {});\n" });
    mkdirSync(join(base, 'first'));
    const client = await startServer(join(base, 'first'));
    const second = [{ uri: pathToFileURL(join(base, 'second')).href, name: 'second' }];
    await client.notify('workspace/didChangeWorkspaceFolders', { event: { added: second, removed: [] } });
    await client.expectPlaces('skip', ['../second/a.test.ts:1']);
    await client.notify('workspace/didChangeWorkspaceFolders', { event: { added: [], removed: second } });
    await client.expectPlaces('skip', []);
  });
});

describe('marks follow the code', () => {
  it('through typing, undo, a save and a restart, and the command line agrees', async () => {
    const { folder, client } = await opened({ 'lcov.info': missing(2) }, { built: true });
    await client.type('a.ts', (text) => `added();\n${text}`);
    await client.expectPlaces('uncovered', ['a.ts:3']);
    await client.type('a.ts', (text) => text.replace('step2()', 'step2(1)'));
    await client.expectPlaces('uncovered', ['a.ts:3?']);
    await client.type('a.ts', (text) => text.replace('step2(1)', 'step2()'));
    await client.expectPlaces('uncovered', ['a.ts:3']);
    write(folder, { 'a.ts': client.textOf('a.ts') });
    await client.stop();
    const restarted = await startServer(folder, { built: true });
    await restarted.open('a.ts');
    await restarted.expectPlaces('uncovered', ['a.ts:3']);
    expect((await judged(folder)).places('uncovered')).toEqual(['a.ts:3']);
  });

  it('through git checkout, in closed files', async () => {
    const folder = scratchFixture('shop');
    commitAll(folder);
    const client = await startServer(folder);
    await client.settled();
    const before = client.places('skip');
    edit(folder, 'test/cart.test.ts', (text) => `\n${text}`);
    await client.expectPlaces('skip', ['test/cart.test.ts:25', 'test/cart.test.ts:28', ...before.slice(2)]);
    git(folder, ['checkout', '--', '.']);
    await client.expectPlaces('skip', before);
  });

  it('through renames of files and folders, with their ids, and after a restart', async () => {
    const folder = scratchFixture('shop');
    const client = await startServer(folder);
    const ids = async () =>
      (await client.findings(['survivor', 'uncovered', 'skip'])).map(({ id, outdated }) => `${id} ${outdated}`).sort();
    const before = await ids();
    for (const [from, to] of [
      ['src/cart.ts', 'src/basket.ts'],
      ['src', 'lib'],
      ['test/cart.test.ts', 'test/basket.test.ts'],
    ]) {
      renameSync(join(folder, from), join(folder, to));
      await client.notify('workspace/didRenameFiles', {
        files: [{ oldUri: client.uriOf(from), newUri: client.uriOf(to) }],
      });
      expect(await ids()).toEqual(before);
    }
    expect(client.places('survivor')[0]).toBe('lib/basket.ts:10');
    expect((await judged(folder)).places('uncovered')[0]).toBe('lib/basket.ts:11');
  });
});

it('in Restricted Mode the marks work and no program is run', async () => {
  const tools = scratch();
  writeFileSync(join(tools, 'git'), `#!/bin/sh\n: > "${join(tools, 'ran')}"\nexit 1\n`);
  chmodSync(join(tools, 'git'), 0o755);
  const folder = scratchFixture('shop');
  commitAll(folder);
  edit(folder, 'test/cart.test.ts', (text) => `\n${text}`);
  const client = await startServer(folder, {
    settings: { trusted: false, changedSince: 'main' },
    built: true,
    env: { PATH: tools },
  });
  const [survivor] = await client.findings(['survivor']);
  const [skip] = await client.findings(['skip']);
  expect((await client.request('unproven/allowOptions', { findings: [skip] })).scopes.length).toBeGreaterThan(0);
  expect(await client.request('unproven/retest', survivor)).toMatchObject({
    outcome: 'not-run',
    message: expect.stringContaining('Restricted Mode'),
  });
  expect(existsSync(join(tools, 'ran'))).toBe(false);
  await client.notify('unproven/configure', { trusted: true, changedSince: 'main' });
  await client.settled();
  expect(existsSync(join(tools, 'ran'))).toBe(true);
});
