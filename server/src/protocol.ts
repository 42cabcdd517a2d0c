// The custom LSP messages, each typed once with its direction. The client imports this file and no other of the server.
// A plain LSP client needs none of them.
import {
  type Location,
  NotificationType,
  type Range,
  RequestType,
  type TextEdit,
} from 'vscode-languageserver-protocol';
import type { Display, MarkKind, MarkStyle, RowText, Status, ViewName } from './model/display';
import type { FindingKind as Kind, Severity } from './model/kinds';
import type { AllowScope } from './model/reason';
import type { RevertedOutcome, Verdict } from './model/trial';

export { viewNames } from './model/display';
export { findingKinds, isCodeKind, kinds } from './model/kinds';
export { fromLinkArgument, linkArgument } from './model/link-argument';
export { isRealReason, minimumReasonLength } from './model/reason';
export type { AllowScope, Kind, MarkKind, Severity, Status, ViewName };

/** What the server needs of the editor's settings and state. */
export interface Settings extends Display {
  /** False while "Toggle Marks" has them off: no marks, diagnostics or hovers. */
  readonly enabled: boolean;
  readonly maxProblems: number;
  /** The CI job whose allow-list entries apply. */
  readonly job: string | null;
  /** Keep only findings on lines changed since the merge base with this ref; `''` picks the default branch. */
  readonly changedSince: string | null;
  /** False in Restricted Mode: the server then runs no program, not even git. */
  readonly trusted: boolean;
}

export interface InitializationOptions {
  /** The client handles this file's messages and the commands in `ClientCommand`. */
  readonly richClient?: boolean;
  readonly settings?: Partial<Settings>;
}

/** Names a finding across workspace folders. */
export interface FindingRef {
  /** The URI of its workspace folder. */
  readonly folder: string;
  readonly id: string;
}

/**
 * Commands that hovers and code actions link to. Each takes a `FindingRef` or a list of them, but `openLocation` a
 * `Location`. In a link, the argument is wrapped by `linkArgument`.
 */
export const clientCommands = [
  'unproven.markEquivalent',
  'unproven.allowSkip',
  'unproven.reopen',
  'unproven.showMutantDiff',
  'unproven.goToCoveringTest',
  'unproven.copyTestBrief',
  'unproven.retestMutant',
  'unproven.replayFault',
  'unproven.openLocation',
] as const;
export type ClientCommand = (typeof clientCommands)[number];

export interface FindingItem extends FindingRef {
  readonly kind: Kind;
  readonly state: 'open' | 'reviewed';
  readonly outdated: boolean;
  readonly baselined?: boolean;
  readonly message: string;
  readonly location: Location | null;
  /** `src/cart.ts:12`, or empty. */
  readonly place: string;
}

/** Client → server, on every change of settings or trust. */
export const configure = new NotificationType<Settings>('unproven/configure');

/** Server → client: anything may have changed. The client asks again for what it shows. */
export const changed = new NotificationType<{ readonly loading: boolean }>('unproven/changed');

/** Client → server: read every report again. Answers when that is done. */
export const reload = new RequestType<null, null, void>('unproven/reload');

export interface Mark extends MarkStyle {
  readonly range: Range;
}

/** Client → server, for a visible document. The marks are for the answer's `version` of it. */
export const marks = new RequestType<
  {
    readonly uri: string;
    /** 0-based and inclusive: only marks that touch these lines. For long files, where the rest is off the screen. */
    readonly lines?: { readonly first: number; readonly last: number };
  },
  { readonly version: number | null; readonly marks: readonly Mark[] },
  void
>('unproven/marks');

/** Client → server, with the active document. */
export const status = new RequestType<{ readonly uri: string | null }, Status, void>('unproven/status');

/** Client → server: findings in path and source order. Without `uri`, the whole workspace. */
export const findings = new RequestType<
  {
    readonly kinds: readonly Kind[];
    readonly state: 'open' | 'reviewed';
    readonly uri?: string;
    /** 0-based: only findings that touch this line of `uri`. */
    readonly line?: number;
    readonly limit: number;
  },
  { readonly items: readonly FindingItem[]; readonly leftOut: number },
  void
>('unproven/findings');

/** Client → server: the open finding after or before a place, going on into other files and round the end. */
export const neighbour = new RequestType<
  { readonly from: Location | null; readonly direction: 'next' | 'previous' },
  FindingItem | null,
  void
>('unproven/neighbour');

export interface TreeNode extends RowText {
  /** Stable; pass it as `parent` for the children. */
  readonly key: string;
  /** What a click opens. */
  readonly location: Location | null;
  readonly finding?: FindingItem;
  /** The other findings that its commands act on. */
  readonly others?: readonly FindingRef[];
}

