import * as vscode from 'vscode';
import type { TreeNode, ViewName } from '../../../server/src/protocol';
import type { MarkIcons } from '../marks/icons';
import { ShownLevels } from './shown-levels';
import { treeItem } from './tree-item';

/** One view of the side bar. It asks for one level at a time, and the editor asks only while the view shows. */
export class RowsView implements vscode.TreeDataProvider<TreeNode>, vscode.Disposable {
  private readonly changes = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changes.event;
  readonly view: vscode.TreeView<TreeNode>;
  private readonly startsExpanded = new WeakSet<TreeNode>();
  private readonly levels: ShownLevels<TreeNode>;

  constructor(
    readonly name: ViewName,
    fetch: (parent: string | null) => Promise<readonly TreeNode[]>,
    private readonly icons: MarkIcons,
  ) {
    this.levels = new ShownLevels(fetch);
    this.view = vscode.window.createTreeView(`unproven.${name}`, {
      treeDataProvider: this,
      canSelectMany: true,
      showCollapseAll: name === 'findings',
    });
  }

  async getChildren(parent?: TreeNode): Promise<TreeNode[]> {
    const nodes = await this.levels.childrenOf(parent?.key ?? null);
    // The way down to the worst finding is open from the start.
    const first = nodes.find(({ type, hasChildren }) => hasChildren && type !== 'more' && type !== 'group');
    const isOnTheWay = parent ? this.startsExpanded.has(parent) : this.name === 'findings';
    if (first && isOnTheWay) this.startsExpanded.add(first);
    return [...nodes];
  }

  getTreeItem(node: TreeNode): vscode.TreeItem {
    return treeItem(node, this.startsExpanded.has(node), this.icons);
  }

  async refresh(): Promise<void> {
    if (!this.view.visible) this.redraw();
    else if (await this.levels.haveChanged()) this.changes.fire();
  }

  redraw(): void {
    this.levels.forget();
    this.changes.fire();
  }

  dispose(): void {
    this.view.dispose();
    this.changes.dispose();
  }
}
