import { describe, expect, test } from 'vitest';
import { factsOf, fixtureFacts, skipsOf, summaryOf, verdictOf } from './reading';

const suite = (body: string, attributes = '') =>
  `<testsuites><testsuite name="s" ${attributes}>${body}</testsuite></testsuites>`;
const skipNamed = async (project: string, path: string, name: string) =>
  skipsOf(await fixtureFacts(project, path)).find((skip) => skip.name === name);
const surefire = 'target/surefire-reports/TEST-com.example.tolls.TollTest.xml';
const node = (version: string) => `node-results/v${version}/junit.xml`;

test.each([
  [
    'shop',
    'reports/junit.xml',
    'cart > caps a line at twenty',
    { group: 'test/cart.test.ts', reason: null, language: 'typescript' },
  ],
  [
    'py-meter',
    'junit.xml',
    'test_rollover',
    {
      reason: 'rollover rule is undecided',
      language: 'python',
      logged: [{ path: '/builds/acme/py-meter/tests/test_core.py', line: 17 }],
    },
  ],
  ['py-meter', 'junit.xml', 'test_no_reason', { reason: null }],
  [
    'py-meter',
    'junit.xml',
    'tests.test_plot',
    { group: null, reason: "could not import 'meter_plotter': No module named 'meter_plotter'", logged: [{ line: 3 }] },
  ],
  ['py-meter', 'reference/junit-xunit1.xml', 'test_rollover', { path: 'tests/test_core.py', line: 17 }],
  [
    'py-fines',
    'junit.xml',
    'test_remind',
    { reason: 'no mail server', marker: { component: 'smtp', test: 'test_remind' } },
  ],
  ['js-router', 'reference/jest-junit-with-file.xml', ' talks to a server', { path: '__tests__/router.test.js' }],
  ['js-router', 'reference/mocha-xunit.xml', 'ignores case', { path: '/builds/acme/js-router/spec/match.spec.js' }],
  ['js-router', node('20.20.2'), 'no reason', { reason: null, suites: [] }],
  ['js-router', node('20.20.2'), 'failing todo', { outcome: 'skipped' }],
  [
    'js-router',
    node('26.10.0'),
    'percent # escapes',
    { suites: ['unicode'], path: '/builds/acme/js-router/test/match.test.js' },
  ],
  ['playwright', 'junit.xml', 'login › with sso', { reason: 'no identity provider', group: 'login.spec.js' }],
  [
    'go-stock',
    'junit.xml',
    'TestIsLow/fresh_goods',
    { reason: 'shelf life is not modelled', language: 'go', logged: [{ path: 'shelf_test.go', line: 21 }] },
  ],
  ['java-tolls', surefire, 'camera', { reason: 'no camera is connected', language: 'java' }],
  ['java-tolls', surefire, 'expired', { reason: null, group: 'com.example.tolls.TollTest$Passes' }],
  [
    'go-basket',
    'junit.xml',
    'Paying by voucher',
    { reason: 'the step "I pay by voucher" is pending', language: 'gherkin' },
  ],
  ['go-basket', 'junit.xml', 'Bulk orders #1', { reason: 'the step "I order 1 pallets" is skipped' }],
  [
    'js-parcel',
    'reports/cucumber.xml',
    'Gift wrapping',
    { reason: 'the step "When I ask for gift wrapping" is undefined' },
  ],
  [
    'js-parcel',
    'reports/junit.xml',
    'postage > on the scales',
    { marker: { component: 'scales', test: 'on the scales' } },
  ],
])('%s/%s: %s', async (project, path, name, expected) => {
  expect(await skipNamed(project, path, name)).toMatchObject(expected);
});

test('an expected failure is a pass', async () => {
  const { tests } = await fixtureFacts('py-meter', 'junit.xml');
  expect(tests.find(({ name }) => name === 'test_rounding').outcome).toBe('passed');
});

test("one Java class's file may hold no test", async () => {
  const facts = await factsOf('TEST-com.example.OuterTest.xml', '<testsuite name="OuterTest" tests="0"/>');
  expect(facts).toMatchObject({ tests: [], partial: null, failures: [] });
});

