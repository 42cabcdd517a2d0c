import { baseName, isWithin } from '../../base/paths';
import { familyOf } from '../../languages/code';
import { placeOf } from '../../model/findings';
import type { Step } from '../../model/run';
import { findPackages, holds, type TestedPackage } from '../../toolchains/packages';
import { withAnswers } from '../../workspace/process/machine';
import { NoVerdict, type Runs } from './trial';

/** The steps whose tests may load a file: its own package's first, then those of the packages that name that one. */
export async function stepsFor({ trial, bench }: Runs, file: string, withDependents = true): Promise<Step[]> {
  const { project, options } = trial;
  const { files, root } = project;
  const own = (folder: string, words: readonly string[]): Step[] => [
    { tool: words[0] ?? '', folder, into: bench.reportFolder, kinds: [], commands: [{ words }] },
  ];
  if (options.command !== undefined) return own(root.scope, options.command);
  const { policy } = await project.analysis();
  const [wrong] = policy.problems;
  if (wrong !== undefined) throw new NoVerdict(`${placeOf(wrong)}: ${wrong.message}`);
  const [named] = policy.ownCommands
    .filter(({ kind, folder }) => kind === 'tests' && isWithin(folder, file))
    .sort((a, b) => b.folder.length - a.folder.length);
  if (named !== undefined) return own(named.folder, named.words);

  const family = familyOf(file);
  const search = {
    files,
    scope: root.scope,
    ownArguments: policy.ownArguments,
    ignores: policy.ignores,
    named: [file],
  };
  const { tested: all } = await withAnswers(root, (machine) => findPackages({ ...search, machine, inCopy: true }));
  const alike = all.filter(({ toolchain }) => family === null || toolchain.family === family);
  const holders = (alike.length > 0 ? alike : all).filter(({ home }) => holds(home, file));
  const chosen = new Set(holders.length > 0 ? holders : alike);
  // The loop also visits those that it adds.
  for (const used of withDependents ? chosen : [])
    for (const other of all) if (other.toolchain === used.toolchain && dependsOn(other, used)) chosen.add(other);
  const steps = [...chosen].flatMap(
    ({ toolchain, home }) =>
      toolchain.testStep?.(home, { coverage: false, trial: true, into: bench.reportFolder }) ?? [],
  );
  if (steps.length > 0) return steps;
  throw new NoVerdict(
    `Unproven found no tests for ${file} that it knows how to run. Name a command under [run] in unproven.toml, or give one after \`--\`.`,
  );
}

function manifestsOf({ toolchain, home }: TestedPackage): string {
  return toolchain.manifests.map((name) => home.read(name)).join('\n');
}

/** By its manifest naming the other's package or folder. */
function dependsOn(user: TestedPackage, used: TestedPackage): boolean {
  // The tests of the package around it may load it without saying so.
  if (isWithin(user.home.folder, used.home.folder) && user.toolchain.hasTests?.(user.home, user.home.files))
    return true;
  const name = /(?:^module\s+|^name\s*=\s*["']|"name"\s*:\s*")([^\s"']+)/m.exec(manifestsOf(used))?.[1];
  const words = manifestsOf(user).split(/[^\w@./-]+/);
  const folder = `/${baseName(used.home.folder)}`;
  return words.some((word) => word === name || (word.startsWith('..') && word.endsWith(folder)));
}
