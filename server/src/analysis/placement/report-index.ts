import { append, remembered } from '../../base/collections';
import { SourceText } from '../../base/source-text';
import { familyOf } from '../../languages/code';
import { TextMap } from '../../locate/text-map';
import type { CoverageFacts, FileCoverage, MutatedFile, MutationFacts } from '../../model/facts';
import type { DescribedText, EmbeddedText, History, Report } from '../../model/report';
import type { PlacedReport } from './placed-report';
import type { RunOrder } from './run-order';

/** What one report says about one file. */
export interface Mention<Kind extends CoverageFacts | MutationFacts, Data> {
  readonly placed: PlacedReport<Kind>;
  readonly data: Data;
  /** The file's name when the report was written; ids are made from it. */
  readonly reportedAs: string;
}
export type CoverageMention = Mention<CoverageFacts, FileCoverage>;
export type MutationMention = Mention<MutationFacts, MutatedFile>;

export type Described<Mentioned> = Mentioned & { readonly described: DescribedText };

/** The reports with the texts that they describe, as the inputs of a memo. */
export function keyOfMentions(mentions: readonly Described<{ readonly placed: object }>[]): unknown[] {
  const key: unknown[] = [];
  for (const { placed, described } of mentions)
    key.push(placed, described.text, described.certain, described.committed);
  return key;
}

/** The coverage and mutation reports by source file, newest first, and the texts that they describe. */
export class ReportIndex {
  readonly coverage = new Map<string, CoverageMention[]>();
  readonly mutation = new Map<string, MutationMention[]>();
  /** What earlier reports say of files that a recorded run no longer measures, as when their last test is gone. */
  readonly replaced = new Set<FileCoverage | MutatedFile>();

  constructor(
    reports: readonly PlacedReport[],
    private readonly history: History,
    readonly order: RunOrder,
    packageOf: (file: string) => string,
  ) {
    for (const placed of order.newestFirst(reports)) {
      if (placed.is('coverage')) addMentions(this.coverage, placed);
      else if (placed.is('mutation')) addMentions(this.mutation, placed);
    }
    if (reports.some(isRecorded)) this.dropUnmeasured((file) => `${familyOf(file)} ${packageOf(file)}`);
  }

  /** A run that replaces a report for one file of a package and language replaces it for all of them. */
  private dropUnmeasured(partOf: (file: string) => string): void {
    const replacedIn = new Map<string, PlacedReport[]>();
    for (const [file, mentions] of this.coverage) {
      const { report } = mentions.find(({ placed }) => isRecorded(placed))?.placed ?? {};
      for (const { placed } of mentions)
        if (report && !isRecorded(placed) && this.order.replaces(report, placed.report))
          append(replacedIn, partOf(file), placed);
    }
    for (const [file, mentions] of replacedIn.size === 0 ? [] : this.coverage) {
      if (!mentions.every(({ placed }) => replacedIn.get(partOf(file))?.includes(placed))) continue;
      this.coverage.delete(file);
      for (const { data } of mentions) this.replaced.add(data);
    }
  }

  /** The text of a file that a report describes. Null when the file cannot be read. */
  describedText(report: Report, file: string, reportedAs: string): DescribedText | null {
    const { history } = this;
    const onDisk = history.sightingOf(report, file);
    const embedded: EmbeddedText[] = [];
    for (const { placed, data } of this.mutation.get(file) ?? []) {
      const text = this.order.inOneRun(placed.report, report) ? embeddedText(data, onDisk?.text) : null;
      if (text !== null) embedded.push({ text, writtenAt: placed.report.writtenAt });
    }
    const { writtenAt, stamp } = report;
    const revision = history.revisionOf(report);
    return history.textSeenBy(report, file, { reportedAs, writtenAt, stamp, onDisk, embedded, revision });
  }

  /** As `describedText`, but the source that the mutation report carries comes first. */
  mutatedText({ placed, data, reportedAs }: MutationMention, file: string, today: SourceText): DescribedText | null {
    const text = embeddedText(data, today);
    return text === null ? this.describedText(placed.report, file, reportedAs) : { text, certain: true };
  }
}

function isRecorded({ report }: PlacedReport): boolean {
  return Boolean(report.stamp?.local);
}

function addMentions<Kind extends CoverageFacts | MutationFacts>(
  byFile: Map<string, Mention<Kind, Kind['files'][number]>[]>,
  placed: PlacedReport<Kind>,
): void {
  for (const data of placed.facts.files) {
    const reportedAs = placed.resolution.files.get(data.path);
    if (reportedAs !== undefined) append(byFile, placed.todaysNameOf(reportedAs), { placed, data, reportedAs });
  }
}

const embeddedTexts = new WeakMap<MutatedFile, SourceText>();

/** The source that a report carries. When it equals `alike`, that object is used, which spares a copy and a diff. */
export function embeddedText(data: MutatedFile, alike?: SourceText): SourceText | null {
  const { source } = data;
  if (source === null) return null;
  return remembered(embeddedTexts, data, () => (source === alike?.text ? alike : new SourceText(source)));
}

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
