import { codeOf } from '../languages/tokens';
import { stableHash } from '../model/hash';
import type { SourceText } from '../model/source-text';

/**
 * Names lines by what they hold rather than where they are, so that ids survive moves: the nearest declaration above,
 * the line's code, and which of the identical lines under that declaration it is. No syntax tree is needed, since ids
 * are made for every file that a report mentions.
 */
export class Anchors {
  private headers: { readonly start: number; readonly name: string }[] | undefined;
  private readonly known = new Map<number, string>();

  constructor(
    private readonly file: string,
    private readonly text: SourceText,
  ) {}

  line(line: number): string {
    let anchor = this.known.get(line);
    if (anchor === undefined) {
      const { text } = this;
      const header = this.headerAt(text.lineEnd(line));
      const code = this.code(text.lineText(line));
      anchor = `${header.name}\n${this.twinsAbove(line, header.start, code)}\n${code}`;
      this.known.set(line, anchor);
    }
    return anchor;
  }

  /** Tells apart equal code within one line. */
  place(offset: number): string {
    const line = this.text.lineAt(offset);
    return `${this.line(line)}\n${this.code(this.text.text.slice(this.text.lineStart(line), offset)).length}`;
  }

  /** A snippet without its comments and space. */
  code(snippet: string): string {
    const short = snippet.length > longestSnippet ? snippet.slice(0, longestSnippet) : snippet;
    return (mayHoldComment.test(short) ? codeOf(this.file, short) : short).replace(/\s+/g, '');
  }

  private twinsAbove(line: number, from: number, code: string): number {
    const { text } = this;
    const first = Math.max(text.lineAt(from), line - farthestTwin);
    // A twin holds the line's longest word, and searching for that is far cheaper than normalising every line.
    const above = text.text.slice(text.lineStart(first), text.lineStart(line));
    const word = longestWord(text.lineText(line), code);
    let twins = 0;
    for (let at = word === '' ? -1 : above.indexOf(word); at >= 0; ) {
      const candidate = text.lineAt(text.lineStart(first) + at);
      if (this.code(text.lineText(candidate)) === code) twins++;
      at = above.indexOf(word, text.lineStart(candidate + 1) - text.lineStart(first));
    }
    return twins;
  }

  private headerAt(offset: number): { readonly start: number; readonly name: string } {
    this.headers ??= findHeaders(this.text.text);
    let low = 0;
    let high = this.headers.length;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((this.headers[middle]?.start ?? 0) <= offset) low = middle + 1;
      else high = middle;
    }
    return this.headers[low - 1] ?? { start: 0, name: '' };
  }
}

/** Hands out ids, and a different one each time that the same parts come again. */
export class IdSource {
  private readonly taken = new Map<string, number>();

  next(...parts: readonly string[]): string {
    const id = stableHash(...parts);
    const earlier = this.taken.get(id) ?? 0;
    this.taken.set(id, earlier + 1);
    return earlier === 0 ? id : stableHash(id, String(earlier));
  }
}

const mayHoldComment = /\/[/*]|#/;
const longestSnippet = 2000;
const farthestTwin = 200;

const header =
  /^[ \t]*(?:(?:export|default|async|pub(?:\(\w+\))?|const|unsafe|public|private|protected|static|final|abstract) ){0,5}(?:function\*?|fn|func|def|class|impl) (?:\([^()\n]{0,80}\) )?([\w$]+)|^(?:export )?(?:const|let|var) ([\w$]+)/gm;

function findHeaders(text: string): { start: number; name: string }[] {
  const headers = [];
  header.lastIndex = 0;
  for (let match = header.exec(text); match !== null; match = header.exec(text)) {
    headers.push({ start: match.index, name: match[1] ?? match[2] ?? '' });
  }
  return headers;
}

function longestWord(line: string, code: string): string {
  let longest = '';
  for (const word of line.slice(0, longestSnippet).match(/\w+/g) ?? []) {
    if (word.length > longest.length && code.includes(word)) longest = word;
  }
  return longest === '' ? code.slice(0, 1) : longest;
}
