import { ANONYMOUS_BRANCHES, type CoverageFacts } from '../../model/facts';
import type { Format, ReportSource } from '../format';
import { stringOf } from '../input/shape';
import { detached } from '../input/utf8';
import { type Attributes, countAttribute, readXml, rootElement, type XmlVisitor } from '../input/xml';
import { CoverageBuilder, coverageFacts } from './coverage-builder';
import { lostMisses } from './redundancy';

/** Cobertura XML, as coverage.py, Istanbul, cargo-llvm-cov, Coverlet and gcovr write it. */
export const cobertura: Format<CoverageFacts> = {
  id: 'cobertura',
  kind: 'coverage',
  foundAs: /^(?:coverage|cobertura).*\.xml$/,
  names: /^(?:coverage\.)?cobertura(?:-coverage)?\.xml$/,
  folders: ['TestResults'],
  recognises: (head) => rootElement(head)?.name === 'coverage' && /\sline-rate=|<(?:packages|sources)[\s/>]/.test(head),
  read: (source) => new CoberturaReader().read(source),
};

class CoberturaReader implements XmlVisitor {
  private readonly builder = new CoverageBuilder();
  private readonly roots: string[] = [];
  private path: string | null = null;
  /** A method repeats its class's lines and adds its declaration, so only the class's own list is read. */
  private inMethods = false;
  private statedMisses = Number.NaN;
  private listedMisses = 0;

  open(name: string, attributes: Attributes): boolean {
    if (name === 'line') {
      if (this.path !== null && !this.inMethods) this.addLine(attributes);
    } else if (name === 'methods') this.inMethods = true;
    else if (name === 'class') this.path = detached(stringOf(attributes.filename, 'the `filename` of a class'));
    else if (name === 'coverage') {
      this.statedMisses = Number(attributes['lines-valid']) - Number(attributes['lines-covered']);
    }
    return name === 'source';
  }

  close(name: string, text: string): void {
    if (name === 'line') return;
    if (name === 'methods') this.inMethods = false;
    else if (name === 'source' && text.trim() !== '') this.roots.push(detached(text.trim()));
    else if (name === 'class' && this.path !== null) {
      this.builder.endFile(this.path);
      this.path = null;
    }
  }

  async read(source: ReportSource): Promise<CoverageFacts> {
    const cut = await readXml(source, this);
    // With several roots coverage.py lists one of two files that share a name. Their path is then refused as ambiguous.
    const lost = this.roots.length > 1 ? null : lostMisses('the report', this.statedMisses, this.listedMisses);
    return coverageFacts({ files: this.builder.files(), fidelity: 'xml', roots: this.roots, partial: cut ?? lost });
  }

  private addLine(attributes: Attributes): void {
    const line = countAttribute(attributes.number, 'number');
    const hits = countAttribute(attributes.hits, 'hits');
    this.builder.addLine(line, hits);
    if (hits === 0) this.listedMisses++;
    const conditions = attributes['condition-coverage'];
    const arms = conditions === undefined ? null : /\((\d+)\/(\d+)\)/.exec(conditions);
    if (arms) this.builder.addBranches(line, ANONYMOUS_BRANCHES, Number(arms[1]), Number(arms[2]));
  }
}
