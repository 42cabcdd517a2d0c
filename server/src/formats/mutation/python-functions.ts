export interface PythonToken {
  readonly text: string;
  /** What is compared: the text, and for a statement's first token also its depth. */
  readonly key: string;
  /** The space or line break that comes before it. */
  readonly gap: string;
  readonly line: number;
  /** The UTF-16 index in its line. */
  readonly index: number;
}

export interface PythonFunction {
  /** The classes around it, then its own name. */
  readonly names: readonly string[];
  /** All that follows its name, without comments. */
  readonly tokens: readonly PythonToken[];
}

const tokenStart =
  /(#)|[rbuft]{0,2}("""|'''|"|')|\.?\d(?:e[+-]|[\w.]){0,200}|[\w\u0080-\uffff]+|->|(?:\*\*|\/\/|<<|>>|[-+*/%&|^<>=!:@])=?|\S/gi;

/**
 * Splits Python, a line at a time, into its outermost functions and methods. mutmut's generated files run to many
 * megabytes, and comparing copies of one function needs only tokens.
 */
export class PythonFunctions {
  private readonly classes: { name: string; indent: number }[] = [];
  private open: { names: string[]; tokens: PythonToken[]; indent: number } | null = null;
  private brackets = 0;
  private openQuote: string | null = null;
  private continued = false;

  constructor(private readonly onFunction: (found: PythonFunction) => void) {}

  addLine(text: string, line: number): void {
    const indent = text.search(/\S/);
    if (indent < 0 || (text[indent] === '#' && this.openQuote === null)) return;
    const startsStatement = this.openQuote === null && this.brackets === 0 && !this.continued;
    let at = startsStatement ? this.startStatement(text, indent) : indent;
    let end = -1;
    const add = (start: number, stop: number): void => {
      const token = text.slice(start, stop);
      const depth = startsStatement && start === indent ? `${indent - (this.open?.indent ?? 0)} ` : '';
      const gap = end < 0 ? `\n${text.slice(0, indent)}` : text.slice(end, start);
      this.open?.tokens.push({ text: token, key: depth + token, gap, line, index: start });
      end = stop;
    };
    if (this.openQuote !== null) add(at, (at = this.endOfString(text, at, this.openQuote)));
    this.continued = false;
    for (;;) {
      tokenStart.lastIndex = at;
      const match = tokenStart.exec(text);
      if (!match || match[1]) return;
      const [token, , quote] = match;
      at = quote ? this.endOfString(text, tokenStart.lastIndex, quote) : tokenStart.lastIndex;
      if (token === '\\') this.continued = true;
      else add(match.index, at);
      if (token === '(' || token === '[' || token === '{') this.brackets++;
      else if (token === ')' || token === ']' || token === '}') this.brackets = Math.max(this.brackets - 1, 0);
    }
  }

  /** Passes on the function that is still open. */
  end(): void {
    if (this.open) this.onFunction(this.open);
    this.open = null;
  }

  /** Returns where the statement's tokens start. */
  private startStatement(text: string, indent: number): number {
    if (this.open && indent > this.open.indent) return indent;
    this.end();
    while ((this.classes.at(-1)?.indent ?? -1) >= indent) this.classes.pop();
    const [header, keyword, name = ''] =
      /^(?:async\s+)?(def|class)\s+([\w\u0080-\uffff]+)/.exec(text.slice(indent)) ?? [];
    if (keyword === 'class') this.classes.push({ name, indent });
    if (keyword === 'def')
      this.open = { names: [...this.classes.map((outer) => outer.name), name], tokens: [], indent };
    return indent + (header?.length ?? 0);
  }

  private endOfString(text: string, from: number, quote: string): number {
    this.openQuote = null;
    for (let at = from; at < text.length; at++) {
      if (text[at] === '\\') at++;
      else if (text.startsWith(quote, at)) return at + quote.length;
    }
    if (quote.length === 3 || text.endsWith('\\')) this.openQuote = quote;
    return text.length;
  }
}
