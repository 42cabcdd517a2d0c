/**
 * Runs `work` once for a burst of calls, at most `delay` ms after the first, and never twice at a time. A call during
 * a run brings one more run, so the last state is always drawn, and steady typing cannot put drawing off for ever.
 */
export function coalesce(
  delay: number,
  work: () => Promise<void> | void,
  onError: (error: unknown) => void,
): () => void {
  let wanted = false;
  let busy = false;
  const drain = async (): Promise<void> => {
    busy = true;
    while (wanted) {
      await new Promise((resolve) => setTimeout(resolve, delay));
      wanted = false;
      try {
        await work();
      } catch (error) {
        onError(error);
      }
    }
    busy = false;
  };
  return () => {
    wanted = true;
    if (!busy) void drain();
  };
}
