import type { CoverageFacts } from '../../model/facts';
import { type Format, ReportError, type ReportSource } from '../format';
import { stringOf } from '../input/shape';
import { detached } from '../input/utf8';
import { type Attributes, countAttribute, readXml, rootElement, type XmlVisitor } from '../input/xml';
import { armKey, CoverageBuilder, coverageFacts } from './coverage-builder';
import { type Count, differingTotals, unstated } from './redundancy';

/** OpenCover's XML, which Coverlet and AltCover write too. It counts sequence points, and each marks its first line. */
export const opencover: Format<CoverageFacts> = {
  id: 'opencover',
  kind: 'coverage',
  foundAs: /opencover.*\.xml$/i,
  names: /\.opencover\.xml$/,
  recognises: (head) => rootElement(head)?.name === 'CoverageSession',
  read: (source) => new OpenCoverReader().read(source),
};

/** The line that compilers give to code which has no source. */
const hiddenLine = 0xfeefee;

interface Points {
  readonly path: string;
  readonly statements: [line: number, hits: number][];
  readonly arms: [line: number, key: number, hits: number][];
}

class OpenCoverReader implements XmlVisitor {
  private readonly builder = new CoverageBuilder();
  /** By their ids. A module lists its files first, and then its methods in any order. */
  private readonly files = new Map<string | undefined, Points>();
  private methodFile: string | undefined;
  /** Coverlet writes one point a line, always from column 1 to column 2. */
  private hasColumns = false;
  private stated: Count | undefined;

  open(name: string, attributes: Attributes): boolean {
    if (name === 'SequencePoint' || name === 'BranchPoint') this.addPoint(name === 'BranchPoint', attributes);
    else if (name === 'Method') this.methodFile = undefined;
    else if (name === 'FileRef') this.methodFile = attributes.uid;
    else if (name === 'File') {
      const path = detached(stringOf(attributes.fullPath, 'the `fullPath` of a file'));
      if (!this.files.has(attributes.uid)) this.files.set(attributes.uid, { path, statements: [], arms: [] });
    } else if (name === 'Modules') this.stated ??= unstated;
    else if (name === 'Summary') {
      this.stated ??= {
        covered: Number(attributes.visitedSequencePoints),
        total: Number(attributes.numSequencePoints),
      };
    }
    return false;
  }

  close(name: string): void {
    if (name !== 'Module') return;
    for (const { path, statements, arms } of this.files.values()) {
      if (statements.length === 0) continue;
      for (const [line, hits] of statements) this.builder.addLine(line, hits);
      for (const [line, key, hits] of arms) this.builder.addBranches(line, key, Math.sign(hits), 1);
      const covered = statements.filter(([, hits]) => hits > 0).length;
      this.builder.endFile(path, { covered, total: statements.length, unit: this.hasColumns ? 'statements' : 'lines' });
    }
    this.files.clear();
  }

  async read(source: ReportSource): Promise<CoverageFacts> {
    const partial = await readXml(source, this);
    const files = this.builder.files();
    const caveat = this.stated && differingTotals(this.stated, files);
    return coverageFacts({ files, fidelity: 'xml', partial, caveat });
  }

  private addPoint(isBranch: boolean, attributes: Attributes): void {
    const line = countAttribute(attributes.sl ?? '0', 'sl');
    if (line === 0 || line === hiddenLine) return;
    const hits = countAttribute(attributes.vc, 'vc');
    const file = this.files.get(attributes.fileid) ?? this.files.get(this.methodFile);
    if (file === undefined) throw new ReportError('a point lies in a file that its module does not list');
    if (isBranch) {
      const parts = [attributes.offset, attributes.path].map((part) => Number(part) || 0);
      file.arms.push([line, armKey(...parts), hits]);
    } else {
      this.hasColumns ||= attributes.sc !== '1' || attributes.ec !== '2';
      file.statements.push([line, hits]);
    }
  }
}
