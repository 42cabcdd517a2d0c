import * as vscode from 'vscode';
import { rememberFrontTab } from './front-tab';

/**
 * An ordinary save runs the user's formatter and trims white space, which would change lines that were not reviewed.
 * The command that does neither works only on the active editor. False when the file is still unsaved.
 */
export async function saveExactly(uri: vscode.Uri): Promise<boolean> {
  const document = await vscode.workspace.openTextDocument(uri);
  const before = vscode.window.activeTextEditor?.document;
  const showFrontTabAgain = rememberFrontTab();
  // The focus stays where the user has it, which may be the view.
  if (before !== document) await vscode.window.showTextDocument(document, { preview: false, preserveFocus: true });
  await vscode.commands.executeCommand('workbench.action.files.saveWithoutFormatting');
  const isStillShown = vscode.window.activeTextEditor?.document === document;
  if (isStillShown && before !== document) await showFrontTabAgain();
  return !document.isDirty;
}
