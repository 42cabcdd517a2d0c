import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { SourceText } from '../../../server/src/base/source-text';
import { createSyntax } from '../../../server/src/workspace/disk/grammars';
import { Cache } from '../../../server/src/workspace/history/cache';
import { OutlineCache } from '../../../server/src/workspace/outlines/outline-cache';
import { madeSources } from '../../support/made-sources';
import { scratch } from '../../support/scratch';

type Job = { file: string; source: string; extent: 'whole' | 'skips' };

const plain = createSyntax();
const skipping = (why: string): Job => ({
  file: 'test_a.py',
  source: `def test_a():\n  pytest.skip("${why}")\n`,
  extent: 'skips',
});
let projects = 0;
const newCache = () => new Cache(`/project/${projects++}`);

/** One run of a command: the outlines, and how many of them it had to parse. */
async function run(cache: Cache, jobs: Job[], { build = 'one', bytes = Infinity } = {}) {
  const store = new OutlineCache(cache, build, { bytes, msBetweenSaves: 0 });
  const set = vi.spyOn(store, 'set');
  const syntax = createSyntax({ store });
  const outlines = [];
  for (const { file, source, extent } of jobs)
    outlines.push(await syntax.outline(file, new SourceText(source), extent));
  await store.save();
  return { outlines, parsed: set.mock.calls.length };
}

const job = fc.oneof(
  ...Object.entries(madeSources).map(([name, source]) =>
    fc.record({
      file: fc.constantFrom(name, `other/${name}`),
      source,
      extent: fc.constantFrom('whole' as const, 'skips' as const),
    }),
  ),
);
const damage = fc
  .tuple(fc.nat(4), fc.nat(), fc.nat(), fc.nat(255))
  .map(([kind, one, other, byte]) => (bytes: Buffer) => {
    const [at, to] = [one % (bytes.length + 1), other % (bytes.length + 1)];
    return [
      bytes,
      bytes.subarray(0, at),
      Buffer.concat([bytes.subarray(0, at), Buffer.of(byte), bytes.subarray(at + 1)]),
      Buffer.concat([bytes.subarray(0, at), bytes.subarray(to)]),
      // This leaves each line valid JSON.
      Buffer.from(bytes.toString().replace(/"constructs":\[.*\],"/g, '"constructs":[],"')),
    ][kind]!;
  });

test('cold and warm runs agree, whatever was cached before and whatever became of the cache', async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.tuple(job, fc.boolean()), { minLength: 1, maxLength: 4 }),
      job,
      damage,
      async (picks, edited, spoil) => {
        const cache = newCache();
        await run(
          cache,
          picks.map(([one]) => one),
        );
        writeFileSync(cache.pathOf('outlines'), spoil(readFileSync(cache.pathOf('outlines'))));
        const jobs = picks.map(([one, isEdited]) => (isEdited ? { ...one, source: edited.source } : one));
        const cold = await Promise.all(
          jobs.map(({ file, source, extent }) => plain.outline(file, new SourceText(source), extent)),
        );
        expect((await run(cache, jobs)).outlines).toEqual(cold);
        expect(await run(cache, jobs)).toEqual({ outlines: cold, parsed: 0 });
      },
    ),
    { numRuns: 40 },
  );
});

test('an outline serves only its own build, file, text and extent', async () => {
  const cache = newCache();
  const first = skipping('a');
  await run(cache, [first]);
  expect((await run(cache, [first])).parsed).toBe(0);
  expect((await run(cache, [first], { build: 'two' })).parsed).toBe(1);
  const others: Job[] = [skipping('b'), { ...first, file: 'conftest.py' }, { ...first, extent: 'whole' }];
  expect((await run(cache, others)).parsed).toBe(3);
});

test('editing a file does not grow the cache', async () => {
  const cache = newCache();
  const sizeAfter = async (edits: number) => {
    await run(
      cache,
      Array.from({ length: edits }, (_, edit) => skipping(String(100 + edit))),
    );
    return statSync(cache.pathOf('outlines')).size;
  };
  expect(await sizeAfter(4)).toBe(await sizeAfter(50));
});

test('past its limit, the cache keeps the files that were used last', async () => {
  const cache = newCache();
  const jobs = Array.from({ length: 30 }, (_, index) => ({ ...skipping('a'), file: `test_${index}.py` }));
  await run(cache, jobs, { bytes: 5000 });
  expect(statSync(cache.pathOf('outlines')).size).toBeLessThanOrEqual(5000);
  expect((await run(cache, jobs.slice(-3))).parsed).toBe(0);
  expect((await run(cache, jobs.slice(0, 3))).parsed).toBe(3);
});

test('a cache that cannot be written changes nothing', async () => {
  vi.stubEnv('UNPROVEN_CACHE_DIR', join(scratch({ file: '' }), 'file'));
  onTestFinished(() => void vi.unstubAllEnvs());
  const { outlines } = await run(newCache(), [skipping('why')]);
  expect(outlines[0]?.constructs).toMatchObject([{ reason: 'why' }]);
});
