import { resolve } from 'node:path';
import { folderLabel, isWithin } from '../base/paths';
import { someOf } from '../base/words';
import type { Policy } from '../config/policy';
import type { ReportKind } from '../model/facts';
import { placeOf } from '../model/findings';
import { refusal, type Refusal } from '../model/plan';
import type { RunResult, Step } from '../model/run';
import { doingWords } from '../present/steps';
import { type PackageSearch, testedPackages } from '../toolchains/packages';
import { isMutatedBy, planSteps } from '../tools/plan-run';
import { statOf } from '../workspace/disk/listing';
import { machineOf } from '../workspace/process/machine';
import { narrowRunName, removeNarrowRun, removeRepeated, removeReplaced } from '../workspace/process/narrow-runs';
import type { RunWatcher } from '../workspace/process/run-commands';
import { runStep, type StepRun } from '../workspace/process/run-step';
import { Project } from '../workspace/project';
import { Stamper } from '../workspace/stamps/stamper';
import type { Analysed } from './judged';
import { targetsOf, type WantedPath } from './run-targets';

export type { RunWatcher, WantedPath };

export interface RunRequest {
  /** With none: mutation when `paths` or `changedSince` is given, and otherwise tests and coverage. */
  readonly kinds?: readonly ReportKind[];
  /** Absolute, or from the opened folder. They narrow a mutation run, and choose the packages whose tests run. */
  readonly paths?: readonly WantedPath[];
  /** Mutate only the lines changed since the merge base with this ref; `''` picks the default branch. */
  readonly changedSince?: string;
  /** A command to run in the opened folder in place of the project's tools. It must write each of `kinds`. */
  readonly command?: readonly string[];
  readonly job?: string;
  /** An absolute folder that gets copies of the reports and their stamp. */
  readonly out?: string;
}

/** A `CheckedFolder`, a `LiveFolder` or what they give. */
type Opened = Pick<Analysed, 'project'>;

/** What a run would start. Nothing has been started or written yet. */
export interface RunPlan {
  readonly steps: readonly Step[];
  readonly notes: readonly string[];
  /** Runs the steps one after the other, and stamps their reports. A cancelled run leaves no process behind. */
  start(watcher: RunWatcher): Promise<RunResult>;
}

/** Runs the project's own tools, so that they write reports. */
export async function runTools(opened: Opened, request: RunRequest, watcher: RunWatcher): Promise<RunResult | Refusal> {
  const plan = await planRun(opened, request);
  return 'refused' in plan ? plan : plan.start(watcher);
}

export async function planRun(
  { project: { root, settings } }: Opened,
  request: RunRequest,
): Promise<RunPlan | Refusal> {
  if (!settings.trusted)
    return refusal("This runs the project's own tools, which Restricted Mode forbids. Trust this workspace first.");
  // The tools read the disk, so the editor's buffers are left out. No report needs to be read either.
  const project = new Project(root.absolute(root.scope), { scanOnly: true });
  await project.refresh();
  const { policy } = await project.analysis();
  const [wrong] = policy.problems;
  if (wrong !== undefined) return refusal(`${placeOf(wrong)}: ${wrong.message}`, 'broken-file');
  const { command, kinds = [] } = request;
  const choice =
    command === undefined
      ? await choose(project, policy, request)
      : { steps: [{ tool: command[0] ?? '', folder: root.scope, kinds, commands: [{ words: command }] }], notes: [] };
  return 'refused' in choice
    ? choice
    : { ...choice, start: (watcher) => start(project, policy, choice, request, watcher) };
}

/** The steps that `run` takes for these kinds, without `--path` or `--changed`. */
export function stepsFor({ project, analysis }: Analysed, kinds: readonly ReportKind[]): Step[] {
  return planSteps(searchOf(project), { kinds, own: analysis.policy.ownCommands });
}

function searchOf({ files, root }: Project): PackageSearch {
  return { files, machine: machineOf(root), scope: root.scope };
}

interface Choice extends Pick<RunPlan, 'steps' | 'notes'> {
  /** Set for a narrow run: its name, and the folders of the packages that it may have run in before. */
  readonly narrow?: { readonly name: string; readonly packages: readonly string[] };
}

const noToolchain =
  'Unproven found no package with tests that it knows how to run. Name a command under [run] in unproven.toml, or give one after `--`.';

