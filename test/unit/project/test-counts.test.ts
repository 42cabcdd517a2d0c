import { expect, test } from 'vitest';
import { judged } from '../../support/cli';
import { scratch, scratchFixture } from '../../support/scratch';

// Made by hand, in the shapes that Surefire, PHPUnit and pytest-rerunfailures write.
const testCase = (group: string, name: string, body = '', more = '') =>
  `<testcase classname="${group}" name="${name}" ${more}>${body}</testcase>`;
const suite = (attributes: string, ...cases: string[]) => `<testsuite ${attributes}>${cases.join('')}</testsuite>`;
const inherited = (group: string, body = '') => testCase(group, `opens${body.length}`, body, 'file="Base.php"');

test.each<[string, Record<string, string>, string]>([
  [
    'a test that passed on a rerun is one pass',
    { 'junit.xml': suite('tests="2" failures="1"', testCase('T', 'a', '<flakyFailure/>')) },
    'holds 1 0 0',
  ],
  [
    'a flake does not hide a failure that the header counts',
    { 'junit.xml': suite('tests="2" failures="2"', testCase('T', 'a', '<flakyFailure/>')) },
    'fails 1 0 0',
  ],
  [
    'a test that failed every rerun is one failure',
    { 'junit.xml': suite('tests="3" failures="3"', testCase('T', 'a', '<failure/><rerunFailure/><rerunFailure/>')) },
    'fails 0 1 0',
  ],
  [
    "pytest's earlier attempts are no passes",
    {
      'junit.xml': suite(
        'name="pytest" tests="2"',
        ...['a', 'a', 'b'].map((name) => testCase('t', name)),
        testCase('t', 'b', '<failure/>'),
      ),
    },
    'fails 1 1 0',
  ],
  [
    'an inherited test counts for each class, in reports of their own',
    { 'reports/TEST-Day.xml': suite('', inherited('Day')), 'reports/TEST-Night.xml': suite('', inherited('Night')) },
    'holds 2 0 0',
  ],
  [
    'so does an inherited skip',
    { 'junit.xml': suite('', inherited('Day'), inherited('Day', '<skipped/>'), inherited('Night', '<skipped/>')) },
    'fails 1 0 2',
  ],
])('%s', async (_, reports, expected) => {
  const { outcome, tests } = await judged(scratch({ 'Base.php': '<?php\n', ...reports }));
  expect([outcome, tests.passed, tests.failed, tests.skipped].join(' ')).toBe(expected);
});

test.each([
  ['its own Skip', 't.Skip(why)', 7],
  ["a helper's Skip", 'need(t)', 7],
])("a Go skip's reason is what %s printed, not what a clean-up logged after it", async (_, call, line) => {
  const source = `package shop\n\nimport "testing"\n\nfunc TestOne(t *testing.T) {\n\tdefer t.Log("closed")\n\t${call}\n}\n\nfunc need(t *testing.T) {\n\tt.Helper()\n\tt.Skip("no till")\n}\n`;
  const output = (text: string) => ({ Action: 'output', Output: `    one_test.go:${text}\n` });
  const events = [{ Action: 'run' }, output(`${line}: no till`), output('6: closed'), { Action: 'skip' }];
  const log = [...events.map((event) => ({ ...event, Test: 'TestOne' })), { Action: 'pass' }];
  const report = log.map((event) => `${JSON.stringify({ Package: 'shop', ...event })}\n`).join('');
  const [skip] = (
    await judged(scratch({ 'go.mod': 'module shop\n', 'one_test.go': source, 'go-test.json': report }))
  ).of('skip');
  expect([skip.line, skip.skip.reason]).toEqual([line, 'no till']);
});

test("an inherited skip is one finding for each class that ran it, and accounts for its base class's construct", async () => {
  const skips = (await judged(scratchFixture('kotlin-ferry'))).of('skip');
  expect(skips.map(({ skip }) => `${skip.test.split('::')[1]}: ${skip.reason}`)).toEqual([
    'DayTest > waitsForTheTide: no tide table',
    'NightTest > waitsForTheTide: no tide table',
  ]);
});

test('so it is in C#, through a class between the two', async () => {
  const folder = scratch({
    'Tests/Base.cs':
      'class Base { [Fact(Skip = "no tide")] public void Waits() {} [Fact(Skip = "other")] public void Sails() {} }',
    'Tests/Day.cs': 'class Ferry : Base {}\nclass Day : Ferry {}',
    'junit.xml': suite('', testCase('Day', 'Opens'), testCase('Day', 'Waits', '<skipped/>')),
  });
  expect((await judged(folder)).of('skip').map(({ skip }) => `${skip.test}: ${skip.reason}`)).toEqual([
    'Tests/Base.cs::Base > Sails: other',
    'Tests/Day.cs::Day > Waits: no tide',
  ]);
});
