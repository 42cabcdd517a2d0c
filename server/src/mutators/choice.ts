// Chooses the one tool that makes a package's mutants.
import type { MutationChoice } from '../model/run';
import { nearestFirst } from '../toolchains/package';
import type { TestedPackage } from '../toolchains/packages';
import { tools } from './registry';
import type { MutationTool } from './tool';

export interface Preferences {
  readonly choices: readonly MutationChoice[];
  /** Whether the ledger or the baseline holds mutants of this tool in this package. */
  isRecorded(tool: MutationTool, tested: TestedPackage): boolean;
}

/** Undefined for a toolchain that nothing mutates. */
export function sourceOf(tested: TestedPackage, preferences?: Preferences): MutationTool | undefined {
  const { home, toolchain } = tested;
  const fitting = tools.filter(({ runner }) => runner.toolchains.includes(toolchain.name));
  const named = nearestFirst(preferences?.choices ?? [], home.folder).flatMap((choice) =>
    choice.tools.flatMap((id) => fitting.find((tool) => tool.id === id) ?? []),
  );
  // Our own tool is last in the registry, so it is the fallback when no other is used or installed.
  return (
    named[0] ??
    fitting.find((tool) => tool.runner.standingIn(home) === 'used') ??
    fitting.findLast((tool) => preferences?.isRecorded(tool, tested)) ??
    fitting.find((tool) => tool.runner.standingIn(home) !== null)
  );
}
