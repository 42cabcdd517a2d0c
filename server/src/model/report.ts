import type { Facts, ReportKind } from './facts';
import type { SourceText } from './source-text';

/** One version of one report file. A rewritten file is a new object, so caches can go by identity. */
export interface Report {
  /** Relative to the root, or absolute for a report outside it. */
  readonly path: string;
  /** Where the search for its relative paths starts: its own folder, or the one that holds a tool's sandbox. */
  readonly folder: string;
  readonly format: string | null;
  readonly kind: ReportKind | null;
  /** Milliseconds since the epoch. */
  readonly writtenAt: number;
  readonly size: number;
  /** The user named it, so it cannot be passed over as something else. */
  readonly named: boolean;
  /** Null when it is unreadable or something else. */
  readonly facts: Facts | null;
  /** Why there are no facts, or why a newer version of the file could not replace them. */
  readonly trouble: { readonly status: 'unreadable' | 'partial' | 'other'; readonly message: string } | null;
}

/** The text of a source file that a report's positions refer to. */
export interface DescribedText {
  readonly text: SourceText;
  /** False for a best guess, which places marks but leaves them outdated. */
  readonly certain: boolean;
}

/** A re-test that killed a mutant. It holds while the code of `files` is as it was. */
export interface Kill {
  readonly at: number;
  /** The mutated file and the killing tests, each with a fingerprint of its code. */
  readonly files: Readonly<Record<string, string>>;
}

/** What is remembered of the project's past, apart from the reports. */
export interface History {
  /**
   * Null when the file cannot be read. `reportedAs` is its name when the report was written, and `embedded` lists
   * the texts of it that other reports carry.
   */
  describedText(
    report: Report,
    file: string,
    reportedAs: string,
    embedded: readonly EmbeddedText[],
  ): DescribedText | null;
  /** Today's name of a file that was renamed in the editor after `time`. */
  renamedSince(file: string, time: number): string | null;
  killOf(mutantId: string): Kill | null;
  readonly hasKills: boolean;
}

export interface EmbeddedText {
  readonly source: string;
  readonly writtenAt: number;
}
