import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { judged } from '../../support/cli';
import { lcov, lines, stryker } from '../../support/made-reports';
import { expectAgreement, otherProducers } from '../../support/other-producers';
import { fixtures, scratch, scratchFixture } from '../../support/scratch';
import { changesIn, factsOf, missedLines, partialLines, summaryOf, verdictOf } from './reading';

test.each(otherProducers)('the recorded reports of %s give what their tools printed', (project) =>
  expectAgreement(project, scratchFixture(project), join(fixtures, project)),
);

const totalsOf = async (text: string) => {
  const facts = await factsOf('a.xml', text);
  return [
    summaryOf({ ...facts, kind: 'coverage' }),
    facts.files.flatMap(missedLines),
    facts.partial ?? facts.caveat ?? null,
  ];
};

describe('Cobertura', () => {
  const listed = (...records: string[]) =>
    `<lines>${records.map((record) => record.replace(/(\d+):(\d+)/, '<line number="$1" hits="$2"/>')).join('')}</lines>`;
  const methods = (...records: string[]) =>
    `<methods>${records.map((one) => `<method>${listed(one)}</method>`).join('')}</methods>`;
  const report = (covered: number, valid: number, body: string) =>
    `<coverage lines-covered="${covered}" lines-valid="${valid}"><packages><class filename="a.cs">${body}</class></packages></coverage>`;

  test.each([
    ['gcovr counts each instance of a template', report(1, 3, listed('1:1', '1:0', '2:0')), '1/3 lines', [2]],
    [
      'dotnet-coverage counts each method on a line',
      report(1, 3, methods('1:1', '2:0', '2:0') + listed('1:1', '2:0')),
      '1/3 lines',
      [2],
    ],
    ['some list lines only under methods', report(1, 2, methods('1:1', '2:0')), '1/2 lines', [2]],
    ["Istanbul's declarations are no lines", report(1, 1, methods('1:0') + listed('2:1')), '1/1 lines', []],
  ])('%s', async (_, text, summary, missed) => expect(await totalsOf(text)).toEqual([summary, missed, null]));

  test('misses that no way of counting finds are lost', async () => {
    expect(await verdictOf('a.xml', report(1, 4, methods('2:0', '2:0') + listed('1:1', '2:0')))).toMatch(/^partial/);
  });

  test('any other difference from the header is a warning in the output', async () => {
    const run = await judged(scratch({ 'a.cs': lines(2), 'coverage.xml': report(9, 10, listed('1:1', '2:0')) }));
    expect([run.status, run.warnings]).toEqual([0, [expect.stringMatching(/^coverage.xml: .*9 of 10 .* 1 of 2/)]]);
  });
});

describe('Clover', () => {
  const line = (num: number, type: string, count: number) => `<line num="${num}" type="${type}" count="${count}"/>`;
  const file = (covered: number, total: number, body: string) =>
    `<file name="A${total}"><metrics statements="${total}" coveredstatements="${covered}"/>${body}</file>`;

  test("PHPUnit's one-line methods are lines", async () => {
    expect((await judged(scratchFixture('php-till'), '--artifact', 'clover.xml')).places('uncovered')).toEqual(
      [5, 10, 17].map((number) => `src/Till.php:${number}`),
    );
  });

  test("ReportGenerator's conditions are lines, and count arms", async () => {
    const conditions =
      '<line falsecount="0" truecount="2" num="2" type="cond"/><line falsecount="2" truecount="0" num="3" type="cond"/>';
    const text = `<coverage clover="4.3.1"><project>${file(2, 3, line(1, 'method', 1) + conditions)}</project></coverage>`;
    expect(await totalsOf(text)).toEqual(['2/3 statements', [3], null]);
    expect(partialLines((await factsOf('a.xml', text)).files[0])).toEqual([]);
  });

  test("OpenClover counts statements, and neither its tests nor an empty method's head", async () => {
    const code = file(1, 2, line(1, 'method', 1) + line(2, 'stmt', 1) + line(2, 'stmt', 0) + line(4, 'method', 0));
    const text = `<coverage clover="4.5.2"><project>${code}</project><testproject>${file(1, 1, line(1, 'stmt', 1))}</testproject></coverage>`;
    expect(await totalsOf(text)).toEqual(['1/2 statements', [], null]);
  });
});

