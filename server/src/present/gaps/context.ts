// What a reader needs around a gap's own code, found in the text alone.
import { numbersFrom } from '../../base/collections';
import type { SourceText } from '../../base/source-text';
import { statementsOf } from '../../languages/code';
import { enclosingLine } from '../../languages/enclosing';
import { mentions } from '../../locate/nearest-test';
import type { Outline } from '../../model/outline';

const longestLine = 200;

export function clippedLine(text: SourceText, line: number): string {
  const whole = text.lineText(line);
  return whole.length > longestLine ? `${whole.slice(0, longestLine)}…` : whole;
}

/** The lines of long Python docstrings, apart from the first two of each. */
export function documentationLines(file: string, text: SourceText): Set<number> {
  const long = statementsOf(file, text).filter(
    ({ runs, lines }) => !runs && /^\s*[ru]?(?:"""|''')/.test(text.lineText(lines[0] ?? 1)),
  );
  return new Set(
    long.flatMap(({ lines }) => {
      const [first = 0, last = 0] = [lines[0], lines.at(-1)];
      return last - first < 6 ? [] : numbersFrom(first + 2, last);
    }),
  );
}

const definition = /^\s*(?:[\w()<>]+\s+){0,5}?([A-Za-z_]\w+)\s*(?::[^=]{1,60})?=(?![=>])/;
const mostDefinitions = 5;

/** The lines outside any function that define a name which `code` uses. */
export function definitionsUsedBy(code: string, text: SourceText, outline: Outline): number[] {
  const found: number[] = [];
  for (let line = 1; line <= text.lineCount && found.length < mostDefinitions; line++) {
    // In Go, a type may stand between the name and its value.
    const name = definition.exec(
      text
        .lineText(line)
        .slice(0, longestLine)
        .replace(/ (?:string|bool|error|u?int\d*|float\d+) +=/, ' ='),
    )?.[1];
    if (name !== undefined && mentions(code, name) && enclosingLine(outline, text, line) === null) found.push(line);
  }
  return found;
}

const importing = /^\s*(?:import|from|use|package)\s|^(?:const|let|var)\s.*\brequire\(/;
const mostImportLines = 12;

/** What a test file imports, which tells what a new test in it can use. */
export function importsOf(file: string, text: SourceText): string {
  const lines = statementsOf(file, text).flatMap((statement) =>
    importing.test(text.lineText(statement.lines[0] ?? 1).slice(0, longestLine)) ? statement.lines : [],
  );
  const shown = [...new Set(lines)].map((line) => clippedLine(text, line).trim());
  return [...shown.slice(0, mostImportLines), ...(shown.length > mostImportLines ? ['…'] : [])].join('\n');
}
