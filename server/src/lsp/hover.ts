import type { Hover, HoverParams } from 'vscode-languageserver';
import { hoverAt } from '../present/hover/hover';
import { type ClientCommand, type FindingRef, linkArgument } from '../protocol';
import { lspRange, positionOf, type Session } from './session';

export async function hover(session: Session, { textDocument, position }: HoverParams): Promise<Hover | null> {
  const view = await session.view(textDocument.uri);
  if (view === null) return null;
  const { folder } = view;
  const refOf = (id: string): FindingRef => ({ folder: folder.uri, id });
  const found = await hoverAt(view, positionOf(position), session.settings, {
    action: session.richClient ? (action, ids) => commandUri(`unproven.${action}`, ids.map(refOf)) : null,
    showsProblems: session.richClient,
    place(file, line) {
      const location = session.lineLocation(folder, file, line);
      return session.richClient ? commandUri('unproven.openLocation', location) : `${location.uri}#L${line}`;
    },
  });
  if (found === null) return null;
  return {
    contents: { kind: 'markdown', value: found.markdown },
    range: found.span === null ? undefined : lspRange(found.span),
  };
}

function commandUri(command: ClientCommand, argument: unknown): string {
  return `command:${command}?${encodeURIComponent(JSON.stringify([linkArgument(argument)]))}`;
}
