import { onceForEach } from '../base/collections';
import type { SourceText, Span } from '../base/source-text';
import { count } from '../base/words';
import type { Finding } from './finding';

export const outdatedPrefix = 'Outdated: ';

/** The branches of one line. */
export interface Arms {
  readonly taken: number;
  readonly total: number;
}

/** What the coverage findings of one file have in common. */
export interface LineContext {
  readonly file: string;
  readonly report: string | null;
  readonly today: SourceText;
  /** From a line of the text that the report describes. */
  idOf(kind: string, line: number): string;
}

/**
 * An uncovered run or a partial branch. A large project has a hundred thousand, and most are only ever counted, so the
 * id, the span and the message are worked out when asked for. Copy one with `part`, never by spreading it.
 */
export class LineFinding implements Finding {
  /** `was` is the first line's number in the text that the report describes. `arms` makes it a partial branch. */
  constructor(
    private readonly context: LineContext,
    readonly first: number,
    readonly last: number,
    private readonly was: number,
    readonly outdated: boolean,
    readonly arms: Arms | null,
  ) {}

  get kind(): 'uncovered' | 'partial-branch' {
    return this.arms === null ? 'uncovered' : 'partial-branch';
  }

  get id(): string {
    return this.context.idOf(this.kind, this.was);
  }

  get state(): 'open' {
    return 'open';
  }

  get advisory(): boolean {
    return false;
  }

  get file(): string {
    return this.context.file;
  }

  get report(): string | null {
    return this.context.report;
  }

  get span(): Span {
    const { today } = this.context;
    const { first, last } = this;
    return {
      start: { line: first, column: today.trimmedLine(first).start - today.lineStart(first) + 1 },
      end: { line: last, column: today.lineEnd(last) - today.lineStart(last) + 1 },
    };
  }

  get message(): string {
    const { arms, first, last } = this;
    const prefix = this.outdated ? outdatedPrefix : '';
    if (arms !== null)
      return `${prefix}Tests ran this line but took only ${arms.taken} of its ${count(arms.total, 'branch', 'branches')}.`;
    return `${prefix}No test ran ${first === last ? 'this line' : `these ${last - first + 1} lines`}.`;
  }

  /** Some of its lines, as a finding of their own. */
  part(first: number, last: number): LineFinding {
    return new LineFinding(this.context, first, last, this.was + first - this.first, this.outdated, this.arms);
  }
}

/** One file's other findings. They are remembered, since a verdict after each pause in typing asks for every file's. */
export const withoutLineFindings = onceForEach((findings: readonly Finding[]): readonly Finding[] =>
  findings.filter((finding) => !(finding instanceof LineFinding)),
);

/** The first line of a finding, or 0, without making its span. */
export function firstLineOf(finding: Finding): number {
  return finding instanceof LineFinding ? finding.first : (finding.span?.start.line ?? 0);
}

export function lastLineOf(finding: Finding): number {
  return finding instanceof LineFinding ? finding.last : (finding.span?.end.line ?? -1);
}
