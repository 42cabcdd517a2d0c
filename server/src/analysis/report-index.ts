import { TextMap } from '../locate/text-map';
import { append, remembered } from '../model/collections';
import type { CoverageFacts, FileCoverage, MutatedFile, MutationFacts } from '../model/facts';
import type { DescribedText, EmbeddedText, History, Report } from '../model/report';
import { SourceText } from '../model/source-text';
import type { PlacedReport } from './placed-report';

/** What one report says about one file. */
export interface Mention<Kind extends CoverageFacts | MutationFacts, Data> {
  readonly placed: PlacedReport<Kind>;
  readonly data: Data;
  /** The file's name when the report was written; ids are made from it. */
  readonly reportedAs: string;
}
export type CoverageMention = Mention<CoverageFacts, FileCoverage>;
export type MutationMention = Mention<MutationFacts, MutatedFile>;

/** The coverage and mutation reports by source file, newest first, and the texts that they describe. */
export class ReportIndex {
  readonly coverage = new Map<string, CoverageMention[]>();
  readonly mutation = new Map<string, MutationMention[]>();
  /** By the reported path. */
  readonly unplacedMutation = new Map<string, MutationMention[]>();

  constructor(
    reports: readonly PlacedReport[],
    private readonly history: History,
    private readonly runWindow: number,
  ) {
    for (const placed of reports.toSorted((a, b) => b.report.writtenAt - a.report.writtenAt)) {
      if (placed.is('coverage')) {
        for (const data of placed.facts.files) {
          const reportedAs = placed.resolution.files.get(data.path);
          if (reportedAs !== undefined)
            append(this.coverage, placed.todaysNameOf(reportedAs), { placed, data, reportedAs });
        }
      } else if (placed.is('mutation')) {
        for (const data of placed.facts.files) {
          const reportedAs = placed.resolution.files.get(data.path);
          if (reportedAs === undefined)
            append(this.unplacedMutation, data.path, { placed, data, reportedAs: data.path });
          else append(this.mutation, placed.todaysNameOf(reportedAs), { placed, data, reportedAs });
        }
      }
    }
  }

  inOneRun(newer: Report, older: Report): boolean {
    return newer.writtenAt - older.writtenAt <= this.runWindow;
  }

  describedText(report: Report, file: string, reportedAs: string): DescribedText | null {
    const embedded = (this.mutation.get(file) ?? []).flatMap(({ placed, data }): EmbeddedText[] =>
      data.source !== null && Math.abs(placed.report.writtenAt - report.writtenAt) <= this.runWindow
        ? [{ source: data.source, writtenAt: placed.report.writtenAt }]
        : [],
    );
    return this.history.describedText(report, file, reportedAs, embedded);
  }

  /** The embedded source where there is one. It is `today` itself when they are equal, which spares a copy and a diff. */
  mutatedText({ placed, data, reportedAs }: MutationMention, file: string, today: SourceText): DescribedText {
    const { source } = data;
    if (source === null) return this.describedText(placed.report, file, reportedAs) ?? { text: today, certain: false };
    return remembered(embeddedTexts, data, () => ({
      text: source === today.text ? today : new SourceText(source),
      certain: true,
    }));
  }
}

const embeddedTexts = new WeakMap<MutatedFile, DescribedText>();
const latestMaps = new WeakMap<SourceText, { readonly today: SourceText; readonly map: TextMap }>();

/** The map from a described text to today's, or null when they are the same. Each keystroke builds on the last map. */
export function mapToToday(file: string, described: SourceText, today: SourceText): TextMap | null {
  if (described === today || described.text === today.text) return null;
  const latest = latestMaps.get(described);
  if (latest?.today === today) return latest.map;
  const map = new TextMap(file, described, today, latest?.map);
  latestMaps.set(described, { today, map });
  return map;
}
