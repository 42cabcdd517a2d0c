import * as vscode from 'vscode';
import { findingKinds, kinds } from '../../../server/src/protocol';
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

export async function filterFindings({ preferences }: Services): Promise<void> {
  const { viewKinds: now, hideBaselined } = preferences.switches;
  const items = findingKinds.map((findingKind) => ({
    label: kinds[findingKind].plural,
    findingKind,
    picked: now?.includes(findingKind) ?? false,
  }));
  const hiding = { label: 'Hide baselined findings', picked: hideBaselined };
  const line = { label: '', kind: vscode.QuickPickItemKind.Separator };
  const chosen = await vscode.window.showQuickPick<vscode.QuickPickItem>([...items, line, hiding], {
    title: 'Filter Findings by Kind',
    placeHolder: 'Tick the kinds to list, or none to list all',
    canPickMany: true,
  });
  if (!chosen) return;
  const ticked = items.filter((item) => chosen.includes(item)).map(({ findingKind }) => findingKind);
  const all = ticked.length === 0 || ticked.length === items.length;
  await preferences.flip({ viewKinds: all ? null : ticked, hideBaselined: chosen.includes(hiding) });
}

export async function openWalkthrough(): Promise<void> {
  const open = (): Thenable<unknown> =>
    vscode.commands.executeCommand('workbench.action.openWalkthrough', 'unproven.unproven#start');
  // The first call in a window makes the editor load the walkthroughs of extensions, and shows its own meanwhile.
  await open();
  await new Promise((resolve) => setTimeout(resolve, 500));
  await open();
}
