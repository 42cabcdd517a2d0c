import { isAscii } from 'node:buffer';
import { execFile, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { expect, it } from 'vitest';
import { judged } from '../support/cli';
import { cli } from '../support/language-client';
import { lcov, lines } from '../support/made-reports';
import { scratch, scratchFixture } from '../support/scratch';

const run = (args: string[], env = {}) =>
  spawnSync(process.execPath, [cli, ...args], { encoding: 'utf8', env: { ...process.env, ...env } });

it('prints its version and its help', () => {
  expect(run(['--version'])).toMatchObject({
    status: 0,
    stdout: `${JSON.parse(readFileSync('package.json', 'utf8')).version}\n`,
  });
  expect(run(['--help'])).toMatchObject({ status: 0, stdout: expect.stringContaining('unproven check') });
  expect(run(['mark', '--help'])).toMatchObject({ status: 0, stdout: expect.stringContaining('--accept-collateral') });
});

it("leaves V8's string methods on their fast path", () => {
  const probe = "process.on('exit', () => console.error(%HasFastProperties(String.prototype)));";
  const flags = ['--allow-natives-syntax', '--require', `${scratch({ 'probe.cjs': probe })}/probe.cjs`];
  expect(spawnSync(process.execPath, [...flags, cli, '--version'], { encoding: 'utf8' }).stderr).toBe('true\n');
});

it('is built in ASCII, which is how its launcher reads it', () => {
  expect(isAscii(readFileSync('dist/main.js'))).toBe(true);
});

it.each([
  [{ FORCE_COLOR: '', NO_COLOR: '' }, false],
  [{ FORCE_COLOR: '1', NO_COLOR: '' }, true],
  [{ FORCE_COLOR: '1', NO_COLOR: '1' }, false],
])('colours a pipe only when forced, and never with NO_COLOR: %j', (env, coloured) => {
  const { status, stdout } = run(['check', scratchFixture('shop')], env);
  expect([status, stdout.includes('\u001b[')]).toEqual([1, coloured]);
});

it('keeps its verdict, and says nothing, when the pipe is closed', async () => {
  const folder = scratch({
    'a.c': lines(20_000),
    'lcov.info': lcov({ 'a.c': Array.from({ length: 20_000 }, (_, index) => index % 2) }),
  });
  const child = spawn(process.execPath, [cli, 'check', folder, '--format', 'json']);
  let stderr = '';
  child.stderr.on('data', (part) => (stderr += part));
  child.stdout.once('data', () => child.stdout.destroy());
  expect([...(await once(child, 'close')), stderr]).toEqual([0, null, '']);
});

it('lands every one of several commands run at once', async () => {
  const folder = scratchFixture('shop');
  const ids = (await judged(folder))
    .of('skip')
    .map(({ id }) => id)
    .slice(0, 4);
  const flags = ['--reason', 'The rule is not settled yet.', '--owner', 'core', '--runs-for-real', 'none'];
  await Promise.all(
    ids.map((id) => promisify(execFile)(process.execPath, [cli, 'allow', id, ...flags], { cwd: folder })),
  );
  expect((await judged(folder)).findings.filter(({ state }) => state === 'reviewed').map(({ id }) => id)).toEqual(ids);
});

it('judges the same when its cache cannot be written', async () => {
  const folder = scratchFixture('shop');
  const { stdout, stderr } = run(['check', folder, '--format', 'json'], {
    UNPROVEN_CACHE_DIR: `${folder}/package.json/cache`,
  });
  expect([JSON.parse(stdout).findings, stderr]).toEqual([(await judged(folder)).findings, '']);
});
