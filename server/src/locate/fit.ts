import type { SourceText } from '../base/source-text';
import type { FileCoverage } from '../model/facts';

/** False when coverage was plainly measured on another text: a line lies past the end, or a function is elsewhere. */
export function coverageFits(coverage: FileCoverage, text: SourceText): boolean {
  const lastLine = text.lineText(text.lineCount) === '' ? text.lineCount - 1 : text.lineCount;
  // Some tools measure line 1 of an empty file.
  if ((coverage.lines.at(-1) ?? 0) > Math.max(lastLine, 1)) return false;
  return (coverage.functions ?? []).every(({ name, line }) => mayStartAt(name, line, text));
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
