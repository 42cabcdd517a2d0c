import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { coalesce } from '../../../client/src/coalesce';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

describe('coalescing redraws', () => {
  it('runs once for a burst', async () => {
    const work = vi.fn();
    const ask = coalesce(30, work, vi.fn());
    for (let call = 0; call < 1000; call++) ask();
    await vi.runAllTimersAsync();
    expect(work).toHaveBeenCalledTimes(1);
  });

  it('runs again after a slow run that missed a change, and not beside it', async () => {
    const work = vi.fn(() => new Promise((resolve) => setTimeout(resolve, 500)));
    const ask = coalesce(30, work, vi.fn());
    ask();
    await vi.advanceTimersByTimeAsync(100);
    ask();
    await vi.advanceTimersByTimeAsync(300);
    expect(work).toHaveBeenCalledTimes(1);
    await vi.runAllTimersAsync();
    expect(work).toHaveBeenCalledTimes(2);
  });

  it('reports a failed run and goes on', async () => {
    const work = vi.fn().mockRejectedValueOnce(new Error('closed'));
    const onError = vi.fn();
    const ask = coalesce(30, work, onError);
    ask();
    await vi.runAllTimersAsync();
    ask();
    await vi.runAllTimersAsync();
    expect(onError).toHaveBeenCalledExactlyOnceWith(new Error('closed'));
    expect(work).toHaveBeenCalledTimes(2);
  });
});
