import { describe, expect, it } from 'vitest';
import { changeLabel, folderHints } from '../../../server/src/present/tree/labels';
import { exceptionOfKey } from '../../../server/src/present/tree/reviews';
import { folderRow } from '../../../server/src/present/tree/tree';
import { judged, unproven } from '../../support/cli';
import { openLive } from '../../support/live';
import { lcov, lines } from '../../support/made-reports';
import { scratch, scratchFixture } from '../../support/scratch';
import { small } from './small-project';

const texts = (rows) => rows.map(({ label, description }) => `${label} | ${description}`);
const [reviews, reports] = [{ view: 'reviews' }, { view: 'reports' }];

describe('the Findings view', () => {
  it('has what is wrong with the project, and then the files with findings, worst first', async () => {
    const { rows, live } = await openLive(scratch({ ...small, 'b.ts': lines(1), 'b.lcov': lcov({ 'b.ts': [1] }) }));
    expect((await rows()).map(({ finding, label }) => finding?.kind ?? label)).toEqual([
      'run',
      'floor',
      'a.ts',
      'a.test.ts',
    ]);
    expect(texts(await rows(['a.ts']))).toEqual([
      '> becomes >= | line 1 · a > 1',
      '> becomes >= | line 2 · not reached · b > 2',
      '1 line never ran | line 2 · never(b > 2);',
      'Branch not taken | line 1 · const low = a > 1;',
    ]);
    expect(texts(await rows([], { kinds: ['skip'] }))).toEqual(['a.test.ts | 1 skip']);
    expect(folderRow('findings', { name: 'root', verdict: live.verdict }).description).toBe('fails: 5 findings');
  });

  it('leaves out a function that has one finding, or is alone in its file', async () => {
    const code = 'function f() {\n  a();\n  b();\n  c();\n}\n';
    const hits = [1, 0, 1, 0, 1];
    const { rows } = await openLive(
      scratch({
        'src/deep/one.ts': code,
        'two.ts': `${code}function g() {\n  d();\n}\n`,
        'lcov.info': lcov({ 'src/deep/one.ts': hits, 'two.ts': [...hits, 1, 0] }),
      }),
    );
    expect(texts(await rows())).toEqual(['two.ts | 3 uncovered', 'one.ts | 2 uncovered · deep']);
    expect(texts(await rows(['two.ts']))).toEqual(['1 line never ran | line 7 · g · d();', 'f | 2 uncovered']);
    expect((await rows(['one.ts'])).map(({ type }) => type)).toEqual(['finding', 'finding']);
  });

  it('counts what the summary and the JSON count', async () => {
    const folder = scratchFixture('shop');
    const { findings } = await judged(folder);
    const inView = (await (await openLive(folder)).rows()).map(
      ({ tooltip }) => /(\d+) partial/.exec(tooltip)?.[1] ?? 0,
    );
    expect(findings.filter(({ kind }) => kind === 'partial-branch')).toHaveLength(6);
    expect(inView.reduce((all, amount) => all + Number(amount), 0)).toBe(6);
    expect((await unproven(folder, 'check')).stdout).toContain('7 uncovered lines, 6 partial branches');
  });

  it('starts with why the gate cannot judge, and a broken list opens at its line', async () => {
    const broken = { 'skip-allowlist.toml': '[[skip]]\nreason = no quotes\n', 'coverage.xml': '' };
    expect((await (await openLive(scratch({ ...small, ...broken }))).rows()).slice(0, 2)).toMatchObject([
      { label: 'skip-allowlist.toml:2', opens: { file: 'skip-allowlist.toml', at: { start: { line: 2 } } } },
      { label: 'Cannot judge', description: expect.stringContaining('coverage.xml is unreadable') },
    ]);
  });

  it('gives many breached floors one row, under which each leads with its folder and its figure', async () => {
    const names = ['a', 'b', 'c', 'd'];
    const { rows } = await openLive(
      scratch({
        ...Object.fromEntries(names.map((name) => [`src/${name}/x.ts`, lines(2)])),
        'unproven.toml': '[floors]\n"src/*" = 90\n',
        'lcov.info': lcov(Object.fromEntries(names.map((name) => [`src/${name}/x.ts`, [1, 0]]))),
      }),
    );
    expect(texts(await rows()).slice(0, 2)).toEqual(['4 floors breached | ', 'x.ts | 1 uncovered · a']);
    expect(texts(await rows(['4 floors breached']))[0]).toBe('a | 50%, floor 90% · coverage');
  });

  it('pages a long list', async () => {
    const hits = Array.from({ length: 450 }, (_, index) => index % 2);
    const long = await openLive(scratch({ 'a.ts': lines(450), 'lcov.info': lcov({ 'a.ts': hits }) }));
    expect(await long.rows(['a.ts', '25 more'])).toHaveLength(25);
  });
});

