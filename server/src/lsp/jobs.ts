import { type CancellationToken, CancellationTokenSource } from 'vscode-languageserver';
import { messageOf } from '../base/words';
import { proveSaved } from '../service/prove-saved';
import { stopRunners } from '../service/checked-folder';
import type { TrialWatcher } from '../service/try/faults';
import type { Folder } from './session';

/** Tracks the requests that are running tests, so that they can be cancelled. Each folder's queue runs them one at a time. */
export class Jobs {
  private readonly running = new Map<AbortController, Promise<unknown>>();
  private readonly saves = new Map<Folder, { readonly source: CancellationTokenSource; readonly files: Set<string> }>();

  /** Resolves only after the folder has reloaded, so that the marks already show the job's results. */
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

  /** Tests a saved file's mutants, until a newer save cancels it. Results show only as marks, and errors go to the log. */
  async afterSave(folder: Folder, file: string, base: string, log: (line: string) => void): Promise<void> {
    const earlier = this.saves.get(folder);
    earlier?.source.cancel();
    // Take over the files that the cancelled save had not finished.
    const save = { source: new CancellationTokenSource(), files: new Set([file, ...(earlier?.files ?? [])]) };
    this.saves.set(folder, save);
    const { token } = save.source;
    for (const one of save.files) {
      await this.run(folder, token, (watcher) => proveSaved(folder.live, one, base, watcher)).catch(
        (error: unknown) => {
          if (!token.isCancellationRequested) log(`Could not test the mutants of ${one}: ${messageOf(error)}`);
        },
      );
      if (token.isCancellationRequested) return;
      save.files.delete(one);
    }
  }

  /** Cancels every job, and stops the test runners that were kept alive for reuse. */
  async stop(): Promise<void> {
    for (const { source } of this.saves.values()) source.cancel();
    for (const cancellation of this.running.keys()) cancellation.abort();
    await Promise.allSettled(this.running.values());
    await stopRunners();
  }
}
