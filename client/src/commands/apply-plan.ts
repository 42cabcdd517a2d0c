import * as vscode from 'vscode';
import type { DocumentEdit, EditPlan } from '../../../server/src/protocol';
import { openLocation, toRange } from '../locations';
import { inform, mention, warn } from '../notifications';
import { saveExactly } from '../save-exactly';

/** Makes the server's edits as one undoable step, and saves each file that had no other unsaved changes. */
export async function applyPlan(plan: EditPlan): Promise<void> {
  if (plan.edits.length === 0) return void inform(plan.summary);
  const visible = new Set(vscode.window.visibleTextEditors.map(({ document }) => document.uri.toString()));
  const edit = new vscode.WorkspaceEdit();
  const wasUnsaved = new Set<DocumentEdit>();
  for (const planned of plan.edits) {
    const uri = vscode.Uri.parse(planned.uri);
    if (planned.create) edit.createFile(uri);
    else if ((await documentAsPlanned(planned)).isDirty) wasUnsaved.add(planned);
    if (planned.deletes) edit.deleteFile(uri);
    for (const { range, newText } of planned.edits) edit.replace(uri, toRange(range), newText);
  }
  if (!(await vscode.workspace.applyEdit(edit))) {
    throw new Error(`${namesOf(plan.edits)} could not be edited. Check that it is not read-only, and try again.`);
  }

  const written = plan.edits.filter(({ deletes }) => !deletes);
  const failed: DocumentEdit[] = [];
  for (const planned of written)
    if (!wasUnsaved.has(planned) && !(await saveExactly(vscode.Uri.parse(planned.uri)))) failed.push(planned);
  const unsaved = [...written.filter((planned) => wasUnsaved.has(planned)), ...failed];
  const unseen = written.find(({ uri }) => !visible.has(vscode.Uri.parse(uri).toString()));
  if (unsaved[0]) {
    const cause = failed.length > 0 ? 'could not be saved' : 'has other unsaved changes';
    void offerToShow(
      warn(`${plan.summary} ${namesOf(unsaved)} ${cause}: save it to keep this edit.`, 'Show'),
      unsaved[0],
    );
  } else if (unseen) {
    void offerToShow(inform(plan.summary, 'Show'), unseen);
  } else {
    mention(plan.summary);
  }
}

async function documentAsPlanned(planned: DocumentEdit): Promise<vscode.TextDocument> {
  const document = await vscode.workspace.openTextDocument(vscode.Uri.parse(planned.uri));
  if (planned.version === null ? document.isDirty : planned.version !== document.version) {
    throw new Error(`${namesOf([planned])} changed meanwhile, so nothing was written. Try again.`);
  }
  return document;
}

async function offerToShow(answer: Promise<string | undefined>, { uri, edits }: DocumentEdit): Promise<void> {
  const range = edits[0]?.range;
  if ((await answer) && range) await openLocation({ uri, range });
}

function namesOf(files: readonly DocumentEdit[]): string {
  return files.map(({ uri }) => vscode.workspace.asRelativePath(vscode.Uri.parse(uri))).join(' and ');
}
