// Decides what `run` starts. `doctor` and the view show the same steps.
import { isWithin, relativeTo } from '../base/paths';
import type { ReportKind } from '../model/facts';
import type { OwnCommand, Step } from '../model/run';
import { ownFolder } from '../toolchains/package';
import { holds, type PackageSearch, type TestedPackage, testedPackages } from '../toolchains/packages';
import { tools } from './registry';
import type { MutationRunner, Narrowing } from './run';

const runners = tools.map(({ runner }) => runner);

export interface RunWishes {
  readonly kinds: readonly ReportKind[];
  readonly own: readonly OwnCommand[];
  /** Files and folders, from the root. Only the packages that hold one, or lie in one, run their tests. */
  readonly paths?: readonly string[];
  /** Its files are named from the root, and `into` is only the name of a folder. */
  readonly narrowing?: Narrowing;
}

/** Tests come first, since mutation is of no use while they fail. */
export function planSteps(search: PackageSearch, { kinds, own, paths = [], narrowing }: RunWishes): Step[] {
  const packages = testedPackages(search);
  const concerns = (folder: string): boolean =>
    [[search.scope], paths].every(
      (some) => some.length === 0 || some.some((path) => isWithin(folder, path) || isWithin(path, folder)),
    );
  // A project's own command cannot be told which lines to mutate.
  const named = own.filter(
    ({ kind, folder }) => kinds.includes(kind) && concerns(folder) && (kind !== 'mutation' || narrowing === undefined),
  );
  const isLeft = (kind: ReportKind, { home }: TestedPackage): boolean =>
    kinds.includes(kind) && !named.some((one) => one.kind === kind && isWithin(one.folder, home.folder));
  const isChosen = ({ home }: TestedPackage): boolean =>
    paths.length === 0 || paths.some((path) => holds(home, path) || isWithin(path, home.folder));
  const steps = [
    ...ownSteps(named),
    ...packages.filter(isChosen).flatMap((one) => testSteps(one, isLeft('tests', one), isLeft('coverage', one))),
    ...packages.flatMap((one, index) =>
      isLeft('mutation', one)
        ? mutationSteps(one, narrowing && { ...narrowing, into: `${narrowing.into}-${index + 1}` })
        : [],
    ),
  ];
  const mutates = (step: Step): number => Number(step.kinds.includes('mutation'));
  return steps
    .map((step) => ({ ...step, progress: tools.find(({ name }) => name === step.tool)?.progress }))
    .sort((a, b) => mutates(a) - mutates(b));
}

/** Whether a narrow run would give this file to a mutation tool. */
export function isMutatedBy(packages: readonly TestedPackage[], file: string): boolean {
  return packages.some((one) => holds(one.home, file) && runnerOf(one)?.mutates.test(file) === true);
}

export function isMutatedByFunction(file: string): boolean {
  return runners.some(({ mutates, takesFunctions }) => takesFunctions === true && mutates.test(file));
}

/** One command that is named for several kinds runs once. */
function ownSteps(commands: readonly OwnCommand[]): Step[] {
  const steps = new Map<string, Step>();
  for (const { folder, kind, words } of commands) {
    const key = JSON.stringify([folder, words]);
    const kinds = [...(steps.get(key)?.kinds ?? []), kind];
    steps.set(key, { tool: words[0] ?? '', folder, kinds, commands: [{ words }] });
  }
  return [...steps.values()];
}

/** Where only the coverage tool is missing, the tests still run. */
function testSteps({ toolchain, home }: TestedPackage, tests: boolean, coverage: boolean): Step[] {
  const step = tests || coverage ? toolchain.testStep?.(home, { coverage }) : null;
  if (!step) return [];
  const plain =
    tests && coverage && step.obstacle !== undefined ? toolchain.testStep?.(home, { coverage: false }) : null;
  return plain && plain.obstacle === undefined ? [plain, { ...step, kinds: ['coverage'] }] : [step];
}

function mutationSteps(tested: TestedPackage, narrowing: Narrowing | undefined): Step[] {
  const { toolchain, home } = tested;
  const runner = runnerOf(tested);
  if (narrowing === undefined) return runner?.steps(home, null, toolchain.name) ?? [];
  const targets = narrowing.targets
    .filter(({ file }) => isMutatedBy([tested], file))
    .map((target) => ({ ...target, file: relativeTo(home.folder, target.file) }));
  const into = `${ownFolder}/${narrowing.into}`;
  return targets.length === 0 ? [] : (runner?.steps(home, { ...narrowing, targets, into }, toolchain.name) ?? []);
}

function runnerOf({ toolchain }: TestedPackage): MutationRunner | undefined {
  return runners.find(({ toolchains }) => toolchains.includes(toolchain.name));
}
