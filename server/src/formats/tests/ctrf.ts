import { count, excerpt } from '../../base/words';
import type { ReportedTest, TestFacts } from '../../model/facts';
import type { Format } from '../format';
import { readJson } from '../input/json';
import { hasKey } from '../input/json-keys';
import { arrayOf, objectOf, optionalLine, optionalObject, optionalString, stringOf, wordOf } from '../input/shape';
import { plainOutput } from '../input/terminal';
import { TestList } from './markers';
import { reportedTest, testFacts } from './test-facts';

/** The Common Test Report Format, for which most runners have a reporter. */
export const ctrf: Format<TestFacts> = {
  id: 'ctrf',
  kind: 'tests',
  foundAs: /^ctrf.*\.json$|\.ctrf\.json$/,
  names: /^ctrf-report\.json$/,
  folders: ['ctrf'],
  recognises: (head) =>
    /"reportFormat"\s*:\s*"CTRF"/.test(head) || (hasKey(head, 1, 'results') && hasKey(head, 2, 'tool')),
  async read(source) {
    const list = new TestList();
    const seen = { tests: 0, failed: 0 };
    const add = (value: unknown): null => {
      const [test, output] = readTest(value, `test ${++seen.tests}`);
      if (test.outcome === 'failed') seen.failed++;
      list.add(test, output);
      return null;
    };
    const plan = { members: { results: { members: { tests: { each: { shrink: add } } } } } };
    const results = objectOf(objectOf(await readJson(source, plan), 'the report').results, '`results`');
    arrayOf(results.tests, '`results.tests`');
    const stated = (name: string): number => Number(optionalObject(results.summary)[name]) || 0;
    const isShort = stated('tests') > seen.tests;
    const hasUnnamedFailure = stated('failed') > 0 && seen.failed === 0;
    return testFacts({
      tests: list.all(),
      partial: isShort ? `\`summary\` counts ${count(stated('tests'), 'test')}, but it lists ${seen.tests}` : null,
      failures: hasUnnamedFailure ? [`\`summary\` counts ${count(stated('failed'), 'failure')} but names none.`] : [],
    });
  },
};

/** `other` is whatever a reporter cannot name, such as an interrupted test. It did not pass. */
const outcomes = new Map<unknown, ReportedTest['outcome']>([
  ['passed', 'passed'],
  ['failed', 'failed'],
  ['skipped', 'skipped'],
  ['pending', 'skipped'],
  ['other', 'skipped'],
]);

function readTest(value: unknown, what: string): [test: ReportedTest, output: string] {
  const entry = objectOf(value, what);
  const outcome = wordOf(entry.status, `\`status\` of ${what}`, outcomes);
  const message = plainOutput(optionalString(entry.message) ?? '');
  const test = reportedTest({
    outcome,
    name: stringOf(entry.name, `\`name\` of ${what}`),
    path: optionalString(entry.filePath),
    line: optionalLine(entry.line),
    reason: outcome === 'passed' ? null : excerpt(message, 300) || null,
  });
  const printed = [message, entry.stdout, entry.stderr].flat().filter((line) => typeof line === 'string');
  return [test, printed.join('\n')];
}
