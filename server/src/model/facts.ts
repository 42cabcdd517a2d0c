import type { Range, SourceText } from '../base/source-text';

/** What one report says, in the report's own paths and positions. */
export type Facts = CoverageFacts | MutationFacts | TestFacts;
export type ReportKind = Facts['kind'];

interface ReportFacts {
  /** Folders that the report says its paths start from (`projectRoot`, `<source>`), or a Go module's name. */
  readonly roots: readonly string[];
  /**
   * `file`: absolute, or relative to where the tool ran. `go-import`: an import path and a file name.
   * `package`: relative to a source root that the report does not name, as in Java.
   * `go-folder`: relative to a folder of the Go module that the report does not name.
   */
  readonly pathStyle: 'file' | 'go-import' | 'package' | 'go-folder';
  /** Set when these facts are an excerpt, whose paths must be read by the same rule as the whole report's. */
  readonly pathsOfWhole?: readonly string[];
  /** Why the report is not whole, with the place. What was read still shows, but the gate cannot pass. */
  readonly partial: string | null;
  /** Bad news in a whole report, one sentence each, apart from its failed tests: a build or a suite failed. */
  readonly failures: readonly string[];
  /** Why its figures may be a little off, in whole sentences. */
  readonly caveat?: string;
}

/** In a `package` path, stands between a module's name and the rest, where the report has that path in several modules. */
export const IN_MODULE = '/**/';

export interface CoverageFacts extends ReportFacts {
  readonly kind: 'coverage';
  /** One entry a path: the reader merges repeats. */
  readonly files: readonly FileCoverage[];
  /** Whose totals win when one measurement comes in several formats: the tool's own, then LCOV, then XML. */
  readonly fidelity: 'native' | 'lcov' | 'xml';
}

export interface CoverageTotals {
  readonly covered: number;
  readonly total: number;
  readonly unit: 'lines' | 'statements';
}

export interface FileCoverage {
  readonly path: string;
  /** As the tool itself counts. */
  readonly totals: CoverageTotals;
  /** Ascending and without repeats. Empty in a summary-only report. */
  readonly lines: Uint32Array;
  /** How often each of `lines` ran, capped at 2^32 - 1. */
  readonly hits: Uint32Array;
  /** Four numbers a record, ascending by line: line, key, arms taken, arms in all. See `ANONYMOUS_BRANCHES`. */
  readonly branches: Uint32Array;
  /** Go's blocks, six numbers each: start line, start column, end line, end column, statements, hits. */
  readonly blocks?: Uint32Array;
  /** Where the report says that functions start, for names that the source would spell the same way. */
  readonly functions?: readonly { readonly name: string; readonly line: number }[];
  /** The lines on which functions start, none of which was called. Left out where the report counts no calls. */
  readonly uncalled?: readonly number[];
}

/**
 * The key of a branch record that only counts a line's arms ("1 of 2"). Any other key names one arm, and is the same
 * in every report of that format, so that shards which take opposite arms add up.
 */
export const ANONYMOUS_BRANCHES = 0;

export interface MutationFacts extends ReportFacts {
  readonly kind: 'mutation';
  /** `stryker` (StrykerJS alone), `cargo-mutants`, `mutmut`, `gremlins`, `pit`, or another producer's own name. */
  readonly tool: string;
  readonly files: readonly MutatedFile[];
  readonly tests: readonly CoveringTest[];
  /** A run that is known to have left mutants out. It replaces only those that it tested, and is no project's score. */
  readonly subset: boolean;
  /** Its format does not show whether the run was whole, so it too replaces only the mutants that it holds. */
  readonly mayBePart?: boolean;
  /** Its verdicts come from trials of ours, and overrule those of the tool's own report from the same step. */
  readonly corrects?: boolean;
  /** Set while the run has not ended; `partial` is then set too. */
  readonly progress: { readonly done: number; readonly total: number } | null;
  /** The report's own `thresholds.break`. */
  readonly breakScore: number | null;
}

