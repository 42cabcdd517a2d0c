import { groupBy, onceForEach, sum } from '../../base/collections';
import { count, excerpt } from '../../base/words';
import { type MutantStatus, mutantStatuses, type MutationFacts } from '../../model/facts';
import type { Report } from '../../model/report';
import { toolOf } from '../../mutators/registry';
import type { PlacedReport } from '../placement/placed-report';
import type { RunOrder } from '../placement/run-order';

type MutationReport = PlacedReport<MutationFacts>;

/** Reports written within this many milliseconds of each other count as equally new. */
export const tie = 1000;

/** A few mutants do loop for ever. With this many and no kill, it is the time limit that is wrong. */
const tooManyTimeouts = 5;

export function isRunOfTimeouts({ killed, timeout }: { readonly killed: number; readonly timeout: number }): boolean {
  return killed === 0 && timeout >= tooManyTimeouts;
}

/** A few mutants do not compile. When this many do not and no other does, it is the build that is broken. */
const tooManyInvalid = 10;

interface JudgedRuns {
  /** Why a run proves nothing, under one of its reports. */
  readonly worthless: Map<Report, string>;
  readonly warnings: string[];
}

/** Judges the reports of each mutation run together. */
export function judgeRuns(reports: readonly MutationReport[], order: RunOrder): JudgedRuns {
  const judged: JudgedRuns = { worthless: new Map(), warnings: [] };
  for (const alike of groupBy(order.newestFirst(reports), (placed) => outcomesOf(placed).origin).values()) {
    for (const run of runsOf(alike, order)) judgeOutcomes(run, judged);
    const unstarted = unstartedAmong(alike, order);
    const waiting = count(amountIn(unstarted, 'total'), 'mutant');
    if (unstarted[0] !== undefined)
      judged.worthless.set(unstarted[0].report, `0 of ${waiting} tested: the run is still going or was interrupted.`);
  }
  return judged;
}

/** Timeouts or failed builds can make a run prove nothing, and suspiciously many timeouts earn a warning. */
function judgeOutcomes(run: readonly MutationReport[], { worthless, warnings }: JudgedRuns): void {
  const killed = amountIn(run, 'killed');
  const timeout = amountIn(run, 'timeout');
  const invalid = amountIn(run, 'invalid');
  const tried = amountIn(run, 'total') - amountIn(run, 'ignored');
  if (run[0] !== undefined && invalid >= tooManyInvalid && invalid === tried)
    worthless.set(
      run[0].report,
      `All ${invalid} mutants failed to build or to start, so the run proves nothing. Check that the code builds without them, and run it again.`,
    );
  const first = run.find((placed) => outcomesOf(placed).timeout > 0);
  if (first === undefined || timeout <= killed) return;
  const tool = toolOf(first.facts.tool);
  const remedy = `Give ${tool?.name ?? excerpt(first.facts.tool)} more time with ${tool?.timeoutSetting ?? 'its timeout setting'}, and run it again.`;
  const timedOut = `${count(timeout, 'mutant')} timed out`;
  if (isRunOfTimeouts({ killed, timeout }))
    worthless.set(first.report, `${timedOut} and none was killed, so the run proves nothing. ${remedy}`);
  else
    warnings.push(
      `${first.report.path}: ${timedOut} and only ${killed} killed. A timeout counts as detected. ${remedy}`,
    );
}

/** mutmut lists a file's mutants before it tests any. A run that left the file out tests others after that. */
function unstartedAmong(alike: readonly MutationReport[], order: RunOrder): MutationReport[] {
  const tested = alike.find((placed) => outcomesOf(placed).pending < outcomesOf(placed).total);
  return alike.filter((placed) => {
    const { pending, total } = outcomesOf(placed);
    const isLatest = tested === undefined || order.follows(placed.report, tested.report, tie);
    return placed.facts.partial === null && total > 0 && pending === total && isLatest;
  });
}

/** One tool's reports from one folder and one time are a run: its shards, or its file for each source. */
function runsOf(alike: readonly MutationReport[], order: RunOrder): MutationReport[][] {
  const runs: MutationReport[][] = [];
  let run: MutationReport[] = [];
  for (const placed of alike) {
    if (run[0] === undefined || !order.inOneRun(run[0].report, placed.report)) runs.push((run = []));
    run.push(placed);
  }
  return runs;
}

function amountIn(reports: readonly MutationReport[], outcome: MutantStatus | 'total'): number {
  return sum(reports, (placed) => outcomesOf(placed)[outcome]);
}

const outcomesOf = onceForEach((placed: MutationReport) => {
  const { files, tool } = placed.facts;
  const amounts = Object.fromEntries(mutantStatuses.map((status) => [status, 0])) as Record<MutantStatus, number>;
  for (const { mutants } of files) for (const { status } of mutants) amounts[status]++;
  const [[path, file] = ['', null]] = placed.resolution.files;
  return {
    ...amounts,
    total: sum(files, ({ mutants }) => mutants.length),
    origin: `${tool} ${placed.toolFolder(path, file)}`,
  };
});
