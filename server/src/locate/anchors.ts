import type { SourceText } from '../base/source-text';
import { codeOf, idLexiconOf } from '../languages/tokens';

interface Header {
  readonly line: number;
  /** With a number when an earlier declaration has the same name. */
  readonly name: string;
  /** For the lines read under it so far: how many identical lines lie above each, and how often each text occurred. */
  counted?: { readonly twins: number[]; readonly seen: Map<string, number> };
}

/**
 * Names lines by what they hold rather than where they are, so that ids survive moves: the nearest declaration above,
 * the line's code, and which of the identical lines under that declaration it is. No two lines with code get one name.
 * It needs no syntax tree, since ids are made for every file that a report mentions. Ids must not change between
 * releases, so neither may these rules.
 */
export class Anchors {
  private readonly headers: Header[] = [{ line: 1, name: '' }];
  private readonly namesakes = new Map<string, number>();
  private searchedUpTo = 0;

  constructor(
    private readonly file: string,
    private readonly text: SourceText,
  ) {}

  line(line: number): string {
    const header = this.headerOf(line);
    const code = this.code(this.text.lineText(line));
    return `${header.name}\n${this.twinsAbove(line, header, code)}\n${code}`;
  }

  /** Like `line`, but also tells apart equal code within one line. */
  place(offset: number): string {
    const line = this.text.lineAt(offset);
    return `${this.line(line)}\n${this.code(this.text.text.slice(this.text.lineStart(line), offset)).length}`;
  }

  /** A snippet without its comments and space. */
  code(snippet: string): string {
    const code = mayHoldComment.test(snippet) ? codeOf(this.file, snippet, idLexiconOf(this.file)) : snippet;
    return code.replace(/\s+/g, '');
  }

  private twinsAbove(line: number, header: Header, code: string): number {
    if (line - header.line <= shortSection) {
      let twins = 0;
      for (let above = header.line; above < line; above++) if (this.hasCode(above, code)) twins++;
      return twins;
    }
    // When the declaration is far above, as in an unknown language, counting again for each line would be quadratic.
    header.counted ??= { twins: [], seen: new Map() };
    const { twins, seen } = header.counted;
    while (header.line + twins.length <= line) {
      const next = this.code(this.text.lineText(header.line + twins.length));
      twins.push(seen.get(next) ?? 0);
      seen.set(next, (seen.get(next) ?? 0) + 1);
    }
    return twins[line - header.line] ?? 0;
  }

  private hasCode(line: number, code: string): boolean {
    const { text } = this.text;
    const end = this.text.lineStart(line + 1);
    let matched = 0;
    // Nearly every line differs within a few characters, which is far cheaper to see than to normalise it.
    for (let at = this.text.lineStart(line); at < end; at++) {
      const unit = text.charCodeAt(at);
      if (unit <= space) continue;
      if (unit === slash || unit === hash || unit > lastAscii) return this.code(this.text.lineText(line)) === code;
      if (unit !== code.charCodeAt(matched++)) return false;
    }
    return matched === code.length;
  }

  private headerOf(line: number): Header {
    while (this.searchedUpTo < line) {
      const name = nameDeclaredAt(this.text.text, this.text.lineStart(++this.searchedUpTo));
      if (name === null) continue;
      const earlier = this.namesakes.get(name) ?? 0;
      this.namesakes.set(name, earlier + 1);
      this.headers.push({ line: this.searchedUpTo, name: `${name} ${earlier}` });
    }
    return this.headers.findLast((header) => header.line <= line) ?? { line: 1, name: '' };
  }
}

/** The name that the line starting at `offset` declares, or null. Baselines rest on it, as ids do. */
export function nameDeclaredAt(text: string, offset: number): string | null {
  declaration.lastIndex = offset;
  const match = declaration.exec(text);
  return match === null ? null : (match[1] ?? match[2] ?? match[3] ?? '');
}

const shortSection = 100;
const mayHoldComment = /\/[/*]|#/;
const [space, hash, slash, lastAscii] = [32, 35, 47, 127];

/** A function or type by its keyword, a top-level variable, or a method by its access modifier. */
const declaration =
  /[ \t]*(?:(?:export|default|async|pub(?:\(\w+\))?|const|unsafe|public|private|protected|static|final|abstract) ){0,5}(?:function\*?|fn|func|def|class|impl) (?:\([^()\n]{0,80}\) )?([\w$]+)|(?:export )?(?:const|let|var) ([\w$]+)|[ \t]*(?:public|private|protected) (?:[^\s(=]{1,80} ){0,6}([\w$]+)\(/y;
