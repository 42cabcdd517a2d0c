import { ANONYMOUS_BRANCHES, type CoverageFacts, type CoverageTotals } from '../../model/facts';
import type { Format, ReportSource } from '../format';
import { stringOf } from '../input/shape';
import { detached } from '../input/utf8';
import { type Attributes, countAttribute, readXml, rootElement, type XmlVisitor } from '../input/xml';
import { CoverageBuilder, coverageFacts } from './coverage-builder';
import { type Count, differingTotals, lostMisses, tally, unstated } from './redundancy';

/** Clover XML, as Istanbul, PHPUnit, gcovr, ReportGenerator and OpenClover write it. It shares its root element with Cobertura. */
export const clover: Format<CoverageFacts> = {
  id: 'clover',
  kind: 'coverage',
  foundAs: /^[Cc]lover\.xml$/,
  names: /^clover\.xml$/,
  recognises(head) {
    const root = rootElement(head);
    return root?.name === 'coverage' && (/\sclover=/.test(root.tag) || /<project[\s/>]/.test(head));
  },
  read: (source) => new CloverReader().read(source),
};

interface OpenFile {
  readonly path: string;
  stated: Count;
  classes: number;
  /** Counts the statement records. One line may have several. */
  readonly listed: Count;
  readonly methods: { readonly line: number; readonly hits: number; hasStatements: boolean }[];
  /** Condition records without a `count` attribute. */
  readonly conditions: [line: number, whenTrue: number, whenFalse: number][];
}

class CloverReader implements XmlVisitor {
  private readonly builder = new CoverageBuilder();
  /** The names of the open elements, except `line` elements. */
  private readonly within: string[] = [];
  private file: OpenFile | null = null;
  private unit: CoverageTotals['unit'] = 'lines';
  private stated = unstated;
  private lost: string | null = null;

  open(name: string, attributes: Attributes): boolean {
    if (name === 'line') {
      if (this.file !== null) this.addLine(attributes, this.file);
      return false;
    }
    if (name === 'file' && !this.within.includes('testproject')) {
      const path = detached(stringOf(attributes.path ?? attributes.name, 'the `path` of a file'));
      this.file = { path, stated: unstated, classes: 0, listed: { covered: 0, total: 0 }, methods: [], conditions: [] };
    } else if (name === 'class' && this.file !== null) this.file.classes++;
    else if (name === 'metrics') {
      const stated = { covered: Number(attributes.coveredstatements), total: Number(attributes.statements) };
      if (this.within.at(-1) === 'project') this.stated = stated;
      else if (this.within.at(-1) === 'file' && this.file !== null) this.file.stated = stated;
    } else if (name === 'coverage' && /^(?!3\.2\.0$)[1-5]\./.test(attributes.clover ?? '')) {
      // Only Clover itself counts statements. Istanbul reports lines as statements, and always claims version 3.2.0.
      this.unit = 'statements';
    }
    this.within.push(name);
    return false;
  }

  close(name: string): void {
    if (name === 'line') return;
    this.within.pop();
    if (name === 'file' && this.file !== null) this.endFile(this.file);
  }

  async read(source: ReportSource): Promise<CoverageFacts> {
    const cut = await readXml(source, this);
    const files = this.builder.files();
    const caveat = differingTotals(this.stated, files);
    return coverageFacts({ files, fidelity: 'xml', partial: cut ?? this.lost, caveat });
  }

  private endFile({ path, stated, classes, listed, methods, conditions }: OpenFile): void {
    // ReportGenerator writes a condition's record in place of its line's, and OpenClover beside it.
    const standForLines = stated.total > listed.total;
    for (const [line, whenTrue, whenFalse] of conditions) {
      if (standForLines) this.addStatement(listed, line, whenTrue, whenTrue, whenFalse);
      else {
        // OpenClover counts how often the condition was true and false.
        this.builder.addLine(line, whenTrue + whenFalse);
        this.builder.addBranches(line, ANONYMOUS_BRANCHES, Math.sign(whenTrue) + Math.sign(whenFalse), 2);
      }
    }
    const statedMisses = stated.total - stated.covered;
    const listedMisses = listed.total - listed.covered;
    // PHPUnit and ReportGenerator count a statement on a method's first line, but write only the method's record for that line.
    const mayHoldStatements = stated.total > listed.total ? methods : [];
    for (const { line, hits, hasStatements } of mayHoldStatements) if (!hasStatements) this.builder.addLine(line, hits);
    const unlisted = Math.min(mayHoldStatements.length, Math.max(stated.total - listed.total || 0, 0));
    // ReportGenerator adds up the counts of a file's classes, and lists a line that several of them share once.
    const sharesLines = classes > 1 && this.unit === 'statements' && stated.total > listed.total;
    if (!sharesLines) this.lost ??= lostMisses(path, statedMisses, listedMisses + unlisted);
    const isCredible = statedMisses >= listedMisses && [stated.covered, stated.total].every(isCount);
    this.builder.endFile(path, isCredible ? { ...stated, unit: this.unit } : undefined);
    this.file = null;
  }

  private addLine(attributes: Attributes, { listed, methods, conditions }: OpenFile): void {
    const line = countAttribute(attributes.num, 'num');
    if (attributes.type === 'method') {
      methods.push({ line, hits: countAttribute(attributes.count ?? '0', 'count'), hasStatements: false });
      return;
    }
    const method = methods.at(-1);
    if (method !== undefined) method.hasStatements = true;
    const whenTrue = countAttribute(attributes.truecount ?? '0', 'truecount');
    const whenFalse = countAttribute(attributes.falsecount ?? '0', 'falsecount');
    if (attributes.type === 'cond' && attributes.count === undefined) conditions.push([line, whenTrue, whenFalse]);
    else this.addStatement(listed, line, countAttribute(attributes.count, 'count'), whenTrue, whenFalse);
  }

  /** Istanbul and ReportGenerator use `truecount` and `falsecount` for the arms taken and not taken. */
  private addStatement(listed: Count, line: number, hits: number, taken: number, untaken: number): void {
    tally(listed, hits);
    this.builder.addLine(line, hits);
    this.builder.addBranches(line, ANONYMOUS_BRANCHES, taken, taken + untaken);
  }
}

function isCount(value: number): boolean {
  return Number.isInteger(value) && value >= 0;
}
