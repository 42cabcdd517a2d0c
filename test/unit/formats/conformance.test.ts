import { describe, expect, test } from 'vitest';
import { type Format, ReportError } from '../../../server/src/formats/format';
import { formats } from '../../../server/src/formats/registry';
import { memorySource } from '../../support/memory-source';
import { brokenRules, cutLengths } from './conformance';
import { read, verdictOf } from './reading';
import { samples } from './samples';

const formatOf = (id: string) => formats.find((format) => format.id === id)!;

test('every format has a sample', () => {
  expect(new Set(samples.map((sample) => sample.format))).toEqual(new Set(formats.map((format) => format.id)));
});

describe.each(samples)('$format: $path', (sample) => {
  const text = sample.files[sample.path];

  test('conforms', async () => {
    expect(await brokenRules(formatOf(sample.format), sample)).toEqual([]);
  });

  test('is detected by content, under any name', async () => {
    expect(await read('reports/export', text)).toMatchObject({ status: 'read', format: { id: sample.format } });
  });

  test('is never taken for a whole report or a bystander when it is cut', async () => {
    for (const length of cutLengths(text.length)) {
      const [prefix, rest] = [text.slice(0, length), text.slice(length)];
      if (rest.trim() === '' || sample.looksWhole?.(prefix, rest)) continue;
      // Under a name that promises nothing, the first few words of a log or a page do not show what it is.
      const paths = /\.(log|html|tap)$/.test(sample.path) ? [sample.path] : [sample.path, 'reports/export'];
      for (const path of paths) {
        expect(await verdictOf(path, prefix, sample.files), `${path} cut at ${length}`).toMatch(
          /^(unreadable|partial): /,
        );
      }
    }
  });
});

describe('the suite fails a reader that', () => {
  const altered = (change: (facts) => object) => (format: Format) => ({
    read: async (source) => {
      const facts = await format.read(source);
      return { ...facts, ...change(facts) };
    },
  });
  const eachFile = (change: (file) => object) =>
    altered((facts) => ({ files: facts.files.map((file) => ({ ...file, ...change(file) })) }));
  const eachTest = (change: (test) => object) =>
    altered((facts) => ({ tests: facts.tests.map((record) => ({ ...record, ...change(record) })) }));

  const keepsChunks = (format: Format) => ({
    async read(source) {
      const chunks: Uint8Array[] = [];
      for await (const chunk of source.chunks()) chunks.push(chunk);
      const facts = await format.read(memorySource(source.path, Buffer.concat(chunks))).catch(() => null);
      return facts ?? { kind: 'coverage', files: [], partial: 'garbled', failures: [] };
    },
  });
  const throwsItsOwn = (format: Format) => ({
    read: (source) =>
      format.read(source).catch((error) => {
        throw error instanceof ReportError ? new SyntaxError(error.message) : error;
      }),
  });

  test.each([
    ['calls a cut report whole', 'lcov', altered(() => ({ partial: null })), 'a cut report is never whole'],
    ['keeps a chunk without copying it', 'lcov', keepsChunks, 'chunks may end anywhere'],
    ['lets a foreign error out', 'istanbul-json', throwsItsOwn, 'it throws only ReportError'],
    ['does not know its own format', 'clover', () => ({ recognises: () => false }), 'it recognises its own format'],
    [
      'leaves lines unsorted',
      'cobertura',
      eachFile((file) => ({ lines: file.lines.toReversed() })),
      'lines ascend from 1',
    ],
    [
      'counts lines where the tool counts statements',
      'go-profile',
      eachFile((file) => ({ totals: { ...file.totals, total: file.lines.length } })),
      "its totals are the tool's own",
    ],
    ['repeats a file', 'jacoco', altered(({ files }) => ({ files: [...files, ...files] })), 'each path appears once'],
    [
      'places a mutant in any text',
      'pit',
      eachFile((file) => ({
        locate: () => file.mutants.map(() => ({ range: { start: 0, end: 0 }, replacement: null })),
      })),
      'no mutant is found in an empty file',
    ],
    [
      'finds no mutant',
      'gremlins',
      eachFile((file) => ({ locate: () => file.mutants.map(() => null) })),
      'every mutant is found in its own source',
    ],
    ['loses the covering tests', 'mutmut', altered(() => ({ tests: [] })), 'covering tests exist'],
    ['takes a skip for a pass', 'junit', eachTest(() => ({ outcome: 'passed' })), "its totals are the tool's own"],
    ['counts lines from 0', 'playwright-json', eachTest(() => ({ line: 0 })), 'lines start at 1'],
  ])('%s', async (_, id, damage, rule) => {
    const format = formatOf(id);
    const sample = samples.find((candidate) => candidate.format === id)!;
    expect(await brokenRules({ ...format, ...damage(format) }, sample)).toContain(rule);
  });
});
