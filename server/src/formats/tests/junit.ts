import { count, excerpt } from '../../base/words';
import type { ReportedTest, TestFacts } from '../../model/facts';
import { type Format, ReportError, type ReportSource } from '../format';
import { optionalLine } from '../input/shape';
import { plainOutput } from '../input/terminal';
import { detached } from '../input/utf8';
import { type Attributes, readXml, rootElement, type XmlVisitor } from '../input/xml';
import { explainSkip, languageOfElement, outcomeIn, unrunStep, withoutPytestReruns } from './junit-dialects';
import { TestList } from './markers';
import { reportedTest, testFacts } from './test-facts';

/** JUnit XML, as each runner writes it. */
export const junit: Format<TestFacts> = {
  id: 'junit',
  kind: 'tests',
  foundAs: /^junit.*\.xml$/,
  names: /^(?:junit|TEST-.*)\.xml$/,
  perClassNames: /^TEST-/,
  recognises: (head) => /^test(?:suites?|case)$/.test(rootElement(head)?.name ?? ''),
  read: (source) => new JunitReader().read(source),
};

interface Tally {
  cases: number;
  skipped: number;
  failed: number;
  /** Failed attempts at tests that were run again, which Surefire's header may count as tests and as failures. */
  attempts: number;
}

interface OpenSuite {
  readonly attributes: Attributes;
  /** The names of the enclosing suites, then its own. */
  readonly names: readonly string[];
  readonly before: Tally;
  language: string | null;
}

interface OpenCase {
  readonly attributes: Attributes;
  skipped: Attributes | null;
  skippedBody: string;
  annotation: string;
  /** Its `failure` and `error` elements. */
  readonly problems: Attributes[];
  /** The last line of the traceback of a file that pytest could not import. */
  cause?: string;
  output: string;
}

const collectionFailure = 'collection failure';

class JunitReader implements XmlVisitor {
  readonly holdsOutput = true;
  private readonly tests = new TestList();
  private readonly suites: OpenSuite[] = [];
  private readonly seen: Tally = { cases: 0, skipped: 0, failed: 0, attempts: 0 };
  private testCase: OpenCase | null = null;
  private group = '';
  private shortfall: string | null = null;
  private unlistedFailure: string | null = null;

  open(name: string, attributes: Attributes): boolean {
    const { testCase } = this;
    if (name === 'testcase') {
      if (testCase) throw new ReportError('a testcase starts inside another');
      this.testCase = { attributes, skipped: null, skippedBody: '', annotation: '', problems: [], output: '' };
    } else if (name === 'testsuite' || name === 'testsuites') this.openSuite(name, attributes);
    else if (name === 'system-out' || name === 'system-err') return true;
    else if (name === 'property') {
      const suite = this.suites.at(-1);
      if (suite && !testCase) suite.language = languageOfElement(name, attributes) ?? suite.language;
      if (testCase && /^(?:skip|fixme)$/.test(attributes.name ?? '')) testCase.annotation ||= attributes.value ?? '';
    } else if (name === 'failure' || name === 'error') {
      if (testCase) testCase.problems.push(attributes);
      if (testCase) return attributes.message === collectionFailure;
      this.unlistedFailure ??= `A suite failed outside its tests: ${excerpt(attributes.message ?? name, 120)}.`;
    } else if (/^(?:flaky|rerun)(?:Failure|Error)$/.test(name)) this.seen.attempts++;
    else if (name === 'skipped' && testCase) {
      // A real skip outranks an expected failure in the same case.
      if (!testCase.skipped || isExpectedFailure(testCase.skipped)) testCase.skipped = attributes;
      return testCase.skipped === attributes;
    }
    return false;
  }

  close(name: string, text: string): void {
    const { testCase } = this;
    if (name === 'testsuite' || name === 'testsuites') this.closeSuite();
    else if (!testCase) {
      if (text !== '') this.tests.addOutput(text, { language: this.suites.at(-1)?.language });
    } else if (name === 'testcase') this.closeCase(testCase);
    else if (name === 'skipped') testCase.skippedBody ||= text;
    else if (name === 'error') testCase.cause = [...text.matchAll(/^E +(\S.*)/gm)].at(-1)?.[1];
    else if (text !== '') testCase.output += `\n${text}`;
  }

