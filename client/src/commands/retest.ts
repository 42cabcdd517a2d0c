import * as vscode from 'vscode';
import * as protocol from '../../../server/src/protocol';
import { placeOf } from '../locations';
import { inform, mention, warn } from '../notifications';
import { count, plainText } from '../plain-text';
import type { Server } from '../server';
import { chooseFindings, mutants } from './choose-findings';
import type { Services } from './command';
import { requireTrust } from './trust';

export const needsTrust = "Re-testing runs the project's own tools";

export async function retestMutant({ server }: Services, ...given: unknown[]): Promise<void> {
  if (!requireTrust(needsTrust)) return;
  const title = 'Re-test This Mutant';
  // Several rows of the view may be selected, but the picker stays a choice of one.
  const findings = await chooseFindings(server, { ...mutants, title, several: Array.isArray(given[1]) }, given);
  const [first] = findings;
  if (!first) return;
  const detail = await server.request(protocol.mutantDetail, first);
  const name = 'location' in detail && detail.location ? ` · ${detail.title} at ${placeOf(detail.location)}` : '';
  const more = findings.length > 1 ? ` and ${findings.length - 1} more` : '';
  if (await saveForTool(plainText(title + name + more), first.folder)) await retest(server, { findings, rows: [] });
}

/** The one notification that all running re-tests share. Its Cancel button ends them all. */
class SharedProgress {
  readonly cancellation = new vscode.CancellationTokenSource();
  /** Requests that share a run get the same answer, which is shown once. */
  lastMessage = '';
  requests = 0;
  close: () => void = () => undefined;

  constructor(server: Server) {
    const closed = new Promise<void>((resolve) => (this.close = resolve));
    const options = { location: vscode.ProgressLocation.Notification, title: 'Re-testing', cancellable: true };
    void vscode.window.withProgress(options, async (progress, token) => {
      token.onCancellationRequested(() => this.cancellation.cancel());
      const listener = server.onRetestProgress((message) => progress.report({ message: plainText(message) }));
      await closed;
      listener.dispose();
    });
  }
}

let shared: SharedProgress | undefined;

export async function retest(
  server: Server,
  wanted: { readonly findings: readonly protocol.FindingRef[]; readonly rows: readonly string[] },
): Promise<void> {
  if (shared === undefined || shared.requests === 0 || shared.cancellation.token.isCancellationRequested)
    shared = new SharedProgress(server);
  const progress = shared;
  const { token } = progress.cancellation;
  progress.requests++;
  try {
    const answer = await server.request(protocol.retest, wanted, token);
    if (token.isCancellationRequested && answer.outcome === 'not-run') return mention('The re-test was cancelled.');
    if (answer.message !== progress.lastMessage) tell(server, answer);
    progress.lastMessage = answer.message;
  } catch (error) {
    if (!token.isCancellationRequested) throw error;
    mention('The re-test was cancelled.');
  } finally {
    if (--progress.requests === 0) progress.close();
  }
}

function tell(server: Server, { outcome, message, command, details }: protocol.RetestAnswer): void {
  for (const line of details) server.log.info(line);
  if (outcome === 'killed') {
    // The walkthrough ticks a step off by this.
    void vscode.commands.executeCommand('setContext', 'unproven.killedMutant', true);
    return void inform(message);
  }
  const buttons = [...(command === null ? [] : ['Copy Command']), ...(details.length === 0 ? [] : ['Show Log'])];
  void warn(message, ...buttons).then(async (answer) => {
    if (answer === 'Show Log') server.log.show(true);
    else if (answer && command !== null) await vscode.env.clipboard.writeText(command);
  });
}

/** The tool reads the disk, so an assertion that is not saved would not count. False when the user declines. */
export async function saveForTool(title: string, folder: string | null, verb = 're-test'): Promise<boolean> {
  const unsaved = vscode.workspace.textDocuments.filter(({ isDirty, uri }) => {
    const own = isDirty ? vscode.workspace.getWorkspaceFolder(uri)?.uri.toString() : undefined;
    return own !== undefined && (folder === null || own === vscode.Uri.parse(folder).toString());
  });
  if (unsaved.length === 0) return true;
  const answer = await vscode.window.showQuickPick(
    [
      {
        label: `Save ${count(unsaved.length, 'file')} and ${verb}`,
        detail: plainText(unsaved.map(({ uri }) => vscode.workspace.asRelativePath(uri)).join(', ')),
      },
    ],
    { title, placeHolder: 'The tool reads only what is saved' },
  );
  return answer !== undefined && (await Promise.all(unsaved.map(async (document) => document.save()))).every(Boolean);
}
