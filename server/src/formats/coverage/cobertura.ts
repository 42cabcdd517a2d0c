import { remembered, sum } from '../../base/collections';
import { ANONYMOUS_BRANCHES, type CoverageFacts, type FileCoverage } from '../../model/facts';
import type { Format, ReportSource } from '../format';
import { stringOf } from '../input/shape';
import { detached } from '../input/utf8';
import { type Attributes, countAttribute, readXml, rootElement, type XmlVisitor } from '../input/xml';
import { CoverageBuilder, coverageFacts } from './coverage-builder';
import { type Count, differingTotals, lostMisses, tally, unstated } from './redundancy';

/** Cobertura XML, as coverage.py, Istanbul, cargo-llvm-cov, gcovr, PHPUnit and the tools of .NET write it. */
export const cobertura: Format<CoverageFacts> = {
  id: 'cobertura',
  kind: 'coverage',
  foundAs: /^(?:coverage|[Cc]obertura).*\.xml$|\.cobertura\.xml$/,
  names: /^(?:coverage\.)?cobertura(?:-coverage)?\.xml$/,
  folders: ['TestResults'],
  recognises: (head) => rootElement(head)?.name === 'coverage' && /\sline-rate=|<(?:packages|sources)[\s/>]/.test(head),
  read: (source) => new CoberturaReader().read(source),
};

/**
 * A file's line records, repeats included. gcovr counts a line once for each instance of a template, Coverlet and
 * ReportGenerator once for each class on it, and dotnet-coverage once for each method.
 */
type Records = Record<'ofClasses' | 'ofMethods', Count>;

class CoberturaReader implements XmlVisitor {
  private readonly builder = new CoverageBuilder();
  private readonly roots: string[] = [];
  private readonly records = new Map<string, Records>();
  private file: { readonly path: string; readonly records: Records } | null = null;
  private inMethods = false;
  /** A method repeats its class's lines and may add its declaration, so these are used only if the class lists none. */
  private methodLines: Attributes[] = [];
  /** Istanbul counts a method's calls, and lists the line on which it starts. */
  private methodCalls = Number.NaN;
  private stated = unstated;

  open(name: string, attributes: Attributes): boolean {
    if (name === 'line') {
      if (this.file === null) return false;
      if (this.inMethods) {
        this.methodLines.push(attributes);
        tally(this.file.records.ofMethods, Number(attributes.hits));
        if (this.methodCalls >= 0) this.builder.addCalls(Number(attributes.number), this.methodCalls);
      } else this.addLine(attributes, this.file.records);
    } else if (name === 'methods') this.inMethods = true;
    else if (name === 'method') this.methodCalls = Number(attributes.hits);
    else if (name === 'class') {
      const path = detached(stringOf(attributes.filename, 'the `filename` of a class'));
      const none = (): Records => ({ ofClasses: { covered: 0, total: 0 }, ofMethods: { covered: 0, total: 0 } });
      this.file = { path, records: remembered(this.records, path, none) };
    } else if (name === 'coverage') {
      this.stated = { covered: Number(attributes['lines-covered']), total: Number(attributes['lines-valid']) };
    }
    return name === 'source';
  }

  close(name: string, text: string): void {
    if (name === 'line') return;
    if (name === 'methods') this.inMethods = false;
    else if (name === 'source' && text.trim() !== '') this.roots.push(detached(text.trim()));
    else if (name === 'class' && this.file !== null) {
      if (this.builder.lineRecords === 0) for (const line of this.methodLines) this.addLine(line, this.file.records);
      this.builder.endFile(this.file.path);
      this.file = null;
      this.methodLines = [];
    }
  }

  async read(source: ReportSource): Promise<CoverageFacts> {
    const cut = await readXml(source, this);
    const { stated, roots } = this;
    const byLine = this.builder.files();
    const countings = [byLine, this.recounted(byLine, 'ofClasses'), this.recounted(byLine, 'ofMethods')];
    const files = countings.find((counting) => differingTotals(stated, counting) === undefined) ?? byLine;
    const listed = Math.max(...countings.map((all) => sum(all, ({ totals }) => totals.total - totals.covered)));
    // With several roots coverage.py lists one of two files that share a name. Their path is then refused as ambiguous.
    // PHPUnit counts the code outside functions in its header, and lists none of it.
    const listsLess = roots.length > 1 || files.every(({ path }) => /\.(?:php|phtml|inc)$/.test(path));
    const lost = listsLess ? null : lostMisses('the report', stated.total - stated.covered, listed);
    const caveat = differingTotals(stated, files);
    return coverageFacts({ files, fidelity: 'xml', roots, partial: cut ?? lost, caveat });
  }

  private recounted(files: readonly FileCoverage[], way: keyof Records): FileCoverage[] {
    return files.map((file) => {
      const records = this.records.get(file.path)?.[way];
      // The producer cannot have counted in a way that leaves out some of the file's lines.
      return records && records.total >= file.totals.total ? { ...file, totals: { ...records, unit: 'lines' } } : file;
    });
  }

  private addLine(attributes: Attributes, records: Records): void {
    const line = countAttribute(attributes.number, 'number');
    const hits = countAttribute(attributes.hits, 'hits');
    this.builder.addLine(line, hits);
    tally(records.ofClasses, hits);
    const conditions = attributes['condition-coverage'];
    const arms = conditions === undefined ? null : /\((\d+)\/(\d+)\)/.exec(conditions);
    if (arms) this.builder.addBranches(line, ANONYMOUS_BRANCHES, Number(arms[1]), Number(arms[2]));
  }
}
