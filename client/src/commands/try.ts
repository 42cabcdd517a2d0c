import * as vscode from 'vscode';
import type { RequestType } from 'vscode-languageclient';
import * as protocol from '../../../server/src/protocol';
import { activeFileEditor, placeOf } from '../locations';
import { inform, mention, unlessRefused, warn } from '../notifications';
import { plainText } from '../plain-text';
import type { Server } from '../server';
import { applyPlan } from './apply-plan';
import { askReason } from './ask';
import { has, type Services } from './command';
import { requireTrust } from './trust';

const needsTrust = "This runs the project's tests";

export async function tryFault({ server }: Services): Promise<void> {
  if (!requireTrust(needsTrust)) return;
  const editor = activeFileEditor();
  if (editor === undefined || editor.selection.isEmpty)
    throw new Error('Select the code that the fault is to replace.');
  const { document, selection } = editor;
  const { version } = document;
  const replacement = await askReplacement(document.getText(selection));
  if (replacement === undefined) return;
  if (document.version !== version) throw new Error('The file changed meanwhile. Select the code again.');

  const { start, end } = selection;
  const range = {
    start: { line: start.line, character: start.character },
    end: { line: end.line, character: end.character },
  };
  const uri = document.uri.toString();
  const answer = await runTrial(server, 'Trying the fault', protocol.tryFault, { uri, range, replacement });
  if (answer === undefined) return;
  const canBeSaved = answer.verdict !== 'no-verdict';
  if (canBeSaved)
    await keepForSaving({ trial: answer.trial, name: `${placeOf({ uri, range })}, ${JSON.stringify(replacement)}` });
  // The command is done when the verdict shows, however long that stays on the screen.
  const { trial } = answer;
  void tell(server, answer, ...(canBeSaved ? ['Save Fault…'] : [])).then(
    (chosen) => chosen && vscode.commands.executeCommand('unproven.saveFault', { trial }),
  );
}

/** The last fault that got a verdict and is not saved yet. */
let lastFault: { readonly trial: number; readonly name: string } | undefined;

async function keepForSaving(fault: typeof lastFault): Promise<void> {
  lastFault = fault;
  await vscode.commands.executeCommand('setContext', 'unproven.hasFaultToSave', fault !== undefined);
}

/** The fault of a notification's button, or else the last one that was tried. */
export async function saveFault({ server }: Services, given?: unknown): Promise<void> {
  const trial = has(given, 'trial') ? Number(given.trial) : lastFault?.trial;
  if (trial === undefined)
    throw new Error('There is no fault to save. Select some code, and use "Try a Fault…" first.');
  const title = trial === lastFault?.trial ? `Save Fault · ${lastFault.name}` : 'Save Fault';
  const reason = await askReason({ title, prompt: 'What does this fault break?' });
  if (reason === undefined) return;
  await applyPlan(unlessRefused(await server.request(protocol.planSaveFault, { trial, reason })));
  if (trial === lastFault?.trial) await keepForSaving(undefined);
}

export async function replayFault({ server }: Services, given?: unknown): Promise<void> {
  const [fault] = [given].flat();
  if (!has(fault, 'id') || !requireTrust(needsTrust)) return;
  const answer = await runTrial(server, 'Replaying the fault', protocol.replayFault, fault as protocol.FindingRef);
  if (answer !== undefined) void tell(server, answer);
}

export async function tryRevert({ server, testAnswers }: Services): Promise<void> {
  if (!requireTrust(needsTrust)) return;
  const folders = vscode.workspace.workspaceFolders ?? [];
  const active = activeFileEditor()?.document.uri;
  const folder =
    (active && vscode.workspace.getWorkspaceFolder(active)) ??
    (folders.length > 1 ? await vscode.window.showWorkspaceFolderPick() : folders[0]);
  if (folder === undefined && folders.length > 1) return;
  const show = testAnswers.start();
  const ref = vscode.workspace.getConfiguration('unproven').get('changedLinesBase', '');
  const wanted = { folder: folder?.uri.toString() ?? '', ref };
  const answer = await runTrial(server, 'Trying the new tests on the old code', protocol.tryRevert, wanted);
  if (answer === undefined) return;
  show(answer.tests);
  void tell(server, answer);
}

/** The box holds one line, so the line breaks of a longer selection show as a sign. */
async function askReplacement(original: string): Promise<string | undefined> {
  const lineBreak = '⏎';
  const value = original.replace(/\r?\n/g, lineBreak);
  const hasLines = value !== original;
  const answer = await vscode.window.showInputBox({
    title: 'Try a Fault',
    prompt: `What should this code become? Your file is not changed.${hasLines ? ` ${lineBreak} is a line break.` : ''}`,
    value,
    ignoreFocusOut: true,
  });
  return hasLines ? answer?.replaceAll(lineBreak, '\n') : answer;
}

/** Undefined when the user cancels it. */
async function runTrial<Params, Answer extends protocol.TrialAnswer>(
  server: Server,
  title: string,
  type: RequestType<Params, Answer | protocol.RefusedRequest, void>,
  params: Params,
): Promise<Answer | undefined> {
  const options = { location: vscode.ProgressLocation.Notification, title, cancellable: true };
  const answer = await vscode.window.withProgress(options, async (progress, token) => {
    const listener = server.onTrialProgress(({ message }) => progress.report({ message: plainText(message) }));
    try {
      const given = unlessRefused(await server.request(type, params, token));
      return token.isCancellationRequested ? undefined : given;
    } catch (error) {
      if (token.isCancellationRequested) return undefined;
      throw error;
    } finally {
      listener.dispose();
    }
  });
  if (answer === undefined) mention('The trial was cancelled.');
  return answer;
}

/** Whether the user chose the button that was offered. */
async function tell(
  server: Server,
  { verdict, message, details }: protocol.TrialAnswer,
  ...offers: string[]
): Promise<boolean> {
  for (const line of details) server.log.info(line);
  const chosen = await (verdict === 'noticed' ? inform : warn)(message, ...offers, 'Show Log');
  if (chosen === 'Show Log') server.log.show(true);
  return chosen !== undefined && offers.includes(chosen);
}
