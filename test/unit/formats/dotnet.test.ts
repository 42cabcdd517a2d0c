import { describe, expect, test } from 'vitest';
import { judged, unproven } from '../../support/cli';
import { junit, lines } from '../../support/made-reports';
import { scratch, scratchFixture } from '../../support/scratch';
import { nunitReport, opencoverReport, xunitReport } from './dotnet-samples';
import { factsOf, missedLines, partialLines, projectFiles, verdictOf } from './reading';

const described = async (path: string, text: string) =>
  (await factsOf(path, text)).tests.map(({ outcome, group, name, reason }) =>
    [outcome, group ?? [], name, reason ?? []].flat().join(' | '),
  );

const trx = (results: string, rest = '') => `<TestRun><Results>${results}</Results>${rest}</TestRun>`;
const result = (name: string, outcome: string, body = '') =>
  `<UnitTestResult testId="1" testName="${name}" outcome="${outcome}">${body}</UnitTestResult>`;
const definition = (className: string, name: string) =>
  `<TestDefinitions><UnitTest id="1"><TestMethod className="${className}" name="${name}"/></UnitTest></TestDefinitions>`;

describe('TRX', () => {
  test("places the real logger's skips, one of them nested and renamed, and fails on its failure", async () => {
    const run = await judged(scratchFixture('dotnet-till'));
    expect(run.of('skip').map(({ line, skip }) => [line, skip.test, skip.reason])).toEqual([
      [11, 'TillTests.cs::TillTests > Closes', 'no drawer'],
      [16, 'TillTests.cs::TillTests > Receipts > Prints', 'no printer'],
    ]);
    expect(run.of('run')[0].message).toContain('1 test failed: Counts');
  });

  test('a run whose host crashed fails, though no test did', async () => {
    const aborted = projectFiles('dotnet-till')['reference/aborted.trx'];
    expect(await verdictOf('a.trx', aborted)).toMatch(/^failed: The run failed outside its tests: Testhost process/);
  });

  test("data rows stand for their parent, unless only the parent failed, and xUnit's output is a reason", async () => {
    const rows = `<InnerResults>${result('Adds (1)', 'Passed')}${result('Adds (2)', 'NotExecuted', '<Output><StdOut>slow</StdOut></Output>')}</InnerResults>`;
    const rest = `${definition('Shop.T, Shop, Version=1.0', 'Adds')}<ResultSummary><Counters total="3"/></ResultSummary>`;
    const own = ['passed | Shop.T | Adds (1)', 'skipped | Shop.T | Adds (2) | slow'];
    expect(await described('a.trx', trx(result('Adds', 'Passed', rows), rest))).toEqual(own);
    expect(await verdictOf('a.trx', trx(result('Adds', 'Passed', rows), rest))).toBe('ok');
    expect(await described('a.trx', trx(result('Adds', 'Failed', rows), rest))).toEqual([
      ...own,
      'failed | Shop.T | Adds',
    ]);
  });

  test.each(['Error', 'Timeout', 'Aborted', 'NotRunnable'])('%s is a failure', async (outcome) => {
    expect(await verdictOf('a.trx', trx(result('A', outcome)))).toBe('failed: 1 test failed: A.');
  });

  test('a marker makes a skip of the test that printed it', async () => {
    const output = '<Output><StdOut>AG-SKIP component=sql test=Stores reason=no server</StdOut></Output>';
    expect(await described('a.trx', trx(result('Stores', 'Passed', output)))).toEqual(['skipped | Stores | no server']);
  });
});

test.each([
  [
    'a.trx',
    trx(result('A', 'Passed'), '<ResultSummary><Counters total="2"/></ResultSummary>'),
    /^partial: .* counts 2 tests but lists 1/,
  ],
  ['a.trx', trx(result('A', 'Splendid')), /^unreadable: .*"Splendid"/],
  ['a.trx', '<results/>', /^unreadable: .*not the trx format/],
  ['a.xml', nunitReport.replace('total="5"', 'total="6"'), /^partial: .* counts 6 tests but lists 5/],
  [
    'a.xml',
    nunitReport.replace('"Skipped" label="Ignored" site="Child"', '"Failed" site="TearDown"'),
    /^failed: The suite "TillTests" failed outside/,
  ],
  ['a.xml', nunitReport.replace('label="Explicit"', 'label="Invalid"'), /^failed: 1 test failed: Adds\(2\)/],
  ['a.xml', xunitReport.replace('total="4"', 'total="5"'), /^partial: .* counts 5 tests but lists 4/],
  [
    'a.xml',
    xunitReport.replace('<errors />', '<errors><error><failure><message>no disk</message></failure></error></errors>'),
    /^failed: .*"Shop.Tests.dll" failed outside its tests: no disk/,
  ],
  ['a.xml', xunitReport.replace('failed="0"', 'failed="1"'), /^failed: .*failed outside its tests/],
  ['reports/a.xml', '<assembly><id>bin</id></assembly>', /^other/],
])('bad news in %s is not lost (%#)', async (path, text, expected) => {
  expect(await verdictOf(path, text)).toMatch(expected);
});

