import { groupBy } from '../../base/collections';
import { someOf } from '../../base/words';
import type { Shard } from '../../model/run';
import type { Stamp } from '../../model/stamp';

export interface ShardExport {
  readonly stamp: Stamp;
  readonly shard: Shard;
  readonly path: string;
}

/** Why the exports of these shards do not add up to one run, a sentence each. */
export function shardFaults(exports: readonly ShardExport[]): string[] {
  const kindOf = ({ shard, stamp: { commit, base, request } }: ShardExport): string =>
    JSON.stringify([shard.of, shard.isOfWhole, commit, base, request]);
  const [[first] = [], [other] = []] = groupBy(exports, kindOf).values();
  if (first === undefined) return [];
  if (other !== undefined)
    return [
      `${first.path} and ${other.path} are shards of different runs. All need the same commit, the same base and the same number of shards.`,
    ];
  const total = first.shard.of;
  const byIndex = groupBy(exports, ({ shard }) => shard.index);
  const missing = Array.from({ length: total }, (_, at) => at + 1).filter((index) => !byIndex.has(index));
  const repeated = [...byIndex].filter(([, alike]) => alike.length > 1);
  const unfinished = exports.filter(({ stamp }) => stamp.state !== 'complete');
  return [
    ...(missing.length === 0
      ? []
      : [`No export has come from shard ${someOf(missing.map((index) => `${index}/${total}`))}.`]),
    ...repeated.map(
      ([index, alike]) => `Shard ${index}/${total} has come more than once: ${someOf(alike.map(({ path }) => path))}.`,
    ),
    ...unfinished.map(({ shard, path }) => `${path}: shard ${shard.index}/${total} did not end. Run that job again.`),
  ];
}
