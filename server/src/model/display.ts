// What an editor shows, in terms that the protocol and `present/` share.
import type { CodeKind, FindingKind, Severity } from './kinds';

export type MarkKind = CodeKind | 'covered';

/** Which kinds the user wants to see, and at which severity. */
export interface Display {
  readonly show: Readonly<Record<MarkKind, boolean>>;
  readonly severity: Readonly<Record<CodeKind, Severity>>;
}

export interface MarkStyle {
  /** Coverage marks span whole lines; `reviewed` is a reviewed survivor or skip, or a suppression; `fault` is a saved one. */
  readonly kind: MarkKind | 'reviewed' | 'fault';
  readonly outdated: boolean;
  /** The baseline names its finding, so it is drawn quietly. */
  readonly baselined?: boolean;
  /** For a survivor, the end-of-line note: `> → >= survives`. */
  readonly note?: string;
}

/** How a row of the side bar reads. */
export interface RowText {
  readonly type:
    | 'section'
    | 'group'
    | 'package'
    | 'file'
    | 'function'
    | 'finding'
    | 'exception'
    | 'problem'
    | 'report'
    | 'advice'
    | 'more';
  readonly label: string;
  readonly description: string;
  /** Plain text, also fit for a screen reader. */
  readonly tooltip: string;
  readonly health: 'good' | 'warning' | 'bad' | 'unknown';
  readonly hasChildren: boolean;
  /** For a function: the kinds of its findings, which decide what can be done with them. */
  readonly kinds?: readonly FindingKind[];
  /** For `advice`: the run that a click starts, and the same as a command to type. */
  readonly run?: 'tests' | 'mutation';
  readonly command?: string;
}

/** The side bar's views. */
export const viewNames = ['findings', 'reviews', 'reports'] as const;
export type ViewName = (typeof viewNames)[number];

export interface Status {
  /** `unproved`: nothing fails, but only the trials of a save have seen today's code. */
  readonly verdict: 'holds' | 'unproved' | 'fails' | 'cannot-judge' | 'no-reports';
  /** Open findings that are not baselined; `uncovered` counts lines. */
  readonly counts: Readonly<Record<'survivors' | 'unreached' | 'uncovered' | 'skips', number>>;
  /** How many things keep the gate from holding, and what they are, in plain text. */
  readonly badge: { readonly value: number; readonly tooltip: string };
  /** A few words for the heading of each view. */
  readonly headings: Readonly<Record<ViewName, string>>;
  /** A few words for the item itself: `no coverage data`, `not mutation-tested`, `outdated`, `1 unreadable report`. */
  readonly notes: readonly string[];
  /** The ref in force while only changed lines show. */
  readonly changedSince: string | null;
  /** Why changed lines were asked for and all lines show, in plain text. */
  readonly whyUnfiltered: string | null;
  /** Markdown with all text from reports escaped. */
  readonly tooltip: string;
}
