import * as vscode from 'vscode';
import * as protocol from '../../../server/src/protocol';
import { mention, unlessRefused } from '../notifications';
import { plainText } from '../plain-text';
import type { Server } from '../server';
import { applyPlan } from './apply-plan';
import { has, type Services } from './command';
import { givenRows } from './given-rows';

export async function reload({ server }: Services): Promise<void> {
  if (server.state === 'stopped') await server.start();
  await server.request(protocol.reload, null);
  mention('Read the reports again.');
}

export async function runDoctor({ server, documents }: Services): Promise<void> {
  const text = await server.request(protocol.doctor, null);
  await vscode.window.showTextDocument(
    documents.hold({ scheme: 'unproven-doctor', path: '/Unproven Doctor.txt' }, text),
  );
}

export async function ignoreReport({ server }: Services, ...given: unknown[]): Promise<void> {
  const report = givenRows(given)?.[0] ?? (await pickReport(server));
  if (!report?.location) return;
  await applyPlan(unlessRefused(await server.request(protocol.planIgnore, { uri: report.location.uri })));
}

export async function copyReportCommand(_services: Services, node: unknown): Promise<void> {
  if (!has(node, 'command') || typeof node.command !== 'string') return;
  await vscode.env.clipboard.writeText(node.command);
  mention('Copied the command. Run it in a terminal, and the marks appear.');
}

async function pickReport(server: Server): Promise<protocol.TreeNode | undefined> {
  const rows = (await reportsUnder(server, null)).map((report) => ({
    label: plainText(vscode.workspace.asRelativePath(vscode.Uri.parse(report.location?.uri ?? ''))),
    description: plainText(report.description),
    report,
  }));
  if (rows.length === 0) throw new Error('There is no report to ignore.');
  const placeHolder = 'Choose the report to add to "ignore" in unproven.toml';
  return (await vscode.window.showQuickPick(rows, { title: 'Ignore This Report', placeHolder }))?.report;
}

async function reportsUnder(server: Server, parent: string | null): Promise<protocol.TreeNode[]> {
  const nodes = await server.request(protocol.tree, { view: 'reports', parent, kinds: null });
  const nested = await Promise.all(
    nodes.filter(({ hasChildren }) => hasChildren).map(({ key }) => reportsUnder(server, key)),
  );
  return [...nodes.filter(({ type, location }) => type === 'report' && location), ...nested.flat()];
}
