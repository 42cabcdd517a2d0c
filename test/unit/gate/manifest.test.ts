import { describe, expect, it } from 'vitest';
import {
  driftOf,
  manifestOf,
  readCoverageManifest,
  readManifest,
  readWitnesses,
} from '../../../server/src/analysis/gate/manifest';
import { memoryFiles } from '../../support/memory-files';
import { file, finding, measured, mutated, verdictOn } from './made-evidence';

const run = {
  files: [
    measured('a.ts', 2, 3),
    measured('b.go', 1, 1),
    measured('c.go', 3, 4),
    measured('empty.py', 0, 0),
    mutated('lib.rs', { killed: 1, survived: 2, reviewed: 4 }),
    file('a.test.ts', {
      findings: [
        finding('skip', 'a.test.ts', 1),
        finding('skip', 'a.test.ts', 2, { state: 'reviewed' }),
        finding('survivor', 'a.test.ts', 3),
        finding('skip', 'a.test.ts', 4, { baselined: true }),
      ],
    }),
  ],
  tests: { passed: 12, failed: 1, skipped: 2 },
};
const recorded = {
  version: 1,
  coverage: { go: 80, typescript: 66.67 },
  mutation: { score: 33.33, reviewed: 4 },
  tests: { passed: 12, total: 15 },
  unreviewedSkips: 2,
};
const bare = { version: 1, coverage: {}, mutation: null, tests: null, unreviewedSkips: 0 };

describe('the manifest of a run', () => {
  it('has its figures, with the languages in a fixed order', async () => {
    expect(JSON.stringify(manifestOf(await verdictOn(run)))).toBe(JSON.stringify(recorded));
  });

  it.each([
    ['nothing', [], {}],
    ['no score when every mutant is reviewed', [mutated('a.ts', { reviewed: 1 })], {}],
    ['an unknown language as other', [measured('a.lua', 1, 1)], { coverage: { other: 100 } }],
    ['no full coverage while a line is missed', [measured('a.go', 99_999, 100_000)], { coverage: { go: 99.99 } }],
    [
      'no full score while a mutant survives',
      [mutated('a.go', { killed: 99_999, survived: 1 })],
      { mutation: { score: 99.99, reviewed: 0 } },
    ],
  ])('records %s', async (_, files, expected) => {
    expect(manifestOf(await verdictOn({ files }))).toEqual({ ...bare, ...expected });
  });
});

