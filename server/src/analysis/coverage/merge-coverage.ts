import { groupBy, indexInSorted, sum } from '../../base/collections';
import type { Position } from '../../base/source-text';
import type { MeasuredFile } from '../../model/evidence';
import type { CoverageTotals, FileCoverage } from '../../model/facts';
import type { Arms } from '../../model/line-finding';
import type { CoverageMention } from '../placement/report-index';

export interface MergedCoverage extends Omit<MeasuredFile, 'unknownLines'> {
  /** Lines with an arm that no report saw taken. */
  readonly branches: ReadonlyMap<number, Arms>;
  /** The blocks of each Go profile among the reports. */
  readonly blocks: readonly Uint32Array[];
}

export interface Block {
  readonly start: Position;
  readonly statements: number;
  readonly ran: boolean;
}

/** Merges the reports of one run, all made from the same text. There must be at least one. */
export function mergeCoverage(measurements: readonly CoverageMention[]): MergedCoverage {
  const rankOf = ({ placed }: CoverageMention): number => fidelityRank[placed.facts.fidelity];
  const ranked = measurements.toSorted(
    (a, b) => rankOf(a) - rankOf(b) || b.data.totals.covered - a.data.totals.covered,
  );
  const best = ranked[0] as CoverageMention;
  const detailed = ranked.filter(({ data }) => data.lines.length > 0);
  const [first, ...others] = detailed;
  if (first === undefined) {
    const { totals, lines, hits } = best.data;
    const merged = ranked.some(({ data }) => data.totals.covered !== totals.covered);
    return { totals, merged, summaryOnly: totals.total > 0, lines, hits, branches: new Map(), blocks: [] };
  }
  const blocks = detailed.flatMap(({ data }) => (data.blocks === undefined ? [] : [data.blocks]));
  const byBlock = blocks.length === detailed.length && others.length > 0 ? totalsOfBlocks(mergeBlocks(blocks)) : null;
  const merged =
    others.some(({ data }) => addsTo(first.data, data)) ||
    (byBlock !== null && byBlock.covered !== first.data.totals.covered);
  const { lines, hits } = merged ? mergeLines(detailed) : first.data;
  const counted = (): CoverageTotals => ({
    covered: hits.filter((hit) => hit > 0).length,
    total: lines.length,
    unit: 'lines',
  });
  const totals = merged ? (byBlock ?? counted()) : (best.data.totals.total > 0 ? best : first).data.totals;
  return { totals, merged, summaryOnly: false, lines, hits, branches: partialBranches(detailed, merged), blocks };
}

const fidelityRank = { native: 0, lcov: 1, xml: 2 };

/** Whether `other` has a line or a hit that `base` lacks. False for the same measurement in another format. */
function addsTo(base: FileCoverage, other: FileCoverage): boolean {
  return other.lines.some((line, index) => {
    const at = base.lines[index] === line ? index : indexInSorted(base.lines, line);
    return at < 0 || (base.hits[at] === 0 && other.hits[index] !== 0);
  });
}

/** Keeps the highest count, not the sum, as two of the reports may well be one measurement. */
function mergeLines(measurements: readonly CoverageMention[]): { lines: Uint32Array; hits: Uint32Array } {
  const { lines: shared } = (measurements[0] as CoverageMention).data;
  // The shards of one run nearly always measure the same lines, and there may be hundreds of them.
  if (measurements.every(({ data }) => haveSameLines(data.lines, shared))) {
    const most = new Uint32Array(shared.length);
    for (const {
      data: { hits },
    } of measurements)
      for (let at = 0; at < most.length; at++) most[at] = Math.max(most[at] as number, hits[at] ?? 0);
    return { lines: shared, hits: most };
  }
  const hitsByLine = new Map<number, number>();
  for (const { data } of measurements) {
    data.lines.forEach((line, index) =>
      hitsByLine.set(line, Math.max(hitsByLine.get(line) ?? 0, data.hits[index] ?? 0)),
    );
  }
  const lines = Uint32Array.from(hitsByLine.keys()).sort();
  return { lines, hits: lines.map((line) => hitsByLine.get(line) ?? 0) };
}

function haveSameLines(one: Uint32Array, other: Uint32Array): boolean {
  for (let at = 0; at < one.length; at++) if (one[at] !== other[at]) return false;
  return one.length === other.length;
}

