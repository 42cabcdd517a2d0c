// After a save, runs the affected functions' due mutants against the tests that reach them. It updates marks, not a
// verdict.
import { lastPart } from '../base/words';
import { unitAround } from '../results/moved-code';
import { own } from '../mutators/own/tool';
import { belongsToTests } from '../results/test-files';
import { listOwn } from '../runs/mutation/mutation-step';
import { isDue, type FileRanges, settle, storedIn } from '../runs/mutation/settle';
import { Recorder } from '../runs/trials/recorder';
import { Trial, type TrialWatcher } from '../runs/trials/trial';
import { RunFolders } from '../workspace/records/run-folders';
import { stepsToRun } from './advised-steps';
import type { Analysed } from './judged';
import { targetsOf } from './run-targets';

/** `ref` is as for `--changed`. Throws `NoVerdict`, and the signal's reason. */
export function proveSaved(
  { project }: Pick<Analysed, 'project'>,
  file: string,
  ref: string,
  watcher: TrialWatcher,
): Promise<void> {
  return Trial.use(project, { withReports: true }, watcher, async (trial) => {
    const recorder = new Recorder(trial);
    const listed = belongsToTests(file) ? [] : await listChanged(trial, file, ref, recorder);
    await settle(trial, [...listed, ...(await concerned(trial, file))], recorder, {
      unconfirmed: true,
      onlyQuick: true,
    });
  });
}

/** A tool of the project's is too slow to start for each save, so only our own mutants are listed. */
async function listChanged(trial: Trial, file: string, ref: string, recorder: Recorder): Promise<FileRanges[]> {
  const { project, policy } = trial;
  const narrowing = await targetsOf(project, policy, [{ path: file }], ref, 'only-changed');
  if ('refused' in narrowing) return [];
  const targets = narrowing.targets.map((target) => ({ ...target, isNamed: false }));
  const into = new RunFolders(project.root.realPath).folderOf('saved');
  const wishes = { kinds: ['mutation'] as const, own: [], into, narrowing: { ...narrowing, targets } };
  const { steps } = await stepsToRun(project, policy, wishes);
  const step = steps.find(({ tool }) => tool === own.name);
  return step === undefined ? [] : listOwn(trial, step, own, recorder);
}

/** The functions with due mutants that a file of tests has killed a mutant of, reaches, or names. */
async function concerned(trial: Trial, saved: string): Promise<FileRanges[]> {
  const { project, suite } = trial;
  const tests = suite.byFile.get(saved);
  const reach = await trial.reach();
  const scopes: FileRanges[] = [];
  for (const file of tests === undefined ? [] : project.results.byFile.keys()) {
    const version = await trial.versionOf(file);
    if (version === null) continue;
    const units = (await storedIn(trial, { version, ranges: null })).flatMap(({ mutant }) => {
      const unit = mutant.range && isDue(mutant) ? unitAround(version, mutant.range) : undefined;
      const isConcerned =
        tests?.tests.length === 0 ||
        mutant.verdict?.basis?.killer?.file === saved ||
        tests?.mentions.has(lastPart(unit?.name ?? '')) === true ||
        reach.reaching(version, unit).some((trace) => trace.file === saved);
      return unit !== undefined && isConcerned ? unit : [];
    });
    if (units.length > 0) scopes.push({ version, ranges: [...new Set(units)] });
  }
  return scopes;
}
