// Decides what `run` starts. `doctor` and the view show the same steps.
import { onceForEach } from '../base/collections';
import { isWithin, relativeTo } from '../base/paths';
import type { ReportKind } from '../model/facts';
import type { LeftOut, OwnCommand, Step } from '../model/run';
import { findPackages, holds, type PackageSearch, type TestedPackage } from '../toolchains/packages';
import { tools } from './registry';
import type { MutationRunner, Narrowing, StepPlace } from './run';

const runners = tools.map(({ runner }) => runner);

export interface RunWishes {
  readonly kinds: readonly ReportKind[];
  readonly own: readonly OwnCommand[];
  /** The absolute folder of the run. Each step gets a numbered folder in it. */
  readonly into: string;
  /** Files and folders, from the root. Only the packages that hold one, or lie in one, run their tests. */
  readonly paths?: readonly string[];
  /** Its files are named from the root. */
  readonly narrowing?: Narrowing;
}

export interface PlannedSteps {
  readonly steps: readonly Step[];
  readonly leftOut: readonly LeftOut[];
}

/** Tests come first, since mutation is of no use while they fail. A package comes after those around it. */
export function planSteps(search: PackageSearch, { kinds, own, into, paths = [], narrowing }: RunWishes): PlannedSteps {
  const { tested, leftOut } = findPackages({ ...search, named: paths });
  let folders = 0;
  const nextFolder = (): string => `${into}/${++folders}`;
  const concerns = (folder: string): boolean =>
    [[search.scope], paths].every(
      (some) => some.length === 0 || some.some((path) => isWithin(folder, path) || isWithin(path, folder)),
    );
  // A project's own command cannot be told which lines to mutate.
  const named = own.filter(
    ({ kind, folder }) => kinds.includes(kind) && concerns(folder) && (kind !== 'mutation' || narrowing === undefined),
  );
  const isLeft = (kind: ReportKind, folder: string): boolean =>
    kinds.includes(kind) && !named.some((one) => one.kind === kind && isWithin(one.folder, folder));
  const isChosen = ({ home }: TestedPackage): boolean =>
    paths.length === 0 || paths.some((path) => holds(home, path) || isWithin(path, home.folder));
  const testing = tested.filter((one) => isChosen(one) && testKinds.some((kind) => isLeft(kind, one.home.folder)));
  const steps = [
    ...ownSteps(named, nextFolder),
    ...testing.flatMap((one) => testStep(one, testing, isLeft('coverage', one.home.folder), nextFolder())),
    ...tested.flatMap((one) =>
      isLeft('mutation', one.home.folder)
        ? mutationSteps(one, narrowing, { toolchain: one.toolchain.name, nextFolder })
        : [],
    ),
  ];
  const mutates = (step: Step): number => Number(step.kinds.includes('mutation'));
  return {
    steps: steps
      .map((step) => ({ ...step, progress: tools.find(({ name }) => name === step.tool)?.progress }))
      .sort((a, b) => mutates(a) - mutates(b)),
    leftOut: leftOut.filter(
      ({ folder }) => narrowing === undefined && concerns(folder) && kinds.some((kind) => isLeft(kind, folder)),
    ),
  };
}

/** A command of the user's own. Any runner that it starts is observed too, so it need not write reports itself. */
export function ownStep(command: Pick<Step, 'folder' | 'kinds' | 'into' | 'own'>, words: readonly string[]): Step {
  const { kinds } = command;
  const observation = {
    of: ['node', 'python'],
    reports: true,
    coverage: kinds.includes('coverage'),
    trial: false,
  } as const;
  // The words may hold a secret, and even the program's folder says more than an upload should.
  const tool = (words[0] ?? '').replace(/.*[/\\]/, '');
  return { ...command, tool, commands: [{ words }], observation: kinds.includes('mutation') ? undefined : observation };
}

/** Whether a narrow run would give this file to a mutation tool. */
export function isMutatedBy(packages: readonly TestedPackage[], file: string): boolean {
  return packages.some(
    (one) => holds(one.home, file) && runnerOf(one)?.mutates.test(file) === true && hasOwnTests(one),
  );
}

export function isMutatedByFunction(file: string): boolean {
  return runners.some(({ mutates, takesFunctions }) => takesFunctions === true && mutates.test(file));
}

const testKinds = ['tests', 'coverage'] as const;

/** One command that is named for several kinds runs once. */
function ownSteps(commands: readonly OwnCommand[], nextFolder: () => string): Step[] {
  const steps = new Map<string, Step>();
  for (const { folder, kind, words } of commands) {
    const key = JSON.stringify([folder, words]);
    const { kinds = [], into = nextFolder() } = steps.get(key) ?? {};
    steps.set(key, ownStep({ folder, into, kinds: [...kinds, kind], own: 'configured' }, words));
  }
  return [...steps.values()];
}

function testStep(tested: TestedPackage, all: readonly TestedPackage[], coverage: boolean, into: string): Step[] {
  const { toolchain, home } = tested;
  const step = toolchain.testStep?.(home, { coverage, into });
  if (!step) return [];
  const isInside = all.some(
    (outer) => outer.toolchain === toolchain && outer.home !== home && isWithin(outer.home.folder, home.folder),
  );
  const hasInner = all.some(
    (inner) => inner.toolchain === toolchain && inner.home !== home && isWithin(home.folder, inner.home.folder),
  );
  // Go and Cargo test all that they are told to, so there is nothing to look for afterwards.
  const showsMembers = step.observation !== undefined || step.fixedReportFolders !== undefined;
  const members = showsMembers ? home.members.filter((member) => toolchain.hasTests?.(member, member.files)) : [];
  return [
    {
      ...step,
      members: members.map(({ folder }) => folder),
      ...(isInside && step.observation && { mayBeCovered: true }),
      ...(hasInner && !hasOwnTests(tested) && { onlyDelegates: true }),
    },
  ];
}

function mutationSteps(tested: TestedPackage, narrowing: Narrowing | undefined, place: StepPlace): Step[] {
  const { home } = tested;
  const runner = runnerOf(tested);
  if (runner === undefined || !hasOwnTests(tested)) return [];
  if (narrowing === undefined) return runner.steps(home, null, place);
  const targets = narrowing.targets
    .filter(({ file }) => isMutatedBy([tested], file))
    .map((target) => ({ ...target, file: relativeTo(home.folder, target.file) }));
  return targets.length === 0 ? [] : runner.steps(home, { ...narrowing, targets }, place);
}

/** The top of a workspace may only start the tests of its packages. */
const hasOwnTests = onceForEach(
  ({ toolchain, home }: TestedPackage) => toolchain.hasTests?.(home, home.files) === true,
);

function runnerOf({ toolchain }: TestedPackage): MutationRunner | undefined {
  return runners.find(({ toolchains }) => toolchains.includes(toolchain.name));
}
