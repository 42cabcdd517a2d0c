// Compiling the program takes longer than judging a small project. Node 22 has `enableCompileCache` for this; Node 20 does not.
import { readFileSync } from 'node:fs';
import { createRequire, wrap } from 'node:module';
import { dirname } from 'node:path';
import { cachedDataVersionTag } from 'node:v8';
import { Script } from 'node:vm';
import { stableHash } from '../../base/hash';
import { orNull } from '../disk/listing';
import type { Cache } from '../history/cache';

/** Runs a CommonJS file in ASCII. The result stores what V8 has compiled by then, unless the stored code was used. */
export function runCompiled(file: string, digest: string, cache: Cache, [command = '']: readonly string[]): () => void {
  // Each command uses other functions, and code fits only the release and the flags of V8 that made it.
  const name = `code-${stableHash(command, String(cachedDataVersionTag()))}`;
  // V8 itself checks only the length of the source.
  const stored = orNull(() => readFileSync(cache.pathOf(name)));
  const cachedData =
    stored?.toString('latin1', 0, digest.length) === digest ? stored.subarray(digest.length) : undefined;
  const script = new Script(wrap(readFileSync(file, 'latin1')), { filename: file, cachedData });
  const load = script.runInThisContext() as (...wrapped: unknown[]) => void;
  load({}, createRequire(file), {}, file, dirname(file));
  let isStored = script.cachedDataRejected === false;
  return () => {
    if (!isStored) cache.write(name, Buffer.concat([Buffer.from(digest), script.createCachedData()]));
    isStored = true;
  };
}
