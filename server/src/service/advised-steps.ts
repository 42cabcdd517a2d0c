import { onceForEach, remembered } from '../base/collections';
import type { Policy } from '../config/policy';
import type { Step } from '../model/run';
import type { StepsFor } from '../present/doctor';
import type { Machine } from '../toolchains/package';
import { holds } from '../toolchains/packages';
import { familyOf } from '../languages/code';
import { ownTool } from '../model/trial';
import type { Preferences } from '../mutators/choice';
import { type PlannedSteps, planSteps, type RunSearch, type RunWishes } from '../mutators/plan-run';
import { Baseline, baselineOf } from '../reviews/baseline/baseline';
import { listFiles } from '../reviews/reviewed-lists';
import { machineOf, withAnswers } from '../workspace/process/machine';
import type { Project } from '../workspace/project';
import { RunFolders } from '../workspace/records/run-folders';

const plansOf = onceForEach((_listing: object) => onceForEach((_policy: Policy) => new Map<string, readonly Step[]>()));

/** The view asks after each keystroke, so steps are planned again only when files come or go, or the settings change. */
export function advisedSteps(project: Project, policy: Policy | undefined): StepsFor {
  if (policy === undefined) return () => [];
  const { files, root } = project;
  const wishes = { own: policy.ownCommands, into: new RunFolders(root.realPath).folderOf('next') };
  return (kinds) =>
    remembered(
      plansOf(files.listing)(policy),
      kinds.join(),
      () => planSteps(searchOf(project, policy, machineOf(root)), { ...wishes, kinds }).steps,
    );
}

/** The steps of a real run. Unlike `advisedSteps`, this may ask the installed tools about themselves. */
export function stepsToRun(project: Project, policy: Policy, wishes: RunWishes): Promise<PlannedSteps> {
  return withAnswers(project.root, (machine) => planSteps(searchOf(project, policy, machine), wishes));
}

export function searchOf({ files, root }: Project, policy: Policy, machine: Machine): RunSearch {
  const { ownArguments, ignores, mutationChoices: choices } = policy;
  const isRecorded: Preferences['isRecorded'] = ({ id }, { home, toolchain }) => {
    const ledgers = listFiles(policy.configuredFolders).map((file) => files.text(file)?.text ?? '');
    const entries = ledgers.flatMap((text) => [...text.matchAll(/^file = "(.*)"$[^]*?^tool = "(.*)"$/gm)]);
    const isHere = (file: string): boolean => holds(home, file) && familyOf(file) === toolchain.family;
    const baseline = baselineOf(files, policy.configuredFolders);
    // A baseline does not name tools. Where it holds our own mutants, `[mutation]` says so.
    const guarded = baseline instanceof Baseline && id !== ownTool ? [...baseline.tested.keys()] : [];
    return guarded.some(isHere) || entries.some(([, file = '', tool]) => tool === id && isHere(file));
  };
  return { files, machine, scope: root.scope, ownArguments, ignores, preferences: { choices, isRecorded } };
}
