// The data of the HTML page. The command writes it, and the script in `page/` draws it. All text in it is plain text.

/** What the page needs in order to open. */
export interface PageIndex {
  readonly outcome: 'holds' | 'fails' | 'cannot-judge';
  readonly verdict: string;
  readonly blockers: readonly string[];
  /** Null when no change is judged. */
  readonly change: { readonly better: readonly string[]; readonly worse: readonly string[] } | null;
  readonly comparison: { readonly title: string; readonly rows: readonly (readonly string[])[] } | null;
  readonly figures: readonly (readonly [label: string, text: string])[];
  /** The first of the findings that fail the gate, and how many do. */
  readonly failing: readonly PageRow[];
  readonly failingCount: number;
  readonly kinds: Readonly<Record<string, { readonly title: string; readonly plural: string }>>;
  readonly files: readonly PageTile[];
  readonly footer: string;
}

/**
 * `unproven` is the share of its measured lines and mutants that are open findings, from 0 to 1, or null where nothing is
 * measured. `part` names the packed part that has its source, or is null.
 */
export type PageTile = readonly [
  path: string,
  lines: number,
  unproven: number | null,
  open: number,
  part: number | null,
];

/** A finding in a list. */
export interface PageRow {
  readonly id: string;
  readonly kind: string;
  readonly state: 'fails' | 'open' | 'tolerated' | 'reviewed';
  readonly file: string | null;
  readonly line: number;
  readonly message: string;
}

/** A finding in its file. Columns are 1-based. */
export interface PageFinding extends Omit<PageRow, 'file'> {
  readonly column: number;
  readonly endLine: number;
  readonly endColumn: number;
  readonly advice: string;
  readonly diff: string | null;
}

export interface PageFile {
  readonly source: string;
  /** Sorted by line. */
  readonly findings: readonly PageFinding[];
}

/** The packed part with every list. */
export interface PageLists {
  readonly findings: readonly PageRow[];
  readonly skips: readonly (PageRow & { readonly test: string; readonly why: string; readonly runs: string })[];
  readonly reviews: readonly {
    readonly subject: string;
    readonly reason: string;
    readonly owner: string;
    readonly place: string;
  }[];
}
