import * as vscode from 'vscode';
import { statusActions } from '../status/status-actions';
import type { Services } from './command';
import { requireTrust } from './trust';

export async function toggleMarks({ preferences }: Services): Promise<void> {
  await preferences.flip({ marks: !preferences.switches.marks });
}

export async function toggleChangedLines({ preferences }: Services): Promise<void> {
  const changedLinesOnly = !preferences.switches.changedLinesOnly;
  if (changedLinesOnly && !requireTrust('Finding the changed lines runs git')) return;
  await preferences.flip({ changedLinesOnly });
}

export async function showActions({ preferences }: Services): Promise<void> {
  const rows = statusActions(preferences.switches).map(({ title, icon, command }) => ({
    label: title,
    iconPath: new vscode.ThemeIcon(icon),
    command,
  }));
  const chosen = await vscode.window.showQuickPick(rows, { title: 'Unproven', placeHolder: 'Choose an action' });
  if (chosen) await vscode.commands.executeCommand(chosen.command);
}
