import * as vscode from 'vscode';
import { warn } from './notifications';
import { saveExactly } from './save-exactly';

/**
 * Saves the lists that follow a renamed file. The editor makes their edits as a part of the rename, and of its undoing,
 * but leaves them unsaved, and `unproven check` reads the disk.
 */
export class RenameSaver implements vscode.Disposable {
  /** The lists that the coming rename edits, each with its text if that is saved. */
  private expected = new Map<vscode.Uri, string | null>();
  /** By URI: the texts that a list had before and after renames, which undo and redo bring back. */
  private readonly texts = new Map<string, Set<string>>();
  private saving = Promise.resolve();
  private readonly subscriptions = vscode.Disposable.from(
    vscode.workspace.onDidRenameFiles((event) => void this.afterRename(event)),
    vscode.workspace.onDidChangeTextDocument(({ document, reason }) => {
      if (reason !== undefined && this.texts.get(document.uri.toString())?.has(document.getText())) this.save(document);
    }),
  );

  /** Takes the edit that the server adds to a rename, and returns it. */
  async expect(edit: vscode.WorkspaceEdit | null | undefined): Promise<vscode.WorkspaceEdit | null | undefined> {
    this.expected = new Map();
    for (const [uri] of edit?.entries() ?? []) {
      const document = await vscode.workspace.openTextDocument(uri);
      this.expected.set(uri, document.isDirty ? null : document.getText());
    }
    return edit;
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private async afterRename({ files }: vscode.FileRenameEvent): Promise<void> {
    const { expected } = this;
    this.expected = new Map();
    for (const [uri, before] of expected) {
      // A list may lie in the folder that was renamed.
      const move = files.find(({ oldUri }) => `${uri.path}/`.startsWith(`${oldUri.path}/`));
      const moved = move && uri.with({ path: move.newUri.path + uri.path.slice(move.oldUri.path.length) });
      const document = await vscode.workspace.openTextDocument(moved ?? uri);
      if (!document.isDirty) continue;
      if (before === null) {
        void warn(`${nameOf(document)} follows the rename, but has other unsaved changes: save it to keep the edit.`);
        continue;
      }
      for (const name of [uri, document.uri].map(String))
        this.texts.set(name, new Set([...(this.texts.get(name) ?? []), before, document.getText()]));
      this.save(document);
    }
  }

  /** One at a time, since each save needs the active editor. */
  private save(document: vscode.TextDocument): void {
    this.saving = this.saving.then(async () => {
      if (!(await saveExactly(document.uri).catch(() => false)))
        void warn(`${nameOf(document)} follows the rename, but could not be saved.`);
    });
  }
}

function nameOf({ uri }: vscode.TextDocument): string {
  return vscode.workspace.asRelativePath(uri);
}
