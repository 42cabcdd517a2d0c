import type { FileProblem } from '../../model/finding';
import type { ProjectFiles } from '../../model/project-files';
import type { Span } from '../../model/source-text';
import type { Matcher } from '../../model/wildcard';
import { configFile } from '../../reviews/config-keys';
import { readConfig } from './config';
import { crateFloorsFile, readCrateFloors } from './crate-floors';
import { goFloorsName, readGoFloors } from './go-floors';

/** What a project asks of itself: `unproven.toml`, and the floor files of other tools. */
export interface Policy {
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

export async function readPolicy(files: ProjectFiles & { inScope(): readonly string[] }): Promise<Policy> {
  const config = readConfig(files.text(configFile));
  const others = [readCrateFloors(files.text(crateFloorsFile))];
  for (const file of goFloorFiles(files)) others.push(await readGoFloors(file, files));
  return {
    ...config,
    floors: [config, ...others].flatMap(({ floors }) => floors),
    problems: [config, ...others].flatMap(({ problems }) => problems),
  };
}

/** The files that `readPolicy` reads, whether or not they exist. */
export function policyFiles(files: { inScope(): readonly string[] }): string[] {
  return [configFile, crateFloorsFile, ...goFloorFiles(files)];
}

function goFloorFiles(files: { inScope(): readonly string[] }): string[] {
  return [goFloorsName, ...files.inScope().filter((file) => file.endsWith(`/${goFloorsName}`))];
}
