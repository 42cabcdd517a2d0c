import * as vscode from 'vscode';

export type ReadOnlyScheme = 'unproven-mutant' | 'unproven-preview' | 'unproven-doctor';

const schemes: readonly ReadOnlyScheme[] = ['unproven-mutant', 'unproven-preview', 'unproven-doctor'];

/** Text that exists only in the editor: a mutated file, a planned edit, the doctor's report. */
export class ReadOnlyDocuments implements vscode.TextDocumentContentProvider, vscode.Disposable {
  private readonly texts = new Map<string, string>();
  private readonly changes = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changes.event;
  private readonly subscriptions = vscode.Disposable.from(
    this.changes,
    ...schemes.map((scheme) => vscode.workspace.registerTextDocumentContentProvider(scheme, this)),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => this.texts.delete(uri.toString())),
  );

  /** The editor picks the language from `path`. `query` tells documents with one path apart. */
  hold(parts: { scheme: ReadOnlyScheme; path: string; query?: string; fragment?: string }, text: string): vscode.Uri {
    const uri = vscode.Uri.from(parts);
    this.texts.set(uri.toString(), text);
    this.changes.fire(uri);
    return uri;
  }

  provideTextDocumentContent(uri: vscode.Uri): string {
    return this.texts.get(uri.toString()) ?? 'This text was not kept. Run the Unproven command again.';
  }

  async closeDiffs(scheme: ReadOnlyScheme): Promise<void> {
    const tabs = vscode.window.tabGroups.all
      .flatMap((group) => group.tabs)
      .filter(({ input }) => input instanceof vscode.TabInputTextDiff && input.modified.scheme === scheme);
    if (tabs.length > 0) await vscode.window.tabGroups.close(tabs, true);
  }

  dispose(): void {
    this.subscriptions.dispose();
  }
}
