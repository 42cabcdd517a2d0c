import { joinPath } from '../../base/paths';
import { ANONYMOUS_BRANCHES, type CoverageFacts } from '../../model/facts';
import type { Format, ReportSource } from '../format';
import { stringOf } from '../input/shape';
import { detached } from '../input/utf8';
import { type Attributes, countAttribute, readXml, rootElement, type XmlVisitor } from '../input/xml';
import { CoverageBuilder, coverageFacts } from './coverage-builder';
import { lostMisses } from './redundancy';

/** JaCoCo XML. It says whether a line ran, not how often. */
export const jacoco: Format<CoverageFacts> = {
  id: 'jacoco',
  kind: 'coverage',
  foundAs: /^jacoco.*\.xml$/,
  names: /^jacoco(?:TestReport)?\.xml$/,
  recognises: (head) => rootElement(head)?.name === 'report' && /JACOCO|<(?:sessioninfo|package)\s/.test(head),
  read: (source) => new JacocoReader().read(source),
};

class JacocoReader implements XmlVisitor {
  private readonly builder = new CoverageBuilder();
  private folder = '';
  private path: string | null = null;
  /** The report's own counter is the last one. */
  private statedMisses = Number.NaN;
  private listedMisses = 0;

  open(name: string, attributes: Attributes): boolean {
    if (name === 'package') this.folder = stringOf(attributes.name, 'the `name` of a package');
    else if (name === 'sourcefile') {
      this.path = detached(joinPath(this.folder, stringOf(attributes.name, 'the `name` of a source file')));
    } else if (name === 'counter' && attributes.type === 'LINE') this.statedMisses = Number(attributes.missed);
    else if (name === 'line' && this.path !== null) {
      const line = countAttribute(attributes.nr, 'nr');
      const ran = countAttribute(attributes.ci ?? '0', 'ci') > 0;
      const taken = countAttribute(attributes.cb ?? '0', 'cb');
      this.builder.addLine(line, ran ? 1 : 0);
      this.builder.addBranches(line, ANONYMOUS_BRANCHES, taken, taken + countAttribute(attributes.mb ?? '0', 'mb'));
      if (!ran) this.listedMisses++;
    }
    return false;
  }

  close(name: string): void {
    if (name !== 'sourcefile' || this.path === null) return;
    this.builder.endFile(this.path);
    this.path = null;
  }

  async read(source: ReportSource): Promise<CoverageFacts> {
    const cut = await readXml(source, this);
    const partial = cut ?? lostMisses('the report', this.statedMisses, this.listedMisses);
    return coverageFacts({ files: this.builder.files(), fidelity: 'native', pathStyle: 'package', partial });
  }
}
