import * as vscode from 'vscode';
import type { Location, Range } from 'vscode-languageclient';

/** Opens a place with the cursor at its start. */
export async function openLocation(location: Location, options: vscode.TextDocumentShowOptions = {}): Promise<void> {
  const range = toRange(location.range);
  const selection = new vscode.Range(range.start, range.start);
  const editor = await vscode.window.showTextDocument(vscode.Uri.parse(location.uri), { ...options, selection });
  editor.revealRange(selection, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
}

/** `src/cart.ts:12`. */
export function placeOf({ uri, range }: Location): string {
  return `${vscode.workspace.asRelativePath(vscode.Uri.parse(uri))}:${range.start.line + 1}`;
}

export function toRange({ start, end }: Range): vscode.Range {
  return new vscode.Range(start.line, start.character, end.line, end.character);
}

/** The active editor, when it shows a file on disk. */
export function activeFileEditor(): vscode.TextEditor | undefined {
  const editor = vscode.window.activeTextEditor;
  return editor?.document.uri.scheme === 'file' ? editor : undefined;
}
