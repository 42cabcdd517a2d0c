import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { scratch } from '../support/scratch';
import { cli, contents, unproven } from '../tools/suppress-support';
import { isRunning } from '../unit/mutators/running';
import { project } from '../unit/try/project';

test.for(['SIGKILL', 'SIGINT'] as const)(
  '%s in the middle of a faulty run leaves every byte as it was',
  async (signal) => {
    const started = join(scratch(), 'pid');
    const folder = project(
      {},
      `const fs = require('fs');
    fs.writeFileSync('left-by-the-tests', '');
    if (fs.readFileSync('src/fee.js', 'utf8').includes('> 51')) {
      fs.writeFileSync(${JSON.stringify(started)}, String(process.pid));
      setTimeout(() => {}, 100_000);
    }\n`,
    );
    const before = contents(folder);
    const fault = (code: string) => ['try', 'src/fee.js', '--replace', '> 50', '--with', code];
    const child = spawn(process.execPath, [cli, ...fault('> 51')], { cwd: folder, stdio: 'ignore' });
    const pid = await vi.waitUntil(() => existsSync(started) && Number(readFileSync(started, 'utf8')), 100_000);
    try {
      expect(contents(folder)).toEqual(before);
      child.kill(signal);
      const [status] = await once(child, 'exit');
      expect(contents(folder)).toEqual(before);
      // Only a command that is asked to stop can end its tests.
      expect([status, isRunning(pid)]).toEqual(signal === 'SIGINT' ? [2, false] : [null, true]);
      expect(unproven(folder, ...fault('< 50')).status).toBe(0);
    } finally {
      if (isRunning(pid)) process.kill(pid);
    }
  },
);
