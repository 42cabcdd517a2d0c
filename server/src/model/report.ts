import type { SourceText } from '../base/source-text';
import type { Facts, ReportKind } from './facts';

/** One version of one report file. A rewritten file is a new object, so caches can go by identity. */
export interface Report {
  /** Relative to the root, or absolute for a report outside it. */
  readonly path: string;
  /** Where the search for its relative paths starts: its own folder, or the one that holds a tool's sandbox. */
  readonly folder: string;
  /** Null when no format recognises it. */
  readonly format: string | null;
  readonly kind: ReportKind | null;
  /** Milliseconds since the epoch. For a report that is dated in the future, this is when it arrived. */
  readonly writtenAt: number;
  /** Its own date is later than its arrival, so nobody knows how old it is. */
  readonly futureDated: boolean;
  readonly size: number;
  /** The user named this very file, so it cannot be passed over as something else. */
  readonly named: boolean;
  /** It was reached through `--artifact` or `artifacts`, by file, folder or glob, so it must be about this project. */
  readonly given: boolean;
  /** The CI job that wrote it: its folder directly under the one that `--artifact` names. Its path where none is known. */
  readonly job: string;
  /** Set when `unproven run` wrote it, and it is as it was then. `writtenAt`, `folder` and `job` are then the stamp's. */
  readonly stamp?: ReportStamp;
  /** Null when it is unreadable or something else. */
  readonly facts: Facts | null;
  /** Why there are no facts, or why a newer version of the file could not replace them. */
  readonly trouble: {
    readonly status: 'unreadable' | 'partial' | 'other' | 'ignored';
    readonly message: string;
  } | null;
}

/** What is known of the command that wrote a report. Its reports share one such object. */
export interface ReportStamp {
  readonly job: string | null;
  readonly commit: string | null;
  /** `npm test, in web`. */
  readonly label: string;
  /** The same for this step in every run. */
  readonly step: string;
  /** A file has changed that the tests may have depended on. */
  readonly isOutdated: boolean;
  /** The report's folder is where its tool was seen to run. */
  readonly knowsFolder: boolean;
  /** For a run that was made in this folder: its id, and since when the tree had been as it saw it. */
  readonly local: { readonly run: string; readonly treeSince: number } | null;
  /** Whether the file had this text as the run began. Null for one that stamps do not record, such as generated code. */
  saw(file: string, text: SourceText): boolean | null;
}

/** The text of a source file that a report's positions refer to. */
export interface DescribedText {
  readonly text: SourceText;
  /** False for a best guess, which places marks but leaves them outdated. */
  readonly certain: boolean;
  /** The guess is git's version from the report's time. */
  readonly committed?: true;
}

/** A source file as it was seen on disk at some time after a report was written. It is an observation, never a guess. */
export interface Sighting {
  readonly text: SourceText;
  readonly modifiedAt: number;
  /** The whole tree was laid down with the report or after it, so that the file's time says nothing of its last edit. */
  readonly arrived: boolean;
}

/** What git knows of the source at the time of a report. */
export interface Revision {
  /** The report itself is committed, and so goes with its commit's files whenever they were checked out. */
  readonly holdsReport: boolean;
  /** Null where the history does not reach back that far, as in a shallow clone. */
  readonly changes: ChangesSinceCommit | null;
}

export interface ChangesSinceCommit {
  /** Each file that differs now, with its text then; null where it had none or no report can be about it. */
  readonly texts: ReadonlyMap<string, SourceText | null>;
  readonly deleted: readonly string[];
  /** Untracked files too. */
  readonly added: readonly string[];
}

/** A file or folder that was renamed in the editor. */
export interface Rename {
  readonly from: string;
  readonly to: string;
  readonly at: number;
}

/** All that is known of one source file and one report. */
export interface TextClues extends Pick<Report, 'writtenAt' | 'stamp'> {
  /** The file's name when the report was written. */
  readonly reportedAs: string;
  readonly snapshot: Sighting | null;
  readonly onDisk: Sighting | null;
  /** From the other reports of its run, newest first. */
  readonly embedded: readonly EmbeddedText[];
  readonly revision: Revision | null;
}

/** What the disk, the cache and git know of the texts that reports saw. */
export interface History {
  /** The file as it is on disk now. Null when it cannot be read. */
  sightingOf(report: Report, file: string): Sighting | null;
  /** Which text the report saw, from these clues and the snapshot that was kept for it. */
  readonly textSeenBy: (report: Report, file: string, clues: Omit<TextClues, 'snapshot'>) => DescribedText | null;
  /** Null without git. */
  revisionOf(report: Report): Revision | null;
}

/** The source of a file as another report carries it. */
export interface EmbeddedText {
  readonly text: SourceText;
  readonly writtenAt: number;
}
