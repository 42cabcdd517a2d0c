import type { CancellationToken } from 'vscode-languageserver';
import { stopRunners } from '../service/checked-folder';
import type { TrialWatcher } from '../service/try/faults';
import type { Folder } from './session';

/** The requests that are running tests. The folder's queue makes them take turns. */
export class Jobs {
  private readonly running = new Map<AbortController, Promise<unknown>>();

  /** The answer comes once the marks show what the job has found. */
  async run<Result>(
    { live }: Folder,
    token: CancellationToken,
    action: (watcher: TrialWatcher) => Promise<Result>,
  ): Promise<Result> {
    const cancellation = new AbortController();
    token.onCancellationRequested(() => cancellation.abort());
    if (token.isCancellationRequested) cancellation.abort();
    const result = action({ signal: cancellation.signal, onResults: () => live.refresh() });
    this.running.set(cancellation, result);
    return result.finally(async () => {
      this.running.delete(cancellation);
      live.refresh();
      await live.settled();
    });
  }

  /** Ends them, and the runners that they have left warm. */
  async stop(): Promise<void> {
    for (const cancellation of this.running.keys()) cancellation.abort();
    await Promise.allSettled(this.running.values());
    await stopRunners();
  }
}
