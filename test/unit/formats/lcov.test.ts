import { promisify } from 'node:util';
import fc from 'fast-check';
import lcovParse from 'lcov-parse';
import { describe, expect, test } from 'vitest';
import { factsOf, fixtureFacts, lines, missedLines, partialLines, verdictOf } from './reading';

const lcov = (text: string) => factsOf('lcov.info', lines(text));
const onlyFile = async (records: string) => {
  const facts = await lcov(`SF:a.ts|${records}|end_of_record`);
  expect(facts.partial).toBeNull();
  return facts.files[0];
};

test('agrees with lcov-parse on the LCOV that it reads correctly', async () => {
  const line = fc.integer({ min: 1, max: 300 });
  const section = fc.record({
    path: fc.stringMatching(/^[a-zé/][\w é.,:/-]{0,20}\.ts$/),
    hits: fc.uniqueArray(fc.tuple(line, fc.nat(5)), { selector: ([number]) => number }),
    arms: fc.uniqueArray(fc.tuple(line, fc.nat(3), fc.nat(3), fc.constantFrom('-', '0', '7')), {
      selector: (arm) => arm.slice(0, 3).join(),
    }),
  });
  const report = fc.uniqueArray(section, { minLength: 1, selector: ({ path }) => path });
  await fc.assert(
    fc.asyncProperty(report, fc.constantFrom('\n', '\r\n'), async (sections, eol) => {
      const records = sections.flatMap(({ path, hits, arms }) => [
        'TN:',
        `SF:${path}`,
        ...hits.map((hit) => `DA:${hit.join()}`),
        ...arms.map((arm) => `BRDA:${arm.join()}`),
        `LF:${hits.length}`,
        `LH:${hits.filter(([, count]) => count > 0).length}`,
        'end_of_record',
      ]);
      const text = records.join(eol) + eol;
      const theirs = (await promisify(lcovParse.source)(text)).map((file) => ({
        path: file.file,
        totals: [file.lines.hit, file.lines.found],
        hits: Object.fromEntries(file.lines.details.map((detail) => [detail.line, detail.hit])),
        arms: file.branches.details.map((arm) => `${arm.line} ${Math.sign(arm.taken)}`).sort(),
      }));
      const ours = (await factsOf('lcov.info', text)).files.map(({ path, totals, lines, hits, branches }) => ({
        path,
        totals: [totals.covered, totals.total],
        hits: Object.fromEntries([...lines].map((number, index) => [number, hits[index]])),
        arms: Array.from(
          { length: branches.length / 4 },
          (_, at) => `${branches[4 * at]} ${branches[4 * at + 2]}`,
        ).sort(),
      }));
      expect(ours).toEqual(theirs);
    }),
  );
});

describe('records that break other readers', () => {
  test.each(['BRDA:3,0,f(a,b),0', 'BRDA:3,0,jump to line 7,0', 'BRDA:3,e0,1,-', ' BRDA:3,0,1,0 '])(
    '%s is a missed arm',
    async (arm) => {
      expect(partialLines(await onlyFile(`DA:3,1|${arm}`))).toEqual([3]);
    },
  );

  test.each(['BRDA:3,U0,1,0', 'BRDA:3,eU0,1,0'])('%s is excluded', async (arm) => {
    expect(partialLines(await onlyFile(`DA:3,1|${arm}`))).toEqual([]);
  });

  test('line 0 is dropped', async () => {
    const file = await onlyFile('BRDA:0,3,0,-|DA:0,0|DA:1,1|DA:2,0|LF:3|LH:1');
    expect([[...file.lines], missedLines(file), file.branches.length]).toEqual([[1, 2], [2], 0]);
  });

  test('LCOV 2, checksums, exponents and huge counts are read', async () => {
    const file = await onlyFile(
      '# a comment|VER:2|FN:1,9,f|FN:1,f<int, char>(a, b)|FNL:0,1,9|FNA:0,1,f|MCDC:4,2,t,1,0,a && b|MCF:2|MCH:1|' +
        'DA:4,1,checksum|DA:5,1e3|DA:6,18446744073709551615|DA:7,4294967296|DA:8,-1',
    );
    expect([...file.hits]).toEqual([1, 1000, 2 ** 32 - 1, 2 ** 32 - 1, 0]);
    expect(file.functions).toEqual([{ name: 'f', line: 1 }]);
  });

  test('a path or a function may hold the words of other formats', async () => {
    const { files } = await lcov('SF:JACOCO/end_of_record.c|FN:1,end_of_record|DA:1,0|end_of_record');
    expect(files.map((file) => [file.path, missedLines(file)])).toEqual([['JACOCO/end_of_record.c', [1]]]);
  });

  test('paths that differ in case stay apart', async () => {
    const { files } = await lcov('SF:Foo.c|DA:1,1|end_of_record|SF:foo.c|DA:1,0|end_of_record');
    expect(files.map(missedLines)).toEqual([[], [1]]);
  });
});