describe('drift', () => {
  const drift = async (committed: object, evidence: object = run) => {
    const texts = Object.entries(committed).map(([name, value]) => [name, JSON.stringify(value)]);
    return driftOf(await verdictOn(evidence), memoryFiles(Object.fromEntries(texts)));
  };
  const manifest = (parts: object) => ({ 'unproven-manifest.json': { ...recorded, ...parts } });
  const go = (percent: number) => ({ coverage: { ...recorded.coverage, go: percent } });
  const inManifest = (said: string) => `unproven-manifest.json has ${said}.`;

  it.each([{}, go(80.5), go(79.5), { mutation: { score: 32.83, reviewed: 4 } }])(
    'is none within half a point: %j',
    async (parts) => {
      expect(await drift(manifest(parts))).toEqual([]);
    },
  );

  it('is none at half a point that a subtraction overshoots', async () => {
    const committed = manifest({ ...bare, coverage: { go: 63.9 } });
    expect(await drift(committed, { files: [measured('a.go', 644, 1000)] })).toEqual([]);
  });

  it.each([
    [go(80.51), '80.51 for go coverage, but this run gives 80: down by 0.51'],
    [{ coverage: { go: 80, typescript: 60 } }, '60 for typescript coverage, but this run gives 66.67: up by 6.67'],
    [{ coverage: { go: 80 } }, 'no figure for typescript coverage, but this run gives 66.67'],
    [{ coverage: { ...recorded.coverage, java: 0 } }, '0 for java coverage, but this run gives none'],
    [{ mutation: { score: 34, reviewed: 4 } }, '34 for the mutation score, but this run gives 33.33: down by 0.67'],
    [{ mutation: { score: 33.33, reviewed: 3 } }, '3 for reviewed mutants, but this run gives 4: up by 1'],
    [{ tests: { passed: 13, total: 15 } }, '13 for tests passed, but this run gives 12: down by 1'],
    [{ tests: { passed: 12, total: 14 } }, '14 for tests in all, but this run gives 15: up by 1'],
    [{ unreviewedSkips: 0 }, '0 for unreviewed skips, but this run gives 2: up by 2'],
  ])('from %j', async (parts, said) => {
    expect(await drift(manifest(parts))).toEqual([inManifest(said)]);
  });

  it('is none where neither has a figure', async () => {
    expect(await drift(manifest(bare), {})).toEqual([]);
  });

  it.each([
    ['alone', {}],
    ['beside the manifest', { 'web/unproven-manifest.json': recorded }],
  ])("from a package's docs/coverage.json %s is only in the languages that it names", async (_, more) => {
    expect(await drift({ 'web/docs/coverage.json': { go: 90.4 }, ...more }, { ...run, scope: 'web' })).toEqual([
      'web/docs/coverage.json has 90.4 for go coverage, but this run gives 80: down by 10.4. Edit that file to record it.',
    ]);
  });

  it('cannot be told without a committed figure', async () => {
    await expect(drift({})).rejects.toThrow(
      'There is no unproven-manifest.json to check. Write it with `unproven manifest`.',
    );
  });
});

describe('reading', () => {
  const reader = (read, name: string) => (value: unknown) =>
    read(memoryFiles({ [`web/${name}`]: typeof value === 'string' ? value : JSON.stringify(value) }), 'web');
  const manifest = reader(readManifest, 'unproven-manifest.json');
  const percentages = reader(readCoverageManifest, 'docs/coverage.json');
  const witnesses = reader(readWitnesses, 'docs/witnesses.json');

  it('gives what was stored, and nothing for a file that is not there', () => {
    expect([manifest(recorded), manifest(bare)]).toEqual([recorded, bare]);
    expect(percentages({ go: 0, rust: 100 })).toEqual({ go: 0, rust: 100 });
    expect(witnesses({ passed: 1, total: 2 })).toEqual({ passed: 1, total: 2 });
    for (const read of [readManifest, readCoverageManifest, readWitnesses])
      expect(read(memoryFiles({}), '')).toBeNull();
  });

  it.each([
    ['{', /^web\/unproven-manifest\.json is not valid JSON: .+\.$/],
    ['[]', 'web/unproven-manifest.json must hold a JSON object.'],
    ['{"version": 2}', 'web/unproven-manifest.json was written by a newer Unproven. Update this one.'],
  ])('refuses the manifest %s', (text, message) => {
    expect(() => manifest(text)).toThrow(message);
  });

  it.each([
    { version: 0 },
    { version: '2' },
    { coverage: null },
    { mutation: { score: 1 } },
    { mutation: { reviewed: 1 } },
    { tests: { passed: 1 } },
    { tests: undefined },
    { unreviewedSkips: '1' },
  ])('refuses a manifest with %o', (parts) => {
    expect(() => manifest({ ...recorded, ...parts })).toThrow(
      'web/unproven-manifest.json lacks some of its figures. Write it again with `unproven manifest`.',
    );
  });

  it.each([-1, 100.1, '90'])('refuses a coverage of %j', (go) => {
    expect(() => percentages({ rust: 50, go })).toThrow(
      'web/docs/coverage.json must map each language to a percentage, such as {"go": 90.4}.',
    );
  });

  it('refuses witnesses without a total', () => {
    expect(() => witnesses({ passed: 1 })).toThrow(
      'web/docs/witnesses.json must have the numbers "passed" and "total".',
    );
  });
});
