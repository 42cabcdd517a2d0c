// The project's own commands that could notice a change to a file.
import { onceForEach, remembered } from '../../base/collections';
import { baseName, isWithin } from '../../base/paths';
import { familyOf } from '../../languages/code';
import type { Step } from '../../model/run';
import { nearestFirst } from '../../toolchains/package';
import { findPackages, holds, type TestedPackage } from '../../toolchains/packages';
import { withAnswers } from '../../workspace/process/machine';
import { NoVerdict } from './no-verdict';
import type { Trial } from './trial';

export interface TestCommand {
  /** The same for this command in every trial. */
  readonly key: string;
  /** Null for a command of the user's, of which only the exit status is known. */
  readonly tested: TestedPackage | null;
  /** Takes the folder for its reports. */
  stepFor(into: string): Step;
}

function commandOf(tested: TestedPackage | null, make: (into: string) => Step): TestCommand {
  const steps = new Map<string, Step>();
  return { key: JSON.stringify(make('OUT')), tested, stepFor: (into) => remembered(steps, into, () => make(into)) };
}

function ownCommand(folder: string, words: readonly string[]): TestCommand {
  return commandOf(null, (into) => ({ tool: words[0] ?? '', folder, into, kinds: [], commands: [{ words }] }));
}

const commandOfPackage = onceForEach((tested: TestedPackage): TestCommand[] => {
  const make = (into: string): Step | null =>
    tested.toolchain.testStep?.(tested.home, { coverage: false, trial: true, into }) ?? null;
  return make('') === null ? [] : [commandOf(tested, (into) => make(into) as Step)];
});

const searches = onceForEach((_trial: Trial) => new Map<string, Promise<TestedPackage[]>>());

/** Example packages are normally left out. With `named`, the one that holds that file is included. */
function packagesOf(trial: Trial, named = ''): Promise<TestedPackage[]> {
  const { project, policy } = trial;
  const { files, root } = project;
  const search = { files, scope: root.scope, ownArguments: policy.ownArguments, ignores: policy.ignores, inCopy: true };
  return remembered(searches(trial), named, async () => {
    const found = await withAnswers(root, (machine) =>
      findPackages({ ...search, machine, named: named ? [named] : [] }),
    );
    return found.tested;
  });
}

/** The commands of the file's own package, and then those of its dependents. Throws `NoVerdict` if there is none. */
export async function commandsFor(trial: Trial, file: string, withDependents = true): Promise<TestCommand[]> {
  const { project, options, policy } = trial;
  if (options.command !== undefined) return [ownCommand(project.root.scope, options.command)];
  const named = nearestFirst(policy.ownCommands, file).find(({ kind }) => kind === 'tests');
  if (named !== undefined) return [ownCommand(named.folder, named.words)];

  const family = familyOf(file);
  const isAlike = ({ toolchain }: TestedPackage): boolean => family === null || toolchain.family === family;
  const usual = await packagesOf(trial);
  const all = usual.some((one) => isAlike(one) && holds(one.home, file)) ? usual : await packagesOf(trial, file);
  const alike = all.filter(isAlike);
  const holders = (alike.length > 0 ? alike : all).filter(({ home }) => holds(home, file));
  const chosen = new Set(holders.length > 0 ? holders : alike);
  // The loop also visits those that it adds.
  for (const used of withDependents ? chosen : [])
    for (const other of all) if (other.toolchain === used.toolchain && dependsOn(other, used)) chosen.add(other);
  const commands = [...chosen].flatMap(commandOfPackage);
  if (commands.length > 0) return commands;
  throw new NoVerdict(
    `Unproven found no tests for ${file} that it knows how to run. Name a command under [run] in unproven.toml, or give one after \`--\`.`,
  );
}

function manifestsOf({ toolchain, home }: TestedPackage): string {
  return toolchain.manifests.map((name) => home.read(name)).join('\n');
}

/** Guesses from whether the manifest of `user` names the other's package or folder. */
function dependsOn(user: TestedPackage, used: TestedPackage): boolean {
  // An enclosing package's tests may load it without declaring a dependency.
  if (isWithin(user.home.folder, used.home.folder) && user.toolchain.hasTests?.(user.home)) return true;
  // The top of a workspace lists its packages, and only starts the tests that they have themselves.
  if (isWithin(user.home.folder, used.home.folder)) return false;
  const name = /(?:^module\s+|^name\s*=\s*["']|"name"\s*:\s*")([^\s"']+)/m.exec(manifestsOf(used))?.[1];
  const words = manifestsOf(user).split(/[^\w@./-]+/);
  const folder = `/${baseName(used.home.folder)}`;
  return words.some((word) => word === name || (word.startsWith('..') && word.endsWith(folder)));
}
