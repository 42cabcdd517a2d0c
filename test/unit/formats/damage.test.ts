import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ReportError } from '../../../server/src/formats/format';
import { asUtf8 } from '../../../server/src/formats/input/utf8';
import { readReport } from '../../../server/src/formats/read-report';
import { formats } from '../../../server/src/formats/registry';
import { awkward, damaged, edit } from '../../support/damage';
import { memorySource } from '../../support/memory-source';
import { brokenInvariants } from './conformance';
import { samples } from './samples';

// `npm run fuzz` runs these same properties for longer, with a new seed.
const seconds = Number(process.env.UNPROVEN_FUZZ_SECONDS ?? 0) / (samples.length + 1);
const effort =
  seconds > 0 ? { numRuns: Number.MAX_SAFE_INTEGER, interruptAfterTimeLimit: seconds * 1000 } : { numRuns: 40 };
const timeout = 60_000 + seconds * 2000;

async function expectOrderly(format, source, sources = {}) {
  const outcome = await format.read(asUtf8(source)).catch((error) => error);
  if (outcome instanceof Error && !(outcome instanceof ReportError)) throw outcome;
  expect(outcome instanceof ReportError ? [] : brokenInvariants(outcome, sources)).toEqual([]);
}

test.for(samples)('$format survives damage to $path and the files beside it', { timeout }, async (sample) => {
  const format = formats.find(({ id }) => id === sample.format);
  const others = Object.keys(sample.files).filter((file) =>
    /mutants\.json$|mutmut-stats|src\/.*\.\w+$|\.go$/.test(file),
  );
  const victim = fc.oneof(
    { arbitrary: fc.constant(sample.path), weight: 2 },
    fc.constantFrom(sample.path, ...(format?.kind === 'mutation' ? others : [])),
  );
  await fc.assert(
    fc.asyncProperty(victim, fc.array(edit, { minLength: 1, maxLength: 3 }), async (file, edits) => {
      const files = { ...sample.files, [file]: damaged(sample.files[file], edits) };
      await expectOrderly(format, memorySource(sample.path, files[sample.path], files, 1021), files);
    }),
    effort,
  );
});

test('no bytes make any reader throw anything but its own error', { timeout }, async () => {
  const words = fc.array(fc.constantFrom(...awkward, '{', '}', '[', ']', 'SF:a', 'DA:1,', 'mode: set', '<a>', '</a>'));
  const bytes = fc.oneof(
    fc.uint8Array({ maxLength: 200 }),
    words.map((list) => Buffer.from(list.join(''))),
  );
  await fc.assert(
    fc.asyncProperty(bytes, async (content) => {
      for (const format of formats) await expectOrderly(format, memorySource('reports/any', content));
      expect((await readReport(memorySource('junit.xml', content))).status).not.toBe('other');
    }),
    effort,
  );
});
