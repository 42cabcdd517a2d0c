// Which shard a mutant or a file falls to. Every shard works this out alone, so it may rest only on what all of them see.
import { byText } from '../base/collections';
import { stableHash } from '../base/hash';
import type { Shard } from '../model/run';

/** By a hash, which spreads the mutants of a slow function over all shards, whatever each has in its store. */
export function fallsTo({ index, of }: Shard, id: string): boolean {
  return Number.parseInt(stableHash(id).slice(0, 12), 16) % of === index - 1;
}

/** For a tool that tests its own mutants. In a whole run, each file goes to the shard with the least so far, the largest first. */
export function filesOfShard(shard: Shard, sizes: ReadonlyMap<string, number>): Set<string> {
  if (!shard.isOfWhole) return new Set([...sizes.keys()].filter((file) => fallsTo(shard, file)));
  const loads = Array.from({ length: shard.of }, () => 0);
  const own = new Set<string>();
  for (const [file, size] of [...sizes].sort(([a, one], [b, other]) => other - one || byText(a, b))) {
    const least = loads.indexOf(Math.min(...loads));
    loads[least] = (loads[least] ?? 0) + size + 1;
    if (least === shard.index - 1) own.add(file);
  }
  return own;
}
