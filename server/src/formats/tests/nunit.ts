import { excerpt } from '../../base/words';
import type { ReportedTest, TestFacts } from '../../model/facts';
import { type Format, ReportError, type ReportSource } from '../format';
import { stringOf, wordOf } from '../input/shape';
import { type Attributes, readXml, rootElement, type XmlVisitor } from '../input/xml';
import { dotnetTest, failedOutsideTests, lostTests } from './dotnet-test';
import { TestList } from './markers';
import { testFacts } from './test-facts';

/** The XML of NUnit 3 and later, which Unity's test runner writes too. */
export const nunit: Format<TestFacts> = {
  id: 'nunit',
  kind: 'tests',
  foundAs: /^TestResult\.xml$/,
  recognises(head) {
    const root = rootElement(head);
    return root?.name === 'test-run' || (root?.name === 'test-suite' && /\sfullname=/.test(root.tag));
  },
  read: (source) => new NunitReader().read(source),
};

const outcomes = new Map<unknown, ReportedTest['outcome']>([
  ['Passed', 'passed'],
  ['Warning', 'passed'],
  ['Failed', 'failed'],
  ['Skipped', 'skipped'],
  ['Inconclusive', 'skipped'],
]);

/** The run, a suite or a test case. */
interface OpenNode {
  readonly attributes: Attributes;
  readonly failuresBefore: number;
  message: string;
  output: string;
}

class NunitReader implements XmlVisitor {
  readonly holdsOutput = true;
  private readonly tests = new TestList();
  private readonly nodes: OpenNode[] = [];
  private readonly failures: string[] = [];
  private listed = 0;
  private failuresSeen = 0;
  private lost: string | null = null;

  open(name: string, attributes: Attributes): boolean {
    if (isNode(name)) this.nodes.push({ attributes, failuresBefore: this.failuresSeen, message: '', output: '' });
    return name === 'message' || name === 'output';
  }

  close(name: string, text: string): void {
    const node = this.nodes.at(-1);
    if (node === undefined) return;
    if (name === 'message') node.message ||= text;
    else if (name === 'output') node.output += text;
    else if (isNode(name)) {
      this.nodes.pop();
      if (name === 'test-case') this.closeCase(node);
      else this.closeSuite(node);
    }
  }

  async read(source: ReportSource): Promise<TestFacts> {
    const cut = await readXml(source, this);
    if (cut !== null && this.listed === 0) throw new ReportError(cut);
    return testFacts({ tests: this.tests.all(), partial: cut ?? this.lost, failures: this.failures });
  }

  private closeCase({ attributes, message, output }: OpenNode): void {
    const shown = stringOf(attributes.name, 'the `name` of a test case');
    const { fullname = '', methodname: method = '', result, label } = attributes;
    // A test that cannot be run fails the run, though early versions call it skipped.
    const outcome = label === 'Invalid' ? 'failed' : wordOf(result, 'the `result` of a test case', outcomes);
    // `classname` is the base class of an inherited test, and leaves out a fixture's arguments.
    const fixture = fullname.endsWith(`.${shown}`) ? fullname.slice(0, -shown.length - 1) : attributes.classname;
    const reason = message.replace(/^OneTimeSetUp: /, '');
    this.listed++;
    if (outcome === 'failed') this.failuresSeen++;
    this.tests.add(dotnetTest({ outcome, shown, className: fixture ?? '', method, reason }), `${message}\n${output}`);
  }

  private closeSuite({ attributes, failuresBefore, message, output }: OpenNode): void {
    this.tests.addOutput(output, { language: 'csharp' });
    const { result = '', label, site, name } = attributes;
    // A suite whose one-time tear-down throws has tests that all passed.
    const hasFailed = result.startsWith('Failed') || label === 'Invalid' || (site === 'TearDown' && label === 'Error');
    if (hasFailed && this.failuresSeen === failuresBefore) {
      this.failuresSeen++;
      this.failures.push(failedOutsideTests(name ? `The suite "${excerpt(name)}"` : 'The run', message));
    }
    if (this.nodes.length === 0) this.lost = lostTests('the header', attributes.total, this.listed);
  }
}

function isNode(element: string): boolean {
  return element === 'test-case' || element === 'test-suite' || element === 'test-run';
}
