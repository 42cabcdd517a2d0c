// Assigns mutants and files to shards. Each shard computes this independently, so it may use only what all of them see.
import { byText } from '../base/collections';
import { stableHash } from '../base/hash';
import type { Shard } from '../model/run';

/** Hashing spreads the mutants of a slow function over all shards, and does not depend on what each has stored. */
export function fallsTo({ index, of }: Shard, id: string): boolean {
  return Number.parseInt(stableHash(id).slice(0, 12), 16) % of === index - 1;
}

/** For tools that test their own mutants. A whole run assigns files, largest first, to the least loaded shard. */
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
