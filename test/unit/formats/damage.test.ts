import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ReportError } from '../../../server/src/formats/format';
import { asUtf8 } from '../../../server/src/formats/input/utf8';
import { readReport } from '../../../server/src/formats/read-report';
import { formats } from '../../../server/src/formats/registry';
import { memorySource } from '../../support/memory-source';
import { brokenInvariants } from './conformance';
import { samples } from './samples';

// `npm run fuzz` runs these same properties for longer, with a new seed.
const seconds = Number(process.env.UNPROVEN_FUZZ_SECONDS ?? 0) / (samples.length + 1);
const effort =
  seconds > 0 ? { numRuns: Number.MAX_SAFE_INTEGER, interruptAfterTimeLimit: seconds * 1000 } : { numRuns: 40 };
const timeout = 60_000 + seconds * 2000;

const awkward = [
  '|0|-1|1e999|1.5|4000000000|99999999999999999999|NaN|null|true|[]|{}|""|[[]]|"__proto__"|"constructor"|"toString"',
  "\0|\x1b[|\ufeff|\u2028|😀|\\|\"|'''|,|:|\n|\r",
  '<|>|&|&#0;|<![CDATA[|<!--|/*|//|`${|end_of_record|AG-SKIP component=a test=',
].flatMap((words) => words.split('|'));

const place = fc.noBias(fc.nat(1_000_000));
const edit = fc.record({
  kind: fc.constantFrom('token', 'token', 'token', 'insert', 'delete', 'repeat', 'byte'),
  at: place,
  length: fc.nat(300),
  text: fc.constantFrom(...awkward),
});

function damaged(text: string, edits: { kind: string; at: number; length: number; text: string }[]) {
  let result = text;
  for (const { kind, at: seed, length, text: inserted } of edits) {
    const at = seed % (result.length + 1);
    const [before, after] = [result.slice(0, at), result.slice(at)];
    // Swapping one value for another keeps the syntax whole, which reaches the checks behind the parser.
    const value = /(?<=[:,[=] ?)(?:"[^"\n]*"|[\w.-]+|\[[^[\]]*\]|\{[^{}]*\})/;
    if (kind === 'token') result = before + after.replace(value, () => inserted);
    if (kind === 'insert') result = before + inserted + after;
    if (kind === 'delete') result = before + after.slice(length);
    if (kind === 'repeat') result = before + after.slice(0, length) + after;
    if (kind === 'byte') result = before + String.fromCharCode(length) + after.slice(1);
  }
  return result;
}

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
