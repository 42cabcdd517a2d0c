import * as vscode from 'vscode';
import * as protocol from '../../../server/src/protocol';
import { activeFileEditor, openLocation, placeOf } from '../locations';
import { inform, unlessRefused } from '../notifications';
import { count, plainText } from '../plain-text';
import { has, type Services } from './command';

/** Lists the tests of the function at the cursor, or of a row of the view, and opens the chosen one. */
export async function showTests({ server }: Services, given?: unknown): Promise<void> {
  const row = has(given, 'key') ? (given as protocol.TreeNode).location : null;
  const editor = activeFileEditor();
  const [uri, line] = [
    row?.uri ?? editor?.document.uri.toString(),
    row?.range.start.line ?? editor?.selection.active.line,
  ];
  if (uri === undefined || line === undefined) throw new Error('Open a source file, and put the cursor in a function.');
  const { name, mutants, tests } = unlessRefused(await server.request(protocol.functionTests, { uri, line }));
  if (tests.length === 0) return void inform(`No test is known to run ${name}.`);
  const items = tests.map(({ name: title, location, kills }) => ({
    label: plainText(title),
    description: mutants === 0 ? '' : `killed ${kills} of ${count(mutants, 'mutant')}`,
    detail: location === null ? 'Not found in the source' : plainText(placeOf(location)),
    location,
  }));
  const chosen = await vscode.window.showQuickPick(items, {
    title: plainText(`Tests That Run ${name}`),
    placeHolder:
      mutants === 0 ? 'None of its mutants has been tested' : 'Each kill counts for the first test that failed',
    matchOnDetail: true,
  });
  if (chosen?.location) await openLocation(chosen.location, { preview: false });
}
