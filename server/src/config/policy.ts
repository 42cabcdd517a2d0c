import type { Span } from '../base/source-text';
import type { Matcher } from '../base/wildcard';
import type { FileProblem, ReviewProblem } from '../model/finding';
import type { MutationChoice, OwnArguments, OwnCommand } from '../model/run';

/** A project's settings, from `unproven.toml` and the floor files of other tools. */
export interface Policy {
  /** The folders below the root whose own `unproven.toml` applies. */
  readonly configuredFolders: readonly string[];
  /** Warnings about settings in those nested files that apply only at the root. */
  readonly unapplied: readonly ReviewProblem[];
  readonly artifacts: readonly string[];
  readonly ignores: Matcher;
  readonly excludes: Matcher;
  /** Whether the test code in a file is left out of the scores. */
  readonly excludesTests: Matcher;
  readonly isSkipHelper: Matcher;
  /** Whether a conditional skip in a file needs no review when its test passed in another job. */
  readonly trustsOtherJobs: Matcher;
  readonly paths: readonly { readonly from: string; readonly to: string }[];
  /** Milliseconds. */
  readonly runWindow: number;
  readonly ownCommands: readonly OwnCommand[];
  readonly ownArguments: readonly OwnArguments[];
  readonly mutationChoices: readonly MutationChoice[];
  readonly requiredJobs: readonly string[];
  readonly floors: readonly FloorRule[];
  readonly changedFloor: Threshold | null;
  /** Whether a weakening in a file fails the gate, and does not only warn. */
  readonly failsOnWeakening: Matcher;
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
  /** The floor is judged only when this whole folder lies within the opened folder. */
  readonly folder: string;
  readonly files: readonly string[];
}

/** A setting that expands into floors once the project's files are known. */
export interface FloorRule {
  readonly measure: 'coverage' | 'mutation';
  /** Its floors leave out what go-test-coverage's ignore comments name, as that tool does. */
  readonly honoursAnnotations?: true;
  floors(sources: SourceFiles): Floor[];
  /** The line of configuration that exempts a file from these floors, if there is one. */
  exemption?(file: string): Pick<Threshold, 'file' | 'span'> | null;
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
