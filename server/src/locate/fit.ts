import type { SourceText } from '../base/source-text';
import type { FileCoverage } from '../model/facts';

/**
 * Without the few records that compilers put past the end of a file: llvm-cov one behind an included fragment, and
 * Kotlin one for each line of an inlined function. More than a few mean that another version of the file was measured,
 * so they are kept for `coverageFits` to reject.
 */
export function withoutOverhang(coverage: FileCoverage, text: SourceText): FileCoverage {
  const { path, lines, hits, totals } = coverage;
  const last = lastLineOf(text);
  if ((lines[lines.length - 1] ?? 0) <= last) return coverage;
  const kept = lines.findLastIndex((line) => line <= last) + 1;
  const past = lines.length - kept;
  const isFew = past <= lines.length / (path.endsWith('.kt') ? 2 : 20) || (past === 1 && lines[kept] === last + 1);
  if (kept === 0 || !isFew) return coverage;
  const ran = hits.subarray(kept).filter((count) => count > 0).length;
  const covered = Math.max(totals.covered - ran, 0);
  const missed = Math.max(totals.total - totals.covered - (past - ran), 0);
  return {
    ...coverage,
    lines: lines.subarray(0, kept),
    hits: hits.subarray(0, kept),
    // A total of statements cannot be corrected from line records, so it is left as the tool gave it.
    totals: totals.unit === 'lines' ? { covered, total: covered + missed, unit: 'lines' } : totals,
  };
}

/** False when coverage was plainly measured on another text: a line lies past the end, or a function is elsewhere. */
export function coverageFits(coverage: FileCoverage, text: SourceText): boolean {
  if ((coverage.lines.at(-1) ?? 0) > lastLineOf(text)) return false;
  return (coverage.functions ?? []).every(({ name, line }) => mayStartAt(name, line, text));
}

/** Some tools measure line 1 of an empty file. */
function lastLineOf(text: SourceText): number {
  return Math.max(text.lineStart(text.lineCount) === text.text.length ? text.lineCount - 1 : text.lineCount, 1);
}

function mayStartAt(name: string, line: number, text: SourceText): boolean {
  const code = text.lineText(line);
  // A function starts at its first decorator or attribute for some tools.
  if (code.includes(name) || /^\s*(?:@|#\[)/.test(code) || !/^\w+$/.test(name)) return true;
  if (/^[\s});]*$/.test(code)) return !text.text.includes(name);
  return isInBodyOf(name, line, text) || !new RegExp(`\\b(?:function|fn|func|def) ${name}\\b`).test(text.text);
}

/** coverage.py gives the first line of a function's body, which may come after a long signature and a docstring. */
function isInBodyOf(name: string, line: number, text: SourceText): boolean {
  const depth = text.lineText(line).search(/\S/);
  for (let above = line - 1; above > 0; above--) {
    const header = /^(\s*)(?:async )?def (\w+)/.exec(text.lineText(above));
    if (header !== null && (header[1] ?? '').length < depth) return header[2] === name;
  }
  return false;
}
