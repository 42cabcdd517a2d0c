import { type CancellationToken, CancellationTokenSource } from 'vscode-languageserver';
import { messageOf } from '../base/words';
import { proveSaved } from '../service/prove-saved';
import { stopRunners } from '../service/checked-folder';
import type { TrialWatcher } from '../service/try/faults';
import type { Folder } from './session';

/** The requests that are running tests. The folder's queue makes them take turns. */
export class Jobs {
  private readonly running = new Map<AbortController, Promise<unknown>>();
  private readonly saves = new Map<Folder, { readonly source: CancellationTokenSource; readonly files: Set<string> }>();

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

  /** It yields to a newer save. Its only answer is the marks, and a line in the log when it cannot run. */
  async afterSave(folder: Folder, file: string, base: string, log: (line: string) => void): Promise<void> {
    const earlier = this.saves.get(folder);
    earlier?.source.cancel();
    // What the earlier save had not got to is still to be done.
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

  /** Ends them, and the runners that they have left warm. */
  async stop(): Promise<void> {
    for (const { source } of this.saves.values()) source.cancel();
    for (const cancellation of this.running.keys()) cancellation.abort();
    await Promise.allSettled(this.running.values());
    await stopRunners();
  }
}