/**
 * The worst news first. `ignored` was suppressed; `unbuilt` lies in code that the build leaves out; `invalid` did not
 * compile; `pending` was never tested.
 */
export const mutantStatuses = [
  'survived',
  'uncovered',
  'timeout',
  'killed',
  'ignored',
  'unbuilt',
  'invalid',
  'pending',
] as const;
export type MutantStatus = (typeof mutantStatuses)[number];

export interface MutatedFile {
  readonly path: string;
  /** The text that the tool mutated, without a byte order mark, where the report embeds it. */
  readonly source: string | null;
  readonly mutants: readonly ReportedMutant[];
  /** `locate` compares the text with code that the report quotes, so a site that it finds is right in any text. */
  readonly checksText?: boolean;
  /** Finds each of `mutants` in the text that the report is taken to describe; null where that text does not fit. */
  locate(text: SourceText): (MutantSite | null)[];
}

export interface ReportedMutant {
  readonly mutator: string;
  readonly status: MutantStatus;
  /** The reported line, for a mutant that cannot be located; null where the tool gives none. */
  readonly line: number | null;
  /** What the tool's own command line calls it: cargo-mutants' `path:line:col: description`, mutmut's key. */
  readonly name: string | null;
  /** The tool's own words for the change. */
  readonly description: string | null;
  /** Indexes into `MutationFacts.tests`. */
  readonly coveredBy: ArrayLike<number>;
  /** The index in `MutationFacts.tests` of a test that killed it. */
  readonly killedBy?: number;
  readonly atBase?: AtBase;
  /** An earlier run's verdict, known by `name` alone. It counts only where `locate` still finds it. */
  readonly carried?: true;
}

export const baseOutcomes = ['missed', 'killed', 'absent', 'untested'] as const;

/** What the same mutant did at a merge base. */
export interface AtBase {
  readonly commit: string;
  readonly outcome: (typeof baseOutcomes)[number];
  /** The test that killed it, where that is known. */
  readonly killer: string | null;
}

export interface MutantSite {
  readonly range: Range;
  /** Code to put in place of the range. Null where the tool gives only a line; the range is then that line's code. */
  readonly replacement: string | null;
}

export interface CoveringTest {
  readonly name: string;
  readonly path: string | null;
  readonly line: number | null;
}

export interface TestFacts extends ReportFacts {
  readonly kind: 'tests';
  /** Passes too, since they tell which files a run reached. */
  readonly tests: readonly ReportedTest[];
  /** A list of skip markers, which never names the tests that did run. */
  readonly onlyMarkers: boolean;
}

export interface ReportedTest {
  /** An expected failure is `passed`. */
  readonly outcome: 'passed' | 'failed' | 'skipped';
  /** As the runner spells it: `cart > caps a line`, `TestLimits/a_b#01`, `test_cost[1]`, `pin::tests::slow`. */
  readonly name: string;
  /** Titles from the outermost suite to the test, where the report keeps them apart. */
  readonly titles: readonly string[] | null;
  /** What the runner groups by: JUnit's `classname`, a Go import path, cargo's `Running …` or `Doc-tests …` line. */
  readonly group: string | null;
  /** Names of the enclosing JUnit `testsuite` elements, outermost first. */
  readonly suites: readonly string[];
  /** The test's own file and 1-based line, where the report gives them. */
  readonly path: string | null;
  readonly line: number | null;
  /** For a skip: places that the runner printed, in order. They may be in a helper, and Go gives only a base name. */
  readonly logged: readonly LoggedLine[];
  /** Why it was skipped, or why it failed. Null where the runner gives none. */
  readonly reason: string | null;
  /** A skip marker found in the test's message or output, or the marker that this record is. */
  readonly marker: SkipMarker | null;
  /** The id of a language, where the report tells. */
  readonly language: string | null;
}

export interface LoggedLine {
  readonly path: string;
  readonly line: number;
  readonly message: string;
}

export interface SkipMarker {
  readonly component: string;
  readonly test: string;
}
