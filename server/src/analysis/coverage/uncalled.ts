// Loading a module runs the line that defines a one-line function. Only its count of calls shows that its code never ran.
import { indexInSorted } from '../../base/collections';
import type { SourceText } from '../../base/source-text';
import { codeOf } from '../../languages/tokens';
import type { MergedCoverage } from './merge-coverage';

const name = String.raw`[\w$#.]+`;
const prefix = String.raw`(?:(?:export|default|const|let|var|static|public|private|protected|readonly) )*`;
const arrow = String.raw`(?:<.*?>)?(?:\(.*?\)|${name}) ?(?::[^=]*)?=>`;
/** A line that holds nothing but a function and the name that it is given. A callback in other code is not one. */
const definition = new RegExp(
  String.raw`^${prefix}(?:${name} ?(?::[^=]*)?[=:] ?)?(?:async )?(?:function\b|${arrow}|lambda\b|def )`,
);
/** Matches a function whose body is empty, or is on the lines below. */
const noBody = /(?:\{ ?\}|=> (?:undefined|null)|: (?:pass|\. ?\. ?\.)|[{(:,[]|=>) ?[;,]?$/;

/** Zeroes the hits on the line of each one-line function that was never called. The totals are unchanged. */
export function withUncalledFunctions(
  file: string,
  text: SourceText,
  coverage: MergedCoverage,
  uncalled: readonly number[],
): MergedCoverage {
  const { lines, hits } = coverage;
  const isMissed = (line: number): boolean => {
    const at = indexInSorted(lines, line);
    if (!hits[at] || (hits[at + 1] === 0 && lines[at + 1] === line + 1) || line > text.lineCount) return false;
    const own = text.lineText(line).trim();
    const code = codeOf(file, own)
      .replace(/= >/g, '=>')
      .replace(/ ?[;,]$/, '');
    return own.length < 400 && definition.test(own) && !noBody.test(code);
  };
  const missed = new Set(uncalled.filter(isMissed));
  return missed.size === 0
    ? coverage
    : { ...coverage, hits: hits.map((hit, at) => (missed.has(lines[at] ?? 0) ? 0 : hit)) };
}
