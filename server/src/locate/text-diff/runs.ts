import type { Code } from './code';
import type { Rows } from './rows';

/** Tokens that two texts share: `length` of them, at `from` in one and at `to` in the other. */
export interface Run {
  readonly from: number;
  readonly to: number;
  readonly length: number;
}

/** Keeps of the runs what makes a one-to-one map in which no code leaves its block. The result ascends by `to`. */
export function settle(runs: readonly Run[], before: Code, after: Code): Run[] {
  const forward = settleOneSide(runs, before.rows, after.rows);
  return settleOneSide(forward.map(flip), after.rows, before.rows).map(flip);
}

function startingAt(run: Run, from: number): Run {
  return { from, to: run.to + from - run.from, length: run.from + run.length - from };
}

/** The index of the last run whose `side` is at most `token`, or -1. The runs ascend by that side. */
export function runAt(runs: readonly Run[], side: 'from' | 'to', token: number): number {
  let low = 0;
  let high = runs.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((runs[middle] as Run)[side] <= token) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

function flip({ from, to, length }: Run): Run {
  return { from: to, to: from, length };
}

/** Earlier rows claim first, so that a function's head is placed before its body is. A tie goes to the longer run. */
function settleOneSide(runs: readonly Run[], source: Rows, target: Rows): Run[] {
  const claimOf = (run: Run): Claim => {
    const firstRow = source.nextFirst(run.from);
    return { run, rank: firstRow < run.from + run.length ? firstRow : run.from };
  };
  const claims = runs.map(claimOf).sort(lastClaimFirst);
  const kept: Run[] = [];
  for (let claim = claims.pop(); claim !== undefined; claim = claims.pop()) {
    const { run } = claim;
    const last = kept.pop() ?? { from: 0, to: 0, length: 0 };
    const lastEnd = last.from + last.length;
    const end = run.from + run.length;
    const cut = run.from < lastEnd && lastEnd < end ? bestCut(last, run, source, target) : lastEnd;
    append(kept, { ...last, length: cut - last.from });
    if (end <= lastEnd) continue;
    const rest = startingAt(run, Math.max(run.from, cut));
    const start = endOfStrayHead(rest, kept, source, target);
    append(kept, start === rest.from ? rest : startingAt(last, cut));
    if (start === rest.from || start >= end) continue;
    // What is left of the run waits for its turn, since other runs may claim the block that it has lost.
    const later = claimOf(startingAt(run, start));
    claims.splice(claims.findLastIndex((other) => lastClaimFirst(other, later) < 0) + 1, 0, later);
  }
  return kept;
}

interface Claim {
  readonly run: Run;
  readonly rank: number;
}

function lastClaimFirst(a: Claim, b: Claim): number {
  return b.rank - a.rank || a.run.length - b.run.length || b.run.to - a.run.to;
}

function append(runs: Run[], run: Run): void {
  if (run.length <= 0) return;
  const last = runs.at(-1);
  if (last !== undefined && last.from + last.length === run.from && last.to + last.length === run.to) {
    runs[runs.length - 1] = { ...last, length: last.length + run.length };
  } else {
    runs.push(run);
  }
}

/**
 * Two runs share tokens when inserted code begins or ends like its neighbour. They are parted where the insertion
 * comes out as whole blocks, so that a new function's `return 0; }` is not taken for the old one's.
 */
function bestCut(left: Run, right: Run, source: Rows, target: Rows): number {
  const withinRow = 1_000_000;
  let best = left.from + left.length;
  let lowest = Infinity;
  for (let cut = Math.max(left.from, right.from); cut <= left.from + left.length; cut++) {
    const own = source.levelAt(cut);
    const onLeft = target.levelAt(startingAt(left, cut).to);
    const onRight = target.levelAt(startingAt(right, cut).to);
    const cost = [own, onLeft, onRight].reduce((sum, level) => sum + (level < 0 ? withinRow : level), 0);
    if (cost <= lowest) [best, lowest] = [cut, cost];
    // From here on only the right run has the code at its old indentation.
    if (own >= 0 && onLeft > own && onRight === own) return cut;
  }
  return best;
}

/** Where the run leaves the last block whose unchanged head now stands over other code; its start if there is none. */
function endOfStrayHead(run: Run, kept: readonly Run[], source: Rows, target: Rows): number {
  const last = kept.at(-1);
  const isNear = (gap: number): boolean => gap === 0 || gap === 1;
  // A formatter that adds punctuation may mend the indentation too.
  if (last && isNear(run.from - last.from - last.length) && isNear(run.to - last.to - last.length)) return run.from;
  let end = run.from;
  for (let row = source.parent(source.rowOf(run.from)); row >= 0; row = source.parent(row)) {
    const [headStart, headEnd] = [source.first(row), source.first(row + 1)];
    const holder = kept[runAt(kept, 'from', headStart)];
    if (holder === undefined || holder.from + holder.length < headEnd) continue;
    const blockStart = startingAt(holder, headStart).to;
    const headLast = startingAt(holder, headEnd - 1).to;
    const blockEnd = Math.max(target.blockEnd(target.rowOf(blockStart)), target.blockEnd(target.rowOf(headLast)));
    if (run.to < blockStart || run.to >= blockEnd) end = source.blockEnd(row);
  }
  return end;
}
