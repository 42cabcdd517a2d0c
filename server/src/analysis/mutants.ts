import type { MutantSite, MutantStatus } from '../model/facts';
import type { Mutant } from '../model/finding';
import type { DescribedText, Report } from '../model/report';
import { SourceText } from '../model/source-text';
import { MutantOrigin, PlacedMutant } from './placed-mutant';
import { type MutationMention, mapToToday, type ReportIndex } from './report-index';

export interface PlacedMutants {
  readonly mutants: readonly PlacedMutant[];
  readonly outdatedReports: readonly Report[];
}

/** One report's mutants of one file, in the text that it describes. */
interface Batch {
  readonly report: Report;
  readonly text: SourceText;
  readonly certain: boolean;
  readonly mutants: readonly PlacedMutant[];
}

/** The mutants of a file that count, each from the report that decides it. Made once, and placed after each keystroke. */
export class DescribedMutants {
  /** The reports that are not superseded for this file. */
  readonly reports: readonly Report[];
  private readonly batches: readonly Batch[];

  /** `today` is null for a path that names no file of the project. */
  constructor(
    private readonly file: string | null,
    mentions: readonly MutationMention[],
    index: ReportIndex,
    today: SourceText | null,
  ) {
    const batches: Batch[] = [];
    // A whole report supersedes earlier runs and reports of other text. A shard replaces only what it holds.
    let whole: { readonly report: Report; readonly text: SourceText } | undefined;
    for (const mention of mentions) {
      const { report, facts } = mention.placed;
      if (whole !== undefined && !index.inOneRun(whole.report, report)) break;
      const described =
        file !== null && today !== null
          ? index.mutatedText(mention, file, today)
          : { text: new SourceText(mention.data.source ?? ''), certain: true };
      if (whole !== undefined && whole.text.text !== described.text.text) continue;
      if (!facts.subset && facts.partial === null) whole ??= { report, text: described.text };
      const batch = describe(mention, file, described);
      // What an earlier run said of code that has since been replaced and tested again is of no more use.
      const isEarlier = batches[0] !== undefined && !index.inOneRun(batches[0].report, report);
      batches.push(isEarlier ? { ...batch, mutants: batch.mutants.filter(({ outdated }) => !outdated) } : batch);
    }
    const [newest] = batches;
    const stillSpeaks = ({ report, mutants }: Batch): boolean =>
      mutants.length > 0 || index.inOneRun(newest?.report ?? report, report);
    this.batches = batches.length > 1 ? decide(batches).filter(stillSpeaks) : batches;
    this.reports = this.batches.map(({ report }) => report);
  }

  /** The texts in which reports found suppressed mutants, with those mutants. */
  get ignored(): { readonly text: SourceText; readonly mutants: readonly Mutant[] }[] {
    return this.batches
      .map(({ text, mutants }) => ({ text, mutants: mutants.filter(({ status }) => status === 'ignored') }))
      .filter(({ mutants }) => mutants.length > 0);
  }

  place(today: SourceText | null): PlacedMutants {
    const outdatedReports: Report[] = [];
    const mutants = this.batches.flatMap((batch) => {
      const map = this.file === null || today === null ? null : mapToToday(this.file, batch.text, today);
      if (!batch.certain || map?.sameCode === false) outdatedReports.push(batch.report);
      if (map === null) return batch.mutants;
      return batch.mutants.map((mutant) => {
        if (mutant.range === null) return mutant;
        const { range, changed } = map.range(mutant.range);
        return mutant.movedTo(range, changed);
      });
    });
    return { mutants, outdatedReports };
  }
}

function describe({ placed, data, reportedAs }: MutationMention, file: string | null, described: DescribedText): Batch {
  const { text } = described;
  const { report, facts } = placed;
  const sites: readonly (MutantSite | null)[] = file === null && data.source === null ? [] : data.locate(text);
  const allFit = file === null || sites.every((site) => site !== null);
  // One mutant that does not fit shows that the text is another, unless the format checks each against quoted code.
  const trusted = data.checksText === true || data.source !== null || (described.certain && allFit);
  const toolFolder = placed.toolFolder(data.path, file === null ? null : reportedAs);
  const origin = new MutantOrigin(facts.tool, report.path, toolFolder, file, reportedAs, text, data.mutants, sites);
  const mutants = data.mutants.map(({ status, line }, index) => {
    const site = sites[index] ?? null;
    const range = site?.range ?? (line !== null && line <= text.lineCount ? text.trimmedLine(line) : null);
    return new PlacedMutant(
      origin,
      index,
      status,
      file === null ? null : range,
      file !== null && (site === null || !trusted),
    );
  });
  return { report, text, certain: allFit && (described.certain || file === null), mutants };
}

/** Reports written this close together are equally new. */
const tie = 1000;
const worstFirst: readonly MutantStatus[] = [
  'survived',
  'uncovered',
  'timeout',
  'killed',
  'ignored',
  'invalid',
  'pending',
];

/** Leaves each mutant in the newest batch that has tested it, or on a tie in the one with the worse status. */
function decide(batches: readonly Batch[]): Batch[] {
  const winners = new Map<string, { readonly mutant: Mutant; readonly writtenAt: number }>();
  for (const { report, mutants } of batches) {
    for (const mutant of mutants) {
      const known = winners.get(mutant.id);
      const contested =
        known === undefined || known.mutant.status === 'pending' || known.writtenAt - report.writtenAt < tie;
      if (
        contested &&
        (known === undefined || worstFirst.indexOf(mutant.status) < worstFirst.indexOf(known.mutant.status))
      ) {
        winners.set(mutant.id, { mutant, writtenAt: report.writtenAt });
      }
    }
  }
  return batches.map((batch) => ({
    ...batch,
    mutants: batch.mutants.filter((mutant) => winners.get(mutant.id)?.mutant === mutant),
  }));
}
