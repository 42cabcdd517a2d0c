import type { FileEdit } from '../base/edit';
import type { Range, Span } from '../base/source-text';
import type { ReportedMutant, SkipMarker } from './facts';
import type { FindingKind } from './kinds';
import type { ConstructInFile } from './outline';
import type { KeptVerdict } from './results';

/** One conclusion, placed in today's text. */
export interface Finding {
  /** Sixteen hex digits, stable across runs and when code moves. */
  readonly id: string;
  readonly kind: FindingKind;
  readonly state: 'open' | 'reviewed';
  /** Its code has changed since the report, or the text that the report describes cannot be had. */
  readonly outdated: boolean;
  /** Shown, but never failing: an advisory floor, a dead entry. */
  readonly advisory: boolean;
  /** The baseline names it, or it is `old`: it stays open, but does not fail the gate. */
  readonly baselined?: boolean;
  /** The same mutant goes unnoticed at the merge base. */
  readonly old?: boolean;
  /**
   * It is missing from a baseline that covers it, or was killed at the merge base. It fails even on an unchanged line.
   */
  readonly newSinceBaseline?: boolean;
  /** Null for a skip or mutant that cannot be placed, which still counts. */
  readonly file: string | null;
  readonly span: Span | null;
  /** Plain text, never markup. It may hold text from reports. */
  readonly message: string;
  /** The path of the report that it came from. */
  readonly report: string | null;
  readonly mutant?: Mutant;
  readonly skip?: Skip;
  /** For an idle test: its name, and all of its lines. */
  readonly test?: { readonly name: string; readonly first: number; readonly last: number };
  readonly review?: Review;
  readonly fixes?: readonly Fix[];
}

/** A mutant of any status, in today's text. */
export interface Mutant extends Omit<ReportedMutant, 'line' | 'carried'> {
  readonly id: string;
  readonly tool: string;
  readonly file: string | null;
  /** Null where the file or the place is unknown. With a null `replacement` it is the whole line's code. */
  readonly range: Range | null;
  readonly outdated: boolean;
  /** Null where the tool gives only a line. */
  readonly original: string | null;
  readonly replacement: string | null;
  /** Its number, in source order, among the mutants on its line that have the same description. */
  readonly twin?: { readonly number: number; readonly of: number } | null;
  /** The tool's own name for it when the report was written; a position in it may have moved since. */
  readonly name: string | null;
  readonly report: string;
  /** The folder that the tool ran in, relative to the root. */
  readonly toolFolder: string;
  /** Set when its status comes from the store of results, or its killer has gone. */
  readonly verdict?: KeptVerdict;
  /** Only runs on changed lines have listed the mutants of its file. */
  readonly isOfChanges?: boolean;
}

/** A run that is known to have left some of a file's mutants out. */
export interface NarrowEvidence {
  /** The reports of other kinds of run that it adds to. With none, only a part of the file has been tested. */
  readonly over: readonly string[];
}

/** What a mutant changes, without its place. */
export type MutantChange = Pick<Mutant, 'original' | 'replacement' | 'description' | 'mutator' | 'twin'>;

export interface Skip {
  /** `file::title > title` for a located test; otherwise the runner's name for it. */
  readonly test: string;
  readonly marker: SkipMarker | null;
  readonly reason: string | null;
  /** False for a construct that only the source scan found. */
  readonly reported: boolean;
  /** Its component is one that this run must have, so nothing excuses or hides it. */
  readonly required?: boolean;
  /** The constructs that it comes from, which may be in a helper file. */
  readonly constructs: readonly ConstructInFile[];
  /** For an example in documentation, the fingerprint of its code. */
  readonly example?: string;
  /** Left out where no report can tell whether its tests ran, as for a helper that skipped nothing. */
  readonly jobs?: SkipJobs;
}

/** Names of CI jobs, each list sorted. */
export interface SkipJobs {
  readonly skippedIn: readonly string[];
  /** Where the test passed. For a construct over several tests, where all of them did. */
  readonly ranIn: readonly string[];
  /** Every job of the run that has a name and test results. */
  readonly all: readonly string[];
}

/** The entry or suppression that excuses a finding. */
export interface Review {
  readonly source: 'allow-list' | 'ledger' | 'tool';
  readonly reason: string;
  readonly owner: string | null;
  readonly runsForReal: string | null;
  readonly file: string;
  readonly line: number;
}

/** Something wrong with an entry or a suppression. It becomes a `review` finding. */
export interface ReviewProblem {
  readonly file: string;
  readonly range: Range;
  readonly message: string;
  /** A dead entry only warns. */
  readonly advisory: boolean;
  readonly fixes: readonly Fix[];
}

export interface Fix {
  readonly title: string;
  readonly edits: readonly FileEdit[];
  /** It deletes the entry or the suppression. */
  readonly removes?: true;
  /** It needs no judgement, so `check --fix` applies it. */
  readonly automatic?: true;
}

/** A file of ours that cannot be used, so that the gate cannot judge. */
export interface FileProblem {
  readonly file: string;
  readonly span: Span | null;
  readonly message: string;
}
