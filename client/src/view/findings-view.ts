import * as vscode from 'vscode';
import * as protocol from '../../../server/src/protocol';
import { onMinuteInUse } from '../clock';
import { coalesce } from '../coalesce';
import type { MarkIcons } from '../marks/icons';
import type { Preferences } from '../preferences';
import type { Server } from '../server';
import { filterMessage } from './filter-message';
import { ShownLevels } from './shown-levels';
import { treeItem } from './tree-item';

/** The Unproven view. It asks for one level at a time, and the editor asks only while the view shows. */
export class FindingsView implements vscode.TreeDataProvider<protocol.TreeNode>, vscode.Disposable {
  private readonly changes = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changes.event;
  private readonly view: vscode.TreeView<protocol.TreeNode>;
  private readonly startsExpanded = new WeakSet<protocol.TreeNode>();
  private readonly levels = new ShownLevels(async (parent) => {
    const { viewKinds: kinds, hideBaselined } = this.preferences.switches;
    return (await this.server.requestQuietly(protocol.tree, { parent, kinds, hideBaselined })) ?? [];
  });
  private readonly subscriptions: vscode.Disposable;

  constructor(
    private readonly server: Server,
    private readonly preferences: Preferences,
    private readonly icons: MarkIcons,
  ) {
    this.view = vscode.window.createTreeView('unproven.findings', {
      treeDataProvider: this,
      canSelectMany: true,
      showCollapseAll: true,
    });
    const refresh = coalesce(
      250,
      async () => {
        if (!this.view.visible) this.redraw();
        else if (await this.levels.haveChanged()) this.changes.fire();
        await this.describeFilter();
      },
      (error) => server.logError(error),
    );
    this.subscriptions = vscode.Disposable.from(
      this.view,
      this.changes,
      server.onDidChange(() => {
        if (server.state !== 'loading') refresh();
      }),
      onMinuteInUse(refresh),
      icons.onDidChange(() => this.redraw()),
      preferences.onDidChange(refresh),
    );
    refresh();
  }

  async getChildren(parent?: protocol.TreeNode): Promise<protocol.TreeNode[]> {
    const nodes = await this.levels.childrenOf(parent?.key ?? null);
    // The way down to the worst finding is open from the start.
    const first = nodes.find(({ type }) => type !== 'problem');
    if (first && (!parent || this.startsExpanded.has(parent))) this.startsExpanded.add(first);
    return [...nodes];
  }

  getTreeItem(node: protocol.TreeNode): vscode.TreeItem {
    return treeItem(node, this.startsExpanded.has(node), this.icons);
  }

  async chooseKinds(): Promise<void> {
    const { viewKinds: now, hideBaselined } = this.preferences.switches;
    const items = protocol.findingKinds.map((findingKind) => ({
      label: protocol.kinds[findingKind].plural,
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
    const kinds = items.filter((item) => chosen.includes(item)).map(({ findingKind }) => findingKind);
    const all = kinds.length === 0 || kinds.length === items.length;
    await this.preferences.flip({ viewKinds: all ? null : kinds, hideBaselined: chosen.includes(hiding) });
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private redraw(): void {
    this.levels.forget();
    this.changes.fire();
  }

  private async describeFilter(): Promise<void> {
    const { viewKinds, changedLinesOnly, hideBaselined } = this.preferences.switches;
    const kinds = viewKinds?.map((kind) => protocol.kinds[kind].plural.toLowerCase()).join(', ');
    const status = changedLinesOnly ? await this.server.requestQuietly(protocol.status, { uri: null }) : null;
    this.view.message = filterMessage(kinds, status ?? null, hideBaselined);
  }
}