async function choose(project: Project, policy: Policy, request: RunRequest): Promise<Choice | Refusal> {
  const { root } = project;
  const { changedSince } = request;
  const paths: WantedPath[] = [];
  for (const { path, lines } of request.paths ?? []) {
    const absolute = resolve(root.absolute(root.scope), path);
    const name = statOf(absolute) === null ? null : root.relative(absolute);
    if (name === null) return refusal(`${path} is no file or folder of this project.`);
    paths.push({ path: name, lines });
  }
  const isNarrow = paths.length > 0 || changedSince !== undefined;
  const kinds = request.kinds?.length
    ? request.kinds
    : isNarrow
      ? (['mutation'] as const)
      : (['tests', 'coverage'] as const);
  const search = searchOf(project);
  const wishes = { kinds, own: policy.ownCommands, paths: paths.map(({ path }) => path) };
  if (!isNarrow || !kinds.includes('mutation')) {
    if (changedSince !== undefined) return refusal('Only a mutation run can be narrowed to the changed lines.');
    const steps = planSteps(search, wishes);
    return steps.length === 0 ? refusal(noToolchain, 'cannot-judge') : { steps, notes: [] };
  }

  const narrowing = await targetsOf(project, policy, paths, changedSince);
  if ('refused' in narrowing) return narrowing;
  const packages = testedPackages(search);
  const left = narrowing.targets.map(({ file }) => file).filter((file) => !isMutatedBy(packages, file));
  const named = left.find((file) => wishes.paths.includes(file));
  if (packages.length === 0 && left.length > 0)
    return refusal(
      `${someOf(left)} cannot be mutated: there is no package with tests here that Unproven knows how to run.`,
      'cannot-judge',
    );
  if (named !== undefined)
    return refusal(
      `${named} cannot be mutated: it is no source file of a package with tests that Unproven knows how to run.`,
      'cannot-judge',
    );
  const name = narrowRunName([root.scope, changedSince ?? '-', JSON.stringify(paths)]);
  const steps = planSteps(search, { ...wishes, narrowing: { ...narrowing, into: name } });
  const where = changedSince === undefined ? someOf(wishes.paths.map(folderLabel)) : 'the changed lines';
  const notes = [
    ...(steps.some(({ narrow }) => narrow !== undefined) ? [] : [`There is nothing to mutate in ${where}.`]),
    ...(left.length === 0 ? [] : [`Not mutated, for lack of a package with tests: ${someOf(left)}.`]),
  ];
  const folders = packages
    .map(({ home }) => home.folder)
    .filter((folder) => isWithin(root.scope, folder) || isWithin(folder, root.scope));
  return { steps, notes, narrow: { name, packages: folders } };
}

async function start(
  project: Project,
  policy: Policy,
  choice: Choice,
  request: RunRequest,
  watcher: RunWatcher,
): Promise<RunResult> {
  const { root } = project;
  const { out, job = null } = request;
  const stamper = await Stamper.begin(project, job);
  const runs: StepRun[] = [];
  const notes = new Set(choice.notes);
  for (const step of choice.steps) {
    const isMutation = step.kinds.includes('mutation');
    watcher.onProgress?.(doingWords(step));
    const run = await runStep(step, { root, policy, folders: out === undefined ? [] : [out] }, watcher).catch(
      (error: unknown) => {
        removeNarrowRun(root, step);
        if (!watcher.signal.aborted) throw error;
        return null;
      },
    );
    if (run === null) return { outcome: 'cancelled', steps: runs, notes: ['The run was cancelled.'] };
    // What a narrow run leaves when it fails would hold up the gate until somebody deleted it.
    const isDropped = step.narrow !== undefined && (run.outcome !== 'done' || run.written.length === 0);
    if (isDropped) removeNarrowRun(root, step);
    runs.push(isDropped ? { ...run, written: [], reports: [] } : run);
    if (!isDropped && !(await stamper.keep(run)))
      notes.add(
        'The reports are not stamped, since the cache folder cannot be written; UNPROVEN_CACHE_DIR can name another.',
      );
    if (isMutation && step.narrow === undefined && run.outcome === 'done' && request.command === undefined)
      removeReplaced(root, step);
  }
  const outcome = (['not-run', 'failed'] as const).find((bad) => runs.some((run) => run.outcome === bad)) ?? 'done';
  if (choice.narrow !== undefined && outcome === 'done')
    removeRepeated(root, choice.narrow.packages, choice.narrow.name);
  if (out !== undefined) {
    await stamper.export(runs, out);
    notes.add(`The reports and their stamp are in ${folderLabel(root.nameOf(out))}.`);
  }
  return { outcome, steps: runs, notes: [...notes] };
}
