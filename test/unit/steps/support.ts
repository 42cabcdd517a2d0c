// Steps, a clock and a watcher for the tests of what carries out a run.
import { vi } from 'vitest';
import { Root } from '../../../server/src/workspace/disk/root';
import { scratch } from '../../support/scratch';

export const rootWith = (files = {}) => new Root(scratch({ 'unproven.toml': '', ...files }));

/** It has no command, so running it only writes its `inputs` into its folder. */
export const stepOf = (more = {}) => ({
  tool: 'npm test',
  folder: '',
  into: '/run/step',
  kinds: ['tests'],
  commands: [],
  ...more,
});

/** The files of a step's folder: these reports, and what the observers of some runners have noted. */
export function leaving(reports, notes = []) {
  const noted = notes.flatMap(({ files = [], ...note }, at) => [
    [`${at}/note`, JSON.stringify({ role: 'runner', name: 'vitest', startedAt: 1100, ...note })],
    [`${at}/files`, JSON.stringify(files)],
  ]);
  return { ...reports, ...Object.fromEntries(noted) };
}

/** `Date.now` gives the clock's `now` until the mocks are restored. */
export function stoppedClock(now = 1000) {
  const clock = { now };
  vi.spyOn(Date, 'now').mockImplementation(() => clock.now);
  return clock;
}

/** A quiet one has nothing but its signal. */
export function watching(isQuiet = false) {
  const [cancel, told] = [new AbortController(), { commands: [], lines: [], progress: [] }];
  const listeners = {
    onCommand: (step, command) => told.commands.push([step, command]),
    onLine: (line) => told.lines.push(line),
    onProgress: (words) => told.progress.push(words),
  };
  return { cancel, told, watcher: { signal: cancel.signal, ...(isQuiet ? {} : listeners) } };
}
