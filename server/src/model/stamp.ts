// The record of one run: which tree it saw, what it planned, and what came of each step.
// It is made to be uploaded, so it holds no argument, no variable and no output of a tool.
import type { ReportKind } from './facts';
import type { LeftOut, Shard } from './run';

/** The folder at the root that holds the runs. */
export const recordsFolder = '.unproven';

export const stampVersion = 2;

export interface Stamp {
  readonly version: typeof stampVersion;
  readonly id: string;
  /** Names the `.unproven` folder that the run was made in. */
  readonly origin: string;
  readonly job: string | null;
  readonly commit: string | null;
  /** In ISO 8601, like the other times. */
  readonly startedAt: string;
  /** A run that was killed stays `running`. */
  readonly state: 'running' | 'complete' | 'cancelled';
  /** The folder and kinds that it covered in full. It replaces earlier steps there, even if their packages are gone. */
  readonly whole: { readonly folder: string; readonly kinds: readonly ReportKind[] } | null;
  /** For a narrow run, a digest of what was asked. The same request again replaces it. */
  readonly request: string | null;
  /** The merge base, when it was to test every mutant that the change since then puts in doubt. */
  readonly base?: string;
  readonly shard?: Shard;
  readonly steps: readonly StampedStep[];
  readonly leftOut: readonly LeftOut[];
  /** The digest of each file as the run began, by its path from the root. */
  readonly tree: Readonly<Record<string, string>>;
  /** The same for the files that the run itself wrote. Null for one that it deleted, `*` for any text, `?` for none. */
  readonly rewritten: Readonly<Record<string, string | null>>;
  /** When a file of the tree last changed before the run. */
  readonly treeSince: string;
  /** Version 1 knew only source files, so it cannot tell whether anything else has changed. */
  readonly onlySources?: true;
}

export interface StampedStep {
  /** The same for this step in every run. */
  readonly id: string;
  readonly name: string;
  /** Where it ran, from the root. */
  readonly folder: string;
  readonly kinds: readonly ReportKind[];
  /** A command that was given after `--`. */
  readonly given: boolean;
  /** `not-started`: a tool is missing. `not-run`: it ended without the reports that were asked for. */
  readonly outcome: 'pending' | 'done' | 'failed' | 'not-run' | 'not-started';
  /** What went wrong, in a sentence of ours. */
  readonly failure: string | null;
  readonly finishedAt: string | null;
  /** It tested only some of the mutants. */
  readonly subset: boolean;
  readonly reports: readonly StampedReport[];
}

export interface StampedReport {
  /** From the stamp's folder. */
  readonly path: string;
  /** Null where version 1 does not say. */
  readonly kind: ReportKind | null;
  /** Where the search for its source paths starts, from the root. */
  readonly folder: string;
  /** Of the report and of the files that it is read with, by paths like `path`. */
  readonly digests: Readonly<Record<string, string>>;
  /** For a copy of what the project's command wrote elsewhere: that file, from the root, and its digest. */
  readonly source?: { readonly path: string; readonly digest: string };
}

/** What the runs say besides their reports. */
export interface RunNews {
  /** The steps that failed. A step whose reports tell why has their paths in `reports`. */
  readonly failures: readonly { readonly id: string; readonly message: string; readonly reports: readonly string[] }[];
  /** Why the gate cannot judge, a sentence each. */
  readonly blockers: readonly string[];
  readonly warnings: readonly string[];
  /** The files that differ from what the latest runs of the tests saw. */
  readonly changedFiles: readonly string[];
  /** The merge bases since which a run on today's files has tested every mutant that is in doubt. */
  readonly provedSince: readonly string[];
}

export const noRunNews: RunNews = { failures: [], blockers: [], warnings: [], changedFiles: [], provedSince: [] };

/** `npm test, in web`. */
export function stepLabel({ name, folder }: Pick<StampedStep, 'name' | 'folder'>): string {
  return folder === '' ? name : `${name}, in ${folder}`;
}
