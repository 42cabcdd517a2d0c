import * as vscode from 'vscode';
import * as protocol from '../../../server/src/protocol';
import { inform, mention, warn } from '../notifications';
import { count, plainText } from '../plain-text';
import { chooseFindings, mutants } from './choose-findings';
import type { Services } from './command';
import { requireTrust } from './trust';

export async function retestMutant({ server }: Services, ...given: unknown[]): Promise<void> {
  if (!requireTrust("Re-testing runs the project's own tools")) return;
  const [finding] = await chooseFindings(server, { ...mutants, title: 'Re-test This Mutant' }, given);
  if (!finding || !(await saveForTool(finding.folder))) return;

  const result = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Notification, title: 'Re-testing the mutant', cancellable: true },
    async (progress, token) => {
      const listener = server.onRetestProgress(({ id, message }) => {
        if (id !== finding.id) return;
        server.log.info(message);
        progress.report({ message: plainText(message) });
      });
      try {
        const answer = await server.request(protocol.retest, finding, token);
        return token.isCancellationRequested && answer.outcome === 'not-run' ? undefined : answer;
      } catch (error) {
        if (token.isCancellationRequested) return undefined;
        throw error;
      } finally {
        listener.dispose();
      }
    },
  );
  if (!result) return mention('The re-test was cancelled.');

  const { outcome, message, command } = result;
  if (outcome === 'killed') return void inform(message);
  if (outcome === 'survived') return void warn(message);
  const text = command === null || message.includes(command) ? message : `${message} ${command}`;
  void warn(text, ...(command === null ? [] : ['Copy Command']), 'Show Log').then(async (answer) => {
    if (answer === 'Show Log') server.log.show(true);
    else if (answer && command !== null) await vscode.env.clipboard.writeText(command);
  });
}

/** The tool reads the disk, so an assertion that is not saved would not count. False when the user declines. */
async function saveForTool(folder: string): Promise<boolean> {
  const unsaved = vscode.workspace.textDocuments.filter(
    ({ isDirty, uri }) =>
      isDirty && vscode.workspace.getWorkspaceFolder(uri)?.uri.toString() === vscode.Uri.parse(folder).toString(),
  );
  if (unsaved.length === 0) return true;
  const answer = await vscode.window.showQuickPick(
    [
      {
        label: `Save ${count(unsaved.length, 'file')} and re-test`,
        detail: plainText(unsaved.map(({ uri }) => vscode.workspace.asRelativePath(uri)).join(', ')),
      },
    ],
    { title: 'Re-test This Mutant', placeHolder: 'The mutation tool reads only what is saved' },
  );
  return answer !== undefined && (await Promise.all(unsaved.map(async (document) => document.save()))).every(Boolean);
}
