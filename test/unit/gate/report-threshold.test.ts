import { describe, expect, it } from 'vitest';
import { stableHash } from '../../../server/src/base/hash';
import { judged } from '../../support/cli';
import { stryker } from '../../support/made-reports';
import { scratch, write } from '../../support/scratch';
import { finding, mutated, report, tally, verdictOn } from './made-evidence';

const path = 'mutation.json';
const reports = [report(path, { breakScore: 60 })];

describe("a report's own threshold", () => {
  it('judges its mutants, placed or not, in place of each survivor', async () => {
    const verdict = await verdictOn({
      reports,
      files: [mutated('a.ts', { killed: 3 }, { report: 'other.json', survived: 9 })],
      unplacedMutants: [tally({ survived: 1 })],
      elsewhere: [finding('survivor', null, 1, { report: path })],
    });
    expect(verdict).toMatchObject({
      outcome: 'holds',
      floors: [{ label: path, folder: '', files: [], percent: 60, figure: { reached: 3, total: 4 } }],
    });
  });

  it("leaves another report's survivor in the same file to fail by itself", async () => {
    const findings = [path, 'other.json'].map((name) => finding('survivor', 'a.ts', 1, { report: name }));
    const own = mutated('a.ts', { killed: 3, survived: 1 }, { report: 'other.json', survived: 1 });
    expect((await verdictOn({ reports, files: [{ ...own, findings }] })).failing).toEqual([findings[1]]);
  });

  it('is breached when no mutant was tested', async () => {
    expect((await verdictOn({ reports, files: [mutated('a.ts', {})] })).failing).toMatchObject([
      { message: expect.stringContaining('nothing to judge: no mutation report has a tested mutant in it') },
    ]);
  });

  it('is breached in the name of the report', async () => {
    expect(await verdictOn({ reports, files: [mutated('a.ts', { killed: 1, survived: 1 })] })).toMatchObject({
      outcome: 'fails',
      findings: [{ id: stableHash('floor', 'mutation', path, ''), file: null, span: null, report: path }],
    });
  });

  it.each([
    ['the report has none', [report(path)], { survived: 1 }],
    ['the run was interrupted', [report(path, { breakScore: 60, status: 'partial' })], { survived: 1 }],
    ['none of its mutants counts here', reports, { report: 'other.json', survived: 1 }],
  ])('is not judged when %s', async (_, own, counts) => {
    expect((await verdictOn({ reports: own, files: [mutated('a.ts', counts)] })).floors).toEqual([]);
  });

  const narrow = (...over: string[]) => ({ narrow: { over, unrun: 0 } });

  it.each([
    ['a narrow run alone may meet it', [{ killed: 1, ...narrow() }], [true]],
    ['but does not breach it', [{ survived: 1, ...narrow() }], []],
    [
      "nor meets it where it adds to another run's score",
      [
        { killed: 1, ...narrow() },
        { killed: 1, ...narrow('full.json') },
      ],
      [],
    ],
    ['nor with files that it tested in full', [{ killed: 1, ...narrow() }, { killed: 1 }], []],
    ['a later narrow run may breach it', [{ killed: 1 }, { report: 'n.json', survived: 1, ...narrow(path) }], [false]],
  ])('%s', async (_, tallies, holds) => {
    const files = tallies.map((counts, at) => mutated(`${at}.ts`, counts));
    expect((await verdictOn({ reports, files })).floors.map((floor) => floor.holds)).toEqual(holds);
  });
});

describe('a survivor that the score does not count fails by itself', () => {
  const code = 'const low = a > 1;\nconst high = b > 2;\n';
  const [killed, survivor] = [
    ['a > 1', 'a >= 1', 'Killed'],
    ['b > 2', 'b >= 2', 'Survived'],
  ];
  const thresholds = { high: 80, low: 60, break: 50 };
  const failing = async (folder: string) =>
    (await judged(folder)).findings.filter(({ fails }) => fails).map(({ file }) => file);

  it('in a file that only a later narrow run has tested', async () => {
    const full = stryker({ 'a.ts': [code, killed, survivor] }, { thresholds });
    const folder = scratch({ 'a.ts': code, 'new.ts': code, 'reports/full.json': full });
    const config = { mutate: ['a.ts:2-2', 'new.ts:2-2'] };
    const narrow = stryker({ 'a.ts': [code, survivor], 'new.ts': [code, survivor] }, { thresholds, config });
    write(folder, { 'reports/narrow.json': narrow });
    expect(await failing(folder)).toEqual(['new.ts']);
  });

  it('in a file that `exclude` names', async () => {
    const folder = scratch({
      'a.ts': code,
      'harness.ts': code,
      'unproven.toml': 'exclude = ["harness.ts"]',
      'reports/full.json': stryker(
        { 'a.ts': [code, killed, survivor], 'harness.ts': [code, survivor] },
        { thresholds },
      ),
    });
    expect(await failing(folder)).toEqual(['harness.ts']);
  });
});

describe("a breach lies on the line of the tool's settings", () => {
  const sets = 'export default {\n  thresholds: { break: 60 },\n};\n';
  const inWeb = 'web/reports/mutation.json';

  it.each([
    ['nearest to the report', { 'stryker.conf.js': sets, 'web/stryker.conf.js': sets }, 'web/stryker.conf.js'],
    ['in any order', { 'web/stryker.conf.js': sets, 'stryker.conf.js': sets }, 'web/stryker.conf.js'],
    ['that sets it', { 'web/stryker.conf.js': 'export default {};', 'stryker.conf.js': sets }, 'stryker.conf.js'],
    ["and not on another package's", { 'api/stryker.conf.js': sets }, null],
    ['nor in code', { 'web/layout.js': sets }, null],
  ])('%s', async (_, contents, place) => {
    const evidence = {
      reports: [report(inWeb, { breakScore: 60 })],
      files: [mutated('web/a.ts', { report: inWeb, survived: 1 })],
    };
    const span = place && { start: { line: 2, column: 3 } };
    expect((await verdictOn(evidence, contents)).findings).toMatchObject([{ file: place, span }]);
  });
});
