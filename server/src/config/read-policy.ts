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

interface PolicyFiles extends Pick<ProjectFiles, 'text'> {
  /** The opened folder's files of this name that lie below the root. */
  nestedNamed(name: string): readonly string[];
  whyUnreadable(file: string): string | null;
}

export async function readPolicy(files: PolicyFiles): Promise<Policy> {
  let policy: Policy = configOf('', files);
  // Sorting puts each folder after those above it, whose `ignore` may name it.
  for (const folder of files.nestedNamed(configFile).map(folderOf).sort()) {
    if (!policy.ignores(joinPath(folder, configFile))) policy = withNested(policy, folder, configOf(folder, files));
  }
  const goFiles = [goFloorsName, ...files.nestedNamed(goFloorsName)];
  const others: FloorFile[] = [];
  for (const file of goFiles) others.push(await readGoFloors(file, files.text(file)));
  return {
    ...policy,
    floors: [policy, ...others].flatMap(({ floors }) => floors),
    problems: [...[policy, ...others].flatMap(({ problems }) => problems), ...unreadable(goFiles, files)],
  };
}

function configOf(folder: string, files: PolicyFiles): Config {
  const [own, crateFile] = [joinPath(folder, configFile), joinPath(folder, crateFloorsFile)];
  const config = readConfig(files.text(own), folder);
  const crates = readCrateFloors(files.text(crateFile), crateFile);
  return {
    ...config,
    floors: [...config.floors, ...crates.floors],
    problems: [...unreadable([own, crateFile], files), ...config.problems, ...crates.problems],
  };
}

function unreadable(names: readonly string[], files: PolicyFiles): FileProblem[] {
  return names.flatMap((file) => {
    const cause = files.whyUnreadable(file);
    return cause === null ? [] : [unreadableFile(file, cause)];
  });
}
