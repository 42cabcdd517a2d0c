import type { TestFacts } from '../../model/facts';
import { count, excerpt } from '../../model/words';
import { type Format, ReportError } from '../format';
import { optionalLine } from '../input/shape';
import { plainOutput } from '../input/terminal';
import { detached } from '../input/utf8';
import { type Attributes, readXml, rootElement, type XmlVisitor } from '../input/xml';
import { explainSkip, languageOfElement, unrunStep } from './junit-dialects';
import { TestList } from './markers';
import { reportedTest, testFacts } from './test-facts';

/** JUnit XML, as each runner writes it. */
export const junit: Format<TestFacts> = {
  id: 'junit',
  kind: 'tests',
  names: /^(?:junit.*|TEST-.*)\.xml$/,
  recognises: (head) => /^testsuites?$/.test(rootElement(head)?.name ?? ''),
  async read(source) {
    const reader = new JunitReader();
    return reader.finish(await readXml(source, reader));
  },
};

interface Tally {
  cases: number;
  skipped: number;
  failed: number;
}

interface OpenSuite {
  readonly attributes: Attributes;
  /** With those of the suites around it. */
  readonly names: readonly string[];
  readonly before: Tally;
}

interface OpenCase {
  readonly attributes: Attributes;
  skipped: Attributes | null;
  skippedBody: string;
  annotation: string;
  /** Its `failure` and `error` elements. */
  readonly problems: Attributes[];
  output: string;
}

/** GoogleTest and godog say this in an attribute, with or without an element. */
const skippedStatuses = new Set(['skipped', 'disabled', 'notrun']);

class JunitReader implements XmlVisitor {
  private readonly tests = new TestList();
  private readonly suites: OpenSuite[] = [];
  private readonly seen: Tally = { cases: 0, skipped: 0, failed: 0 };
  private testCase: OpenCase | null = null;
  private language: string | null = null;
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
      if (!testCase) this.language = languageOfElement(name, attributes) ?? this.language;
      else if (attributes.name === 'skip' || attributes.name === 'fixme')
        testCase.annotation ||= attributes.value ?? '';
    } else if (name === 'failure' || name === 'error') {
      if (testCase) testCase.problems.push(attributes);
      else this.unlistedFailure ??= `A suite failed outside its tests: ${excerpt(attributes.message ?? name, 120)}.`;
    } else if (name === 'skipped' && testCase) {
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
      if (text !== '') this.tests.addOutput(text, { language: this.language });
    } else if (name === 'testcase') this.closeCase(testCase);
    else if (name === 'skipped') testCase.skippedBody ||= text;
    else if (text !== '') testCase.output += `\n${text}`;
  }

  finish(cut: string | null): TestFacts {
    const tests = this.tests.all();
    if (cut !== null && tests.length === 0) throw new ReportError(cut);
    const failures = this.unlistedFailure === null ? [] : [this.unlistedFailure];
    return testFacts({ tests, partial: cut ?? this.shortfall, failures });
  }

  private openSuite(element: string, attributes: Attributes): void {
    const outer = this.suites.at(-1)?.names ?? [];
    const names = element === 'testsuite' ? [...outer, detached(attributes.name ?? '')] : outer;
    this.language = languageOfElement(element, attributes) ?? this.language;
    this.suites.push({ attributes, names, before: { ...this.seen } });
  }

  /** A header that counts more than the suite lists shows that something was lost. */
  private closeSuite(): void {
    const suite = this.suites.pop();
    if (!suite) return;
    const { attributes, before } = suite;
    const stated = (name: string): number => Number(attributes[name]) || 0;
    const title = attributes.name ? `the suite "${excerpt(attributes.name)}"` : 'the header';
    const listed = this.seen.cases - before.cases;
    // pytest counts subtests, which have no element of their own.
    if (stated('tests') > listed && (this.language !== 'python' || listed === 0)) {
      this.shortfall ??= `${title} counts ${count(stated('tests'), 'test')} but lists ${listed}`;
    } else if (stated('skipped') > 0 && this.seen.skipped === before.skipped) {
      this.shortfall ??= `${title} counts ${count(stated('skipped'), 'skipped test')} but names none`;
    }
    const failed = stated('failures') + stated('errors');
    if (failed > 0 && this.seen.failed === before.failed) {
      this.unlistedFailure ??= `Tests failed: ${title} counts ${count(failed, 'failure')} but names none.`;
    }
  }

  private closeCase(testCase: OpenCase): void {
    this.testCase = null;
    const { attributes, skipped, problems, output } = testCase;
    if (attributes.name === undefined) throw new ReportError('a testcase has no name');
    const status = attributes.status ?? '';
    const step = problems.length > 0 || status !== '' ? unrunStep(status, problems, output) : null;
    const isSkip = step !== null || skippedStatuses.has(status) || (skipped !== null && !isExpectedFailure(skipped));
    this.seen.cases++;
    if (problems.length > 0) this.seen.failed++;
    if (isSkip || skipped) this.seen.skipped++;

    // A todo may fail without failing the run.
    const failed = problems.length > 0 && step === null && skipped?.type !== 'todo';
    const outcome = failed ? 'failed' : isSkip ? 'skipped' : 'passed';
    const message = skipped ? detached(plainOutput(skipped.message ?? '')) : '';
    const body = skipped ? detached(plainOutput(testCase.skippedBody)) : '';
    const annotation = detached(testCase.annotation);
    const why = outcome === 'skipped' ? explainSkip({ message, body, annotation }) : null;

    const suite = this.suites.at(-1);
    if ((attributes.classname ?? '') !== this.group) this.group = detached(attributes.classname ?? '');
    const path = attributes.file ?? suite?.attributes.file;
    // pytest counts lines from 0.
    const line = attributes.line && optionalLine(Number(attributes.line) + (this.language === 'python' ? 1 : 0));
    const test = reportedTest({
      outcome,
      name: detached(attributes.name),
      group: this.group || null,
      suites: suite?.names,
      path: path ? detached(path) : null,
      line: line || null,
      logged: why?.logged,
      reason: step === null ? why?.reason : detached(step),
      language: step === null ? this.language : 'gherkin',
    });
    this.tests.add(test, why ? `${message}\n${body}\n${annotation}${output}` : output);
  }
}

function isExpectedFailure(skipped: Attributes): boolean {
  return skipped.type === 'pytest.xfail';
}
