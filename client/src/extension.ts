import * as vscode from 'vscode';
import { offerToAgents } from './agents';
import { registerCommands } from './commands/registry';
import { highlightOurFiles } from './highlighting';
import { Decorations } from './marks/decorations';
import { MarkIcons } from './marks/icons';
import { TestAnswers } from './marks/test-answers';
import { Preferences } from './preferences';
import { ReadOnlyDocuments } from './read-only-documents';
import { RenameSaver } from './renames';
import { Server } from './server';
import { StatusItem } from './status/status-item';
import { TestCoverage } from './test-coverage';
import { GapLenses } from './view/gap-lenses';
import { SideBar } from './view/side-bar';

let running: Server | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const preferences = new Preferences(context.workspaceState);
  const renames = new RenameSaver();
  const server = new Server(context.asAbsolutePath('dist/cli.js'), preferences, renames);
  running = server;
  // The server reads its reports while the rest is set up.
  void server.start();

  const icons = await MarkIcons.load(context.extension);
  const documents = new ReadOnlyDocuments();
  const sideBar = new SideBar(server, preferences, icons);
  const testCoverage = new TestCoverage(server);
  const testAnswers = new TestAnswers();
  context.subscriptions.push(
    testAnswers,
    preferences,
    icons,
    documents,
    renames,
    sideBar,
    testCoverage,
    highlightOurFiles(),
    offerToAgents(context, preferences),
    new Decorations(server, preferences, icons),
    new GapLenses(server, preferences),
    new StatusItem(server, preferences),
    registerCommands({ server, preferences, documents, testCoverage, testAnswers }),
  );
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
