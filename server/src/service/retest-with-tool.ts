// PIT's mutants have no text, so only PIT can test them again. It is run on their methods.
import { commandLine } from '../base/command-line';
import type { MutantStatus } from '../model/facts';
import type { Mutant } from '../model/finding';
import type { RetestProblem } from '../model/retest';
import type { StepResult } from '../model/run';
import { toolOf } from '../mutators/registry';
import { plannedStep } from '../runs/execute';
import { runMutationStep } from '../runs/mutation/mutation-step';
import { Trial, type TrialWatcher } from '../runs/trials/trial';
import { Project } from '../workspace/project';
import { RunFolders } from '../workspace/records/run-folders';
import { stepsToRun } from './advised-steps';
import { targetsOf } from './run-targets';

type ToolStatus = { readonly status: MutantStatus; readonly testFiles: readonly string[] } | { readonly why: string };

/** The verdicts go to the store alone: a re-test is no run of the project. Throws the signal's reason. */
export async function retestWithTool(
  opened: Project,
  mutants: readonly Mutant[],
  watcher: TrialWatcher,
): Promise<{ statuses: Map<Mutant, ToolStatus>; problems: RetestProblem[] }> {
  const [statuses, problems] = [new Map<Mutant, ToolStatus>(), [] as RetestProblem[]];
  const runnable = mutants.filter(({ tool }) => toolOf(tool) !== undefined);
  for (const mutant of mutants)
    statuses.set(mutant, {
      why: `Unproven cannot run ${mutant.tool}. Run it again yourself; the new report is picked up.`,
    });
  if (runnable.length === 0) return { statuses, problems };

  const { root, outlines } = opened;
  const project = new Project(root.absolute(root.scope), { outlines });
  await project.refresh();
  const { policy } = await project.analysis();
  const paths = runnable.map(({ file, range }) => {
    const line = project.files.text(file ?? '')?.lineAt(range?.start ?? 0) ?? 1;
    return { path: file ?? '', lines: { first: line, last: line } };
  });
  const narrowing = await targetsOf(project, policy, paths, undefined);
  const [folders, id, startedAt] = [new RunFolders(root.realPath), RunFolders.newId(), Date.now()];
  const wishes = {
    kinds: ['mutation'] as const,
    own: [],
    into: folders.folderOf(id),
    paths: paths.map(({ path }) => path),
  };
  const steps = 'refused' in narrowing ? [] : (await stepsToRun(project, policy, { ...wishes, narrowing })).steps;
  folders.create(id);
  try {
    for (const step of steps) {
      watcher.onProgress?.(`Running ${step.tool}`);
      const run = await Trial.use(project, { withReports: true }, watcher, (trial) =>
        runMutationStep(trial, step, plannedStep(step, ''), { root, policy, out: undefined }, watcher),
      );
      const { outcome, message } = run.results[0] as StepResult;
      const [first = '', ...log] = message.split('\n').filter((line) => line !== 'Its last lines were:');
      const command = commandLine(step.commands[0]?.words.filter((word) => !word.includes(id)) ?? []);
      if (outcome !== 'done')
        problems.push({
          tool: runnable[0]?.tool ?? '',
          folder: step.folder,
          message: first,
          failedTests: [],
          log,
          command,
        });
    }
  } finally {
    folders.remove(id);
  }
  await project.refreshResults();
  const analysis = await project.analysis();
  for (const mutant of runnable) {
    const { verdict } = (await analysis.mutantsOf(mutant.file ?? '')).find((one) => one.id === mutant.id) ?? {};
    const killer = verdict?.basis?.killer;
    const why = problems[0]?.message ?? `${toolOf(mutant.tool)?.name} excludes this mutant or no longer makes it.`;
    const isFresh = verdict !== undefined && verdict.at >= startedAt;
    statuses.set(mutant, isFresh ? { status: verdict.status, testFiles: killer ? [killer.file] : [] } : { why });
  }
  return { statuses, problems };
}
