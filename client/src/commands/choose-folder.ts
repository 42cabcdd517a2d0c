import * as vscode from 'vscode';

/** The URI of the only workspace folder, or of the one that the user picks. Undefined when the user presses Escape. */
export async function chooseFolder(placeHolder: string): Promise<string | undefined> {
  const folders = vscode.workspace.workspaceFolders ?? [];
  if (folders.length === 0) throw new Error('Open a folder first: the settings of the gate are recorded in it.');
  const folder = folders.length === 1 ? folders[0] : await vscode.window.showWorkspaceFolderPick({ placeHolder });
  return folder?.uri.toString();
}
