import type { Range } from 'vscode-languageclient';
import type { Mark } from '../../../server/src/protocol';
import type { Looks } from '../preferences';

/** Baselined findings of every kind look alike. */
export type Look = Mark['kind'] | 'baselined';

type Drawn = Omit<Mark, 'kind'> & { readonly kind: Look };

export interface Layout {
  readonly groups: ReadonlyMap<string, Group>;
  readonly notes: readonly { readonly line: number; readonly text: string }[];
}

/** The ranges that share one look. */
export interface Group {
  readonly kind: Look;
  readonly outdated: boolean;
  /** A gutter icon, a bar at the gutter's edge, a frame round the code, or only the overview ruler's mark. */
  readonly shape: 'icon' | 'bar' | 'frame' | 'ruler';
  readonly ranges: Range[];
}

/** The editor widens the gutter for a second icon on a line, so each line gets the first of these that it has. */
const iconOrder: readonly Look[] = [
  'survivor',
  'skip',
  'uncovered',
  'partial-branch',
  'idle-test',
  'baselined',
  'fault',
  'reviewed',
  'ignored',
  'covered',
];

/** Decides how each of a file's marks is drawn. */
export function layOut(marks: readonly Mark[], looks: Looks): Layout {
  const groups = new Map<string, Group>();
  const add = ({ kind, outdated }: Drawn, shape: Group['shape'], range: Range): void => {
    const key = `${kind} ${shape}${outdated ? ' outdated' : ''}`;
    const group = groups.get(key) ?? { kind, outdated, shape, ranges: [] };
    groups.set(key, group);
    group.ranges.push(range);
  };
  const icons = new Map<number, Drawn>();
  for (const given of marks) {
    const mark: Drawn = given.baselined === true ? { ...given, kind: 'baselined' } : given;
    if (mark.kind === 'reviewed' && !looks.reviewed) continue;
    const shape = shapeOf(mark.kind, looks);
    const first = mark.range.start.line;
    const last = isCoverage(mark.kind) ? mark.range.end.line : first;
    if (shape === 'icon') {
      for (let line = first; line <= last; line++) {
        const other = icons.get(line);
        if (!other || rank(mark) < rank(other)) icons.set(line, mark);
      }
    } else {
      add(mark, shape, shape === 'frame' ? mark.range : lines(first, last));
    }
  }
  for (const [line, mark] of icons) add(mark, 'icon', lines(line, line));
  return { groups, notes: looks.endOfLineNotes ? notesOf(marks) : [] };
}

function shapeOf(kind: Look, { gutterIcons }: Looks): Group['shape'] {
  if (kind === 'uncovered-mutant') return 'ruler';
  if (isCoverage(kind)) return gutterIcons === 'everywhere' ? 'icon' : 'bar';
  return gutterIcons === 'nowhere' ? 'frame' : 'icon';
}

function isCoverage(kind: Look): boolean {
  return kind === 'uncovered' || kind === 'partial-branch' || kind === 'covered';
}

function rank(mark: Drawn): number {
  return iconOrder.indexOf(mark.kind) * 2 + Number(mark.outdated);
}

function lines(first: number, last: number): Range {
  return { start: { line: first, character: 0 }, end: { line: last, character: 0 } };
}

function notesOf(marks: readonly Mark[]): Layout['notes'] {
  const byLine = new Map<number, string[]>();
  for (const { note, outdated, range } of marks) {
    if (note === undefined || outdated) continue;
    const notes = byLine.get(range.start.line) ?? [];
    byLine.set(range.start.line, notes);
    notes.push(note);
  }
  return [...byLine].map(([line, [first = '', ...others]]) => ({
    line,
    text: others.length === 0 ? first : `${first}, and ${others.length} more`,
  }));
}
