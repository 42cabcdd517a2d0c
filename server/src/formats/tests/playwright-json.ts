import { joinPath } from '../../base/paths';
import { count, excerpt } from '../../base/words';
import type { LoggedLine, ReportedTest, TestFacts } from '../../model/facts';
import type { Format } from '../format';
import { dropped, type JsonPlan, readJson } from '../input/json';
import { hasKey } from '../input/json-keys';
import {
  arrayOf,
  type JsonObject,
  objectOf,
  optionalLine,
  optionalObject,
  optionalObjects,
  optionalString,
  stringOf,
  wordOf,
} from '../input/shape';
import { plainOutput } from '../input/terminal';
import { TestList } from './markers';
import { reportedTest, testFacts } from './test-facts';

/** Playwright's `json` reporter. A test appears once for each project. */
export const playwrightJson: Format<TestFacts> = {
  id: 'playwright-json',
  kind: 'tests',
  foundAs: /-results\.json$/,
  recognises: (head) =>
    (hasKey(head, 1, 'config') && hasKey(head, 2, 'forbidOnly', 'fullyParallel')) ||
    (hasKey(head, 1, 'suites') && hasKey(head, 3, 'specs')),
  async read(source) {
    const report = objectOf(await readJson(source, suitePlan), 'the report');
    const run = new PlaywrightRun(optionalString(optionalObject(report.config).rootDir) ?? '');
    // The outermost suites are files, whose names are not part of a test's titles.
    for (const file of arrayOf(report.suites, '`suites`')) run.addSuite(objectOf(file, 'a suite'), []);
    const failures = optionalObjects(report.errors).map(
      ({ message }) => `The run failed: ${excerpt(plainOutput(optionalString(message) ?? 'no cause given'), 120)}`,
    );
    const { skipped } = optionalObject(report.stats);
    const isShort = typeof skipped === 'number' && skipped > run.skipped;
    const lost = isShort ? `\`stats\` counts ${count(skipped, 'skipped test')}, but it lists ${run.skipped}` : null;
    return testFacts({ tests: run.tests.all(), failures, partial: run.interrupted ? 'the run was interrupted' : lost });
  },
};

const resultPlan: JsonPlan = { members: { attachments: dropped, steps: dropped, errors: dropped } };
const suitePlan: JsonPlan = {
  members: {
    specs: { each: { members: { tests: { each: { members: { results: { each: resultPlan } } } } } } },
    get suites() {
      return { each: suitePlan };
    },
  },
};

const outcomes = new Map<unknown, ReportedTest['outcome']>([
  ['expected', 'passed'],
  ['flaky', 'passed'],
  ['unexpected', 'failed'],
  ['skipped', 'skipped'],
]);

class PlaywrightRun {
  readonly tests = new TestList();
  skipped = 0;
  interrupted = false;

  constructor(private readonly rootFolder: string) {}

  addSuite(suite: JsonObject, outerTitles: readonly string[]): void {
    for (const value of arrayOf(suite.specs ?? [], '`specs` of a suite')) {
      const spec = objectOf(value, 'a spec');
      const titles = [...outerTitles, stringOf(spec.title, 'the `title` of a spec')];
      const what = `"${excerpt(titles.join(' > '))}"`;
      const path = joinPath(this.rootFolder, stringOf(spec.file ?? suite.file, `\`file\` of ${what}`));
      for (const test of arrayOf(spec.tests, `\`tests\` of ${what}`)) {
        this.addTest(objectOf(test, `a run of ${what}`), what, { titles, path, line: optionalLine(spec.line) });
      }
    }
    for (const value of arrayOf(suite.suites ?? [], '`suites` of a suite')) {
      const inner = objectOf(value, 'a suite');
      const title = optionalString(inner.title);
      this.addSuite(inner, title === null ? outerTitles : [...outerTitles, title]);
    }
  }

  private addTest(
    test: JsonObject,
    what: string,
    place: { titles: string[]; path: string; line: number | null },
  ): void {
    const outcome = wordOf(test.status, `\`status\` of ${what}`, outcomes);
    const results = optionalObjects(test.results);
    this.interrupted ||= results.some(({ status }) => status === 'interrupted');
    if (outcome === 'skipped') this.skipped++;
    const notes = optionalObjects(test.annotations).filter(
      ({ type }) => outcome === 'skipped' && (type === 'skip' || type === 'fixme'),
    );
    const reasons = notes.flatMap(({ description }) => optionalString(description) ?? []);
    const logged = notes.flatMap(({ location, description }): LoggedLine[] => {
      const path = optionalString(optionalObject(location).file);
      const line = optionalLine(optionalObject(location).line);
      return path === null || line === null ? [] : [{ path, line, message: optionalString(description) ?? '' }];
    });
    const printed = results
      .flatMap(({ stdout, stderr }) => [...optionalObjects(stdout), ...optionalObjects(stderr)])
      .flatMap(({ text }) => optionalString(text) ?? []);
    const name = place.titles.join(' > ');
    const record = reportedTest({ ...place, outcome, name, logged, reason: reasons[0], language: 'typescript' });
    this.tests.add(record, [...reasons, ...printed].join('\n'));
  }
}
