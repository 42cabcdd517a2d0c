import { groupBy, remembered } from '../../base/collections';
import { joinPath } from '../../base/paths';
import { ANONYMOUS_BRANCHES, type CoverageFacts, type FileCoverage, IN_MODULE } from '../../model/facts';
import type { Format, ReportSource } from '../format';
import { stringOf } from '../input/shape';
import { detached } from '../input/utf8';
import { type Attributes, countAttribute, readXml, rootElement, type XmlVisitor } from '../input/xml';
import { CoverageBuilder, coverageFacts } from './coverage-builder';
import { type Count, differingTotals, lostMisses, unstated } from './redundancy';

/** JaCoCo XML, which Kover and gcovr write too. It says whether a line ran, not how often. */
export const jacoco: Format<CoverageFacts> = {
  id: 'jacoco',
  kind: 'coverage',
  foundAs: /^jacoco.*\.xml$/,
  names: /^jacoco(?:TestReport)?\.xml$/,
  recognises: (head) => rootElement(head)?.name === 'report' && /JACOCO|<(?:sessioninfo|package)\s/.test(head),
  read: (source) => new JacocoReader().read(source),
};

class JacocoReader implements XmlVisitor {
  /** An aggregate report has a group for each module, and two modules may hold files of one name and package. */
  private readonly modules = new Map<string, CoverageBuilder>();
  private readonly groups: string[] = [];
  private folder = '';
  private file: { readonly path: string; readonly builder: CoverageBuilder; counter: Count | null } | null = null;
  /** The latest `LINE` counter. The last one in the file is the total of the whole report. */
  private stated = unstated;
  private listedMisses = 0;

  open(name: string, attributes: Attributes): boolean {
    if (name === 'line') {
      // gcovr's lines do not say whether they ran.
      if (this.file !== null && (attributes.ci ?? attributes.mi) !== undefined) addLine(attributes, this.file.builder);
    } else if (name === 'counter' && attributes.type === 'LINE') {
      const covered = countAttribute(attributes.covered ?? '0', 'covered');
      this.stated = { covered, total: covered + countAttribute(attributes.missed ?? '0', 'missed') };
      if (this.file !== null) this.file.counter = this.stated;
    } else if (name === 'sourcefile') {
      const path = detached(joinPath(this.folder, stringOf(attributes.name, 'the `name` of a source file')));
      const builder = remembered(this.modules, this.groups.at(-1) ?? '', () => new CoverageBuilder());
      this.file = { path, builder, counter: null };
    } else if (name === 'package') {
      // gcovr joins a path's folders with dots.
      this.folder = stringOf(attributes.name, 'the `name` of a package').replaceAll('.', '/');
    } else if (name === 'group') this.groups.push(detached(attributes.name ?? ''));
    return false;
  }

  close(name: string): void {
    if (name === 'group') this.groups.pop();
    if (name !== 'sourcefile' || this.file === null) return;
    const { path, builder, counter } = this.file;
    const summary = builder.lineRecords === 0 ? counter : null;
    this.listedMisses += summary === null ? builder.missedRecords : summary.total - summary.covered;
    builder.endFile(path, summary === null ? undefined : { ...summary, unit: 'lines' });
    this.file = null;
  }

  async read(source: ReportSource): Promise<CoverageFacts> {
    const cut = await readXml(source, this);
    const files = this.files();
    const partial = cut ?? lostMisses('the report', this.stated.total - this.stated.covered, this.listedMisses);
    const caveat = differingTotals(this.stated, files);
    return coverageFacts({ files, fidelity: 'native', pathStyle: 'package', partial, caveat });
  }

  private files(): FileCoverage[] {
    const all = [...this.modules].flatMap(([module, builder]) => builder.files().map((file) => ({ module, file })));
    return [...groupBy(all, ({ file }) => file.path).values()].flatMap((namesakes) =>
      namesakes.map(({ module, file }) =>
        namesakes.length === 1 || module === '' ? file : { ...file, path: module + IN_MODULE + file.path },
      ),
    );
  }
}

function addLine(attributes: Attributes, builder: CoverageBuilder): void {
  const line = countAttribute(attributes.nr, 'nr');
  const taken = countAttribute(attributes.cb ?? '0', 'cb');
  builder.addLine(line, Math.sign(countAttribute(attributes.ci ?? '0', 'ci')));
  builder.addBranches(line, ANONYMOUS_BRANCHES, taken, taken + countAttribute(attributes.mb ?? '0', 'mb'));
}
