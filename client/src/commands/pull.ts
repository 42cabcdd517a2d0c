import * as vscode from 'vscode';
import * as protocol from '../../../server/src/protocol';
import { inform, unlessRefused } from '../notifications';
import type { Services } from './command';
import { requireTrust } from './trust';

export async function getResultsFromCi({ server, preferences }: Services): Promise<void> {
  const title = 'Get Results from CI';
  if (!requireTrust(`"${title}" runs git`)) return;
  const options = { location: vscode.ProgressLocation.Notification, title };
  const { message } = unlessRefused(
    await vscode.window.withProgress(options, () => server.request(protocol.pull, null)),
  );
  // Pulled results lie on lines that have not changed.
  await preferences.flip({ changedLinesOnly: false, marks: true });
  void inform(message);
}
