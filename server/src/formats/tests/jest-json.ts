import { count, excerpt } from '../../base/words';
import type { ReportedTest, TestFacts } from '../../model/facts';
import type { Format } from '../format';
import { dropped, readJson } from '../input/json';
import { hasKey } from '../input/json-keys';
import { arrayOf, objectOf, optionalLine, optionalObject, optionalString, stringOf, wordOf } from '../input/shape';
import { plainOutput } from '../input/terminal';
import { reportedTest, testFacts } from './test-facts';

/** `jest --json`, and vitest's `json` reporter. Neither gives the reason for a skip, nor what a test printed. */
export const jestJson: Format<TestFacts> = {
  id: 'jest-json',
  kind: 'tests',
  foundAs: /-results\.json$|^test-report\.json$/,
  names: /^(?:jest|vitest)-results\.json$/,
  recognises: (head) =>
    hasKey(head, 1, 'numTotalTests', 'numTotalTestSuites', 'numFailedTestSuites') ||
    hasKey(head, 3, 'assertionResults'),
  async read(source) {
    const plan = { members: { testResults: { each: { shrink: readTestFile } }, coverageMap: dropped } };
    const report = objectOf(await readJson(source, plan), 'the report');
    const files = arrayOf(report.testResults, '`testResults`') as readonly JestFile[];
    const tests = files.flatMap((file) => file.tests);
    const failures = files.flatMap((file) => file.failure ?? []);
    const isExplained = failures.length > 0 || tests.length === 0 || tests.some(({ outcome }) => outcome === 'failed');
    if (report.success === false && !isExplained)
      failures.push('The runner says that the run failed, outside any test.');

    const stated = typeof report.numTotalTests === 'number' ? report.numTotalTests : 0;
    const lost =
      stated > tests.length ? `\`numTotalTests\` counts ${count(stated, 'test')}, but it lists ${tests.length}` : null;
    return testFacts({ tests, failures, partial: report.wasInterrupted === true ? 'the run was interrupted' : lost });
  },
};

interface JestFile {
  readonly tests: readonly ReportedTest[];
  readonly failure: string | null;
}

const outcomes = new Map<unknown, ReportedTest['outcome']>([
  ['passed', 'passed'],
  ['failed', 'failed'],
  ['pending', 'skipped'],
  ['skipped', 'skipped'],
  ['todo', 'skipped'],
  ['disabled', 'skipped'],
]);

function readTestFile(value: unknown): JestFile {
  const file = objectOf(value, 'an entry of `testResults`');
  const path = stringOf(file.name, 'the `name` of a test file');
  const what = `a test in ${excerpt(path, 200)}`;
  const tests = arrayOf(file.assertionResults, `\`assertionResults\` of ${excerpt(path, 200)}`).map((entry) => {
    const test = objectOf(entry, what);
    const titles = [...arrayOf(test.ancestorTitles ?? [], `\`ancestorTitles\` of ${what}`), test.title]
      .map((title) => stringOf(title, `a title of ${what}`))
      // Early vitest starts the list with an empty title.
      .filter((title, index, all) => title !== '' || index > 0 || all.length === 1);
    return reportedTest({
      outcome: wordOf(test.status, `\`status\` of ${what}`, outcomes),
      name: titles.join(' > '),
      titles,
      path,
      line: optionalLine(optionalObject(test.location).line),
      language: 'typescript',
    });
  });
  const failedAlone = file.status === 'failed' && !tests.some(({ outcome }) => outcome === 'failed');
  const cause = excerpt(plainOutput(optionalString(file.message) ?? 'no cause given'), 120);
  return { tests, failure: failedAlone ? `${excerpt(path, 200)} failed outside its tests: ${cause}` : null };
}
