import * as vscode from 'vscode';
import * as protocol from '../../../server/src/protocol';
import { inform, mention, unlessRefused, warn } from '../notifications';
import { plainText } from '../plain-text';
import type { Server } from '../server';
import { type Command, has, type Services } from './command';
import { saveForTool } from './retest';
import { requireTrust } from './trust';

const titles = {
  prove: 'Prove My Change',
  tests: 'Run Tests with Coverage',
  mutation: 'Mutate Everything',
  function: 'Mutate This Function',
  file: 'Mutate This File',
  changed: 'Mutate Changed Lines',
} as const satisfies Record<protocol.RunParams['what'], string>;

/** The command for one kind of run. It is given a row of the view, a file, or nothing. */
export function runCommand(what: protocol.RunParams['what']): Command {
  return (services, given) => run(services, what, given);
}

async function run({ server, preferences }: Services, what: protocol.RunParams['what'], given: unknown): Promise<void> {
  const title = titles[what];
  if (!requireTrust(`"${title}" runs the project's own tools`)) return;
  const node = has(given, 'key') ? (given as protocol.TreeNode) : undefined;
  if (!(await saveForTool(title, null, 'run'))) return;
  if (what === 'prove') await preferences.flip({ changedLinesOnly: true, marks: true });
  // Formatting on save may move the cursor, so it is read afterwards.
  const location = node?.location ?? locationOf(given);
  const params = {
    what,
    row: node?.key,
    location,
    base: vscode.workspace.getConfiguration('unproven').get<string>('changedLinesBase'),
  };

  const options = { location: vscode.ProgressLocation.Notification, title, cancellable: true };
  const answer = await vscode.window.withProgress(options, async (progress, token) => {
    const listener = server.onRunProgress((message) => progress.report({ message: plainText(message) }));
    try {
      return await server.request(protocol.run, params, token);
    } catch (error) {
      if (token.isCancellationRequested) return undefined;
      throw error;
    } finally {
      listener.dispose();
    }
  });
  const result = answer && unlessRefused(answer);
  if (result === undefined || result.outcome === 'cancelled') return mention('The run was cancelled.');
  for (const line of result.details) server.log.info(line);
  // The command is done when the result shows, however long that stays on the screen.
  void tell(server, result);
}

async function tell(server: Server, { outcome, message, install, fails }: protocol.RunAnswer): Promise<void> {
  const chosen =
    outcome === 'done'
      ? await (fails ? warn : inform)(message, 'Show Findings')
      : await warn(message, ...(install === null ? [] : ['Copy Command']), 'Show Log');
  if (chosen === 'Show Findings') await vscode.commands.executeCommand('unproven.findings.focus');
  else if (chosen === 'Show Log') server.log.show(true);
  else if (chosen !== undefined && install !== null) {
    await vscode.env.clipboard.writeText(install);
    mention('Copied the command. Run it in a terminal, and try again.');
  }
}

/** The cursor, unless another file was given, as by the Explorer's menu. */
function locationOf(given: unknown): protocol.RunParams['location'] {
  const editor = vscode.window.activeTextEditor;
  const uri = (given instanceof vscode.Uri ? given : editor?.document.uri)?.toString();
  const start = {
    line: editor?.document.uri.toString() === uri ? (editor?.selection.active.line ?? 0) : 0,
    character: 0,
  };
  return uri === undefined ? undefined : { uri, range: { start, end: start } };
}
