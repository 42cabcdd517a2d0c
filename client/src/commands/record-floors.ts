import * as vscode from 'vscode';
import * as protocol from '../../../server/src/protocol';
import { openLocation } from '../locations';
import { unlessRefused } from '../notifications';
import { applyPlan } from './apply-plan';
import type { Services } from './command';

export async function recordFloors({ server }: Services): Promise<void> {
  const folders = vscode.workspace.workspaceFolders ?? [];
  if (folders.length === 0) throw new Error('Open a folder first: its floors are recorded in its unproven.toml.');
  const folder =
    folders.length === 1
      ? folders[0]
      : await vscode.window.showWorkspaceFolderPick({ placeHolder: 'Record the coverage floors of which folder?' });
  if (!folder) return;
  const plan = unlessRefused(await server.request(protocol.planFloors, { folder: folder.uri.toString() }));
  await applyPlan(plan);
  const [file] = plan.edits;
  if (file?.edits[0]) await openLocation({ uri: file.uri, range: file.edits[0].range });
}
