import * as vscode from 'vscode';

/** Notes the tab that is in front, of whatever kind, and returns the way to bring it back there. */
export function rememberFrontTab(): () => Promise<void> {
  const { activeTab, viewColumn } = vscode.window.tabGroups.activeTabGroup;
  return async () => {
    const group = vscode.window.tabGroups.activeTabGroup;
    if (!activeTab || group.viewColumn !== viewColumn) return;
    const { input, label, isPreview } = activeTab;
    // The focus stays where the user has it, which may be the view.
    const options = { preserveFocus: true, preview: isPreview };
    if (input instanceof vscode.TabInputText) {
      await vscode.window.showTextDocument(input.uri, options);
    } else if (input instanceof vscode.TabInputTextDiff) {
      await vscode.commands.executeCommand('vscode.diff', input.original, input.modified, label, options);
    } else {
      const index = group.tabs.findIndex((tab) => tab.label === label);
      if (index >= 0) await vscode.commands.executeCommand('workbench.action.openEditorAtIndex', index);
    }
  };
}
