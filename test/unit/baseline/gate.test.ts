import { mkdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { edit, judged, read, unproven } from '../../support/cli';
import { gremlins, junit, marker } from '../../support/made-reports';
import { scratch, scratchFixture, write } from '../../support/scratch';
import { after, baselineFile, run, source, surviving, withBaseline } from './project';

const fee = source({ fee: [10, 20], tax: [30, 40] });
const start = (more = {}) => withBaseline({ ...run({ 'src/fee.ts': fee }, surviving(10, 30)), ...more });

describe('old findings are tolerated and new ones fail', () => {
  it('keeps a baselined finding open, and never shows it as a review', async () => {
    const { status, findings, mutation } = await judged(await start());
    expect(status).toBe(0);
    expect(findings).toMatchObject(Array(2).fill({ state: 'open', baselined: true, fails: false }));
    expect(findings.filter((finding) => 'review' in finding)).toEqual([]);
    expect(mutation).toMatchObject({ survived: 2, reviewed: 0 });
  });

  it('makes no room for one survivor when another is killed', async () => {
    const folder = await start();
    expect(await after(folder, run({ 'src/fee.ts': fee }, surviving(30)))).toEqual([0]);
    expect(await after(folder, run({ 'src/fee.ts': fee }, surviving(20, 30)))).toEqual([1, 'src/fee.ts:3']);
  });

  it('makes no room for the same code in another function or file', async () => {
    const twins = { 'src/a.ts': source({ fee: [10], tax: [10] }), 'src/b.ts': source({ fee: [10] }) };
    const folder = await withBaseline(run({ 'src/a.ts': twins['src/a.ts'] }, surviving('10#1')));
    expect(await after(folder, run({ 'src/a.ts': twins['src/a.ts'] }, surviving('10#2')))).toEqual([1, 'src/a.ts:7']);
    expect(await after(folder, run(twins, surviving('10#1')))).toEqual([1, 'src/b.ts:2']);
  });

  it('fails a mutant that no test reaches any more, and tolerates one that was not reached before', async () => {
    const folder = await withBaseline(run({ 'src/fee.ts': fee }, { 10: 'NoCoverage' }));
    expect(await after(folder, run({ 'src/fee.ts': fee }, surviving(10)))).toEqual([0]);
    expect(await after(folder, run({ 'src/fee.ts': fee }, { 20: 'NoCoverage' }))).toEqual([1, 'src/fee.ts:3']);
  });

  it('fails under a mutation floor that holds', async () => {
    const folder = await start({ 'unproven.toml': '[mutation_floors]\n"." = 20' });
    expect(await after(folder, {})).toEqual([0]);
    expect(await after(folder, run({ 'src/fee.ts': fee }, surviving(10, 30, 40)))).toEqual([1, 'src/fee.ts:9']);
  });

  it('remembers a file in which every mutant was killed', async () => {
    const folder = await withBaseline({
      ...run({ 'src/fee.ts': fee }),
      'unproven.toml': '[mutation_floors]\n"." = 20',
    });
    expect(await after(folder, run({ 'src/fee.ts': fee }, surviving(20)))).toEqual([1, 'src/fee.ts:3']);
  });

  it('holds a survivor that has no place', async () => {
    const report = (...statuses: string[]) => ({ 'gremlins.json': gremlins('elsewhere/fee.go', statuses) });
    const folder = await start(report('LIVED', 'KILLED'));
    expect(await after(folder, {})).toEqual([0]);
    expect(await after(folder, report('KILLED', 'LIVED'))).toEqual([1, 'null:null']);
  });
});

describe('an entry follows moved code', () => {
  it.each([
    ['lines are added above', `import './setup';\n\n${fee}`],
    ['functions swap places', source({ tax: [30, 40], fee: [10, 20] })],
    ['lines swap places', source({ fee: [20, 10], tax: [40, 30] })],
    ['a function is renamed', source({ charge: [10, 20], tax: [30, 40] })],
    ['indentation, comments and line ends change', fee.replaceAll('  if', '\t/* a\n b */ if').replaceAll('\n', '\r\n')],
    ['the next line is edited', source({ fee: [10, 21], tax: [30, 41] })],
  ])('when %s', async (_, text) => {
    const folder = await start();
    expect(await after(folder, { 'src/fee.ts': text })).toEqual([0]);
    expect(await after(folder, run({ 'src/fee.ts': text }, surviving(10, 30)))).toEqual([0]);
  });

  it('to a renamed file, where new survivors still fail under a floor', async () => {
    const folder = await start({ 'unproven.toml': '[mutation_floors]\n"." = 20' });
    mkdirSync(join(folder, 'lib'));
    renameSync(join(folder, 'src/fee.ts'), join(folder, 'lib/charges.ts'));
    expect(await after(folder, run({ 'lib/charges.ts': fee }, surviving(10, 30)))).toEqual([0]);
    expect(await after(folder, run({ 'lib/charges.ts': fee }, surviving(10, 20, 30)))).toEqual([1, 'lib/charges.ts:3']);
  });

  it('to one other file, and not to a second copy', async () => {
    const folder = await start();
    const split = { 'src/fee.ts': source({ fee: [10, 20] }), 'src/tax.ts': source({ tax: [30, 40] }) };
    expect(await after(folder, run(split, surviving(10, 30)))).toEqual([0]);
    const copied = { ...split, 'src/vat.ts': split['src/tax.ts'] };
    expect(await after(folder, run(copied, surviving(10, 30)))).toEqual([1, 'src/vat.ts:2']);
  });

  it('when an identical line is added above it, which gets no share of the entry', async () => {
    const folder = await withBaseline(run({ 'src/a.ts': source({ fee: [1, 50, 2] }) }, surviving(50)));
    const more = { 'src/a.ts': source({ fee: [50, 3, 1, 50, 2] }) };
    expect(await after(folder, run(more, surviving('50#2')))).toEqual([0]);
    expect(await after(folder, run(more, surviving('50#1')))).toEqual([1, 'src/a.ts:2']);
  });
});

describe('an entry lapses when its own code is edited', () => {
  it('at once, and after the next run', async () => {
    const folder = await start();
    const edited = { 'src/fee.ts': source({ fee: [11, 20], tax: [30, 40] }) };
    expect(await after(folder, edited)).toEqual([1, 'src/fee.ts:2']);
    expect(await after(folder, run(edited, surviving(11, 30)))).toEqual([1, 'src/fee.ts:2']);
    expect(await after(folder, run(edited, surviving(30)))).toEqual([0]);
  });

  it('anywhere in a block that the mutant replaces', async () => {
    const folder = scratchFixture('shop');
    await unproven(folder, 'baseline', '--write');
    edit(folder, 'src/shipping.ts', (text) => text.replace("'not shipped yet'", "'soon'"));
    const { findings } = await judged(folder);
    expect(findings.filter(({ fails }) => fails).map(({ mutant }) => mutant.replacement)).toEqual(['{}', '{}', '""']);
  });
});

describe('skips', () => {
  const tests = (...lines: string[]) => ({ 'test/a.test.ts': `${lines.join('\n')}\n` });
  const results = (outcomes) => ({ 'junit.xml': junit('test/a.test.ts', outcomes) });
  const [old, other] = [`it.skip('old', () => {});`, `it('other', () => {});`];
  const skipping = (more = {}) =>
    withBaseline({ ...tests(old, other), ...results({ old: 'skipped', other: 'passed' }), ...more });

  it('tolerates an old one, with or without its report, and fails another', async () => {
    const folder = await skipping();
    expect(await after(folder, {})).toEqual([0]);
    expect(await after(folder, {}, '--scan-only')).toEqual([0]);
    const swapped = {
      ...tests(`it('old', () => {});`, `it.skip('other', () => {});`),
      ...results({ old: 'passed', other: 'skipped' }),
    };
    expect(await after(folder, swapped)).toEqual([1, 'test/a.test.ts:2']);
  });

  it('lapses when its condition is edited', async () => {
    const guarded = (condition: string) => ({
      ...tests(`it.skipIf(${condition})('old', () => {});`, other),
      ...results({ old: 'skipped', other: 'passed' }),
    });
    const folder = await withBaseline(guarded('onWindows'));
    expect(await after(folder, guarded(' onWindows '))).toEqual([0]);
    expect(await after(folder, guarded('true'))).toEqual([1, 'test/a.test.ts:1']);
  });

  it('fails a new test in a suite that is skipped, which the scan alone tolerates', async () => {
    const suite = (...names: string[]) => ({
      ...tests(`describe.skip('suite', () => {`, ...names.map((name) => `it('${name}', () => {});`), '});', other),
      ...results({ ...Object.fromEntries(names.map((name) => [`suite > ${name}`, 'skipped'])), other: 'passed' }),
    });
    const folder = await withBaseline(suite('one'));
    expect(await after(folder, {}, '--scan-only')).toEqual([0]);
    expect(await after(folder, suite('one', 'two'))).toEqual([1, 'test/a.test.ts:3']);
  });

  it('follows a renamed file', async () => {
    const folder = await skipping();
    renameSync(join(folder, 'test/a.test.ts'), join(folder, 'test/b.test.ts'));
    expect(await after(folder, { 'junit.xml': junit('test/b.test.ts', { old: 'skipped', other: 'passed' }) })).toEqual([
      0,
    ]);
  });

  it('fails a copy of one whose title is a template, and follows it when it moves', async () => {
    const templated = `it.skip.each([1])('cost %i', () => {});`;
    const folder = await withBaseline({
      ...tests(templated, other),
      ...results({ 'cost 1': 'skipped', other: 'passed' }),
    });
    expect(await after(folder, { 'test/b.test.ts': `${templated}\n` }, '--scan-only')).toEqual([1, 'test/b.test.ts:1']);
    expect(await after(folder, tests(other), '--scan-only')).toEqual([0]);
  });

  it('never tolerates one whose component is required', async () => {
    const folder = await skipping({ 'skips.jsonl': marker('postgres', 'test/a.test.ts::other') });
    expect(await after(folder, {})).toEqual([0]);
    expect(await after(folder, {}, '--require', 'postgres')).toEqual([1, 'null:null']);
  });
});

describe('a baseline that cannot be used', () => {
  it.each([
    ['has a later version', (text) => text.replace('version = 2', 'version = 3'), /:3: .*not 3\. Update Unproven/],
    ['has no version', (text) => text.replace('version = 2', ''), /has no `version`/],
    ['is empty', () => '', /has no `version`/],
    ['is cut short', (text) => text.slice(0, -9), /is not a line of a baseline/],
    ['has a merge conflict', (text) => `${text}<<<<<<< HEAD\n`, /merge conflict/],
    ['has an entry that is none', (text) => `${text}everything = "yes"\n`, /`everything = "yes"` is not a line/],
  ])('is exit 2 and is never written to when it %s', async (_, damage, message) => {
    const folder = await start();
    edit(folder, baselineFile, damage);
    const before = read(folder, baselineFile);
    const { status, errors } = await judged(folder);
    expect([status, ...errors]).toEqual([2, expect.stringMatching(message)]);
    expect(await unproven(folder, 'baseline', '--write')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(baselineFile),
    });
    expect(read(folder, baselineFile)).toBe(before);
  });

  it('is exit 2 when it cannot be read', async () => {
    const folder = await start();
    rmSync(join(folder, baselineFile));
    write(folder, { [baselineFile]: new Uint8Array([0, 1, 2, 0, 0, 0, 255]) });
    expect((await judged(folder)).status).toBe(2);
  });
});

