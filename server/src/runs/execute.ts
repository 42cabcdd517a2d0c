// Carries out a plan, and keeps its record.
import { stableHash } from '../base/hash';
import { folderLabel, isWithin } from '../base/paths';
import type { Policy } from '../config/policy';
import type { LeftOut, RunResult, Step, StepResult } from '../model/run';
import type { Stamp, StampedStep } from '../model/stamp';
import { doingWords, invocationLine, stepHeading } from '../present/steps';
import type { PlannedSteps } from '../mutators/plan-run';
import type { RunWatcher } from '../workspace/process/run-commands';
import type { Project } from '../workspace/project';
import { RunFolders } from '../workspace/records/run-folders';
import { RunRecord } from '../workspace/records/run-record';
import { removeUnusedCopies } from '../workspace/trials/copy-slots';
import { runMutationStep } from './mutation/mutation-step';
import { runStep } from './run-step';
import { traceCargoTargets } from './traces/cargo';
import { traceGoTests } from './traces/go';
import { withJvmTracer } from './traces/jvm';
import { traceWith } from './traces/tracing';
import { Trial } from './trials/trial';

export interface PlannedRun extends PlannedSteps, Pick<Stamp, 'id' | 'job' | 'whole' | 'request' | 'base' | 'shard'> {
  readonly notes: readonly string[];
  /** An absolute folder that gets the stamp and copies of the reports. */
  readonly out?: string;
  /** For `prove`: coverage that cannot be measured is only mentioned, and no mutant is tested once a step has failed. */
  readonly isProof?: boolean;
}

const laterTracers = { go: traceGoTests, cargo: traceCargoTargets, jvm: null };

/** Runs the steps one after the other. A cancelled run leaves no process and no sandbox behind. */
export async function execute(
  project: Project,
  policy: Policy,
  plan: PlannedRun,
  given: RunWatcher,
): Promise<RunResult> {
  const { root } = project;
  const { id, job, whole, request, out } = plan;
  const narrow = plan.steps.filter((step) => step.narrow !== undefined);
  const planned = plan.steps.map((step) => plannedStep(step, step.narrow ? `${request} ${narrow.indexOf(step)}` : ''));
  const notes = [...plan.notes];
  const record = await RunRecord.begin(project, {
    id,
    job,
    whole,
    request,
    base: plan.base,
    shard: plan.shard,
    out,
    steps: planned,
    leftOut: plan.leftOut,
  });
  const watcher: RunWatcher = {
    ...given,
    onCommand(step, command) {
      record.log(`== ${stepHeading(step)}\n$ ${invocationLine(command, step)}`);
      given.onCommand?.(step, command);
    },
    onLine(line) {
      record.log(line);
      given.onLine?.(line);
    },
  };
  const results: StepResult[] = [];
  const reached: string[] = [];
  const unreached: LeftOut[] = [];
  const wasReached = (folder: string): boolean => reached.some((path) => isWithin(folder, path));
  const leftOut = (): LeftOut[] => [...plan.leftOut.filter(({ folder }) => !wasReached(folder)), ...unreached];
  let [isComplete, suiteMilliseconds] = [false, 0];
  const folders = new RunFolders(root.realPath);
  const testsAll = plan.steps.some((step) => step.listsOnly && step.narrow === undefined);
  const afreshSince = testsAll ? folders.beginAfresh() : undefined;
  try {
    for (const [index, step] of plan.steps.entries()) {
      const pending = planned[index] as StampedStep;
      if (step.mayBeCovered && wasCovered(step, plan.steps, reached)) {
        record.endStep(pending.id, [{ ...pending, outcome: 'done', finishedAt: new Date().toISOString() }], []);
        continue;
      }
      if (
        plan.isProof &&
        step.kinds.includes('mutation') &&
        results.some((one) => one.outcome !== 'done' && !one.step.kinds.includes('mutation'))
      ) {
        record.endStep(pending.id, [], []);
        continue;
      }
      watcher.onProgress?.(doingWords(step));
      record.removeSandboxes(step);
      const [context, startedAt] = [{ root, policy, out }, Date.now()];
      const run = await (step.kinds.includes('mutation')
        ? Trial.use(project, { withReports: true, suiteMilliseconds, afreshSince }, watcher, (trial) =>
            runMutationStep(trial, step, pending, context, watcher),
          )
        : runStep(await withJvmTracer(project, step, watcher.signal), pending, context, watcher)
      ).finally(() => record.removeSandboxes(step));
      if (step.kinds.includes('tests')) suiteMilliseconds += Date.now() - startedAt;
      const tracer = run.results[0]?.outcome === 'done' && step.tracer && laterTracers[step.tracer.of];
      if (tracer) await traceWith(tracer, { project, step }, Date.now() - startedAt, watcher.signal);
      const counting = plan.isProof ? 1 : Infinity;
      record.endStep(pending.id, run.stamped.slice(0, counting), run.building);
      results.push(...run.results.slice(0, counting));
      notes.push(
        ...run.results.slice(counting).map(({ message }) => `With coverage this would be quicker. ${message}`),
      );
      for (const path of run.reached) reached.push(path);
      const members = run.results[0]?.outcome === 'done' && run.reached.length > 0 ? (step.members ?? []) : [];
      const reason = `it has tests, but \`${step.tool}\` ran none of them`;
      unreached.push(
        ...members.filter((one) => !wasReached(one)).map((folder) => ({ folder, reason, isHarmless: false })),
      );
    }
    isComplete = true;
    if (testsAll) folders.endAfresh();
  } catch (error) {
    if (!watcher.signal.aborted) throw error;
  } finally {
    await record.end(isComplete ? 'complete' : 'cancelled', leftOut());
  }
  // Every run cleans up, or the copies would stay forever once someone stops using `try`.
  await removeUnusedCopies();
  const common = { steps: results, leftOut: leftOut(), log: root.nameOf(record.logPath) };
  if (!isComplete) return { ...common, outcome: 'cancelled', notes: ['The run was cancelled.'] };
  const outcome = (['failed', 'not-run'] as const).find((bad) => results.some((one) => one.outcome === bad)) ?? 'done';
  const exported = out === undefined ? [] : [`The reports and their stamp are in ${folderLabel(root.nameOf(out))}.`];
  return { ...common, outcome, notes: [...notes, ...exported] };
}

/** Whether tests of the package itself have run, and not only those of a package inside it. */
function wasCovered({ folder, observation }: Step, steps: readonly Step[], reached: readonly string[]): boolean {
  const isPython = observation?.of.includes('python') === true;
  const inner = steps.filter((other) => other.folder !== folder && isWithin(folder, other.folder));
  const isOwn = (path: string): boolean =>
    isWithin(folder, path) && path.endsWith('.py') === isPython && !inner.some((other) => isWithin(other.folder, path));
  return reached.some(isOwn);
}

/** The id leaves out what may differ between runs of one step, such as the runner or whether coverage is on. */
export function plannedStep(step: Step, part: string): StampedStep {
  const { tool, folder, kinds, own, observation, commands } = step;
  const what =
    own === undefined
      ? kinds.includes('mutation')
        ? tool
        : (observation?.of.join() ?? tool)
      : JSON.stringify(commands[0]?.words);
  return {
    // Six hex digits tell a folder's commands apart, but are too few to confirm a guessed password in a command.
    id: stableHash(what, part).slice(0, 6) + stableHash(folder).slice(0, 10),
    name: tool,
    folder,
    kinds,
    given: own === 'given',
    outcome: 'pending',
    failure: null,
    finishedAt: null,
    subset: step.narrow !== undefined,
    reports: [],
  };
}
