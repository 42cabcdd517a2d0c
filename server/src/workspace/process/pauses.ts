import { setImmediate } from 'node:timers/promises';
import type { Pause } from '../../base/pause';

/** A pause that gives the event loop a turn once `milliseconds` of work have passed since the last one. */
export function pauseEvery(milliseconds: number): Pause {
  let due = performance.now() + milliseconds;
  return () => {
    if (performance.now() < due) return undefined;
    return setImmediate().then(() => {
      due = performance.now() + milliseconds;
    });
  };
}