it.each([
  ['a BOM and CRLF', (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`],
  ['UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
  ["a formatter's spacing and quotes", (text) => text.replaceAll(' = ', '   = ').replace('."fee"]', ".'fee' ]")],
])('a baseline with %s tolerates the same', async (_, change) => {
  const folder = await start();
  expect(await after(folder, { [baselineFile]: change(read(folder, baselineFile)) })).toEqual([0]);
});

// These were written by the first release with a baseline. They must never be rewritten to make a test pass.
it.each(['shop', 'go-stock', 'java-tolls', 'py-fines', 'rust-tariff'])(
  'the frozen baseline of %s names every finding',
  async (name) => {
    const frozen = readFileSync(join(import.meta.dirname, 'frozen', `${name}.toml`), 'utf8');
    const { findings } = await judged(scratchFixture(name, { [baselineFile]: frozen }));
    const held = findings.filter(({ kind, state }) => state === 'open' && /survivor|mutant|skip/.test(kind));
    expect(held.length).toBeGreaterThan(3);
    expect(held.filter(({ baselined }) => !baselined)).toEqual([]);
  },
);

it('changes nothing in a project without one', async () => {
  const { status, findings } = await judged(scratch(run({ 'src/fee.ts': fee }, surviving(10))));
  expect({ status, findings }).toMatchObject({ status: 1, findings: [{ baselined: false }] });
});
