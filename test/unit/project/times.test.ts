import { cpSync, rmSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { Project } from '../../../server/src/workspace/project';
import { commitAll, edit, git, judged } from '../../support/cli';
import { cobertura, junit, lcov, lines, stryker } from '../../support/made-reports';
import { scratch, setAge, write } from '../../support/scratch';

const code = 'const low = a > 1;\n';
const sources = { 'a.ts': code, 'b.ts': lines(2), 'a.test.ts': "it('works', () => {});\n" };
const mutated = (status: string) => stryker({ 'a.ts': [code, ['a > 1', 'a >= 1', status]] });
const tested = (works) => junit('a.test.ts', { works });
const floor = { 'unproven.toml': '[floors]\n"." = 100\n' };

/** A repository whose sources are a day old, and whose reports have these ages in minutes. */
function repository(reports: Record<string, [minutes: number, content: string]>, more = {}) {
  const files = { ...sources, '.gitignore': 'reports\n', ...more };
  const folder = scratch(files);
  commitAll(folder, 24 * 60);
  for (const file of Object.keys(files)) setAge(join(folder, file), 24 * 60);
  for (const [name, [minutes, content]] of Object.entries(reports)) {
    write(folder, { [`reports/${name}`]: content });
    setAge(join(folder, 'reports', name), minutes);
  }
  return folder;
}

const badAndGood = [
  ['a failed test', 'xml', tested('failed'), tested('passed'), {}],
  ['a skip', 'xml', tested('skipped'), tested('passed'), {}],
  ['a survivor', 'json', mutated('Survived'), mutated('Killed'), {}],
] as const;

describe('reports named together', () => {
  it.each([...badAndGood, ['a crash', 'json', mutated('Survived'), mutated('RuntimeError'), {}] as const])(
    'keep their bad news however much newer the good news is: %s',
    async (_, extension, bad, good) => {
      const folder = repository({ [`1.${extension}`]: [600, bad], [`2.${extension}`]: [1, good] });
      edit(folder, 'a.test.ts', (text) => `${text}more();\n`);
      setAge(join(folder, 'a.test.ts'), 10);
      expect((await judged(folder, '--artifact', 'reports')).status).toBe(1);
    },
  );
});

describe('shards between which a file was touched', () => {
  const shards = { '1.info': [20, lcov({ 'b.ts': [1, 0] })], '2.xml': [1, cobertura({ 'b.ts': [0, 1] })] } as never;

  it.each([[[]], [['--artifact', 'reports']]])('still merge, and are current: %j', async (args) => {
    const folder = repository(shards, floor);
    setAge(join(folder, 'b.ts'), 10);
    expect((await judged(folder, '--strict', ...args)).status).toBe(0);
  });

  it('do not vouch for an edit', async () => {
    const folder = repository(shards, floor);
    edit(folder, 'b.ts', (text) => text.replace('step1', 'another'));
    setAge(join(folder, 'b.ts'), 10);
    expect((await judged(folder)).places('uncovered')).toEqual(['b.ts:1']);
    expect((await judged(folder, '--artifact', 'reports')).outdatedReports).toContain('reports/1.info');
  });
});

describe('a report dated in the future', () => {
  const coverage = ['coverage', 'info', lcov({ 'b.ts': [0, 0] }), lcov({ 'b.ts': [1, 1] }), floor] as const;

  it.each([...badAndGood, coverage])('hides no bad news: %s', async (_, extension, bad, good, more) => {
    for (const [future, dated] of [
      [good, bad],
      [bad, good],
    ]) {
      const folder = repository({ [`1.${extension}`]: [-300, future], [`2.${extension}`]: [120, dated] }, more);
      expect((await judged(folder)).status).toBe(1);
    }
  });

  it('vouches for no later edit', async () => {
    const folder = repository({ 'lcov.info': [-300, lcov({ 'b.ts': [1, 1] })] });
    edit(folder, 'b.ts', (text) => text.replace('step1', 'another'));
    setAge(join(folder, 'b.ts'), -1);
    expect((await judged(folder, '--strict')).outdatedReports).toEqual(['reports/lcov.info']);
  });
});

describe('a shallow clone', () => {
  const reports = { 'lcov.info': lcov({ 'b.ts': [1, 1] }), 'junit.xml': tested('passed') };
  const cloneOf = (origin: string) => {
    const clone = scratch();
    git(clone, ['clone', '--quiet', '--depth', '1', `file://${origin}`, '.']);
    return clone;
  };

  it.each([
    [120, ['reports/junit.xml', 'reports/lcov.info']],
    [30, []],
  ])('knows a report from %i minutes ago only if its commit is older', async (minutes, outdated) => {
    const origin = repository(
      Object.fromEntries(Object.entries(reports).map(([name, text]) => [name, [minutes, text]])),
    );
    edit(origin, 'b.ts', (text) => text.replace('step1', 'another'));
    commitAll(origin, 60);
    const clone = cloneOf(origin);
    cpSync(join(origin, 'reports'), join(clone, 'reports'), { recursive: true, preserveTimestamps: true });
    expect((await judged(clone, '--strict')).outdatedReports).toEqual(outdated);
  });

  it('does not know when a committed report was written, unless it embeds the source', async () => {
    const origin = scratch({ ...sources, 'lcov.info': reports['lcov.info'], 'reports/m.json': mutated('Killed') });
    commitAll(origin, 120);
    edit(origin, 'b.ts', (text) => text.replace('step1', 'another'));
    commitAll(origin, 60);
    expect((await judged(cloneOf(origin))).outdatedReports).toEqual(['lcov.info']);
  });
});

describe.each([
  ['a.test.ts', sources['a.test.ts'], 'junit.xml', tested('passed'), '// Note.\n'],
  [
    'tests/test_fee.py',
    'def test_works():\n    assert 1\n',
    'junit.xml',
    '<testsuite name="pytest"><testcase classname="tests.test_fee" name="test_works"/></testsuite>',
    '# Note.\n',
  ],
  [
    'fee_test.go',
    'package x\nfunc TestWorks(t *testing.T) {}\n',
    'go-test.json',
    '{"Action":"pass","Package":"x","Test":"TestWorks"}\n{"Action":"pass","Package":"x"}\n',
    '// Note.\n',
  ],
])('--strict and the reported file %s', (file, text, name, report, comment) => {
  const start = () =>
    repository(
      { [name]: [60, report], 'lcov.info': [60, lcov({ 'b.ts': [1, 1] })] },
      { [file]: text, 'go.mod': 'module x\n' },
    );

  it('a comment is no change, and code is', async () => {
    const folder = start();
    expect((await judged(folder, '--strict')).status).toBe(0);
    edit(folder, file, (old) => old + comment);
    expect((await judged(folder, '--strict')).status).toBe(0);
    edit(folder, file, (old) => `${old}more()\n`);
    expect(await judged(folder, '--strict')).toMatchObject({ status: 1, outdatedReports: [`reports/${name}`] });
  });

  it('its deletion is noticed', async () => {
    const folder = start();
    rmSync(join(folder, file));
    expect(await judged(folder, '--strict')).toMatchObject({ status: 1, outdatedReports: [`reports/${name}`] });
  });
});

it('a report that embeds other source corrects a running project, and what it has stored', async () => {
  const folder = scratch({ 'a.ts': `zero();\n${code}two();\n` });
  const project = new Project(folder);
  const missedLines = async () => {
    await project.refresh();
    return (await project.verdict()).findings.flatMap(({ kind, span }) =>
      kind === 'uncovered' ? span.start.line : [],
    );
  };
  write(folder, { 'lcov.info': lcov({ 'a.ts': [1, 0] }) });
  setAge(join(folder, 'lcov.info'), 1);
  expect(await missedLines()).toEqual([2]);
  write(folder, { 'reports/m.json': stryker({ 'a.ts': [`${code}two();\n`, ['a > 1', 'a >= 1', 'Killed']] }) });
  utimesSync(join(folder, 'reports/m.json'), new Date(), statSync(join(folder, 'lcov.info')).mtime);
  expect([await missedLines(), (await judged(folder)).places('uncovered')]).toEqual([[3], ['a.ts:3']]);
});
