import type { FileRename, WorkspaceEdit } from 'vscode-languageserver';
import type { DocumentEdit } from '../protocol';
import { planRenames } from '../service/fix';
import { documentEdits, workspaceEdit } from './edits';
import { pathOf, type Session } from './session';

/** Keeps reviews with the files that the editor is about to rename. The editor applies this as a part of the rename. */
export async function renameEdit(session: Session, renames: readonly FileRename[]): Promise<WorkspaceEdit | null> {
  // Two workspace folders of one repository share its lists.
  const byUri = new Map<string, DocumentEdit>();
  for (const folder of session.folders.values()) {
    const moves = renames.flatMap(({ oldUri, newUri }) => {
      const [from, to] = [oldUri, newUri]
        .map(pathOf)
        .map((path) => (path === null ? null : folder.live.root.relative(path)));
      return from && to ? [[from, to] as const] : [];
    });
    const edits = moves.length === 0 ? [] : planRenames(await folder.live.analysed(), new Map(moves));
    for (const edit of documentEdits(session, folder, edits) ?? []) byUri.set(edit.uri, edit);
  }
  return byUri.size === 0 ? null : workspaceEdit(session, [...byUri.values()]);
}
