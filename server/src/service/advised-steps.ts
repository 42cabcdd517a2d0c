import { onceForEach, remembered } from '../base/collections';
import type { Policy } from '../config/policy';
import type { Step } from '../model/run';
import type { StepsFor } from '../present/doctor';
import { planSteps } from '../tools/plan-run';
import { machineOf } from '../workspace/process/machine';
import type { Project } from '../workspace/project';

const plansOf = onceForEach((_listing: object) => onceForEach((_policy: Policy) => new Map<string, Step[]>()));

/** The view asks after each keystroke, so steps are planned again only when files come or go, or the settings change. */
export function advisedSteps({ files, root }: Project, policy: Policy | undefined): StepsFor {
  if (policy === undefined) return () => [];
  const search = { files, machine: machineOf(root), scope: root.scope };
  return (kinds) =>
    remembered(plansOf(files.listing)(policy), kinds.join(), () =>
      planSteps(search, { kinds, own: policy.ownCommands }),
    );
}
