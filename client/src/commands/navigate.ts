import * as vscode from 'vscode';
import { Location } from 'vscode-languageclient';
import * as protocol from '../../../server/src/protocol';
import { activeFileEditor, openLocation } from '../locations';
import { mention } from '../notifications';
import type { Server } from '../server';
import type { Services } from './command';

export async function goToNeighbour(server: Server, direction: 'next' | 'previous'): Promise<void> {
  const editor = activeFileEditor();
  const cursor = editor && { line: editor.selection.active.line, character: editor.selection.active.character };
  const from = editor && cursor ? { uri: editor.document.uri.toString(), range: { start: cursor, end: cursor } } : null;
  const finding = await server.request(protocol.neighbour, { from, direction });
  if (!finding?.location) return mention('There is no open finding to go to.');
  await openLocation(finding.location);
  await vscode.commands.executeCommand('editor.action.showHover', { focus: 'noAutoFocus' });
}

export async function openGivenLocation(_services: Services, location: unknown, focus: unknown): Promise<void> {
  if (Location.is(location)) await openLocation(location, { preserveFocus: focus === 'keep-focus' });
}
