import { resolve } from 'node:path';
import { stableHash } from '../base/hash';
import { folderLabel, isWithin } from '../base/paths';
import { someOf } from '../base/words';
import type { Policy } from '../config/policy';
import type { ReportKind } from '../model/facts';
import { placeOf } from '../model/findings';
import { refusal, type Refusal } from '../model/plan';
import type { RunResult, Shard } from '../model/run';
import { recordsFolder } from '../model/stamp';
import { leftOutLines } from '../present/steps';
import { execute, type PlannedRun, plannedStep } from '../runs/execute';
import { findPackages } from '../toolchains/packages';
import { mutatingPackage, ownStep, planSteps, type RunWishes } from '../mutators/plan-run';
import type { Narrowing } from '../mutators/run';
import { filesOfShard } from '../results/shards';
import { statOf } from '../workspace/disk/listing';
import { withAnswers } from '../workspace/process/machine';
import type { RunWatcher } from '../workspace/process/run-commands';
import { Project } from '../workspace/project';
import { RunFolders } from '../workspace/records/run-folders';
import { searchOf, stepsToRun } from './advised-steps';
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
  readonly shard?: Pick<Shard, 'index' | 'of'>;
  /** For `prove`, with the ids of the steps of tests that need not run again. */
  readonly proof?: { readonly current: ReadonlySet<string> };
}

/** A `CheckedFolder`, a `LiveFolder` or what they give. */
export type Opened = Pick<Analysed, 'project'>;

/** What a run would start. Nothing has been started or written yet. */
export interface RunPlan extends Pick<PlannedRun, 'steps' | 'leftOut' | 'notes'> {
  start(watcher: RunWatcher): Promise<RunResult>;
}

/** Runs the project's own tools, so that they write reports. */
export async function runTools(opened: Opened, request: RunRequest, watcher: RunWatcher): Promise<RunResult | Refusal> {
  const plan = await planRun(opened, request, watcher);
  return 'refused' in plan ? plan : plan.start(watcher);
}

/** With a `watcher`, it may run some tests of the merge base to see what a change puts in doubt. */
export async function planRun(
  { project: { root, settings, outlines } }: Opened,
  request: RunRequest,
  watcher?: RunWatcher,
): Promise<RunPlan | Refusal> {
  if (!settings.trusted)
    return refusal("This runs the project's own tools, which Restricted Mode forbids. Trust this workspace first.");
  // The tools read the disk, so the editor's buffers are left out. No report needs to be read either.
  const project = new Project(root.absolute(root.scope), { scanOnly: true, outlines });
  // Pulled results may save work for named paths, but a change or a whole run is always tested locally.
  const withoutPulled = request.changedSince !== undefined || !request.paths?.length;
  project.configure({ keepsWarm: settings.keepsWarm, withoutPulled });
  await project.refresh();
  const { policy } = await project.analysis();
  const [wrong] = policy.problems;
  if (wrong !== undefined) return refusal(`${placeOf(wrong)}: ${wrong.message}`, 'broken-file');
  if (project.tracked.some((file) => isWithin(recordsFolder, file)))
    return refusal(
      `git tracks files in ${recordsFolder}, so no run in it would be believed. Run: git rm -r --cached ${recordsFolder}`,
    );
  const { command, kinds = [], job = null, out } = request;
  const id = RunFolders.newId();
  const into = new RunFolders(root.realPath).folderOf(id);
  const given = command && ownStep({ folder: root.scope, kinds, into: `${into}/1`, own: 'given' }, command);
  const choice = given ? { ...nothingMore, steps: [given] } : await choose(project, policy, request, into, watcher);
  if ('refused' in choice) return choice;
  const plan = {
    ...withoutCurrentTests(choice, request),
    id,
    job,
    out,
    shard: shardOf(request),
    isProof: request.proof !== undefined,
  };
  return { ...plan, start: (own) => execute(project, policy, plan, own) };
}

function shardOf({ shard, paths = [], changedSince }: RunRequest): Shard | undefined {
  return shard && { ...shard, isOfWhole: paths.length === 0 && changedSince === undefined };
}

