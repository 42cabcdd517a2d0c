import * as vscode from 'vscode';
import * as protocol from '../../../server/src/protocol';
import { unlessRefused } from '../notifications';
import { applyPlan } from './apply-plan';
import { chooseFolder } from './choose-folder';
import type { Services } from './command';

/** What was tolerated, and the CI step or the commands to run first, are too long for a notification. */
export async function setUpGate({ server, documents }: Services): Promise<void> {
  const folder = await chooseFolder('Set up the gate of which folder?');
  if (folder === undefined) return;
  const plan = await whileWorking('Setting up the gate', () => server.request(protocol.planInit, { folder }));
  if ('edits' in plan) await applyPlan(plan);
  if (plan.details.length === 0) return void unlessRefused(plan);
  const text = ['refused' in plan ? plan.refused : plan.summary, ...plan.details, ''].join('\n');
  await vscode.window.showTextDocument(documents.hold({ scheme: 'unproven-doctor', path: '/Unproven Gate.txt' }, text));
}

export async function recordBaseline({ server }: Services): Promise<void> {
  const folder = await chooseFolder('Record the baseline of which folder?');
  if (folder === undefined) return;
  const answer = await whileWorking('Recording the baseline', () => server.request(protocol.planBaseline, { folder }));
  const plan = unlessRefused<protocol.EditPlan>(answer);
  await applyPlan({ ...plan, summary: [plan.summary, ...answer.details].join(' ') });
}

async function whileWorking<Result>(title: string, work: () => Promise<Result>): Promise<Result> {
  return await vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title }, work);
}
