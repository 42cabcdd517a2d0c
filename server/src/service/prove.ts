// Do the tests notice this change? It runs them, tests the mutants that the change puts in doubt, and judges.
import { resolve } from 'node:path';
import { sum } from '../base/collections';
import { refusal, type Refusal } from '../model/plan';
import type { ResultCounts, RunResult } from '../model/run';
import { baseOfCi } from '../workspace/history/ci-base';
import { measureBaseFloors, needsBaseFloors } from './base-floors';
import type { CheckedFolder } from './checked-folder';
import type { Judged } from './judged';
import { type RunRequest, runTools, type RunWatcher } from './run';

export interface ProveRequest extends Pick<RunRequest, 'shard' | 'job' | 'out'> {
  /** Absolute, or from the opened folder. With any, or with `all`, nothing is compared with a base. */
  readonly paths?: readonly string[];
  readonly all?: boolean;
  /** By default the CI service's base, or else the default branch. */
  readonly changedSince?: string;
}

export interface Proof {
  readonly run: RunResult;
  readonly judged: Judged;
  readonly results: ResultCounts;
}

const cancelled = refusal(
  'The run was cancelled. What was tested is kept, and the next run goes on from there.',
  'cannot-judge',
);

export async function prove(
  folder: CheckedFolder,
  request: ProveRequest,
  watcher: RunWatcher,
): Promise<Proof | Refusal> {
  const { project } = folder;
  const { paths = [], all = false, job, out, shard } = request;
  const changedSince = all || paths.length > 0 ? undefined : (request.changedSince ?? baseOfCi(process.env) ?? '');
  await project.refresh();
  // An export must hold the tests' reports too.
  const current = all || out !== undefined ? new Set<string>() : project.runs.current;
  const kinds = ['tests', 'coverage', 'mutation'] as const;
  const wanted = paths.map((path) => ({ path }));
  const run = await runTools(
    folder,
    { kinds, paths: wanted, changedSince, job, out, shard, proof: { current } },
    watcher,
  );
  if ('refused' in run) return run;
  if (run.outcome === 'cancelled') return cancelled;
  const names = paths.map((path) => project.root.nameOf(resolve(folder.path, path)));
  const judge = (): Promise<Judged> =>
    folder.judge({ changedSince: changedSince ?? null, paths: paths.length === 0 ? undefined : names });
  const first = await judge();
  const looksBack = run.outcome === 'done' && shard === undefined && needsBaseFloors(first);
  const notes = looksBack ? await measureBaseFloors(first, watcher) : [];
  if (watcher.signal.aborted) return cancelled;
  const judged = looksBack ? await judge() : first;
  const total = (name: keyof ResultCounts): number => sum(run.steps, ({ results }) => results?.[name] ?? 0);
  return {
    run: { ...run, notes: [...run.notes, ...notes] },
    judged: withRun(judged, run),
    results: { tested: total('tested'), reused: total('reused'), due: total('due') },
  };
}

/** `check` does not require mutants to have been tested. For `prove`, an untested one means that it cannot judge. */
function withRun(judged: Judged, { steps }: RunResult): Judged {
  const { verdict } = judged;
  const open = steps.filter(({ outcome, results }) => outcome !== 'done' || (results?.due ?? 0) > 0);
  if (open.length === 0 || verdict.outcome !== 'holds') return judged;
  const blockers = open.map(({ step, message }) => `${step.tool}: ${message.split('\n')[0]}`);
  return { ...judged, verdict: { ...verdict, outcome: 'cannot-judge', blockers } };
}
