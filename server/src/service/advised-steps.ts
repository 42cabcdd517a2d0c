import { onceForEach, remembered } from '../base/collections';
import type { Policy } from '../config/policy';
import type { Step } from '../model/run';
import type { StepsFor } from '../present/doctor';
import type { Machine } from '../toolchains/package';
import type { PackageSearch } from '../toolchains/packages';
import { planSteps } from '../mutators/plan-run';
import { machineOf } from '../workspace/process/machine';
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

export function searchOf({ files, root }: Project, { ownArguments, ignores }: Policy, machine: Machine): PackageSearch {
  return { files, machine, scope: root.scope, ownArguments, ignores };
}
