import {
  type CompletionItem,
  CompletionItemKind,
  type InlayHint,
  type Position as LspPosition,
} from 'vscode-languageserver';
import { formatFigure, formatPercent, percentOf } from '../analysis/gate/figures';
import type { FloorResult } from '../analysis/gate/floors';
import { groupBy } from '../base/collections';
import { keyCompletions } from '../reviews/key-help';
import { lspRange, type Session } from './session';

export function completions(session: Session, uri: string, position: LspPosition): CompletionItem[] {
  const place = session.placeOf(uri);
  const text = place?.folder.live.project.files.text(place.file) ?? null;
  if (place === null || text === null) return [];
  return keyCompletions(
    place.file,
    text,
    text.offsetAt({ line: position.line + 1, column: position.character + 1 }),
  ).map(({ label, insert, range, documentation }) => ({
    label,
    kind: CompletionItemKind.Property,
    documentation: { kind: 'markdown', value: documentation },
    textEdit: { range: lspRange(text.spanOf(range)), newText: insert },
  }));
}

/** Today's figure at the end of each line that sets a floor. */
export async function floorHints(session: Session, uri: string): Promise<InlayHint[]> {
  const place = session.settings.enabled ? session.placeOf(uri) : null;
  if (place === null) return [];
  const { live } = place.folder;
  const setsFloor = ({ file }: FloorResult): boolean => file === place.file;
  if (live.verdict?.floors.some(setsFloor) !== true) return [];
  const floors = (await live.settled()).floors.filter(setsFloor);
  const text = live.project.files.text(place.file);
  return [...groupBy(floors, ({ span }) => span?.end.line ?? 1)].map(([line, onLine]) => {
    const lowestFirst = onLine.toSorted(
      (a, b) => (a.figure === null ? -1 : percentOf(a.figure)) - (b.figure === null ? -1 : percentOf(b.figure)),
    );
    const each = lowestFirst.map(
      ({ label, figure, percent }) => `${label} ${figure === null ? 'not measured' : formatPercent(figure, percent)}`,
    );
    const [only] = onLine;
    const alone = only?.figure ? formatFigure(only.figure, only.percent) : 'not measured';
    return {
      position: { line: line - 1, character: text?.lineText(line).length ?? 0 },
      label: `today ${onLine.length === 1 ? alone : `lowest of ${onLine.length}: ${each[0]}`}`,
      tooltip: each.slice(0, 40).join(', '),
      paddingLeft: true,
    };
  });
}
