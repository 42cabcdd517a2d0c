import { cpSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { edit, judged, read, unproven } from '../../support/cli';
import { stryker } from '../../support/made-reports';
import { scratch, scratchFixture, setAge, write } from '../../support/scratch';

describe('a narrow run', () => {
  const source = 'export const a = (x) => x > 1;\nexport const b = (x) => x > 2;\nexport const c = (x) => x > 3;\n';
  const mutant = (n: number, status: string): [string, string, string] => [`x > ${n}`, `x >= ${n}`, status];
  const narrow = (text: string, mutants, extra = {}) =>
    stryker({ 'src/a.ts': [text, ...mutants] }, { config: { mutate: ['src/a.ts:1-1'] }, ...extra });
  const withFullReport = (statuses: string[], extra = {}) => {
    const mutants = statuses.map((status, at) => mutant(at + 1, status));
    const folder = scratch({
      'src/a.ts': source,
      'reports/full.json': stryker({ 'src/a.ts': [source, ...mutants] }, extra),
    });
    for (const file of ['src/a.ts', 'reports/full.json']) setAge(join(folder, file), 600);
    return folder;
  };
  const floor = { 'unproven.toml': '[mutation_floors]\n"." = 60\n' };

  it('replaces only the mutants that it tested, and the floor judges the sum', async () => {
    const folder = withFullReport(['Survived', 'Survived', 'Killed']);
    write(folder, { ...floor, 'reports/narrow.json': narrow(source, [mutant(1, 'Killed')]) });
    const result = await judged(folder);
    expect([result.status, result.mutation.score, result.places('survivor')]).toEqual([0, 66.67, ['src/a.ts:2']]);
  });

  it('replaces the mutants of an edited line that it tested, and of no other edited line', async () => {
    const folder = withFullReport(['Survived', 'Survived', 'Killed']);
    edit(folder, 'src/a.ts', (text) => text.replace('> 1', '> 7').replace('> 2', '> 8'));
    write(folder, { 'reports/narrow.json': narrow(read(folder, 'src/a.ts'), [mutant(7, 'Killed')]) });
    const result = await judged(folder);
    expect([result.errors, result.places('survivor')]).toEqual([[], ['src/a.ts:2?']]);
  });

  it.each([
    ['Killed', []],
    ['Survived', ['src/a.ts:1']],
  ])('replaces a mutant whose line was edited around it: %s', async (status, survivors) => {
    const folder = withFullReport(['Survived', 'Killed', 'Killed']);
    edit(folder, 'src/a.ts', (text) => text.replace('const a = (x)', 'const first = (x, y)'));
    write(folder, { 'reports/narrow.json': narrow(read(folder, 'src/a.ts'), [mutant(1, status)]) });
    const result = await judged(folder);
    expect([result.errors, result.places('survivor')]).toEqual([[], survivors]);
    expect(result.mutation.score).toBe(status === 'Killed' ? 100 : 66.67);
  });

  it("does not take a kill out of the full report's own threshold", async () => {
    const thresholds = { thresholds: { high: 80, low: 60, break: 60 } };
    const folder = withFullReport(['Killed', 'Survived', 'Killed'], thresholds);
    write(folder, { 'reports/narrow.json': narrow(source, [mutant(1, 'Killed'), mutant(2, 'Survived')], thresholds) });
    expect(await judged(folder)).toMatchObject({
      status: 0,
      floors: [{ label: 'reports/full.json', reached: 2, total: 3 }],
    });
  });

  it.each(['Killed', 'Survived'])('alone neither meets nor breaches a floor: %s', async (status) => {
    const folder = scratch({
      ...floor,
      'src/a.ts': source,
      'src/b.ts': source,
      'reports/narrow.json': narrow(source, [mutant(1, status)]),
    });
    const result = await judged(folder);
    expect(result).toMatchObject({ status: 2, errors: [expect.stringContaining('only narrow runs')], floors: [] });
    expect(result.mutationReach).toMatchObject({ sourceFiles: 2, scoredFiles: 1, narrowFiles: 1 });
    expect((await unproven(folder, 'check')).stdout).toMatch(
      /Score covers +1 of 2 source files, 1 of them only by narrow runs/,
    );
  });
});

describe('cargo mutants --iterate', () => {
  /** The recorded run, cut by hand to what a run with --iterate leaves of it. */
  function iterated(more = '') {
    const folder = scratchFixture('rust-tariff');
    cpSync(join(folder, 'mutants.out'), join(folder, 'mutants.out.old'), { recursive: true });
    const earlier = read(folder, 'mutants.out/caught.txt') + read(folder, 'mutants.out/unviable.txt');
    const isLeft = (mutant) => !earlier.split('\n').includes(mutant?.name);
    const outcomes = JSON.parse(read(folder, 'mutants.out/outcomes.json')).outcomes.filter(({ scenario }) =>
      isLeft(scenario.Mutant),
    );
    write(folder, {
      'mutants.out/outcomes.json': JSON.stringify({ outcomes, total_mutants: 0 }),
      'mutants.out/mutants.json': JSON.stringify(JSON.parse(read(folder, 'mutants.out/mutants.json')).filter(isLeft)),
      'mutants.out/previously_caught.txt': earlier + more,
    });
    return folder;
  }
  const fullScore = async () => (await judged(scratchFixture('rust-tariff'))).mutation;

  it('keeps the score, and counts no name that the code has left behind', async () => {
    const stale = [
      '19:13: replace > with < in fare',
      '26:5: replace fare -> u32 with 7',
      '19:6: replace fare -> u32 with 0',
    ];
    const result = await judged(iterated(stale.map((name) => `src/lib.rs:${name}\n`).join('')));
    expect([result.mutation, result.outdatedReports]).toEqual([await fullScore(), []]);
  });

  it('counts a mutant once when a full report has it too', async () => {
    const folder = iterated();
    cpSync(join(folder, 'mutants.out.old'), join(folder, 'reports/mutants.out'), { recursive: true });
    expect((await judged(folder)).mutation).toEqual(await fullScore());
  });

  it('warns when it cannot tell the caught from those that did not compile', async () => {
    const folder = iterated();
    expect((await judged(folder)).warnings).toEqual([]);
    rmSync(join(folder, 'mutants.out.old'), { recursive: true });
    expect((await judged(folder)).warnings).toEqual([expect.stringContaining('the score may be too high')]);
  });
});

describe("mutmut's folder", () => {
  const meta = 'mutants/src/fines/late.py.meta';
  const skippedTest = 'import pytest\n\n\n@pytest.mark.skip(reason="later")\ndef test_a():\n    pass\n';
  const survivorsOf = async (folder: string, ...args: string[]) => {
    const result = await judged(folder, ...args);
    expect(result.errors).toEqual([]);
    return result.places('survivor');
  };

  it.each([
    ['out', [], true],
    ['artifacts/mutation', [], true],
    ['artifacts/mutation', ['--artifact', 'artifacts'], true],
    ['artifacts/mutation', ['--artifact', 'artifacts'], false],
  ])('is read as %s with %j (statistics: %s)', async (name, args, withStatistics) => {
    const folder = scratchFixture('py-fines', withStatistics ? { 'mutants/tests/test_copy.py': skippedTest } : {});
    const expected = await survivorsOf(folder);
    expect(expected).not.toEqual([]);
    if (!withStatistics) rmSync(join(folder, 'mutants/mutmut-stats.json'));
    mkdirSync(join(folder, 'artifacts'));
    renameSync(join(folder, 'mutants'), join(folder, name));
    expect(await survivorsOf(folder, ...args)).toEqual(expected);
    expect((await judged(folder, ...args)).places('skip').join()).not.toContain('test_copy');
  });

  it('is no source before it has a result, unlike a package of that name', async () => {
    const skips = async (file: string) => {
      const folder = scratch({ 'pyproject.toml': '', 'tests/test_a.py': skippedTest, [file]: skippedTest });
      return (await judged(folder, '--scan-only')).places('skip').length;
    };
    expect([await skips('mutants/tests/test_a.py'), await skips('mutants/test_own.py')]).toEqual([1, 2]);
  });

  /** Clears the results of the recorded run's first function, as if mutmut had not come to it. */
  function withoutFirstFunction(takenUp: boolean) {
    const folder = scratchFixture('py-fines');
    edit(folder, meta, (text) => {
      const data = JSON.parse(text);
      const keys = Object.keys(data.exit_code_by_key).filter((key) => key.includes('.x_fine__'));
      for (const key of keys) {
        data.exit_code_by_key[key] = null;
        delete data.durations_by_key[key];
        if (!takenUp || key !== keys[0]) delete data.estimated_durations_by_key[key];
      }
      return JSON.stringify(data);
    });
    return folder;
  }

  it('tells a run that left mutants out from one that was cut short', async () => {
    expect(await judged(withoutFirstFunction(false))).toMatchObject({ errors: [], mutationReach: { narrowFiles: 1 } });
    expect((await judged(withoutFirstFunction(true))).errors).toEqual([expect.stringContaining('interrupted')]);
  });

  it('cannot be judged when no mutant was tested', async () => {
    const folder = scratchFixture('py-fines');
    edit(folder, meta, (text) => {
      const keys = Object.keys(JSON.parse(text).exit_code_by_key);
      return JSON.stringify({ exit_code_by_key: Object.fromEntries(keys.map((key) => [key, null])) });
    });
    expect(await judged(folder)).toMatchObject({ status: 2, errors: [expect.stringContaining('interrupted')] });
  });
});
