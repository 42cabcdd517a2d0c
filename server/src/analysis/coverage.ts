import { Anchors } from '../locate/anchors';
import { coverageFits } from '../locate/fit';
import type { MeasuredFile } from '../model/evidence';
import { remembered } from '../model/collections';
import type { Finding } from '../model/finding';
import { stableHash } from '../model/hash';
import type { Report } from '../model/report';
import type { SourceText } from '../model/source-text';
import { type LineContext, LineFinding } from './line-finding';
import { type MergedCoverage, mergeCoverage } from './merge-coverage';
import { asReported, moveLines } from './moved-lines';
import { type CoverageMention, mapToToday, type ReportIndex } from './report-index';

export interface CoverageResult {
  readonly measured: MeasuredFile;
  readonly findings: readonly Finding[];
  /** The reports that decide, and whether they describe other code than today's. */
  readonly reports: readonly Report[];
  readonly outdated: boolean;
}

/** A file's coverage in the text that its newest run describes. It is made once, and placed after each keystroke. */
export class DescribedCoverage {
  private readonly reports: readonly Report[];
  private readonly coverage: MergedCoverage;
  readonly text: SourceText;
  readonly certain: boolean;
  private readonly reportedAs: string;
  private naming: { readonly anchors: Anchors; readonly ids: Map<number, string> } | undefined;

  constructor(
    private readonly file: string,
    [newest, ...older]: readonly [CoverageMention, ...CoverageMention[]],
    index: ReportIndex,
    today: SourceText,
  ) {
    const describe = ({ placed, data, reportedAs }: CoverageMention): { text: SourceText; certain: boolean } => {
      const { text, certain } = index.describedText(placed.report, file, reportedAs) ?? { text: today, certain: false };
      return { text, certain: certain && coverageFits(data, text) };
    };
    ({ text: this.text, certain: this.certain } = describe(newest));
    // A report from before the file's last change yields, or it would vouch for code that it never saw.
    const run = older.filter((mention) => {
      if (!index.inOneRun(newest.placed.report, mention.placed.report)) return false;
      const { text, certain } = describe(mention);
      return certain === this.certain && text.text === this.text.text;
    });
    run.unshift(newest);
    this.reportedAs = newest.reportedAs;
    this.reports = run.map(({ placed }) => placed.report);
    this.coverage = mergeCoverage(
      run.map(({ placed, data }) => ({ format: placed.report.format, fidelity: placed.facts.fidelity, data })),
    );
  }

  place(today: SourceText): CoverageResult {
    const map = mapToToday(this.file, this.text, today);
    const { totals, merged, summaryOnly, branches } = this.coverage;
    const { lines, hits, unknownLines, rows } =
      map === null && this.certain ? asReported(this.coverage) : moveLines(this.coverage, this, map, today);
    const context: LineContext = { file: this.file, report: this.reports[0]?.path ?? null, today, idOf: this.idOf };
    const findings: Finding[] = [];
    for (let index = 0; index < rows.lines.length; index++) {
      const first = rows.lines[index] ?? 0;
      const was = rows.origins[index] ?? 0;
      const outdated = rows.outdated?.[index] ?? 0;
      if (rows.hits[index] === 0) {
        let last = first;
        while (
          rows.lines[index + 1] === last + 1 &&
          rows.hits[index + 1] === 0 &&
          (rows.outdated?.[index + 1] ?? 0) === outdated
        ) {
          index++;
          last++;
        }
        findings.push(new LineFinding(context, first, last, was, outdated === 1, null));
      } else if (branches.size > 0 && rows.origins[index - 1] !== was) {
        const arms = branches.get(was);
        if (arms !== undefined) findings.push(new LineFinding(context, first, first, was, outdated === 1, arms));
      }
    }
    return {
      measured: { totals, merged, summaryOnly, lines, hits, unknownLines },
      findings,
      reports: this.reports,
      outdated: !this.certain || map?.sameCode === false,
    };
  }

  private readonly idOf = (kind: string, line: number): string => {
    const { anchors, ids } = (this.naming ??= {
      anchors: new Anchors(this.file, this.text),
      ids: new Map<number, string>(),
    });
    return remembered(ids, line, () => stableHash(kind, this.reportedAs, anchors.line(line)));
  };
}
