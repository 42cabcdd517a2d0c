import type { Syntax } from '../languages/syntax';
import { GoModules } from '../locate/paths-go';
import type { FileProblem } from '../model/finding';
import type { ProjectFiles } from '../model/project-files';
import type { History, Report } from '../model/report';
import { whyUnrelated } from './artifacts';
import { Memo } from './memo';
import type { Pause } from './pause';
import { PlacedReport } from './placed-report';
import type { Policy } from './policy/policy';
import { ReportIndex } from './report-index';
import { type StandingSkips, standingSkips } from './reported-skips';
import { RunOrder } from './run-order';
import { TestRun } from './test-run';

/** What stays the same for as long as a folder is open. */
export interface Surroundings {
  readonly files: ProjectFiles & {
    inScope(): readonly string[];
    /** The folders that could not be listed. */
    unreadable(): readonly FileProblem[];
    /** Null for a file that can be read or is missing. */
    whyUnreadable(file: string): string | null;
  };
  readonly syntax: Syntax;
  readonly history: History;
  readonly rootPaths: readonly string[];
  /** The opened folder, relative to the root. */
  readonly scope: string;
  /** The user named the reports, which makes them one run. */
  readonly oneRun: boolean;
  readonly pause: Pause;
}

/** The reports set against the project's files. Typing and reviews leave it as it is. */
export interface Placement {
  readonly reports: readonly Report[];
  readonly placed: ReadonlyMap<Report, PlacedReport>;
  /** Why each report that does not count is about another package. */
  readonly unrelated: ReadonlyMap<Report, string>;
  readonly index: ReportIndex;
  readonly runs: ReadonlyMap<Report, TestRun>;
  readonly skips: StandingSkips;
  readonly memo: Memo<PlacedReport>;
}

/** `layout` is any value that changes when files come, go or are renamed, since paths may then resolve otherwise. */
export async function placeReports(
  reports: readonly Report[],
  policy: Policy,
  layout: unknown,
  surroundings: Surroundings,
  previous: Placement | undefined,
): Promise<Placement> {
  const { files, history, rootPaths, scope, oneRun, pause } = surroundings;
  const memo = new Memo(previous?.memo);
  const shared = { files, rootPaths, mappings: policy.paths, goModules: new GoModules(files) };
  const placed = new Map<Report, PlacedReport>();
  for (const report of reports) {
    const { facts } = report;
    if (facts === null) continue;
    const inputs = [report, layout, policy];
    placed.set(
      report,
      memo.get(report.path, inputs, () => new PlacedReport(report, facts, shared, history)),
    );
    await pause();
  }
  memo.forgetInherited();

  const index = new ReportIndex([...placed.values()], history, new RunOrder(policy.runWindow, oneRun));
  const runs = new Map<Report, TestRun>();
  const unrelated = new Map<Report, string>();
  for (const [report, one] of placed) {
    if (one.is('tests')) runs.set(report, await TestRun.of(one, index, surroundings, previous?.runs.get(report)));
    const why = whyUnrelated(one, runs.get(report), scope);
    if (why !== null) unrelated.set(report, why);
  }
  const skips = await standingSkips([...runs.values()], index.order, surroundings);
  return { reports, placed, unrelated, index, runs, skips, memo };
}
