import type { Range } from '../../base/source-text';
import { lex } from '../../languages/lexer';
import { lexiconOf } from '../../languages/tokens';

export interface PythonToken extends Range {
  readonly text: string;
  /** What is compared: the text, and for a statement's first token also its depth. */
  readonly key: string;
  /** The space or line break that comes before it. */
  readonly gap: string;
}

export interface PythonFunction {
  /** The classes around it, then its own name. */
  readonly names: readonly string[];
  /** All that follows its name, without comments. */
  readonly tokens: readonly PythonToken[];
}

/**
 * String prefixes are not triggers here. Otherwise an f-string that nests its own quote would swallow the closing
 * brackets on its line.
 */
const lexicon = { ...lexiconOf('.py'), triggers: '#\\"\'' };
const header = /(?:async\s+)?(def|class)\s+([\w\u0080-\uffff]+)/y;
/** Python's tokens that the shared lexer cuts up: numbers such as `1e-5`, a string with its prefix, and `@=`. */
const oneToken = /\.?\d(?:e[+-]|[\w.]){0,200}|[rbuft]{1,2}["']|@=/iy;

/** Splits Python into its outermost functions and methods. mutmut's files run to many megabytes, so they come in parts. */
export class PythonFunctions {
  private readonly classes: { name: string; indent: number }[] = [];

  constructor(private readonly onFunction: (found: PythonFunction) => void) {}

  /** Unless the text is whole, its last function or statement is held back and returned, to start the next part. */
  read(text: string, isWhole: boolean): string {
    let open: { names: string[]; tokens: PythonToken[]; indent: number } | undefined;
    let [brackets, heldFrom, headerEnd, previousEnd, joinUntil] = [0, 0, 0, 0, 0];
    const add = (start: number, end: number, depth: string): void => {
      const first = start < joinUntil ? open?.tokens.pop() : undefined;
      oneToken.lastIndex = start;
      if (!first && oneToken.test(text)) joinUntil = oneToken.lastIndex;
      const piece = text.slice(start, end).replace(/(?<!\s)\s*\n/g, '\n');
      const gap = first?.gap ?? text.slice(previousEnd, start).replace(/^[^]*\n/, '\n');
      const [whole, key] = [(first?.text ?? '') + piece, (first?.key ?? depth) + piece];
      open?.tokens.push({ text: whole, key, gap, start: first?.start ?? start, end });
    };
    lex(lexicon, text, 0, 0, (start, end, indent) => {
      const startsStatement = indent >= 0 && brackets === 0;
      if (startsStatement && indent <= (open?.indent ?? indent)) {
        if (open) this.onFunction(open);
        heldFrom = text.lastIndexOf('\n', start) + 1;
        while ((this.classes.at(-1)?.indent ?? -1) >= indent) this.classes.pop();
        header.lastIndex = start;
        const [, keyword, name = ''] = header.exec(text) ?? [];
        headerEnd = header.lastIndex;
        if (keyword === 'class') this.classes.push({ name, indent });
        open =
          keyword === 'def'
            ? { names: [...this.classes.map(({ name }) => name), name], tokens: [], indent }
            : undefined;
      }
      if (open && start >= headerEnd) {
        // These are one operator in other languages, and two in Python.
        const cut = end - start === 2 && ['<-', '--', '++', '::'].includes(text.slice(start, end)) ? start + 1 : end;
        add(start, cut, startsStatement ? `${indent - open.indent} ` : '');
        previousEnd = cut;
        if (cut < end) add(cut, end, '');
      }
      if ('([{'.includes(text.charAt(start))) brackets++;
      else if (')]}'.includes(text.charAt(start))) brackets = Math.max(brackets - 1, 0);
      previousEnd = end;
    });
    if (open && isWhole) this.onFunction(open);
    return text.slice(heldFrom);
  }
}
