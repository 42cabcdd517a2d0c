import { append, remembered } from '../base/collections';
import type { Range } from '../base/source-text';
import type { FunctionSite } from '../model/outline';
import type { CodeView } from './code-view';

/** Identifies a place by its content. The places that share a key are its candidates. */
export interface PlaceKey {
  /** Null for code in no named function. */
  readonly function: string | null;
  /** The line's code, as `CodeView.spell` normalises it. */
  readonly code: string;
  /** The replaced code, normalised likewise. Null when the tool gives only a line. */
  readonly original: string | null;
}

/**
 * Names places in one source file by their content. Candidates are counted in the source and never in a report, which
 * may be a shard that lacks one of them.
 */
export class Places {
  /** The offsets at which a line's code starts, by its first character. */
  private readonly lineStarts = new Map<string, number[]>();
  private readonly functionNames: readonly string[];
  /** For each offset, an index into `functionNames`, or -1. */
  private readonly innermost: Int32Array;
  private readonly searches = new Map<string, readonly number[]>();

  constructor(
    readonly view: CodeView,
    functions: readonly FunctionSite[],
  ) {
    const { source } = view;
    const outerFirst = functions.toSorted((a, b) => a.range.start - b.range.start);
    this.functionNames = outerFirst.map(({ name }) => name);
    this.innermost = new Int32Array(source.text.length).fill(-1);
    for (const [index, { range }] of outerFirst.entries()) this.innermost.fill(index, range.start, range.end);
    const nextLine = (offset: number): number => view.next(source.lineStart(source.lineAt(offset) + 1));
    for (let start = view.next(0); start < source.text.length; start = nextLine(start)) {
      append(this.lineStarts, source.text[start] as string, start);
    }
  }

  /** A mutant's anchor: the offset of its first code, or of its line's first code when the tool gives only a line. */
  anchorOf(range: Range, wholeLine: boolean): number {
    const { source } = this.view;
    return this.view.next(wholeLine ? source.lineStart(source.lineAt(range.start)) : range.start);
  }

  keyOf(range: Range, wholeLine: boolean): PlaceKey {
    const { source } = this.view;
    const anchor = this.anchorOf(range, wholeLine);
    const line = source.lineAt(anchor);
    return {
      function: this.functionAt(anchor),
      code: this.view.spell({ start: source.lineStart(line), end: source.lineEnd(line) }),
      original: wholeLine ? null : this.view.spell(range),
    };
  }

  /** The anchors that fit a key, ascending. */
  candidates(key: PlaceKey): number[] {
    return this.inAnyFunction(key).filter((anchor) => this.functionAt(anchor) === key.function);
  }

  inAnyFunction({ code, original }: PlaceKey): readonly number[] {
    return remembered(this.searches, JSON.stringify([code, original]), () => this.search(code, original));
  }

  functionAt(offset: number): string | null {
    return this.functionNames[this.innermost[offset] as number] ?? null;
  }

  private search(code: string, original: string | null): number[] {
    const { source } = this.view;
    const anchors = new Set<number>();
    for (const start of this.lineStarts.get(code[0] as string) ?? []) {
      const end = this.view.match(code, start);
      // A formatter may have spread the code over several lines, but nothing may have been added after it.
      if (end === null || this.view.next(end) < source.lineEnd(source.lineAt(end))) continue;
      if (original === null) {
        anchors.add(start);
        continue;
      }
      for (let at = start; at < end; at = this.view.next(at + 1)) {
        if (this.view.match(original, at) !== null) anchors.add(at);
      }
    }
    return [...anchors];
  }
}
