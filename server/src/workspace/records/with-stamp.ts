import { sameMoment } from '../../locate/text-seen';
import type { Report, ReportStamp } from '../../model/report';

/** What a stamp says of one report. The same object comes back until the stamp or one of the report's files changes. */
export interface Stamped {
  readonly stamp: ReportStamp;
  readonly folder: string;
  readonly finishedAt: number;
  readonly subset: boolean;
  readonly isShard: boolean;
  /** How the files differ from what was stamped. */
  readonly trouble: string | null;
}

/** Puts what the stamp knows in place of what the report's time and place suggest. */
export function withStamp(report: Report, stamped: Stamped | undefined): Report {
  if (stamped === undefined) return report;
  const part = { ...(stamped.subset && { subset: true }), ...(stamped.isShard && { mayBePart: true }) };
  const isPart = report.facts?.kind === 'mutation' && (stamped.subset || stamped.isShard);
  const facts = isPart ? { ...report.facts, ...part } : report.facts;
  const { stamp, folder, finishedAt, trouble } = stamped;
  const known = { ...report, facts, folder, writtenAt: finishedAt, futureDated: finishedAt > Date.now() + sameMoment };
  if (trouble !== null) return { ...known, facts: null, trouble: { status: 'unreadable', message: trouble } };
  return { ...known, stamp };
}
