import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { lendPackages } from '../../../scripts/lib/demo.mjs';
import { runTools } from '../../../server/src/service/run';
import { RunFolders } from '../../../server/src/workspace/records/run-folders';
import { commitAll, edit, git, judged, read, unproven } from '../../support/cli';
import { openLive } from '../../support/live';
import { scratch, write } from '../../support/scratch';
import { junit, project, writing } from './made-tool';
import { toolchains } from './real-projects';

const strict = async (folder: string, ...args: string[]) => (await judged(folder, '--strict', ...args)).status;

describe.for(toolchains)('$name', ({ committed, source, failing, failingIn, hanging }) => {
  test('a passing run is quiet, leaves git clean, and stands until any file changes', async (context) => {
    const folder = committed(context, { 'rates.csv': '5\n' });
    expect(await unproven(folder, 'run', 'tests')).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('1 test passed.'),
      stderr: '',
    });
    expect([git(folder, ['status', '--short']), await strict(folder)]).toEqual(['', 0]);
    write(folder, { 'README.md': 'Fees.\n' });
    expect(await strict(folder)).toBe(0);
    write(folder, { 'rates.csv': '6\n' });
    expect(await strict(folder)).toBe(1);
    write(folder, { 'rates.csv': '5\n', ...failing });
    expect(await strict(folder)).toBe(1);
  });

  test('a failing test fails the run and the gate, until a later run passes', async (context) => {
    const folder = committed(context, failing);
    expect(await unproven(folder, 'run', 'tests')).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('No fee.'),
    });
    expect((await judged(folder)).status).toBe(1);
    rmSync(join(folder, Object.keys(failing)[0]));
    await unproven(folder, 'run', 'tests');
    expect([await strict(folder), new RunFolders(folder).ids().length]).toEqual([0, 1]);
  });

  test('code that does not build is not judged by the run before', async (context) => {
    const folder = committed(context);
    await unproven(folder, 'run', 'tests');
    edit(folder, source, (text) => `${text})(\n`);
    expect((await unproven(folder, 'run', 'tests')).status).not.toBe(0);
    expect((await judged(folder)).outcome).not.toBe('holds');
  });

  test('a cancelled run keeps the last results, which count only for the tree that they saw', async (context) => {
    const folder = committed(context);
    await unproven(folder, 'run', 'tests');
    write(folder, hanging);
    const cancellation = new AbortController();
    const run = runTools((await openLive(folder)).live, { kinds: ['tests'] }, { signal: cancellation.signal });
    await vi.waitUntil(() => existsSync(join(folder, 'began.log')), 50_000);
    cancellation.abort();
    expect(await run).toMatchObject({ outcome: 'cancelled' });
    expect(await judged(folder)).toMatchObject({ status: 2, tests: { passed: 1 } });
    rmSync(join(folder, Object.keys(hanging)[0]));
    expect(await strict(folder)).toBe(0);
  });

  test.for(['tests', 'templates', 'packages/inner'])('a package in %s is run or named', async (place, context) => {
    const folder = committed(context, failingIn(place));
    const { status, stdout } = await unproven(folder, 'run', 'tests');
    const { warnings } = await judged(folder);
    const isNamed = stdout.includes(`Left out: ${place}`) && JSON.stringify(warnings).includes(`Not run: ${place}`);
    expect([status, isNamed]).toEqual(place === 'templates' ? [0, true] : [1, false]);
  });

  test('an export is judged in another clone, and touches nothing else in its folder', async (context) => {
    const [folder, out] = [committed(context), scratch({ 'mutation.txt': 'Mine.' })];
    for (const _ of [1, 2]) await unproven(folder, 'run', 'tests', '--job', 'linux', '--out', out);
    const clone = committed(context);
    expect([await strict(clone, '--artifact', out), read(out, 'mutation.txt')]).toEqual([0, 'Mine.']);
    expect(readdirSync(out)).toHaveLength(3);
    write(clone, failing);
    expect(await strict(clone, '--artifact', out)).toBe(1);
  });

  test('a record that git tracks is not believed', async (context) => {
    const folder = committed(context);
    await unproven(folder, 'run', 'tests');
    git(folder, ['add', '--force', '.unproven']);
    commitAll(folder);
    expect(await unproven(folder, 'check')).toMatchObject({
      status: 2,
      stdout: expect.stringContaining('git rm -r --cached .unproven'),
    });
  });
});

test.for([
  [{ 'pytest.ini': '[pytest]\naddopts = --doctest-glob=README.md\n' }, 1],
  [{ 'src/lib.rs': '#![doc = include_str!("../README.md")]\n' }, 1],
  [{ 'pytest.ini': '[pytest]\n', 'src/lib.rs': '#![doc = include_str!("../GUIDE.md")]\n' }, 0],
] as const)('with %j, --strict ends with %i after the README has changed', async ([files, status]) => {
  const folder = project({ ...files, 'README.md': '>>> 1\n1\n' });
  commitAll(folder);
  await unproven(folder, 'run', '--', ...writing({ 'junit.xml': junit() }));
  write(folder, { 'README.md': '>>> 1\n2\n' });
  expect(await strict(folder)).toBe(status);
});

test("a formatter in the project's own command finds nothing of ours, in the first run or the next", async () => {
  const script = 'biome format && node --test';
  const folder = scratch({
    'package.json': `{ "scripts": { "test": "${script}" } }\n`,
    'biome.json': '{ "files": { "includes": ["**", "!package.json"] } }\n',
    'a.test.js': 'require("node:test")("a", () => {});\n',
  });
  lendPackages(folder);
  for (const _ of [1, 2]) expect(await unproven(folder, 'run', 'tests')).toMatchObject({ status: 0 });
});
