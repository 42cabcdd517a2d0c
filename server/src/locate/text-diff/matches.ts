import type { TokenizedCode } from './code';
import type { Rows } from './rows';

/** Tokens that two texts share: `length` of them, at `from` in one and at `to` in the other. */
export interface Match {
  readonly from: number;
  readonly to: number;
  readonly length: number;
}

/** Trims the matches to a one-to-one map in which no code leaves its block. The result ascends by `to`. */
export function settle(matches: readonly Match[], before: TokenizedCode, after: TokenizedCode): Match[] {
  const forward = settleOneSide(matches, before.rows, after.rows);
  return settleOneSide(forward.map(flip), after.rows, before.rows).map(flip);
}

function startingAt(match: Match, from: number): Match {
  return { from, to: match.to + from - match.from, length: match.from + match.length - from };
}

/** The index of the last match whose `side` is at most `token`, or -1. The matches ascend by that side. */
export function matchAt(matches: readonly Match[], side: 'from' | 'to', token: number): number {
  let low = 0;
  let high = matches.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((matches[middle] as Match)[side] <= token) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

function flip({ from, to, length }: Match): Match {
  return { from: to, to: from, length };
}

/** Earlier rows claim first, so that a function's head is placed before its body is. A tie goes to the longer match. */
function settleOneSide(matches: readonly Match[], source: Rows, target: Rows): Match[] {
  const claimOf = (match: Match): RankedMatch => {
    const firstRow = source.nextFirst(match.from);
    return { match, rank: firstRow < match.from + match.length ? firstRow : match.from };
  };
  const claims = matches.map(claimOf).sort(lastClaimFirst);
  const kept: Match[] = [];
  for (let claim = claims.pop(); claim !== undefined; claim = claims.pop()) {
    const { match } = claim;
    const last = kept.pop() ?? { from: 0, to: 0, length: 0 };
    const lastEnd = last.from + last.length;
    const end = match.from + match.length;
    const cut = match.from < lastEnd && lastEnd < end ? bestCut(last, match, source, target) : lastEnd;
    append(kept, { ...last, length: cut - last.from });
    if (end <= lastEnd) continue;
    const rest = startingAt(match, Math.max(match.from, cut));
    const start = endOfStrayHead(rest, kept, source, target);
    append(kept, start === rest.from ? rest : startingAt(last, cut));
    if (start === rest.from || start >= end) continue;
    // The rest of the match is queued again, since other matches may claim the block that it has lost.
    const later = claimOf(startingAt(match, start));
    claims.splice(claims.findLastIndex((other) => lastClaimFirst(other, later) < 0) + 1, 0, later);
  }
  return kept;
}

interface RankedMatch {
  readonly match: Match;
  readonly rank: number;
}

function lastClaimFirst(a: RankedMatch, b: RankedMatch): number {
  return b.rank - a.rank || a.match.length - b.match.length || b.match.to - a.match.to;
}

function append(matches: Match[], match: Match): void {
  if (match.length <= 0) return;
  const last = matches.at(-1);
  if (last !== undefined && last.from + last.length === match.from && last.to + last.length === match.to) {
    matches[matches.length - 1] = { ...last, length: last.length + match.length };
  } else {
    matches.push(match);
  }
}

/**
 * Two matches share tokens when inserted code begins or ends like its neighbour. They are parted where the insertion
 * comes out as whole blocks, so that a new function's `return 0; }` is not taken for the old one's.
 */
function bestCut(left: Match, right: Match, source: Rows, target: Rows): number {
  const withinRow = 1_000_000;
  let best = left.from + left.length;
  let lowest = Infinity;
  for (let cut = Math.max(left.from, right.from); cut <= left.from + left.length; cut++) {
    const own = source.levelAt(cut);
    const onLeft = target.levelAt(startingAt(left, cut).to);
    const onRight = target.levelAt(startingAt(right, cut).to);
    const cost = [own, onLeft, onRight].reduce((sum, level) => sum + (level < 0 ? withinRow : level), 0);
    if (cost <= lowest) [best, lowest] = [cut, cost];
    // From here on only the right match has the code at its old indentation.
    if (own >= 0 && onLeft > own && onRight === own) return cut;
  }
  return best;
}

/**
 * If the match starts in a block whose first row was matched elsewhere, the end of the outermost such block. Otherwise
 * the start of the match.
 */
function endOfStrayHead(match: Match, kept: readonly Match[], source: Rows, target: Rows): number {
  const last = kept.at(-1);
  const isNear = (gap: number): boolean => gap === 0 || gap === 1;
  // A formatter that adds punctuation may mend the indentation too.
  if (last && isNear(match.from - last.from - last.length) && isNear(match.to - last.to - last.length))
    return match.from;
  let end = match.from;
  for (let row = source.parent(source.rowOf(match.from)); row >= 0; row = source.parent(row)) {
    const [headStart, headEnd] = [source.first(row), source.first(row + 1)];
    const holder = kept[matchAt(kept, 'from', headStart)];
    if (holder === undefined || holder.from + holder.length < headEnd) continue;
    const blockStart = startingAt(holder, headStart).to;
    const headLast = startingAt(holder, headEnd - 1).to;
    const blockEnd = Math.max(target.blockEnd(target.rowOf(blockStart)), target.blockEnd(target.rowOf(headLast)));
    if (match.to < blockStart || match.to >= blockEnd) end = source.blockEnd(row);
  }
  return end;
}
