import type { SourceText } from '../../base/source-text';
import type { TextMap } from '../../locate/text-map';
import type { MeasuredFile } from '../../model/evidence';
import type { DescribedText } from '../../model/report';

type LineHits = Pick<MeasuredFile, 'lines' | 'hits'>;

/** Coverage in today's lines. */
export interface TodaysLines extends Pick<MeasuredFile, 'lines' | 'hits' | 'unknownLines'> {
  /** Today's position of every reported line, outdated ones too. `origins` has their line numbers in the report. */
  readonly rows: LineHits & { readonly origins: Uint32Array; readonly outdated: Uint8Array | null };
}

const noLines = new Uint32Array();

export function asReported({ lines, hits }: LineHits): TodaysLines {
  return { lines, hits, unknownLines: noLines, rows: { lines, hits, origins: lines, outdated: null } };
}

// What is known of one of today's lines, from the best news to the worst.
const ran = 1;
const isNew = 2;
const ranBeforeEdit = 3;
const missedBeforeEdit = 4;
const missed = 5;

/** Carries measured lines through an edit. A line that is new or changed, or whose old text is a guess, is unknown. */
export function moveLines(
  { lines, hits }: LineHits,
  described: DescribedText,
  map: TextMap | null,
  today: SourceText,
): TodaysLines {
  const state = new Uint8Array(today.lineCount + 1);
  const source = new Uint32Array(today.lineCount + 1);
  const newLines = new Set(map?.unknownLines());
  for (const line of newLines) state[line] = isNew;
  const lastLine = described.text.lineCount;
  const keptLines = map?.keptLines();
  const tell = (line: number, index: number, current: boolean): void => {
    const news = hits[index] === 0 ? (current ? missed : missedBeforeEdit) : current ? ran : ranBeforeEdit;
    // Where a formatter has joined lines, the joined line takes the worst of their states.
    if (news <= (state[line] ?? 0)) return;
    state[line] = news;
    source[line] = index;
  };
  for (let index = 0; index < lines.length && (lines[index] ?? 0) <= lastLine; index++) {
    const was = lines[index] ?? 0;
    const kept = keptLines?.[was] ?? was;
    if (map === null || kept !== 0) {
      tell(kept, index, described.certain);
      continue;
    }
    const { first, last, changed } = map.line(was);
    if (!changed) for (let line = first; line <= last; line++) tell(line, index, described.certain);
    // Code that was deleted leaves no mark on the neighbour that took its place.
    else if (newLines.has(first) || isRemnantOf(described.text.lineText(was), today.lineText(first)))
      tell(first, index, false);
  }

  const column = (): Uint32Array => new Uint32Array(state.length);
  const [rowLines, rowHits, origins] = [column(), column(), column()];
  const [knownLines, knownHits, unknown] = [column(), column(), column()];
  const outdated = new Uint8Array(state.length);
  let rows = 0;
  let known = 0;
  let unknowns = 0;
  for (let line = 1; line < state.length; line++) {
    const news = state[line];
    if (news === 0) continue;
    const index = source[line] ?? 0;
    if (news === ran || news === missed) {
      knownLines[known] = line;
      knownHits[known++] = hits[index] ?? 0;
    } else {
      unknown[unknowns++] = line;
    }
    if (news === isNew) continue;
    rowLines[rows] = line;
    rowHits[rows] = hits[index] ?? 0;
    origins[rows] = lines[index] ?? 0;
    outdated[rows++] = news === ran || news === missed ? 0 : 1;
  }
  return {
    lines: knownLines.subarray(0, known),
    hits: knownHits.subarray(0, known),
    unknownLines: unknown.slice(0, unknowns),
    rows: { lines: rowLines.subarray(0, rows), hits: rowHits, origins, outdated },
  };
}

/** Whether a line is what is left of an old one after part of it was deleted. */
function isRemnantOf(old: string, line: string): boolean {
  const words = line.match(/\w+/g) ?? [];
  return words.length > 0 && line.trim().length < old.trim().length && words.every((word) => old.includes(word));
}
