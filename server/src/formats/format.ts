import type { Facts } from '../model/facts';

/** One report format. Add it to `registry.ts`, and nothing else needs to know its name. */
export interface Format<Result extends Facts = Facts> {
  /** As shown in `artifacts[].format`. */
  readonly id: string;
  readonly kind: Result['kind'];
  /** Base names that discovery picks up wherever it looks, and not only in a folder of reports. */
  readonly foundAs?: RegExp;
  /** Base names that are picked up in a folder of reports, where every XML and JSON file is anyway. */
  readonly foundAmongReports?: RegExp;
  /** Folders of reports that its producers write, from the package's folder. */
  readonly folders?: readonly string[];
  /**
   * A folder that is one report. The first of `files` that exists represents it. A folder with another name is
   * recognised by the file `mark`.
   */
  readonly outputFolder?: { readonly name: string; readonly files: readonly string[]; readonly mark: string };
  /** A copy of the project with a report beside each source file, whose name has this ending. */
  readonly sandbox?: {
    readonly name: string;
    readonly ending: string;
    /** A file in its top folder, by which it is recognised even under another name. */
    readonly mark: string;
    /**
     * The tool's config files. Next to one of these, a folder called `name` that only mirrors its parent is a sandbox
     * too.
     */
    readonly besides: readonly string[];
  };
  /** Base names of reports that hold one test class each, and that stay behind when the class is deleted. */
  readonly perClassNames?: RegExp;
  /** Base names that only this format uses. Other content under such a name is an error, not an unrelated file. */
  readonly names?: RegExp;
  /** Judges by content: `head` is the report's first 64 KiB as text. */
  recognises(head: string, source: ReportSource): boolean;
  /** Throws only `ReportError`. A cut report whose start is still of use comes back with `partial` set instead. */
  read(source: ReportSource): Promise<Result>;
  /** Extracts the part about the wanted files. Only for formats where that is much faster than reading it all. */
  excerpt?(source: ReportSource, isWanted: (path: string) => boolean): Promise<ReportExcerpt>;
}

export interface ReportExcerpt {
  /** A valid report in itself, which `read` accepts. */
  readonly bytes: Uint8Array;
  /** Every source path in the whole report. */
  readonly paths: readonly string[];
}

/** A report's bytes, from the disk or from a test. */
export interface ReportSource {
  /** With `/`; relative to the root unless the report lies outside it. */
  readonly path: string;
  readonly size: number;
  /**
   * The bytes as saved, in any encoding, from the start each time. The event loop gets a turn between chunks.
   * A chunk's memory is reused for the next one, so a reader copies what it keeps.
   */
  chunks(): AsyncIterable<Uint8Array>;
  /** Another file, by its path from this report's folder; null when there is none. A change to it reloads the report. */
  sibling(path: string): ReportSource | null;
}

/** The one error that readers throw. The message gives the place and the cause; the caller adds the file. */
export class ReportError extends Error {}

/** Thrown by a reader that can tell only at the end of a file that it is something else. */
export class NotAReport extends ReportError {}

export type ReadResult =
  | { readonly status: 'read'; readonly format: Format; readonly facts: Facts }
  /** Empty, cut, garbled, wrong-shaped or past a limit. */
  | { readonly status: 'unreadable'; readonly format: Format | null; readonly message: string }
  /** Recognisably something else, such as a badge, a manifest, or tests in a format that we do not read. */
  | { readonly status: 'other'; readonly message: string; readonly kind?: 'tests' };
