// What mutants did, with the digests of what that rests on.
import type { Range, SourceText } from '../base/source-text';
import type { AtBase, MutantSite, MutantStatus, ReportedMutant } from './facts';

/** The folder of the store, from the root. It also stands for the report of a mutant that only the store has. */
export const resultsFolder = '.unproven/results';

/** A named function, or a statement outside all functions. Results are found by its name and its digest. */
export interface Unit extends Range {
  readonly name: string;
  readonly isFunction: boolean;
  readonly digest: string;
}

/** One version of a source file. */
export interface FileVersion {
  readonly file: string;
  readonly text: SourceText;
  /** In source order, without overlaps. */
  readonly units: readonly Unit[];
}

/** Names a test to a runner. Without titles it stands for all tests of the file. */
export interface TestName {
  readonly file: string;
  /** From the outermost suite. `\0` stands for text that is only known at run time. */
  readonly titles: readonly string[];
}

/** The state of the tests that a verdict was reached in. */
export interface Basis {
  /** A digest of the lock files, and of the settings of the tests and the mutation tool. */
  readonly settings: string;
  /** The digests that must all be present for a kill to hold. For any other verdict, all that were present. */
  readonly tests: DigestSet;
  readonly killer: (TestName & { readonly label: string }) | null;
}

/** Thousands of results rest on the same helpers, so a set may hold other sets. Its id is a digest of its content. */
export interface DigestSet {
  readonly id: string;
  readonly digests: readonly string[];
  readonly sets: readonly DigestSet[];
}

export interface Result extends ReportedMutant, MutantSite {
  /** Null for a mutant that was only listed, or whose verdict was reached on other code. */
  readonly basis: Basis | null;
  /** For an undetected mutant: a trial has run every test that could notice it. */
  readonly isConfirmed: boolean;
}

/** The results that one run or trial had in one file. */
export interface ResultBatch {
  readonly version: FileVersion;
  readonly at: number;
  readonly tool: string;
  readonly toolFolder: string;
  /** Null for verdicts on mutants that a report or another batch lists. */
  readonly listing: Listing | null;
  readonly results: readonly Result[];
  /** The commit at which it was made, for a batch that was pulled. */
  readonly pulledFrom?: string;
  /** For a file of tests. */
  readonly tests?: readonly TestVerdict[];
}

/** What one test did, run alone against the mutants of a change. */
export interface TestVerdict {
  readonly digest: string;
  /** It runs their code, and fails on none of them. */
  readonly isIdle: boolean;
  readonly mutants: number;
  /** The code of those mutants. */
  readonly units: readonly { readonly file: string; readonly name: string; readonly digest: string }[];
  readonly basis: Basis;
}

/** Says that a batch has all the mutants that its tool makes in some code. */
export interface Listing {
  /** Null for the whole file. */
  readonly ranges: readonly Range[] | null;
  /** The report of the run, from the root. The batch is read in its place. */
  readonly report: string;
  /** As `Basis.settings`. Other settings may make other mutants. */
  readonly settings: string;
  /** For a run on changed lines, the digests that the file's units had before the change. */
  readonly replaces: readonly string[];
  /** Made by a run on changed lines, which lists a new file whole. */
  readonly isOfChange?: boolean;
}

/** The verdict that counts for a mutant today. */
export interface KeptVerdict {
  readonly status: MutantStatus;
  readonly at: number;
  readonly basis: Basis | null;
  /** Something that it rests on has changed. */
  readonly isDue: boolean;
  readonly isConfirmed: boolean;
  readonly atBase?: AtBase;
  readonly pulledFrom?: string;
}

export function isDetected({ status }: { readonly status: MutantStatus }): boolean {
  return status === 'killed' || status === 'timeout';
}

/** Whether the mutant was never tested, or its kill is out of date. A survivor is a finding already. */
export function needsTesting({ status, isDue }: Pick<KeptVerdict, 'status' | 'isDue'>): boolean {
  return status === 'pending' || (isDue && isDetected({ status }));
}
