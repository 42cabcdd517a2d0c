/**
 * Runs an action with a signal that also aborts after a time. In Node 20, an `AbortSignal.timeout` that only
 * `AbortSignal.any` refers to is garbage-collected, and then never fires.
 */
export function withTimeLimit<Result>(
  cancel: AbortSignal,
  milliseconds: number,
  action: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const limit = new AbortController();
  const timer = setTimeout(() => limit.abort(), Math.min(milliseconds, 2 ** 31 - 1));
  return action(AbortSignal.any([cancel, limit.signal])).finally(() => clearTimeout(timer));
}
