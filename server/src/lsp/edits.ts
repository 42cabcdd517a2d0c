import type { TextEdit, WorkspaceEdit } from 'vscode-languageserver';
import type { FileEdit } from '../base/edit';
import { SourceText } from '../base/source-text';
import type { Plan } from '../model/plan';
import type { DocumentEdit, EditPlan, RefusedRequest } from '../protocol';
import { type Folder, lspRange, type Session } from './session';

export function editPlan(session: Session, folder: Folder, plan: Plan | RefusedRequest): EditPlan | RefusedRequest {
  if ('refused' in plan) return { refused: plan.refused };
  const edits = documentEdits(session, folder, plan.edits);
  return edits === null
    ? { refused: 'Nothing was written: the file is a link that leads out of the workspace.' }
    : { edits, summary: session.inFolder(folder, plan.summary) };
}

/** Null when an edit would land outside the root. */
export function documentEdits(session: Session, folder: Folder, edits: readonly FileEdit[]): DocumentEdit[] | null {
  if (!edits.every(({ file }) => folder.live.root.mayWrite(file))) return null;
  return edits.map(({ file, base, edits: own, deletes = false }) => {
    const text = base ?? new SourceText('');
    return {
      uri: session.uriOf({ folder, file }),
      create: base === null,
      deletes,
      version: session.documentOf({ folder, file })?.version ?? null,
      edits: (deletes ? [] : own).map((edit): TextEdit => ({ range: lspRange(text.spanOf(edit)), newText: edit.text })),
    };
  });
}

export function workspaceEdit(session: Session, edits: readonly DocumentEdit[]): WorkspaceEdit {
  // `changes`, the older form of a workspace edit, cannot create or delete a file.
  if (!session.takesDocumentChanges && !edits.some(({ create, deletes }) => create || deletes)) {
    return { changes: Object.fromEntries(edits.map(({ uri, edits: own }) => [uri, [...own]])) };
  }
  return {
    documentChanges: edits.flatMap(({ uri, create, deletes, version, edits: own }) => [
      ...(create ? [{ kind: 'create' as const, uri, options: { ignoreIfExists: true } }] : []),
      deletes ? { kind: 'delete' as const, uri } : { textDocument: { uri, version }, edits: [...own] },
    ]),
  };
}
