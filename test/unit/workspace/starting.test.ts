import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, test, vi } from 'vitest';
import { Cache } from '../../../server/src/workspace/history/cache';
import { runCompiled } from '../../../server/src/workspace/process/code-cache';
import { withTimeLimit } from '../../../server/src/workspace/process/time-limit';
import { scratch, write } from '../../support/scratch';

test('a time limit outlives a garbage collection, and may be a fraction', async () => {
  setFlagsFromString('--expose-gc');
  const aborted = withTimeLimit(new AbortController().signal, 50.5, async (signal) => {
    await sleep(5);
    runInNewContext('gc')();
    await sleep(100);
    return signal.aborted;
  });
  expect(await aborted).toBe(true);
});

test('compiled code is stored once, and is never taken for another program of the same length', () => {
  const [folder, home] = [scratch({}), scratch({})];
  vi.stubEnv('UNPROVEN_CACHE_DIR', home);
  const cache = new Cache(folder);
  const stored = vi.spyOn(cache, 'write');
  const start = (word: string) => {
    write(folder, { 'main.js': `globalThis.started = require('node:path').basename('a/${word}');` });
    runCompiled(join(folder, 'main.js'), word, cache, ['check'])();
    return [globalThis.started, stored.mock.calls.length];
  };
  expect(['one', 'one', 'two'].map(start)).toEqual([
    ['one', 1],
    ['one', 1],
    ['two', 2],
  ]);
  vi.unstubAllEnvs();
});
