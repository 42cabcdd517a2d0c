import { remembered } from '../../base/collections';
import { stableHash } from '../../base/hash';
import type { SourceText } from '../../base/source-text';
import { uncalledInAll } from '../../formats/coverage/coverage-builder';
import { Anchors } from '../../locate/anchors';
import { coverageFits, withoutOverhang } from '../../locate/fit';
import { corroborated, sameLines, sameMoment } from '../../locate/text-seen';
import type { MeasuredFile, SetAsideReason } from '../../model/evidence';
import type { FileCoverage } from '../../model/facts';
import type { Finding } from '../../model/finding';
import { type LineContext, LineFinding } from '../../model/line-finding';
import type { DescribedText, Report } from '../../model/report';
import { type AccountEntry, newsOf } from '../account';
import { type CoverageMention, type Described, mapToToday } from '../placement/report-index';
import type { RunOrder } from '../placement/run-order';
import type { GoBlock } from './go-annotations';
import { mergeBlocks, mergeCoverage, type MergedCoverage } from './merge-coverage';
import { asReported, moveLines } from './moved-lines';
import { withUncalledFunctions } from './uncalled';

export interface CoverageResult {
  readonly measured: MeasuredFile;
  readonly findings: readonly Finding[];
  /** The reports that decide describe other code than today's. */
  readonly outdated: boolean;
}

/** A file's coverage in the text that its newest run describes. It is made once, and placed after each keystroke. */
export class DescribedCoverage {
  readonly reports: readonly Report[];
  private readonly news: { readonly entry: AccountEntry; readonly data: FileCoverage }[] = [];
  readonly coverage: MergedCoverage;
  readonly text: SourceText;
  readonly certain: boolean;
  private readonly reportedAs: string;
  private naming: { readonly anchors: Anchors; readonly ids: Map<number, string> } | undefined;

  /** There is at least one mention, and they come newest first. */
  constructor(
    private readonly file: string,
    mentions: readonly Described<CoverageMention>[],
    order: RunOrder,
  ) {
    const texts = mentions.map(({ described }) => described);
    const fitted = mentions.map((mention) => {
      const { text, certain } = corroborated(mention.described, texts);
      const data = certain ? withoutOverhang(mention.data, text) : mention.data;
      const overhang = newsOf(mention.data).count - newsOf(data).count;
      const described = { text, certain: certain && coverageFits(data, text) };
      return { placed: mention.placed, reportedAs: mention.reportedAs, data, overhang, described };
    });
    const run = order.isSet ? fitted : decidingRun(fitted, order);
    // The texts can differ only among reports that the user named together. No line is then known to have run.
    const lead = (run.find(({ described }) => described.certain) ?? run[0]) as Described<CoverageMention>;
    this.text = lead.described.text;
    this.certain = lead.described.certain && run.every(({ described }) => isSameText(described, lead.described));
    this.reportedAs = lead.reportedAs;
    this.reports = run.map(({ placed }) => placed.report);
    const uncalled = uncalledInAll(run.map(({ data }) => data));
    this.coverage = withUncalledFunctions(file, this.text, mergeCoverage(run), uncalled);
    const counted = new Set(run);
    for (const mention of fitted) {
      const { placed, data, overhang } = mention;
      const { what, count } = newsOf(data);
      const fate = counted.has(mention) ? 'counted' : 'newer-run';
      const entry: AccountEntry = { report: placed.report, path: file, fate, what, count };
      this.news.push({ entry, data });
      if (overhang !== 0) this.news.push({ entry: { ...entry, fate: 'generated', count: overhang }, data });
    }
  }

  /** What became of the missed lines. Of those that would count, up to `most` are set aside for `reason`. */
  entries(reason: SetAsideReason, most: (data: FileCoverage) => number): AccountEntry[] {
    const entries: AccountEntry[] = [];
    for (const { entry, data } of this.news) {
      const aside = entry.fate === 'counted' ? Math.min(most(data), entry.count) : 0;
      if (aside === 0) entries.push(entry);
      else entries.push({ ...entry, count: entry.count - aside }, { ...entry, count: aside, fate: reason });
    }
    return entries;
  }

  blocksIn(today: SourceText): GoBlock[] {
    const map = mapToToday(this.file, this.text, today);
    return mergeBlocks(this.coverage.blocks).map((block) => {
      const now = map?.line(block.start.line);
      return now === undefined ? block : { ...block, start: now.changed ? null : { ...block.start, line: now.first } };
    });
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

type ReportsOfRun = readonly Described<CoverageMention>[];

/**
 * The newest run decides. A report that is dated in the future may be of any age, so it yields to one that was written
 * after it arrived, and against any other the worse figure stands.
 */
function decidingRun(mentions: ReportsOfRun, order: RunOrder): ReportsOfRun {
  const runOf = (futureDated: boolean): ReportsOfRun =>
    newestRun(
      mentions.filter(({ placed }) => placed.report.futureDated === futureDated),
      order,
    );
  const [dated, undated] = [runOf(false), runOf(true)];
  if (undated[0] === undefined) return dated;
  if (dated[0] === undefined) return undated;
  if (order.follows(dated[0].placed.report, undated[0].placed.report, sameMoment)) return dated;
  const [one, other] = [mergeCoverage(dated).totals, mergeCoverage(undated).totals];
  return one.covered * other.total <= other.covered * one.total ? dated : undated;
}

/** The reports of the newest run, without those from before the file's last change, which never saw the new code. */
function newestRun(mentions: ReportsOfRun, order: RunOrder): ReportsOfRun {
  const [newest] = mentions;
  if (newest === undefined) return [];
  return mentions.filter(
    ({ placed, described }) =>
      order.inOneRun(newest.placed.report, placed.report) && isSameText(described, newest.described),
  );
}

function isSameText(one: DescribedText, other: DescribedText): boolean {
  return one.certain === other.certain && sameLines(one.text, other.text);
}
