import * as vscode from 'vscode';
import type { DocumentEdit, EditPlan } from '../../../server/src/protocol';
import { openLocation, toRange } from '../locations';
import { inform, mention, warn } from '../notifications';
import { rememberFrontTab } from './front-tab';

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
    for (const { range, newText } of planned.edits) edit.replace(uri, toRange(range), newText);
  }
  if (!(await vscode.workspace.applyEdit(edit))) {
    throw new Error(`${namesOf(plan.edits)} could not be edited. Check that it is not read-only, and try again.`);
  }

  const failed = await saveExactly(plan.edits.filter((planned) => !wasUnsaved.has(planned)));
  const unsaved = [...wasUnsaved, ...failed];
  const unseen = plan.edits.find(({ uri }) => !visible.has(vscode.Uri.parse(uri).toString()));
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

/**
 * An ordinary save runs the user's formatter and trims white space, which would change lines that were not reviewed.
 * The command that does neither works only on the active editor. Returns the files that are still unsaved.
 */
async function saveExactly(files: readonly DocumentEdit[]): Promise<DocumentEdit[]> {
  const failed: DocumentEdit[] = [];
  for (const planned of files) {
    const document = await vscode.workspace.openTextDocument(vscode.Uri.parse(planned.uri));
    const before = vscode.window.activeTextEditor?.document;
    const showFrontTabAgain = rememberFrontTab();
    // The focus stays where the user has it, which may be the view.
    if (before !== document) await vscode.window.showTextDocument(document, { preview: false, preserveFocus: true });
    await vscode.commands.executeCommand('workbench.action.files.saveWithoutFormatting');
    if (document.isDirty) failed.push(planned);
    const isStillShown = vscode.window.activeTextEditor?.document === document;
    if (isStillShown && before !== document) await showFrontTabAgain();
  }
  return failed;
}

async function offerToShow(answer: Promise<string | undefined>, { uri, edits }: DocumentEdit): Promise<void> {
  const range = edits[0]?.range;
  if ((await answer) && range) await openLocation({ uri, range });
}

function namesOf(files: readonly DocumentEdit[]): string {
  return files.map(({ uri }) => vscode.workspace.asRelativePath(vscode.Uri.parse(uri))).join(' and ');
}
