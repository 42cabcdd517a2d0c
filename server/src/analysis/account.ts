import { onceForEach, remembered, sum } from '../base/collections';
import { count } from '../base/words';
import type { BadNews, SetAside, SetAsideReason } from '../model/evidence';
import type { Facts, FileCoverage, MutatedFile } from '../model/facts';
import type { Report } from '../model/report';
import { isUndetected } from '../reviews/ledger-match';

/** What became of a piece of bad news: `counted` in a finding, a review or a figure, or set aside for a reason. */
export type Fate = 'counted' | SetAsideReason;

/** What became of some of a report's bad news. */
export interface AccountEntry {
  readonly report: Report;
  readonly what: BadNews;
  readonly count: number;
  readonly path: string | null;
  readonly fate: Fate;
}

type Totals = Partial<Record<BadNews, number>>;

export const badNewsNouns: Readonly<Record<BadNews, string>> = {
  'failed-test': 'failed test',
  survivor: 'survivor',
  skip: 'skip',
  'missed-line': 'missed line',
};

/**
 * Reconciles the bad news that the stages counted or set aside with the totals in the reports. If a stage loses any,
 * through a bug or an unforeseen case, the gate cannot judge.
 */
export class Account {
  readonly setAside: SetAside[] = [];
  private readonly entered = new Map<Report, Totals>();

  enter(entries: readonly AccountEntry[]): void {
    for (const { report, what, count: amount, path, fate } of entries) {
      const totals = remembered(this.entered, report, (): Totals => ({}));
      totals[what] = (totals[what] ?? 0) + amount;
      if (fate !== 'counted' && amount > 0)
        this.setAside.push({ reason: fate, what, count: amount, report: report.path, path });
    }
  }

  /** One sentence for each kind of news that a report holds more of than was entered. */
  unaccounted(reports: readonly Report[]): string[] {
    return reports.flatMap((report) =>
      (report.facts === null ? [] : badNewsIn(report.facts)).flatMap(([what, held]) => {
        const lost = held - (this.entered.get(report)?.[what] ?? 0);
        return lost <= 0
          ? []
          : `${report.path} has ${count(lost, badNewsNouns[what])} that could be neither counted nor set aside. If a file was changing meanwhile, check again.`;
      }),
    );
  }
}

/** The bad news that one report has about one file. */
export function newsOf(data: FileCoverage | MutatedFile): Pick<AccountEntry, 'what' | 'count'> {
  return 'totals' in data
    ? { what: 'missed-line', count: Math.max(data.totals.total - data.totals.covered, 0) }
    : { what: 'survivor', count: survivorsIn(data) };
}

function survivorsIn({ mutants }: MutatedFile): number {
  let survivors = 0;
  for (const mutant of mutants) if (isUndetected(mutant)) survivors++;
  return survivors;
}

const badNewsIn = onceForEach((facts: Facts): [BadNews, number][] => {
  if (facts.kind !== 'tests') {
    const total = sum<FileCoverage | MutatedFile>(facts.files, (data) => newsOf(data).count);
    return [[facts.kind === 'coverage' ? 'missed-line' : 'survivor', total]];
  }
  const having = (wanted: string): number => sum(facts.tests, ({ outcome }) => Number(outcome === wanted));
  return [
    ['failed-test', having('failed')],
    ['skip', having('skipped')],
  ];
});

export function hasBadNews(facts: Facts): boolean {
  return facts.failures.length > 0 || badNewsIn(facts).some(([what, held]) => what !== 'missed-line' && held > 0);
}