/** This shard's files among the targets. */
function sharingOf({ files }: Project, shard: Shard | undefined, all: Narrowing): RunWishes['sharing'] {
  if (shard === undefined) return undefined;
  const sizes = new Map(all.targets.map(({ file }) => [file, files.text(file)?.text.replace(/\s/g, '').length ?? 0]));
  const own = filesOfShard(shard, sizes);
  const targets = all.targets.filter(({ file }) => own.has(file));
  return { shard, files: { ...all, targets, isOfWhole: shard.isOfWhole } };
}

function withoutCurrentTests(choice: Choice, { proof }: RunRequest): Choice {
  const tests = choice.steps.filter(({ kinds }) => !kinds.includes('mutation'));
  if (tests.length === 0 || !tests.every((step) => proof?.current.has(plannedStep(step, '').id))) return choice;
  const whole = choice.whole?.kinds.includes('mutation') ? { ...choice.whole, kinds: ['mutation' as const] } : null;
  return { ...choice, steps: choice.steps.filter((step) => !tests.includes(step)), whole };
}

type Choice = Omit<PlannedRun, 'id' | 'job' | 'out'>;

const nothingMore = { leftOut: [], notes: [], whole: null, request: null };

const noToolchain =
  'Unproven found no package with tests that it knows how to run. Name a command under [run] in unproven.toml, or give one after `--`.';

async function choose(
  project: Project,
  policy: Policy,
  request: RunRequest,
  into: string,
  watcher?: RunWatcher,
): Promise<Choice | Refusal> {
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
  const usualKinds: readonly ReportKind[] = isNarrow ? ['mutation'] : ['tests', 'coverage'];
  const kinds = request.kinds?.length ? request.kinds : usualKinds;
  const wishes = { kinds, into, own: policy.ownCommands, paths: paths.map(({ path }) => path) };
  if (!isNarrow || !kinds.includes('mutation')) {
    if (changedSince !== undefined) return refusal('Only a mutation run can be narrowed to the changed lines.');
    const all = request.shard && (await targetsOf(project, policy, [], undefined));
    if (all && 'refused' in all) return all;
    const sharing = all && sharingOf(project, shardOf(request), all);
    const planned = await stepsToRun(project, policy, { ...wishes, sharing });
    if (planned.steps.length === 0)
      return refusal([noToolchain, ...leftOutLines(planned.leftOut)].join(' '), 'cannot-judge');
    // Measuring runs the tests too.
    const replaced = kinds.includes('coverage') ? [...kinds, 'tests' as const] : kinds;
    return { ...nothingMore, ...planned, whole: isNarrow ? null : { folder: root.scope, kinds: replaced } };
  }

  const narrowing = await targetsOf(project, policy, paths, changedSince, watcher);
  if ('refused' in narrowing) return narrowing;
  const { packages, planned, left } = await withAnswers(root, (machine) => {
    const search = searchOf(project, policy, machine);
    const { tested } = findPackages({ ...search, named: wishes.paths });
    const files = narrowing.targets.map(({ file }) => file);
    return {
      packages: tested,
      planned: planSteps(search, { ...wishes, narrowing, sharing: sharingOf(project, shardOf(request), narrowing) }),
      left: files.filter((file) => mutatingPackage(tested, file, search.preferences) === undefined),
    };
  });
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
  const where = changedSince === undefined ? someOf(wishes.paths.map(folderLabel)) : 'the changed lines';
  const notes = [
    ...(planned.steps.some(({ narrow }) => narrow !== undefined) ? [] : [`There is nothing to mutate in ${where}.`]),
    ...(left.length === 0
      ? []
      : [`Not mutated, for lack of a package with tests or of a mutation tool: ${someOf(left)}.`]),
  ];
  return {
    ...planned,
    notes,
    whole:
      paths.length === 0 && kinds.includes('coverage') ? { folder: root.scope, kinds: ['tests', 'coverage'] } : null,
    base: paths.length === 0 && root.scope === '' ? (narrowing.changedSince ?? undefined) : undefined,
    request: stableHash(root.scope, changedSince === undefined ? '-' : 'changed', JSON.stringify(paths)),
  };
}
