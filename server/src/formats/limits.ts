import { count } from '../base/words';
import { ReportError } from './format';

/** Far above real use. Past one of these a report is refused, before it can exhaust memory or the stack. */
export const limits = {
  reportBytes: 2 ** 31,
  /** One line of a text report, one JSON string, or one XML tag or text that we need. */
  pieceBytes: 2 ** 27,
  nesting: 200,
  lineNumber: 10_000_000,
} as const;

/** Passes a line number through, unless it is past the limit. */
export function checkedLine(line: number): number {
  if (line <= limits.lineNumber) return line;
  throw new ReportError(`line number ${line} is past the limit of ${count(limits.lineNumber, 'line')} a source file`);
}

export function pieceTooLong(piece: string): ReportError {
  return new ReportError(`${piece} is longer than the limit of ${limits.pieceBytes / 2 ** 20} MiB`);
}

export const nestedTooDeep = `it is nested deeper than the limit of ${limits.nesting} levels`;