describe('reports joined with cat', () => {
  test('a line hit in either is covered, and opposite arms add up', async () => {
    const { files } = await lcov(
      'SF:a.c|DA:1,1|DA:2,0|DA:3,0|BRDA:1,0,0,1|BRDA:1,0,1,0|LF:3|LH:1|end_of_record|' +
        'SF:a.c|DA:1,1|DA:2,4|DA:3,0|BRDA:1,0,0,0|BRDA:1,0,1,1|LF:3|LH:2|end_of_record',
    );
    expect(files.map((file) => [missedLines(file), partialLines(file), file.totals.covered])).toEqual([[[3], [], 2]]);
  });

  test('the first may lack its last line break, and the second may have a byte order mark', async () => {
    const facts = await lcov(
      'SF:a.rs|DA:1,0|end_of_recordSF:b.rs|DA:1,0|end_of_record|\ufeffSF:c.rs|DA:1,0|end_of_record',
    );
    expect([facts.partial, facts.files.map((file) => file.path)]).toEqual([null, ['a.rs', 'b.rs', 'c.rs']]);
  });
});

describe('totals', () => {
  test("are llvm-cov's summary, which counts a closure's line twice", async () => {
    const { files } = await fixtureFacts('rust-vault', 'lcov.info');
    expect(files.map((file) => [file.totals.total, file.lines.length])).toEqual([
      [13, 13],
      [29, 28],
      [12, 11],
    ]);
  });

  test('may count ignored lines that have no record, as node:test does', async () => {
    expect((await onlyFile('DA:1,1|DA:5,0|LH:4|LF:5')).totals).toEqual({ covered: 4, total: 5, unit: 'lines' });
  });

  test('never say more than the records of a tool that does not sum functions', async () => {
    const facts = await lcov('SF:a.ts|DA:1,1|DA:2,0|LF:2|LH:2|end_of_record');
    expect([facts.files[0].totals.covered, facts.partial]).toEqual([1, expect.stringContaining('2 of 2')]);
  });
});

describe('a damaged report', () => {
  const whole = 'SF:a.ts|DA:1,0|end_of_record';

  test('keeps its earlier sections when the last has no end', async () => {
    const facts = await lcov(`${whole}|SF:b.ts|DA:1,1`);
    expect(facts.files.map((file) => file.path)).toEqual(['a.ts']);
    expect(facts.partial).toBe('line 5: the section for b.ts has no end_of_record, so the report was cut short');
  });

  test.each([
    [`${whole}|SF:b.ts|DA:1,1|DA:2,x|end_of_record`, 'partial: line 6: "DA:2,x" is not an LCOV record'],
    [`${whole}|SF:b.ts|DA:1,|end_of_record`, 'partial: line 5: "DA:1," is not an LCOV record'],
    [`${whole}|SF:b.ts|BRDA:1,0|end_of_record`, 'partial: line 5: "BRDA:1,0" is not an LCOV record'],
    [`${whole}|SF:b.ts|FNDA:1,f\0\0\0|end_of_record`, 'partial: line 5: '],
    [`${whole}|DA:2,0|end_of_record`, 'partial: line 4: "DA:2,0" is not an LCOV record that can stand here'],
    [`SF:b.ts|DA:1,1|${whole}`, 'partial: line 3: the section for b.ts has no end_of_record'],
    ['SF:b.ts|DA:1,1|LF:3|LH:1|end_of_record', 'partial: line 5: LH and LF say that 1 of 3 ran in b.ts'],
    ['SF:b.ts|DA:1,1', 'partial: line 2: the section for b.ts has no end_of_record'],
    ['SF:b.ts|DA:4000000000,1|end_of_record', 'unreadable: line 2: line number 4000000000 is past the limit'],
  ])('%j', async (text, verdict) => {
    expect(await verdictOf('lcov.info', lines(text))).toContain(verdict);
  });
});
