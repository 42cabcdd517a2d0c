import { folderOf, joinPath } from '../base/paths';
import type { Span } from '../base/source-text';
import type { Matcher } from '../base/wildcard';
import type { FileProblem, ReviewProblem } from '../model/finding';
import { unreadableFile } from '../model/findings';
import type { ProjectFiles } from '../model/project-files';
import { type Config, readConfig } from './config';
import { crateFloorsFile, readCrateFloors } from './crate-floors';
import { goFloorsName, readGoFloors } from './go-floors';
import { configFile } from './keys';
import { withNested } from './nested';

/** What a project asks of itself: `unproven.toml`, and the floor files of other tools. */
export interface Policy {
  /** The folders below the root whose own `unproven.toml` applies. */
  readonly configuredFolders: readonly string[];
  /** Warnings at those of their settings that only the root can make. */
  readonly unapplied: readonly ReviewProblem[];
  readonly artifacts: readonly string[];
  readonly ignores: Matcher;
  readonly excludes: Matcher;
  readonly isSkipHelper: Matcher;
  readonly paths: readonly { readonly from: string; readonly to: string }[];
  /** Milliseconds. */
  readonly runWindow: number;
  readonly floors: readonly FloorRule[];
  readonly changedFloor: Threshold | null;
  /** With any of these the gate cannot judge. The rest of the policy still applies in the editor. */
  readonly problems: readonly FileProblem[];
}

/** A figure to reach, and the line that sets it. */
export interface Threshold {
  readonly percent: number;
  readonly advisory: boolean;
  readonly file: string | null;
  readonly span: Span | null;
}

export interface Floor extends Threshold {
  readonly label: string;
  /** It is judged only when all of this folder is open. */
  readonly folder: string;
  readonly files: readonly string[];
}

/** One or more floors, once the project's files are known. */
export interface FloorRule {
  readonly measure: 'coverage' | 'mutation';
  floors(sources: SourceFiles): Floor[];
}

export interface SourceFiles {
  /** Measured files, and source files that could be; none that `exclude` names. */
  readonly all: readonly string[];
  /** For each folder, the files at any depth in it; for each file, itself. */
  readonly under: ReadonlyMap<string, readonly string[]>;
  isMeasured(file: string): boolean;
}

export interface FloorFile {
  readonly floors: readonly FloorRule[];
  readonly problems: readonly FileProblem[];
}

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
