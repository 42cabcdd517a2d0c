import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { edit, judged, read, unproven } from '../../support/cli';
import { stryker } from '../../support/made-reports';
import { scratch, scratchFixture, write } from '../../support/scratch';

const reason = ['--reason', 'No input can tell the two apart.'];
const review = [...reason, '--owner', 'core', '--runs-for-real', 'nightly'];
const code = 'export const low = (a) => a > 1;\nexport const high = (b) => b > 2;\n';

/** The first line's survivor stands alone; the second's shares its mutator and span with a killed mutant. */
async function mutated() {
  const report = stryker({
    'a.ts': [code, ['a > 1', 'a >= 1', 'Survived'], ['b > 2', 'b >= 2', 'Survived'], ['b > 2', 'b <= 2', 'Killed']],
  });
  const folder = scratch({ 'a.ts': code, 'reports/mutation.json': report });
  const [alone, shared] = (await judged(folder)).findings.map(({ id }) => id);
  return { folder, alone, shared };
}

async function states(folder: string) {
  return (await judged(folder))
    .of('survivor')
    .map(({ state, review }) => `${state}${review ? ` in ${review.file}` : ''}`);
}

describe('unproven mark', () => {
  it("writes the tool's comment when that is exact, and reopen takes it out again", async () => {
    const { folder, alone } = await mutated();
    expect((await unproven(folder, 'mark', alone.slice(0, 6), ...reason)).status).toBe(0);
    expect(read(folder, 'a.ts')).toContain(
      'Stryker disable next-line EqualityOperator: No input can tell the two apart.',
    );
    expect(await states(folder)).toEqual(['reviewed in a.ts', 'open']);
    expect((await judged(folder)).outdatedReports).toEqual([]);
    expect((await unproven(folder, 'mark', alone, ...reason)).stderr).toContain('already reviewed');
    expect((await unproven(folder, 'reopen', alone)).status).toBe(0);
    expect(read(folder, 'a.ts')).toBe(code);
  });

  it.each([[[]], [['--in', 'tool']]])(
    'refuses with %j to silence others, lists them and names both choices',
    async (flags) => {
      const { folder, shared } = await mutated();
      const { status, stderr } = await unproven(folder, 'mark', shared, ...reason, ...flags);
      expect(status).toBe(1);
      expect(stderr).toMatch(
        /a\.ts:2: `b > 2` becomes `b <= 2` \(killed today\)[^]*--in ledger[^]*--accept-collateral/,
      );
      expect([read(folder, 'a.ts'), existsSync(join(folder, 'equivalent-mutants.toml'))]).toEqual([code, false]);
    },
  );

  it('silences them when told to', async () => {
    const { folder, shared } = await mutated();
    expect((await unproven(folder, 'mark', shared, ...reason, '--in', 'tool', '--accept-collateral')).stdout).toContain(
      'also silences 1 other mutant',
    );
    expect(await states(folder)).toEqual(['open', 'reviewed in a.ts']);
  });

  it('records several in the ledger with one reason, and the gate then holds', async () => {
    const { folder, alone, shared } = await mutated();
    expect((await unproven(folder, 'mark', alone, shared, ...reason, '--in', 'ledger')).stdout).toContain(
      "tool's own score",
    );
    expect(await states(folder)).toEqual(Array(2).fill('reviewed in equivalent-mutants.toml'));
    expect([(await judged(folder)).status, read(folder, 'a.ts')]).toEqual([0, code]);
  });

  it('fails the gate on a ledger entry whose mutant a test now kills', async () => {
    const { folder, alone } = await mutated();
    await unproven(folder, 'mark', alone, ...reason, '--in', 'ledger');
    write(folder, { 'reports/mutation.json': stryker({ 'a.ts': [code, ['a > 1', 'a >= 1', 'Killed']] }) });
    expect(await judged(folder)).toMatchObject({
      status: 1,
      findings: [{ kind: 'review', file: 'equivalent-mutants.toml' }],
    });
  });

  it.each(['go-stock', 'java-tolls'])('uses the ledger for %s, whose tool has no mechanism', async (name) => {
    const folder = scratchFixture(name);
    const [{ id }] = (await judged(folder)).of('survivor');
    expect((await unproven(folder, 'mark', id, ...reason, '--in', 'tool')).status).toBe(1);
    expect((await unproven(folder, 'mark', id, ...reason)).status).toBe(0);
    expect(
      (await judged(folder)).findings.filter(({ state }) => state === 'reviewed').map((finding) => finding.id),
    ).toEqual([id]);
  });

  it('opens a mutant that the tool passed over, once its suppression is gone', async () => {
    const source = `// Stryker disable next-line EqualityOperator: never exactly one\n${code}`;
    const folder = scratch({
      'a.ts': source,
      'reports/mutation.json': stryker({
        'a.ts': [source, ['a > 1', 'a >= 1', 'Ignored'], ['b > 2', 'b >= 2', 'Ignored']],
      }),
    });
    expect(await judged(folder)).toMatchObject({
      status: 0,
      findings: [{ state: 'reviewed', review: { reason: 'never exactly one', line: 1 } }],
    });
    edit(folder, 'a.ts', () => code);
    expect(await judged(folder)).toMatchObject({ status: 1, findings: [{ state: 'open', line: 1 }] });
  });
});

describe('unproven allow', () => {
  it('excuses one test and no other, and reopen undoes it', async () => {
    const folder = scratchFixture('shop');
    const { id } = (await judged(folder)).of('skip')[2];
    expect((await unproven(folder, 'allow', id, ...review)).stdout).toContain('covers 1 skip');
    const reviewed = async () => (await judged(folder)).findings.filter(({ state }) => state === 'reviewed');
    expect(await reviewed()).toMatchObject([{ id, review: { file: 'test/skip-allowlist.toml', reason: reason[1] } }]);
    expect((await unproven(folder, 'reopen', id)).status).toBe(0);
    expect(await reviewed()).toEqual([]);
  });

  it("excuses a file's constructs with --scope file, and has no component to offer", async () => {
    const folder = scratchFixture('shop');
    const { id } = (await judged(folder)).of('skip')[0];
    expect((await unproven(folder, 'allow', id, ...review, '--scope', 'component')).status).toBe(1);
    expect((await unproven(folder, 'allow', id, ...review, '--scope', 'file')).stdout).toContain('covers 2 skips');
  });

  it('never overwrites a list that does not parse', async () => {
    const folder = scratchFixture('shop', { 'test/skip-allowlist.toml': '\n[[skip' });
    const { status, stderr } = await unproven(folder, 'allow', (await judged(folder)).of('skip')[0].id, ...review);
    expect([status, read(folder, 'test/skip-allowlist.toml')]).toEqual([2, '\n[[skip']);
    expect(stderr).toMatch(/skip-allowlist\.toml.*2/);
  });
});

it('each command refuses a finding of the wrong kind', async () => {
  const folder = scratchFixture('shop');
  const result = await judged(folder);
  const [skip, survivor] = [result.of('skip')[0].id, result.of('survivor')[0].id];
  expect((await unproven(folder, 'mark', skip, ...reason)).status).toBe(1);
  expect((await unproven(folder, 'allow', survivor, ...review)).status).toBe(1);
  expect((await unproven(folder, 'reopen', survivor)).status).toBe(1);
  expect((await unproven(folder, 'retest', skip)).status).toBe(2);
  expect((await unproven(folder, 'mark', survivor[0], ...reason)).stderr).toContain('ambiguous');
  expect((await unproven(folder, 'mark', 'zz', ...reason)).stderr).toContain('No finding has the id zz');
});
