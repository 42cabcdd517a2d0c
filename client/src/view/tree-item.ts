import * as vscode from 'vscode';
import { type FindingItem, isCodeKind, type TreeNode } from '../../../server/src/protocol';
import type { MarkIcons } from '../marks/icons';

const healthLooks: Readonly<Record<TreeNode['health'], { readonly icon: string; readonly colour: string }>> = {
  good: { icon: 'pass', colour: 'testing.iconPassed' },
  warning: { icon: 'warning', colour: 'list.warningForeground' },
  bad: { icon: 'error', colour: 'list.errorForeground' },
  unknown: { icon: 'question', colour: 'descriptionForeground' },
};

/** A tree item's label, description and string tooltip are shown as plain text, whatever they hold. */
export function treeItem(node: TreeNode, expanded: boolean, icons: MarkIcons): vscode.TreeItem {
  const { Collapsed, Expanded, None } = vscode.TreeItemCollapsibleState;
  const item = new vscode.TreeItem(node.label, node.hasChildren ? (expanded ? Expanded : Collapsed) : None);
  item.id = node.key;
  item.description = node.description;
  item.tooltip = node.tooltip;
  item.accessibilityInformation = { label: spokenLabel(node) };
  if (node.type === 'file' && node.location) item.resourceUri = iconUri(node.location.uri);
  item.iconPath = iconOf(node, icons);
  item.contextValue = contextOf(node);
  if (node.run !== undefined) {
    const command = node.run === 'tests' ? 'unproven.runTests' : 'unproven.mutateEverything';
    item.command = { title: node.label, command, arguments: [node] };
  } else if (node.location && (!node.hasChildren || node.type === 'function')) {
    // Focus stays in the view, so that the arrow keys go on to the next finding.
    item.command = { title: 'Open', command: 'unproven.openLocation', arguments: [node.location, 'keep-focus'] };
  }
  return item;
}

/** It gets the file's icon by its name, without the colours and the counts of problems that its real URI would bring. */
function iconUri(uri: string): vscode.Uri {
  return vscode.Uri.parse(uri).with({ scheme: 'unproven-row' });
}

/** A finding's label is cut short, and its tooltip says it all in a sentence. */
function spokenLabel({ type, label, tooltip }: TreeNode): string {
  return type === 'finding' || tooltip.startsWith(label) ? tooltip : `${label}. ${tooltip}`;
}

function iconOf(node: TreeNode, icons: MarkIcons): vscode.Uri | vscode.ThemeIcon | undefined {
  const { finding, type } = node;
  if (type === 'section') return undefined;
  if (type === 'file') return vscode.ThemeIcon.File;
  if (type === 'advice') return new vscode.ThemeIcon('play');
  if (type === 'function') return new vscode.ThemeIcon('symbol-function');
  if (type === 'more') return new vscode.ThemeIcon('ellipsis');
  if (finding?.state === 'reviewed' || (type === 'exception' && node.health === 'good')) {
    return icons.uri('reviewed', false);
  }
  if (finding && isCodeKind(finding.kind)) {
    return icons.uri(finding.baselined === true ? 'baselined' : finding.kind, finding.outdated);
  }
  const { icon, colour } = healthLooks[node.health];
  return new vscode.ThemeIcon(icon, new vscode.ThemeColor(colour));
}

/** The manifest's menus choose by this. */
function contextOf({ type, finding }: TreeNode): string {
  return type === 'finding' && finding ? findingContext(finding) : type;
}

function findingContext({ kind, state }: FindingItem): string {
  return state === 'reviewed' ? 'reviewed' : kind;
}
