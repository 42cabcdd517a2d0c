// Measures coverage at the merge base, to tell a breach that a change inherits from one that it causes.
import { join } from 'node:path';
import { isCoverageBreach } from '../analysis/gate/floors';
import { execute } from '../runs/execute';
import { baseChangeOf } from '../runs/mutation/base-change';
import { Crew } from '../runs/trials/crew';
import { asNoVerdict, NoVerdict } from '../runs/trials/no-verdict';
import { Trial } from '../runs/trials/trial';
import { noChange } from '../runs/trials/worker';
import { statOf } from '../workspace/disk/listing';
import { Project } from '../workspace/project';
import { RunFolders } from '../workspace/records/run-folders';
import type { Bench } from '../workspace/trials/bench';
import { intoCopy } from '../workspace/trials/into-copy';
import { stepsToRun } from './advised-steps';
import type { Judged, Verdict } from './judged';
import type { RunWatcher } from './run';

/** Whether a floor is breached, and nothing yet says if it was so before the change. */
export function needsBaseFloors({ project, verdict: { changed, floors } }: Judged): boolean {
  return changed !== null && floors.some(isCoverageBreach) && project.floorsAt(changed.commit) === undefined;
}

/** Stores the figures, or gives a sentence on why it could not. */
export async function measureBaseFloors({ project, verdict }: Judged, watcher: RunWatcher): Promise<string[]> {
  const commit = verdict.changed?.commit ?? '';
  try {
    const { floors } = await Trial.use(project, {}, watcher, async (trial) => {
      const { overlay } = await baseChangeOf(trial, commit);
      return Crew.inTurn(trial, ({ first }) => judgeCopy(trial, first.bench), overlay);
    });
    const measured = floors.flatMap(({ measure, label, percent, figure, files }) =>
      measure === 'coverage' && figure !== null ? { label, percent, figure, files } : [],
    );
    new RunFolders(project.root.realPath).keep('base-floors', commit, measured);
    return [];
  } catch (error) {
    return [
      `Coverage could not be measured at the merge base, so each breach counts as new: ${asNoVerdict(error).message}`,
    ];
  }
}

/** Starts the tests as in the project, but in the copy, and judges that by its own settings. */
async function judgeCopy({ project, policy, watcher }: Trial, bench: Bench): Promise<Verdict> {
  const { layout } = bench;
  await bench.lay(noChange);
  const copy = new Project(join(layout.root, project.root.scope), { outlines: project.outlines });
  // The copy is no repository, so git is not asked.
  copy.configure({ trusted: false, oneJob: true });
  await copy.refresh();
  const id = RunFolders.newId();
  const into = new RunFolders(copy.root.realPath).folderOf(id);
  const planned = await stepsToRun(project, policy, { kinds: ['tests', 'coverage'], into, own: policy.ownCommands });
  const steps = planned.steps
    .filter(({ folder }) => statOf(join(layout.root, folder)) !== null)
    .map((step) => intoCopy({ ...step, tracer: undefined }, project.root, layout));
  const plan = { ...planned, steps, id, job: null, request: null, notes: [], whole: null };
  watcher.onProgress?.('Measuring coverage at the merge base');
  const run = await execute(copy, policy, plan, { signal: watcher.signal, onLine: watcher.onLine });
  if (run.outcome !== 'done') throw new NoVerdict('its tests do not pass.');
  await copy.refresh();
  const verdict = await copy.verdict();
  if (verdict.blockers.length > 0) throw new NoVerdict(verdict.blockers.join(' '));
  return verdict;
}