it.each([
  ['Math.ceil((grams - 2000) / 500) * 120', 'Math.ceil((grams - 2000) / 500) / 120', '* becomes /'],
  ['grams <= 2000', 'false', 'Always false'],
  ['!isUsable(a)', 'isUsable(a)', '! removed'],
  ['a.b', '!a.b', '! added'],
  ['{ return 0; }', '{}', 'Emptied'],
  ['input.toUpperCase()', 'input.toLowerCase()', 'Becomes toLowerCase'],
  ["'not shipped'", '""', '\'not shipped\' becomes ""'],
  ["'not shipped yet'", '""', '\'not shipped yet\' → ""'],
])('the change of %s to %s reads "%s"', (original, replacement, label) => {
  expect(changeLabel({ original, replacement })).toBe(label);
});

it('a file has as much of its folder as tells it from its namesakes', () => {
  const files = ['a/x/src/index.ts', 'a/y/src/index.ts', 'index.ts', 'a/y/src/other.ts'];
  expect(files.map(folderHints(files))).toEqual(['x/src', 'y/src', '', 'src']);
});

describe('the Reviews view', () => {
  it('names the file and the reason, and finds the exception of a row again', async () => {
    const { rows, live } = await openLive(scratch(small));
    const [row] = await rows([], reviews);
    expect(texts([row])).toEqual(['three | a.test.ts · Needs a *real* [device](x).']);
    expect(exceptionOfKey(row.key, live.verdict.evidence.exceptions).review.owner).toBe('core');
  });

  it('does not take a like comment for the one that a row stood for', async () => {
    const comment = '// Stryker disable next-line all: The caller checks this.\nrun(a > 1);\n';
    const twins = await openLive(scratch({ ...small, 'skip-allowlist.toml': '', 'b.ts': comment + comment }));
    const [first] = await twins.rows([], reviews);
    const { exceptions } = twins.live.verdict.evidence;
    expect(first.description).toBe('b.ts · The caller checks this.');
    expect(exceptions.map(({ review }) => review.line)).toEqual([1, 3]);
    expect(exceptionOfKey(first.key, exceptions.slice(1))).toBeUndefined();
  });
});

describe('the Reports view', () => {
  it("has each package's figures, and says what a report has had set aside", async () => {
    const more = { 'gone.lcov': lcov({ 'a.ts': [1], 'gone.ts': [0] }), 'web/package.json': '{}', 'web/b.ts': lines(1) };
    const { rows } = await openLive(scratch({ ...small, ...more }));
    expect(texts(await rows(['2 packages'], reports))).toEqual([
      'web | no coverage data · not mutation-tested',
      'Root | 66.67% covered (floor 90%) · 0% killed',
    ]);
    expect(texts(await rows([], reports))).toContainEqual(
      expect.stringMatching(/^gone.lcov .*set aside: 1 missed line in a file that is gone/),
    );
  });

  it('offers commands where there are no reports, while the Findings view stays empty', async () => {
    const { rows } = await openLive(scratch({ 'a_test.go': 'package a\n', 'go.mod': 'module x\n' }));
    expect((await rows([], reports))[0].command).toBe('unproven run');
    expect(await rows()).toEqual([]);
  });
});
