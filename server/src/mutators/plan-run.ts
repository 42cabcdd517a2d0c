// Decides what `run` starts. `doctor` and the view show the same steps.
import { groupBy, onceForEach } from '../base/collections';
import { isWithin, relativeTo } from '../base/paths';
import { familyOf } from '../languages/code';
import type { ReportKind } from '../model/facts';
import type { LeftOut, OwnCommand, Shard, Step } from '../model/run';
import { findPackages, holds, type PackageSearch, type TestedPackage } from '../toolchains/packages';
import { type Preferences, sourceOf } from './choice';
import { own as ours } from './own/tool';
import { tools } from './registry';
import type { Narrowing, StepPlace, Target } from './run';

export interface RunSearch extends PackageSearch {
  readonly preferences?: Preferences;
}

export interface RunWishes {
  readonly kinds: readonly ReportKind[];
  readonly own: readonly OwnCommand[];
  /** The absolute folder of the run. Each step gets a numbered folder in it. */
  readonly into: string;
  /** Files and folders, from the root. Only the packages that hold one, or lie in one, run their tests. */
  readonly paths?: readonly string[];
  /** Its files are named from the root. */
  readonly narrowing?: Narrowing;
  /**
   * `files` is this shard's part, for tools that test their own mutants. Tools that only list mutants list them all,
   * and we test this shard's part.
   */
  readonly sharing?: { readonly shard: Shard; readonly files: Narrowing };
}

export interface PlannedSteps {
  readonly steps: readonly Step[];
  readonly leftOut: readonly LeftOut[];
}

/**
 * The package whose mutation tool handles a file. It may not contain the file, whose only tests may be in another
 * package.
 */
export function mutatingPackage(
  packages: readonly TestedPackage[],
  file: string,
  preferences?: Preferences,
): TestedPackage | undefined {
  const alike = packages.filter(
    (one) => hasOwnTests(one) && one.toolchain.family === (familyOf(file) ?? one.toolchain.family),
  );
  const holder = alike.find((one) => holds(one.home, file) && sourceOf(one, preferences)?.runner.mutates.test(file));
  return (
    holder ??
    (ours.runner.mutates.test(file)
      ? (alike.findLast(({ home }) => isWithin(home.folder, file)) ?? alike[0])
      : undefined)
  );
}

/** Tests come first, since mutation is of no use while they fail. A package comes after those around it. */
export function planSteps(
  search: RunSearch,
  { kinds, own, into, paths = [], narrowing, sharing }: RunWishes,
): PlannedSteps {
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
  const { preferences } = search;
  const byPackage = onceForEach(({ targets }: Narrowing) =>
    groupBy(targets, ({ file }) => mutatingPackage(tested, file, preferences)),
  );
  const mutating = (one: TestedPackage, part: Narrowing | undefined): Step[] =>
    mutationSteps(
      one,
      part && { ...part, targets: byPackage(part).get(one) ?? [] },
      { toolchain: one.toolchain.name, nextFolder },
      preferences,
    );
  const stepsOf = (one: TestedPackage): Step[] => {
    const all = mutating(one, narrowing);
    if (sharing === undefined) return all;
    const listing = all.filter(({ listsOnly }) => listsOnly);
    const testing =
      listing.length === all.length ? [] : mutating(one, sharing.files).filter(({ listsOnly }) => !listsOnly);
    return [...listing, ...testing].map((step) => ({ ...step, shard: sharing.shard }));
  };
  const steps = [
    // A project's own command cannot be split, so the first shard runs it.
    ...ownSteps(
      named.filter(({ kind }) => kind !== 'mutation' || (sharing?.shard.index ?? 1) === 1),
      nextFolder,
    ),
    ...testing.flatMap((one) => testStep(one, testing, isLeft('coverage', one.home.folder), nextFolder())),
    ...tested.flatMap((one) => (isLeft('mutation', one.home.folder) ? stepsOf(one) : [])),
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
  // Only the program's base name is recorded: arguments may hold a secret, and an upload should not reveal local paths.
  const tool = (words[0] ?? '').replace(/.*[/\\]/, '');
  return { ...command, tool, commands: [{ words }], observation: kinds.includes('mutation') ? undefined : observation };
}

export function isMutatedByFunction(file: string): boolean {
  return tools.some(({ runner }) => runner.takesFunctions === true && runner.mutates.test(file));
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
  const others = all.filter((other) => other.toolchain === toolchain && other.home !== home);
  const isInside = others.some((outer) => isWithin(outer.home.folder, home.folder));
  const hasInner = others.some((inner) => isWithin(home.folder, inner.home.folder));
  // Go and Cargo test all that they are told to, so there is nothing to look for afterwards.
  const showsMembers = step.observation !== undefined || step.fixedReportFolders !== undefined;
  const members = showsMembers ? home.members.filter((member) => toolchain.hasTests?.(member)) : [];
  return [
    {
      ...step,
      members: members.map(({ folder }) => folder),
      ...(isInside && step.observation && { mayBeCovered: true }),
      ...(hasInner && !hasOwnTests(tested) && { onlyDelegates: true }),
    },
  ];
}

function mutationSteps(
  tested: TestedPackage,
  narrowing: Narrowing | undefined,
  place: StepPlace,
  preferences?: Preferences,
): Step[] {
  const { home } = tested;
  const runner =
    hasOwnTests(tested) && narrowing?.targets.length !== 0 ? sourceOf(tested, preferences)?.runner : undefined;
  if (runner === undefined) return [];
  if (narrowing === undefined) return runner.steps(home, null, place);
  const isOwn = ({ file }: Target): boolean => holds(home, file) && runner.mutates.test(file);
  // An external tool cannot mutate files outside its package, so those get our own mutants.
  return [...groupBy(narrowing.targets, isOwn)].flatMap(([isInside, some]) => {
    const from = isInside ? home : home.atRoot();
    const targets = some.map((target) => ({ ...target, file: relativeTo(from.folder, target.file) }));
    return (isInside ? runner : ours.runner).steps(from, { ...narrowing, targets }, place);
  });
}

/** False for a workspace root that only starts the tests of its packages. */
const hasOwnTests = onceForEach(({ toolchain, home }: TestedPackage) => toolchain.hasTests?.(home) === true);
