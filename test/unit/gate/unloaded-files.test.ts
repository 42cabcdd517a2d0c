import { expect, it } from 'vitest';
import { judged } from '../../support/cli';
import { scratch } from '../../support/scratch';

// Made by hand, after what vitest and pytest write.
it.each([
  [
    '<testsuites name="vitest tests"><testsuite name="a.test.ts"><testcase classname="a.test.ts" name="a.test.ts"><failure message="Cannot find module &apos;./b&apos;" type="Error">at a.test.ts:1</failure></testcase></testsuite></testsuites>',
    "a.test.ts could not be loaded: Cannot find module './b'.",
  ],
  [
    '<testsuites><testsuite name="pytest"><testcase classname="" name="test_a"><error message="collection failure">ImportError while importing\ntest_a.py:1: in &lt;module&gt;\nE   ModuleNotFoundError: No module named \'b\'</error></testcase></testsuite></testsuites>',
    "test_a could not be loaded: ModuleNotFoundError: No module named 'b'.",
  ],
])('a file that fails to import is reported with the cause', async (report, message) => {
  const { findings } = await judged(scratch({ 'junit.xml': report }));
  expect(findings.map((finding) => finding.message)).toEqual([`junit.xml: ${message}`]);
});
