import type { Location, Position as LspPosition } from 'vscode-languageserver';
import { byText } from '../base/collections';
import type { Finding } from '../model/finding';
import { bySourceOrder, touchesLine } from '../model/findings';
import { isCodeKind } from '../model/kinds';
import type { FindingItem, FindingsQuery } from '../protocol';
import { type Folder, positionOf, type Session } from './session';

export async function listFindings(
  session: Session,
  { kinds, state, uri, line, limit }: FindingsQuery,
): Promise<{ items: FindingItem[]; leftOut: number }> {
  const wanted = (finding: Finding): boolean =>
    finding.state === state && kinds.includes(finding.kind) && (line === undefined || touchesLine(finding, line + 1));
  const view = uri === undefined ? null : await session.view(uri);
  const sources = uri === undefined ? await allFindings(session) : view === null ? [] : [view];
  const items: FindingItem[] = [];
  let total = 0;
  for (const { folder, findings } of sources) {
    const matching = findings.filter(wanted);
    total += matching.length;
    items.push(...matching.slice(0, limit - items.length).map((finding) => session.itemOf(folder, finding)));
  }
  return { items, leftOut: total - items.length };
}

/** The next or previous open finding, wrapping around. Findings that start at the same position count as one. */
export async function neighbourOf(
  session: Session,
  from: Location | null,
  direction: 'next' | 'previous',
): Promise<FindingItem | null> {
  const { show } = session.settings;
  const isStop = ({ state, span, kind, baselined }: Finding): boolean =>
    state === 'open' && baselined !== true && span !== null && (!isCodeKind(kind) || show[kind]);
  const sources = await allFindings(session);
  const here = from === null ? null : session.placeOf(from.uri);
  const hereAt = sources.findIndex(({ folder }) => folder === here?.folder);
  const cursor = from === null ? null : positionOf(from.range.start);
  const side = (finding: Finding, folderAt: number): number => {
    if (here === null || cursor === null || finding.span === null) return direction === 'next' ? 1 : -1;
    const { line, column } = finding.span.start;
    return folderAt - hereAt || byText(finding.file ?? '', here.file) || line - cursor.line || column - cursor.column;
  };
  const order = direction === 'next' ? [...sources.entries()] : [...sources.entries()].reverse();
  for (const wrapped of [false, true]) {
    for (const [at, { folder, findings }] of order) {
      const fits = (finding: Finding): boolean =>
        isStop(finding) && (wrapped || (direction === 'next' ? side(finding, at) > 0 : side(finding, at) < 0));
      const found = direction === 'next' ? findings.find(fits) : findings.findLast(fits);
      if (found !== undefined) return session.itemOf(folder, found);
    }
  }
  return null;
}

/** From a reviewed finding to its entry, and from an entry or suppression to all that it excuses. */
export async function definitions(session: Session, uri: string, position: LspPosition): Promise<Location[]> {
  const view = await session.view(uri);
  if (view === null) return [];
  const { folder, file, result } = view;
  const line = position.line + 1;
  const offset = result.text.offsetAt(positionOf(position));
  const isUnderCursor = ({ span }: Finding): boolean =>
    span?.start.line === line && result.text.offsetAt(span.start) <= offset && offset <= result.text.offsetAt(span.end);
  const reviews = view.findings.filter(isUnderCursor).flatMap(({ review }) => review ?? []);
  const distinct = [...new Map(reviews.map((review) => [`${review.file}:${review.line}`, review])).values()];
  if (distinct.length > 0) return distinct.map((review) => session.lineLocation(folder, review.file, review.line));

  const isList = file.endsWith('.toml');
  const findings = isList ? (await folder.live.settled()).findings : view.findings;
  // In a list an entry runs from its header to the next one; elsewhere a suppression is its own line.
  let entryLine = line;
  const isHeader = (at: number): boolean => result.text.lineText(at).trimStart().startsWith('[[');
  if (isList && result.text.text.includes('[[')) while (entryLine > 1 && !isHeader(entryLine)) entryLine--;
  return findings
    .filter(({ review }) => review?.file === file && review.line === entryLine)
    .sort(bySourceOrder)
    .flatMap((finding) => (finding.file === null ? [] : session.locationOf(folder, finding.file, finding.span)));
}

async function allFindings(session: Session): Promise<{ folder: Folder; findings: readonly Finding[] }[]> {
  return Promise.all(
    [...session.folders.values()].map(async (folder) => ({ folder, findings: (await folder.live.settled()).findings })),
  );
}