test("nextest's report lists no ignored test", async () => {
  const facts = await fixtureFacts('rust-tariff', 'target/nextest/default/junit.xml');
  expect([summaryOf(facts), facts.tests[0].language]).toEqual(['5 passed', 'rust']);
});

test("in a merged report, one runner's suite does not colour the next", async () => {
  const text = `<testsuites><testsuite name="pytest"><testcase name="a" line="4"/></testsuite>
    <testsuite name="other" file="b.php"><testcase name="b" line="4"/></testsuite></testsuites>`;
  expect((await factsOf('junit.xml', text)).tests).toMatchObject([
    { language: 'python', line: 5 },
    { language: null, line: 4, path: 'b.php' },
  ]);
});

test.each(['\x1b[31m', '&#27;[31m', '&#x1B;[1;31m', '#x1B[31m', '\x07'])(
  'the colour code %j does no harm',
  async (colour) => {
    const body = `<testcase name="a"><skipped message="${colour}red"/><system-out>${colour}FAIL</system-out></testcase>`;
    expect(skipsOf(await factsOf('junit.xml', suite(body)))).toMatchObject([{ name: 'a', reason: 'red' }]);
  },
);

describe('markers in output', () => {
  const marker = 'AG-SKIP component=db test=stores a row reason=no server';

  test("one in a suite's output takes the place of the pass that it names", async () => {
    const facts = await factsOf(
      'junit.xml',
      suite(`<testcase classname="c" name="stores a row"/><system-err><![CDATA[${marker}]]></system-err>`),
    );
    expect(facts.tests).toMatchObject([
      { outcome: 'skipped', group: 'c', reason: 'no server', marker: { component: 'db' } },
    ]);
  });

  test('one that is printed in several places counts once', async () => {
    const body = `<testcase name="a"><skipped message="${marker}"/><system-out>${marker}</system-out></testcase><system-out>${marker}</system-out>`;
    expect(summaryOf(await factsOf('junit.xml', suite(body)))).toBe('1 skipped');
  });

  test('one does not hide a failure', async () => {
    const body = `<testcase name="a"><failure/><system-out>${marker}</system-out></testcase>`;
    expect(summaryOf(await factsOf('junit.xml', suite(body)))).toBe('1 failed, 1 skipped');
  });
});

test.each([
  [
    suite('<testcase name="a"><failure/></testcase><testcase name="b"><error/></testcase>'),
    'failed: 2 tests failed: a, b.',
  ],
  [suite('<testcase name="a"><flakyFailure/></testcase>'), 'ok'],
  [suite('<testcase name="a"><skipped/></testcase><testcase name="b"/>'), 'ok'],
  [
    suite('<testcase name="a" status="failed"><failure/><error type="skipped"/></testcase>'),
    'failed: 1 test failed: a.',
  ],
  [
    suite('<testcase name="a"><failure/><system-out>Given x....failed\nWhen y....undefined</system-out></testcase>'),
    'failed: 1 test',
  ],
  [suite('<testcase name="a"/><error message="no setup"/>'), 'failed: A suite failed outside its tests: no setup.'],
  [
    suite('<testcase name="a"/>', 'failures="1"'),
    'failed: Tests failed: the suite "s" counts 1 failure but names none.',
  ],
  ['<testsuites/>', 'failed: No test ran'],
  [suite('<testcase name="a"/>', 'tests="3"'), 'partial: the suite "s" counts 3 tests but lists 1'],
  [suite('<testcase name="a"/>', 'skipped="1"'), 'partial: the suite "s" counts 1 skipped test but names none'],
  ['<testsuite name="pytest" tests="3"><testcase name="with subtests"/></testsuite>', 'ok'],
  ['<testsuite>\n<testcase name="a"/>\n<testc', 'partial: line 3: the XML ends before it is complete'],
  [suite('<testcase/>'), 'a testcase has no name'],
  [suite('<testcase name="a"/>\0\0\0'), 'unreadable: line 1, column 54: the XML is garbled (disallowed character)'],
  [suite('<testcase name="a">'), 'the XML is garbled'],
])('report %# is judged', async (text, verdict) => {
  expect(await verdictOf('junit.xml', text)).toContain(verdict);
});
