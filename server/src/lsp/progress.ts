import type { Connection, WorkDoneProgressServerReporter } from 'vscode-languageserver/node';

const quietFor = 500;
const reportEvery = 150;

/** The editor's progress indicator for one folder, shown only once a load has taken half a second. */
export class LoadProgress {
  private startedAt: number | null = null;
  private reportedAt = 0;
  private reporter: Promise<WorkDoneProgressServerReporter | null> | null = null;

  constructor(private readonly connection: Connection) {}

  update(progress: { readonly message: string; readonly fraction: number } | null): void {
    if (progress === null) {
      void this.reporter?.then((reporter) => reporter?.done());
      this.reporter = null;
      this.startedAt = null;
      return;
    }
    const now = Date.now();
    this.startedAt ??= now;
    if (now - this.startedAt < quietFor || now - this.reportedAt < reportEvery) return;
    this.reportedAt = now;
    this.reporter ??= this.connection.window.createWorkDoneProgress().then(
      (reporter) => {
        reporter.begin('Unproven', 0);
        return reporter;
      },
      () => null,
    );
    // An editor draws `$(name)` as an icon and `[text](target)` as a link, and the message holds a file's name.
    const message = progress.message.replace(/([$\]])\(/g, '$1 (');
    void this.reporter.then((reporter) => reporter?.report(Math.floor(progress.fraction * 100), message));
  }
}
