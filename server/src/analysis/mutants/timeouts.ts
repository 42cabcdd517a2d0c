import { groupBy, onceForEach, sum } from '../../base/collections';
import { count, excerpt } from '../../base/words';
import type { MutationFacts } from '../../model/facts';
import type { Report } from '../../model/report';
import { toolOf } from '../../mutators/registry';
import type { PlacedReport } from '../placement/placed-report';
import type { RunOrder } from '../placement/run-order';

type MutationReport = PlacedReport<MutationFacts>;

/** A few mutants do loop for ever. With this many and no kill, it is the time limit that is wrong. */
const tooManyTimeouts = 5;

export function isRunOfTimeouts({ killed, timeout }: { readonly killed: number; readonly timeout: number }): boolean {
  return killed === 0 && timeout >= tooManyTimeouts;
}

/** A few mutants do not compile. When this many do not and no other does, it is the build that is broken. */
const tooManyInvalid = 10;

/** Finds the mutation runs whose timeouts or failed builds prove nothing, and those with suspiciously many timeouts. */
export function judgeTimeouts(
  reports: readonly MutationReport[],
  order: RunOrder,
): { readonly worthless: ReadonlyMap<Report, string>; readonly warnings: readonly string[] } {
  const worthless = new Map<Report, string>();
  const warnings: string[] = [];
  for (const run of runsOf(reports, order)) {
    const killed = sum(run, (placed) => outcomesOf(placed).killed);
    const timeout = sum(run, (placed) => outcomesOf(placed).timeout);
    const invalid = sum(run, (placed) => outcomesOf(placed).invalid);
    const tried = sum(run, (placed) => outcomesOf(placed).total - outcomesOf(placed).ignored);
    if (run[0] !== undefined && invalid >= tooManyInvalid && invalid === tried)
      worthless.set(
        run[0].report,
        `All ${invalid} mutants failed to build or to start, so the run proves nothing. Check that the code builds without them, and run it again.`,
      );
    const first = run.find((placed) => outcomesOf(placed).timeout > 0);
    if (first === undefined || timeout <= killed) continue;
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
  return { worthless, warnings };
}

/** One tool's reports from one folder and one time are a run: its shards, or its file for each source. */
function runsOf(reports: readonly MutationReport[], order: RunOrder): MutationReport[][] {
  const runs: MutationReport[][] = [];
  for (const alike of groupBy(order.newestFirst(reports), (placed) => outcomesOf(placed).origin).values()) {
    let run: MutationReport[] = [];
    for (const placed of alike) {
      if (run[0] === undefined || !order.inOneRun(run[0].report, placed.report)) runs.push((run = []));
      run.push(placed);
    }
  }
  return runs;
}

export const outcomesOf = onceForEach((placed: MutationReport) => {
  const { files, tool } = placed.facts;
  const amounts = new Map<string, number>();
  for (const { mutants } of files)
    for (const { status } of mutants) amounts.set(status, (amounts.get(status) ?? 0) + 1);
  const having = (wanted: string): number => amounts.get(wanted) ?? 0;
  const [[path, file] = ['', null]] = placed.resolution.files;
  return {
    killed: having('killed'),
    timeout: having('timeout'),
    pending: having('pending'),
    invalid: having('invalid'),
    ignored: having('ignored'),
    total: sum(files, ({ mutants }) => mutants.length),
    origin: `${tool} ${placed.toolFolder(path, file)}`,
  };
});