/** Each of Go's blocks once, in the order of the source. */
export function mergeBlocks(profiles: readonly Uint32Array[]): Block[] {
  const blocks = new Map<string, Block>();
  for (const numbers of profiles) {
    for (let at = 0; at < numbers.length; at += 6) {
      const key = numbers.subarray(at, at + 4).join();
      blocks.set(key, {
        start: { line: numbers[at] ?? 0, column: numbers[at + 1] ?? 0 },
        statements: numbers[at + 4] ?? 0,
        ran: numbers[at + 5] !== 0 || blocks.get(key)?.ran === true,
      });
    }
  }
  return [...blocks.values()].sort((a, b) => a.start.line - b.start.line || a.start.column - b.start.column);
}

export function totalsOfBlocks(blocks: readonly Omit<Block, 'start'>[]): CoverageTotals {
  const covered = sum(blocks, ({ statements, ran }) => (ran ? statements : 0));
  return { covered, total: sum(blocks, ({ statements }) => statements), unit: 'statements' };
}

/**
 * Arms add up only within a format, since each names them its own way. Formats also differ on which line a branch
 * belongs to, so of one measurement only the best format can make a line partial; any can show it complete.
 */
function partialBranches(ranked: readonly CoverageMention[], merged: boolean): Map<number, Arms> {
  const withBranches = ranked.filter(({ data }) => data.branches.length > 0);
  const [only, other] = withBranches;
  if (other === undefined) return only === undefined ? new Map() : armsByLine(only.data.branches, true);
  const formats = [...groupBy(withBranches, ({ placed }) => placed.report.format).values()].map(armsOfShards);
  const partial = new Map<number, Arms>();
  for (const format of merged ? formats : formats.slice(0, 1)) {
    for (const [line, arms] of format) {
      if (arms.taken >= arms.total || partial.has(line)) continue;
      if (!formats.some((other) => isComplete(other.get(line), arms.total))) partial.set(line, arms);
    }
  }
  return partial;
}

function isComplete(arms: Arms | undefined, atLeast: number): boolean {
  return arms !== undefined && arms.taken >= arms.total && arms.total >= atLeast;
}

/** Adds up the branch records of each line. The records of one line must be adjacent. */
function armsByLine(records: ArrayLike<number>, onlyPartial: boolean): Map<number, Arms> {
  const lines = new Map<number, Arms>();
  for (let at = 0; at < records.length; ) {
    const line = records[at] ?? 0;
    let taken = 0;
    let total = 0;
    for (; records[at] === line; at += 4) {
      taken += records[at + 2] ?? 0;
      total += records[at + 3] ?? 0;
    }
    if (taken < total || !onlyPartial) lines.set(line, { taken, total });
  }
  return lines;
}

/**
 * V8 numbers only the blocks that it saw, so one arm may have another key in each shard, and adding those up would invent
 * arms. Where shards name a line's arms differently, the shard that ran it and missed the fewest speaks for it.
 */
function armsOfShards(shards: readonly CoverageMention[]): Map<number, Arms> {
  const joined = armsByLine(joinShards(shards), false);
  const own = shards.length < 2 ? [] : shards.map(({ data }) => ({ data, arms: armsByLine(data.branches, false) }));
  for (const [line, { taken, total }] of joined) {
    if (taken >= total) continue;
    const seen = own
      .filter(({ data }) => (data.hits[indexInSorted(data.lines, line)] ?? 0) > 0 && !data.uncalled?.includes(line))
      .map(({ arms }) => arms.get(line) ?? { taken: total, total });
    const missedBy = (arms: Arms): number => arms.total - arms.taken;
    const [best] = seen.sort((a, b) => missedBy(a) - missedBy(b));
    if (best !== undefined && missedBy(best) < total - taken)
      joined.set(line, missedBy(best) === 0 ? { taken: total, total } : best);
  }
  return joined;
}

/** One record for each line and key, with the most that any shard saw. */
function joinShards(shards: readonly CoverageMention[]): number[] {
  const records = new Map<string, [line: number, key: number, taken: number, total: number]>();
  for (const { data } of shards) {
    for (let at = 0; at < data.branches.length; at += 4) {
      const [line = 0, key = 0, taken = 0, total = 0] = data.branches.subarray(at, at + 4);
      const known = records.get(`${line} ${key}`);
      records.set(`${line} ${key}`, [line, key, Math.max(taken, known?.[2] ?? 0), Math.max(total, known?.[3] ?? 0)]);
    }
  }
  return [...records.values()].sort(([a], [b]) => a - b).flat();
}
