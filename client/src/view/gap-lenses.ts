import * as vscode from 'vscode';
import * as protocol from '../../../server/src/protocol';
import { coalesce } from '../coalesce';
import { toRange } from '../locations';
import type { Preferences } from '../preferences';
import type { Server } from '../server';

/** Over each function with a gap: what is open in it, and the actions for it. They take its row of the view. */
export class GapLenses implements vscode.CodeLensProvider, vscode.Disposable {
  private readonly changes = new vscode.EventEmitter<void>();
  readonly onDidChangeCodeLenses = this.changes.event;
  private readonly subscriptions: vscode.Disposable;

  constructor(
    private readonly server: Server,
    private readonly preferences: Preferences,
  ) {
    const refresh = coalesce(
      250,
      async () => this.changes.fire(),
      (error) => server.logError(error),
    );
    this.subscriptions = vscode.Disposable.from(
      this.changes,
      vscode.languages.registerCodeLensProvider({ scheme: 'file' }, this),
      server.onDidChange(() => {
        if (server.state !== 'loading' && preferences.showsCodeLens) refresh();
      }),
      preferences.onDidChange(refresh),
    );
  }

  async provideCodeLenses({ uri }: vscode.TextDocument): Promise<vscode.CodeLens[]> {
    if (!this.preferences.showsCodeLens) return [];
    const rows = (await this.server.requestQuietly(protocol.functionRows, { uri: uri.toString() })) ?? [];
    return rows.flatMap((row) => {
      const { location, kinds = [] } = row;
      if (location === null) return [];
      const range = toRange(location.range);
      const lens = (title: string, command: string): vscode.CodeLens =>
        new vscode.CodeLens(range, { title, command, arguments: [row] });
      return [
        new vscode.CodeLens(range, {
          title: row.description,
          tooltip: row.tooltip,
          command: 'unproven.openLocation',
          arguments: [row.best ?? location],
        }),
        lens('Copy test brief', 'unproven.copyTestBrief'),
        ...(kinds.includes('survivor') || kinds.includes('uncovered-mutant')
          ? [lens('Re-test', 'unproven.retestRow'), lens('Mark as equivalent', 'unproven.markEquivalent')]
          : []),
        ...(kinds.includes('skip') ? [lens('Add to allow-list', 'unproven.allowSkip')] : []),
      ];
    });
  }

  dispose(): void {
    this.subscriptions.dispose();
  }
}
