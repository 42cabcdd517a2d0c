import * as vscode from 'vscode';
import type { MarkChoice, MarkChoices } from '../../../server/src/protocol';
import { toRange } from '../locations';
import { count, plainText } from '../plain-text';
import type { ReadOnlyDocuments } from '../read-only-documents';

interface Row extends vscode.QuickPickItem {
  readonly choice?: MarkChoice;
}

/** The user's choice, who sees each edit and the other mutants that it silences. An only choice that is exact needs no asking. */
export async function chooseMechanism(
  { choices, name }: MarkChoices,
  title: string,
  documents: ReadOnlyDocuments,
): Promise<MarkChoice | undefined> {
  const [first] = choices;
  if (choices.length <= 1 && !first?.collateral.length) return first;

  const before = vscode.window.activeTextEditor;
  // The picker covers the top of the window, so the preview goes in a group of its own at the bottom.
  await vscode.commands.executeCommand('workbench.action.newGroupBelow');
  const picker = vscode.window.createQuickPick<Row>();
  picker.title = plainText(`${title} · ${name}`);
  picker.placeholder = 'Choose where to record it; the edit is previewed below';
  picker.ignoreFocusOut = true;
  // Enter alone must never silence more than was asked for.
  const narrowestFirst = choices.toSorted((a, b) => a.collateral.length - b.collateral.length);
  picker.items = [...narrowestFirst.map(choiceRow), ...narrowestFirst.flatMap(collateralRows)];

  let previews = Promise.resolve();
  const chosen = await new Promise<MarkChoice | undefined>((resolve) => {
    picker.onDidChangeActive(([row]) => {
      const choice = row?.choice;
      // The choice can be made without its preview.
      if (choice) previews = previews.then(() => preview(choice, documents)).catch(() => undefined);
    });
    picker.onDidAccept(() => {
      const choice = picker.selectedItems[0]?.choice;
      if (choice) resolve(choice);
    });
    picker.onDidHide(() => resolve(undefined));
    picker.show();
  });
  picker.dispose();
  await previews;
  await documents.closeDiffs('unproven-preview');
  if (before?.document.uri.scheme === 'file') await vscode.window.showTextDocument(before.document, before.viewColumn);
  return chosen;
}

function choiceRow(choice: MarkChoice): Row {
  const others = choice.collateral.length;
  return {
    label: plainText(choice.label),
    description: others === 0 ? 'silences nothing else' : `also silences ${count(others, 'other mutant')}`,
    detail: plainText(choice.detail),
    iconPath: new vscode.ThemeIcon(others === 0 ? 'check' : 'warning'),
    choice,
  };
}

function collateralRows({ collateral }: MarkChoice): Row[] {
  if (collateral.length === 0) return [];
  return [
    { label: 'also silenced', kind: vscode.QuickPickItemKind.Separator },
    ...collateral.map((sentence) => ({
      label: '',
      description: plainText(sentence),
      iconPath: new vscode.ThemeIcon('mute'),
    })),
  ];
}

async function preview({ edits: [planned], where }: MarkChoice, documents: ReadOnlyDocuments): Promise<void> {
  if (!planned) return;
  const uri = vscode.Uri.parse(planned.uri);
  const document = planned.create ? undefined : await vscode.workspace.openTextDocument(uri);
  const before = document?.getText() ?? '';
  let after = '';
  let done = 0;
  const edits = planned.edits.map(({ range, newText }) => ({ range: toRange(range), newText }));
  for (const { range, newText } of edits.toSorted((a, b) => a.range.start.compareTo(b.range.start))) {
    after += before.slice(done, document?.offsetAt(range.start) ?? 0) + newText;
    done = document?.offsetAt(range.end) ?? 0;
  }
  after += before.slice(done);
  const side = (fragment: string, text: string): vscode.Uri =>
    documents.hold({ scheme: 'unproven-preview', path: uri.path, query: where, fragment }, text);
  await vscode.commands.executeCommand(
    'vscode.diff',
    side('before', before),
    side('after', after),
    `Preview: ${vscode.workspace.asRelativePath(uri)}`,
    { preview: false, preserveFocus: true },
  );
}