test("NUnit's inherited test belongs to its fixture, and a skip has its own reason", async () => {
  expect(await described('a.xml', nunitReport)).toEqual([
    'passed | Shop.TillTests | Opens',
    'skipped | Shop.TillTests | Closes | no drawer',
    'skipped | Shop.TillTests | Prints',
    'passed | Shop.TillTests | Adds(1.5)',
    'skipped | Shop.TillTests | Adds(2)',
  ]);
});

const tillTests = `namespace Shop {
  public class TillTests {
    [Fact(DisplayName = "Shuts for the night", Skip = "no drawer")] public void Closes() {}
    [Fact(Explicit = true)] public void Prints() {}
    [TestCase(1.5)]
    [TestCase(2, Explicit = true)]
    public void Adds(double n) {}
  }
}
`;

test.each([
  ['Shop.Tests/TestResult.xml', nunitReport, ['3 Closes', '4 Prints', '6 Adds(2)']],
  ['Shop.Tests/TestResults.xml', xunitReport, ['3 Closes', '4 Prints']],
  ['junit.xml', junit('Shop.TillTests', { Opens: 'passed', 'Shuts for the night': 'skipped' }), ['3 Closes']],
])('%s is found, and its skips are placed in the class of that namespace', async (path, report, expected) => {
  const namesake = 'namespace Depot;\npublic class TillTests { [Fact] public void Closes() {} }\n';
  const run = await judged(
    scratch({ 'Shop.Tests/Till.cs': tillTests, 'Depot.Tests/TillTests.cs': namesake, [path]: report }),
  );
  const reported = run.of('skip').filter(({ skip }) => skip.skippedIn.length > 0);
  expect(
    reported.map(({ line, skip }) => `${line} ${skip.test.replace('Shop.Tests/Till.cs::TillTests > ', '')}`),
  ).toEqual(expected);
  expect(run.tests.skipped).toBe(expected.length);
});

test("OpenCover's points mark their first lines, in their own files, and hidden ones nothing", async () => {
  const { files, caveat } = await factsOf('a.xml', opencoverReport);
  expect(files.map((file) => [[...file.lines], missedLines(file), partialLines(file)])).toEqual([
    [[4, 5], [], [4]],
    [[2], [2], []],
  ]);
  expect(caveat).toBeUndefined();
  const folder = scratch({
    'src/Till.cs': lines(8),
    'src/Drawer.cs': lines(3),
    'Shop.Tests/opencover.xml': opencoverReport,
  });
  expect((await judged(folder)).places('uncovered')).toEqual(['src/Drawer.cs:2']);
});

test.each([
  ["NUnit 2's XML", 'TestResult.xml', '<test-results total="1"><test-case name="A" result="Failure"/></test-results>'],
  ["mocha's JSON", 'reports/a.json', '{"stats": {"passes": 0, "failures": 1}, "tests": []}'],
  ["RSpec's JSON", 'reports/a.json', '{"examples": [{"full_description": "adds", "status": "failed"}]}'],
  ["Cucumber's JSON", 'reports/a.json', '[{"elements": [{"steps": []}]}]'],
  ['TAP', 'reports/a.log', 'TAP version 13\nnot ok 1 adds\n'],
])('a test report in %s is named in the output, until it is ignored', async (name, path, text) => {
  const files = { 'a.test.js': '', 'junit.xml': junit('a.test.js', { adds: 'passed' }), [path]: text };
  const { status, stdout } = await unproven(scratch(files), 'check');
  expect([status, stdout.replace(/\s+/g, ' ')]).toEqual([
    0,
    expect.stringContaining(`${path}: it is a test report in ${name},`),
  ]);
  expect((await judged(scratch({ ...files, 'unproven.toml': `ignore = ["${path}"]` }))).warnings).toEqual([]);
});
