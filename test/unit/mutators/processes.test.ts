import { chmodSync } from 'node:fs';
import { delimiter, join, relative } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { findProgram, runProgram } from '../../../server/src/workspace/process/processes';
import { scratch } from '../../support/scratch';
import { isRunning } from './running';

function node(script: string, ...args: string[]) {
  return { program: process.execPath, args: ['-e', script, '--', ...args], cwd: scratch(), env: { GREETING: 'hello' } };
}

const never = new AbortController().signal;

test('arguments reach the program as they are, with no shell', async () => {
  const words = ['$(echo a) `b` %PATH% "c" \'d\'', '*', '; e && f | g > h'];
  const finished = await runProgram(
    node('console.log(JSON.stringify([process.env.GREETING, ...process.argv.slice(1)]))', ...words),
    never,
    () => {},
  );
  expect(finished).toEqual({ exitCode: 0, stdout: [JSON.stringify(['hello', ...words])], stderr: [] });
});

test('output arrives line by line, without colours or the frames of a spinner', async () => {
  const lines: string[] = [];
  const script = String.raw`process.stderr.write('\x1b[31mred\x1b[0m\r\n\r⠋ work\r⠙ work\nlast'); process.exitCode = 3`;
  const finished = await runProgram(node(script), never, (line) => lines.push(line));
  expect(finished).toEqual({ exitCode: 3, stdout: [], stderr: ['red', 'work', 'last'] });
  expect(lines).toEqual(finished.stderr);
});

/** Prints its id and never ends by itself, not even when asked. */
const stubborn = "process.on('SIGTERM', () => {}); console.log(process.pid); setInterval(() => {}, 1000);";
const starts = (script: string, detached: boolean) =>
  `require('child_process').spawn(process.execPath, ['-e', ${JSON.stringify(script)}], { detached: ${detached}, stdio: 'inherit' }).unref();`;

test('cancelling ends the program and its descendants, also those in a session of their own that ignore the request', async () => {
  const cancel = new AbortController();
  const pids: number[] = [];
  const tool = `${starts(starts(stubborn, true) + stubborn, true)} console.log(process.pid); setInterval(() => {}, 1000);`;
  const running = runProgram(node(tool), cancel.signal, (line) => {
    if (pids.push(Number(line)) === 3) cancel.abort(new Error('enough'));
  });
  await expect(running).rejects.toThrow('enough');
  expect(pids.map(isRunning)).toEqual([false, false, false]);
});

test('a child that the program leaves behind is ended', async () => {
  const script = `const child = require('child_process').spawn(process.execPath, ['-e', 'setInterval(() => {}, 1000)'], { stdio: 'inherit' });
child.unref(); console.log(child.pid);`;
  const { exitCode, stdout } = await runProgram(node(script), never, () => {});
  expect([exitCode, stdout.map((pid) => isRunning(Number(pid)))]).toEqual([0, [false]]);
});

test('a program that cannot start, or is cancelled first, is an error', async () => {
  await expect(runProgram({ ...node(''), program: join(scratch(), 'none') }, never, () => {})).rejects.toThrow(
    'ENOENT',
  );
  await expect(runProgram(node(''), AbortSignal.abort(new Error('early')), () => {})).rejects.toThrow('early');
});

test('a program is found in the given folders first, then on the path, and never relative to where we are', () => {
  const name = process.platform === 'win32' ? 'tool.exe' : 'tool';
  const root = scratch({ [`own/${name}`]: '', [`path/${name}`]: '', [`folder/${name}/x`]: '' });
  for (const folder of ['own', 'path']) chmodSync(join(root, folder, name), 0o755);
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv('PATH', [relative('.', join(root, 'own')), join(root, 'folder'), join(root, 'path')].join(delimiter));
  expect(findProgram('tool', [join(root, 'own')])).toBe(join(root, 'own', name));
  expect(findProgram('tool', [])).toBe(join(root, 'path', name));
  expect(findProgram('other', [])).toBeNull();
});
