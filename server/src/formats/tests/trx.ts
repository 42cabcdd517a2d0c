import type { ReportedTest, TestFacts } from '../../model/facts';
import { type Format, ReportError, type ReportSource } from '../format';
import { stringOf, wordOf } from '../input/shape';
import { detached } from '../input/utf8';
import { type Attributes, readXml, rootElement, type XmlVisitor } from '../input/xml';
import { dotnetTest, failedOutsideTests, lostTests } from './dotnet-test';
import { TestList } from './markers';
import { testFacts } from './test-facts';

/** Visual Studio's test results, which `dotnet test` writes for xUnit.net, NUnit and MSTest alike. */
export const trx: Format<TestFacts> = {
  id: 'trx',
  kind: 'tests',
  foundAs: /\.trx$/,
  names: /\.trx$/,
  folders: ['TestResults'],
  recognises: (head) => rootElement(head)?.name === 'TestRun',
  read: (source) => new TrxReader().read(source),
};

const outcomes = new Map<unknown, ReportedTest['outcome']>([
  ...['Passed', 'Completed', 'Warning', 'PassedButRunAborted'].map((word) => [word, 'passed'] as const),
  ...['NotExecuted', 'Inconclusive', 'Pending'].map((word) => [word, 'skipped'] as const),
  ...['Failed', 'Error', 'Timeout', 'Aborted', 'NotRunnable', 'Disconnected', 'InProgress'].map(
    (word) => [word, 'failed'] as const,
  ),
]);
const resultElement = /^(?:\w+TestResult|TestResult(?:Aggregation)?)$/;

interface TrxResult {
  readonly id: string;
  readonly shown: string;
  readonly outcome: ReportedTest['outcome'];
  /** The length of `results` when this result opened. Any that are added before it closes are its data rows. */
  readonly firstRow: number;
  message: string;
  output: string;
}

class TrxReader implements XmlVisitor {
  readonly holdsOutput = true;
  private readonly tests = new TestList();
  private readonly results: TrxResult[] = [];
  private readonly openResults: TrxResult[] = [];
  /** The definitions may come after the results, so the two are joined at the end. */
  private readonly methods = new Map<string, { className: string; method: string }>();
  private definition = '';
  private listed = 0;
  private counters: Attributes = {};
  private hasRunFailed = false;
  private inError = false;
  private error = '';

  open(name: string, attributes: Attributes): boolean {
    if (resultElement.test(name)) {
      this.listed++;
      this.openResults.push({
        id: detached(attributes.testId ?? ''),
        shown: detached(stringOf(attributes.testName, 'the `testName` of a result')),
        // The writer leaves out an attribute that has its default value.
        outcome: wordOf(attributes.outcome ?? 'Error', 'the `outcome` of a result', outcomes),
        firstRow: this.results.length,
        message: '',
        output: '',
      });
    } else if (name === 'UnitTest') this.definition = detached(attributes.id ?? '');
    else if (name === 'TestMethod') {
      const { className = '', name: method = '' } = attributes;
      this.methods.set(this.definition, { className: detached(className), method: detached(method) });
    } else if (name === 'ResultSummary') this.hasRunFailed = outcomes.get(attributes.outcome) === 'failed';
    else if (name === 'Counters') this.counters = attributes;
    else if (name === 'RunInfo') this.inError = attributes.outcome === 'Error';
    return /^(?:Message|StdOut|StdErr|Text)$/.test(name);
  }

  close(name: string, text: string): void {
    const result = this.openResults.at(-1);
    if (result === undefined) {
      if (name === 'Text' && this.inError) this.error ||= detached(text);
      else if (text !== '') this.tests.addOutput(text, { language: 'csharp' });
    } else if (resultElement.test(name)) {
      this.openResults.pop();
      const rows = this.results.slice(result.firstRow);
      const isSummary = rows.some(({ outcome }) => result.outcome !== 'failed' || outcome === 'failed');
      if (!isSummary) this.results.push(result);
    } else if (name === 'Message') result.message ||= detached(text);
    else if (text !== '') result.output += `${detached(text)}\n`;
  }

  async read(source: ReportSource): Promise<TestFacts> {
    const cut = await readXml(source, this);
    if (cut !== null && this.results.length === 0) throw new ReportError(cut);
    for (const { id, shown, outcome, message, output } of this.results) {
      const { className = '', method = '' } = this.methods.get(id) ?? {};
      // xUnit.net 2 gives a skip's reason as the test's output.
      const reason = message || output;
      this.tests.add(dotnetTest({ outcome, shown, className, method, reason }), `${message}\n${output}`);
    }
    const saysFailed = this.hasRunFailed || Number(this.counters.failed) > 0;
    const isUnexplained = saysFailed && this.results.every(({ outcome }) => outcome !== 'failed');
    return testFacts({
      tests: this.tests.all(),
      partial: cut ?? lostTests('the summary', this.counters.total, this.listed),
      failures: isUnexplained ? [failedOutsideTests('The run', this.error)] : [],
    });
  }
}
