import type { Exception } from '../model/evidence';
import type { Finding, ReviewProblem } from '../model/finding';
import { withoutLineFindings } from '../model/line-finding';
import type { Report } from '../model/report';
import { Account } from './account';
import type { FileResult } from './file-analysis';

/** What the files' results add up to. It is taken a file at a time, so that no pass over all of them holds up a request. */
export class GatheredResults {
  /** Those that a report mentions or that have a finding. */
  readonly files: FileResult[] = [];
  readonly skips: Finding[] = [];
  readonly notices: Finding[] = [];
  readonly exceptions: Exception[] = [];
  readonly problemsElsewhere: ReviewProblem[] = [];
  readonly reports = new Set<Report>();
  readonly outdatedReports = new Set<string>();
  readonly account = new Account();

  add(result: FileResult): void {
    const { findings, coverage, mutants, withTests } = result;
    if (findings.length > 0 || coverage !== null || mutants.length > 0 || withTests !== undefined)
      this.files.push(result);
    for (const finding of withoutLineFindings(findings)) if (finding.kind === 'skip') this.skips.push(finding);
    for (const notice of result.notices) this.notices.push(notice);
    for (const exception of result.exceptions) this.exceptions.push(exception);
    for (const problem of result.problemsElsewhere) this.problemsElsewhere.push(problem);
    for (const report of result.reports) this.reports.add(report);
    for (const path of result.outdatedReports) this.outdatedReports.add(path);
    this.account.enter(result.entries);
  }
}