describe('JaCoCo', () => {
  const source = (folder: string, name: string, ran: number) =>
    `<package name="${folder}"><sourcefile name="${name}"><line nr="2" mi="${1 - ran}" ci="${ran}"/></sourcefile></package>`;
  const report = (body: string) => `<report name="shop">${body}</report>`;
  const groups = (one: string, other: string) => ({
    'web/src/main/java/shop/A.java': lines(2),
    'jobs/src/main/java/shop/A.java': lines(2),
    'all/jacoco.xml': report(
      `<group name="${one}">${source('shop', 'A.java', 1)}</group><group name="${other}">${source('shop', 'A.java', 0)}</group>`,
    ),
  });

  test.each([
    ['web', 'jobs'],
    ['shop-web', 'shop-jobs'],
  ])('namesakes in the groups %s and %s go to their modules', async (one, other) => {
    expect((await judged(scratch(groups(one, other)))).places('uncovered')).toEqual([
      'jobs/src/main/java/shop/A.java:2',
    ]);
  });

  test('groups that name no folder leave their namesakes ambiguous', async () => {
    const run = await judged(scratch(groups('one', 'other')));
    expect([run.coverage, run.artifacts[0].message]).toEqual([[], expect.stringContaining('is ambiguous')]);
  });

  test('a Kotlin file is found by the package that it declares', async () => {
    const folder = scratch({
      'src/main/kotlin/till/Fare.kt': 'package com.shop.till\nval a = 1\n',
      'src/main/kotlin/bus/Fare.kt': 'package com.shop.bus\nval a = 1\n',
      'jacoco.xml': report(source('com/shop/till', 'Fare.kt', 0)),
    });
    expect((await judged(folder)).places('uncovered')).toEqual(['src/main/kotlin/till/Fare.kt:2']);
  });

  test("gcovr's lines accuse nothing, and its packages are folders", async () => {
    const text = report(
      '<package name="src.lib"><sourcefile name="a.c"><line nr="1"/><counter type="LINE" missed="1" covered="2"/></sourcefile></package>',
    );
    expect(await totalsOf(text)).toEqual(['2/3 lines', [], null]);
    expect((await factsOf('a.xml', text)).files[0].path).toBe('src/lib/a.c');
  });
});

describe('the mutation-testing report schema', () => {
  const report = (name: string, source: string, mutant = {}, others = {}) => {
    const location = { start: { line: 1, column: 10 }, end: { line: 1, column: 11 } };
    const mutants = [{ mutatorName: 'M', replacement: '>=', status: 'Survived', location, ...mutant }];
    return JSON.stringify({ files: { 'a.c': { language: 'c', source, mutants }, ...others }, framework: { name } });
  };

  test("Stryker.NET's notice is not a file's source", async () => {
    const ignored = { 'b.cs': { language: 'none', source: 'File ignored by mutate filter', mutants: [] } };
    const { files } = await factsOf('a.json', report('Stryker.NET', 'return a > b;', {}, ignored));
    expect(files.map(({ path }) => path)).toEqual(['a.c']);
  });

  test("Mull's columns are bytes", async () => {
    const source = 'f("é",a > b);';
    expect(changesIn((await factsOf('a.json', report('Mull', source))).files[0], source)).toEqual(['1: > → >=']);
  });

  test("Infection's lists may be objects", async () => {
    const { files } = await factsOf('a.json', report('Infection', 'return a > b;', { coveredBy: { 0: 'x', 2: 'y' } }));
    expect(files[0].mutants[0].coveredBy).toHaveLength(2);
  });

  test.each(['\n;\n</script>', ';</script>'])("Infection's page is found and read when it ends in %j", async (end) => {
    const json = report('Infection', 'return a > b;\n');
    const page = `<html><mutation-test-report-app></mutation-test-report-app><script>document.getElementsByTagName('mutation-test-report-app').item(0).report = ${json}${end}</html>`;
    expect((await judged(scratch({ 'a.c': 'return a > b;\n', 'infection.html': page }))).places('survivor')).toEqual([
      'a.c:1',
    ]);
  });

  test('a page that links its JSON is no damaged report', async () => {
    const page = '<html><mutation-test-report-app src="mutation.json"></mutation-test-report-app></html>';
    expect(await verdictOf('reports/mutation.html', page)).toMatch(/^other/);
  });
});

test.each([
  ['coverage.txt', 'go.mod', 'mode: set\nshop/a.go:1.1,1.5 1 0\n'],
  ['Shop.Tests/coverage.info', 'go.mod', lcov({ 'a.go': [0] })],
  [
    'build/logs/clover.xml',
    'composer.json',
    '<coverage><project><file name="a.go"><line num="1" count="0"/></file></project></coverage>',
  ],
  ['target/stryker4s-report/1/report.json', 'build.sbt', stryker({ 'a.go': [lines(1)] })],
])('%s is a usual place', async (path, manifest, text) => {
  const folder = scratch({ 'a.go': lines(1), [manifest]: 'module shop\n', [path]: text });
  expect((await judged(folder)).statuses).toEqual({ [path]: 'ok' });
});

test.each(['', 'TOTAL 10 2 80%\n'])('a coverage.txt of %j is something else', async (text) => {
  expect(await verdictOf('coverage.txt', text)).toMatch(/^other/);
});
