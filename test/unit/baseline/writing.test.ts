import { existsSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { parseTOML } from 'toml-eslint-parser';
import { describe, expect, it } from 'vitest';
import { edit, read, unproven } from '../../support/cli';
import { junit } from '../../support/made-reports';
import { scratch, scratchFixture, write } from '../../support/scratch';
import { after, baselineFile, entries, run, source, survives, surviving, withBaseline } from './project';

const sources = { 'src/fee.ts': source({ fee: [10, 20], tax: [30, 40] }), 'src/vat.ts': source({ vat: [50] }) };
const feeOnly = { 'src/fee.ts': sources['src/fee.ts'] };
const start = () => withBaseline(run(sources, surviving(10, 30, 50)));

describe('unproven baseline', () => {
  it('shows what would be recorded, and writes nothing', async () => {
    const folder = scratch(run(sources, surviving(10)));
    const { status, stdout } = await unproven(folder, 'baseline');
    expect(status).toBe(0);
    expect(stdout).toMatch(/^\+ src\/fee\.ts:2 .*total >= 10.*\n.*would record 1 survivor/);
    expect(existsSync(join(folder, baselineFile))).toBe(false);
  });

  it('writes the same TOML however the findings came to be recorded, and nothing the second time', async () => {
    const whole = await withBaseline(run(sources, surviving(10, 20, 30, 40, 50)));
    const piecemeal = await withBaseline(run({ 'src/vat.ts': sources['src/vat.ts'] }));
    for (const limits of [[40], [40, 50], [20, 40, 50], [10, 20, 30, 40, 50]]) {
      write(piecemeal, run(sources, surviving(...limits)));
      await unproven(piecemeal, 'baseline', '--write');
    }
    expect(read(piecemeal, baselineFile)).toBe(read(whole, baselineFile));
    expect(parseTOML(read(whole, baselineFile)).body[0].body).toHaveLength(7);
    expect((await unproven(whole, 'baseline', '--write')).stdout).toContain('up to date');
  });

  it('records a survivor whose file has lost all its code since the run', async () => {
    const folder = await withBaseline({ ...run(feeOnly, surviving(10)), 'src/fee.ts': '// Moved\n// away.\n' });
    expect(await after(folder, {})).toEqual([0]);
  });

  it('keeps any name or code on its own line, as text', async () => {
    const title = 'says "hi" \\ # [x]';
    const folder = await withBaseline({
      'test/a b.test.ts': `it.skip(${JSON.stringify(title)}, () => {});\nit('runs', () => {});\n`,
      'junit.xml': junit('test/a b.test.ts', { [title]: 'skipped', runs: 'passed' }),
    });
    expect(parseTOML(read(folder, baselineFile)).body[0].body[1].resolvedKey).toEqual([
      'test/a b.test.ts',
      'in',
      title,
    ]);
    expect(await after(folder, {})).toEqual([0]);
  });

  it.each([
    ['a test failed', { ...run(sources, surviving(10)), 'junit.xml': junit('a.test.ts', { a: 'failed' }) }, 1],
    ['a report is cut short', { ...run(sources, surviving(10)), 'junit.xml': '<testsuites><testsuite>' }, 2],
    ['there is no report', sources, 2],
  ])('records nothing when %s', async (_, files, status) => {
    const folder = scratch(files);
    expect(await unproven(folder, 'baseline', '--write')).toMatchObject({ status });
    expect(existsSync(join(folder, baselineFile))).toBe(false);
  });

  it('keeps comments and line ends, and drops a comment only with the entries that it is about', async () => {
    const folder = await start();
    edit(folder, baselineFile, (text) =>
      `# Owned by the fees team.\n${text}# The end.`
        .replace(/^.*total >= 10"$/m, '# Agreed with finance.\n$& # until March')
        .replace(/^.*total >= 30"$/m, '# About the tax alone.\n$&')
        .replace('["src/vat.ts"]', '# Legacy.\n$&')
        .replaceAll('\n', '\r\n'),
    );
    write(folder, run({ ...sources, 'src/zone.ts': source({ zone: [60] }) }, surviving(10, 20, 50, 60)));
    await unproven(folder, 'baseline', '--write');
    const text = read(folder, baselineFile);
    expect(entries(folder)).toEqual(survives(10, 20, 50, 60));
    expect(text).toMatch(
      /^# Owned by.*# Agreed with finance.\r\n[^\n]*>= 10" # until March.*# Legacy.\r\n\[.*# The end.\r\n/s,
    );
    expect(text).not.toMatch(/About the tax|[^\r]\n/);
  });

  it('files the entries of a renamed file under its new name', async () => {
    const folder = await start();
    renameSync(join(folder, 'src/vat.ts'), join(folder, 'src/levy.ts'));
    write(folder, run({ ...feeOnly, 'src/levy.ts': sources['src/vat.ts'] }, surviving(10, 30, 50)));
    await unproven(folder, 'baseline', '--write');
    expect(entries(folder)).toEqual(survives(10, 30, 50));
    expect(read(folder, baselineFile)).not.toContain('src/vat.ts');
    expect(await after(folder, {})).toEqual([0]);
  });
});

describe.each([
  ['baseline', '--write'],
  ['check', '--fix'],
])('unproven %s %s', (...command) => {
  const pruned = async (folder: string, files: Record<string, string>) => {
    write(folder, files);
    await unproven(folder, ...command);
    return entries(folder);
  };

  it('removes the entry of a killed mutant, so that it cannot come back', async () => {
    const folder = await start();
    expect(await pruned(folder, run(sources, surviving(30, 50)))).toEqual(survives(30, 50));
    expect(await after(folder, run(sources, surviving(10, 30, 50)))).toEqual([1, 'src/fee.ts:2']);
  });

  it('removes the entries of deleted code and of a deleted file', async () => {
    const folder = await start();
    rmSync(join(folder, 'src/vat.ts'));
    expect(await pruned(folder, run({ 'src/fee.ts': source({ fee: [10, 20] }) }, surviving(10)))).toEqual(survives(10));
    expect(read(folder, baselineFile)).not.toContain('src/vat.ts');
  });

  it.each([
    ['a file', run(feeOnly, surviving(10, 30))],
    ['some mutants of a file', run(sources, { 10: 'left out', 30: 'Survived', 50: 'Survived' })],
    ['the verdict on a mutant', run(sources, { 10: 'RuntimeError', 30: 'Survived', 50: 'Survived' })],
    ['a file that has been edited', { ...run(feeOnly, surviving(10, 30)), 'src/vat.ts': source({ vat: [51] }) }],
    [
      'the file that a function has moved to',
      { ...run({ 'src/fee.ts': source({ fee: [10, 20] }) }, surviving(10)), 'src/tax.ts': source({ tax: [30, 40] }) },
    ],
  ])('removes nothing after a run that leaves out %s', async (_, files) => {
    const folder = await start();
    expect(await pruned(folder, files)).toEqual(survives(10, 30, 50));
    expect(read(folder, baselineFile).match(/mutation_tested/g)).toHaveLength(3);
  });

  it('removes a skip that the source has lost, and keeps one that only happened to run here', async () => {
    const tests = (first: string) =>
      `${first}('old', () => {});\nit.skipIf(offline)('net', () => {});\nit('runs', () => {});\n`;
    const folder = await withBaseline({
      'a.test.ts': tests('it.skip'),
      'junit.xml': junit('a.test.ts', { old: 'skipped', net: 'skipped', runs: 'passed' }),
    });
    const now = {
      'a.test.ts': tests('it'),
      'junit.xml': junit('a.test.ts', { old: 'passed', net: 'passed', runs: 'passed' }),
    };
    expect(await pruned(folder, now)).toEqual(['skipped: it.skipIf']);
  });

  it('removes a skip without a construct only once its test has passed', async () => {
    const tests = { 'a.test.ts': `it('db', needsDatabase);\nit('runs', () => {});\n` };
    const results = (outcomes) => ({ 'junit.xml': junit('a.test.ts', { runs: 'passed', ...outcomes }) });
    const folder = await withBaseline({ ...tests, ...results({ db: 'skipped' }) });
    expect(await pruned(folder, results({}))).toEqual(['skipped']);
    expect(await pruned(folder, results({ db: 'passed' }))).toEqual([]);
  });
});

it('unproven check --fix never adds an entry', async () => {
  const folder = await start();
  write(folder, run(sources, surviving(20, 30, 50)));
  expect(await unproven(folder, 'check', '--fix')).toMatchObject({ status: 1 });
  expect(entries(folder)).toEqual(survives(30, 50));
});

it('keeps the entry of an example in documentation after a run without the examples', async () => {
  const folder = scratchFixture('rust-tariff');
  await unproven(folder, 'baseline', '--write');
  rmSync(join(folder, 'cargo-test.log'));
  await unproven(folder, 'check', '--fix');
  expect(read(folder, baselineFile)).toMatch(/\(doctest 2\)"\]\nskip-/);
});
