import { countUpTo, groupBy } from '../base/collections';
import type { SourceText } from '../base/source-text';
import { comparableText, statementsOf } from '../languages/code';
import { isPunctuation, type Statement } from '../languages/statements';
import { wordsIn } from '../languages/code-words';
import { TextMap } from './text-map';

/** How a file differs from an earlier text of it, in today's lines. */
export interface FileChange {
  /** There is no earlier text. */
  readonly isNew: boolean;
  /** False when only comments and space differ. */
  readonly changesCode: boolean;
  /** The lines with new, edited or moved code. A statement that only lost a line is listed by its first line. */
  readonly lines: ReadonlySet<number>;
  /** The statements that those lines are part of. */
  readonly statements: readonly Statement[];
  /** `lines`, and every other line of `statements`. */
  readonly affected: ReadonlySet<number>;
  /** The lines whose text, comments included, is not in the earlier text, and extra copies of lines that are. */
  readonly rewritten: ReadonlySet<number>;
  /** New lines without code. A build tag in a comment can still skip tests. */
  readonly comments: ReadonlySet<number>;
  /** Whether the file holds any statement that runs. */
  readonly runs: boolean;
}

export function fileChange(file: string, before: SourceText | null, today: SourceText): FileChange {
  const now = comparableText(file, today);
  const all = statementsOf(file, today);
  const code = linesWithCode(file, now);
  const old = before === null ? null : comparableText(file, before);
  const map = old === null ? null : new TextMap(file, old, now);
  const lines = new Set(map?.unknownLines() ?? code.keys());
  const isTouched = (statement: Statement): boolean =>
    statement.lines.some((line) => lines.has(line) && code.get(line) === 'words');
  if (before !== null && old !== null && map?.sameCode === false) {
    const oldCode = linesWithCode(file, old);
    for (const line of movedLines(map, oldCode)) lines.add(line);
    const touched = new Set(all.filter(isTouched).flatMap((statement) => statement.lines));
    for (const line of shortenedStatements(map, statementsOf(file, before), oldCode))
      if (!touched.has(line)) lines.add(line);
  }
  const statements = all.filter(isTouched);
  const rewritten = rewrittenLines(before, today);
  return {
    isNew: before === null,
    changesCode: map?.sameCode !== true,
    lines,
    statements,
    affected: new Set([...lines, ...statements.flatMap((statement) => statement.lines)]),
    rewritten,
    comments: new Set([...rewritten].filter((line) => !code.has(line))),
    runs: all.some(({ runs }) => runs),
  };
}

/**
 * When a line occurs more often than before, a copy counts as new if the line below it never followed that line before.
 */
function rewrittenLines(before: SourceText | null, today: SourceText): Set<number> {
  const linesOf = (text: SourceText | null): string[] => text?.text.split(/\r\n?|\n/).map((line) => line.trim()) ?? [];
  const [old, now] = [linesOf(before), linesOf(today)];
  const known = groupBy([...old.keys()], (at) => old[at]);
  const rewritten = new Set<number>();
  for (const [text, places] of groupBy([...now.keys()], (at) => now[at])) {
    const former = known.get(text) ?? [];
    if (places.length <= former.length) continue;
    const below = new Set(former.map((at) => old[at + 1]));
    for (const at of places) if (!below.has(now[at + 1])) rewritten.add(at + 1);
  }
  return rewritten;
}

type LineKinds = ReadonlyMap<number, 'words' | 'punctuation'>;

/** A diff may give a closing bracket to either neighbour, so a line of punctuation marks no statement as changed. */
function linesWithCode(file: string, text: SourceText): LineKinds {
  const lines = new Map<number, 'words' | 'punctuation'>();
  for (const { start, end, text: word } of wordsIn(file, text.text)) {
    const kind = isPunctuation(word) ? 'punctuation' : 'words';
    for (let line = text.lineAt(start), last = text.lineAt(end - 1); line <= last; line++)
      if (lines.get(line) !== 'words') lines.set(line, kind);
  }
  return lines;
}

/** Reordering code changes what it does, so all but the longest sequence that is still in order counts as moved. */
function movedLines(map: TextMap, oldCode: LineKinds): number[] {
  const kept = [...oldCode]
    .flatMap(([line, kind]) => (kind === 'words' ? [map.line(line)] : []))
    .filter(({ changed }) => !changed);
  const tails = new Int32Array(kept.length);
  let longest = 0;
  const lengths = kept.map(({ first }) => {
    const length = countUpTo(tails.subarray(0, longest), first) + 1;
    tails[length - 1] = first;
    longest = Math.max(longest, length);
    return length;
  });
  const moved: number[] = [];
  for (const [index, { first, last }] of [...kept.entries()].reverse()) {
    if (lengths[index] === longest) longest--;
    else for (let line = first; line <= last; line++) moved.push(line);
  }
  return moved;
}

/** Today's first line of each old statement of which some lines are gone or changed and others remain. */
function shortenedStatements(map: TextMap, statements: readonly Statement[], oldCode: LineKinds): number[] {
  return statements.flatMap(({ lines }) => {
    const mapped = lines.filter((line) => oldCode.get(line) === 'words').map((line) => map.line(line));
    return mapped.some(({ changed }) => changed) ? (mapped.find(({ changed }) => !changed)?.first ?? []) : [];
  });
}
