import { cpSync, readdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { SourceText } from '../../../server/src/base/source-text';
import { Project } from '../../../server/src/workspace/project';
import { commitAll, edit, git, judged, read, unproven } from '../../support/cli';
import { lcov, lines, stryker } from '../../support/made-reports';
import { scratch, scratchFixture, setAge, write } from '../../support/scratch';

const measured = {
  'a.ts': lines(4),
  'b.ts': lines(1),
  'package.json': '{}',
  'lcov.info': lcov({ 'a.ts': [1, 0, 1, 0], 'b.ts': [1] }),
};

describe('after an edit', () => {
  it('findings move with their code and keep their ids', async () => {
    const folder = scratchFixture('shop');
    const before = await judged(folder);
    for (const file of ['src/cart.ts', 'test/cart.test.ts']) edit(folder, file, (text) => `// One.\n// Two.\n${text}`);
    const after = await judged(folder, '--strict');
    const moved = (finding) =>
      finding.file.includes('cart') ? { ...finding, line: finding.line + 2, endLine: finding.endLine + 2 } : finding;
    expect(after.findings).toEqual(before.findings.map(moved));
    expect(after.outdatedReports).toEqual([]);
  });

  it('a mutant moves by its embedded source alone', async () => {
    const folder = scratchFixture('shop');
    edit(folder, 'src/cart.ts', (text) => `const added = 1;\n${text}`);
    const result = await judged(folder);
    expect(result.places('survivor')[0]).toBe('src/cart.ts:11');
    expect(result.places('uncovered')[0]).toMatch(/^src\/cart\.ts:12/);
  });

  it('a finding whose own text changed is outdated, still counts, cannot be marked, and returns on undo', async () => {
    const folder = scratchFixture('shop');
    const before = await judged(folder);
    edit(folder, 'src/cart.ts', (text) => text.replace('quantity <= 0', 'quantity <= 1'));
    const after = await judged(folder);
    const outdated = after.findings.filter((finding) => finding.outdated);
    expect(outdated.map(({ kind, line }) => `${kind} ${line}`)).toEqual([
      'partial-branch 10',
      'survivor 10',
      'survivor 10',
    ]);
    expect([outdated[1].fails, after.mutation]).toEqual([true, before.mutation]);
    expect((await unproven(folder, 'check')).stdout).toMatch(/Outdated .*3 outdated findings still counted/);
    const refusal = await unproven(
      folder,
      'mark',
      outdated[1].id,
      '--reason',
      'It makes no difference.',
      '--in',
      'ledger',
    );
    expect([refusal.status, refusal.stderr]).toEqual([1, expect.stringContaining('outdated')]);
    edit(folder, 'src/cart.ts', (text) => text.replace('quantity <= 1', 'quantity <= 0'));
    expect((await judged(folder)).findings).toEqual(before.findings);
  });

  it('coverage moves by a snapshot, splits round a new line, and drops deleted ones', async () => {
    const folder = scratch({ ...measured, 'lcov.info': lcov({ 'a.ts': [0, 0, 1, 0] }) });
    await judged(folder);
    write(folder, { 'a.ts': 'step1();\nadded();\nstep2();\nstep3();\n' });
    expect((await judged(folder)).places('uncovered')).toEqual(['a.ts:1', 'a.ts:3']);
  });

  it('coverage whose old text cannot be had is outdated, which --strict fails', async () => {
    const folder = scratch(measured);
    edit(folder, 'a.ts', (text) => `added();\n${text}`);
    expect(await judged(folder)).toMatchObject({ status: 0, outdatedReports: ['lcov.info'] });
    expect((await judged(folder)).places('uncovered')).toEqual(['a.ts:2?', 'a.ts:4?']);
    expect((await judged(folder, '--strict')).status).toBe(1);
    write(folder, { 'lcov.info': lcov({ 'a.ts': [1, 1, 0, 1, 0] }) });
    expect(await judged(folder, '--strict')).toMatchObject({ status: 0, outdatedReports: [] });
  });

  it("git's version of the time places marks, but leaves them outdated", async () => {
    const folder = scratch({ ...measured, '.gitignore': 'lcov.info' });
    commitAll(folder, 60);
    edit(folder, 'a.ts', (text) => `added();\n${text}`);
    expect((await judged(folder)).places('uncovered')).toEqual(['a.ts:3?', 'a.ts:5?']);
  });

  it('a new run stores only what changed, and its snapshots serve the next edit', async () => {
    const folder = scratch(measured);
    const packs = () =>
      readdirSync(join(process.env.UNPROVEN_CACHE_DIR, 'v1')).filter((name) => name.includes('pack')).length;
    await judged(folder);
    const before = packs();
    write(folder, { 'lcov.info': lcov({ 'a.ts': [0, 1, 1, 1] }) });
    setAge(join(folder, 'lcov.info'), 1);
    await judged(folder);
    expect(packs()).toBe(before);
    edit(folder, 'a.ts', (text) => `added();\n${text}`);
    expect((await judged(folder)).places('uncovered')).toEqual(['a.ts:2']);
  });
});

describe('a report from other source', () => {
  it.each([
    ['lines past the end', lcov({ 'a.ts': [1, 0, 1, 1, 1, 1] })],
    ['a function that is elsewhere', lcov({ 'a.ts': [1, 0, 'FN:1,total'] })],
  ])('is caught by %s', async (_, report) => {
    const result = await judged(scratch({ 'a.ts': 'one();\ntwo();\nfunction total() {\n}\n', 'lcov.info': report }));
    expect([result.places('uncovered'), result.outdatedReports]).toEqual([['a.ts:2?'], ['lcov.info']]);
  });

  it('is caught by its embedded text, which also places the coverage that came with it', async () => {
    const old = 'start();\none(a > 1);\ntwo();\n';
    const reports = {
      'reports/mutation.json': stryker({ 'a.ts': [old, ['a > 1', 'a >= 1', 'Survived']] }),
      'lcov.info': lcov({ 'a.ts': [1, 1, 0] }),
    };
    const folder = scratch({ 'a.ts': 'zero();\nstart();\none(a > 5);\ntwo();\n' });
    write(folder, reports);
    const result = await judged(folder);
    expect([result.places('survivor'), result.places('uncovered')]).toEqual([['a.ts:3?'], ['a.ts:4']]);
  });
});

describe('file times that say nothing', () => {
  it('do not outdate a copied project', async () => {
    const copy = scratch();
    cpSync(scratch(measured), copy, { recursive: true });
    setAge(join(copy, 'lcov.info'), 24 * 60);
    expect((await judged(copy)).places('uncovered')).toEqual(['a.ts:2', 'a.ts:4']);
  });

  it('do not hide an edit made after the copy', async () => {
    const folder = scratch(measured);
    setAge(join(folder, 'lcov.info'), 24 * 60);
    edit(folder, 'a.ts', (text) => text.replace('step1', 'other'));
    expect((await judged(folder)).places('uncovered')).toEqual(['a.ts:2?', 'a.ts:4?']);
  });

  it('do not outdate a file that is as it was committed with its report', async () => {
    const folder = scratch(measured);
    commitAll(folder);
    setAge(join(folder, 'a.ts'), 0);
    expect((await judged(folder)).places('uncovered')).toEqual(['a.ts:2', 'a.ts:4']);
  });

  it('leave a fresh clone to git, which knows what changed after the report was committed', async () => {
    const origin = scratch({ ...measured, 'lcov.info': lcov({ 'a.ts': [1, 0, 1, 1], 'b.ts': [0] }) });
    commitAll(origin, 60);
    edit(origin, 'a.ts', (text) => `added();\n${text}`);
    commitAll(origin, 30);
    const clone = scratch();
    git(clone, ['clone', '--quiet', origin, '.']);
    const now = new Date();
    for (const file of Object.keys(measured)) utimesSync(join(clone, file), now, now);
    expect((await judged(clone)).places('uncovered')).toEqual(['a.ts:3?', 'b.ts:1']);
  });
});

it('ids survive a new run in which the code has moved', async () => {
  const functions = ['function low(a) {\n  return a > 1;\n}\n', 'function high(a) {\n  return a > 1;\n}\n'];
  const idsByLine = async (source: string) => {
    const report = stryker({ 'a.ts': [source, ['a > 1', 'a >= 1', 'Survived'], ['a > 1', 'a >= 1', 'Survived', 1]] });
    return (await judged(scratch({ 'a.ts': source, 'reports/mutation.json': report }))).findings.map(({ id }) => id);
  };
  const [low, high] = await idsByLine(functions.join(''));
  expect(await idsByLine(`// Moved.\n${functions[1].replace('return', 'return /* why */')}\n${functions[0]}`)).toEqual([
    high,
    low,
  ]);
});

it('identical lines have different ids, near their declaration and far from it', async () => {
  const hits = Array.from({ length: 300 }, (_, index) => index % 2);
  const { findings } = await judged(
    scratch({ 'a.c': 'same(); // Note.\nsame( );\n'.repeat(150), 'lcov.info': lcov({ 'a.c': hits }) }),
  );
  expect(new Set(findings.map(({ id }) => id)).size).toBe(150);
});

it('after any typing, a current finding covers the same code, and no new line is covered', async () => {
  const folder = scratchFixture('shop');
  const project = new Project(folder);
  await project.refresh();
  const analysis = await project.analysis();
  const file = 'src/shipping.ts';
  const original = read(folder, file);
  const code = (text: SourceText, span) => text.slice(text.rangeOf(span)).replace(/\/\* note \*\/|\s/g, '');
  const before = await analysis.file(file);
  const covered = [...before.coverage.lines].filter((_, index) => before.coverage.hits[index] > 0);
  const coveredCode = covered.map((line) => before.text.lineText(line).replace(/\s/g, ''));
  const step = fc.record({
    line: fc.nat(),
    kind: fc.constantFrom('insert', 'delete', 'change', 'comment', 'indent', 'swap'),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 1, maxLength: 6 }), async (steps) => {
      const rows = original.split('\n');
      for (const { line, kind } of steps) {
        const at = line % rows.length;
        if (kind === 'insert') rows.splice(at, 0, 'brandNew();');
        else if (kind === 'delete') rows.splice(at, 1);
        else if (kind === 'swap') rows.splice(at, 0, ...rows.splice((at + 7) % rows.length, 1));
        else
          rows[at] = {
            change: rows[at].replace(/\d+|zone/, 'brandNew'),
            comment: `/* note */ ${rows[at]}`,
            indent: `  ${rows[at]}`,
          }[kind];
        project.files.setBuffer(file, rows.join('\n'));
        await analysis.file(file);
      }
      const now = await analysis.file(file);
      const current = now.findings.filter(({ outdated }) => !outdated);
      for (const { id, span } of current.filter(({ mutant }) => mutant)) {
        expect(code(now.text, span)).toBe(code(before.text, before.findings.find((old) => old.id === id).span));
      }
      for (const { span } of current) expect(code(now.text, span)).not.toContain('brandNew');
      for (const [index, line] of now.coverage.lines.entries()) {
        const text = now.text.lineText(line).replace(/\/\* note \*\/|\s/g, '');
        expect(now.coverage.hits[index] === 0 || coveredCode.some((old) => old.includes(text)), text).toBe(true);
      }
      project.files.setBuffer(file, original);
      expect((await analysis.file(file)).findings).toEqual(before.findings);
    }),
    { numRuns: 150 },
  );
});
