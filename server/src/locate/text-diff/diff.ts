import { diffArrays } from 'diff';
import type { TokenizedCode } from './code';
import { type Match, matchAt, settle } from './matches';

/**
 * The tokens that `after` has kept of `before`, ascending by their place in `after`. Code is found again by phrases
 * that occur once in `before`, which follows moves and takes linear time; only the gaps get a true diff.
 */
export function diffCode(before: TokenizedCode, after: TokenizedCode): Match[] {
  const head = runThrough(before, after, 0, 0);
  if (head.length === before.keys.length && head.length === after.keys.length) return [head];
  const anchors = settle(findAnchors(before, after, head), before, after);
  const inGaps = gapsAfter(anchors, before, after).flatMap((gap) => diffGap(gap, before, after));
  return withoutRewrittenBlocks(inGaps.length === 0 ? anchors : settle([...anchors, ...inGaps], before, after), after);
}

/** The unmatched tokens that follow one match, or start the texts. */
export interface Hunk {
  readonly from: number;
  readonly fromEnd: number;
  readonly to: number;
  readonly toEnd: number;
}

/** One gap for the start and one for each of the matches, which ascend by `to`. The gaps ascend by `from`. */
export function gapsAfter(matches: readonly Match[], before: TokenizedCode, after: TokenizedCode): Hunk[] {
  const linked = [{ from: 0, to: 0, length: 0 }, ...matches]
    .map((match, index) => ({ match, toEnd: matches[index]?.to ?? after.keys.length }))
    .sort((a, b) => a.match.from - b.match.from);
  return linked.map(({ match, toEnd }, index) => ({
    from: match.from + match.length,
    fromEnd: linked[index + 1]?.match.from ?? before.keys.length,
    to: match.to + match.length,
    toEnd,
  }));
}

/** A run of this many equal tokens is taken for the same code, not for a coincidence. */
const tellingLength = 24;
/** The share of its tokens that code must keep to count as edited, not replaced. */
const similarShare = 0.6;
/** Bounds the true diff, whose time grows with the square of this. */
const mostEdits = 128;

function findAnchors(before: TokenizedCode, after: TokenizedCode, head: Match): Match[] {
  const anchors = [head, runThrough(before, after, before.keys.length, after.keys.length)];
  let last = head;
  for (let to = head.length; to < after.keys.length; ) {
    const from = last.from + last.length;
    const resumed = (skipped: number, added: number): Match | null => {
      const match = to === last.to + last.length ? runFrom(before, after, from + skipped, to + added) : null;
      return match !== null && match.length >= 3 ? match : null;
    };
    // Very repetitive code has no unique phrase, so the last match is also resumed after skipping a token or some rows.
    const match =
      resumed(0, 1) ??
      resumed(1, 0) ??
      runOfPhrase(before, after, to) ??
      resumed(1, 1) ??
      runOfNearRow(before, after, from, to);
    if (match === null) {
      to++;
    } else {
      anchors.push(match);
      last = match;
      to = match.to + match.length;
    }
  }
  return anchors;
}

function runOfPhrase(before: TokenizedCode, after: TokenizedCode, to: number): Match | null {
  const from = before.onlyPlaceOf(after, to);
  if (from < 0) return null;
  const match = runThrough(before, after, from, to);
  return match.length >= tellingLength || holdsWholeRow(match, after) ? match : null;
}

/** A long match from a row of the new text to the old row that was reached last, or to the next. */
function runOfNearRow(before: TokenizedCode, after: TokenizedCode, from: number, to: number): Match | null {
  if (after.rows.levelAt(to) === -1) return null;
  const row = before.rows.rowOf(from);
  const matches = [row, row + 1].map((near) => runFrom(before, after, before.rows.first(near), to));
  return matches.find(({ length }) => length >= tellingLength) ?? null;
}

function holdsWholeRow({ to, length }: Match, { rows }: TokenizedCode): boolean {
  const first = rows.nextFirst(to);
  return first < to + length && rows.nextFirst(first + 1) <= to + length;
}

function runFrom({ keys: old }: TokenizedCode, { keys }: TokenizedCode, from: number, to: number): Match {
  const limit = Math.min(old.length - from, keys.length - to);
  let length = 0;
  while (length < limit && old[from + length] === keys[to + length]) length++;
  return { from, to, length };
}

function runThrough(
  before: TokenizedCode,
  after: TokenizedCode,
  from: number,
  to: number,
  limit = Math.min(from, to),
): Match {
  const [old, keys] = [before.keys, after.keys];
  let back = 0;
  while (back < limit && old[from - back - 1] === keys[to - back - 1]) back++;
  return { from: from - back, to: to - back, length: back + runFrom(before, after, from, to).length };
}

function diffGap(gap: Hunk, before: TokenizedCode, after: TokenizedCode): Match[] {
  const shorter = Math.min(gap.fromEnd - gap.from, gap.toEnd - gap.to);
  const longer = Math.max(gap.fromEnd - gap.from, gap.toEnd - gap.to);
  if (shorter === 0) return [];
  // Code usually stays next to what precedes it, so only the start of a much longer side is compared.
  const reach = shorter + mostEdits / 2;
  const changes = diffArrays(
    Array.from(before.keys.subarray(gap.from, Math.min(gap.fromEnd, gap.from + reach))),
    Array.from(after.keys.subarray(gap.to, Math.min(gap.toEnd, gap.to + reach))),
    { maxEditLength: mostEdits },
  );
  const matches: Match[] = [];
  let { from, to } = gap;
  let shared = 0;
  for (const { added, removed, count } of changes ?? []) {
    // Extend the match backwards, since the diff may have paired the start of its line with a stray token.
    if (!added && !removed) {
      matches.push(runThrough(before, after, from, to, Math.min(from - gap.from, to - gap.to)));
      shared += count;
    }
    if (!added) from += count;
    if (!removed) to += count;
  }

  if (shared >= longer * similarShare) return matches;
  if (shared < shorter * similarShare) return [];
  // Among much new code, only whole rows and long pieces are surely the old ones.
  return matches.filter((match) => match.length >= 5 || holdsWholeRow(match, after));
}

/** Drops matches in a block with a new first line and mostly new tokens: `return 0; }` matches there by chance. */
function withoutRewrittenBlocks(matches: readonly Match[], after: TokenizedCode): Match[] {
  const { rows } = after;
  const kept: Match[] = [];
  let gapStart = 0;
  let rewrittenEnd = 0;
  for (const match of matches) {
    for (let token = Math.max(gapStart, rewrittenEnd); token < match.to; ) {
      const row = rows.rowOf(token);
      token = rows.first(row + 1);
      if (isRewritten(matches, token, rows.blockEnd(row))) token = rewrittenEnd = rows.blockEnd(row);
    }
    gapStart = match.to + match.length;
    const lost = Math.max(rewrittenEnd - match.to, 0);
    if (lost < match.length) kept.push({ from: match.from + lost, to: match.to + lost, length: match.length - lost });
  }
  return kept;
}

function isRewritten(matches: readonly Match[], start: number, end: number): boolean {
  let shared = 0;
  for (let index = Math.max(matchAt(matches, 'to', start), 0); (matches[index]?.to ?? end) < end; index++) {
    const { to, length } = matches[index] as Match;
    const inside = Math.max(Math.min(to + length, end) - Math.max(to, start), 0);
    if (inside >= tellingLength) return false;
    shared += inside;
  }
  return shared < (end - start) * similarShare;
}
