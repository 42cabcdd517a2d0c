import type { CoverageTotals, MutationFacts } from './facts';
import type { MutantChange, FileProblem, Finding, Mutant, NarrowEvidence, Review, ReviewProblem } from './finding';
import type { Report } from './report';
import type { RunNews } from './stamp';

/** All that the reports, the source and the reviews say about a project, before any policy is applied. */
export interface Evidence {
  /** The opened folder, relative to the root. Only files within it are listed. */
  readonly scope: string;
  /** Some report says something that could be judged. */
  readonly usable: boolean;
  /** By path. A file appears when a report mentions it or it has a finding. */
  readonly files: readonly FileEvidence[];
  /** Findings in no source file: unplaced skips and mutants, bad news about a run, problems in the reviewed lists. */
  readonly elsewhere: readonly Finding[];
  /** Mutants of every status whose file is unknown. */
  readonly unplacedMutants: readonly MutantTally[];
  /** Conditional skip constructs in a project without an allow-list. They are information, not findings. */
  readonly notices: readonly Finding[];
  /** Entries and suppressions that excuse something, whether or not a report still shows it. */
  readonly exceptions: readonly Exception[];
  /** Left out where no run is recorded. */
  readonly runs?: RunNews;
  readonly reports: readonly ReportStatus[];
  /** Null without a test report. A test that several reports name counts once. */
  readonly tests: { readonly passed: number; readonly failed: number; readonly skipped: number } | null;
  /** The files whose tests some runner reported. Null without a report, or when a reported test has no known file. */
  readonly filesWithResults: ReadonlySet<string> | null;
  /** Reviewed lists that do not parse, and files and folders that cannot be read. */
  readonly problems: readonly FileProblem[];
  /** The reports that describe other code, or other tests, than today's. */
  readonly outdatedReports: readonly string[];
  /**
   * Maps each file that an unresolved report path may refer to, to that path. A floor over such a file cannot be
   * judged.
   */
  readonly unclear: Readonly<Record<'coverage' | 'mutation', ReadonlyMap<string, string>>>;
  /** Missed lines that count but whose file is unknown. */
  readonly unplacedMissedLines: number;
  readonly setAside: readonly SetAside[];
  /** One sentence for each piece of bad news that was read and is neither counted nor set aside. */
  readonly unaccounted: readonly string[];
  /** Null without a baseline that can be used. */
  readonly baseline: BaselineUse | null;
  /** What is suspect, though the gate can still judge. */
  readonly warnings: readonly string[];
  /** Set when a change is judged. Its weakenings are in `elsewhere`. */
  readonly change?: ChangeSummary;
}

export interface ChangeSummary {
  /** Clauses such as `adds 2 tests`. */
  readonly better: readonly string[];
  readonly worse: readonly string[];
  readonly reviews: readonly AddedReview[];
  /** The files that the baseline guards and the change puts in doubt, for which no mutation result has arrived. */
  readonly untested: readonly string[];
}

/** An entry or a suppression that a change adds or edits. */
export interface AddedReview extends Pick<Review, 'file' | 'line' | 'reason'> {
  readonly subject: string;
}

/** The baseline's entries for the opened folder. */
export interface BaselineUse {
  readonly entries: number;
  /** Those that name no finding, though a run has looked at all of their file. */
  readonly unmatched: number;
  /** Whether any survivor in a file is new unless an entry names it. */
  readonly guards: (file: string) => boolean;
}

/** Survivors include the mutants that no test reaches. */
export type BadNews = 'failed-test' | 'survivor' | 'skip' | 'missed-line';

/** The only reasons for which bad news may leave the verdict. */
export type SetAsideReason =
  'newer-run' | 'ignore' | 'exclude' | 'test-code' | 'gone' | 'generated' | 'dependency' | 'other-package';

export interface SetAside {
  readonly reason: SetAsideReason;
  /** `report` is a file that `ignore` kept from being read. */
  readonly what: BadNews | 'report';
  readonly count: number;
  readonly report: string;
  /** The source file, or the report's own spelling of it. */
  readonly path: string | null;
}

