import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { ProgressLine } from '../../../server/src/cli/terminal';
import { LoadProgress } from '../../../server/src/lsp/progress';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

it.each([
  [true, ['\r\u001b[Klate', '\r\u001b[K']],
  [false, []],
])('a terminal shows progress after half a second, if it is a screen: %s', (interactive, expected) => {
  const written = [];
  const progress = new ProgressLine({ interactive, writeError: (text) => written.push(text) } as never);
  vi.advanceTimersByTime(499);
  progress.show('early');
  vi.advanceTimersByTime(1);
  progress.show('late');
  progress.clear();
  expect(written).toEqual(expected);
});

it('an editor shows progress after half a second of one load, and ends it', async () => {
  const calls = [];
  const reporter = {
    begin: () => calls.push('begin'),
    report: (...what) => calls.push(what),
    done: () => calls.push('done'),
  };
  const progress = new LoadProgress({ window: { createWorkDoneProgress: async () => reporter } } as never);
  for (const duration of [499, 499, 500]) {
    progress.update({ message: 'start', fraction: 0 });
    await vi.advanceTimersByTimeAsync(duration);
    progress.update({ message: 'Reading $(bug).xml', fraction: 0.5 });
    progress.update(null);
  }
  await vi.advanceTimersByTimeAsync(0);
  expect(calls).toEqual(['begin', [50, 'Reading $ (bug).xml'], 'done']);
});

it('fits a narrow screen, where a wrapped line would stay', () => {
  const written: string[] = [];
  const progress = new ProgressLine({
    interactive: true,
    columns: 12,
    writeError: (text) => written.push(text),
  } as never);
  vi.spyOn(performance, 'now').mockReturnValueOnce(1e12).mockReturnValueOnce(1e12);
  progress.show('Reading a long name');
  expect(written).toEqual(['\r\u001b[KReading a ']);
});
