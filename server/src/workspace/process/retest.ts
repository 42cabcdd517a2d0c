import { join } from 'node:path';
import { groupBy } from '../../base/collections';
import { commandLine } from '../../base/command-line';
import { isWithin, leavesRoot } from '../../base/paths';
import { count, messageOf } from '../../base/words';
import type { MutantStatus } from '../../model/facts';
import type { Mutant } from '../../model/finding';
import { progressReader } from '../../model/progress';
import type { RetestOutcome, RetestProblem } from '../../model/retest';
import { toolOf } from '../../mutators/registry';
import { type MutantOutcome, NotRun } from '../../mutators/retest';
import { type Batch, type Codebase, filesOf, isSited, type MutationTool, type SitedMutant } from '../../mutators/tool';
import { readText } from '../disk/text-files';
import { type HostRequest, withHost } from './retest-host';

export interface RetestRequest extends Codebase, HostRequest {
  readonly onProgress: (words: string) => void;
  readonly targets: readonly Mutant[];
  /** The other mutants of the targets' files, of every status. */
  readonly neighbours: readonly Mutant[];
}

export interface ToolVerdict extends Partial<MutantOutcome> {
  readonly outcome: RetestOutcome;
  readonly message: string;
}

export interface ToolVerdicts {
  /** For every target, and for each neighbour that a run judged as well. */
  readonly verdicts: ReadonlyMap<Mutant, ToolVerdict>;
  readonly problems: readonly RetestProblem[];
}

/** Runs each of the project's own mutation tools once in each of its folders. The project is left as it was. Never throws. */
export async function runRetest(request: RetestRequest): Promise<ToolVerdicts> {
  const verdicts = new Map<Mutant, ToolVerdict>();
  const problems: RetestProblem[] = [];
  const runnable: { tool: MutationTool; folder: string; target: SitedMutant }[] = [];
  for (const target of request.targets) {
    const tool = toolOf(target.tool);
    if (tool === undefined) {
      verdicts.set(
        target,
        notRun(`Unproven cannot run ${target.tool}. Run it again yourself; the new report is picked up.`),
      );
    } else if (!isCurrent(target)) {
      verdicts.set(
        target,
        notRun(`The mutant cannot be found in today's source. Run ${tool.name} in full for a new report.`),
      );
    } else if (hasChanged(target.file, request)) {
      verdicts.set(target, notRun(`${target.file} is not as it was saved. Save it and try again.`));
    } else {
      runnable.push({ tool, target, folder: tool.retester.folderOf?.(target, request) ?? target.toolFolder });
    }
  }
  for (const run of groupBy(runnable, ({ tool, folder }) => `${tool.id} ${folder}`).values()) {
    const { tool, folder } = run[0] as (typeof run)[number];
    const targets = run.map(({ target }) => target);
    const files = new Set(filesOf(targets));
    const neighbours = request.neighbours
      .filter(isCurrent)
      .filter((one) => one.tool === tool.id && files.has(one.file));
    const batch = { folder, targets, mutants: [...targets, ...neighbours] };
    try {
      for (const [mutant, verdict] of await runBatch(tool, batch, request)) verdicts.set(mutant, verdict);
    } catch (error) {
      const problem = request.signal.aborted ? null : problemOf(error, tool, batch, request);
      if (problem !== null) problems.push(problem);
      for (const target of targets) verdicts.set(target, notRun(problem?.message ?? 'The re-test was cancelled.'));
    }
  }
  return { verdicts, problems };
}

async function runBatch(tool: MutationTool, batch: Batch, request: RetestRequest): Promise<Map<Mutant, ToolVerdict>> {
  const { targets } = batch;
  request.signal.throwIfAborted();
  request.onProgress(`Running ${tool.name}${targets.length > 1 ? ` on ${count(targets.length, 'mutant')}` : ''}`);
  const before = new Map(filesOf(targets).map((file) => [file, textOnDisk(file, request)]));
  const follow = progressReader(tool.progress, request.onProgress);
  const onLine = (line: string): void => {
    request.onLine(line);
    follow(line);
  };
  const outcomes = await withHost({ ...request, onLine }, (host) => tool.retester.run(batch, request, host));
  const changed = new Set([...before.keys()].filter((file) => textOnDisk(file, request) !== before.get(file)));
  const verdicts = new Map<Mutant, ToolVerdict>();
  const wanted = new Set(targets);
  for (const mutant of batch.mutants) {
    const outcome = outcomes.get(mutant);
    const verdict = changed.has(mutant.file)
      ? notRun(`${mutant.file} changed while ${tool.name} ran. Try again.`)
      : outcome === undefined
        ? notRun(`${tool.name} excludes this mutant or no longer makes it. Run it in full for a new report.`)
        : { ...outcome, ...verdictOf(outcome.status, tool.name) };
    if (wanted.has(mutant) || verdict.outcome !== 'not-run') verdicts.set(mutant, verdict);
  }
  return verdicts;
}

function isCurrent(mutant: Mutant): mutant is SitedMutant {
  return (
    isSited(mutant) && !mutant.outdated && !leavesRoot(mutant.toolFolder) && isWithin(mutant.toolFolder, mutant.file)
  );
}

function textOnDisk(file: string, { root }: RetestRequest): string | undefined {
  return readText(join(root, file))?.text;
}

function hasChanged(file: string, request: RetestRequest): boolean {
  return textOnDisk(file, request) !== request.files.text(file)?.text;
}

function problemOf(error: unknown, tool: MutationTool, batch: Batch, project: Codebase): RetestProblem {
  const { message, log, failedTests } =
    error instanceof NotRun ? error : new NotRun(`${tool.name} could not be run: ${messageOf(error)}`);
  const command = commandLine(tool.retester.command(batch, project));
  return { tool: tool.id, folder: batch.folder, message, failedTests, log, command };
}

function verdictOf(status: MutantStatus, tool: string): ToolVerdict {
  switch (status) {
    case 'killed':
      return { outcome: 'killed', message: 'A test now fails on this mutant.' };
    case 'timeout':
      return { outcome: 'killed', message: 'The tests time out on this mutant, which counts as detected.' };
    case 'survived':
      return { outcome: 'survived', message: 'The tests still pass with this mutant.' };
    case 'uncovered':
      return { outcome: 'survived', message: 'No test reaches this mutant.' };
    case 'invalid':
      return notRun(`${tool} could not build or start this mutant, so no test judged it.`);
    case 'ignored':
      return notRun(`${tool} is told to ignore this mutant. Remove its suppression to test it.`);
    case 'pending':
      return notRun(`${tool} ended without testing this mutant. Run it yourself to see why.`);
  }
}

function notRun(message: string): ToolVerdict {
  return { outcome: 'not-run', message };
}
