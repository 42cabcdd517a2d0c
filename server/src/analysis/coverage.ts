import { Anchors, IdSource } from '../locate/anchors';
import { coverageFits } from '../locate/fit';
import type { TextMap } from '../locate/text-map';
import type { MeasuredFile } from '../model/evidence';
import { remembered } from '../model/collections';
import type { Finding } from '../model/finding';
import type { Report } from '../model/report';
import type { SourceText } from '../model/source-text';
import { count } from '../model/words';
import { newFinding } from './findings';
import { type MergedCoverage, mergeCoverage } from './merge-coverage';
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
  private readonly text: SourceText;
  private readonly certain: boolean;
  private readonly reportedAs: string;
  private readonly ids = new Map<number, string>();
  private readonly idSource = new IdSource();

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
    const lines = map === null && this.certain ? this.asReported() : this.moved(map, today);
    const { totals, merged, summaryOnly } = this.coverage;
    const anchors = new Anchors(this.file, this.text);
    return {
      measured: { totals, merged, summaryOnly, lines: lines.lines, hits: lines.hits, unknownLines: lines.unknown },
      findings: [
        ...this.uncoveredRuns(lines.missed, today, anchors),
        ...this.partialBranches(lines.partial, today, anchors),
      ],
      reports: this.reports,
      outdated: !this.certain || map?.sameCode === false,
    };
  }

  private asReported(): TodaysLines {
    const { lines, hits, branches } = this.coverage;
    const missed: MovedLine[] = [];
    const partial: MovedLine[] = [];
    for (let index = 0; index < lines.length; index++) {
      const line = lines[index] ?? 0;
      if (hits[index] === 0) missed.push({ line, was: line, outdated: false });
      else if (branches.has(line)) partial.push({ line, was: line, outdated: false });
    }
    return { lines, hits, unknown: noLines, missed, partial };
  }

  private moved(map: TextMap | null, today: SourceText): TodaysLines {
    const { lines, hits, branches } = this.coverage;
    const state = new Uint8Array(today.lineCount + 1);
    const origin = new Uint32Array(today.lineCount + 1);
    const hitsAt = new Uint32Array(today.lineCount + 1);
    const partial: MovedLine[] = [];
    const isNew = new Set(map?.unknownLines());
    for (const line of isNew) state[line] = unknown;
    for (let index = 0; index < lines.length; index++) {
      const was = lines[index] ?? 0;
      const hit = hits[index] ?? 0;
      if (was > this.text.lineCount) break;
      const { first, last, changed } = map?.line(was) ?? { first: was, last: was, changed: false };
      const outdated = changed || !this.certain;
      // Code that was deleted leaves no mark on the neighbour that took its place.
      if (changed && !isNew.has(first) && !isRemnantOf(this.text.lineText(was), today.lineText(first))) continue;
      if (hit > 0 && branches.has(was)) partial.push({ line: first, was, outdated });
      for (let line = first; line <= (changed ? first : last); line++) {
        const doubtful = outdated || state[line] === unknown;
        const next = hit === 0 ? (outdated ? missedOutdated : missedNow) : doubtful ? unknown : ran;
        // Where a formatter has joined lines, the worse news stands.
        if (next <= (state[line] ?? 0)) continue;
        state[line] = next;
        origin[line] = was;
        hitsAt[line] = hit;
      }
    }
    return {
      ...collect(state, origin, hitsAt),
      partial: partial.filter(({ line }) => (state[line] ?? 0) < missedOutdated),
    };
  }

  private uncoveredRuns(missed: readonly MovedLine[], today: SourceText, anchors: Anchors): Finding[] {
    const findings: Finding[] = [];
    for (let index = 0; index < missed.length; ) {
      const first = missed[index] as MovedLine;
      let length = 1;
      while (
        missed[index + length]?.line === first.line + length &&
        missed[index + length]?.outdated === first.outdated
      )
        length++;
      findings.push(this.finding('uncovered', first, length, uncoveredMessage(length), today, anchors));
      index += length;
    }
    return findings;
  }

  private partialBranches(partial: readonly MovedLine[], today: SourceText, anchors: Anchors): Finding[] {
    return partial.map((moved) => {
      const { taken, total } = this.coverage.branches.get(moved.was) ?? { taken: 0, total: 0 };
      const message = `Tests ran this line but took only ${taken} of its ${count(total, 'branch', 'branches')}.`;
      return this.finding('partial-branch', moved, 1, message, today, anchors);
    });
  }

  private finding(
    kind: 'uncovered' | 'partial-branch',
    { line, was, outdated }: MovedLine,
    length: number,
    message: string,
    today: SourceText,
    anchors: Anchors,
  ): Finding {
    const last = line + length - 1;
    const span = {
      start: { line, column: today.trimmedLine(line).start - today.lineStart(line) + 1 },
      end: { line: last, column: today.lineEnd(last) - today.lineStart(last) + 1 },
    };
    const id = remembered(this.ids, was, () => this.idSource.next(kind, this.reportedAs, anchors.line(was)));
    return newFinding({ id, kind, outdated, file: this.file, span, message, report: this.reports[0]?.path ?? null });
  }
}

export function uncoveredMessage(lines: number): string {
  return lines === 1 ? 'No test ran this line.' : `No test ran these ${lines} lines.`;
}

interface MovedLine {
  readonly line: number;
  readonly was: number;
  readonly outdated: boolean;
}

interface TodaysLines {
  readonly lines: Uint32Array;
  readonly hits: Uint32Array;
  readonly unknown: Uint32Array;
  readonly missed: readonly MovedLine[];
  readonly partial: readonly MovedLine[];
}

const noLines = new Uint32Array();

// What is known of one of today's lines, from the best news to the worst.
const ran = 1;
const unknown = 2;
const missedOutdated = 3;
const missedNow = 4;

/** Whether a line is what is left of an old one after part of it was deleted. */
function isRemnantOf(old: string, line: string): boolean {
  const words = line.match(/\w+/g) ?? [];
  return words.length > 0 && line.trim().length < old.trim().length && words.every((word) => old.includes(word));
}

function collect(state: Uint8Array, origin: Uint32Array, hitsAt: Uint32Array): Omit<TodaysLines, 'partial'> {
  const measured: number[] = [];
  const doubtful: number[] = [];
  const missed: MovedLine[] = [];
  for (let line = 1; line < state.length; line++) {
    const known = state[line] ?? 0;
    if (known === ran || known === missedNow) measured.push(line);
    else if (known !== 0) doubtful.push(line);
    if (known >= missedOutdated) missed.push({ line, was: origin[line] ?? 0, outdated: known === missedOutdated });
  }
  const lines = new Uint32Array(measured);
  return { lines, hits: lines.map((line) => hitsAt[line] ?? 0), unknown: new Uint32Array(doubtful), missed };
}
