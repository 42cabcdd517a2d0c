import { type CompletionItem, CompletionItemKind, type InlayHint, type Position } from 'vscode-languageserver';
import { floorHints } from '../present/floor-hints';
import { keyCompletions } from '../service/keys';
import { lspRange, positionOf, type Session } from './session';

export function completions(session: Session, uri: string, position: Position): CompletionItem[] {
  const place = session.placeOf(uri);
  const text = place?.folder.live.files.text(place.file) ?? null;
  if (place === null || text === null) return [];
  return keyCompletions(place.file, text, text.offsetAt(positionOf(position))).map(
    ({ label, insert, range, documentation }) => ({
      label,
      kind: CompletionItemKind.Property,
      documentation: { kind: 'markdown', value: documentation },
      textEdit: { range: lspRange(text.spanOf(range)), newText: insert },
    }),
  );
}

/** Today's figure at the end of each line that sets a floor. */
export async function inlayHints(session: Session, uri: string): Promise<InlayHint[]> {
  const place = session.settings.enabled ? session.placeOf(uri) : null;
  if (place === null) return [];
  const { live } = place.folder;
  const setsFloor = ({ file }: { readonly file: string | null }): boolean => file === place.file;
  if (live.verdict?.floors.some(setsFloor) !== true) return [];
  const floors = (await live.settled()).floors.filter(setsFloor);
  const text = live.files.text(place.file);
  return floorHints(floors).map(({ line, ...hint }) => ({
    ...hint,
    position: { line: line - 1, character: text?.lineText(line).length ?? 0 },
    paddingLeft: true,
  }));
}
