import type { Range } from '../../base/source-text';
import { isWordCharacter, type Lexicon } from '../lexer';

/** A statement's first line, with the lines that continue it. */
export interface LogicalLine {
  readonly start: number;
  readonly codeStart: number;
  readonly indent: number;
}

export interface Layout {
  readonly lines: readonly LogicalLine[];
  /** Comments, and strings without placeholders. */
  readonly prose: readonly Range[];
}

/** Null where brackets do not pair. It looks at fewer characters than `lex` does, and is several times faster. */
export function layoutOf(lexicon: Lexicon, text: string): Layout | null {
  const lines: LogicalLine[] = [];
  const prose: Range[] = [];
  const scan = { nesting: [], previousStart: 0, previousEnd: 0 };
  const mark = /[\n#"'\\()[\]{}]/g;
  let depth = 0;
  const startLine = (start: number): void => {
    let codeStart = start;
    let indent = 0;
    for (; text[codeStart] === ' ' || text[codeStart] === '\t' || text[codeStart] === '\f'; codeStart++)
      indent = text[codeStart] === '\f' ? 0 : indent + (text[codeStart] === ' ' ? 1 : 8);
    if (!'#\r\n'.includes(text.charAt(codeStart))) lines.push({ start, codeStart, indent });
  };
  startLine(0);
  while (depth >= 0 && mark.test(text)) {
    const at = mark.lastIndex - 1;
    const found = text[at];
    if (found === '\n') {
      if (depth === 0) startLine(at + 1);
    } else if (found === '(' || found === '[' || found === '{') depth++;
    else if (found === ')' || found === ']' || found === '}') depth--;
    else {
      let start = at;
      if (found === '"' || found === "'") while (isWordCharacter(text.charCodeAt(start - 1))) start--;
      const prefixedEnd = start < at ? lexicon.read(text, start, scan) : 0;
      const end = Math.abs(prefixedEnd || lexicon.read(text, at, scan));
      if (prefixedEnd === 0 || !/[ft]/i.test(text.slice(start, at))) prose.push({ start: at, end });
      mark.lastIndex = Math.max(end, at + 1);
    }
  }
  return depth === 0 ? { lines, prose } : null;
}

/** Where the matches of a global pattern start, outside comments and plain strings. */
export function matchesInCode(text: string, { prose }: Layout, pattern: RegExp): number[] {
  let next = 0;
  return Array.from(text.matchAll(pattern), ({ index }) => index).filter((offset) => {
    while ((prose[next]?.end ?? Infinity) <= offset) next++;
    return offset < (prose[next]?.start ?? Infinity);
  });
}
