import { countUpTo, remembered } from '../../base/collections';
import type { SourceText } from '../../base/source-text';
import { lex } from '../../languages/lexer';
import { idLexiconOf } from '../../languages/tokens';
import { nameDeclaredAt } from '../../locate/anchors';

/** The lines from one declaration up to the next. */
export interface Section {
  readonly name: string;
  readonly first: number;
  /** Exclusive. */
  end: number;
}

const known = new WeakMap<SourceText, Map<string, CodeLines>>();

/**
 * The lines of a text that hold code, numbered from 0, each with a hash of its tokens. A declaration's own name is left
 * out, so that renaming a function edits none of its lines. Baselines store these hashes, so the rules must not change.
 */
export class CodeLines {
  readonly hashes: number[] = [];
  /** Where each line's first token starts. */
  readonly starts: number[] = [];
  readonly sections: Section[] = [{ name: '', first: 0, end: 0 }];

  static of(file: string, text: SourceText): CodeLines {
    return remembered(
      remembered(known, text, () => new Map<string, CodeLines>()),
      file,
      () => new CodeLines(file, text),
    );
  }

  private constructor(
    private readonly file: string,
    private readonly source: SourceText,
  ) {
    const { text } = source;
    const { hashes, starts, sections } = this;
    let hash = 0;
    let declared: string | null = null;
    lex(idLexiconOf(file), text, 0, 0, (start, end, indent) => {
      if (indent >= 0) {
        if (starts.length > 0) hashes.push(hash);
        hash = seed;
        declared = nameDeclaredAt(text, text.lastIndexOf('\n', start) + 1);
        if (declared !== null) sections.push({ name: declared, first: starts.length, end: 0 });
        starts.push(start);
      }
      if (isName(declared, text, start, end)) declared = null;
      else hash = withText(hash, text, start, end);
      return true;
    });
    // A text without code gets one empty line, since an outdated mutant may still lie in it.
    hashes.push(hash);
    for (const [index, section] of sections.entries()) section.end = sections[index + 1]?.first ?? hashes.length;
  }

  /** The line that holds an offset, or else the last before it. */
  lineAt(offset: number): number {
    return Math.max(countUpTo(this.starts, offset) - 1, 0);
  }

  sectionOf(line: number): Section {
    return this.sections.findLast(({ first }) => first <= line) as Section;
  }

  /** One hash for `count` lines. */
  hashOf(first: number, count: number): number {
    const end = Math.min(first + count, this.hashes.length);
    let hash = seed;
    for (let line = first; line < end; line++) hash = mixed(hash, this.hashes[line] as number);
    return hash;
  }

  /** A hash of the tokens from the start of a line up to an offset, which tells apart equal code within the line. */
  hashUpTo(line: number, offset: number): number {
    const section = this.sectionOf(line);
    const snippet = this.source.text.slice(this.starts[line], offset);
    return hashOfCode(this.file, snippet, section.first === line ? section.name : null);
  }
}

/** Of a snippet's tokens, without the first that is `name`. */
export function hashOfCode(file: string, snippet: string, name: string | null = null): number {
  let hash = seed;
  let leftOut = name;
  lex(idLexiconOf(file), snippet, 0, 0, (start, end) => {
    if (isName(leftOut, snippet, start, end)) leftOut = null;
    else hash = withText(hash, snippet, start, end);
    return true;
  });
  return hash;
}

function isName(name: string | null, text: string, start: number, end: number): boolean {
  return name !== null && end - start === name.length && text.startsWith(name, start);
}

export function hashOfText(text: string): number {
  return withText(seed, text, 0, text.length);
}

export function mixed(hash: number, value: number): number {
  const product = Math.imul(hash ^ value, 0x85ebca6b);
  return Math.imul(product ^ (product >>> 13), 0xc2b2ae35) ^ (product >>> 16);
}

const seed = 0x811c9dc5 | 0;
const [carriageReturn, doubleQuote, singleQuote] = [13, 34, 39];

/** FNV-1a. Git may convert the line ends inside a string, and a formatter its quotes. */
function withText(hash: number, text: string, start: number, end: number): number {
  let result = hash;
  for (let at = start; at < end; at++) {
    const unit = text.charCodeAt(at);
    if (unit !== carriageReturn) result = Math.imul(result ^ (unit === singleQuote ? doubleQuote : unit), 0x01000193);
  }
  return result;
}