export interface TreeQuery {
  /** Findings, unless it says otherwise. */
  readonly view?: ViewName;
  readonly parent: string | null;
  /** The kinds of finding to list; null for all. */
  readonly kinds: readonly Kind[] | null;
  readonly hideBaselined?: boolean;
}

/** Client → server: one level of a view, worst first. */
export const tree = new RequestType<TreeQuery, readonly TreeNode[], void>('unproven/tree');

/** Client → server: the open findings of these kinds under a file's or a function's row, the best first. */
export const rowFindings = new RequestType<
  { readonly row: string; readonly kinds: readonly Kind[] },
  readonly FindingItem[],
  void
>('unproven/rowFindings');

export interface FunctionNode extends TreeNode {
  /** Where its best finding lies. */
  readonly best: Location | null;
}

/** Client → server: the rows of a document's functions and tests that have a gap, for its CodeLens. */
export const functionRows = new RequestType<{ readonly uri: string }, readonly FunctionNode[], void>(
  'unproven/functionRows',
);

/** Client → server: what `unproven explain` prints for the gap that a finding of any kind lies in, and the finding's name. */
export const brief = new RequestType<FindingRef, { readonly text: string; readonly name: string } | Refusal, void>(
  'unproven/brief',
);

/** Edits for the text that the server has now. For a closed file, that is the file on disk. */
export interface DocumentEdit {
  readonly uri: string;
  readonly create: boolean;
  /** The file is deleted. It then has no `edits`. */
  readonly deletes: boolean;
  /** The version of the open document that the edits were planned on. */
  readonly version: number | null;
  readonly edits: readonly TextEdit[];
}

/** The answer to a request that cannot be met: a sentence for the user, in plain text. */
export interface Refusal {
  readonly refused: string;
}

export interface EditPlan {
  readonly edits: readonly DocumentEdit[];
  /** What was done, for the user. */
  readonly summary: string;
}

export interface MarkChoice extends EditPlan {
  readonly where: 'tool' | 'ledger';
  readonly label: string;
  readonly detail: string;
  /** The other mutants that this choice silences, one sentence each, saying which are killed today. */
  readonly collateral: readonly string[];
}

export interface MarkChoices {
  /** The mutants and their place, for a question. */
  readonly name: string;
  readonly choices: readonly MarkChoice[];
}

/**
 * Client → server. The choices come with the one that silences least first. The client asks first with any reason, to learn
 * the choices or the refusal, and again with the user's reason.
 */
export const planEquivalent = new RequestType<
  { readonly findings: readonly FindingRef[]; readonly reason: string },
  MarkChoices | Refusal,
  void
>('unproven/planEquivalent');

/** Client → server: what to offer before `planAllow`. */
export const allowOptions = new RequestType<
  { readonly findings: readonly FindingRef[] },
  | {
      /** The skips and their place, for a question. */
      readonly name: string;
      /** The scopes whose entries would be wider than asked for, to suit a team's own checker. */
      readonly widened: readonly AllowScope[];
      readonly scopes: readonly { readonly scope: AllowScope; readonly label: string; readonly covers: number }[];
      /** Prefilled values; `reason` is the runner's own. */
      readonly reason: string;
      readonly owner: string;
      readonly runsForReal: string;
    }
  | Refusal,
  void
>('unproven/allowOptions');

/** Client → server. */
export const planAllow = new RequestType<
  {
    readonly findings: readonly FindingRef[];
    readonly scope: AllowScope;
    readonly reason: string;
    readonly owner: string;
    readonly runsForReal: string;
  },
  EditPlan | Refusal,
  void
>('unproven/planAllow');

/** Client → server: remove the reviews of findings, or the exceptions with these tree keys. */
export const planReopen = new RequestType<
  { readonly findings: readonly FindingRef[] } | { readonly exceptions: readonly string[] },
  EditPlan | Refusal,
  void
>('unproven/planReopen');

/** Client → server: add a report to `ignore`. */
export const planIgnore = new RequestType<{ readonly uri: string }, EditPlan | Refusal, void>('unproven/planIgnore');

/** Client → server: record the suggested floors of a workspace folder. */
export const planFloors = new RequestType<{ readonly folder: string }, EditPlan | Refusal, void>('unproven/planFloors');

export interface GatePlan extends EditPlan {
  /** Lines of plain text, such as what was tolerated and the CI step. */
  readonly details: readonly string[];
  /** For a plan that tolerates findings which fail today: a question, and a line for each change. */
  readonly preview?: { readonly question: string; readonly changes: readonly string[] };
}

/** Client → server: write the settings and the baseline that a workspace folder lacks. */
export const planInit = new RequestType<{ readonly folder: string }, GatePlan | Refusal, void>('unproven/planInit');

