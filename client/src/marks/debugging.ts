import type * as vscode from 'vscode';

type Debug = Pick<
  typeof vscode.debug,
  'activeDebugSession' | 'onDidChangeActiveDebugSession' | 'onDidStartDebugSession' | 'onDidTerminateDebugSession'
>;

/**
 * Whether a program is being debugged. `activeDebugSession` alone cannot say: when a session and its child end together on
 * a busy machine, VS Code can apply "no session" before "the parent", and then names the ended parent for good.
 */
export class Debugging implements vscode.Disposable {
  private readonly ended = new Set<string>();
  private readonly subscriptions: readonly vscode.Disposable[];

  constructor(
    private readonly debug: Debug,
    changed: () => void,
  ) {
    this.subscriptions = [
      debug.onDidChangeActiveDebugSession(changed),
      debug.onDidStartDebugSession(({ id }) => {
        // A restarted session keeps its id.
        this.ended.delete(id);
        changed();
      }),
      debug.onDidTerminateDebugSession(({ id }) => {
        this.ended.add(id);
        changed();
      }),
    ];
  }

  isOn(): boolean {
    const active = this.debug.activeDebugSession;
    return active !== undefined && !this.ended.has(active.id);
  }

  dispose(): void {
    for (const subscription of this.subscriptions) subscription.dispose();
  }
}
