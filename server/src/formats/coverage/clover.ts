import { ANONYMOUS_BRANCHES, type CoverageFacts } from '../../model/facts';
import type { Format, ReportSource } from '../format';
import { stringOf } from '../input/shape';
import { detached } from '../input/utf8';
import { type Attributes, countAttribute, readXml, rootElement, type XmlVisitor } from '../input/xml';
import { CoverageBuilder, coverageFacts } from './coverage-builder';
import { lostMisses } from './redundancy';

/** Clover XML, as Istanbul, PHPUnit and OpenClover write it. It shares its root element with Cobertura. */
export const clover: Format<CoverageFacts> = {
  id: 'clover',
  kind: 'coverage',
  foundAs: /^clover\.xml$/,
  names: /^clover\.xml$/,
  recognises(head) {
    const root = rootElement(head);
    return root?.name === 'coverage' && (/\sclover=/.test(root.tag) || /<project[\s/>]/.test(head));
  },
  read: (source) => new CloverReader().read(source),
};

class CloverReader implements XmlVisitor {
  private readonly builder = new CoverageBuilder();
  private path: string | null = null;
  private inClass = false;
  private statedMisses = Number.NaN;
  private lost: string | null = null;

  open(name: string, attributes: Attributes): boolean {
    if (name === 'file') {
      this.path = detached(stringOf(attributes.path ?? attributes.name, 'the `path` of a file'));
      this.statedMisses = Number.NaN;
    } else if (name === 'class') this.inClass = true;
    else if (name === 'line' && this.path !== null && attributes.type !== 'method') this.addLine(attributes);
    else if (name === 'metrics' && !this.inClass) {
      this.statedMisses = Number(attributes.statements) - Number(attributes.coveredstatements);
    }
    return false;
  }

  close(name: string): void {
    if (name === 'class') this.inClass = false;
    if (name !== 'file' || this.path === null) return;
    this.lost ??= lostMisses(this.path, this.statedMisses, this.builder.missedRecords);
    this.builder.endFile(this.path);
    this.path = null;
  }

  async read(source: ReportSource): Promise<CoverageFacts> {
    const cut = await readXml(source, this);
    return coverageFacts({ files: this.builder.files(), fidelity: 'xml', partial: cut ?? this.lost });
  }

  private addLine(attributes: Attributes): void {
    const line = countAttribute(attributes.num, 'num');
    const whenTrue = countAttribute(attributes.truecount ?? '0', 'truecount');
    const whenFalse = countAttribute(attributes.falsecount ?? '0', 'falsecount');
    if (attributes.type === 'cond' && attributes.count === undefined) {
      // OpenClover counts how often the condition was true and false.
      this.builder.addLine(line, whenTrue + whenFalse);
      this.builder.addBranches(line, ANONYMOUS_BRANCHES, Math.sign(whenTrue) + Math.sign(whenFalse), 2);
    } else {
      // Istanbul uses the same two attributes for the arms taken and not taken.
      this.builder.addLine(line, countAttribute(attributes.count, 'count'));
      this.builder.addBranches(line, ANONYMOUS_BRANCHES, whenTrue, whenTrue + whenFalse);
    }
  }
}