/** Client → server: record today's findings of a workspace folder in its baseline. */
export const planBaseline = new RequestType<{ readonly folder: string }, GatePlan | Refusal, void>(
  'unproven/planBaseline',
);

export interface MutantDetail {
  readonly location: Location | null;
  /** `total > 50 → total >= 50`. */
  readonly title: string;
  /** The whole file with the mutant applied; null when it is outdated or the tool gives only a line. */
  readonly mutatedText: string | null;
  readonly tests: readonly { readonly name: string; readonly location: Location | null }[];
}

/** Client → server. */
export const mutantDetail = new RequestType<FindingRef, MutantDetail | Refusal, void>('unproven/mutantDetail');

export interface RetestAnswer {
  readonly outcome: 'killed' | 'survived' | 'not-run';
  /** A few sentences, with no output of the tool. */
  readonly message: string;
  /** For the user to run where we could not. */
  readonly command: string | null;
  /** For the log: each mutant's verdict, and the end of a failed tool's output. */
  readonly details: readonly string[];
}

/**
 * Client → server. `rows` are keys of the view, and stand for every open mutant under them. A request shares a run that
 * already tests its mutants; the tool stops when every request that shares it is cancelled.
 */
export const retest = new RequestType<
  FindingRef | { readonly findings: readonly FindingRef[]; readonly rows: readonly string[] },
  RetestAnswer,
  void
>('unproven/retest');

/** While a tool runs: how far it has got, in our words, or else a line of its output for the log. */
export interface Progress {
  readonly message?: string;
  readonly line?: string;
}

/** Server → client, while a re-test runs. */
export const retestProgress = new NotificationType<Progress>('unproven/retestProgress');

export interface RunParams {
  /** `tests` is with coverage, and `mutation` a whole run. The others mutate a part. */
  readonly what: 'tests' | 'mutation' | 'function' | 'file' | 'changed';
  /** The key of a row of the view, whose workspace folder alone then runs. */
  readonly row?: string;
  /** For `function` and `file`. */
  readonly location?: Location;
  /** For `changed`: the ref to compare with. Empty for the default branch. */
  readonly base?: string;
}

export interface RunAnswer {
  readonly outcome: 'done' | 'failed' | 'not-run' | 'cancelled';
  readonly message: string;
  /** The command that installs what is missing. */
  readonly install: string | null;
  /** Lines for the log. */
  readonly details: readonly string[];
}

/** Client → server: runs the project's own tools. Cancelling the request stops them. */
export const run = new RequestType<RunParams, RunAnswer | Refusal, void>('unproven/run');

/** Server → client, while the tools run. */
export const runProgress = new NotificationType<Progress>('unproven/runProgress');

/** The end of a run of the tests in a copy, in plain text. `details` are lines for the log. */
export interface TrialAnswer {
  readonly verdict: Verdict;
  readonly message: string;
  readonly details: readonly string[];
}

/** Client → server: run the tests with this range replaced. Cancelling the request stops them, as for the next two. */
export const tryFault = new RequestType<
  Location & { readonly replacement: string },
  (TrialAnswer & { readonly trial: number }) | Refusal,
  void
>('unproven/tryFault');

/** Client → server, with the id of a saved fault. */
export const replayFault = new RequestType<FindingRef, TrialAnswer | Refusal, void>('unproven/replayFault');

export interface TestAnswer {
  readonly location: Location;
  readonly outcome: RevertedOutcome;
  readonly note: string;
}

/** Client → server: run a workspace folder's new tests on the old code. An empty `ref` picks the default branch. */
export const tryRevert = new RequestType<
  { readonly folder: string; readonly ref: string },
  (TrialAnswer & { readonly tests: readonly TestAnswer[] }) | Refusal,
  void
>('unproven/tryRevert');

/** Server → client, during any of those three: what is being done. */
export const trialProgress = new NotificationType<{ readonly message: string }>('unproven/trialProgress');

/** Client → server: keep the fault of an answer to `tryFault`. */
export const planSaveFault = new RequestType<
  { readonly trial: number; readonly reason: string },
  EditPlan | Refusal,
  void
>('unproven/planSaveFault');

/** Client → server: the text of `unproven doctor` for every workspace folder. */
export const doctor = new RequestType<null, string, void>('unproven/doctor');

/** Client → server: the merged totals of every measured file. */
export const coverageFiles = new RequestType<
  null,
  readonly { readonly uri: string; readonly covered: number; readonly total: number }[],
  void
>('unproven/coverageFiles');

/** Client → server: a file's measured lines, 0-based. `partial` lines ran, but a branch on them did not. */
export const coverageLines = new RequestType<
  { readonly uri: string },
  readonly { readonly line: number; readonly hits: number; readonly partial: boolean }[],
  void
>('unproven/coverageLines');
