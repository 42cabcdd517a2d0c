// What `push` puts into a git remote, and `pull` takes from it.
import type { CoverageTotals } from './facts';
import type { ResultBatch, Unit } from './results';

export const resultsRef = 'refs/unproven/results';

/** Where pulled results lie, from the root. */
export const pulledFolder = '.unproven/pulled';

export interface Shared {
  readonly files: readonly SharedFile[];
  /** The newest first. */
  readonly figures: readonly SharedFigures[];
}

/** What is known of one version of a source file. The source itself is only named, by its id in git. */
export interface SharedFile {
  readonly file: string;
  readonly blob: string;
  /** The checkout that was tested had CRLF where git has LF, and positions count both. */
  readonly crlf: boolean;
  readonly commit: string;
  readonly at: number;
  readonly units: readonly Unit[];
  readonly mutants: readonly SharedMutants[];
  readonly coverage: SharedCoverage | null;
}

/** Those of one tool. */
export interface SharedMutants extends Pick<ResultBatch, 'tool' | 'toolFolder' | 'results'> {
  /** They are all that the tool makes in the file. */
  readonly isWhole: boolean;
  /** As `Basis.settings`. */
  readonly settings: string;
}

export interface SharedCoverage {
  readonly totals: CoverageTotals;
  readonly covered: readonly number[];
  readonly missed: readonly number[];
  /** The line, the arms taken and the arms in all. */
  readonly partial: readonly (readonly [number, number, number])[];
}

/** A project's figures at one commit. Each is null where nothing measured it. */
export interface SharedFigures {
  readonly commit: string;
  readonly at: number;
  readonly coverage: { readonly reached: number; readonly total: number } | null;
  readonly mutation: { readonly reached: number; readonly total: number } | null;
  readonly tests: { readonly passed: number; readonly skipped: number } | null;
}
