import * as vscode from 'vscode';
import { warn } from '../notifications';

/** Whether programs may be run. When not, it tells the user, starting with `why`. */
export function requireTrust(why: string): boolean {
  if (vscode.workspace.isTrusted) return true;
  void warn(`${why}, and no program is run in Restricted Mode.`, 'Manage Workspace Trust').then(async (answer) => {
    if (answer) await vscode.commands.executeCommand('workbench.trust.manage');
  });
  return false;
}