  async read(source: ReportSource): Promise<TestFacts> {
    const cut = await readXml(source, this);
    const tests = withoutPytestReruns(this.tests.all());
    if (cut !== null && tests.length === 0) throw new ReportError(cut);
    const failures = this.unlistedFailure === null ? [] : [this.unlistedFailure];
    return testFacts({ tests, partial: cut ?? this.shortfall, failures });
  }

  private openSuite(element: string, attributes: Attributes): void {
    const outer = this.suites.at(-1);
    const outerNames = outer?.names ?? [];
    this.suites.push({
      attributes,
      names: element === 'testsuite' ? outerNames.concat(detached(attributes.name ?? '')) : outerNames,
      before: { ...this.seen },
      language: languageOfElement(element, attributes) ?? outer?.language ?? null,
    });
  }

  /** A header that counts more than the suite lists shows that something was lost. */
  private closeSuite(): void {
    const suite = this.suites.pop();
    if (!suite) return;
    const { attributes, before } = suite;
    const stated = (name: string): number => Number(attributes[name]) || 0;
    const title = (): string => (attributes.name ? `the suite "${excerpt(attributes.name)}"` : 'the header');
    const listed = this.seen.cases - before.cases;
    const attempts = this.seen.attempts - before.attempts;
    // pytest counts subtests, which have no element of their own.
    if (stated('tests') > listed + attempts && (suite.language !== 'python' || listed === 0)) {
      this.shortfall ??= `${title()} counts ${count(stated('tests'), 'test')} but lists ${listed}`;
    } else if (stated('skipped') > 0 && this.seen.skipped === before.skipped) {
      this.shortfall ??= `${title()} counts ${count(stated('skipped'), 'skipped test')} but names none`;
    }
    const failed = stated('failures') + stated('errors');
    if (failed > attempts && this.seen.failed === before.failed) {
      this.unlistedFailure ??= `Tests failed: ${title()} counts ${count(failed, 'failure')} but names none.`;
    }
  }

  private closeCase(testCase: OpenCase): void {
    this.testCase = null;
    this.seen.cases++;
    const { attributes, output } = testCase;
    const { name, classname = '', status } = attributes;
    const stated = outcomeIn(attributes);
    if (name === undefined) throw new ReportError('a testcase has no name');
    if (classname !== this.group) this.group = detached(classname);
    const suite = this.suites.at(-1);
    const language = suite?.language ?? null;
    const path = attributes.file ?? suite?.attributes.file;
    const test = reportedTest({
      outcome: 'passed',
      name: detached(name),
      group: this.group || null,
      suites: suite?.names,
      path: path ? detached(path) : null,
      // pytest counts lines from 0.
      line: attributes.line ? optionalLine(Number(attributes.line) + (language === 'python' ? 1 : 0)) : null,
      language,
    });
    if (stated === 'failed' && testCase.problems.length === 0) testCase.problems.push({});
    const isUnusual = testCase.skipped || testCase.problems.length > 0 || status !== undefined || stated !== null;
    if (isUnusual) this.addUnusual(test, testCase);
    else this.tests.add(test, output);
  }

  private addUnusual(test: ReportedTest, testCase: OpenCase): void {
    const { attributes, skipped, skippedBody, annotation, problems, output } = testCase;
    const { status = '' } = attributes;
    const step = unrunStep(status, problems, output);
    const isSkip =
      step !== null || outcomeIn(attributes) === 'skipped' || (skipped !== null && !isExpectedFailure(skipped));
    if (problems.length > 0) this.seen.failed++;
    if (isSkip || skipped) this.seen.skipped++;
    if (step !== null) {
      this.tests.add({ ...test, outcome: 'skipped', reason: detached(step), language: 'gherkin' }, output);
    } else if (problems.length > 0 && skipped?.type !== 'todo') {
      // Only a todo may fail without failing the run.
      const cause = excerpt(plainOutput(testCase.cause ?? problems[0]?.message ?? ''), 300);
      this.tests.add({ ...test, outcome: 'failed', reason: detached(cause) || null }, output);
    } else if (isSkip) {
      const plain = (text: string): string => text && detached(plainOutput(text));
      const [message, body] = [plain(skipped?.message ?? ''), plain(skippedBody)];
      const { reason, logged } = explainSkip(message, body, plain(annotation));
      this.tests.add({ ...test, outcome: 'skipped', reason, logged }, `${message}\n${body}\n${annotation}${output}`);
    } else this.tests.add(test, output);
  }
}

function isExpectedFailure(skipped: Attributes): boolean {
  return skipped.type === 'pytest.xfail';
}
