import { folderOf, joinPath } from '../base/paths';
import type { FileProblem } from '../model/finding';
import { unreadableFile } from '../model/findings';
import type { ProjectFiles } from '../model/project-files';
import { type Config, readConfig } from './config';
import { crateFloorsFile, readCrateFloors } from './crate-floors';
import { goFloorsName, readGoFloors } from './go-floors';
import { configFile } from './keys';
import { withNested } from './nested';
import type { FloorFile, Policy } from './policy';

interface PolicyFiles extends ProjectFiles {
  inScope(): readonly string[];
  whyUnreadable(file: string): string | null;
}

export async function readPolicy(files: PolicyFiles): Promise<Policy> {
  let policy: Policy = configOf('', files);
  for (const folder of foldersWithConfig(files)) {
    if (!policy.ignores(joinPath(folder, configFile))) policy = withNested(policy, folder, configOf(folder, files));
  }
  const goFiles = goFloorFiles(files);
  const others: FloorFile[] = [];
  for (const file of goFiles) others.push(await readGoFloors(file, files));
  return {
    ...policy,
    floors: [policy, ...others].flatMap(({ floors }) => floors),
    problems: [...[policy, ...others].flatMap(({ problems }) => problems), ...unreadable(goFiles, files)],
  };
}

/** The files that `readPolicy` may read, whether or not they exist. */
export function policyFiles(files: PolicyFiles): string[] {
  return [...['', ...foldersWithConfig(files)].flatMap(configFilesOf), ...goFloorFiles(files)];
}

function configOf(folder: string, files: PolicyFiles): Config {
  const [own, crateFile] = configFilesOf(folder);
  const config = readConfig(files.text(own), folder);
  const crates = readCrateFloors(files.text(crateFile), crateFile);
  return {
    ...config,
    floors: [...config.floors, ...crates.floors],
    problems: [...unreadable([own, crateFile], files), ...config.problems, ...crates.problems],
  };
}

function configFilesOf(folder: string): [string, string] {
  return [joinPath(folder, configFile), joinPath(folder, crateFloorsFile)];
}

/** Each comes after the folders above it, whose `ignore` may name it. */
function foldersWithConfig(files: PolicyFiles): string[] {
  return files
    .inScope()
    .filter((file) => file.endsWith(`/${configFile}`))
    .map(folderOf)
    .sort();
}

function goFloorFiles(files: PolicyFiles): string[] {
  return [goFloorsName, ...files.inScope().filter((file) => file.endsWith(`/${goFloorsName}`))];
}

function unreadable(names: readonly string[], files: PolicyFiles): FileProblem[] {
  return names.flatMap((file) => {
    const cause = files.whyUnreadable(file);
    return cause === null ? [] : [unreadableFile(file, cause)];
  });
}
