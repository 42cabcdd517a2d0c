import { baseName, normalisePath } from '../../base/paths';
import { excerpt } from '../../base/words';
import type { ReportedTest, TestFacts } from '../../model/facts';
import { type Format, ReportError, type ReportSource } from '../format';
import { stringOf, wordOf } from '../input/shape';
import { type Attributes, readXml, rootElement, type XmlVisitor } from '../input/xml';
import { dotnetTest, failedOutsideTests, lostTests } from './dotnet-test';
import { TestList } from './markers';
import { testFacts } from './test-facts';

/** The XML of xUnit.net 1 to 3. What many other runners call xunit is JUnit XML. */
export const xunit: Format<TestFacts> = {
  id: 'xunit',
  kind: 'tests',
  foundAs: /^TestResults\.xml$|\.xunit(?:\.xml)?$/,
  recognises(head) {
    const root = rootElement(head);
    // Maven's descriptors and Windows' manifests have an `assembly` too.
    const hasRun = /<assembly\s(?:[^<>]*\s)?(?:total|run-date|test-framework)=/.test(head);
    return (
      (root?.name === 'assembly' && hasRun) ||
      (root?.name === 'assemblies' && (hasRun || /\stimestamp=/.test(root.tag)))
    );
  },
  read: (source) => new XunitReader().read(source),
};

const outcomes = new Map<unknown, ReportedTest['outcome']>([
  ['Pass', 'passed'],
  ['Fail', 'failed'],
  ['Skip', 'skipped'],
  ['NotRun', 'skipped'],
]);

class XunitReader implements XmlVisitor {
  readonly holdsOutput = true;
  private readonly tests = new TestList();
  private readonly failures: string[] = [];
  private assembly = { attributes: {} as Attributes, listed: 0, failed: 0 };
  private test: Attributes = {};
  /** Of the open test, or of the open error outside any test. */
  private message = '';
  private output = '';
  private lost: string | null = null;

  open(name: string, attributes: Attributes): boolean {
    if (name === 'assembly') this.assembly = { attributes, listed: 0, failed: 0 };
    else if (name === 'test' || name === 'error') [this.test, this.message, this.output] = [attributes, '', ''];
    return name === 'reason' || name === 'message' || name === 'output';
  }

  close(name: string, text: string): void {
    if (name === 'reason' || name === 'message') this.message ||= text;
    else if (name === 'output') this.output += text;
    else if (name === 'test') this.closeTest();
    else if (name === 'error') this.addFailure(this.message);
    else if (name === 'assembly') {
      const { attributes, listed, failed } = this.assembly;
      this.lost ??= lostTests(`the assembly ${this.assemblyName()}`, attributes.total, listed);
      if (failed === 0 && (Number(attributes.failed) > 0 || Number(attributes.errors) > 0)) this.addFailure('');
    }
  }

  async read(source: ReportSource): Promise<TestFacts> {
    const cut = await readXml(source, this);
    const tests = this.tests.all();
    if (cut !== null && tests.length === 0) throw new ReportError(cut);
    return testFacts({ tests, partial: cut ?? this.lost, failures: this.failures });
  }

  private closeTest(): void {
    const { name, type: className = '', method = '', result } = this.test;
    const outcome = wordOf(result, 'the `result` of a test', outcomes);
    const shown = stringOf(name, 'the `name` of a test');
    this.assembly.listed++;
    if (outcome === 'failed') this.assembly.failed++;
    const test = dotnetTest({ outcome, shown, className, method, reason: this.message });
    this.tests.add(test, `${this.message}\n${this.output}`);
  }

  private addFailure(message: string): void {
    this.assembly.failed++;
    this.failures.push(failedOutsideTests(`The assembly ${this.assemblyName()}`, message));
  }

  private assemblyName(): string {
    return `"${excerpt(baseName(normalisePath(this.assembly.attributes.name ?? '')))}"`;
  }
}