export interface FileEvidence {
  readonly file: string;
  /** In source order. */
  readonly findings: readonly Finding[];
  /** Null when no report measures the file, or `exclude` or `exclude_tests` leaves all of it out. */
  readonly coverage: MeasuredFile | null;
  /** Set when some of what was measured is test code: the tool's own totals, and those of the product code. */
  readonly withTests?: { readonly reported: CoverageTotals; readonly product: CoverageTotals };
  /** One tally for each report that decides some of its mutants; none when it was not mutation-tested. */
  readonly mutants: readonly MutantTally[];
  /** The reports that describe another text of this file than today's. */
  readonly outdatedReports: readonly string[];
  /** Set when the store of results has some of its mutants. */
  readonly stored?: StoredNews;
}

export interface StoredNews {
  /** The mutants that were killed by tests which have changed since, and those that were listed and never tested. */
  readonly due: readonly Mutant[];
  /** How many lie in code that the build leaves out, and how many do not compile. No figure counts either. */
  readonly unbuilt: number;
  readonly invalid: number;
  /** The commit at which CI tested them, if any were pulled. */
  readonly pulledFrom?: string;
}

export interface MeasuredFile {
  readonly totals: CoverageTotals;
  /** For a Go file with go-test-coverage's ignore comments, the totals as that tool counts them. */
  readonly annotated?: CoverageTotals;
  /** The totals count the lines of several measurements, so they are no one tool's own. */
  readonly merged: boolean;
  /** Today's measured lines, ascending, and their hits. A line that is new or has changed since is left out. */
  readonly lines: Uint32Array;
  readonly hits: Uint32Array;
  /** Today's lines with code that is new or has changed since the report, ascending. They are never covered. */
  readonly unknownLines: Uint32Array;
  /** Only totals are known: the report has no lines. */
  readonly summaryOnly: boolean;
}

/** A reviewed survivor or unreached mutant counts under `reviewed` alone. */
export interface MutantTally {
  readonly report: string;
  readonly killed: number;
  readonly timeout: number;
  readonly survived: number;
  readonly uncovered: number;
  readonly reviewed: number;
  /** Only for a run that is known to have left mutants out. `unrun` counts those that it lists without a verdict. */
  readonly narrow?: NarrowEvidence & { readonly unrun: number };
}

export interface Exception {
  /** What it excuses, in a few words. */
  readonly subject: string;
  readonly review: Review;
  /** For an entry of a list: the file that it names, and the test or the change in it. A suppression is in that file. */
  readonly about?: { readonly file: string; readonly what: string | MutantChange };
}

export interface ReportStatus extends Pick<Report, 'path' | 'format' | 'kind' | 'writtenAt'> {
  /** `unrelated` is no report at all, or is about another package than the opened one. */
  readonly status: 'ok' | 'partial' | 'unreadable' | 'superseded' | 'unrelated';
  readonly message: string | null;
  /** How many of its paths were placed, and by which rules, in words. */
  readonly placed: number;
  readonly rules: readonly string[];
  readonly unmatched: readonly UnmatchedPath[];
  readonly progress: MutationFacts['progress'];
  readonly breakScore: number | null;
}

export interface UnmatchedPath {
  readonly path: string;
  /** The reason and the remedy. */
  readonly message: string;
  /** For an ambiguous path, the files that it could mean. */
  readonly candidates: readonly string[];
}

/** What one list or one tool's suppressions say about a file. */
export interface Judgement {
  /** Holds the very objects that were passed in. A detected mutant is never in it. */
  readonly reviews: ReadonlyMap<Mutant, Review>;
  readonly exceptions: readonly Exception[];
  readonly problems: readonly ReviewProblem[];
}

/** Where two judgements excuse one mutant, the first one's review stands. */
export function joinJudgements(judgements: readonly Judgement[]): Judgement {
  return {
    reviews: new Map(judgements.toReversed().flatMap(({ reviews }) => [...reviews])),
    exceptions: judgements.flatMap(({ exceptions }) => exceptions),
    problems: judgements.flatMap(({ problems }) => problems),
  };
}
