import * as vscode from 'vscode';
import * as protocol from '../../../server/src/protocol';
import { onMinuteInUse } from '../clock';
import { coalesce } from '../coalesce';
import type { MarkIcons } from '../marks/icons';
import type { Preferences } from '../preferences';
import type { Server } from '../server';
import { filterMessage } from './filter-message';
import { RowsView } from './rows-view';

/** The views of findings, reviews and reports, and the badge on their icon. */
export class SideBar implements vscode.Disposable {
  private readonly views: readonly RowsView[];
  private readonly subscriptions: vscode.Disposable;

  constructor(
    private readonly server: Server,
    private readonly preferences: Preferences,
    icons: MarkIcons,
  ) {
    this.views = protocol.viewNames.map((view) => new RowsView(view, (parent) => this.rows(view, parent), icons));
    const refresh = coalesce(
      250,
      () => this.refresh(),
      (error) => server.logError(error),
    );
    this.subscriptions = vscode.Disposable.from(
      ...this.views,
      server.onDidChange(() => {
        if (server.state !== 'loading') refresh();
      }),
      onMinuteInUse(refresh),
      icons.onDidChange(() => this.views.forEach((view) => view.redraw())),
      preferences.onDidChange(refresh),
    );
    refresh();
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private async rows(view: protocol.ViewName, parent: string | null): Promise<readonly protocol.TreeNode[]> {
    const { viewKinds: kinds, hideBaselined } = this.preferences.switches;
    return (await this.server.requestQuietly(protocol.tree, { view, parent, kinds, hideBaselined })) ?? [];
  }

  private async refresh(): Promise<void> {
    await Promise.all(this.views.map((view) => view.refresh()));
    const status = await this.server.requestQuietly(protocol.status, { uri: null });
    const { viewKinds, changedLinesOnly, hideBaselined } = this.preferences.switches;
    const kinds = viewKinds?.map((kind) => protocol.kinds[kind].plural.toLowerCase()).join(', ');
    await vscode.commands.executeCommand('setContext', 'unproven.verdict', status?.verdict);
    for (const { name, view } of this.views) {
      view.description = status?.headings[name];
      if (name !== 'findings') continue;
      view.badge = status?.badge ?? { value: 0, tooltip: '' };
      view.message = filterMessage(kinds, changedLinesOnly ? (status ?? null) : null, hideBaselined);
    }
  }
}
