// The messages that say what there is to show.
import { type Location, NotificationType, type Range, RequestType } from 'vscode-languageserver-protocol';
import type { Display, MarkStyle, RowText, Status, ViewName } from '../model/display';
import type { Finding } from '../model/finding';
import type { FindingKind as Kind } from '../model/kinds';

/** The answer to a request that cannot be met: a sentence for the user, in plain text. */
export interface RefusedRequest {
  readonly refused: string;
}

/** A request that the server may refuse. */
export class RefusableRequest<Params, Answer> extends RequestType<Params, Answer | RefusedRequest, void> {}

/** What the server needs of the editor's settings and state. */
export interface Settings extends Display {
  /** False while "Toggle Marks" has them off: no marks, diagnostics or hovers. */
  readonly enabled: boolean;
  readonly maxProblems: number;
  /** The CI job whose allow-list entries apply. */
  readonly job: string | null;
  /** Keep only findings on lines changed since the merge base with this ref; `''` picks the default branch. */
  readonly changedSince: string | null;
  /** Saving a file tests the due mutants of the functions concerned. `base` is as `changedSince`. */
  readonly proveOnSave?: { readonly base: string } | null;
  /** False in Restricted Mode: the server then runs no program, not even git. */
  readonly trusted: boolean;
}

export interface InitializationOptions {
  /** The client handles the custom `unproven/` messages and the commands in `ClientCommand`. */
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

export interface FindingItem
  extends FindingRef,
    Pick<Finding, 'kind' | 'state' | 'outdated' | 'baselined' | 'message'> {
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

export interface FindingsQuery {
  readonly kinds: readonly Kind[];
  readonly state: 'open' | 'reviewed';
  readonly uri?: string;
  /** 0-based: only findings that touch this line of `uri`. */
  readonly line?: number;
  readonly limit: number;
}

/** Client → server: findings in path and source order. Without `uri`, the whole workspace. */
export const findings = new RequestType<
  FindingsQuery,
  { readonly items: readonly FindingItem[]; readonly leftOut: number },
  void
>('unproven/findings');

/** Client → server: the open finding after or before a place, continuing into other files and wrapping around. */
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
export const brief = new RefusableRequest<FindingRef, { readonly text: string; readonly name: string }>(
  'unproven/brief',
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
export const mutantDetail = new RefusableRequest<FindingRef, MutantDetail>('unproven/mutantDetail');

export interface FunctionTests {
  readonly name: string;
  /** How many of its mutants have a verdict. */
  readonly mutants: number;
  readonly tests: readonly { readonly name: string; readonly location: Location | null; readonly kills: number }[];
}

/** Client → server: the tests that run the function around a 0-based line. */
export const functionTests = new RefusableRequest<{ readonly uri: string; readonly line: number }, FunctionTests>(
  'unproven/functionTests',
);

/** Client → server: the tests that have a coverage of their own, each with the URIs of the files that it ran. */
export const tracedTests = new RequestType<
  null,
  readonly {
    readonly id: string;
    readonly name: string;
    readonly location: Location;
    readonly files: readonly string[];
  }[],
  void
>('unproven/tracedTests');

/** Client → server: what one of those ran of a file, with 0-based lines. `lines` is empty where only functions are traced. */
export const testCoverage = new RequestType<
  { readonly uri: string; readonly id: string },
  {
    readonly functions: readonly { readonly name: string; readonly line: number; readonly ran: boolean }[];
    readonly lines: readonly { readonly line: number; readonly ran: boolean }[];
  },
  void
>('unproven/testCoverage');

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
