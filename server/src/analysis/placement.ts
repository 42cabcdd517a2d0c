import type { Syntax } from '../languages/syntax';
import { GoModules } from '../locate/paths-go';
import type { ProjectFiles } from '../model/project-files';
import type { History, Report } from '../model/report';
import { whyUnrelated } from './artifacts';
import { Memo } from './memo';
import type { Pause } from './pause';
import { PlacedReport } from './placed-report';
import type { Policy } from './policy/policy';
import { ReportIndex } from './report-index';
import { type StandingSkips, standingSkips } from './reported-skips';
import { TestRun } from './test-run';

/** What stays the same for as long as a folder is open. */
export interface Surroundings {
  readonly files: ProjectFiles & { inScope(): readonly string[] };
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
  /** Why each report that does not count is about something else. */
  readonly unrelated: ReadonlyMap<Report, string>;
  readonly index: ReportIndex;
  readonly runs: readonly TestRun[];
  readonly skips: StandingSkips;
  readonly memo: Memo<{ readonly placed: PlacedReport; run?: TestRun }>;
}

/** `layout` is any value that changes when files come, go or are renamed, since paths may then resolve otherwise. */
export async function placeReports(
  reports: readonly Report[],
  policy: Policy,
  layout: unknown,
  surroundings: Surroundings,
  previous: Placement | undefined,
): Promise<Placement> {
  const { files, syntax, history, rootPaths, scope, oneRun, pause } = surroundings;
  const memo = new Memo(previous?.memo);
  const shared = { files, rootPaths, mappings: policy.paths, goModules: new GoModules(files) };
  const entries = [];
  for (const report of reports) {
    const { facts } = report;
    if (facts === null) continue;
    entries.push(
      memo.get(report.path, [report, layout, policy], () => ({
        placed: new PlacedReport(report, facts, shared, history),
      })),
    );
    await pause();
  }
  memo.forgetInherited();

  const unrelated = new Map<Report, string>();
  const counts = async (placed: PlacedReport, run?: TestRun): Promise<boolean> => {
    const why = await whyUnrelated(placed, run, scope);
    if (why !== null) unrelated.set(placed.report, why);
    return why === null;
  };
  const measuring: PlacedReport[] = [];
  for (const { placed } of entries) if (!placed.is('tests') && (await counts(placed))) measuring.push(placed);
  const index = new ReportIndex(measuring, history, oneRun ? Infinity : policy.runWindow);
  const runs: TestRun[] = [];
  for (const entry of entries) {
    if (!entry.placed.is('tests')) continue;
    entry.run ??= new TestRun(entry.placed, files, syntax, pause);
    entry.run.index = index;
    if (await counts(entry.placed, entry.run)) runs.push(entry.run);
  }
  const placed = new Map(entries.map((entry) => [entry.placed.report, entry.placed]));
  return { reports, placed, unrelated, index, runs, skips: await standingSkips(runs, index), memo };
}
