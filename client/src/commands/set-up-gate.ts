import * as vscode from 'vscode';
import * as protocol from '../../../server/src/protocol';
import { unlessRefused } from '../notifications';
import { plainText } from '../plain-text';
import { applyPlan } from './apply-plan';
import { chooseFolder } from './choose-folder';
import type { Services } from './command';

/** What was tolerated and the CI step are too long for a notification. */
export async function setUpGate({ server, documents }: Services): Promise<void> {
  const folder = await chooseFolder('Set up the gate of which folder?');
  if (folder === undefined) return;
  const plan = unlessRefused(
    await whileWorking('Setting up the gate', () => server.request(protocol.planInit, { folder })),
  );
  await applyPlan(plan);
  const text = [plan.summary, ...plan.details, ''].join('\n');
  await vscode.window.showTextDocument(documents.hold({ scheme: 'unproven-doctor', path: '/Unproven Gate.txt' }, text));
}

export async function recordBaseline({ server, documents }: Services): Promise<void> {
  const folder = await chooseFolder('Record the baseline of which folder?');
  if (folder === undefined) return;
  const answer = await whileWorking('Recording the baseline', () => server.request(protocol.planBaseline, { folder }));
  const plan = unlessRefused(answer);
  if (plan.preview !== undefined) {
    const { question, changes } = plan.preview;
    // The question covers the top of the editor.
    const text = ['', '', '', '', '', ...changes, ...plan.details, ''].join('\n');
    await vscode.window.showTextDocument(
      documents.hold({ scheme: 'unproven-doctor', path: '/Baseline Preview.txt' }, text),
    );
    const row = { label: 'Record the Baseline', detail: 'They stay visible, but no longer fail the gate.' };
    const options = {
      title: plainText(question),
      placeHolder: 'The editor lists each; Escape records nothing',
      ignoreFocusOut: true,
    };
    if ((await vscode.window.showQuickPick([row], options)) === undefined) return;
  }
  await applyPlan({ ...plan, summary: [plan.summary, ...plan.details].join(' ') });
}

async function whileWorking<Result>(title: string, work: () => Promise<Result>): Promise<Result> {
  return await vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title }, work);
}
