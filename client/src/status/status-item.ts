import * as vscode from 'vscode';
import * as protocol from '../../../server/src/protocol';
import { onMinuteInUse } from '../clock';
import { coalesce } from '../coalesce';
import { activeFileEditor } from '../locations';
import type { Preferences } from '../preferences';
import type { Server } from '../server';
import { statusActions } from './status-actions';
import { type StatusText, statusText } from './status-text';

const starting: StatusText = { text: '$(loading~spin) Unproven', label: 'Unproven: reading reports' };
const stopped: StatusText = { text: '$(debug-disconnect) Unproven has stopped', label: 'Unproven has stopped' };

/** The counts and the gate's verdict in the status bar. */
export class StatusItem implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem('status', vscode.StatusBarAlignment.Left, 10);
  private readonly subscriptions: vscode.Disposable;

  constructor(
    private readonly server: Server,
    private readonly preferences: Preferences,
  ) {
    this.item.name = 'Unproven';
    this.item.command = 'unproven.showActions';
    const refresh = coalesce(
      100,
      () => this.refresh(),
      (error) => server.logError(error),
    );
    this.subscriptions = vscode.Disposable.from(
      this.item,
      server.onDidChange(refresh),
      onMinuteInUse(refresh),
      preferences.onDidChange(refresh),
      vscode.window.onDidChangeActiveTextEditor(refresh),
    );
    refresh();
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private async refresh(): Promise<void> {
    if (this.server.state === 'no-folder') return;
    // Each keystroke is a short load, for which the item must not blink.
    if (this.server.state === 'loading' && this.item.text) await new Promise((resolve) => setTimeout(resolve, 400));
    const loading = this.server.state === 'loading';
    const uri = activeFileEditor()?.document.uri.toString() ?? null;
    const status = await this.server.requestQuietly(protocol.status, { uri });
    const withoutStatus = this.server.state === 'loading' ? starting : stopped;
    const { text, label } = status
      ? statusText(status, { loading, marks: this.preferences.switches.marks })
      : withoutStatus;
    this.item.text = text;
    this.item.accessibilityInformation = { label, role: 'button' };
    this.item.tooltip = this.tooltip(status?.tooltip ?? label);
    const doesNotHold = status?.verdict === 'fails' || status?.verdict === 'cannot-judge';
    const needsAttention = status ? doesNotHold : withoutStatus === stopped;
    this.item.backgroundColor = needsAttention ? new vscode.ThemeColor('statusBarItem.warningBackground') : undefined;
    this.item.show();
  }

  private tooltip(markdown: string): vscode.MarkdownString {
    const actions = statusActions(this.preferences.switches).filter(({ inTooltip }) => inTooltip);
    const links = actions.map(({ title, command }) => `[${title}](command:${command})`);
    const tooltip = new vscode.MarkdownString(`${markdown}\n\n---\n\n${links.join(' · ')}`);
    tooltip.isTrusted = { enabledCommands: actions.map(({ command }) => command) };
    return tooltip;
  }
}
